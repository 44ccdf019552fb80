"""What the last build made, and digests of what it was made from.

The cache holds data only, and anything that fails its checksum is made again.
"""

import hashlib
import importlib.util
import marshal
import os
import sqlite3
import time
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path
from typing import Any, TypedDict, cast

import orjson

from reproledger.folder.reading import file_chunks, is_litter, walk_files
from reproledger.limits import MAX_BUNDLE_BYTES
from reproledger.version import __version__

PART_DIGEST_BYTES = 8
_SCHEMA = """
PRAGMA synchronous = OFF;
PRAGMA page_size = 16384;
CREATE TABLE IF NOT EXISTS units (name TEXT PRIMARY KEY, receipt BLOB);
CREATE TABLE IF NOT EXISTS parts (section TEXT, paper TEXT, body BLOB, PRIMARY KEY (section, paper));
"""
_SETTLED = "settled"


_RENDERING_LIBRARIES = (
    "bs4",
    "jinja2",
    "markdown_it",
    "mdit_py_plugins",
    "math_core",
    "pygments",
    "feedgen",
    "orjson",
)
# A file can change again within one tick of its file system's clock, and then keep its times.
_COARSEST_TICK_NS = 2_000_000_000
# Windows gives the time of creation as `ctime`, so there `mtime` is the one that moves.
_MOVING_TIME = "st_mtime_ns" if os.name == "nt" else "st_ctime_ns"
_STATE = attrgetter(_MOVING_TIME, "st_mtime_ns", "st_size", "st_ino")


class DamagedCacheError(Exception):
    """The cache fails a checksum, so the build starts again without it."""


class Receipt(TypedDict):
    """One unit of work: a paper, a section, the static files or the manifest."""

    key: str
    """A digest of all that the unit was made from."""
    stamp: str | None
    """Sizes and times of its inputs. If these are the same, their contents need not be read again."""
    files: list[tuple[str, int, int]]
    """The path, size and modification time of each output."""
    facts: dict[str, Any]


def part_digest(body: bytes) -> bytes:
    """Give the short digest by which a receipt vouches for a paper's part of a section."""
    return hashlib.sha256(body).digest()[:PART_DIGEST_BYTES]


def seal_receipt(receipt: Receipt) -> bytes:
    """Write a receipt with its checksum."""
    body = orjson.dumps(receipt)
    return zlib.crc32(body).to_bytes(4) + body


def open_receipt(sealed: object) -> Receipt:
    """Read a sealed receipt. Raises DamagedCacheError."""
    if not isinstance(sealed, bytes) or zlib.crc32(sealed[4:]).to_bytes(4) != sealed[:4] or len(sealed) < 5:
        raise DamagedCacheError
    return cast(Receipt, orjson.loads(sealed[4:]))


@dataclass(frozen=True, slots=True)
class StoredParts:
    """One section's parts in order, checked against the digest that the receipts give."""

    file: Path
    section: str
    digest: str

    def __iter__(self) -> Iterator[bytes]:
        seen = hashlib.sha256()
        with closing(sqlite3.connect(self.file)) as database:
            query = "SELECT body FROM parts WHERE section = ? ORDER BY paper"
            for (body,) in database.execute(query, (self.section,)):
                if not isinstance(body, bytes):
                    raise DamagedCacheError
                seen.update(part_digest(body))
                yield body
        if seen.hexdigest() != self.digest:
            raise DamagedCacheError


class Cache:
    """The receipts and parts of the last build into one folder. Only the main process writes."""

    def __init__(self, file: Path) -> None:
        file.parent.mkdir(parents=True, exist_ok=True)
        self.file = file
        self._database = sqlite3.connect(file)
        try:
            self._database.executescript(_SCHEMA)
            self.receipts: dict[str, bytes] = dict(self._database.execute("SELECT name, receipt FROM units"))
        except BaseException:
            self.close()
            raise
        # Until this build ends well, the receipts may not account for every file in the output folder.
        self.was_settled = self.receipts.pop(_SETTLED, None) == self._roll_call()
        self._database.execute("DELETE FROM units WHERE name = ?", (_SETTLED,))

    def _roll_call(self) -> bytes:
        return hashlib.sha256("\n".join(sorted(map(str, self.receipts))).encode()).digest()

    def put(self, name: str, sealed: bytes) -> None:
        """Keep a unit's sealed receipt."""
        self.receipts[name] = sealed
        self._database.execute("INSERT OR REPLACE INTO units VALUES (?, ?)", (name, sealed))

    def remove(self, name: str) -> None:
        """Forget a unit."""
        del self.receipts[name]
        self._database.execute("DELETE FROM units WHERE name = ?", (name,))

    def put_parts(self, paper: str, parts: Iterable[tuple[str, bytes]]) -> None:
        """Keep a paper's part of each section. An empty part is no part."""
        for section, body in parts:
            if body:
                self._database.execute(
                    "INSERT OR REPLACE INTO parts VALUES (?, ?, ?)", (section, paper, body)
                )
            else:
                self._database.execute("DELETE FROM parts WHERE section = ? AND paper = ?", (section, paper))

    def commit(self) -> None:
        """Make what was kept visible to the workers."""
        self._database.commit()

    def settle(self) -> None:
        """Record that the receipts account for every file of the site."""
        self._database.execute("INSERT INTO units VALUES (?, ?)", (_SETTLED, self._roll_call()))
        self.commit()

    def close(self) -> None:
        """Close the database."""
        self._database.close()


def digest_of(*items: object) -> str:
    """Hash some values by their `repr`."""
    return hashlib.sha256(repr(items).encode()).hexdigest()


def tool_fingerprint() -> str:
    """Give a digest that changes with the version, with any edit to the package, and when a library is installed anew."""
    package = Path(__file__).parent.parent
    specs = [importlib.util.find_spec(name) for name in _RENDERING_LIBRARIES]
    files = [entry.path for _, entry in walk_files(package.parent, package.name)]
    files += [spec.origin for spec in specs if spec and spec.origin]
    return digest_of(__version__, [(status.st_size, status.st_mtime_ns) for status in map(os.stat, files)])


def _scan_states(folder: str, states: list[tuple[int, int, int, int]], names: list[str]) -> bool:
    """False if there is a link, whose target could change unseen. Every rebuild does this for every file."""
    try:
        # Given an open folder, the system need not walk the whole path again for each file in it.
        place = os.open(folder, os.O_RDONLY) if os.scandir in os.supports_fd else folder
    except FileNotFoundError:
        return True
    try:
        for entry in list(os.scandir(place)):
            names.append(entry.name)
            if entry.is_file(follow_symlinks=False):
                states.append(_STATE(entry.stat()))
            elif entry.is_symlink() or not (
                is_litter(entry.name) or _scan_states(f"{folder}/{entry.name}", states, names)
            ):
                return False
        names.append("/")
        return True
    finally:
        if isinstance(place, int):
            os.close(place)


@dataclass(frozen=True, slots=True)
class InputFiles:
    """What a unit is made from: some folders of the ledger, and some more files."""

    root: Path
    folders: Sequence[str]
    files: Sequence[str] = ()

    def stamp(self) -> tuple[str, bool]:
        """Hash the names, sizes and times, and say whether that can be relied on to move with any change."""
        names: list[str] = []
        try:
            states = [_STATE(os.stat(f"{self.root}/{file}")) for file in self.files]
            is_whole = all(_scan_states(f"{self.root}/{folder}", states, names) for folder in self.folders)
        except (OSError, RecursionError):  # Reading the files will say what is wrong.
            return "", False
        digest = hashlib.sha256(marshal.dumps((list(self.files), names, states), 2)).hexdigest()
        return digest, is_whole and max(states, default=(0,))[0] < time.time_ns() - _COARSEST_TICK_NS

    def content_digest(self) -> str | None:
        """Hash the names and the contents. None if they are so large that they may be refused unread."""
        files = [
            (f"{folder}/{path}", entry.path)
            for folder in self.folders
            for path, entry in walk_files(self.root, folder)
        ]
        files += [(file, f"{self.root}/{file}") for file in self.files]
        if sum(os.path.getsize(file) for _, file in files) > MAX_BUNDLE_BYTES:
            return None
        digest = hashlib.sha256()
        for path, file in files:
            size = 0
            for chunk in file_chunks(file):
                digest.update(chunk)
                size += len(chunk)
            digest.update(os.fsencode(f"\0{path}\0{size}\0"))
        return digest.hexdigest()
