"""Say where untrusted JSON departs from its shape or from what it should be, and what cannot be known of it."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any

from reproledger.canonical import parse_strict_json
from reproledger.errors import IntegrityError, RuleError, UnsupportedError
from reproledger.rules.v1.ruleset import Ruleset
from reproledger.rules.versions import NEWEST_RULES
from reproledger.shapes import Departure, departures

_MOST_UNKNOWNS_SHOWN = 20


def unknown_codes(value: Any, shape: Any, place: str, rules: Ruleset = NEWEST_RULES) -> Sequence[Departure]:
    """List the codes in a value that this release does not know. Raises IntegrityError if it is out of shape otherwise."""
    found = departures(value, shape, rules.codes)
    for item in found:
        if not item.is_unknown_code:
            raise IntegrityError(f"{place}: {item}")
    return found


def needs_newer(place: str, what: object) -> str:
    """Word one unknown."""
    return f"{place}: {what}, which needs a newer verifier"


def require_shape(value: Any, shape: Any, place: str, rules: Ruleset = NEWEST_RULES) -> Any:
    """Return a value that fits its shape. Raises IntegrityError, or UnsupportedError for an unknown code."""
    if unknown := unknown_codes(value, shape, place, rules):
        raise UnsupportedError(needs_newer(place, unknown[0]))
    return value


def require_all_known(unknown: Sequence[str]) -> None:
    """End a verification that found no fault: raise UnsupportedError if it met anything unknown."""
    if unknown:
        lines = list(dict.fromkeys(unknown))
        if len(lines) > _MOST_UNKNOWNS_SHOWN:
            lines[_MOST_UNKNOWNS_SHOWN:] = [f"and {len(lines) - _MOST_UNKNOWNS_SHOWN:,} more"]
        raise UnsupportedError("\n".join([*lines, "No fault was found in what could be checked."]))


def crash_message(error: BaseException) -> str:
    """Word an exception that no check raised on purpose."""
    return f"a fault in the verifier itself ({error!r:.300})"


def json_in(data: bytes, place: str) -> Any:
    """Parse strict JSON in UTF-8, or raise IntegrityError."""
    try:
        return parse_strict_json(data.decode())
    except ValueError as error:
        raise IntegrityError(f"{place}: not valid JSON in UTF-8: {error}") from None


def _first_difference(stated: Any, derived: Any, added_fields: bool = False) -> tuple[str, Any, Any] | None:
    """The path to the first place where two JSON values differ, and the value that each has there."""
    pairs: list[tuple[str, Any, Any]]
    if type(stated) is dict and type(derived) is dict:
        keys = derived if added_fields else {**derived, **stated}
        if absent := [key for key in keys if (key in stated) != (key in derived)]:
            return f".{absent[0]}", stated.get(absent[0], ...), derived.get(absent[0], ...)
        pairs = [(f".{key}", stated[key], derived[key]) for key in keys]
    elif type(stated) is list and type(derived) is list and len(stated) == len(derived):
        pairs = [(f"[{index}]", stated[index], item) for index, item in enumerate(derived)]
    else:
        return None if stated == derived else ("", stated, derived)
    for step, stated_part, derived_part in pairs:
        if stated_part != derived_part and (
            found := _first_difference(stated_part, derived_part, added_fields)
        ):
            return step + found[0], found[1], found[2]
    return None


def require_equal(stated: Any, derived: Any, place: str, origin: str, added_fields: bool = False) -> None:
    """Raise IntegrityError at the first place where a stated value differs from the derived one.

    `origin` says where `derived` comes from, with its verb: `the log gives`. With `added_fields`, the stated value may
    hold more keys.
    """
    if stated != derived and (found := _first_difference(stated, derived, added_fields)):
        said, due = ("nothing" if value is ... else f"{value!r:.300}" for value in found[1:])
        raise IntegrityError(f"{place}{found[0]} says {said}, but {origin} {due}".replace(": .", ": ", 1))


@contextlib.contextmanager
def naming(place: str) -> Iterator[None]:
    """Put the place before a refusal from code that does not know it. Input that the rules refuse is wrong."""
    try:
        yield
    except (IntegrityError, RuleError) as error:
        raise IntegrityError(f"{place}: {error}") from None
    except UnsupportedError as error:
        raise UnsupportedError(f"{place}: {error}") from None
