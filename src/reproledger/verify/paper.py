"""Verify all that a site publishes about one paper. Papers are independent, so this is the unit of work."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from reproledger.errors import FetchError, IntegrityError
from reproledger.formats.addresses import (
    MANIFEST_PATH,
    badge_path,
    brief_json_path,
    paper_json_path,
    safe_path,
)
from reproledger.formats.leaves import EntryId, LogEntry
from reproledger.formats.rows import AttemptRow, PaperRow
from reproledger.formats.tables import CLAIMS_TABLE, LEDGER_TABLE
from reproledger.limits import MIB
from reproledger.rules.v1.claims import JudgedRecord
from reproledger.rules.versions import EDITIONS
from reproledger.shapes import Departure
from reproledger.verify.attempt import SiteContext, check_attempt, check_released_revision
from reproledger.verify.faults import crash_message, json_in, needs_newer, unknown_codes
from reproledger.verify.fetching import fetch_if_present
from reproledger.verify.findings import Gap, GapKind
from reproledger.verify.manifest import ManifestAttempt, ManifestFile, check_listed_file, listed_bytes
from reproledger.verify.release_log import PaperEntries
from reproledger.verify.statements import (
    CsvRows,
    Expected,
    check_badge,
    check_brief_json,
    check_claim_rows,
    check_csv,
    check_paper_json,
    check_paper_row,
    fields_holding,
    require_same_ids,
)

BADGE_FORMATS = ("svg", "json")
GAPS_TO_COUNT: dict[GapKind, str] = {
    "typed": "with typed results: there is no log or evidence to read them from",
    "imported": "with an imported verdict: the source was not consulted",
    "judged": "with a judged claim: an opinion cannot be recomputed",
    "audit": "with an audit: its score and flags are taken from the record, as the verifier reads no YAML",
    "anchor": "with a timestamp that was not checked against any authority",
}


@dataclass
class Tally:
    """What was found in some parts of a site."""

    counts: Counter[str] = field(default_factory=Counter)
    gaps: list[Gap] = field(default_factory=list)
    """The kinds that call for a look at the attempt. The common ones are only counted."""
    faults: list[str] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)

    def add_gaps(self, attempt: str, gaps: Sequence[Gap]) -> None:
        """Take in one attempt's gaps."""
        self.counts.update({gap.kind for gap in gaps} & GAPS_TO_COUNT.keys())
        self.gaps += [replace(gap, attempt=attempt) for gap in gaps if gap.kind not in GAPS_TO_COUNT]

    def add(self, other: Tally) -> None:
        """Take in another tally."""
        self.counts.update(other.counts)
        self.gaps += other.gaps
        self.faults += other.faults
        self.unknown += other.unknown


@dataclass(frozen=True)
class PaperCase:
    """One paper's part of each site-wide file."""

    id: str
    attempts: Sequence[ManifestAttempt]
    files: Mapping[str, ManifestFile]
    """Those of its JSON files and badges that `release.json` lists."""
    other_names: Sequence[str]
    """Where `lookup/` says that its badge is found too."""
    entries: PaperEntries
    rows: Sequence[Any]
    """Its rows of `ledger.json`, of which there should be one."""
    claims: Sequence[Any]
    ledger_csv: CsvRows
    claims_csv: CsvRows


def _unreleased_gaps(
    site: SiteContext, case: PaperCase, listed: ManifestAttempt, stated: AttemptRow
) -> list[Gap]:
    released = Counter(entry.is_revision for entry in case.entries.known if entry.id.attempt == listed.id)
    items = [f"revision {number + 1}" for number in range(released[True], len(listed.revisions))]
    items += [
        f"the {notice['kind']} notice {notice['id']}" for notice in stated["notices"][released[False] :]
    ]
    if items and site.require_released and not case.entries.has_unknown:
        raise IntegrityError(f"{case.id}/{listed.id}: {items[0]} is on the site, but not in the release log")
    return [
        Gap("unreleased", None, f"{item} is not released, so no checkpoint vouches for it") for item in items
    ]


def _check_attempts(
    site: SiteContext, case: PaperCase, row: PaperRow, tally: Tally
) -> dict[str, JudgedRecord]:
    """Check each attempt, and return the latest record of those that could be judged."""
    names = [f"{case.id}/{listed.id}" for listed in case.attempts]
    for entry in case.entries.known:
        if entry.id.attempt_name not in names:
            raise IntegrityError(
                f"{MANIFEST_PATH}: {entry.id.attempt_name}, released as entry {entry.index} of the log, is left out"
            )
    if len(set(names)) < len(names):
        raise IntegrityError(f"{MANIFEST_PATH}: it lists an attempt on {case.id} twice")
    require_same_ids(
        [f"{case.id}/{item['id']}" for item in row["attempts"]], names, "ledger.json", MANIFEST_PATH
    )
    records = {}
    for listed, stated in zip(case.attempts, row["attempts"]):
        latest = check_attempt(site, EntryId(case.id, listed.id), listed, stated, case.entries, tally.unknown)
        unreleased = _unreleased_gaps(site, case, listed, stated)
        tally.counts.update(
            attempts=1,
            revisions=len(listed.revisions),
            notices=len(stated["notices"]),
            unreleased=len(unreleased),
        )
        if latest:
            records[listed.id] = latest.judged
            tally.add_gaps(latest.name, [*latest.not_checkable, *(unreleased if site.checkpoint else ())])
    return records


def _expected(
    site: SiteContext,
    case: PaperCase,
    row: PaperRow,
    records: Mapping[str, JudgedRecord],
    codes: Sequence[Departure],
) -> Expected:
    edition = site.edition or EDITIONS[max(EDITIONS)]
    attempts, is_whole = [], len(records) == len(case.attempts) and not case.entries.has_unknown
    for stated in row["attempts"]:
        notices = [notice for notice in stated["notices"] if notice["kind"] in edition.notice_kinds]
        is_whole = is_whole and len(notices) == len(stated["notices"])
        if stated["id"] in records:
            attempts.append((records[stated["id"]], notices))
    standing = edition.standing(attempts, row["retracted"])
    return Expected(standing, edition, is_whole and site.edition is not None, fields_holding(codes))


def _required_file(site: SiteContext, case: PaperCase, path: str) -> bytes:
    if path not in case.files:
        raise IntegrityError(f"{MANIFEST_PATH}: it leaves out {path}")
    return listed_bytes(site.files, case.files[path])


def _check_badges(site: SiteContext, case: PaperCase, row: PaperRow, expected: Expected) -> int:
    """A badge under another of the paper's ids is looked for even where `release.json` is silent on it."""
    others, count = {*case.other_names, *(safe_path(key) for key in (row["arxiv"], row["doi"]) if key)}, 0
    for name in (case.id, *sorted(others - {case.id, case.id.lower()})):
        for path in (badge_path(name, extension) for extension in BADGE_FORMATS):
            is_due = name == case.id or path in case.files
            data = _required_file(site, case, path) if is_due else fetch_if_present(site.files, path, MIB)
            if data is not None and expected.is_worded:
                check_badge(path, data, expected)
                count += 1
    return count


def _check_paper(site: SiteContext, case: PaperCase, tally: Tally) -> None:
    if len(case.rows) != 1:
        what = "repeats" if case.rows else "leaves out"
        raise IntegrityError(f"ledger.json: it {what} {case.id}, unlike {MANIFEST_PATH}")
    row, place = case.rows[0], f"ledger.json: {case.id}"
    codes = unknown_codes(row, PaperRow, place)
    tally.unknown += [needs_newer(place, code) for code in codes]
    records = _check_attempts(site, case, row, tally)
    expected = _expected(site, case, row, records, codes)
    check_paper_row(row, expected, [item.id for item in case.attempts if item.revisions[-1][1] is not None])
    check_csv(LEDGER_TABLE, case.ledger_csv, [row])
    check_claim_rows(
        case.claims, expected, {item.id for item in case.attempts} - records.keys(), tally.unknown
    )
    check_csv(CLAIMS_TABLE, case.claims_csv, case.claims)
    full, brief = paper_json_path(case.id), brief_json_path(case.id)
    check_paper_json(json_in(_required_file(site, case, full), full), row, case.claims, full)
    if brief in case.files:
        check_brief_json(json_in(_required_file(site, case, brief), brief), row, brief)
    tally.counts.update(papers=1, claims=len(case.claims), badges=_check_badges(site, case, row, expected))


def check_part(site: SiteContext, part: PaperCase | ManifestFile | LogEntry) -> Tally:
    """Check a paper, a file of no paper, or a released revision. What goes wrong is tallied, so that the rest goes on."""
    tally = Tally()
    try:
        if isinstance(part, PaperCase):
            _check_paper(site, part, tally)
        elif isinstance(part, LogEntry):
            check_released_revision(site, part, tally.unknown)
        else:
            check_listed_file(site.files, part)
    except IntegrityError as error:
        tally.faults.append(str(error))
    except (FetchError, OSError):
        raise
    except Exception as error:
        tally.unknown.append(crash_message(error))
    return tally
