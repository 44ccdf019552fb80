"""Compile one attempt's folder: its notices, its revisions and what is shown of them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum

from reproledger.compiler.attachments import Attachments, attachment_problems, read_attachments
from reproledger.compiler.event_logs import anchor_problems, claim_drift, plan_drift, read_history
from reproledger.compiler.freezing import corrected_revision, first_revision, redactions_among
from reproledger.compiler.lint import attempt_problems, plan_problems, result_problems
from reproledger.compiler.notices import (
    idle_corrections,
    notice_problem,
    notice_problems,
    read_notices,
    unremoved_copies,
)
from reproledger.compiler.revisions import changed_declarations, changed_files, read_revisions
from reproledger.errors import RuleError
from reproledger.folder.attempt_folder import AttemptFolder
from reproledger.folder.document import Document, parse_document
from reproledger.formats.leaves import LogEntry
from reproledger.limits import MAX_YAML_BYTES
from reproledger.model.attempt import Attempt
from reproledger.model.compiled import CompiledAttempt, CompiledNotice, Revision, Settings
from reproledger.model.fields import printable
from reproledger.model.markdown_text import with_live_values
from reproledger.model.paper import Paper
from reproledger.model.problems import Problem, RecordError, did_you_mean, errors_among
from reproledger.rules.v1.history import History
from reproledger.rules.v1.members import (
    CORRECTABLE_FILES,
    LOG_FILE,
    RECORD_FILE,
    SUMS_FILE,
    split_front_matter,
)
from reproledger.rules.v1.record import ClaimData


class Scope(Enum):
    """Which attempts and notices are compiled."""

    RELEASED = "released"
    CLEARED = "cleared"
    """All that is finished, except that a finding against a paper waits for its release."""
    FINISHED = "finished"
    DRAFTS = "drafts"


@dataclass(frozen=True, slots=True)
class PaperContext:
    """What an attempt needs from around it, and where its warnings go."""

    paper: Document[Paper]
    claims: list[ClaimData]
    settings: Settings
    scope: Scope
    warnings: list[Problem]

    def require(self, problems: Iterable[Problem]) -> None:
        """Raise if any is an error; keep the warnings."""
        if errors_among(found := list(problems)):
            raise RecordError(found)
        self.warnings.extend(found)


def read_attempt(folder: AttemptFolder) -> Document[Attempt]:
    """Read `attempt.yaml`. Raises RecordError."""
    file = folder.attempt_file()
    return parse_document(Attempt, folder.read(folder.member(file), MAX_YAML_BYTES), folder.shown(file))


def _is_benchmark(attempt: Document[Attempt], settings: Settings) -> bool:
    name = attempt.value.collection
    if name and name not in settings.collections:
        remedy = did_you_mean(name, settings.collections) or f"Add ledger/collections/{name}.yaml."
        raise RecordError(
            [
                attempt.problem(
                    ("collection",), "unknown-collection", f"there is no collection {name!r}", remedy
                )
            ]
        )
    return name is not None and settings.collections[name].kind == "benchmark"


def _unreleased(
    context: PaperContext,
    folder: AttemptFolder,
    attempt: Document[Attempt],
    history: History | None,
    notices: Sequence[CompiledNotice],
) -> tuple[list[Revision], Attachments]:
    rules = context.settings.format.rules
    problems = [
        notice_problem(folder, notice, "only a released attempt can be corrected", "Edit the attempt itself.")
        for notice in notices
        if notice.source.kind == "correction"
    ]
    problems += (
        notice_problem(folder, notice, f"{notice.source.file} is not released", "Edit the file itself.")
        for notice in notices
        if notice.source.file in CORRECTABLE_FILES
    )
    if history and history.terms:
        problems += plan_drift(attempt, history) if history.finish else ()
        problems += (
            claim_drift(context.paper, folder.name, history.terms["claims"], released=False)
            if history.finish
            else ()
        )
    elif not attempt.value.results.keys() <= {claim["id"] for claim in context.claims}:
        problems += result_problems(attempt, context.claims, rules)
    else:
        problems += plan_problems(attempt, context.claims, rules)
    if SUMS_FILE in folder.files:
        message = "this attempt was frozen, but is not in the release log"
        remedy = f"Restore ledger/log/ if it was released. If it is a copy of another, remove {SUMS_FILE} and {RECORD_FILE}."
        problems.append(Problem(folder.shown(SUMS_FILE), 1, "release-log", message, remedy))
    context.require(problems)
    benchmark = _is_benchmark(attempt, context.settings)
    try:
        revision, attachments = first_revision(
            folder, rules, attempt.value, context.claims, benchmark, history, notices
        )
    except RuleError as error:
        located = list(result_problems(attempt, context.claims, rules))
        raise RecordError(located or [attempt.problem((), "bad-result", str(error))]) from None
    if history:
        context.require(anchor_problems(folder, history, revision.members, context.settings.timestamp_roots))
    return [revision], attachments


def _released(
    context: PaperContext,
    folder: AttemptFolder,
    attempt: Document[Attempt],
    history: History | None,
    notices: Sequence[CompiledNotice],
    released: Sequence[LogEntry],
) -> tuple[list[Revision], Attachments]:
    _is_benchmark(attempt, context.settings)  # The collection's page is a released address too.
    revisions = read_revisions(folder, released, notices)
    if any(notice.source.kind == "correction" and not notice.released for notice in notices):
        revision, attachments = corrected_revision(folder, revisions[-1], notices)
        revisions.append(revision)
    else:
        attachments = read_attachments(folder, revisions[-1].members)
    record = revisions[-1].record
    context.require(
        [
            *changed_files(folder, revisions, notices),
            *idle_corrections(folder, revisions, notices),
            *changed_declarations(attempt, history, record),
            *(plan_drift(attempt, history) if history else ()),
            *claim_drift(
                context.paper, folder.name, record["claims"], released=True, corrections=record["corrections"]
            ),
        ]
    )
    return revisions, attachments


def _redaction_problems(
    folder: AttemptFolder, revisions: Sequence[Revision], notices: Sequence[CompiledNotice]
) -> list[Problem]:
    gone = {path for revision in revisions for path in revision.redacted}
    return [
        notice_problem(
            folder,
            notice,
            f"no revision holds {notice.source.file} with that digest, or it cannot be redacted",
        )
        for notice in redactions_among(notices).values()
        if notice.source.file not in gone or gone & {RECORD_FILE, LOG_FILE}
    ]


def awaits_policy(revisions: Sequence[Revision]) -> bool:
    """Tell whether releasing the newest revision would make a finding against the paper, where there was none."""
    *earlier, latest = revisions
    is_news = not (earlier and earlier[-1].judged.is_finding_against)
    return not latest.released and is_news and latest.judged.is_finding_against


def _is_shown_early(notice: CompiledNotice, scope: Scope) -> bool:
    # A redaction cannot wait for the next release.
    return (
        notice.source.kind == "redaction" if scope is Scope.RELEASED else notice.source.kind != "correction"
    )


def compile_attempt(
    context: PaperContext, folder: AttemptFolder, attempt: Document[Attempt], released: Sequence[LogEntry]
) -> CompiledAttempt | None:
    """Check and judge one attempt, or give None if it is outside the scope. Raises RecordError."""
    value, scope = attempt.value, context.scope
    if value.draft and not released and scope is not Scope.DRAFTS:
        return None
    context.require([*attempt_problems(attempt, LOG_FILE in folder.files), *folder.stray_files()])
    notices, history = read_notices(folder, released), read_history(folder)
    finished = history.finish is not None if history else not value.steps
    if not finished and not released and scope is not Scope.DRAFTS:
        return None
    if released:
        revisions, attachments = _released(context, folder, attempt, history, notices, released)
    else:
        revisions, attachments = _unreleased(context, folder, attempt, history, notices)
    latest = revisions[-1]
    context.require(
        [
            *(
                attachment_problems(folder, attachments, latest.judged, finished)
                if not latest.released
                else ()
            ),
            *notice_problems(folder, notices, latest.record, context.settings.format.edition),
            *_redaction_problems(folder, revisions, notices),
            *unremoved_copies(folder, notices),
        ]
    )
    if scope is Scope.RELEASED or (scope is Scope.CLEARED and awaits_policy(revisions)):
        if not released:
            return None
        notices = [notice for notice in notices if _is_shown_early(notice, scope) or notice.released]
        if not latest.released:
            revisions.pop()
            attachments = read_attachments(folder, revisions[-1].members)
    report = attachments.report
    return CompiledAttempt(
        id=folder.id,
        source=value,
        revisions=tuple(revisions),
        notices=tuple(notices),
        draft=value.draft or not finished,
        history=history,
        report=report and with_live_values(printable(split_front_matter(report)[1]), revisions[-1].judged),
        audit=attachments.audit.value if attachments.audit else None,
        rubric=attachments.rubric,
        reference_rubric=attachments.reference_rubric,
        trace=attachments.trace,
    )
