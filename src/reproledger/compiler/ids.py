"""Hold a paper's ids, and any merge of it, to the release log and to the other papers.

An id can be added freely. One that was released is dropped, or taken from another paper, only with a notice.
"""

import shlex
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from reproledger.compiler.format_2 import UPGRADE
from reproledger.compiler.notices import notice_file
from reproledger.folder.document import Document
from reproledger.folder.layout import attempt_folder
from reproledger.folder.reading import decode_text
from reproledger.folder.yaml_text import line_of
from reproledger.formats.addresses import safe_path
from reproledger.formats.log_state import LogState
from reproledger.formats.paper_ids import is_arxiv_key, lookup_key, registered_ids
from reproledger.limits import MAX_LOGGED_IDS_CHARS
from reproledger.model.compiled import CompiledAttempt, CompiledNotice, PaperListing, Settings
from reproledger.model.notice import Notice
from reproledger.model.paper import Paper
from reproledger.model.problems import Problem, did_you_mean
from reproledger.rules.v1.members import LOG_FILE


class PaperIds(NamedTuple):
    """What one paper's file lays claim to. It is all that papers need to know of each other."""

    paper: str
    file: str
    keys: dict[str, str]
    """Its look-up keys, each with the field that gives it."""
    unannounced: Sequence[str] = ()
    """The DOIs and arXiv ids that the site would show for it, and that no notice announces."""
    merged_into: str | None = None
    distinct_from: Sequence[str] = ()
    logs: Sequence[Sequence[str]] = ()
    """The id and the head of each attempt that has an event log."""


def _changes_of_id(attempts: Sequence[CompiledAttempt]) -> Iterator[tuple[CompiledAttempt, CompiledNotice]]:
    for attempt in attempts:
        yield from ((attempt, notice) for notice in attempt.notices if notice.source.kind == "id_change")


def paper_ids(listing: PaperListing, paper: Paper, attempts: Sequence[CompiledAttempt]) -> PaperIds:
    """Gather what a paper lays claim to, given the attempts that its site shows."""
    keys = paper.lookup_keys(listing.id)
    announced = {lookup_key(notice.source.new) for _, notice in _changes_of_id(attempts) if notice.source.new}
    unannounced = [key for key in registered_ids(keys) if key not in announced]
    merged_into = paper.merged_into.paper if paper.merged_into else None
    logs = [(attempt.id, attempt.history.events[-1].hash) for attempt in attempts if attempt.history]
    return PaperIds(
        listing.id,
        listing.file,
        keys,
        unannounced if attempts else [],
        merged_into,
        paper.distinct_from,
        logs,
    )


def _notice_fault(
    notice: Notice, listing: PaperListing, keys: Collection[str], is_released: bool
) -> str | None:
    if listing.released and not is_released:
        return "a change of id goes on one of the paper's released attempts"
    if notice.old and lookup_key(notice.old) not in listing.logged_ids:
        return f"{notice.old} is not among the ids that were released for this paper"
    if notice.old and lookup_key(notice.old) in keys:
        return f"{listing.file} still has {notice.old}; take it out first"
    if notice.new and lookup_key(notice.new) not in keys:
        return f"{listing.file} does not have {notice.new}; add it first"
    return None


def changed_id_problems(
    listing: PaperListing, paper: Document[Paper], attempts: Sequence[CompiledAttempt], settings: Settings
) -> Iterator[Problem]:
    """Find the released ids that a paper has lost without a notice, and the notices that tell of no such change."""
    keys, dropped = paper.value.lookup_keys(listing.id), set()
    for attempt, notice in _changes_of_id(attempts):
        if notice.released:
            continue
        dropped.add(lookup_key(notice.source.old or ""))
        fault = _notice_fault(notice.source, listing, keys, attempt.revisions[0].released is not None)
        if (settings.logged_format or 1) < 2:
            fault = "ids need no notice until a release in format 2 has logged them"
        if fault:
            yield Problem(
                f"{attempt_folder(listing.id, attempt.id)}/{notice_file(notice.id)}", 1, "bad-notice", fault
            )
    for key in listing.logged_ids:
        if key not in keys and key not in dropped:
            name = listing.released[0].id.attempt_name
            remedy = (
                "Put it back, or keep it under `aliases`. If it was never this paper's, say so: "
                f"`reproledger notice id_change {name} --old {shlex.quote(key)} --reason TEXT`."
            )
            field = "doi" if key.startswith("10.") else "arxiv"
            yield paper.problem(
                (field,), "id-changed", f"{key} was released as this paper's id, and is gone", remedy
            )


def logged_paper_problems(
    listing: PaperListing, paper: Document[Paper], settings: Settings
) -> Iterator[Problem]:
    """Find what the release log could not hold of a paper's file, and a `merged_into` that contradicts it."""
    length = sum(map(len, registered_ids(paper.value.lookup_keys(listing.id))))
    if length > MAX_LOGGED_IDS_CHARS and settings.format.number > 1:
        message = f"a paper's DOIs and arXiv ids are at most {MAX_LOGGED_IDS_CHARS:,} characters together"
        yield paper.problem(("aliases",), "too-large", message)
    written, logged = paper.value.merged_into, listing.merge
    if written and max(settings.site.format, settings.format.number) < 2:
        yield paper.problem(("merged_into",), "needs-format-2", "a merge needs format 2", UPGRADE)
    if logged and (written and written.paper) != logged["into"]:
        message = f"this paper was merged into {logged['into']} in the release of {logged['date']}"
        yield paper.problem(
            ("merged_into",), "released-changed", message, "Put `merged_into` back: it is permanent."
        )


def _problem_in_file(root: Path, file: str, field: str, code: str, message: str, remedy: str) -> Problem:
    return Problem(file, line_of(decode_text((root / file).read_bytes()), (field,)), code, message, remedy)


def shared_id_problems(root: Path, papers: Iterable[PaperIds]) -> Iterator[Problem]:
    """Find the ids or addresses that two papers lay claim to."""
    owners: dict[str, str] = {}
    for paper in papers:
        for key, field in paper.keys.items():
            first = owners.setdefault(key, paper.file)
            if first == paper.file and field != "id":
                first = owners.setdefault(safe_path(key), paper.file)
            if first != paper.file:
                remedy = (
                    "If they are one paper, keep one file and list its other ids under `aliases`. "
                    "If both are released, leave the id with one of them, and use `reproledger merge`."
                )
                yield _problem_in_file(
                    root, paper.file, field, "id-collision", f"the id {key} also belongs to {first}", remedy
                )


def _merge_fault(paper: PaperIds, papers: dict[str, PaperIds], log: LogState) -> tuple[str, str] | None:
    into = papers.get(paper.merged_into or "")
    if into is None:
        return f"there is no paper {paper.merged_into!r}", did_you_mean(paper.merged_into or "", papers)
    if into.merged_into:
        return f"{into.paper} is itself merged into {into.merged_into}", "Merge into the paper that leads."
    is_logged = log.merged_into(paper.paper)
    if not is_logged and (into.paper in paper.distinct_from or paper.paper in into.distinct_from):
        return (
            f"`distinct_from` says that {paper.paper} and {into.paper} are two papers",
            "Keep one of the two.",
        )
    # A preprint and its article have two DOIs, but no paper has two arXiv ids.
    others = [one for one in papers.values() if one.merged_into == into.paper and one is not paper]
    ours = [key for key in paper.keys if is_arxiv_key(key)]
    theirs = [key for one in (into, *others) for key in one.keys if is_arxiv_key(key)]
    if ours and theirs and not is_logged:
        return f"arXiv {ours[0]} and arXiv {theirs[0]} are two papers", "A merge cannot be undone."
    return None


def taken_id_problems(root: Path, papers: Iterable[PaperIds], log: LogState) -> Iterator[Problem]:
    """Find the ids that were released for another paper, and that a paper has taken without a notice."""
    for paper in papers:
        for key in paper.unannounced:
            if log.was_anothers(key, paper.paper):
                message = f"{key} was released as the id of {' and '.join(sorted(log.holders[key] - {paper.paper}))}"
                command = f"reproledger notice id_change {paper.paper}/ATTEMPT --new {shlex.quote(key)} --reason TEXT"
                remedy = (
                    f"Its badge and its links would change unseen. If it belongs here, say so: `{command}`."
                )
                yield _problem_in_file(root, paper.file, paper.keys[key], "id-changed", message, remedy)


def _copied_log_problems(papers: Iterable[PaperIds]) -> Iterator[Problem]:
    """A renamed attempt keeps its log, so a copy could make one run count twice."""
    owners: dict[str, str] = {}
    for paper in papers:
        for attempt, head in paper.logs:
            folder = attempt_folder(paper.paper, attempt)
            if (first := owners.setdefault(head, folder)) != folder:
                yield Problem(
                    f"{folder}/{LOG_FILE}", 1, "bad-log", f"{first} has this very log", "Remove the copy."
                )


def problems_between_papers(root: Path, papers: Sequence[PaperIds], log: LogState) -> Iterator[Problem]:
    """Find the ids that two papers lay claim to, those taken from another without a notice, and impossible merges."""
    yield from shared_id_problems(root, papers)
    yield from _copied_log_problems(papers)
    yield from taken_id_problems(root, papers, log)
    by_id = {paper.paper: paper for paper in papers}
    for paper in papers:
        if paper.merged_into and (fault := _merge_fault(paper, by_id, log)):
            yield _problem_in_file(root, paper.file, "merged_into", "bad-merge", fault[0], fault[1])
        for other in paper.distinct_from:
            if other not in by_id:
                message, remedy = f"there is no paper {other!r}", did_you_mean(other, by_id)
                yield _problem_in_file(root, paper.file, "distinct_from", "unknown-paper", message, remedy)
