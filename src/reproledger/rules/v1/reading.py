"""Read one value from one piece of evidence, by a regular expression, a JSON pointer or a CSV cell."""

from __future__ import annotations

import csv
import io
import json
import re
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from typing import IO, NamedTuple, NoReturn

from reproledger.errors import IntegrityError, UnsupportedError
from reproledger.rules.v1.event_shapes import CellData, LocatorData
from reproledger.rules.v1.limits import (
    MAX_CELL_CHARS,
    MAX_PARSED_EVIDENCE_BYTES,
    MAX_PATTERN_CHARS,
    MAX_PATTERN_SECONDS,
    MAX_READ_BLOCK_BYTES,
)

_Match = tuple[int, str]

# The one-file verifier also runs on 3.9 and 3.10, whose `re` and `csv` refuse a little that the rules accept.
_IS_OLD_PYTHON = sys.version_info < (3, 11)


# Python cannot interrupt a match without signals, so off the main thread and on Windows a child does it.
_CHILD_PROGRAM = """
import json, re, sys
pattern, text = json.load(sys.stdin)
found = ((m.start(m.re.groups), m[m.re.groups]) for m in re.finditer(pattern, text, re.M))
json.dump([pair for pair in found if pair[1]], sys.stdout)
"""
_CHILD_START_SECONDS = 4


class ReadingRuleError(IntegrityError):
    """A reading rule cannot be used. This is a refusal, never a missing value."""


class NoValueError(Exception):
    """The rule yields nothing from this evidence. The message says why."""


class Reading(NamedTuple):
    """A value as it stands in the evidence."""

    value: str
    line: int
    """Counted from 1, by line feeds."""


def compile_pattern(pattern: str) -> re.Pattern[str]:
    """Compile a reading rule's regular expression, which has at most one group."""
    if len(pattern) > MAX_PATTERN_CHARS:
        raise ReadingRuleError(f"a pattern is at most {MAX_PATTERN_CHARS} characters long")
    try:
        compiled = re.compile(pattern, re.MULTILINE)
    except (re.error, RecursionError, OverflowError) as error:
        if _IS_OLD_PYTHON:
            raise UnsupportedError(f"the pattern {pattern!r} needs Python 3.11 or later") from None
        raise ReadingRuleError(f"the pattern {pattern!r} is not valid: {error}") from None
    if compiled.groups > 1:
        raise ReadingRuleError(
            f"the pattern {pattern!r} has several groups; keep one, and write the others as (?:...)"
        )
    return compiled


def _too_slow(pattern: str) -> NoReturn:
    raise ReadingRuleError(f"the pattern {pattern!r} ran for over {MAX_PATTERN_SECONDS} s and was stopped")


def _find_in_child(pattern: str, text: str) -> list[_Match]:
    try:
        done = subprocess.run(
            [sys.executable, "-I", "-S", "-c", _CHILD_PROGRAM],
            input=json.dumps([pattern, text]).encode(),
            capture_output=True,
            check=True,
            timeout=MAX_PATTERN_SECONDS + _CHILD_START_SECONDS,
        )
    except subprocess.TimeoutExpired:
        _too_slow(pattern)
    return [(offset, value) for offset, value in json.loads(done.stdout)]


def _find_all(pattern: str, text: str) -> list[_Match]:
    """Run a stranger's pattern with a time limit. Give the offset and text of each match's group, or of the whole match."""
    compiled = compile_pattern(pattern)
    if not hasattr(signal, "setitimer") or threading.current_thread() is not threading.main_thread():
        return _find_in_child(pattern, text)
    # Processor time, not wall time: a busy machine must not cause a refusal.
    previous = signal.signal(signal.SIGVTALRM, lambda *_: _too_slow(pattern))
    signal.setitimer(signal.ITIMER_VIRTUAL, MAX_PATTERN_SECONDS)
    try:
        group = compiled.groups
        return [(match.start(group), match[group]) for match in compiled.finditer(text) if match[group]]
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)


def _line_blocks(stream: IO[bytes], whole_lines_only: bool) -> Iterator[str]:
    """Blocks that end at a line end where they can, so that any size of output fits in memory."""
    rest = b""
    while block := stream.read(MAX_READ_BLOCK_BYTES):
        block = rest + block
        cut = block.rfind(b"\n") + 1
        if (len(block) < MAX_READ_BLOCK_BYTES and not whole_lines_only) or (
            not cut and len(block) > MAX_READ_BLOCK_BYTES
        ):
            cut = len(block)
        rest = block[cut:]
        yield block[:cut].decode(errors="replace")
    if rest and not whole_lines_only:
        yield rest.decode(errors="replace")


def _pattern_readings(stream: IO[bytes], pattern: str, whole_lines_only: bool) -> Iterator[Reading]:
    line = 1
    for block in _line_blocks(stream, whole_lines_only):
        text, position = block.replace("\r\n", "\n"), 0
        for offset, value in _find_all(pattern, text):
            line, position = line + text.count("\n", position, offset), offset
            yield Reading(value.strip(), line)
        line += text.count("\n", position)


def _whole_text(stream: IO[bytes]) -> str:
    data = stream.read(MAX_PARSED_EVIDENCE_BYTES + 1)
    if len(data) > MAX_PARSED_EVIDENCE_BYTES:
        raise NoValueError(f"JSON and CSV are read only up to {MAX_PARSED_EVIDENCE_BYTES >> 20} MiB")
    return data.decode("utf-8-sig", errors="replace")


_decode_as_text = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str).raw_decode
_JSON_GAP = re.compile(r"[ \t\r\n,:]*")


def _after_gap(text: str, position: int) -> int:
    gap = _JSON_GAP.match(text, position)
    return gap.end() if gap else position


def _json_children(text: str, start: int) -> Iterator[tuple[str, int]]:
    """The key or index of each child of the container at `start`, and where its value begins."""
    position, index = _after_gap(text, start + 1), 0
    while text[position] not in "]}":
        key = str(index)
        if text[start] == "{":
            key, position = _decode_as_text(text, position)
            position = _after_gap(text, position)
        yield key, position
        position, index = _after_gap(text, _decode_as_text(text, position)[1]), index + 1


def _pointer_readings(text: str, pointer: str) -> Iterator[Reading]:
    positions = [_after_gap(text, 0)]
    try:
        if text[_decode_as_text(text, positions[0])[1] :].strip():
            raise ValueError("more follows the first value")
    except (ValueError, RecursionError) as error:
        raise NoValueError("it is not valid JSON") from error
    for token in pointer.split("/")[1:]:
        wanted = token.replace("~1", "/").replace("~0", "~")
        containers = [start for start in positions if text[start] in "[{"]
        positions = [at for start in containers for key, at in _json_children(text, start) if key == wanted]
    for position in positions:
        value = _decode_as_text(text, position)[0]
        items = value if isinstance(value, list) else [value]
        if not items or not all(isinstance(item, (str, bool)) for item in items):
            raise NoValueError(f"{pointer} is not a number, a text or a list of those")
        words = (json.dumps(item) if isinstance(item, bool) else item for item in items)
        yield Reading(", ".join(words), text.count("\n", 0, position) + 1)


def _csv_rows(text: str) -> Iterator[tuple[int, list[str]]]:
    """Yield each row with the line that it ends on. Raises csv.Error."""
    if _IS_OLD_PYTHON and "\0" in text:
        raise UnsupportedError("CSV that holds a NUL character needs Python 3.11 or later")
    reader = csv.reader(io.StringIO(text, newline="\n"))
    while True:
        # The limit belongs to the whole process, and whoever raised it must not change what is read here.
        previous = csv.field_size_limit(MAX_CELL_CHARS)
        try:
            row = next(reader, None)
        finally:
            csv.field_size_limit(previous)
        if row is None:
            return
        yield reader.line_num, row


def _cell_readings(text: str, cell: CellData) -> Iterator[Reading]:
    rows, where = _csv_rows(text), cell.get("where", {})
    try:
        header = [name.strip() for name in next(rows, (1, []))[1]]
        for name in (cell["column"], *where):
            if header.count(name) != 1:
                raise NoValueError(f"it has {header.count(name)} columns named {name!r}")
        for line, row in rows:
            values = dict(zip(header, (value.strip() for value in row)))
            if values.get(cell["column"]) and all(values.get(name) == where[name] for name in where):
                yield Reading(values[cell["column"]], line)
    except csv.Error as error:
        raise NoValueError("it is not valid CSV") from error


def read_value(stream: IO[bytes], rule: LocatorData, cut_short: bool = False) -> Reading:
    """Read the value that a rule points at, or raise NoValueError.

    `cut_short` says that the run did not end cleanly, so the end of its output cannot be trusted.
    """
    which = rule.get("match")
    if cut_short and which == "last":
        raise NoValueError("the run did not end cleanly, so its last value is not known")
    if "regex" in rule:
        readings = _pattern_readings(stream, rule["regex"], cut_short)
    elif "json" in rule:
        readings = _pointer_readings(_whole_text(stream), rule["json"])
    elif "csv" in rule:
        text = _whole_text(stream)
        readings = _cell_readings(text[: text.rfind("\n") + 1] if cut_short else text, rule["csv"])
    else:
        raise ReadingRuleError("a reading rule has one of `regex`, `json` and `csv`")
    chosen = None
    for count, reading in enumerate(readings, start=1):
        if which is None and chosen:
            raise NoValueError("the rule matches several times and does not say which; add `match`")
        if which == str(count) or which == "first":
            return reading
        if which in (None, "last"):
            chosen = reading
    if chosen is None:
        raise NoValueError("the rule matches nothing")
    return chosen
