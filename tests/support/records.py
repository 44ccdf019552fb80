"""Inputs to the rules, made without a folder."""

from reproledger.model.attempt import Attempt, Result
from reproledger.model.paper import Claim
from reproledger.rules.versions import RULES_1, RULESETS
from tests.support.ledgers import CHECKER, PAPER, claim

EDITION = RULES_1.edition
HELD, MISSED = {"observed": "0.51"}, {"observed": "0.9"}


def frozen_claim(id="error", **fields):
    return Claim.model_validate(claim(id, **fields)).frozen()


def audit(score, verified=True, *severities):
    flags = [{"kind": "stale_artifact", "severity": severity} for severity in severities]
    return {"auditor": "auditor-b", "score": score, "execution_verified": verified, "flags": flags}


def record(results, claims=None, id="first", benchmark=False, audit=None, rules=1, **declared):
    """`results` is a list, for claims c0, c1, ..., or a mapping for the given claims."""
    if isinstance(results, list):
        results = {f"c{index}": result for index, result in enumerate(results)}
    attempt = Attempt.model_validate({"date": "2026-03-09", "by": [CHECKER], "code": "authors"} | declared)
    from_log = ("unsupported", "run_failed")
    verdicts = {name: result for name, result in results.items() if "verdict" in result}
    said = Attempt.model_validate({"source": declared.get("source"), "results": verdicts}).source_verdicts()
    return (
        RULESETS[rules]
        .judge(
            {
                **({"source_verdicts": said} if rules > 1 else {}),
                "format": rules,
                "rules": rules,
                "paper": PAPER,
                "attempt": id,
                "revision": 1,
                "previous": None,
                "declared": attempt.declared(),
                "benchmark": benchmark,
                "claims": [frozen_claim(name) for name in results] if claims is None else claims,
                "results": {
                    name: result if result.keys() & from_log else Result.model_validate(result).frozen()
                    for name, result in results.items()
                    if result
                },
                "log": None,
                "audit": audit,
                "rubric": None,
                "corrections": [],
                "files": {},
            }
        )
        .record
    )


def judged(fields, result, kind="reproduction"):
    """One claim under rules 2. Unlike in `claim`, there is no published value unless one is given."""
    declared = {"source": None, "kind": kind, "code": "authors"}
    frozen = Result.model_validate({"observed": result} if isinstance(result, str) else result).frozen()
    return RULESETS[2].judge_claim(frozen_claim(**{"published": None} | fields), frozen, declared)


def standing(*attempts, retracted=False):
    """Each attempt is a record, or a record with its notices."""
    pairs = [item if isinstance(item, tuple) else (item, []) for item in attempts]
    return EDITION.standing([(RULES_1.judge(made), notices) for made, notices in pairs], retracted)


def notice(kind, **fields):
    return {
        "paper": PAPER,
        "attempt": "first",
        "id": kind,
        "kind": kind,
        "date": "2026-04-01",
        "reason": "Made up",
    } | fields
