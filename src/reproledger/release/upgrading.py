"""Move a ledger to the newest format, and say beforehand which answers that changes."""

from dataclasses import dataclass, replace
from pathlib import Path

from reproledger.compiler.attempts import Scope
from reproledger.compiler.ledger import list_papers
from reproledger.compiler.papers import load_paper
from reproledger.compiler.policy import misses_through_pooling
from reproledger.compiler.settings import read_site
from reproledger.folder.transactions import ledger_lock, replace_file
from reproledger.folder.yaml_edits import YamlFile
from reproledger.model.compiled import CompiledPaper, PaperListing, Settings
from reproledger.release.validation import Wishes, validate_ledger
from reproledger.rules.versions import NEWEST_FORMAT


@dataclass(frozen=True, slots=True)
class Answer:
    """What a site says of a paper."""

    outcome: str
    answer: str


@dataclass(frozen=True, slots=True)
class ChangedAnswer:
    """A paper whose answer reads otherwise after the upgrade."""

    paper: str
    before: Answer | None
    """None for a paper whose attempts all need the new format."""
    after: Answer
    new_misses: list[str]
    """The attempts whose lesser misses start to count, with no contact with the authors on record."""


@dataclass(frozen=True, slots=True)
class Upgrade:
    """What an upgrade did or, in a dry run, would do."""

    was: int
    """The format that site.yaml had."""
    changes: list[ChangedAnswer]
    awaits_release: bool
    """Whether the site keeps its format until the next release."""


def _answer(paper: CompiledPaper, settings: Settings) -> Answer:
    return Answer(paper.standing.outcome, settings.format.edition.paper_answer(paper.standing))


def _changed_answer(root: Path, listing: PaperListing, upgraded: Settings) -> ChangedAnswer | None:
    earlier = replace(upgraded, awaits_upgrade=True)
    old, new = (
        load_paper(root, listing, settings, Scope.FINISHED).compiled for settings in (earlier, upgraded)
    )
    if new is None:
        return None
    unheard = [
        name for name, one in misses_through_pooling(new.standing).items() if not one.notices.authors_know
    ]
    change = ChangedAnswer(
        listing.id, _answer(old, earlier) if old else None, _answer(new, upgraded), unheard
    )
    return change if change.before != change.after else None


def _write_format(root: Path) -> None:
    site = YamlFile(root, read_site(root).file)
    site.set(("format",), str(NEWEST_FORMAT))
    replace_file(root, root / site.file, site.content)


def upgrade(root: Path, dry_run: bool) -> Upgrade:
    """Set the format in site.yaml. Raises RecordError, and changes nothing, if the ledger would then have an error."""
    with ledger_lock(root, writes=not dry_run):
        upgraded, log, _ = validate_ledger(root, Wishes(ledger_format=NEWEST_FORMAT))
        was = read_site(root).value.format
        is_behind = (upgraded.logged_format or was) < NEWEST_FORMAT
        listings = list_papers(root, log, []) if is_behind else []
        changes = list(filter(None, (_changed_answer(root, listing, upgraded) for listing in listings)))
        if was < NEWEST_FORMAT and not dry_run:
            _write_format(root)
        return Upgrade(was, changes, awaits_release=is_behind and upgraded.logged_format is not None)
