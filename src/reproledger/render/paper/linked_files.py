"""The files that an attempt's page links to, served so that none can run as a page of the site.

Each is named by its digest, and its ending comes from its bytes, never from the name that it was given.
"""

import base64
import posixpath
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple
from urllib.parse import unquote

from reproledger.formats.bundle import Member
from reproledger.limits import MAX_SVG_BYTES_PER_PAGE, MAX_SVG_FIGURE_BYTES, MIB
from reproledger.model.compiled import CompiledAttempt
from reproledger.render.files import Output
from reproledger.render.markdown import Rendered, render_report
from reproledger.rules.v1.members import IMAGE_SUFFIXES
from reproledger.rules.v2.members import path_in_folder

_RASTER_IMAGE = re.compile(
    rb"(?P<png>\x89PNG\r\n\x1a\n)|(?P<jpg>\xff\xd8\xff)|(?P<gif>GIF8[79]a)|(?P<webp>RIFF.{4}WEBP)", re.DOTALL
)
_SNIFFED_BYTES = 4096
_MOST_EVIDENCE_LINKED = 12
_REPORT_OF_AN_ATTEMPT = re.compile(r"/(?:report\.(?:md|ipynb)|attempt\.ya?ml)(?=#|$)")
_SIBLING = re.compile(r"\.\./([^/.][^/]*)/")
PDF_NAME = "report.pdf"
"""Beside the attempt's page. Only a file that starts as a PDF does is published under it."""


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

    def __init__(self, attempt: CompiledAttempt, siblings: Collection[str]) -> None:
        """`siblings` are the ids of the paper's attempts."""
        members = attempt.latest.members
        self._members = {**{path_in_folder(path): member for path, member in members.items()}, **members}
        self._members |= attempt.report.images if attempt.report else {}
        self._pdf, self._siblings = attempt.report and attempt.report.pdf, siblings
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
        # LaTeX names a figure without its ending, or by a PDF file, which a page cannot show.
        stem = path.removesuffix(".pdf") if is_image else path
        names = (stem, *(stem + ending for ending in IMAGE_SUFFIXES if is_image))
        member = next((self._members[name] for name in names if name in self._members), None)
        if member is not None and member is self._pdf and not is_image:
            return PDF_NAME
        if member is not None:
            target = self._image_source(member) if is_image else self.address(member)
            if target and target.startswith("files/") and not folder:
                self.resolved[written] = target
            return target
        if is_image:
            return None
        if path == "artifact" and any(name.startswith("artifact/") for name in self._members):
            return "#artifact"
        if folder or not (path == ".." or path.startswith("../")):
            return None
        # In the repository, a link leads to another attempt's file. Here it leads to that attempt's page.
        page, to_a_report = _REPORT_OF_AN_ATTEMPT.subn("/", written)
        sibling = _SIBLING.match(path + "/")
        if sibling and sibling[1] not in self._siblings and (to_a_report or "." not in sibling[1]):
            return None
        return page.replace("#", "#report:") if to_a_report else written

    def outputs(self, page: str) -> Iterator[Output]:
        """Make every file that was linked to, under the page's folder."""
        return (Output(page + address, member.chunks()) for address, member in self._linked.items())


class TypedEvidence(NamedTuple):
    """The files in `evidence/` of an attempt that has no log to show them."""

    files: list[tuple[str, str | None]]
    """The first few names, with an address where the file is published."""
    unlisted: int


def typed_evidence(attempt: CompiledAttempt, files: LinkedFiles) -> TypedEvidence | None:
    """Link the evidence that was put beside typed results. The bundle has what is too much for the site."""
    members = attempt.latest.members
    paths = [] if attempt.history else sorted(path for path in members if path.startswith("evidence/"))
    linked = [
        (path.removeprefix("evidence/"), files.address(members[path]) if members[path].size <= MIB else None)
        for path in paths[:_MOST_EVIDENCE_LINKED]
    ]
    return TypedEvidence(linked, len(paths) - len(linked)) if linked else None


def rendered_report(attempt: CompiledAttempt, files: LinkedFiles) -> Rendered | None:
    """Render an attempt's report as its page has it. `check` calls this too, to learn what would be lost."""
    return render_report(attempt.report, "report", 3, files.resolve) if attempt.report else None
