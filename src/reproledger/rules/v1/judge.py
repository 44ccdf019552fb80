"""An attempt's judgement: its outcome from its headline verdicts and its audit, and its frozen qualifiers."""

from __future__ import annotations

from collections.abc import Sequence

from reproledger.errors import RuleError
from reproledger.rules.v1.claims import FINDINGS, JudgedClaim
from reproledger.rules.v1.qualifiers import Qualifiers, applied, by_weight
from reproledger.rules.v1.record import (
    AuditData,
    AuditJudgement,
    AuditVerdict,
    Inputs,
    Outcome,
    QualifierData,
    Verdict,
)


def judge_audit(audit: AuditData) -> AuditJudgement:
    """Cap an auditor's score for its flags and for unconfirmed execution, and give the verdict that follows."""
    score, verified = audit["score"], audit["execution_verified"]
    if type(score) is not int or not 0 <= score <= 10:
        raise RuleError("an audit's score is a whole number from 0 to 10", "score")
    if any(flag["severity"] == "high" for flag in audit["flags"]):
        score = 0
    elif score >= 6 and not verified:
        score = 1
    verdict: AuditVerdict
    if score == 0:
        verdict = "disqualified"
    elif score >= 8:
        verdict = "reproduced"
    elif score >= 6:
        verdict = "partial"
    elif score == 1 and not verified:
        verdict = "unverifiable"
    else:
        verdict = "not_reproduced"
    return {"score": score, "verdict": verdict}


def headline_outcome(verdicts: Sequence[Verdict], has_fair_miss: bool) -> Outcome:
    """Decide an attempt's outcome from the verdicts on its headline claims."""
    if "unsupported" in verdicts and not has_fair_miss:
        return "not_verified"
    if "held" in verdicts:
        return "reproduced" if set(verdicts) == {"held"} else "partially_reproduced"
    if has_fair_miss:
        return "could_not_reproduce"
    return "could_not_run" if "blocked" in verdicts else "inconclusive"


def after_audit(outcome: Outcome, audit: AuditVerdict) -> Outcome:
    """Lower an outcome by its audit. An audit can take a finding away or weaken it, and never adds one."""
    if audit == "disqualified":
        return "disqualified"
    if audit == "unverifiable":
        return "not_verified"
    if audit == "partial" and outcome == "reproduced":
        return "partially_reproduced"
    if audit == "not_reproduced" and outcome in FINDINGS:
        return "inconclusive"
    return outcome


def frozen_qualifiers(
    inputs: Inputs, claims: Sequence[JudgedClaim], audit_lowered: bool, table: Qualifiers
) -> list[QualifierData]:
    """Find the qualifiers that go into a record, weightiest first."""
    found = applied("audit_lowered", audit_lowered) + (inputs["log"]["marks"] if inputs["log"] else [])
    for qualifier in table.values():
        if qualifier.on_claim and inputs["declared"]["source"] is None:
            found += applied(qualifier.code, [judged.id for judged in claims if qualifier.on_claim(judged)])
        if qualifier.on_attempt:
            found += applied(qualifier.code, qualifier.on_attempt(inputs))
    derived = {item["code"] for item in found}
    for code in inputs["declared"]["caveats"]:
        found += applied(code, code not in derived)
    return by_weight(found, table)
