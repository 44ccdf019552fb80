"""The shape of each JSON file of a site, apart from a collection's. The docstrings are published as the field reference."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypedDict

from reproledger.formats.claim_rows import ClaimRow
from reproledger.formats.rows import PaperAnswer, PaperName, PaperRow, QualifierRow
from reproledger.shapes import Sha256

if TYPE_CHECKING:
    from typing import NotRequired


class Versioned(TypedDict):
    """What opens every data file."""

    schema_version: int
    """Rises only with a change that could break a reader. It is 1, but in `release.json` it is the ledger's format."""


class LedgerFile(Versioned):
    """Every paper, with its attempts."""

    papers: list[PaperRow]
    """In order of id."""


class ClaimsFile(Versioned):
    """Every claim of every attempt."""

    claims: list[ClaimRow]
    """In order of paper, then oldest attempt first."""


class PaperFile(Versioned, PaperRow):
    """One paper's item of `ledger.json`, with its claims."""

    claims: list[ClaimRow]
    """The paper's items of `claims.json`."""


class PaperBrief(Versioned, PaperName, PaperAnswer):
    """The answer alone. As a file of its own, it exists only for a paper whose `index.json` is 30,000 bytes or more."""

    qualifiers: list[QualifierRow]
    """The first qualifier of each code, weightiest first."""
    qualifiers_total: int
    """The number of qualifiers in `index.json`."""
    attempts_total: int
    """The number of attempts in `index.json`."""


class About(Versioned):
    """The ledger itself."""

    name: str
    """The ledger's name."""
    base_url: str
    """The address for which the site was built."""
    ledger_id: str | None
    """A permanent id, which survives a move."""
    description: str | None
    """The ledger in one sentence."""
    contact: str | None
    """An e-mail or web address for replies, corrections and requests."""
    licence: str | None
    """The licence of the ledger's own data. Imported attempts keep their source's."""
    repository: str | None
    """Where the ledger's sources are kept."""
    doi: NotRequired[str]
    """The DOI of the ledger's deposit, if it has one."""
    ledger_sha256: Sha256
    """The SHA-256 of `ledger.json`. To notice a change, poll this file and not that one."""


class ListedFile(TypedDict):
    """A file of the site."""

    path: str
    """Its path from the site's root."""
    sha256: Sha256
    """The SHA-256 of its bytes."""
    bytes: int
    """Its size."""


class ListedRevision(TypedDict):
    """A revision of an attempt."""

    revision: int
    """Its number, from 1."""
    sha256: Sha256
    """Its digest: the SHA-256 of its `SHA256SUMS`."""
    log_index: int | None
    """Its place in the release log, from 0; null until it is released."""


class ListedAttempt(TypedDict):
    """An attempt's revisions and files."""

    paper: str
    """The paper's id."""
    attempt: str
    """The attempt's id."""
    revision: int
    """The latest revision."""
    log_head: Sha256 | None
    """The SHA-256 of the last line of its event log."""
    revisions: list[ListedRevision]
    """Every revision, oldest first."""
    files: list[ListedFile]
    """Its report and the zip of each revision."""


class ReleaseHead(Versioned):
    """What `release.json` says before its lists."""

    generator: str
    """The program and version that built the site."""
    wording: int
    """The edition of the sentences. A verifier that does not know it cannot pass the site."""


class Release(ReleaseHead):
    """The digest of each report and bundle, then of the data files."""

    attempts: list[ListedAttempt]
    """Every published attempt."""
    files: list[ListedFile]
    """The data files."""


class Lookup(Versioned):
    """The normalised ids whose SHA-256 starts with the two hex digits in this file's name."""

    ids: dict[str, str]
    """The paper's id for each normalised id. An id that is absent has no report here."""
    brief: NotRequired[dict[str, str]]
    """The path of the brief form, by paper id, for each of these papers whose `index.json` is large."""
    wanted: NotRequired[dict[str, str]]
    """The paper's id in `wanted.json`, for each normalised id of a paper that is on the board and has no report."""


class Badge(TypedDict):
    """A badge for the endpoint service of shields.io."""

    schemaVersion: int
    """The version of shields.io's format: 1."""
    label: str
    """The left half: `reproduction` or `replication`."""
    message: str
    """The right half: the outcome, the counts and the weightiest qualifier."""
    color: str
    """The colour of the right half, as six hex digits."""


class ListedCheckpoint(TypedDict):
    """A checkpoint that was published."""

    size: int
    """The number of leaves that it covers."""
    root: str
    """The root hash of those leaves, in base64."""
    path: str
    """Its path from the site's root."""
    signed: bool
    """Whether it carries a signature."""
    timestamp: str | None
    """The path of its RFC 3161 timestamp, if it has one."""


class LogIndex(Versioned):
    """What the release log holds. This file is not signed: trust `log/checkpoint` instead."""

    origin: str | None
    """The log's name in its checkpoints; null before the first release."""
    size: int
    """The number of leaves."""
    root: str | None
    """The newest root hash, in base64."""
    signed: bool
    """Whether the log has a key."""
    key: str | None
    """The verifier key that the site names. To trust a signature, get the key from elsewhere."""
    checkpoints: list[ListedCheckpoint]
    """Every checkpoint, oldest first."""
