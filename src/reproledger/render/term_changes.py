"""Put into words how two states of a claim differ, for a reviewer of a pull request and a reader of an amendment."""

import contextlib
from collections.abc import Iterator, Mapping
from typing import Any

from reproledger.errors import RuleError
from reproledger.rules.v1.record import ClaimData
from reproledger.rules.v2.grids import cells_in
from reproledger.rules.v2.registrations import changed_keys
from reproledger.rules.versions import NEWEST_RULES


def value_words(value: Any) -> str:
    """Write a value of a YAML file on one line."""
    if isinstance(value, dict):
        return " ".join(f"{key}={value_words(part)}" for key, part in sorted(value.items()))
    if isinstance(value, list):
        return "; ".join(map(value_words, value)) or "none"
    return {None: "none", True: "yes", False: "no"}.get(value) or str(value)


def check_words(claim: ClaimData) -> str:
    """Say what a claim's check accepts."""
    with contextlib.suppress(RuleError):
        if check := NEWEST_RULES.checks_of(claim).main:
            return check.tolerance()
    return value_words(claim["check"])


def term_changes(before: ClaimData, after: ClaimData) -> Iterator[tuple[str, str, str]]:
    """Yield each key or cell that differs, with what it was and what it is."""
    old: Mapping[str, Any] = before
    new: Mapping[str, Any] = after
    for key in changed_keys(old, new):
        if key == "table":
            was, now = (
                {str(cell): text for cell, text in cells_in(one.get(key) or [[]]).items()}
                for one in (old, new)
            )
            for cell in changed_keys(was, now):
                yield f"cell {cell}", value_words(was.get(cell)), value_words(now.get(cell))
        elif key == "check" and check_words(before) != check_words(after):
            yield key, check_words(before), check_words(after)
        else:
            yield key, value_words(old.get(key)), value_words(new.get(key))
