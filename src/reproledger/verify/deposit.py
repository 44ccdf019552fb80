"""An archive, as `reproledger archive` writes it for a deposit: a whole site, or one bundle with its proof, in a zip."""

from __future__ import annotations

import contextlib
import os
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from reproledger.errors import IntegrityError
from reproledger.formats.bundle import is_member_path
from reproledger.limits import MIB
from reproledger.verify.fetching import AbsentError, spooled, too_long

GUIDE_NAME, BUNDLE_NAME, PROOF_NAME = "ARCHIVE.txt", "bundle.zip", "bundle.tlog-proof"
_NAME_IN_FIRST_HEADER = slice(30, 30 + len(GUIDE_NAME))


def is_archive(file: str | Path) -> bool:
    """Tell an archive from a bundle, by the name of the first file in it."""
    with contextlib.suppress(OSError):
        if os.path.isfile(file):
            with open(file, "rb") as stream:
                return stream.read(_NAME_IN_FIRST_HEADER.stop)[_NAME_IN_FIRST_HEADER] == GUIDE_NAME.encode()
    return False


@lru_cache(maxsize=1)
def _opened(file: str, state: tuple[int, ...]) -> zipfile.ZipFile:
    """`state` keeps processes from sharing one place in the file, and a changed file from being taken for the old."""
    archive = zipfile.ZipFile(file)
    names = [entry.orig_filename for entry in archive.infolist()]
    # Or what is unpacked could differ from what was checked.
    if len({name.lower() for name in names}) < len(names) or not all(map(is_member_path, names)):
        raise IntegrityError("the archive names a file twice, or by a path that is not safe")
    return archive


@dataclass(frozen=True)
class ArchivedSite:
    """The files of an archive."""

    file: str

    def __str__(self) -> str:
        return self.file

    def _chunks(self, path: str, limit: int) -> Iterator[bytes]:
        try:
            status = os.stat(self.file)
            archive = _opened(self.file, (os.getpid(), status.st_ino, status.st_size, status.st_ctime_ns))
            if archive.getinfo(path).file_size > limit:
                raise too_long(path, limit)
            with archive.open(path) as stream:
                while chunk := stream.read(MIB):
                    yield chunk
        except KeyError:
            raise AbsentError(f"{path}: the archive has no such file") from None
        except (zipfile.BadZipFile, zlib.error, EOFError) as error:
            raise IntegrityError(f"the archive is damaged or cut short: {error}") from None

    def fetched(self, path: str, limit: int) -> contextlib.AbstractContextManager[bytes | Path]:
        """Give a file's bytes or, for a large one, a temporary file that holds them."""
        return spooled(self._chunks(path, limit))
