"""Rules 2 and wording edition 2, as the rest of the program calls them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import cast

from reproledger.rules.v1.badge import BadgeText
from reproledger.rules.v1.claims import JudgedClaim, JudgedRecord
from reproledger.rules.v1.events import Event
from reproledger.rules.v1.history import History
from reproledger.rules.v1.judge import frozen_qualifiers, judge_audit
from reproledger.rules.v1.record import (
    AuditVerdict,
    Inputs,
    Judgement,
    NoticeData,
    Outcome,
    QualifierData,
    Record,
)
from reproledger.rules.v1.ruleset import Edition, Ruleset
from reproledger.rules.v1.standing import AttemptStanding, Standing
from reproledger.rules.v2 import answers, badge, judge, labels
from reproledger.rules.v2.imported import require_sound_verdicts, verdicts_in
from reproledger.rules.v2.notices import NOTICE_KINDS
from reproledger.rules.v2.qualifiers import QUALIFIERS, qualifier_sentence
from reproledger.rules.v2.questions import AttemptReading
from reproledger.rules.v2.record import RECORD_FORMAT, Record2
from reproledger.rules.v2.standing import PooledStanding, paper_standing
from reproledger.shapes import KnownCodes


class History2(History):
    """An event log that was started under rules 2.

    Its `run_started` events also hold the digest of the code for an exploring run, and `shown`: how many paths from
    outside the attempt the run could read.
    """

    formats = (2,)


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
    """Judges claims as rules 1 does, and sums an attempt up by the table of rules 2."""

    version = 2
    record_format = RECORD_FORMAT
    record_shape = Record2
    qualifiers = QUALIFIERS
    edition = Edition2()

    @cached_property
    def codes(self) -> KnownCodes:
        return {**super().codes, "verdict": labels.VERDICT_TERMS, "outcome": labels.OUTCOME_TERMS}

    def judge(self, inputs: Inputs) -> JudgedRecord:
        record = cast(Record2, inputs)
        require_sound_verdicts(record)
        with_verdicts, claims = {verdict["claim"] for verdict in verdicts_in(record) if verdict["words"]}, []
        for claim in inputs["claims"]:
            judged = self.judge_claim(claim, inputs["results"].get(claim["id"], {}), inputs["declared"])
            # The register did test it, though it gives no value to check.
            is_bare_verdict = judged.id in with_verdicts and not judged.result
            claims.append(replace(judged, verdict="unchecked") if is_bare_verdict else judged)
        judged_record: Record = {**inputs, "judgement": self.judgement_of(inputs, claims)}
        return judge.JudgedRevision(judged_record, {judged.id: judged for judged in claims})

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
