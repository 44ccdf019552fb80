"""A site's release log: against its own checkpoint, tiles and timestamps, and against what the reader knows from elsewhere."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import cast

from reproledger.errors import IntegrityError, UnsupportedError
from reproledger.formats.leaves import AnyLeaf, EntryId, LogEntry, is_about_ledger, parse_leaf
from reproledger.formats.log_state import LogState
from reproledger.formats.rows import SCHEMA_VERSION
from reproledger.formats.site_files import ListedCheckpoint, LogIndex, Versioned
from reproledger.limits import MAX_JSON_BYTES, MAX_NOTE_BYTES, MAX_RELEASE_ENTRIES, MAX_TIMESTAMP_BYTES, MIB
from reproledger.rules.v1.phrases import counted_noun
from reproledger.tlog.checkpoints import Checkpoint, check_continues, parse_checkpoint, unsigned_checkpoint
from reproledger.tlog.keys import KeyPeriod, follow_handovers, parse_key_periods
from reproledger.tlog.notes import SignedNote, VerifierKey, to_base64
from reproledger.tlog.proofs import InclusionProof, parse_inclusion_proof
from reproledger.tlog.tiles import hash_tiles, read_tiled_entries
from reproledger.tlog.tree import MerkleTree
from reproledger.verify.faults import json_in, naming, needs_newer, require_equal, require_shape
from reproledger.verify.fetching import SiteFiles, fetch_bytes, fetch_if_present
from reproledger.verify.findings import Findings, Gap
from reproledger.verify.timestamps import Authority, check_timestamp

CHECKPOINT_PATH = "log/checkpoint"
KEYS_PATH = "log/keys.json"
_LOG_INDEX_PATH = "log/index.json"


class HistoryError(IntegrityError):
    """A log that is whole in itself contradicts an earlier checkpoint. No deployment under way explains that."""


@dataclass(frozen=True)
class Trust:
    """What the reader knows from somewhere other than the thing being checked."""

    key: VerifierKey | None = None
    since: Checkpoint | None = None
    head: str | None = None
    authority: Authority | None = None
    require_released: bool = False


@dataclass(frozen=True)
class SiteLog:
    """A release log whose leaves give the root in its checkpoint."""

    checkpoint: Checkpoint
    tree: MerkleTree
    leaves: list[bytes]
    periods: list[KeyPeriod]
    earlier: list[ListedCheckpoint]


def _read_index(site: SiteFiles, unknown: list[str]) -> LogIndex | None:
    if (data := fetch_if_present(site, _LOG_INDEX_PATH, MAX_JSON_BYTES)) is None:
        return None
    stated = json_in(data, _LOG_INDEX_PATH)
    if (version := require_shape(stated, Versioned, _LOG_INDEX_PATH)["schema_version"]) != SCHEMA_VERSION:
        unknown.append(needs_newer(_LOG_INDEX_PATH, f"its schema version is {version}"))
        return None
    return cast(LogIndex, require_shape(stated, LogIndex, _LOG_INDEX_PATH))


def read_site_log(site: SiteFiles, unknown: list[str]) -> SiteLog | None:
    """Fetch the log and check it against its checkpoint, or give None if nothing is released.

    Who signed the checkpoint is not looked at yet, nor what the leaves say.
    """
    index = _read_index(site, unknown)
    if index and index["size"] == 0:
        return None  # Not asking for the checkpoint: some hosts answer 403 for a file they lack.
    if (note := fetch_if_present(site, CHECKPOINT_PATH, MAX_NOTE_BYTES)) is None:
        return None
    with naming(CHECKPOINT_PATH):
        checkpoint = parse_checkpoint(note)
    if checkpoint.size > MAX_RELEASE_ENTRIES:
        raise IntegrityError(f"{CHECKPOINT_PATH}: a log holds at most {MAX_RELEASE_ENTRIES:,} entries")
    leaves = list(read_tiled_entries(lambda path: fetch_bytes(site, f"log/{path}", MIB), checkpoint.size))
    tree = MerkleTree(leaves)
    if tree.root() != checkpoint.root:
        raise IntegrityError(f"log/tile/entries/: the entries do not give the root in {CHECKPOINT_PATH}")
    for path, hashes in hash_tiles(tree, [tree.size]):
        if fetch_bytes(site, f"log/{path}", MIB) != hashes:
            raise IntegrityError(f"log/{path}: these are not the hashes of the log's entries")
    keys = fetch_bytes(site, KEYS_PATH, MAX_NOTE_BYTES)
    with naming(KEYS_PATH):
        return SiteLog(
            checkpoint, tree, leaves, parse_key_periods(keys), index["checkpoints"] if index else []
        )


def read_leaf(leaf: bytes, place: str, unknown: list[str]) -> AnyLeaf | None:
    """Parse a leaf, or note it in `unknown` and give None if it is from a later release."""
    try:
        return parse_leaf(leaf)
    except UnsupportedError as error:
        unknown.append(f"{place}: {error}")
        return None
    except ValueError as error:
        raise IntegrityError(f"{place}: {error}") from None


@dataclass
class PaperEntries:
    """One paper's entries of the release log."""

    known: list[LogEntry] = field(default_factory=list)
    registered: dict[str, str] = field(default_factory=dict)
    """The digest of each registered plan, by `<paper>/<attempt>`."""
    has_unknown: bool = False
    """Whether a later release's leaf names the paper. It may have released or changed anything about it."""


def entries_by_paper(log: SiteLog | None, unknown: list[str]) -> tuple[dict[str, PaperEntries], LogState]:
    """Read the leaves. Sort the revisions and notices by their paper, and gather what the others say.

    `unknown` must be empty at first.
    """
    papers: dict[str, PaperEntries] = defaultdict(PaperEntries)
    state = LogState()
    for index, data in enumerate(log.leaves if log else []):
        place = f"entry {index} of the release log"
        leaf = read_leaf(data, place, unknown)
        if leaf is None:
            if type(name := json.loads(data).get("id")) is str:
                papers[name.partition("/")[0]].has_unknown = True
            continue
        try:
            if is_about_ledger(leaf):
                state.add(index, leaf)
            else:
                papers[EntryId.of(leaf).paper].known.append(LogEntry(index, leaf))
                state.add_result(leaf)
        except ValueError as error:
            if not unknown:  # Otherwise a leaf that is not known may have allowed it.
                raise IntegrityError(f"{place}: {error}") from None
    for name, registration in state.registrations.items():
        papers[name.partition("/")[0]].registered[name] = registration.leaf["sha256"]
    return papers, state


def checkpoint_facts(checkpoint: Checkpoint) -> dict[str, object]:
    """Describe a checkpoint for the JSON report."""
    root, is_signed = to_base64(checkpoint.root), bool(checkpoint.note.signatures)
    return {"origin": checkpoint.origin, "size": checkpoint.size, "root": root, "signed": is_signed}


def check_earlier_checkpoints(
    site: SiteFiles, log: SiteLog, authority: Authority | None, findings: Findings
) -> None:
    """Check the root and the timestamp of each checkpoint that the site lists."""
    times = []
    for item in log.earlier:
        place = f"{_LOG_INDEX_PATH}: the checkpoint of size {item['size']}"
        if not 0 <= item["size"] <= log.tree.size:
            raise IntegrityError(f"{place}: a log of {log.tree.size} entries never had that size")
        root = log.tree.root(item["size"])
        require_equal(item["root"], to_base64(root), place, "the entries give")
        if path := item["timestamp"]:
            text = unsigned_checkpoint(log.checkpoint.origin, item["size"], root).note.text
            times.append(check_timestamp(fetch_bytes(site, path, MAX_TIMESTAMP_BYTES), text, path, authority))
    if times and authority:
        findings.checked.append(
            f"{counted_noun(len(times), 'timestamp')} on checkpoints, against your roots; the last is of {times[-1]}"
        )
    elif times:
        findings.not_checkable.append(
            Gap(
                "anchor",
                None,
                f"{counted_noun(len(times), 'timestamp')} on checkpoints: each covers its checkpoint, "
                "but was not checked against any authority",
            )
        )


def _indented(checkpoint: Checkpoint) -> str:
    return "".join(f"\n    {line}" for line in bytes(checkpoint.note).decode().splitlines() if line)


def _check_since(log: SiteLog | None, since: Checkpoint, findings: Findings) -> None:
    if log is None:
        raise IntegrityError(
            f"{CHECKPOINT_PATH}: the log had {since.size} entries and is now gone: history was dropped"
        )
    try:
        check_continues(since, log.checkpoint.origin, log.tree)
    except IntegrityError as error:
        evidence = f"  Keep both as evidence. You saw:{_indented(since)}\n  The site now has:{_indented(log.checkpoint)}"
        raise HistoryError(f"{CHECKPOINT_PATH}: {error}\n{evidence}") from None
    findings.checked.append(
        f"that the log has only grown since your checkpoint, from {since.size:,} to {log.tree.size:,} entries"
    )


def _key_that_signed(since: Checkpoint, log: SiteLog) -> VerifierKey:
    with naming(KEYS_PATH):
        signers = [period.key for period in log.periods if since.note.is_signed_by(period.key)]
    if not signers:
        raise IntegrityError(
            f"{KEYS_PATH}: the key that signed your earlier checkpoint is no longer among the site's keys"
        )
    return signers[0]


def require_signature(checkpoint: Checkpoint, key: VerifierKey, place: str) -> None:
    """Raise IntegrityError unless a key has signed a checkpoint of its own log."""
    with naming(place):
        if checkpoint.origin == key.name and checkpoint.note.is_signed_by(key):
            return
    if not checkpoint.note.signatures:
        raise IntegrityError(f"{place}: it is unsigned, so nothing ties it to {key}")
    raise IntegrityError(
        f"{place}: not signed by {key}. If the maintainer changed keys with no handover, confirm the new key "
        "somewhere other than this site, and give it as --key"
    )


def _check_signature(log: SiteLog, trust: Trust, findings: Findings) -> Checkpoint:
    """The checkpoint with the verified signature alone: anyone can add another, and `--since` would trust it."""
    key, whose = trust.key, "the key you gave"
    if key is None and trust.since and trust.since.note.signatures:
        key, whose = _key_that_signed(trust.since, log), "the key that signed your earlier checkpoint"
    if key:
        with naming(KEYS_PATH):
            signer = follow_handovers(key, log.periods, log.tree)
        whose = whose if signer == key else f"{signer}, to which {whose} handed over"
    elif log.periods:
        signer = log.periods[-1].key
        whose = f"a key taken from the site itself: {signer}"
        findings.not_proved.append(
            "Whoever controls the site could have replaced its key too. Get the key elsewhere, and give it as --key."
        )
    else:
        findings.not_proved.append("The log is unsigned, so nothing shows who made it.")
        return replace(log.checkpoint, note=SignedNote(log.checkpoint.note.text))
    require_signature(log.checkpoint, signer, CHECKPOINT_PATH)
    findings.checked.append(f"the checkpoint's signature, by {whose}")
    note = log.checkpoint.note
    own = tuple(one for one in note.signatures if (one.name, one.key_id) == (signer.name, signer.key_id))
    return replace(log.checkpoint, note=SignedNote(note.text, own))


def check_trust(log: SiteLog | None, trust: Trust, findings: Findings) -> Checkpoint | None:
    """Check the log's continuity and its signature. Return the checkpoint to keep for next time."""
    if trust.since:
        _check_since(log, trust.since, findings)
    if log is None:
        if trust.key:
            raise IntegrityError(
                f"{CHECKPOINT_PATH}: the site has no release log, so nothing is signed by {trust.key}"
            )
        findings.not_proved.append(
            "Nothing here is released yet, so all of it can still change without a trace."
        )
        return None
    if trust.since is None:
        findings.not_proved.append(
            "The maintainer could have rewritten the whole log. "
            "Keep this checkpoint with --save-checkpoint, and give it as --since next time."
        )
    return _check_signature(log, trust, findings)


def require_leaf_of(revision: Mapping[str, object], leaf: AnyLeaf, place: str) -> None:
    """Check that a leaf releases a revision, of which `id`, `revision` and `sha256` are given as far as they are known."""
    require_equal(
        leaf,
        {"kind": "attempt", **revision},
        f"{place}: the log's entry",
        "the bundle has",
        added_fields=True,
    )


def check_proof(
    revision: Mapping[str, object], data: bytes, place: str, unknown: list[str]
) -> InclusionProof:
    """Check that a proof leads from a revision's leaf to its checkpoint. Who signed that is the caller's question."""
    with naming(place):
        proof = parse_inclusion_proof(data)
        proof.check(proof.extra)
    if leaf := read_leaf(proof.extra, place, unknown):
        require_leaf_of(revision, leaf, place)
    return proof
