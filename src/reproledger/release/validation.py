"""Validate a whole ledger folder for `check` and `release`, and compare it with an earlier checkpoint."""

import contextlib
import datetime
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from itertools import dropwhile
from pathlib import Path
from typing import Literal

from reproledger.compiler.attempts import Scope
from reproledger.compiler.ids import PaperIds, problems_between_papers
from reproledger.compiler.ledger import list_papers
from reproledger.compiler.papers import load_paper, standing_of
from reproledger.compiler.settings import read_settings
from reproledger.errors import IntegrityError, UsageError
from reproledger.folder.layout import LOG_FOLDER
from reproledger.folder.release_log import read_release_log
from reproledger.formats.leaves import IdsLeaf, MergeLeaf
from reproledger.formats.log_state import LogState
from reproledger.formats.paper_ids import registered_ids
from reproledger.limits import MAX_NOTE_BYTES
from reproledger.model.compiled import CompiledPaper, PaperListing, Settings
from reproledger.model.problems import Problem, RecordError, errors_among
from reproledger.model.release_log import (
    CHECKPOINT_NAME,
    KEYS_NAME,
    ReleaseLog,
    checkpoint_name,
    follow_leaves,
)
from reproledger.release.pending import (
    HeldAttempt,
    PendingEntry,
    pending_entries,
    pending_paper_leaves,
    postdated_notices,
)
from reproledger.release.report_checks import LOST, report_problems
from reproledger.rules.v1.standing import AttemptStanding
from reproledger.rules.versions import LEDGER_FORMATS, NEWEST_FORMAT, NEWEST_RULES
from reproledger.tlog.checkpoints import Checkpoint, check_continues, parse_checkpoint
from reproledger.tlog.notes import to_base64
from reproledger.workers import Workers, usable_cores

_RESTORE = (
    f"Pull, or restore {LOG_FOLDER}/ and the released files from git. "
    "Released history only grows: change it with `reproledger notice`."
)
_PAPERS_PER_PROCESS = 100
_PAPERS_PER_BATCH = 32


@dataclass(frozen=True, slots=True)
class Change:
    """An outcome, status, verdict, id or merge that differs from what it was at an earlier checkpoint."""

    id: str
    """`<paper>`, `<paper>/<attempt>` or `<paper>/<attempt>/<claim>`."""
    what: Literal["outcome", "status", "verdict", "ids", "merge"]
    before: str | None
    """None for something new."""
    after: str


@dataclass(slots=True)
class Validation:
    """What validating found, in one paper or in all."""

    papers: int = 0
    attempts: int = 0
    problems: list[Problem] = field(default_factory=list)
    drafts: list[str] = field(default_factory=list)
    """Unfinished attempts too."""
    changes: list[Change] = field(default_factory=list)
    pending: list[PendingEntry] = field(default_factory=list)
    held: list[HeldAttempt] = field(default_factory=list)
    paper_leaves: list[IdsLeaf | MergeLeaf] = field(default_factory=list)
    """They can be logged once the papers that they name are released."""
    ids: list[PaperIds] = field(default_factory=list)
    upgradable: int = 0
    """The number of papers whose outcome would change with an upgrade."""

    def add(self, other: "Validation") -> None:
        """Add another paper's share."""
        self.papers += other.papers
        self.attempts += other.attempts
        self.problems += other.problems
        self.drafts += other.drafts
        self.changes += other.changes
        self.pending += other.pending
        self.held += other.held
        self.paper_leaves += other.paper_leaves
        self.ids += other.ids
        self.upgradable += other.upgradable


@dataclass(frozen=True, slots=True)
class _Since:
    """The release log as it was at an earlier checkpoint."""

    size: int
    state: LogState


@dataclass(frozen=True, slots=True)
class _Context:
    root: Path
    settings: Settings
    since: _Since | None
    release_day: datetime.date | None
    as_they_are: Collection[str]


def read_checkpoint_file(file: Path) -> Checkpoint:
    """Read a checkpoint that the user saved."""
    with open(file, "rb") as stream:
        saved = stream.read(MAX_NOTE_BYTES + 1)
    try:
        return parse_checkpoint(saved.replace(b"\r\n", b"\n"))
    except IntegrityError as error:
        raise UsageError(f"{file}: {error}. Give a copy of {LOG_FOLDER}/{CHECKPOINT_NAME}") from None


def _history_problem(name: str, message: str) -> Problem:
    return Problem(f"{LOG_FOLDER}/{name}", 1, "history-changed", message, _RESTORE)


def _key_problems(log: ReleaseLog, earlier: Checkpoint, seen: str) -> Iterator[Problem]:
    since = list(dropwhile(lambda period: not earlier.note.is_signed_by(period.key), log.keys))
    if not since:
        yield _history_problem(KEYS_NAME, f"the key that signed {seen} is no longer among the log's keys")
    for period in since[1:]:
        if period.handover is None and not earlier.note.is_signed_by(period.key):
            message = f"since {seen}, the key has changed to {period.key} with no handover from the old one"
            remedy = "Confirm with the maintainer that the old key was lost."
            yield Problem(f"{LOG_FOLDER}/{KEYS_NAME}", 1, "key-changed", message, remedy, "warning")


def continuity_problems(log: ReleaseLog, earlier: Checkpoint, seen: str) -> list[Problem]:
    """Check that the release log continues an earlier checkpoint, which messages call `seen`."""
    try:
        check_continues(earlier, log.newest.origin if log.newest else earlier.origin, log.tree)
        problems = list(_key_problems(log, earlier, seen)) if earlier.note.signatures else []
    except IntegrityError as error:
        message = f"against {seen} (root {to_base64(earlier.root)}): {error}"
        return [_history_problem(CHECKPOINT_NAME, message)]
    if earlier.size and all(kept.size != earlier.size for kept in log.checkpoints):
        message = f"{seen} was released, and this copy of it is gone"
        problems.append(_history_problem(checkpoint_name(earlier.size), message))
    return problems


def _attempt_changes(name: str, before: AttemptStanding | None, after: AttemptStanding) -> Iterator[Change]:
    yield Change(name, "outcome", before.outcome if before else None, after.outcome)
    if before:
        yield Change(name, "status", before.status, after.status)
        verdicts = {claim["id"]: claim["verdict"] for claim in before.record["judgement"]["claims"]}
        for claim in after.record["judgement"]["claims"]:
            yield Change(f"{name}/{claim['id']}", "verdict", verdicts.get(claim["id"]), claim["verdict"])


def _changes_since(paper: CompiledPaper, since: _Since) -> list[Change]:
    """List what has changed for a paper since a checkpoint, or will with the next release."""
    was_merged_with = since.state.group_of(paper.id)
    group = [other for other in paper.group if other.id in was_merged_with]
    before = standing_of(
        paper.source, paper.attempts, group, LEDGER_FORMATS[since.state.format].edition, since.size
    )
    earlier = {attempt.id: attempt for attempt in before.attempts} if before else {}
    changes = [Change(paper.id, "outcome", before.outcome if before else None, paper.standing.outcome)]
    for attempt in paper.standing.attempts:
        changes += _attempt_changes(f"{paper.id}/{attempt.id}", earlier.get(attempt.id), attempt)
    had, ids = since.state.latest_ids(paper.id), registered_ids(paper.source.lookup_keys(paper.id))
    if not set(had) <= set(ids):
        changes.append(Change(paper.id, "ids", ", ".join(had), ", ".join(ids) or "no DOI or arXiv id"))
    if paper.source.merged_into and not since.state.merged_into(paper.id):
        changes.append(
            Change(paper.id, "merge", "judged alone", f"merged into {paper.source.merged_into.paper}")
        )
    return [change for change in changes if change.before != change.after]


def _validate_paper(context: _Context, listed: PaperListing) -> Validation:
    settings, today = context.settings, context.release_day
    loaded = load_paper(context.root, listed, settings, Scope.FINISHED)
    drafts = [f"{listed.id}/{name}" for name in loaded.unpublished]
    found = Validation(problems=loaded.problems, drafts=drafts, ids=[loaded.ids] if loaded.ids else [])
    if (paper := loaded.compiled) is None:
        return found
    found.papers, found.attempts = 1, len(paper.attempts)
    if settings.format.number < NEWEST_FORMAT:
        upgraded = standing_of(paper.source, paper.attempts, (), NEWEST_RULES.edition)
        found.upgradable = int(upgraded is not None and upgraded.outcome != paper.standing.outcome)
    if context.since:
        found.changes = _changes_since(paper, context.since)
    damaged = set()
    for attempt in paper.attempts:
        found.problems += (problems := list(report_problems(paper, attempt)))
        if (
            any(one.code == LOST for one in problems)
            and f"{paper.id}/{attempt.id}" not in context.as_they_are
        ):
            damaged.add(attempt.id)
    if today:
        found.pending, found.held = pending_entries(paper, settings, today, damaged)
    if today and settings.format.number > 1:
        found.paper_leaves = list(pending_paper_leaves(listed, paper.source, today.isoformat()))
        found.problems += postdated_notices(paper, found.pending, today)
    return found


def validate_ledger(
    root: Path,
    since: Checkpoint | None = None,
    release_day: datetime.date | None = None,
    ledger_format: int | None = None,
    as_they_are: Collection[str] = (),
) -> tuple[Settings, ReleaseLog, Validation]:
    """Load every paper and gather the warnings. Raises RecordError, with every problem, if one is an error.

    Changes are found only if `since` is given, and what is pending or held only for a `release_day`. A
    `ledger_format` stands in for the one in site.yaml. The attempts in `as_they_are` are not held for their reports.
    """
    log, total = read_release_log(root), Validation()
    total.problems += continuity_problems(log, since, "the given checkpoint") if since else ()
    papers = list_papers(root, log, total.problems)
    settings = read_settings(root, total.problems, {listed.id for listed in papers})
    if ledger_format:
        settings = replace(settings, site=settings.site.model_copy(update={"format": ledger_format}))
    earlier = _Since(since.size, follow_leaves(log.leaves[: since.size])[1]) if since else None
    context = _Context(root, settings, earlier, release_day, as_they_are)
    processes = max(1, min(usable_cores(), len(papers) // _PAPERS_PER_PROCESS))
    with contextlib.closing(Workers(context, processes)) as workers:
        for found in workers.map(_validate_paper, [(listed,) for listed in papers], _PAPERS_PER_BATCH):
            total.add(found)
    total.problems = sorted({*total.problems, *problems_between_papers(root, total.ids, log.state)})
    if errors_among(total.problems):
        raise RecordError(total.problems)
    return settings, log, total
