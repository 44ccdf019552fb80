"""Move a ledger to the newest format, and say beforehand which answers that changes."""

import contextlib
from dataclasses import dataclass, replace
from pathlib import Path

from reproledger.compiler.attempts import Scope
from reproledger.compiler.ledger import list_papers
from reproledger.compiler.papers import load_paper
from reproledger.compiler.policy import misses_through_pooling
from reproledger.compiler.settings import read_site
from reproledger.folder.reading import text_to_edit
from reproledger.folder.writing import write_atomically
from reproledger.folder.yaml_edits import set_yaml_value
from reproledger.model.compiled import CompiledPaper, PaperListing, Settings
from reproledger.model.problems import Problem, RecordError
from reproledger.release.releasing import history_lock
from reproledger.release.validation import validate_ledger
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
    file = read_site(root).file
    data = (root / file).read_bytes()
    text = set_yaml_value(text_to_edit(data, file), ("format",), str(NEWEST_FORMAT))
    if text is None:
        message = "`format` cannot be set in this file without changing what is there"
        raise RecordError([Problem(file, 1, "yaml", message, f"Write `format: {NEWEST_FORMAT}` yourself.")])
    write_atomically(root / file, text.replace("\n", "\r\n") if b"\r\n" in data else text)


def upgrade(root: Path, dry_run: bool) -> Upgrade:
    """Set the format in site.yaml. Raises RecordError, and changes nothing, if the ledger would then have an error."""
    with contextlib.nullcontext() if dry_run else history_lock(root):
        upgraded, log, _ = validate_ledger(root, ledger_format=NEWEST_FORMAT)
        was = read_site(root).value.format
        is_behind = (upgraded.logged_format or was) < NEWEST_FORMAT
        listings = list_papers(root, log, []) if is_behind else []
        changes = list(filter(None, (_changed_answer(root, listing, upgraded) for listing in listings)))
        if was < NEWEST_FORMAT and not dry_run:
            _write_format(root)
        return Upgrade(was, changes, awaits_release=is_behind and upgraded.logged_format is not None)
