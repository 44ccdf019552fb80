"""Canonical JSON (RFC 8785) for everything that is hashed, and strict reading of JSON."""

from __future__ import annotations

import hashlib
import json
import re
from typing import Any, NoReturn

SHA256_HEX = re.compile(r"[0-9a-f]{64}")
_LARGEST_SAFE_INTEGER = 2**53 - 1


def sha256_hex(data: bytes) -> str:
    """Hash bytes with SHA-256, and give the digest as 64 hex digits."""
    return hashlib.sha256(data).hexdigest()


def _in_canonical_order(value: object) -> object:
    if isinstance(value, dict):
        keys = sorted(value, key=lambda key: key.encode("utf-16-be"))
        return {key: _in_canonical_order(value[key]) for key in keys}
    if isinstance(value, (list, tuple)):
        return [_in_canonical_order(item) for item in value]
    if isinstance(value, float) or (isinstance(value, int) and abs(value) > _LARGEST_SAFE_INTEGER):
        raise ValueError(f"{value!r} must be written as a string")
    return value


_compact = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode
_compact_sorted = json.JSONEncoder(
    ensure_ascii=False, separators=(",", ":"), check_circular=False, sort_keys=True
).encode


def canonical_json(value: object) -> bytes:
    """Write the one canonical spelling of a value.

    Measurements are strings, so a float raises ValueError rather than being given a spelling.
    """
    return _compact(_in_canonical_order(value)).encode()


def _refuse_float(text: str) -> NoReturn:
    raise ValueError(f"{text} must be written as a string")


_decode_without_floats = json.JSONDecoder(parse_float=_refuse_float, parse_constant=_refuse_float).decode


def parse_canonical(line: bytes) -> Any:
    """Parse, and raise ValueError unless the bytes are the one canonical spelling of their value."""
    try:
        value = _decode_without_floats(line.decode())
        # Python's key order is RFC 8785's except beyond U+FFFF, so ASCII can take the quick way.
        again = _compact_sorted(value).encode() if line.isascii() else canonical_json(value)
    except RecursionError:
        raise ValueError("nested too deeply") from None
    if again != line:
        raise ValueError("not in canonical form (RFC 8785)")
    return value


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    mapping = dict(pairs)
    if len(mapping) != len(pairs):
        seen: set[str] = set()
        for key, _ in pairs:
            if key in seen:
                raise ValueError(f"the key {key!r} is repeated")
            seen.add(key)
    return mapping


def parse_strict_json(data: bytes | str) -> Any:
    """Parse JSON in which no key repeats, so that no two readers can see different values. Raises ValueError."""
    try:
        return json.loads(data, object_pairs_hook=_without_repeats, parse_constant=_refuse_float)
    except RecursionError:
        raise ValueError("nested too deeply") from None


decode_strict_value = json.JSONDecoder(
    object_pairs_hook=_without_repeats, parse_constant=_refuse_float
).raw_decode
"""As strict, for one value that starts at a position in a text. Gives the value and where it ends."""
