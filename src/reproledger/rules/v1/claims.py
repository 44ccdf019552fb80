"""Judge one claim, once. Qualifiers, rows, plots and sentences all read the JudgedClaim that comes of it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from reproledger.errors import RuleError
from reproledger.rules.v1.checks import ClaimChecks, Comparison
from reproledger.rules.v1.record import (
    ClaimData,
    ClaimJudgement,
    Declared,
    Outcome,
    Record,
    ResultData,
    Verdict,
)

FINDINGS: tuple[Outcome, ...] = ("reproduced", "partially_reproduced", "could_not_reproduce")


@dataclass(frozen=True)
class JudgedClaim:
    """A claim, its result in one attempt, and all that the rules made of the two."""

    claim: ClaimData
    result: ResultData
    checks: ClaimChecks
    verdict: Verdict
    comparison: Comparison | None = None
    """What the main check gave, even where a deviation keeps it from counting."""
    stricter_held: tuple[bool, ...] = ()
    """For each stricter check, whether it held. Empty if nothing was compared."""
    counted: bool = False
    """Whether it held, or was fairly missed, in a computed attempt."""

    @property
    def id(self) -> str:
        return self.claim["id"]

    @property
    def is_tested(self) -> bool:
        return self.verdict in ("held", "missed")

    @property
    def is_fair_miss(self) -> bool:
        return self.verdict == "missed" and self.counted

    def frozen(self) -> ClaimJudgement:
        """Give the part that goes into the record."""
        comparison = self.comparison
        return {
            "id": self.id,
            "verdict": self.verdict,
            "comparison": None if comparison is None else "held" if comparison.held else "missed",
            "counted": self.counted,
            "stricter": list(self.stricter_held),
        }


@dataclass(frozen=True)
class JudgedRecord:
    """A record, with the judged claims that its judgement was made from."""

    record: Record
    claims: Mapping[str, JudgedClaim]
    """By id, in the record's order."""

    @property
    def headlines(self) -> list[JudgedClaim]:
        return [judged for judged in self.claims.values() if judged.claim["headline"]]

    @property
    def is_finding(self) -> bool:
        """Whether it says something about the paper. In a benchmark the attempter is on trial, so only success does."""
        outcome = self.record["judgement"]["outcome"]
        return outcome == "reproduced" if self.record["benchmark"] else outcome in FINDINGS

    @property
    def is_finding_against(self) -> bool:
        return self.is_finding and any(judged.is_fair_miss for judged in self.headlines)


def judge_claim(checks: ClaimChecks, result: ResultData, declared: Declared) -> JudgedClaim:
    """Decide a claim's verdict in one attempt. Raises RuleError if the result cannot be compared."""
    claim, is_computed = checks.published.claim, declared["source"] is None
    if "blocked" in result:
        return JudgedClaim(claim, result, checks, "blocked")
    if "unsupported" in result:
        return JudgedClaim(claim, result, checks, "unsupported")
    if "observed" not in result and "judged" not in result:
        return JudgedClaim(claim, result, checks, "untested")
    if checks.main is None:
        if is_computed:
            raise RuleError(f"claim {claim['id']!r} has no `check`, and there is no default tolerance")
        return JudgedClaim(claim, result, checks, "unchecked")
    comparison = checks.main.compare(result)
    stricter = tuple(check.compare(result).held for check in checks.stricter)
    if "deviation" in result:
        return JudgedClaim(claim, result, checks, "untested", comparison, stricter)
    counted = is_computed and (comparison.held or _miss_is_fair(claim, result, declared))
    return JudgedClaim(
        claim, result, checks, "held" if comparison.held else "missed", comparison, stricter, counted
    )


def _miss_is_fair(claim: ClaimData, result: ResultData, declared: Declared) -> bool:
    """A miss counts against a paper only where neither the target nor the set-up may be our error."""
    return (
        bool(claim["where"])
        and claim["source"] != "secondary"
        and (declared["code"] == "authors" or declared["kind"] == "replication")
        and not result.get("run_failed")
    )
