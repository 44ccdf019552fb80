"""Read a bundle's zip, in memory or in place, or a folder that holds its files. Nothing is unpacked, inflated or run.

A bundle has one spelling. So its members are read, the zip is written again around them, and every byte
must agree. No byte can hide between members, and no other zip reader can see different files.
"""

from __future__ import annotations

import hashlib
import io
import os
import re
import struct
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any

from reproledger.errors import FetchError, IntegrityError
from reproledger.formats.addresses import MANIFEST_PATH
from reproledger.formats.bundle import Member, bundle_chunks, is_member_path
from reproledger.limits import MAX_BUNDLE_MEMBERS, MAX_ZIP_BYTES, MIB
from reproledger.rules.v1.members import RECORD_FILE, REDACTIONS_FILE, SUMS_FILE, is_bundled

_LOCAL_HEADER = struct.Struct("<4s4xH4xLL4xHH")
_MEMBER_SIGNATURE = b"PK\x03\x04"
_OWN_FILES = 3
"""The list, the record and the account of redactions, beyond the attempt's own files."""
_NOT_AS_PUBLISHED = "a bundle is checked as the ledger wrote it, not unpacked and zipped again"
_LITTER = re.compile(r"\.DS_Store|Thumbs\.db|desktop\.ini|\._.*|.*\.pyc")
HELD_IN_MEMORY = 16 * MIB


@dataclass(frozen=True)
class Archive:
    """A zip that has the one spelling of a bundle. Nothing is known yet of what its members say."""

    members: dict[str, Member]
    sha256: str
    """Of the zip. It is empty, and `size` is 0, for a bundle that was read from a folder."""
    size: int


def _spans(stream: IO[bytes], size: int) -> Iterator[bytes]:
    while size and (chunk := stream.read(min(size, MIB))):
        size -= len(chunk)
        yield chunk


def _read_again(file: Path, offset: int, size: int, sha256: str) -> Iterator[bytes]:
    digest = hashlib.sha256()
    with open(file, "rb") as stream:
        stream.seek(offset)
        for chunk in _spans(stream, size):
            digest.update(chunk)
            yield chunk
    if digest.hexdigest() != sha256:
        raise FetchError(f"{file} changed while it was being read")


def _member_headers(stream: IO[bytes], size: int) -> list[tuple[str, int, int]]:
    """The path, size and checksum of each member. No content is read, so a refusal is quick."""
    headers: list[tuple[str, int, int]] = []
    while len(header := stream.read(_LOCAL_HEADER.size)) == _LOCAL_HEADER.size:
        signature, method, crc32, length, name_length, extra_length = _LOCAL_HEADER.unpack(header)
        if signature != _MEMBER_SIGNATURE:
            break
        name = stream.read(name_length)
        path = name.decode(errors="replace")
        if not is_member_path(path) or path.encode() != name:
            raise IntegrityError(f"the zip holds {path[:200]!r}, which is not a safe path to a file")
        if method or extra_length:
            raise IntegrityError(f"{path}: compressed, or stored with extra fields; {_NOT_AS_PUBLISHED}")
        if headers and path <= headers[-1][0]:
            raise IntegrityError(f"{path}: repeated or out of order in the zip; {_NOT_AS_PUBLISHED}")
        if len(headers) == MAX_BUNDLE_MEMBERS + _OWN_FILES:
            raise IntegrityError(f"the zip is too large: a bundle holds at most {MAX_BUNDLE_MEMBERS} files")
        if stream.seek(length, os.SEEK_CUR) > size:
            raise IntegrityError(f"{path}: the zip is cut short inside this file")
        headers.append((path, length, crc32))
    if not headers:
        raise IntegrityError("this is not a bundle: it does not start like a zip file")
    return headers


def _read_members(stream: IO[bytes], size: int, file: Path | None) -> Archive:
    headers = _member_headers(stream, size)
    framing = filter(None, bundle_chunks(Member(path, "", length, crc, b"") for path, length, crc in headers))
    whole, members = hashlib.sha256(), {}
    stream.seek(0)

    def expect(frame: bytes, place: str) -> None:
        if stream.read(len(frame)) != frame:
            raise IntegrityError(f"{place} is damaged, cut short or altered; {_NOT_AS_PUBLISHED}")
        whole.update(frame)

    for path, length, stated_crc32 in headers:
        expect(next(framing), f"{path}: its header in the zip")
        offset, digest, crc32, kept = stream.tell(), hashlib.sha256(), 0, []
        for chunk in _spans(stream, length):
            digest.update(chunk)
            whole.update(chunk)
            crc32 = zlib.crc32(chunk, crc32)
            if file is None:
                kept.append(chunk)
        if crc32 != stated_crc32:
            raise IntegrityError(f"{path}: its bytes contradict the zip's own checksum")
        sha256 = digest.hexdigest()
        content = partial(_read_again, file, offset, length, sha256) if file else b"".join(kept)
        members[path] = Member(path, sha256, length, crc32, content)
    expect(b"".join(framing), "the zip's directory")
    if stream.read(1):
        raise IntegrityError("the zip is followed by bytes that belong to no member")
    return Archive(members, whole.hexdigest(), size)


def read_archive(source: Path | bytes) -> Archive:
    """Read a zip and check its spelling. A large file's members stay on disk, held to their digests whenever they are read."""
    try:
        size = len(source) if isinstance(source, bytes) else source.stat().st_size
        if size > MAX_ZIP_BYTES:
            raise IntegrityError(f"the zip is too large: a bundle is at most {MAX_ZIP_BYTES // MIB} MiB")
        if isinstance(source, bytes):
            return _read_members(io.BytesIO(source), size, None)
        if is_unpacked_bundle(source):
            return _read_unpacked(source)
        if not source.is_file():
            raise FetchError(f"{source} is not a plain file")
        with open(source, "rb") as stream:
            return _read_members(stream, size, source if size > HELD_IN_MEMORY else None)
    except OSError as error:
        raise FetchError(f"could not read {source!s}: {error.strerror}") from None


def is_unpacked_bundle(folder: Path) -> bool:
    """Tell a bundle's folder from a site's."""
    return (folder / SUMS_FILE).is_file() and not os.path.lexists(folder / MANIFEST_PATH)


def _unpacked_member(folder: Path, path: str) -> Member:
    file = (folder / path).resolve()
    if not file.is_relative_to(folder.resolve()) or not file.is_file():
        raise FetchError(f"{path} is not a plain file inside the folder, so it was not read")
    if (size := file.stat().st_size) > MAX_ZIP_BYTES:
        raise IntegrityError(f"{path}: too large for a bundle")
    digest, crc32 = hashlib.sha256(), 0
    with open(file, "rb") as stream:
        for chunk in _spans(stream, size):
            digest.update(chunk)
            crc32 = zlib.crc32(chunk, crc32)
    return Member(
        path, digest.hexdigest(), size, crc32, partial(_read_again, file, 0, size, digest.hexdigest())
    )


def _read_unpacked(folder: Path) -> Archive:
    """Files that no bundle could hold, and those that systems leave behind, are passed over."""
    members = {}
    for place, _, names in os.walk(folder):
        for name in (name for name in names if not _LITTER.fullmatch(name)):
            path = Path(place, name).relative_to(folder).as_posix()
            if is_bundled(path) or path in (SUMS_FILE, RECORD_FILE, REDACTIONS_FILE):
                members[path] = _unpacked_member(folder, path)
            if len(members) > MAX_BUNDLE_MEMBERS + _OWN_FILES:
                raise IntegrityError(f"a bundle holds at most {MAX_BUNDLE_MEMBERS} files")
    return Archive(members, "", 0)


class _ChunkReader(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self._rest = chunks, memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._rest = self._rest or memoryview(next(self._chunks, b""))
        count = min(len(buffer), len(self._rest))
        buffer[:count], self._rest = self._rest[:count], self._rest[count:]
        return count


def open_member(member: Member) -> IO[bytes]:
    """Open a member as a stream."""
    if isinstance(member.content, bytes):
        return io.BytesIO(member.content)
    return io.BufferedReader(_ChunkReader(member.chunks()))


def member_bytes(member: Member, limit: int) -> bytes:
    """Read a member whole, or refuse it as too large."""
    if member.size > limit:
        raise IntegrityError(f"{member.path}: too large; it can be at most {limit // MIB} MiB")
    return member.read()
