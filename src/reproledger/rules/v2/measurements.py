"""A claim's published value and an attempt's result, read into what a check compares.

Units and seeds are handled as in rules 1, which is given each value with everything but its number taken off.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, cast

from reproledger.errors import RuleError
from reproledger.rules.v1.checks import Published, Side
from reproledger.rules.v1.limits import MAX_NUMBER_CHARS
from reproledger.rules.v1.numbers import Number, combine, decimal_text, parse_number
from reproledger.rules.v1.record import ResultData, Sample
from reproledger.rules.v2.distributions import sqrt
from reproledger.rules.v2.estimates import SCALES, Estimate, sample_variance
from reproledger.rules.v2.record import STATISTICS, ClaimData2, ResultData2
from reproledger.rules.v2.values import Value, read_value


def statistics_in(holder: Mapping[str, Any]) -> dict[str, Any]:
    """Pick out the statistics that a claim, a result or a variation gives as keys."""
    return {key: holder[key] for key in STATISTICS if key in holder}


def _on_its_scale(estimate: Estimate, name: str) -> Estimate:
    for value in () if estimate.written.span else (estimate.value, *(estimate.stated_interval or ())):
        if refusal := estimate.scale.refusal(value):
            raise RuleError(f"`{name}` or its interval does not fit the claim's `scale`: {refusal}", name)
    return estimate


@dataclass
class PublishedValue(Published):
    """A claim's published value, which may be a bound, or have statistics beside it."""

    claim: ClaimData2

    @cached_property
    def written(self) -> Value | None:
        """None where the claim has no value, or has words in its place."""
        text = self.claim["published"]
        if text is None or (self.kind and self.kind.reads != "number"):
            return None
        try:
            return read_value(text, "published", statistics_in(self.claim), self.claim)
        except RuleError as error:
            if (self.kind is None or self.kind.published_may_be_words) and error.field == "published":
                return None
            raise

    @cached_property
    def _plain(self) -> Published:
        claim = self.claim.copy()
        claim["published"] = self.written.plain if self.written else None
        return Published(claim, self.kind)

    @cached_property
    def number(self) -> Number | None:
        """The estimate with the claim's unit, or None where the claim has none."""
        number = self._plain.number
        return None if self.written and self.written.span else number

    @property
    def unit(self) -> str | None:
        return self._plain.unit

    @cached_property
    def estimate(self) -> Estimate | None:
        if self.number is None or self.written is None:
            return None
        return _on_its_scale(
            Estimate(self.number.value, self.written, SCALES[self.claim.get("scale")]), "published"
        )


@dataclass(frozen=True)
class Measurement:
    """An attempt's result for a claim that is one number."""

    plain: ResultData
    """As rules 1 reads it."""
    observed: Estimate
    baseline: Estimate | None
    is_replication: bool


def _seeds(samples: list[Sample], side: Side, claim: ClaimData2) -> dict[str | None, Value]:
    """Empty for a single run."""
    seeds = {
        sample["seed"]: read_value(sample["value"], side, {}, claim) for sample in samples if len(samples) > 1
    }
    if any(value.span for value in seeds.values()):
        raise RuleError("bounds cannot be combined over seeds", side)
    return seeds


def _estimate(result: ResultData2, side: Side, statistics: Mapping[str, Any], claim: ClaimData2) -> Estimate:
    written = read_value(
        result[side], side, statistics, {**claim, "unit": result.get("unit") or claim["unit"]}
    )
    each = _seeds(
        result.get("samples", []) if side == "observed" else result.get("baseline_samples", []), side, claim
    )
    seeds = {seed: parse_number(one.plain).value for seed, one in each.items()}
    value, take = parse_number(written.plain).value, result.get("take", "mean")
    if seeds:  # From the seeds themselves, and not from the rounded text.
        value, sd = combine(list(seeds.values()), take), sqrt(sample_variance(list(seeds.values())))
        written = replace(
            written, spreads={**written.spreads, "sd": Number(sd, None, Fraction(0))}, n=len(seeds)
        )
    scale = SCALES[claim.get("scale")]
    return _on_its_scale(Estimate(value, written, scale, seeds, take == "median", tuple(each.values())), side)


def _baseline(result: ResultData2, observed: Estimate, claim: ClaimData2) -> Estimate:
    keys = {"sd": result.get("baseline_sd"), "n": result.get("baseline_n")}
    baseline = _estimate(result, "baseline", {key: text for key, text in keys.items() if text}, claim)
    return replace(baseline, written=replace(baseline.written, n=baseline.runs or observed.runs))


def _plain_samples(estimate: Estimate) -> list[dict[str, str]]:
    """Rules 1 takes its exact mean from these."""
    return [{"value": decimal_text(value, MAX_NUMBER_CHARS // 2)} for value in estimate.seeds.values()]


def measure(published: PublishedValue, result: ResultData2, is_replication: bool) -> Measurement:
    """Read a result's values. Raises RuleError."""
    observed = _estimate(result, "observed", statistics_in(result), published.claim)
    baseline = _baseline(result, observed, published.claim) if "baseline" in result else None
    plain: dict[str, Any] = {
        **result,
        "observed": observed.written.plain,
        "samples": _plain_samples(observed),
    }
    if baseline:
        plain |= {"baseline": baseline.written.plain, "baseline_samples": _plain_samples(baseline)}
    if result.get("as_given") and published.claim["unit"] and not parse_number(plain["observed"]).unit:
        # With its unit spelled out, rules 1 no longer takes it for a proportion.
        plain.setdefault("unit", published.unit)
    return Measurement(cast(ResultData, plain), observed, baseline, is_replication)
