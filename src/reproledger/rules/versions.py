"""Every version that this release knows. A new one is added here, and none is ever taken out."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, Protocol

from reproledger.errors import RuleError, UnsupportedError
from reproledger.rules.v1 import labels as labels_1
from reproledger.rules.v1.claims import FINDINGS as FINDINGS_1
from reproledger.rules.v1.claims import JudgedRecord
from reproledger.rules.v1.events import Event
from reproledger.rules.v1.labels import Term
from reproledger.rules.v1.record import Basis, NoticeData, Outcome, Record
from reproledger.rules.v1.ruleset import Edition, Ruleset
from reproledger.rules.v1.standing import Standing
from reproledger.rules.v2 import labels as labels_2
from reproledger.rules.v2.judge import FINDINGS as FINDINGS_2
from reproledger.rules.v2.ruleset import Ruleset2

WeighedAttempt = tuple[JudgedRecord, Sequence[NoticeData]]
"""The `latest_of` an attempt's revisions, and its notices, oldest first."""

RULES_1, RULES_2 = Ruleset(), Ruleset2()

RULESETS: dict[int, Ruleset] = {1: RULES_1, 2: RULES_2}
"""By the `rules` of a record, which is also the `format` of its event log."""
EDITIONS: dict[int, Edition] = {1: RULES_1.edition, 2: RULES_2.edition}
"""By the `wording` of `release.json`."""


class Labels(Protocol):
    """An edition's `labels` module: the words for each code."""

    OUTCOME_TERMS: dict[str, Term]
    VERDICT_TERMS: dict[str, Term]
    BASIS_TERMS: dict[Basis, Term]
    ASSURANCE_TERMS: dict[str, Term]
    CHECK_TERMS: dict[str, Term]
    NOTICE_TERMS: dict[str, Term]
    QUALIFIER_TERMS: dict[str, Term]


class LedgerFormat(NamedTuple):
    """What a ledger's format switches."""

    number: int
    """Also the `schema_version` of `release.json`."""
    rules: Ruleset
    """For attempts that are neither frozen nor logged yet."""
    edition: Edition
    labels: Labels
    findings: tuple[Outcome, ...]


LEDGER_FORMATS = {
    1: LedgerFormat(1, RULES_1, EDITIONS[1], labels_1, FINDINGS_1),
    2: LedgerFormat(2, RULES_2, EDITIONS[2], labels_2, FINDINGS_2),
}
NEWEST_FORMAT = max(LEDGER_FORMATS)
NEWEST_LABELS = LEDGER_FORMATS[NEWEST_FORMAT].labels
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


def ruleset_of_log(events: Sequence[Event]) -> Ruleset:
    """Find the rules that an event log was started under. If it names none that are known, replaying it says so."""
    started = events[0].data.get("format")
    return RULESETS.get(started, NEWEST_RULES) if type(started) is int else NEWEST_RULES


def merged_standing(
    edition: Edition, own: Sequence[WeighedAttempt], others: Iterable[WeighedAttempt], retracted: bool
) -> Standing:
    """Work out where a paper stands, with the attempts of any record that it was merged with. It lists only its own."""
    standing, paper = edition.standing([*own, *others], retracted), own[0][0].record["paper"]
    return replace(standing, attempts=tuple(one for one in standing.attempts if one.record["paper"] == paper))


def released_label(record: Record) -> str:
    """Name a record's frozen outcome in the words of the rules that froze it."""
    outcome = record["judgement"]["outcome"]
    if record["rules"] > 1 and record["declared"]["kind"] == "replication":
        return labels_2.REPLICATION_LABELS.get(outcome, labels_2.OUTCOME_TERMS[outcome].label)
    return LEDGER_FORMATS[record["rules"]].labels.OUTCOME_TERMS[outcome].label
