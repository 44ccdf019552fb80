"""Every version that this release knows. A new one is added here, and none is ever taken out."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from reproledger.errors import RuleError, UnsupportedError
from reproledger.rules.v1.ruleset import Edition, Ruleset

RULES_1 = Ruleset()

RULESETS: dict[int, Ruleset] = {1: RULES_1}
"""By the `rules` of a record."""
EDITIONS: dict[int, Edition] = {1: RULES_1.edition}
"""By the `wording` of `release.json`."""


class LedgerFormat(NamedTuple):
    """What the `format` of `site.yaml` switches."""

    rules: Ruleset
    """For attempts that are not frozen yet."""
    edition: Edition
    manifest_version: int
    """The `schema_version` of `release.json`."""


LEDGER_FORMATS = {1: LedgerFormat(RULESETS[1], EDITIONS[1], manifest_version=1)}
NEWEST_FORMAT = max(LEDGER_FORMATS)
NEWEST_RULES = LEDGER_FORMATS[NEWEST_FORMAT].rules
"""They know every code, so input is read and outputs are described by their tables."""


def ruleset_of(record: Mapping[str, Any]) -> Ruleset:
    """Find the rules that a record names, before anything else in it is looked at.

    Raises UnsupportedError if they or the record's format are from a later release, and RuleError if it names none.
    """
    for key in ("format", "rules"):
        if type(record.get(key)) is not int or record[key] < 1:
            raise RuleError(f"`{key}` must be a whole number from 1", key)
    rules = RULESETS.get(record["rules"])
    if rules is None or record["format"] != rules.record_format:
        key = "format" if rules else "rules"
        raise UnsupportedError(f"`{key}` is {record[key]}, which needs a newer verifier or reproledger")
    return rules
