"""Rules 1 and wording edition 1, as the rest of the program calls them.

A later version subclasses these. It replaces a table to add a kind of check, a qualifier or a kind of notice, and
overrides a method to change a rule. What it keeps, it inherits or imports.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from reproledger.rules.v1 import answers, badge, corrections, standing
from reproledger.rules.v1.assurance import LogReading, log_assurance
from reproledger.rules.v1.badge import BadgeText
from reproledger.rules.v1.checks import CHECK_KINDS, CheckKinds, ClaimChecks, checks_of
from reproledger.rules.v1.claims import JudgedClaim, JudgedRecord, judge_claim
from reproledger.rules.v1.events import Event
from reproledger.rules.v1.history import History, blaming_malformed, replay
from reproledger.rules.v1.imported import imported_outcome
from reproledger.rules.v1.judge import (
    after_audit,
    frozen_qualifiers,
    headline_outcome,
    judge_audit,
)
from reproledger.rules.v1.labels import ASSURANCE_TERMS, OUTCOME_TERMS, VERDICT_TERMS
from reproledger.rules.v1.notices import NOTICE_KINDS, NoticeRule, NoticeState, state_after
from reproledger.rules.v1.qualifiers import QUALIFIERS, Qualifiers, applied, by_weight, qualifier_sentence
from reproledger.rules.v1.record import (
    RECORD_FORMAT,
    AuditVerdict,
    ClaimData,
    CorrectionData,
    Declared,
    Inputs,
    Judgement,
    LogData,
    NoticeData,
    Outcome,
    QualifierData,
    Record,
    ResultData,
    RubricData,
    SourceData,
)
from reproledger.rules.v1.results import EvidenceOpener, LogResults, read_results
from reproledger.rules.v1.rubric import RubricNode, summarise_rubric
from reproledger.rules.v1.standing import AttemptStanding, Standing
from reproledger.shapes import KnownCodes


class Edition:
    """How a site sums up a paper's frozen records and their notices, and words the result."""

    number = 1
    qualifiers: Qualifiers = QUALIFIERS
    notice_kinds: Mapping[str, NoticeRule] = NOTICE_KINDS

    def standing(
        self, attempts: Iterable[tuple[JudgedRecord, Sequence[NoticeData]]], retracted: bool
    ) -> Standing:
        """Work out where a paper stands. Each attempt comes with its notices, oldest first."""
        states = [(judged, state_after(notices, self.notice_kinds)) for judged, notices in attempts]
        return standing.paper_standing(states, retracted, self.qualifiers)

    def notice_refusals(self, notices: Iterable[NoticeData]) -> Iterator[tuple[NoticeData, str]]:
        """Find each notice that makes no sense after those before it, and say why."""
        state = NoticeState()
        for notice in notices:
            rule = self.notice_kinds[notice["kind"]]
            if refusal := rule.refusal(state, notice):
                yield notice, refusal
            state = rule.effect(state, notice)

    def paper_answer(self, paper: Standing) -> str:
        """Say whether a paper reproduces, in one sentence."""
        return answers.paper_answer(paper, self.qualifiers)

    def attempt_answer(self, attempt: AttemptStanding) -> str:
        """Say what one attempt found, in one sentence."""
        return answers.attempt_answer(attempt, self.qualifiers)

    def attempt_sentence(self, item: QualifierData, attempt: AttemptStanding) -> str:
        """Word one of an attempt's qualifiers."""
        return qualifier_sentence(item, attempt.judged, self.qualifiers)

    def paper_sentence(self, item: QualifierData, paper: Standing) -> str:
        """Word one of a paper's qualifiers, with the numbers of its lead attempt."""
        if item["code"] == "finding_set_aside" and (sentence := answers.set_aside_sentence(paper)):
            return sentence
        return qualifier_sentence(item, paper.lead.judged if paper.lead else None, self.qualifiers)

    def badge_text(self, paper: Standing) -> BadgeText:
        """Choose the words and the colour of a paper's badge."""
        return badge.badge_text(paper, self.qualifiers)

    def badge_svg(self, text: BadgeText) -> bytes:
        """Draw a badge."""
        return badge.badge_svg(text)


class Ruleset:
    """How one attempt is judged, from its evidence to its frozen record."""

    version = 1
    record_format = RECORD_FORMAT
    record_shape: Any = Record
    check_kinds: CheckKinds = CHECK_KINDS
    qualifiers: Qualifiers = QUALIFIERS
    edition = Edition()
    """Words a record that comes without a site."""

    @cached_property
    def codes(self) -> KnownCodes:
        """The codes that these rules and their edition know."""
        return {
            "check": self.check_kinds,
            "verdict": VERDICT_TERMS,
            "outcome": OUTCOME_TERMS,
            "assurance": ASSURANCE_TERMS,
            "qualifier": self.qualifiers,
            "notice": self.edition.notice_kinds,
        }

    def checks_of(self, claim: ClaimData) -> ClaimChecks:
        """Make the checks that a claim describes."""
        return checks_of(claim, self.check_kinds)

    def judge_claim(self, claim: ClaimData, result: ResultData, declared: Declared) -> JudgedClaim:
        """Decide one claim's verdict. Raises RuleError."""
        return judge_claim(self.checks_of(claim), result, declared)

    def judge(self, inputs: Inputs) -> JudgedRecord:
        """Judge an attempt. Any judgement that the inputs hold is ignored. Raises RuleError."""
        results, declared = inputs["results"], inputs["declared"]
        claims = [
            self.judge_claim(claim, results.get(claim["id"], {}), declared) for claim in inputs["claims"]
        ]
        record: Record = {**inputs, "judgement": self.judgement_of(inputs, claims)}
        return JudgedRecord(record, {judged.id: judged for judged in claims})

    def judgement_of(self, inputs: Inputs, claims: Sequence[JudgedClaim]) -> Judgement:
        """Sum up an attempt whose claims have been judged."""
        source, log = inputs["declared"]["source"], inputs["log"]
        # An imported verdict stands alone: nothing here was counted towards it.
        headlines = [] if source else [judged for judged in claims if judged.claim["headline"]]
        unaudited = self.imported_outcome(source) if source else self.headline_outcome(headlines)
        audit = judge_audit(inputs["audit"]) if inputs["audit"] else None
        outcome = self.after_audit(unaudited, audit["verdict"]) if audit else unaudited
        return {
            "basis": "imported" if source else "computed",
            "outcome": outcome,
            "assurance": "external" if source else log["assurance"] if log else "reported",
            "headline_held": sum(judged.verdict == "held" for judged in headlines),
            "headline_total": len(headlines),
            "claims": [judged.frozen() for judged in claims],
            "qualifiers": frozen_qualifiers(inputs, claims, outcome != unaudited, self.qualifiers),
            "audit": audit,
        }

    def headline_outcome(self, headlines: Sequence[JudgedClaim]) -> Outcome:
        """Decide a computed attempt's outcome, before any audit."""
        verdicts = [judged.verdict for judged in headlines]
        return headline_outcome(verdicts, any(judged.is_fair_miss for judged in headlines))

    def imported_outcome(self, source: SourceData) -> Outcome:
        """Turn a register's verdict into an outcome."""
        return imported_outcome(source["verdict"])

    def after_audit(self, outcome: Outcome, audit: AuditVerdict) -> Outcome:
        """Lower an outcome by its audit."""
        return after_audit(outcome, audit)

    def replay(self, events: Iterable[Event]) -> History:
        """Build the history of a whole log. Raises LogError."""
        return replay(events)

    def read_results(self, history: History, open_evidence: EvidenceOpener) -> LogResults:
        """Read every claim's result from the evidence of a log, finished or not."""
        return read_results(history, open_evidence, self.checks_of)

    def log_facts(self, history: History, open_evidence: EvidenceOpener) -> tuple[LogData, LogResults]:
        """Read all that a record takes from its log. Raises LogError, ReadingRuleError or RuleError."""
        with blaming_malformed(history.events):
            log, found = LogReading(history, self.read_results(history, open_evidence)), []
            log.require_finish_agrees()
            for qualifier in self.qualifiers.values():
                if qualifier.on_log:
                    found += applied(qualifier.code, qualifier.on_log(log))
            facts: LogData = {
                "head": history.events[-1].hash,
                "events": len(history.events),
                "assurance": log_assurance(history),
                "marks": by_weight(found, self.qualifiers),
            }
        return facts, log.found

    def apply_corrections(
        self,
        claims: list[ClaimData],
        typed_results: dict[str, ResultData] | None,
        changes: Iterable[CorrectionData],
    ) -> tuple[list[ClaimData], dict[str, ResultData]]:
        """Return corrected copies of the claims and the typed results. Raises RuleError."""
        return corrections.apply_corrections(claims, typed_results, changes)

    def summarise_rubric(self, tree: RubricNode) -> RubricData:
        """Compute the totals of a rubric that a record freezes."""
        return summarise_rubric(tree)
