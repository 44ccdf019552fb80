"""Go through a site's big JSON and CSV files item by item, so that memory does not grow with them."""

from __future__ import annotations

import codecs
import re
from collections.abc import Callable, Collection, Iterator
from typing import IO, Any, Generic, TypeVar

from reproledger.canonical import decode_strict_value
from reproledger.errors import IntegrityError
from reproledger.limits import MAX_JSON_BYTES, MAX_PAPER_ROWS, MIB

ItemT = TypeVar("ItemT")

_JSON_SPACE = re.compile(r"[ \t\r\n]*")
_NUMBER_GOES_ON = frozenset(["", *"0123456789.eE+-"])


class _JsonCursor:
    def __init__(self, stream: IO[bytes]) -> None:
        self._stream, self._decoder = stream, codecs.getincrementaldecoder("utf-8")()
        self._text, self._at = "", 0

    def _read_more(self) -> bool:
        rest = self._text[self._at :]
        if len(rest) > MAX_JSON_BYTES:
            raise ValueError(f"an item is malformed, or over {MAX_JSON_BYTES // MIB} MiB long")
        if block := self._stream.read(max(MIB, len(rest))):
            self._text, self._at = rest + self._decoder.decode(block), 0
        return bool(block)

    def peek(self) -> str:
        """The next character that is not a space; empty at the end."""
        while True:
            space = _JSON_SPACE.match(self._text, self._at)
            self._at = space.end() if space else self._at
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def take(self, *expected: str) -> str:
        if (found := self.peek()) not in expected:
            raise ValueError(f"{found or 'the end'!r} stands where {expected[0] or 'the end'!r} belongs")
        self._at += 1
        return found

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = decode_strict_value(self._text, self._at)
            except ValueError:
                if not self._read_more():
                    raise
            else:
                if self._text[end : end + 1] not in _NUMBER_GOES_ON or not self._read_more():
                    self._at = end
                    return value

    def each_until(self, closing: str) -> Iterator[None]:
        more = self.peek() != closing or not self.take(closing)
        while more:
            yield None
            more = self.take(",", closing) == ","


def json_items(stream: IO[bytes], place: str, lists: Collection[str]) -> Iterator[tuple[str, Any]]:
    """Yield each key of a JSON object with its value or, for the keys in `lists`, with each item in turn."""
    cursor, seen = _JsonCursor(stream), set()
    try:
        cursor.take("{")
        for _ in cursor.each_until("}"):
            if type(key := cursor.value()) is not str or key in seen:
                raise ValueError(f"the key {key!r:.80} is repeated, or is not text")
            seen.add(key)
            cursor.take(":")
            if key in lists:
                cursor.take("[")
                yield from ((key, cursor.value()) for _ in cursor.each_until("]"))
            else:
                yield key, cursor.value()
        cursor.take("")
        if absent := [key for key in lists if key not in seen]:
            raise ValueError(f"`{absent[0]}` is missing")
    except (ValueError, RecursionError) as error:
        raise IntegrityError(f"{place}: malformed JSON: {getattr(error, 'msg', error)}") from None


def csv_records(stream: IO[bytes], place: str) -> Iterator[bytes]:
    """Yield each row as it is written. A line end inside quotes does not end one."""
    record, quotes = bytearray(), 0
    while line := stream.readline(MAX_JSON_BYTES + 1):
        record += line
        quotes += line.count(b'"')
        if len(record) > MAX_JSON_BYTES:
            raise IntegrityError(f"{place}: a row is over {MAX_JSON_BYTES // MIB} MiB long")
        if quotes % 2 == 0:
            yield bytes(record)
            record.clear()
    if record:
        raise IntegrityError(f"{place}: it ends inside a quoted cell")


class PaperRuns(Generic[ItemT]):
    """The items of a table that runs paper by paper, in the order of `release.json`."""

    def __init__(
        self, place: str, items: Iterator[ItemT], paper_of: Callable[[ItemT], object], papers: Collection[str]
    ) -> None:
        self._place, self._due = place, set(papers)
        self._items = ((paper_of(item), item) for item in items)
        self._next = next(self._items, None)
        self._require_due()

    def _require_due(self) -> None:
        if self._next and not (type(paper := self._next[0]) is str and paper in self._due):
            raise IntegrityError(
                f"{self._place}: it lists {self._next[0]!r:.120}, which release.json does not list at that place"
            )

    def take(self, paper: str) -> list[ItemT]:
        """Take the next paper's items, of which there may be none."""
        taken = []
        while self._next and self._next[0] == paper:
            taken.append(self._next[1])
            self._next = next(self._items, None)
            if len(taken) > MAX_PAPER_ROWS:
                raise IntegrityError(f"{self._place}: over {MAX_PAPER_ROWS:,} rows for {paper}")
        self._due.discard(paper)
        self._require_due()
        return taken
