"""Move a ledger to the newest format, and say beforehand which answers that changes."""

import contextlib
from dataclasses import dataclass, replace
from pathlib import Path

from reproledger.compiler.attempts import Scope
from reproledger.compiler.ledger import list_papers
from reproledger.compiler.papers import LoadedPaper, load_paper
from reproledger.compiler.settings import read_settings, read_site
from reproledger.folder.reading import text_to_edit
from reproledger.folder.release_log import read_release_log
from reproledger.folder.writing import write_atomically
from reproledger.folder.yaml_edits import set_yaml_value
from reproledger.model.compiled import Settings
from reproledger.model.problems import Problem, RecordError, errors_among
from reproledger.release.releasing import history_lock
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


@dataclass(frozen=True, slots=True)
class Upgrade:
    """What an upgrade did or, in a dry run, would do."""

    was: int
    """The format that site.yaml had."""
    changes: list[ChangedAnswer]
    awaits_release: bool
    """Whether the site keeps its format until the next release."""


def _answer(loaded: LoadedPaper, settings: Settings) -> Answer | None:
    if loaded.compiled is None:
        return None
    return Answer(
        loaded.compiled.standing.outcome, settings.format.edition.paper_answer(loaded.compiled.standing)
    )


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
        problems: list[Problem] = []
        listings = list_papers(root, read_release_log(root), problems)
        written = read_settings(root, problems, {listing.id for listing in listings})
        upgraded = replace(written, site=written.site.model_copy(update={"format": NEWEST_FORMAT}))
        before, changes = replace(upgraded, awaits_upgrade=True), []
        is_behind = written.as_published().format.number < NEWEST_FORMAT
        for listing in listings if is_behind else ():
            loaded = load_paper(root, listing, upgraded, Scope.FINISHED)
            problems += loaded.problems
            old, new = (
                _answer(load_paper(root, listing, before, Scope.FINISHED), before),
                _answer(loaded, upgraded),
            )
            if new and new != old:
                changes.append(ChangedAnswer(listing.id, old, new))
        if errors := errors_among(problems):
            raise RecordError(errors)
        if written.site.format < NEWEST_FORMAT and not dry_run:
            _write_format(root)
        return Upgrade(
            written.site.format, changes, awaits_release=is_behind and written.logged_format is not None
        )
