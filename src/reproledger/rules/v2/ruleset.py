"""Rules 2 and wording edition 2, as the rest of the program calls them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import cast

from reproledger.errors import RuleError
from reproledger.rules.v1.badge import BadgeText
from reproledger.rules.v1.checks import ClaimChecks
from reproledger.rules.v1.claims import JudgedClaim, JudgedRecord
from reproledger.rules.v1.events import Event
from reproledger.rules.v1.history import History
from reproledger.rules.v1.judge import frozen_qualifiers, judge_audit
from reproledger.rules.v1.record import (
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
)
from reproledger.rules.v1.results import EvidenceOpener, LogResults
from reproledger.rules.v1.ruleset import Edition, Ruleset
from reproledger.rules.v1.standing import AttemptStanding, Standing
from reproledger.rules.v2 import answers, badge, corrections, judge, labels, results
from reproledger.rules.v2.claims import CHECK_KINDS, checks_of, judge_claim
from reproledger.rules.v2.history import History2, assurance_of
from reproledger.rules.v2.imported import require_sound_verdicts, verdicts_in
from reproledger.rules.v2.notices import NOTICE_KINDS
from reproledger.rules.v2.qualifiers import QUALIFIERS, qualifier_sentence
from reproledger.rules.v2.questions import AttemptReading
from reproledger.rules.v2.record import RECORD_FORMAT, ClaimData2, Record2, ResultData2, WholeRecord
from reproledger.rules.v2.standing import PooledStanding, paper_standing
from reproledger.shapes import KnownCodes


class Edition2(Edition):
    """Judges a paper claim by claim, from records of either version. It words only the standings that it made."""

    number = 2
    qualifiers = QUALIFIERS
    notice_kinds = NOTICE_KINDS

    def standing(
        self, attempts: Iterable[tuple[JudgedRecord, Sequence[NoticeData]]], retracted: bool
    ) -> PooledStanding:
        """Work out where a paper stands. Give each attempt as `latest_of` its revisions, with its notices."""
        return paper_standing(list(attempts), retracted)

    def paper_answer(self, paper: Standing) -> str:
        return answers.paper_answer(cast(PooledStanding, paper))

    def attempt_answer(self, attempt: AttemptStanding) -> str:
        return answers.attempt_answer(cast(AttemptReading, attempt))

    def attempt_sentence(self, item: QualifierData, attempt: AttemptStanding) -> str:
        return qualifier_sentence(item, attempt.judged)

    def paper_sentence(self, item: QualifierData, paper: Standing) -> str:
        """Word one of a paper's qualifiers, with the numbers of the attempt that it comes from."""
        pooled = cast(PooledStanding, paper)
        if item["code"] == "finding_set_aside" and pooled.set_aside:
            return answers.set_aside_sentence(pooled)
        return qualifier_sentence(
            item, next((one.judged for its, one in pooled.qualified if its == item), None)
        )

    def badge_text(self, paper: Standing) -> BadgeText:
        return badge.badge_text(cast(PooledStanding, paper))


class Ruleset2(Ruleset):
    """How one attempt is judged under rules 2, from its evidence to its frozen record."""

    version = 2
    record_format = RECORD_FORMAT
    record_shape = WholeRecord
    check_kinds = CHECK_KINDS
    qualifiers = QUALIFIERS
    edition = Edition2()

    @cached_property
    def codes(self) -> KnownCodes:
        return {
            **super().codes,
            "verdict": labels.VERDICT_TERMS,
            "outcome": labels.OUTCOME_TERMS,
            "assurance": labels.ASSURANCE_TERMS,
        }

    def checks_of(self, claim: ClaimData) -> ClaimChecks:
        return checks_of(cast(ClaimData2, claim))

    def judge_claim(self, claim: ClaimData, result: ResultData, declared: Declared) -> JudgedClaim:
        return judge_claim(cast(ClaimData2, claim), cast(ResultData2, result), declared)

    def judge(self, inputs: Inputs) -> JudgedRecord:
        record = cast(Record2, inputs)
        require_sound_verdicts(record)
        if "registration" in record and record["declared"]["source"]:
            raise RuleError(
                "a registered attempt ends with its own result, and cannot take another register's", "source"
            )
        with_verdicts, made = {verdict["claim"] for verdict in verdicts_in(record) if verdict["words"]}, []
        for claim in inputs["claims"]:
            judged = self.judge_claim(claim, inputs["results"].get(claim["id"], {}), inputs["declared"])
            # The register did test it, though it gives no value to check.
            is_bare_verdict = judged.id in with_verdicts and not judged.result
            made.append(replace(judged, verdict="unchecked") if is_bare_verdict else judged)
        judged_record: Record = {**inputs, "judgement": self.judgement_of(inputs, made)}
        return judge.JudgedRevision(judged_record, {judged.id: judged for judged in made})

    def judgement_of(self, inputs: Inputs, claims: Sequence[JudgedClaim]) -> Judgement:
        source, log = inputs["declared"]["source"], inputs["log"]
        # An imported verdict stands alone: nothing here was counted towards it.
        headlines = [] if source else [judged for judged in claims if judged.claim["headline"]]
        unaudited = judge.unaudited_outcome(inputs, claims)
        audit = judge_audit(inputs["audit"]) if inputs["audit"] else None
        outcome = judge.after_audit(unaudited, audit["verdict"] if audit else None)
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

    def after_audit(self, outcome: Outcome, audit: AuditVerdict) -> Outcome:
        return judge.after_audit(outcome, audit)

    def replay(self, events: Iterable[Event]) -> History:
        history = History2()
        for event in events:
            history.add(event)
        return history

    def read_results(self, history: History, open_evidence: EvidenceOpener) -> LogResults:
        return results.read_results(history, open_evidence)

    def log_facts(self, history: History, open_evidence: EvidenceOpener) -> tuple[LogData, LogResults]:
        facts, found = super().log_facts(history, open_evidence)
        return {**facts, "assurance": assurance_of(history)}, found

    def apply_corrections(
        self,
        claims: list[ClaimData],
        typed_results: dict[str, ResultData] | None,
        changes: Iterable[CorrectionData],
    ) -> tuple[list[ClaimData], dict[str, ResultData]]:
        return corrections.apply_corrections(claims, typed_results, changes)
