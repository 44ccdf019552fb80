"""Evidence on an attempt's page.

An output of any size is shown as an excerpt: its start, its end and the lines that values were read from.
"""

import re
from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple

from reproledger.limits import KIB, MIB
from reproledger.model.compiled import CompiledAttempt
from reproledger.model.fields import printable
from reproledger.render.paper.claims import line_anchor
from reproledger.render.paper.linked_files import LinkedFiles, ending_of, size_words
from reproledger.rules.v1.limits import MAX_READ_BLOCK_BYTES
from reproledger.rules.v1.members import evidence_path

_FOLDED_BYTES = 16 * KIB
"""The most that one output may add to a page, folded away."""
_SHORT_LINES, _FIRST_LINES, _LAST_LINES, _CONTEXT_LINES = 14, 3, 5, 2
_SHORTEST_GAP = 4
_LINE_CHARS = 400
_TAIL_BYTES = 4 * KIB
_TERMINAL_CODE = re.compile(r"\x1b\[[0-9;?]{0,40}[A-Za-z]")
_PAGE_BYTES = 1 * MIB


class CitedLine(NamedTuple):
    """A line that a value was read from, with the claims that rest on it."""

    anchor: str
    value: str
    claims: list[str]


class Segment(NamedTuple):
    """Consecutive lines of an output that are shown in the same way."""

    kind: Literal["shown", "cited", "folded", "cut"]
    text: str
    first: int
    """The number of its first line, from 1."""
    last: int
    citation: CitedLine | None = None


class Excerpt(NamedTuple):
    """What a page shows of one output, and whether that is all of it."""

    segments: list[Segment]
    is_whole: bool


class _Lines(NamedTuple):
    kept: dict[int, bytes]
    total: int


class Evidence(NamedTuple):
    """One piece of evidence, as the timeline shows it."""

    name: str
    state: Literal["text", "file", "redacted", "elsewhere"]
    size: str
    sha256: str
    segments: list[Segment]
    address: str | None
    """Of the whole file, where the page does not hold all of it."""


def _readable(data: bytes) -> str:
    text = data.decode(errors="replace")
    if text.replace("\n", "").isprintable():
        return text
    # A bare carriage return redraws a progress bar. It is no line end here, as it is none to a reading rule.
    return (
        printable(_TERMINAL_CODE.sub("", text)).replace("\r\n", "\n").removesuffix("\r").replace("\r", " ↵ ")
    )


def _scanned(chunks: Iterable[bytes], wanted: set[int], cited: Mapping[int, CitedLine]) -> _Lines:
    """One pass, holding no more than one chunk and the wanted lines."""
    kept: dict[int, bytes] = {}
    number, tail, size = 1, b"", 0
    for chunk in chunks:
        ends = chunk.count(b"\n")
        if here := [line for line in wanted if number <= line <= number + ends]:
            parts = chunk.split(b"\n", max(here) - number + 1)
            for line in here:
                room = (MAX_READ_BLOCK_BYTES if line in cited else _TAIL_BYTES) - len(
                    kept.setdefault(line, b"")
                )
                kept[line] += parts[line - number][:room]
        number, size, tail = number + ends, size + len(chunk), (tail + chunk[-_TAIL_BYTES:])[-_TAIL_BYTES:]
    count = number - tail.endswith(b"\n")
    whole_lines = tail.removesuffix(b"\n").split(b"\n")[size > _TAIL_BYTES :]
    kept |= zip(range(count, count - _LAST_LINES, -1), reversed(whole_lines), strict=False)
    return _Lines({line: data for line, data in kept.items() if line <= count}, count)


def _shortened(text: str, citation: CitedLine | None) -> str:
    if len(text) <= _LINE_CHARS:
        return text
    start = max(text.find(citation.value) - _LINE_CHARS // 2, 0) if citation else 0
    end = start + _LINE_CHARS
    return ("… " if start else "") + text[start:end] + (" …" if end < len(text) else "")


def _segments(
    lines: Mapping[int, str], shown: set[int], count: int, cited: Mapping[int, CitedLine]
) -> list[Segment]:
    segments: list[Segment] = []
    previous = 0
    for number in [*sorted(shown), count + 1]:
        if gap := range(previous + 1, number):
            known = gap[0] in lines
            kind: Literal["shown", "folded", "cut"] = "folded" if len(gap) >= _SHORTEST_GAP else "shown"
            text = "\n".join(lines[line] for line in gap) if known else ""
            segments.append(Segment(kind if known else "cut", text, gap[0], gap[-1]))
        if number <= count:
            citation = cited.get(number)
            segments.append(
                Segment("cited" if citation else "shown", lines[number], number, number, citation)
            )
        previous = number
    joined: list[Segment] = []
    for segment in segments:
        if joined and joined[-1].kind == segment.kind == "shown":
            joined[-1] = Segment(
                "shown", f"{joined[-1].text}\n{segment.text}", joined[-1].first, segment.last
            )
        else:
            joined.append(segment)
    return joined


def excerpt(
    chunks: Iterable[bytes], size: int, cited: Mapping[int, CitedLine], room: int = _FOLDED_BYTES
) -> Excerpt:
    """Choose what to show of an output. Up to `room` bytes, long stretches are folded; past that, they are cut."""
    text = _readable(b"".join(chunks).removesuffix(b"\n")) if size <= room else None
    if text is not None and not cited and size <= _LINE_CHARS and (ends := text.count("\n")) < _SHORT_LINES:
        return Excerpt([Segment("shown", text, 1, ends + 1)], True)
    wanted = {*range(1, _FIRST_LINES + 1)}
    wanted |= {
        near for line in cited for near in range(max(line - _CONTEXT_LINES, 1), line + _CONTEXT_LINES + 1)
    }
    if text is None:
        kept, count = _scanned(chunks, wanted, cited)
        lines, shown = {number: _readable(data) for number, data in kept.items()}, set(kept)
    else:
        lines = dict(enumerate(text.split("\n"), start=1))
        count = len(lines)
        shown = {
            line for line in lines if count <= _SHORT_LINES or line in wanted or line > count - _LAST_LINES
        }
    long = {
        line: _shortened(lines[line], cited.get(line)) for line in shown if len(lines[line]) > _LINE_CHARS
    }
    return Excerpt(_segments(lines | long, shown, count, cited), len(lines) == count and not long)


def room_for_each(outputs: int) -> int:
    """Share a page's room among its outputs: the more there are, the sooner each is cut instead of folded."""
    return max(min(_FOLDED_BYTES, _PAGE_BYTES // max(outputs, 1)), KIB)


class EvidenceViewer:
    """Turns an event log's references to evidence into excerpts and links."""

    def __init__(self, attempt: CompiledAttempt, files: LinkedFiles) -> None:
        self._revision, self._files = attempt.latest, files
        self._room = room_for_each(len(attempt.history.runs) if attempt.history else 0)
        self._cited: dict[tuple[int | None, str], dict[int, CitedLine]] = {}
        for claim, result in attempt.record["results"].items():
            for sample in (*result.get("samples", []), *result.get("baseline_samples", [])):
                lines = self._cited.setdefault((sample["run"], sample["sha256"]), {})
                citation = lines.setdefault(
                    sample["line"], CitedLine(line_anchor(sample), sample["value"], [])
                )
                if claim not in citation.claims:
                    citation.claims.append(claim)

    def view(self, name: str, ref: Any, run: int | None = None, quoted: bool = True) -> Evidence | None:
        """Prepare the evidence that `ref` names, if any. Unless `quoted` or cited, a file is only linked to."""
        if (
            type(ref) is not dict
            or type(ref.get("sha256")) is not str
            or type(ref.get("bytes")) is not int
            or not ref["bytes"]
        ):
            return None
        digest, size = ref["sha256"], size_words(ref["bytes"])
        path = evidence_path(digest)
        if (member := self._revision.members.get(path)) is None:
            url = str(ref.get("url", ""))
            if url and path not in self._revision.redacted:
                return Evidence(
                    name,
                    "elsewhere",
                    size,
                    digest,
                    [],
                    url if url.startswith(("https://", "http://")) else None,
                )
            return Evidence(name, "redacted", size, digest, [], None)
        # A run may leave the same bytes twice, and an id can be given only once.
        cited: Mapping[int, CitedLine] = self._cited.pop((run, digest), {})
        if not cited and not (quoted and ending_of(member) == "txt"):
            return Evidence(name, "file", size, digest, [], self._files.address(member))
        segments, is_whole = excerpt(member.chunks(), member.size, cited, self._room)
        return Evidence(
            name, "text", size, digest, segments, None if is_whole else self._files.address(member)
        )
