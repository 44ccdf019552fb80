"""A claim's published value and an attempt's result, read into what a check compares.

Units and seeds are handled as in rules 1, which is given each value with everything but its number taken off.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, cast

from reproledger.errors import RuleError
from reproledger.rules.v1.checks import Published, Side, measured
from reproledger.rules.v1.numbers import Number, parse_number
from reproledger.rules.v1.record import ResultData, Sample
from reproledger.rules.v2.estimates import SCALES, Estimate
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


def _plain_samples(samples: list[Sample], side: Side, claim: ClaimData2) -> list[Sample]:
    plain = []
    for sample in samples:
        value = read_value(sample["value"], side, {}, claim)
        if value.span:
            raise RuleError("bounds cannot be combined over seeds", side)
        plain.append(cast(Sample, {**sample, "value": value.plain}))
    return plain


def _baseline_statistics(result: ResultData2) -> dict[str, Any]:
    return {
        key: text
        for key, text in (("sd", result.get("baseline_sd")), ("n", result.get("baseline_n")))
        if text
    }


def _read_side(result: ResultData2, side: Side, claim: ClaimData2, plain: dict[str, Any]) -> Estimate:
    """Also puts that side into `plain`."""
    is_observed = side == "observed"
    statistics = statistics_in(result) if is_observed else _baseline_statistics(result)
    written = read_value(result[side], side, statistics, claim)
    if not is_observed and written.n is None and "n" in result:
        written = read_value(result[side], side, {**statistics, "n": result["n"]}, claim)
    samples = result.get("samples", []) if is_observed else result.get("baseline_samples", [])
    samples = _plain_samples(samples, side, claim) if len(samples) > 1 else []
    plain |= {side: written.plain, "samples" if is_observed else "baseline_samples": samples}
    seeds = {sample["seed"]: parse_number(sample["value"]).value for sample in samples}
    value = measured(cast(ResultData, plain), side)[0]
    scale, is_median = SCALES[claim.get("scale")], result.get("take") == "median"
    return _on_its_scale(Estimate(value, written, scale, seeds, is_median), side)


def measure(published: PublishedValue, result: ResultData2, is_replication: bool) -> Measurement:
    """Read a result's values. Raises RuleError."""
    plain: dict[str, Any] = dict(result)
    observed = _read_side(result, "observed", published.claim, plain)
    baseline = _read_side(result, "baseline", published.claim, plain) if "baseline" in result else None
    if result.get("as_given") and published.claim["unit"] and not parse_number(plain["observed"]).unit:
        # With its unit spelled out, rules 1 no longer takes it for a proportion.
        plain.setdefault("unit", published.unit)
    return Measurement(cast(ResultData, plain), observed, baseline, is_replication)
