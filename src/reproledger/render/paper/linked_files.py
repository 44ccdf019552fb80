"""The files that an attempt's page links to, served so that none can run as a page of the site.

Each is named by its digest, and its ending comes from its bytes, never from the name that it was given.
"""

import base64
import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote

from reproledger.formats.bundle import Member
from reproledger.limits import MAX_SVG_BYTES_PER_PAGE, MAX_SVG_FIGURE_BYTES
from reproledger.model.compiled import Revision
from reproledger.render.files import Output

_RASTER_IMAGE = re.compile(
    rb"(?P<png>\x89PNG\r\n\x1a\n)|(?P<jpg>\xff\xd8\xff)|(?P<gif>GIF8[79]a)|(?P<webp>RIFF.{4}WEBP)", re.DOTALL
)
_SNIFFED_BYTES = 4096


def ending_of(member: Member) -> str:
    """Choose a file's ending from its first bytes."""
    start = next(member.chunks(), b"")[:_SNIFFED_BYTES]
    if image := _RASTER_IMAGE.match(start):
        return str(image.lastgroup)
    return "bin" if b"\0" in start or start.startswith(b"%PDF-") else "txt"


def size_words(size: int) -> str:
    """Write a number of bytes for people, such as `1.2 MB`."""
    for unit, step in (("GB", 10**9), ("MB", 10**6), ("kB", 10**3)):
        if size >= step:
            return f"{size / step:,.1f} {unit}"
    return f"{size} bytes" if size != 1 else "1 byte"


class LinkedFiles:
    """Collects the files of a bundle that a page links to. Only those are published, since most never are."""

    def __init__(self, revision: Revision) -> None:
        self._members = revision.members
        self._linked: dict[str, Member] = {}
        self._svg_room = MAX_SVG_BYTES_PER_PAGE
        self.resolved: dict[str, str] = {}
        """From each relative address in the report to the published file."""

    def address(self, member: Member) -> str:
        """Have a file published, and return its address relative to the attempt's page."""
        address = f"files/{member.sha256}.{ending_of(member)}"
        self._linked[address] = member
        return address

    def _image_source(self, member: Member) -> str | None:
        if ending_of(member) not in ("txt", "bin"):
            return self.address(member)
        if member.path.lower().endswith(".svg") and member.size <= min(MAX_SVG_FIGURE_BYTES, self._svg_room):
            self._svg_room -= member.size
            # At an address of its own, an SVG file could run its scripts as a page of the site.
            return f"data:image/svg+xml;base64,{base64.b64encode(member.read()).decode()}"
        return None

    def resolve(self, written: str, is_image: bool, folder: str = "") -> str | None:
        """Find where a relative address leads, from Markdown in one of the attempt's folders."""
        path = posixpath.normpath(posixpath.join(folder, unquote(re.split("[?#]", written)[0])))
        if (member := self._members.get(path)) is not None:
            target = self._image_source(member) if is_image else self.address(member)
            if target and target.startswith("files/") and not folder:
                self.resolved[written] = target
            return target
        if is_image:
            return None
        if path == "artifact" and any(name.startswith("artifact/") for name in self._members):
            return "#artifact"
        leads_to_another_page = not folder and (path == ".." or path.startswith("../"))
        return written if leads_to_another_page else None

    def outputs(self, page: str) -> Iterator[Output]:
        """Make every file that was linked to, under the page's folder."""
        return (Output(page + address, member.chunks()) for address, member in self._linked.items())
