"""Fetch a site's files from a folder or a web address. No read leaves either."""

from __future__ import annotations

import contextlib
import http.client
import io
import os
import tempfile
import urllib.error
import urllib.parse
import urllib.request
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import IO, Any, Protocol

from reproledger.errors import FetchError, IntegrityError
from reproledger.formats.bundle import is_member_path
from reproledger.limits import MAX_FETCH_SECONDS, MIB
from reproledger.verify.archive import HELD_IN_MEMORY
from reproledger.version import __version__

_GONE_STATUSES = (404, 410)


class AbsentError(IntegrityError):
    """The site answered, and says that it has no such file. That is not a failure to reach it."""


def _checked_path(path: str) -> str:
    if not is_member_path(path):
        raise IntegrityError(f"{path[:200]!r} is not a path inside the site")
    return path


def too_long(path: str, limit: int) -> IntegrityError:
    """Make the error for a file that is over its limit."""
    return IntegrityError(f"{path}: longer than the {limit:,} bytes that it should have at most")


@dataclass(frozen=True)
class FolderSite:
    """A built site on disk."""

    root: str
    """With every link resolved."""

    def __str__(self) -> str:
        return self.root

    @contextlib.contextmanager
    def fetched(self, path: str, limit: int) -> Iterator[bytes | Path]:
        """Give a file's bytes or, for a large one, a place on disk that holds them for the time being."""
        file = os.path.realpath(os.path.join(self.root, _checked_path(path)))
        if not file.startswith(os.path.join(self.root, "")):
            raise FetchError(f"{path} is a link that leaves the folder, so it was not read")
        content: bytes | Path = Path(file)
        try:
            size = os.stat(file).st_size
            if not os.path.isfile(file):
                raise FetchError(f"{path} is not a plain file")
            if size > limit:
                raise too_long(path, limit)
            if size <= HELD_IN_MEMORY:
                with open(file, "rb", buffering=0) as stream:
                    content = stream.readall()
        except (FileNotFoundError, NotADirectoryError):
            raise AbsentError(f"{path}: the site has no such file") from None
        except OSError as error:
            raise FetchError(f"could not read {path}: {error.strerror}") from None
        yield content


def _is_under(url: str, base: str) -> bool:
    inner = urllib.parse.unquote(urllib.parse.urlsplit(url).path).replace("\\", "/")
    return url.startswith(base) and ".." not in inner.split("/")


class _RedirectsWithinSite(urllib.request.HTTPRedirectHandler):
    def __init__(self, base: str) -> None:
        self._base = base

    def redirect_request(self, req: Any, fp: Any, code: int, msg: str, headers: Any, newurl: str) -> Any:
        if not _is_under(newurl, self._base):
            fp.close()
            raise FetchError(
                f"{req.full_url} redirects to {newurl[:300]}, outside the site, so it was not followed; "
                "if the site has moved, give its new address"
            )
        return super().redirect_request(req, fp, code, msg, headers, newurl)


@cache
def _opener_for(base: str) -> urllib.request.OpenerDirector:
    opener = urllib.request.build_opener(_RedirectsWithinSite(base))
    opener.addheaders = [("User-Agent", f"reproledger-verify/{__version__}"), ("Cache-Control", "no-cache")]
    return opener


@dataclass(frozen=True)
class WebSite:
    """A site at a web address."""

    base: str
    """Ends in a slash."""

    def __str__(self) -> str:
        return self.base

    def _chunks(self, path: str, limit: int) -> Iterator[bytes]:
        url, size = self.base + urllib.parse.quote(_checked_path(path)), 0
        try:
            with _opener_for(self.base).open(url, timeout=MAX_FETCH_SECONDS) as response:
                while chunk := response.read(min(MIB, limit + 1)):
                    if (size := size + len(chunk)) > limit:
                        raise too_long(path, limit)
                    yield chunk
                if response.length:
                    raise FetchError(f"could not fetch {url}: the transfer broke off")
        except urllib.error.HTTPError as error:
            error.close()
            if error.code in _GONE_STATUSES:
                raise AbsentError(f"{path}: the site has no such file") from None
            raise FetchError(f"could not fetch {url}: the server answered {error.code}") from None
        except (OSError, ValueError, http.client.HTTPException) as error:
            raise FetchError(f"could not fetch {url}: {getattr(error, 'reason', error)}") from None

    def fetched(self, path: str, limit: int) -> contextlib.AbstractContextManager[bytes | Path]:
        """Give a file's bytes or, for a large one, a temporary file that holds them."""
        return spooled(self._chunks(path, limit))


class SiteFiles(Protocol):
    """A site's files, wherever they are."""

    def fetched(self, path: str, limit: int) -> contextlib.AbstractContextManager[bytes | Path]:
        """Give a file's bytes, or a place on disk that holds them for the time being."""


@contextlib.contextmanager
def spooled(chunks: Iterator[bytes]) -> Iterator[bytes | Path]:
    """Gather a stream in memory or, if it is large, in a temporary file."""
    held = bytearray()
    while len(held) <= HELD_IN_MEMORY and (chunk := next(chunks, b"")):
        held += chunk
    if len(held) <= HELD_IN_MEMORY:
        yield bytes(held)
        return
    with tempfile.TemporaryDirectory() as folder:
        with open(file := Path(folder, "download"), "wb") as stream:
            stream.write(held)
            held.clear()
            stream.writelines(chunks)
        yield file


def stream_of(content: bytes | Path) -> IO[bytes]:
    """Open what was fetched as a stream."""
    return io.BytesIO(content) if isinstance(content, bytes) else open(content, "rb")


def fetch_bytes(site: SiteFiles, path: str, limit: int) -> bytes:
    """Fetch a file whole."""
    with site.fetched(path, limit) as content:
        return content if isinstance(content, bytes) else content.read_bytes()


def fetch_if_present(site: SiteFiles, path: str, limit: int) -> bytes | None:
    """Fetch a file whole, or give None if the site says that it has no such file."""
    try:
        return fetch_bytes(site, path, limit)
    except AbsentError:
        return None
