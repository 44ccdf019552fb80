"""`release.json`: the attempts that a site says it has, and the digest of each file it vouches for."""

from __future__ import annotations

import contextlib
import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from reproledger.errors import FetchError, IntegrityError, UnsupportedError
from reproledger.formats.addresses import MANIFEST_PATH
from reproledger.formats.bundle import is_member_path
from reproledger.formats.site_files import ListedAttempt, ListedFile, ReleaseHead
from reproledger.limits import MAX_SITE_FILE_BYTES, MAX_SITE_JSON_BYTES, MIB
from reproledger.rules.versions import LEDGER_FORMATS
from reproledger.verify.faults import require_shape
from reproledger.verify.fetching import AbsentError, SiteFiles, stream_of
from reproledger.verify.streaming import json_items


class ManifestFile(NamedTuple):
    """A file that the site vouches for. A tuple, because a large site lists very many."""

    path: str
    sha256: str
    size: int


class ManifestAttempt(NamedTuple):
    """An attempt that the site says it has."""

    id: str
    log_head: str | None
    revisions: tuple[tuple[str, int | None], ...]
    """Each one's digest, and its place in the release log if it has one."""
    files: tuple[ManifestFile, ...]


@dataclass
class Manifest:
    """What `release.json` says."""

    format: int = 0
    wording: int = 0
    papers: dict[str, list[ManifestAttempt]] = field(default_factory=dict)
    files: dict[str, ManifestFile] = field(default_factory=dict)
    """The data files. An attempt's own are with the attempt."""


def content_sha256(content: bytes | Path) -> str:
    """Hash what was fetched."""
    digest = hashlib.sha256()
    with stream_of(content) as stream:
        while block := stream.read(MIB):
            digest.update(block)
    return digest.hexdigest()


def require_listed_digest(listed: ManifestFile, sha256: str, size: int) -> None:
    """Raise IntegrityError unless a file has the digest and size that are listed for it."""
    if (sha256, size) != (listed.sha256, listed.size):
        raise IntegrityError(f"{listed.path}: its bytes contradict the digest in {MANIFEST_PATH}")


@contextlib.contextmanager
def fetched_as_listed(site: SiteFiles, listed: ManifestFile) -> Iterator[bytes | Path]:
    """Fetch a file, and check it against its listed digest."""
    # Some room beyond the listed size, so that a small edit is reported as one.
    with site.fetched(listed.path, listed.size + MIB) as content:
        size = len(content) if isinstance(content, bytes) else content.stat().st_size
        require_listed_digest(listed, content_sha256(content), size)
        yield content


def check_listed_file(site: SiteFiles, listed: ManifestFile) -> None:
    """Check a file against its listed digest, and no more."""
    with fetched_as_listed(site, listed):
        pass


def listed_bytes(site: SiteFiles, listed: ManifestFile) -> bytes:
    """Fetch a file whole, and check it against its listed digest."""
    if listed.size > MAX_SITE_JSON_BYTES:
        raise IntegrityError(f"{listed.path}: too large; it can be at most {MAX_SITE_JSON_BYTES // MIB} MiB")
    with fetched_as_listed(site, listed) as content:
        return content if isinstance(content, bytes) else content.read_bytes()


def _listed_file(item: ListedFile) -> ManifestFile:
    if not is_member_path(item["path"]):
        raise IntegrityError(f"{MANIFEST_PATH}: {item['path'][:200]!r} is not a path inside the site")
    if not 0 <= item["bytes"] <= MAX_SITE_FILE_BYTES:
        raise IntegrityError(f"{item['path']}: too large; a file has 0 to {MAX_SITE_FILE_BYTES // MIB} MiB")
    return ManifestFile(item["path"], item["sha256"], item["bytes"])


def _add_attempt(manifest: Manifest, item: ListedAttempt) -> None:
    name, revisions = f"{item['paper']}/{item['attempt']}", item["revisions"]
    if not is_member_path(name) or name.count("/") != 1:
        raise IntegrityError(f"{MANIFEST_PATH}: {name[:200]!r} is not the id of an attempt")
    numbers = [one["revision"] for one in revisions]
    if not numbers or numbers != list(range(1, len(numbers) + 1)) or item["revision"] != len(numbers):
        raise IntegrityError(f"{MANIFEST_PATH}: the revisions of {name} do not run from 1 to its latest")
    digests = tuple((one["sha256"], one["log_index"]) for one in revisions)
    attempt = ManifestAttempt(
        item["attempt"], item["log_head"], digests, tuple(map(_listed_file, item["files"]))
    )
    manifest.papers.setdefault(item["paper"], []).append(attempt)


def parse_manifest(content: bytes | Path) -> Manifest:
    """Read `release.json` item by item. Raises UnsupportedError if its version is from a later release."""
    manifest, head = Manifest(), {}
    with stream_of(content) as stream:
        for key, value in json_items(stream, MANIFEST_PATH, ("attempts", "files")):
            if key == "schema_version" and all(value != number for number in LEDGER_FORMATS):
                raise UnsupportedError(
                    f"{MANIFEST_PATH}: schema version {value!r:.40} needs a newer verifier"
                )
            if key == "attempts":
                _add_attempt(manifest, require_shape(value, ListedAttempt, f"{MANIFEST_PATH}: an attempt"))
            elif key == "files":
                listed = _listed_file(require_shape(value, ListedFile, f"{MANIFEST_PATH}: a file"))
                if manifest.files.setdefault(listed.path, listed) is not listed:
                    raise IntegrityError(f"{MANIFEST_PATH}: it lists {listed.path} twice")
            else:
                head[key] = value
    require_shape(head, ReleaseHead, MANIFEST_PATH)
    manifest.format, manifest.wording = head["schema_version"], head["wording"]
    return manifest


@contextlib.contextmanager
def fetched_manifest(site: SiteFiles) -> Iterator[bytes | Path]:
    """Fetch `release.json`. Without one this is no ledger's site, so nothing is known."""
    with contextlib.ExitStack() as stack:
        try:
            content = stack.enter_context(site.fetched(MANIFEST_PATH, MAX_SITE_FILE_BYTES))
        except AbsentError:
            raise FetchError(
                f"{site} has no {MANIFEST_PATH}: give a bundle's zip, or the root of a built site"
            ) from None
        with stream_of(content) as stream:
            if not stream.read(1024).lstrip().startswith(b"{"):
                raise FetchError(
                    f"{MANIFEST_PATH} is not JSON: this is not a ledger's site, or something stands in front of it"
                )
        yield content
