"""Where a site's look-ups lead, against its rows and against the ids in its release log."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from reproledger.errors import IntegrityError
from reproledger.formats.addresses import MANIFEST_PATH, brief_json_path, lookup_path
from reproledger.formats.leaves import EntryId
from reproledger.formats.log_state import LoggedIds, LogState
from reproledger.formats.paper_ids import lookup_key, registered_ids, unused_ids
from reproledger.formats.rows import PaperRow
from reproledger.formats.site_files import Lookup
from reproledger.limits import MAX_RELEASE_ENTRIES, MAX_SITE_JSON_BYTES
from reproledger.rules.v1.record import NoticeData
from reproledger.shapes import shape_fault
from reproledger.verify.faults import json_in, require_shape
from reproledger.verify.fetching import SiteFiles, fetch_if_present
from reproledger.verify.manifest import Manifest, listed_bytes
from reproledger.verify.release_log import PaperEntries


@dataclass
class LookedUp:
    """What `lookup/` and the release log say of one paper's ids."""

    keys: set[str] = field(default_factory=set)
    """Those that lead to it."""
    logged: Sequence[LoggedIds] = ()
    taken: list[str] = field(default_factory=list)
    """Those of its keys that were once released for another paper."""


def read_lookups(files: SiteFiles, manifest: Manifest, log: LogState) -> dict[str, LookedUp]:
    """Read every look-up file, and sort what it says by paper. This takes those files out of the manifest."""
    papers = {paper: LookedUp(logged=log.ids.get(paper, ())) for paper in manifest.papers}
    for path in (f"lookup/{number:02x}.json" for number in range(256)):
        if path not in manifest.files:
            raise IntegrityError(f"{MANIFEST_PATH}: it leaves out {path}")
        shard = require_shape(json_in(listed_bytes(files, manifest.files.pop(path)), path), Lookup, path)
        for key, paper in shard["ids"].items():
            if paper not in papers or shape_fault(key, str) or lookup_path(key) != path:
                raise IntegrityError(
                    f"{path}: {key!r:.120} is out of place, or leads to {paper:.120}, which {MANIFEST_PATH} leaves out"
                )
            papers[paper].keys.add(key)
            if log.was_anothers(key, paper):
                papers[paper].taken.append(key)
        for paper, brief in shard.get("brief", {}).items():
            if paper not in papers or brief != brief_json_path(paper) or brief not in manifest.files:
                raise IntegrityError(
                    f"{path}: `brief` leads from {paper:.120} to {brief:.200}, which is not its answer"
                )
    return papers


def unlisted_id_answer(files: SiteFiles, path: str) -> Any:
    """Read an answer under `id/` that `release.json` is silent on. None if the file is absent, or of another kind."""
    with contextlib.suppress(IntegrityError):
        stated = json_in(fetch_if_present(files, path, MAX_SITE_JSON_BYTES) or b"", path)
        if type(stated) is dict and "schema_version" in stated and stated.keys() & {"answer", "outcome"}:
            return stated
    return None


def dropped_ids(papers: Mapping[str, LookedUp], log: LogState) -> list[str]:
    """List the ids that were once released, and whose addresses now belong to no paper."""
    return unused_ids(log.holders, (key for paper in papers.values() for key in paper.keys), papers)


def _changes_of_id(row: PaperRow, entries: PaperEntries) -> Iterator[tuple[NoticeData, int | None]]:
    """Each such notice, with its place in the release log if it has one."""
    places = {entry.id: entry.index for entry in entries.known}
    for attempt in row["attempts"]:
        for notice in attempt["notices"]:
            if notice["kind"] == "id_change":
                yield notice, places.get(EntryId(row["id"], attempt["id"], notice["id"]))


def check_ids(row: PaperRow, looked_up: LookedUp, entries: PaperEntries) -> None:
    """Check that a paper is found by its own ids and no others, and that none came or went without a notice."""
    paper, keys = row["id"], looked_up.keys
    own = {lookup_key(text) for text in (paper, row["arxiv"], row["doi"], *row["aliases"]) if text}
    if wrong := sorted(own ^ keys):
        what = "does not lead to" if wrong[0] in own else "is no id of, yet leads to,"
        raise IntegrityError(f"{lookup_path(wrong[0])}: {wrong[0]!r:.120} {what} {paper}")
    if entries.has_unknown:
        return
    notices = list(_changes_of_id(row, entries))
    for key in looked_up.taken:
        if all(lookup_key(notice.get("new", "")) != key for notice, _ in notices):
            raise IntegrityError(
                f"ledger.json: {paper} has {key}, which was released for another paper, and no notice"
            )
    states = [*looked_up.logged, LoggedIds(MAX_RELEASE_ENTRIES + 1, tuple(keys))]
    for before, after in zip(states, states[1:]):
        # A notice that is not released yet comes after every entry of the log.
        between = [
            one for one, index in notices if before.entry < (index or MAX_RELEASE_ENTRIES) < after.entry
        ]
        if (
            lost := set(before.ids)
            - set(after.ids)
            - {lookup_key(notice.get("old", "")) for notice in between}
        ):
            raise IntegrityError(
                f"ledger.json: {paper} has lost {min(lost)}, released as entry {before.entry} of the log, with no notice"
            )


def unreleased_ids(looked_up: LookedUp) -> list[str]:
    """List the DOIs and arXiv ids that lead to a paper, and that the release log does not hold for it."""
    logged = looked_up.logged[-1].ids if looked_up.logged else ()
    return [key for key in registered_ids(looked_up.keys) if key not in logged]
