"""Verify one bundle, link by link: zip, digests, record, event log, evidence, verdicts.

Nothing in a bundle is run or written to disk.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from reproledger.errors import IntegrityError
from reproledger.formats.bundle import Member, parse_sums
from reproledger.limits import MAX_JSON_BYTES
from reproledger.rules.v1.claims import JudgedRecord
from reproledger.rules.v1.history import History
from reproledger.rules.v1.members import (
    AUDIT_FILE,
    LOG_FILE,
    RECORD_FILE,
    REDACTIONS_FILE,
    REPORT_FILE,
    RUBRIC_FILE,
    SUMS_FILE,
    UNREDACTABLE_FILES,
    is_bundled,
)
from reproledger.rules.v1.phrases import counted_noun
from reproledger.rules.v1.record import NoticeData, Record
from reproledger.rules.v1.ruleset import Ruleset
from reproledger.rules.v2.corrections import adds_credit, with_credit
from reproledger.rules.v2.members import is_correctable
from reproledger.rules.v2.notices import redacts_a_text
from reproledger.verify.archive import Archive, member_bytes, open_member, read_archive
from reproledger.verify.faults import json_in, naming, require_all_known, require_equal, unknown_codes
from reproledger.verify.findings import Gap, elsewhere_gaps, gaps_in
from reproledger.verify.record import (
    check_against_log,
    check_judgement,
    check_record,
    check_registered_seal,
    read_closed_log,
    read_record,
)
from reproledger.verify.timestamps import Authority, check_anchors


@dataclass(frozen=True)
class VerifiedBundle:
    """A bundle in which every link held."""

    judged: JudgedRecord
    rules: Ruleset
    history: History | None
    """None for an attempt without a log."""
    members: Mapping[str, Member]
    """The files that are present, by path. Each has `read()` and `chunks()`, and a path that is safe to join."""
    digests: Mapping[str, str]
    """What `SHA256SUMS` lists, redacted files included."""
    redactions: tuple[NoticeData, ...]
    checked: tuple[str, ...]
    not_checkable: tuple[Gap, ...]

    @property
    def record(self) -> Record:
        return self.judged.record

    @property
    def name(self) -> str:
        return f"{self.record['paper']}/{self.record['attempt']}"

    @property
    def digest(self) -> str:
        """The revision's identity, as the release log has it: the SHA-256 of `SHA256SUMS`."""
        return self.members[SUMS_FILE].sha256

    @property
    def head(self) -> str | None:
        return self.history.events[-1].hash if self.history else None

    def open(self, path: str) -> IO[bytes]:
        """Open one of its files as a stream."""
        return open_member(self.members[path])


def _redactions_in(members: Mapping[str, Member], digests: Mapping[str, str]) -> list[NoticeData]:
    if REDACTIONS_FILE not in members:
        return []
    stated = json_in(member_bytes(members[REDACTIONS_FILE], MAX_JSON_BYTES), REDACTIONS_FILE)
    unknown_codes(stated, list[NoticeData], REDACTIONS_FILE)
    notices: list[NoticeData] = stated
    absent = {digest for path, digest in digests.items() if path not in members}
    if not notices or any(
        item["kind"] != "redaction" or redacts_a_text(item) or item.get("sha256") not in absent
        for item in notices
    ):
        raise IntegrityError(
            f"{REDACTIONS_FILE}: it must hold redactions of files that are gone, and no more"
        )
    return notices


def _check_contents(members: Mapping[str, Member]) -> tuple[dict[str, str], list[NoticeData]]:
    """Check the members against `SHA256SUMS`. Return its digests, and the notices that account for absent files."""
    for path in (SUMS_FILE, RECORD_FILE):
        if path not in members:
            raise IntegrityError(f"{path}: missing; every bundle has one")
    digests = parse_sums(member_bytes(members[SUMS_FILE], MAX_JSON_BYTES))
    for path in members:
        if path not in digests and path not in (SUMS_FILE, REDACTIONS_FILE):
            raise IntegrityError(f"{path}: in the bundle, but not listed in {SUMS_FILE}")
    redactions = _redactions_in(members, digests)
    redacted = {notice["sha256"] for notice in redactions}
    for path, digest in digests.items():
        if path in members:
            if members[path].sha256 != digest:
                raise IntegrityError(f"{path}: its bytes contradict the digest in {SUMS_FILE}")
            if digest in redacted:
                raise IntegrityError(f"{path}: {REDACTIONS_FILE} says that this file is gone, but it is here")
        elif path in UNREDACTABLE_FILES:
            raise IntegrityError(f"{path}: missing, and it can never be redacted")
        elif digest not in redacted:
            raise IntegrityError(
                f"{path}: listed in {SUMS_FILE}, but missing, and no redaction accounts for it"
            )
    return digests, redactions


def _check_head(history: History | None, head: str) -> None:
    if history is None:
        raise IntegrityError(f"{LOG_FILE}: a head was given, but this bundle has no log")
    if (found := history.events[-1].hash) != head.strip().lower():
        raise IntegrityError(
            f"{LOG_FILE}: its head is {found}, not the {head} that you gave: this is another log"
        )


def verify_archive(
    archive: Archive, unknown: list[str], head: str | None = None, authority: Authority | None = None
) -> VerifiedBundle:
    """Check all that a bundle's members say.

    An unknown that still lets the check go on is added to `unknown`. One that does not raises UnsupportedError, after the
    digests have been checked.
    """
    members = archive.members
    digests, redactions = _check_contents(members)
    rest = (
        "the zip holds nothing else"
        if archive.size
        else "any file in the folder that no bundle could hold was not read"
    )
    checked = [f"{counted_noun(len(members.keys() & digests), 'file')} against {SUMS_FILE}; {rest}"]
    record, rules = read_record(members[RECORD_FILE], unknown)
    for path in digests:  # Only now: later rules may bundle other files.
        if path != RECORD_FILE and not is_bundled(path):
            raise IntegrityError(f"{path}: no bundle holds a file of this name")
    if any((item["paper"], item["attempt"]) != (record["paper"], record["attempt"]) for item in redactions):
        raise IntegrityError(f"{REDACTIONS_FILE}: it holds a notice about another attempt")
    check_record(record, rules, digests, members)
    history, unread = read_closed_log(members[LOG_FILE], rules) if record["log"] else None, set()
    log_gaps: list[Gap] = []
    if history:
        anchors_checked, log_gaps = check_anchors(history, members, authority)
        found = check_against_log(record, rules, history, digests, members)
        unread = found.not_checkable
        if b'"url":' in members[LOG_FILE].read():  # Far quicker than a second walk through every event.
            log_gaps += elsewhere_gaps(history)
        read = sum("samples" in result for claim, result in found.results.items() if claim not in unread)
        named = ", which the report names" if REPORT_FILE in members else ""
        checked += [
            f"the chain of {counted_noun(len(history.events), 'event')}, up to its head{named}",
            "the record's claims, checks, budget and cost, and the artifact, against the log",
            f"{counted_noun(read, 'value')}, read again from the evidence",
            *anchors_checked,
        ]
    check_registered_seal(record, history)
    if head is not None:
        _check_head(history, head)
        checked.append("the log's head, against the one you gave")
    judged = check_judgement(record, rules)
    if RUBRIC_FILE in members:
        checked.append("the rubric's scores, recomputed from its leaves")
    if record["audit"]:
        checked.append("the audit's verdict, recomputed from its score and flags")
    verdicts = counted_noun(len(record["claims"]), "verdict")
    checked.append(f"{verdicts}, the qualifiers and the outcome, recomputed by rules {record['rules']}")
    gaps = (*gaps_in(record, digests, redactions, unread), *log_gaps)
    return VerifiedBundle(judged, rules, history, members, digests, tuple(redactions), tuple(checked), gaps)


def verify_bundle(
    source: Path | bytes, *, head: str | None = None, authority: Authority | None = None
) -> VerifiedBundle:
    """Check a bundle, given as a file or as its bytes. `head` is a log head known from elsewhere;
    `authority` checks who signed its timestamps.

    Raises IntegrityError, naming the place, if it is wrong, and FetchError if it cannot be read or known.
    """
    unknown: list[str] = []
    bundle = verify_archive(read_archive(source), unknown, head, authority)
    require_all_known(unknown)
    return bundle


def _check_files_follow(
    earlier: VerifiedBundle, later: VerifiedBundle, only_credit: bool, origin: str
) -> None:
    rules = earlier.rules.version

    def fixed(bundle: VerifiedBundle) -> dict[str, str]:
        return {
            path: digest
            for path, digest in bundle.digests.items()
            if path != RECORD_FILE and (only_credit or not is_correctable(path, rules))
        }

    require_equal(
        fixed(later), fixed(earlier), f"{SUMS_FILE}: ", origin, added_fields=rules > 1 and not only_credit
    )


def check_succession(earlier: VerifiedBundle, later: VerifiedBundle) -> None:
    """Check that a revision differs from the one before it by its corrections, and by nothing else."""
    old, new, origin = earlier.record, later.record, f"revision {earlier.record['revision']}, corrected, has"
    added = new["corrections"][len(old["corrections"]) :]
    if not added:
        raise IntegrityError(f"{RECORD_FILE}: this revision adds no correction to the one before")
    with naming(RECORD_FILE):
        claims, retyped = earlier.rules.apply_corrections(
            old["claims"], None if old["log"] else old["results"], added
        )
        declared = with_credit(old["declared"], new["declared"], added)
    only_credit = all(map(adds_credit, added))
    due: dict[str, Any] = {
        **old,
        "declared": declared,
        "revision": old["revision"] + 1,
        "previous": earlier.digest,
        "claims": claims,
        "results": old["results"] | retyped,
        "corrections": [*old["corrections"], *added],
    }
    replaced = [
        key
        for key, path in (("audit", AUDIT_FILE), ("rubric", RUBRIC_FILE))
        if old["files"].get(path) != new["files"].get(path)
    ]
    stated = dict(new)
    for key in ("files", "judgement", *replaced, *([] if only_credit else ["report"])):
        due.pop(key, None)
        stated.pop(key, None)
    require_equal(stated, due, f"{RECORD_FILE}: ", origin)
    _check_files_follow(earlier, later, only_credit, origin)
