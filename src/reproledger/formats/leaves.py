"""The entries of the release log. An entry's bytes are its leaf.

There is one for each released revision and notice. In format 2 there are also entries for the ledger's format, for a
paper's ids, for a merge of two papers, and for a registration and its abandonment.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypedDict, Union, cast

from reproledger.canonical import SHA256_HEX, canonical_json, parse_canonical, sha256_hex
from reproledger.errors import UnsupportedError
from reproledger.rules.v1.record import NoticeData
from reproledger.rules.versions import NEWEST_FORMAT
from reproledger.shapes import departures, fields_of

if TYPE_CHECKING:
    from typing_extensions import TypeIs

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


class FormatLeaf(TypedDict):
    """From this entry on, the ledger is in this format."""

    v: int
    kind: Literal["format"]
    format: int
    date: str


class IdsLeaf(TypedDict):
    """From this entry on, these are a paper's DOIs and arXiv ids."""

    v: int
    kind: Literal["ids"]
    id: str
    ids: list[str]
    date: str


class MergeLeaf(TypedDict):
    """From this entry on, a paper and the one that it is merged into are judged as one."""

    v: int
    kind: Literal["merge"]
    id: str
    into: str
    reason: str
    date: str


class RegistrationLeaf(TypedDict):
    """An attempt's plan, released before its result."""

    v: int
    kind: Literal["registration"]
    id: str
    """`<paper>/<attempt>`."""
    sha256: str
    """Of the registration in canonical JSON."""
    date: str


class AbandonmentLeaf(TypedDict):
    """A registered attempt will have no result."""

    v: int
    kind: Literal["abandonment"]
    id: str
    reason: str
    had_results: bool
    """Whether its folder held any."""
    date: str


LedgerLeaf = Union[FormatLeaf, IdsLeaf, MergeLeaf, RegistrationLeaf, AbandonmentLeaf]
"""A leaf that is neither a revision nor a notice on one."""
AnyLeaf = Union[Leaf, LedgerLeaf]
_SHAPES: dict[str, Any] = {
    "attempt": Leaf,
    "notice": Leaf,
    "format": FormatLeaf,
    "ids": IdsLeaf,
    "merge": MergeLeaf,
    "registration": RegistrationLeaf,
    "abandonment": AbandonmentLeaf,
}
_SLASHES_IN_ID = {"attempt": 1, "notice": 2, "registration": 1, "abandonment": 1}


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


def parse_leaf(entry: bytes) -> AnyLeaf:
    """Read a leaf. Raises UnsupportedError for one of a later release, and ValueError if it is malformed."""
    leaf, shape = parse_canonical(entry), _SHAPES["attempt"]
    # A later kind of leaf may hold other fields, so its version and kind are looked at before its shape.
    if type(leaf) is dict and type(leaf.get("v")) is int and type(leaf.get("kind")) is str:
        if leaf["v"] > LEAF_VERSION:
            raise UnsupportedError(f"the leaf is in format {leaf['v']}, which needs a newer reproledger")
        if leaf["kind"] not in _SHAPES:
            raise UnsupportedError(
                f"the leaf is of the kind {leaf['kind']!r:.80}, which needs a newer reproledger"
            )
        shape = _SHAPES[leaf["kind"]]
    if departures(leaf, shape, {}):
        raise ValueError(f"a leaf holds {', '.join(field.name for field in fields_of(shape))}")
    if (
        leaf["v"] != LEAF_VERSION
        or (shape is not FormatLeaf and leaf["id"].count("/") != _SLASHES_IN_ID.get(leaf["kind"], 0))
        or (shape in (Leaf, RegistrationLeaf) and not SHA256_HEX.fullmatch(leaf["sha256"]))
    ):
        raise ValueError("the leaf's version, kind, id or digest is malformed")
    if leaf["kind"] == "format" and leaf["format"] > NEWEST_FORMAT:
        raise UnsupportedError(f"the ledger is in format {leaf['format']}, which needs a newer reproledger")
    return cast(AnyLeaf, leaf)


def is_about_ledger(leaf: AnyLeaf) -> TypeIs[LedgerLeaf]:
    """Tell whether a leaf is about the ledger, a paper or a plan, and not about a result."""
    return leaf["kind"] not in ("attempt", "notice")


def notice_digest(notice: NoticeData) -> str:
    """Compute the digest by which a leaf names a notice. A text that has a digest of its own is left out."""
    hashed = {key: value for key, value in notice.items() if key != "text" or "text_sha256" not in notice}
    return sha256_hex(canonical_json(hashed))
