"""Read an attempt's notices, and hold the released ones to the release log."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from reproledger.compiler.format_2 import UPGRADE
from reproledger.folder.attempt_folder import AttemptFolder
from reproledger.folder.document import parse_document
from reproledger.folder.layout import NOTICES_FOLDER, yaml_stem
from reproledger.folder.reading import case_collisions
from reproledger.formats.leaves import LogEntry, notice_digest
from reproledger.limits import MAX_YAML_BYTES
from reproledger.model.compiled import CompiledNotice, Revision
from reproledger.model.identifiers import slug_fault
from reproledger.model.notice import Notice
from reproledger.model.problems import Problem, RecordError, did_you_mean
from reproledger.rules.v1.record import Record
from reproledger.rules.v1.ruleset import Edition
from reproledger.rules.v2.members import is_correctable

_PUT_RIGHT = "Restore it from git; a released notice is answered by a further notice, never changed."


def notice_file(notice_id: str) -> str:
    """Give the path of a notice inside its attempt's folder."""
    return f"{NOTICES_FOLDER}/{notice_id}.yaml"


def _read_notice(folder: AttemptFolder, path: str, released: dict[str, LogEntry]) -> CompiledNotice:
    notice_id = yaml_stem(path.removeprefix(f"{NOTICES_FOLDER}/"))
    if fault := slug_fault(notice_id) if notice_id else "a notice is a file named `<id>.yaml`":
        raise folder.refusal(path, "bad-id", fault, "Rename the file.")
    assert notice_id is not None
    notice = parse_document(
        Notice, folder.read(folder.member(path), MAX_YAML_BYTES), folder.shown(path)
    ).value
    frozen, entry = notice.frozen(folder.paper, folder.id, notice_id), released.get(notice_id)
    if entry and entry.leaf["sha256"] != notice_digest(frozen):
        raise folder.refusal(
            path, "released-changed", "this notice has changed since its release", _PUT_RIGHT
        )
    return CompiledNotice(notice, frozen, entry)


def read_notices(folder: AttemptFolder, released: Sequence[LogEntry]) -> list[CompiledNotice]:
    """Read an attempt's notices: released ones in the log's order, then the others by date and id."""
    leaves = {item.id.notice: item for item in released if item.id.notice is not None}
    paths = [path for path in folder.files if path.startswith(f"{NOTICES_FOLDER}/")]
    names = [(yaml_stem(name) or name, name) for name in (path.partition("/")[2] for path in paths)]
    notices, problems = [], list(case_collisions(folder.shown(NOTICES_FOLDER), names))
    for path in paths:
        try:
            notices.append(_read_notice(folder, path, leaves))
        except RecordError as error:
            problems += error.problems
    for notice_id in leaves.keys() - dict(names).keys():
        message = "this notice has been released, and its file is gone"
        problems.append(
            Problem(folder.shown(notice_file(notice_id)), 1, "released-removed", message, _PUT_RIGHT)
        )
    if problems:
        raise RecordError(problems)
    return sorted(
        notices,
        key=lambda item: (0, item.released.index) if item.released else (1, item.source.date, item.id),
    )


def notice_problem(folder: AttemptFolder, notice: CompiledNotice, message: str, remedy: str = "") -> Problem:
    """Make a problem that points at a notice's file."""
    return Problem(folder.shown(notice_file(notice.id)), 1, "bad-notice", message, remedy)


def notice_problems(
    folder: AttemptFolder, notices: Sequence[CompiledNotice], record: Record, edition: Edition
) -> Iterator[Problem]:
    """Find the notices that name no claim of the attempt, or answer something that never happened."""
    claims, by_id = [claim["id"] for claim in record["claims"]], {notice.id: notice for notice in notices}
    for notice in notices:
        if (claim := notice.source.claim) and claim not in claims:
            yield notice_problem(
                folder, notice, f"the attempt has no claim {claim!r}", did_you_mean(claim, claims)
            )
        if notice.source.kind not in edition.notice_kinds:
            message = (
                f"a notice of the kind `{notice.source.kind}` needs a ledger that is released in format 2"
            )
            yield notice_problem(folder, notice, message, UPGRADE)
    known = [notice.frozen for notice in notices if notice.source.kind in edition.notice_kinds]
    for refused, reason in edition.notice_refusals(known):
        yield notice_problem(folder, by_id[refused["id"]], reason)


def unremoved_copies(folder: AttemptFolder, notices: Sequence[CompiledNotice]) -> Iterator[Problem]:
    """Warn of redacted files that are still in the folder. The site leaves them out, but a public repository would not."""
    redacted = {notice.source.sha256 for notice in notices if notice.source.sha256}
    for path in folder.files if redacted else ():
        if not folder.is_too_large(path) and folder.member(path).sha256 in redacted:
            message = "this file has been redacted, and is still in the ledger's folder"
            yield Problem(folder.shown(path), 1, "redacted-copy", message, "Delete it.", "warning")


def idle_corrections(
    folder: AttemptFolder, revisions: Sequence[Revision], notices: Sequence[CompiledNotice]
) -> Iterator[Problem]:
    """Warn of a correction that changes nothing. It is written before the edit that it allows, which can be forgotten."""

    def digests(revision: Revision) -> dict[str, str]:
        return {path: member.sha256 for path, member in revision.members.items() if is_correctable(path)}

    if revisions[-1].released or digests(revisions[-1]) != digests(revisions[-2]):
        return
    for notice in notices:
        if notice.source.kind == "correction" and not (notice.released or notice.source.field):
            message, remedy = (
                "this correction changes nothing yet",
                "Edit the report or the audit before the release.",
            )
            yield Problem(
                folder.shown(notice_file(notice.id)), 1, "idle-correction", message, remedy, "warning"
            )


def backdated_notices(
    folder: AttemptFolder, notices: Sequence[CompiledNotice], record: Record
) -> Iterator[Problem]:
    """Find the new notices that are dated before their attempt, as one that cut the authors' time to reply would be."""
    run_on = record["declared"]["date"]
    for notice in notices:
        # Either may be a month or a year, so they are compared as far as both go.
        if (
            run_on
            and not notice.released
            and notice.source.date[: len(run_on)] < run_on[: len(notice.source.date)]
        ):
            message = f"this notice is dated {notice.source.date}, before its attempt of {run_on}"
            problem = notice_problem(folder, notice, message, "Give the day on which it happened.")
            yield replace(problem, severity="warning") if record["rules"] == 1 else problem
