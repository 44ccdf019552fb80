"""Walk the DER values of a timestamp token, without reading what they mean."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple


class DerValue(NamedTuple):
    """Where one value lies in some bytes."""

    start: int
    content: int
    """Where its tag and its length end."""
    end: int


def der_values(data: bytes, start: int, end: int) -> Iterator[DerValue]:
    """Yield the values that follow each other in a stretch of bytes. Raises IndexError."""
    while start < end:
        content, length = start + 2, data[start + 1]
        if length & 0x80:
            content += length & 0x7F
            length = int.from_bytes(data[start + 2 : content], "big")
        if content + length > end:
            raise IndexError
        yield DerValue(start, content, content + length)
        start = content + length


def der_value_at(data: bytes, way: tuple[int, ...]) -> DerValue:
    """Find a nested value, by its position at each level. Raises IndexError."""
    found = DerValue(0, 0, len(data))
    for position in way:
        for index, value in enumerate(der_values(data, found.content, found.end)):
            if index == position:
                found = value
                break
        else:
            raise IndexError
    return found
