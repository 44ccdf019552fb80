"""The entries of the release log: one for each released revision and notice. An entry's bytes are its leaf."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypedDict, cast

from reproledger.canonical import SHA256_HEX, canonical_json, parse_canonical, sha256_hex
from reproledger.errors import UnsupportedError
from reproledger.rules.v1.record import NoticeData
from reproledger.shapes import departures, fields_of

LEAF_VERSION = 1


class Leaf(TypedDict):
    """An entry as it is hashed, in canonical JSON."""

    v: int
    kind: Literal["attempt", "notice"]
    id: str
    """An EntryId."""
    revision: int
    date: str
    """The day of release."""
    sha256: str
    """Of the revision's `SHA256SUMS`, or of the notice in canonical JSON."""


class EntryId(NamedTuple):
    """What an entry is about. It is written `<paper>/<attempt>`, or `<paper>/<attempt>/<notice>`."""

    paper: str
    attempt: str
    notice: str | None = None

    def __str__(self) -> str:
        return self.attempt_name if self.notice is None else f"{self.attempt_name}/{self.notice}"

    @classmethod
    def of(cls, leaf: Leaf) -> EntryId:
        """Read a leaf's id."""
        return cls(*leaf["id"].split("/"))

    @property
    def attempt_name(self) -> str:
        return f"{self.paper}/{self.attempt}"


@dataclass(frozen=True)
class LogEntry:
    """A leaf, and its place in the release log."""

    index: int
    leaf: Leaf

    @property
    def id(self) -> EntryId:
        return EntryId.of(self.leaf)

    @property
    def is_revision(self) -> bool:
        return self.leaf["kind"] == "attempt"


def new_leaf(entry_id: EntryId, revision: int, date: str, sha256: str) -> Leaf:
    """Make the leaf that releases a revision or a notice."""
    return {
        "v": LEAF_VERSION,
        "kind": "attempt" if entry_id.notice is None else "notice",
        "id": str(entry_id),
        "revision": revision,
        "date": date,
        "sha256": sha256,
    }


def parse_leaf(entry: bytes) -> Leaf:
    """Read a leaf. Raises UnsupportedError for a later release's version or kind, and ValueError if it is malformed."""
    leaf = parse_canonical(entry)
    # A later kind of leaf may hold other fields, so its version and kind are looked at before its shape.
    if type(leaf) is dict and type(leaf.get("v")) is int and type(leaf.get("kind")) is str:
        if leaf["v"] > LEAF_VERSION:
            raise UnsupportedError(f"the leaf is in format {leaf['v']}, which needs a newer reproledger")
        if leaf["kind"] not in ("attempt", "notice"):
            raise UnsupportedError(
                f"the leaf is of the kind {leaf['kind']!r:.80}, which needs a newer reproledger"
            )
    if departures(leaf, Leaf, {}):
        raise ValueError(f"a leaf holds {', '.join(field.name for field in fields_of(Leaf))}")
    slashes = 1 if leaf["kind"] == "attempt" else 2
    if (
        leaf["v"] != LEAF_VERSION
        or leaf["id"].count("/") != slashes
        or not SHA256_HEX.fullmatch(leaf["sha256"])
    ):
        raise ValueError("the leaf's version, kind, id or digest is malformed")
    return cast(Leaf, leaf)


def notice_digest(notice: NoticeData) -> str:
    """Compute the digest by which a leaf names a notice."""
    return sha256_hex(canonical_json(notice))
