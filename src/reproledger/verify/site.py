"""Verify a whole built site: cut its big files into each paper's part, check the parts, and add up what was found."""

from __future__ import annotations

import contextlib
import re
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import IO, Any

from reproledger.errors import FetchError, IntegrityError, UnsupportedError
from reproledger.formats.addresses import (
    BOARD_PATH,
    MANIFEST_PATH,
    badge_path,
    brief_json_path,
    id_answer_path,
    paper_json_path,
    safe_path,
)
from reproledger.formats.log_state import LogState
from reproledger.formats.paper_ids import lookup_key
from reproledger.formats.rows import SCHEMA_VERSION
from reproledger.rules.v1.phrases import counted_noun
from reproledger.rules.versions import EDITIONS, LEDGER_FORMATS
from reproledger.tlog.checkpoints import Checkpoint
from reproledger.tlog.notes import to_base64
from reproledger.verify.attempt import SiteContext
from reproledger.verify.faults import needs_newer, require_all_known, require_equal
from reproledger.verify.fetching import SiteFiles, WebSite, stream_of
from reproledger.verify.findings import Findings, Gap
from reproledger.verify.ids import dropped_ids, read_lookups
from reproledger.verify.manifest import (
    Manifest,
    ManifestFile,
    content_sha256,
    fetched_as_listed,
    fetched_manifest,
    parse_manifest,
)
from reproledger.verify.paper import (
    BADGE_FORMATS,
    GAPS_TO_COUNT,
    DroppedId,
    PaperCase,
    PaperRecords,
    Tally,
    check_part,
)
from reproledger.verify.prose import read_llms_lines
from reproledger.verify.registrations import check_registrations
from reproledger.verify.release_log import (
    HistoryError,
    PaperEntries,
    SiteLog,
    Trust,
    check_earlier_checkpoints,
    check_trust,
    checkpoint_facts,
    entries_by_paper,
    read_site_log,
)
from reproledger.verify.statements import CsvRows, csv_cells
from reproledger.verify.streaming import PaperRuns, csv_records, json_items
from reproledger.workers import Workers, usable_cores

Progress = Callable[[str, int, int], None]
_SETTLING_SECONDS = 3.0
_MOST_FAULTS = 20
_PAPERS_WORTH_A_POOL = 100
_PAPERS_A_BATCH = 16


_SPEAKS_OF_A_PAPER = re.compile(r"badge/[^/]+\.(svg|json)|papers/[^/]+/index(\.brief)?\.json|id/[^/]+\.json")


def _opened(files: SiteFiles, manifest: Manifest, path: str, stack: contextlib.ExitStack) -> IO[bytes]:
    if path not in manifest.files:
        raise IntegrityError(f"{MANIFEST_PATH}: it leaves out {path}")
    content = stack.enter_context(fetched_as_listed(files, manifest.files.pop(path)))
    return stack.enter_context(stream_of(content))


def _json_runs(
    stream: IO[bytes], path: str, key: str, paper_key: str, manifest: Manifest, unknown: list[str]
) -> PaperRuns[Any]:
    def items() -> Iterator[Any]:
        for found, value in json_items(stream, path, [key]):
            if found == key:
                yield value
            elif found == "schema_version" and value != SCHEMA_VERSION:
                unknown.append(needs_newer(path, f"its schema version is {value!r:.40}"))

    return PaperRuns(
        path, items(), lambda item: item.get(paper_key) if type(item) is dict else item, manifest.papers
    )


def _csv_runs(stream: IO[bytes], path: str, manifest: Manifest) -> tuple[tuple[str, ...], PaperRuns[bytes]]:
    records = csv_records(stream, path)
    header = tuple(csv_cells(next(records, b""), path))
    if header[:1] != ("id",) or len(set(header)) < len(header):
        raise IntegrityError(f"{path}: its header must start with `id`, and name no column twice")
    return header, PaperRuns(path, records, _paper_in_csv, manifest.papers)


def _paper_in_csv(record: bytes) -> str:
    return record.partition(b",")[0].partition(b"/")[0].decode(errors="replace")


def _site_parts(
    files: SiteFiles,
    manifest: Manifest,
    entries: Mapping[str, PaperEntries],
    state: LogState,
    unknown: list[str],
) -> Iterator[PaperCase | DroppedId | ManifestFile]:
    """Yield each paper's case, then each dropped id, then each listed file that is in neither. This uses up the manifest's files."""
    for paper, of_paper in entries.items():
        if of_paper.known and paper not in manifest.papers:
            raise IntegrityError(
                f"{MANIFEST_PATH}: {paper}, released as entry {of_paper.known[0].index} of the log, is left out"
            )
    looked_up, llms = read_lookups(files, manifest, state), read_llms_lines(files)
    if strangers := (llms or {}).keys() - manifest.papers.keys():
        raise IntegrityError(f"llms.txt or its lists: {min(strangers):.120} is no paper of {MANIFEST_PATH}")
    # The sites of version 1 are all in format 1, and have none.
    has_id_answers = manifest.format > 1 or any(path.startswith("id/") for path in manifest.files)

    def records_of(paper: str) -> PaperRecords:
        return PaperRecords(paper, manifest.papers.get(paper, []), entries.get(paper, PaperEntries()))

    with contextlib.ExitStack() as stack:
        papers = _json_runs(
            _opened(files, manifest, "ledger.json", stack), "ledger.json", "papers", "id", manifest, unknown
        )
        claims = _json_runs(
            _opened(files, manifest, "claims.json", stack),
            "claims.json",
            "claims",
            "paper",
            manifest,
            unknown,
        )
        tables = [
            _csv_runs(_opened(files, manifest, path, stack), path, manifest)
            for path in ("ledger.csv", "claims.csv")
        ]
        for paper in manifest.papers:
            names = sorted(
                {safe_path(key) for key in looked_up[paper].keys - {lookup_key(paper)}} - {paper.lower()}
            )
            paths = [
                paper_json_path(paper),
                brief_json_path(paper),
                *map(id_answer_path, looked_up[paper].keys),
                *(badge_path(name, kind) for name in (paper, *names) for kind in BADGE_FORMATS),
            ]
            own_files = {path: manifest.files.pop(path) for path in paths if path in manifest.files}
            rows = [CsvRows(header, runs.take(paper)) for header, runs in tables]
            yield PaperCase(
                records_of(paper),
                [records_of(other) for other in state.group_of(paper)],
                state.merged_into(paper),
                own_files,
                looked_up[paper],
                names,
                has_id_answers,
                None if llms is None else llms.get(paper, []),
                papers.take(paper),
                claims.take(paper),
                *rows,
            )
    for name in map(safe_path, dropped_ids(looked_up, state)):
        for extension in BADGE_FORMATS:
            manifest.files.pop(badge_path(name, extension), None)
        yield DroppedId(name)
    for listed in manifest.files.values():
        if _SPEAKS_OF_A_PAPER.fullmatch(listed.path):
            raise IntegrityError(f"{listed.path}: it speaks for no paper of {MANIFEST_PATH}")
        yield listed


def _describe_site(findings: Findings, tally: Tally, log: SiteLog | None) -> None:
    counts = tally.counts
    numbers = {
        key: counts[key] for key in ("papers", "attempts", "revisions", "notices", "claims", "unreleased")
    }
    findings.facts |= {
        **numbers,
        "sentences_compared": True,
        "checkpoint": log and checkpoint_facts(log.checkpoint),
    }
    findings.details.append(
        ", ".join(counted_noun(counts[f"{noun}s"], noun) for noun in ("paper", "attempt", "notice"))
    )
    findings.checked[:0] = [
        f"every file that {MANIFEST_PATH} lists, against its digest",
        f"{counted_noun(counts['revisions'], 'revision')}: digests, chain, values and verdicts, and each later one against the one before",
        f"ledger.json, claims.json, both CSV files, each paper's JSON and {counted_noun(counts['badges'], 'badge file')}, "
        "against the bundles and notices",
        f"the answer or the redirect in {counted_noun(counts['pages'], 'page')}, Markdown copies and cards included, "
        "the lines of llms.txt that there are, and where each look-up leads",
    ]
    if counts["unmarked"]:
        text = (
            f"{counted_noun(counts['unmarked'], 'file')} for readers, such as {tally.unmarked}, could not be compared: "
            "absent, or without the theme's marker for the answer"
        )
        findings.not_checkable.append(Gap("unmarked", None, text))
    if log:
        origin, root = log.checkpoint.origin, to_base64(log.checkpoint.root)
        findings.details.append(f"log {origin}, size {log.tree.size:,}, root {root}")
        findings.checked.append(
            "that every released revision and notice is on the site, unchanged, and each revision's proof"
        )
    findings.not_checkable += [
        Gap(kind, None, f"{counted_noun(counts[kind], 'attempt')} {words}")
        for kind, words in GAPS_TO_COUNT.items()
        if counts[kind]
    ] + tally.gaps
    findings.not_proved += [
        "The rest of each page, the lists of papers, the feed, statistics and llms-full.txt were not compared with the "
        "bundles. Titles, names, retractions and ids that are not in the release log are the site's word.",
        "Of a line in llms.txt, only the answer and the outcomes were compared. Neither was `run_by` under id/, nor any file "
        "there that is at no paper's id.",
        "A log shows what was recorded, not that those commands ran or that a claim was copied rightly from its paper.",
    ]


def _check_parts(
    site: SiteContext, parts: Iterable[object], total: int, jobs: int | None, progress: Progress | None
) -> Tally:
    """Raises IntegrityError with the faults of all parts, if there are any."""
    tally, calls = Tally(), ((part,) for part in parts)
    processes = jobs or (usable_cores() if total >= _PAPERS_WORTH_A_POOL else 1)
    with contextlib.closing(Workers(site, processes)) as workers, contextlib.closing(calls):
        try:
            for done, part in enumerate(workers.map(check_part, calls, _PAPERS_A_BATCH), start=1):
                tally.add(part)
                if len(tally.faults) >= _MOST_FAULTS:
                    tally.faults[-1] += " (the check was stopped here; there may be more)"
                    break
                if progress and done <= total:
                    progress("Verifying papers", done, total)
        except IntegrityError as error:
            tally.faults.append(str(error))
        except Exception:
            if not tally.faults:  # What was found wrong stays wrong, whatever else could not be known.
                raise
    if tally.faults:
        raise IntegrityError("\n".join(tally.faults))
    return tally


def _attempt_with_head(manifest: Manifest, head: str) -> str:
    for paper, attempts in manifest.papers.items():
        for attempt in attempts:
            if attempt.log_head == head:
                return f"{paper}/{attempt.id}"
    raise IntegrityError(f"{MANIFEST_PATH}: no attempt has the log head {head} that you gave")


def _format_of(manifest: Manifest, logged: int | None, unknown: list[str]) -> int | None:
    """Hold `release.json` to the log's format, and its edition to its own. None if that edition is not known."""
    if logged:
        require_equal(
            manifest.format, logged, f"{MANIFEST_PATH}: schema_version", "the release log gives format"
        )
    if manifest.wording not in EDITIONS:
        unknown.append(
            needs_newer(MANIFEST_PATH, f"its sentences and badges are of edition {manifest.wording}")
        )
        return None
    edition = LEDGER_FORMATS[manifest.format].edition
    require_equal(
        manifest.wording, edition.number, f"{MANIFEST_PATH}: wording", f"format {manifest.format} has"
    )
    return manifest.format


def _look_once(
    files: SiteFiles, trust: Trust, jobs: int | None, progress: Progress | None, content: bytes | Path
) -> tuple[Findings, Checkpoint | None]:
    findings, unknown = Findings(str(files), {"kind": "site", "site": str(files)}), list[str]()
    log = read_site_log(files, unknown)
    to_keep = check_trust(log, trust, findings)
    if log:
        check_earlier_checkpoints(files, log, trust.authority, findings)
    unknown_leaves: list[str] = []
    entries, state = entries_by_paper(log, unknown_leaves)
    checkpoint = bytes(log.checkpoint.note) if log else None
    # A leaf that is not known may have changed the format. Only the signed leaves count here, not any other file.
    logged_format = state.format if log and not unknown_leaves else None
    unknown += unknown_leaves
    parts: Iterable[object]
    board = None
    try:
        manifest = parse_manifest(content)
    except UnsupportedError as error:
        # The log still says which revisions were released, and their addresses never change.
        unknown.append(str(error))
        parts = [entry for of_paper in entries.values() for entry in of_paper.known if entry.is_revision]
        known_format, total = None, len(parts)
    else:
        if trust.head:
            findings.checked.append(
                f"that the head you gave is that of {_attempt_with_head(manifest, trust.head)}"
            )
        known_format = _format_of(manifest, logged_format, unknown)
        board = manifest.files.get(BOARD_PATH)
        parts, total = _site_parts(files, manifest, entries, state, unknown), len(manifest.papers)
    site = SiteContext(files, checkpoint, known_format, trust.authority, trust.require_released)
    tally = _check_parts(site, parts, total, jobs, progress)
    for path, is_compared in check_registrations(
        files, board, state, known_format is not None and not unknown_leaves
    ):
        tally.add_page(path, is_compared)
    require_all_known(unknown + tally.unknown)
    _describe_site(findings, tally, log)
    if state.registrations:
        plans = counted_noun(len(state.registrations), "registered plan")
        findings.checked.append(
            f"that each of {plans} is answered by its result, abandoned with a reason, or shown as under way"
        )
    return findings, to_keep


def verify_site(
    files: SiteFiles, trust: Trust, jobs: int | None = None, progress: Progress | None = None
) -> tuple[Findings, Checkpoint | None]:
    """Check a site. Raises IntegrityError if it is wrong, and FetchError if that cannot be known.

    A site in mid-deployment contradicts itself too. So a fault counts only if `release.json` has stayed the
    same and, over the web, if a second look after a pause still finds it.
    """
    look = partial(_look_once, files, trust, jobs, progress)
    redeployed = FetchError(
        f"{files} changed while it was being checked, as it does when it is deployed; check it again"
    )
    with fetched_manifest(files) as content:
        seen = content_sha256(content)
        try:
            return look(content)
        except HistoryError:
            raise
        except IntegrityError as error:
            fault = error
    is_remote = isinstance(files, WebSite)
    time.sleep(_SETTLING_SECONDS if is_remote else 0)
    with fetched_manifest(files) as content:
        if content_sha256(content) != seen:
            raise redeployed
        if not is_remote:
            raise fault
        try:
            look(content)
        except IntegrityError as error:
            if isinstance(error, HistoryError) or {*str(error).splitlines()} & {*str(fault).splitlines()}:
                raise
    raise redeployed
