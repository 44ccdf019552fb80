"""A file of the site, and the ways in which JSON is written into one."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

import orjson

from reproledger.formats.rows import SCHEMA_VERSION


@dataclass(frozen=True, slots=True)
class Output:
    """One file of the site, before it is written."""

    path: str
    """From the site's root."""
    content: bytes | Iterable[bytes]
    """Big files are streamed."""
    attempt: str | None = None
    """Lists the file under this attempt in `release.json`."""
    is_data: bool = False
    """Lists the file among the data files of `release.json`."""


def json_bytes(value: object) -> bytes:
    """Write a value as one line of JSON."""
    return orjson.dumps(value, option=orjson.OPT_APPEND_NEWLINE)


def indented_json_bytes(value: object) -> bytes:
    """Write a value as indented JSON, for small files that people read."""
    return orjson.dumps(value, option=orjson.OPT_APPEND_NEWLINE | orjson.OPT_INDENT_2)


def json_array(items: Iterable[bytes]) -> Iterator[bytes]:
    """Stream an array of ready-made JSON values, one to a line."""
    separator = b"[\n"
    for item in items:
        yield separator + item
        separator = b",\n"
    yield b"[]" if separator == b"[\n" else b"\n]"


def listing_chunks(key: str, items: Iterable[bytes]) -> Iterator[bytes]:
    """Stream `{schema_version, <key>: [...]}`."""
    head = f'{{"schema_version":{SCHEMA_VERSION},"{key}":'.encode()
    return chain([head], json_array(items), [b"}\n"])


def json_listing(path: str, key: str, items: Iterable[bytes]) -> Output:
    """Make a data file that holds one list, such as `ledger.json`."""
    return Output(path, listing_chunks(key, items), is_data=True)
