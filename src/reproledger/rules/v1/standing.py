"""Where a paper stands, from the latest record of each attempt and the notices on it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from reproledger.rules.v1.claims import JudgedRecord
from reproledger.rules.v1.labels import ASSURANCE_TERMS
from reproledger.rules.v1.notices import NoticeState
from reproledger.rules.v1.qualifiers import Qualifiers, applied, by_weight
from reproledger.rules.v1.record import Basis, Outcome, QualifierData, Record, Status

_ASSURANCE_LEVELS = tuple(ASSURANCE_TERMS)


@dataclass(frozen=True)
class AttemptStanding:
    """An attempt as it stands today: its frozen record, and what has happened to it since."""

    judged: JudgedRecord
    notices: NoticeState
    superseded_by: str | None
    qualifiers: list[QualifierData]
    """The frozen ones, with those that the notices add."""

    @property
    def record(self) -> Record:
        return self.judged.record

    @property
    def id(self) -> str:
        return self.record["attempt"]

    @property
    def outcome(self) -> Outcome:
        return self.record["judgement"]["outcome"]

    @property
    def basis(self) -> Basis:
        return self.record["judgement"]["basis"]

    @property
    def status(self) -> Status:
        if self.notices.withdrawal:
            return "withdrawn"
        return "superseded" if self.superseded_by else "current"

    @property
    def was_set_aside(self) -> bool:
        """Whether it is a finding that was ever superseded or withdrawn."""
        return self.judged.is_finding and (self.superseded_by is not None or self.notices.was_ever_withdrawn)


@dataclass(frozen=True)
class Standing:
    """A paper as it stands today."""

    outcome: Outcome
    lead: AttemptStanding | None
    """The attempt that speaks for the paper. None only when no attempt is left."""
    deciding: tuple[AttemptStanding, ...]
    """The attempts that the outcome speaks for: the lead, or all that were weighed against each other."""
    attempts: tuple[AttemptStanding, ...]
    """Oldest first."""
    qualifiers: list[QualifierData]
    contested: tuple[str, ...] = ()
    """Headline claims that held in one finding and were fairly missed in another."""


def paper_standing(
    attempts: Sequence[tuple[JudgedRecord, NoticeState]], retracted: bool, table: Qualifiers
) -> Standing:
    """Weigh a paper's attempts against each other. The order in which they come does not matter."""
    successors = {}
    for judged, _ in sorted(attempts, key=lambda pair: pair[0].record["attempt"]):
        if supersedes := judged.record["declared"]["supersedes"]:
            successors[supersedes["attempt"]] = judged.record["attempt"]
    standings = [
        AttemptStanding(
            judged, state, successors.get(judged.record["attempt"]), _attempt_qualifiers(judged, state, table)
        )
        for judged, state in attempts
    ]
    standings.sort(key=_age_order)
    outcome, deciding, contested = _decide([attempt for attempt in standings if attempt.status == "current"])
    lead = max(deciding, key=_lead_order, default=None)
    found = list(lead.qualifiers) if lead else []
    for attempt in deciding:
        found += [item for item in attempt.qualifiers if table[item["code"]].of_any_deciding]
    if any(item["code"] == "author_replied" for item in found):
        found = _as_contacted(found)
    found += applied("finding_set_aside", any(attempt.was_set_aside for attempt in standings))
    found += applied("paper_retracted", retracted)
    return Standing(outcome, lead, tuple(deciding), tuple(standings), by_weight(found, table), contested)


def _as_contacted(qualifiers: list[QualifierData]) -> list[QualifierData]:
    return [item for item in qualifiers if item["code"] != "authors_not_contacted"]


def _attempt_qualifiers(judged: JudgedRecord, state: NoticeState, table: Qualifiers) -> list[QualifierData]:
    found = list(judged.record["judgement"]["qualifiers"])
    for qualifier in table.values():
        if qualifier.on_notices:
            found += applied(qualifier.code, qualifier.on_notices(state, judged))
    return by_weight(_as_contacted(found) if state.authors_know else found, table)


def _age_order(attempt: AttemptStanding) -> tuple[str, str]:
    return attempt.record["declared"]["date"] or "", attempt.id


def _lead_order(attempt: AttemptStanding) -> tuple[int, int, tuple[str, str]]:
    """The lead decided the most headline claims; then it has the best assurance; then it is the newest."""
    decided = sum(judged.counted for judged in attempt.judged.headlines)
    return decided, _ASSURANCE_LEVELS.index(attempt.record["judgement"]["assurance"]), _age_order(attempt)


def _contested(findings: list[AttemptStanding]) -> tuple[str, ...]:
    headlines = [judged for attempt in findings for judged in attempt.judged.headlines]
    held = {judged.id for judged in headlines if judged.verdict == "held"}
    return tuple(sorted(held & {judged.id for judged in headlines if judged.is_fair_miss}))


def _decide(current: list[AttemptStanding]) -> tuple[Outcome, list[AttemptStanding], tuple[str, ...]]:
    """Give the outcome, the deciding attempts and the contested claims. Computed findings outrank imported ones."""
    findings = [attempt for attempt in current if attempt.judged.is_finding]
    if computed := [attempt for attempt in findings if attempt.basis == "computed"]:
        lead, contested = max(computed, key=_lead_order), _contested(computed)
        return ("mixed", computed, contested) if contested else (lead.outcome, [lead], ())
    if findings:
        agree = len({attempt.outcome for attempt in findings}) == 1
        return findings[0].outcome if agree else "mixed", findings, ()
    if not current:
        return "withdrawn", [], ()
    newest = current[-1]
    failed_benchmark = newest.record["benchmark"] and newest.outcome != "no_verdict"
    says_nothing = failed_benchmark or newest.outcome == "disqualified"
    return "inconclusive" if says_nothing else newest.outcome, [newest], ()
