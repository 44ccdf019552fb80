"""The kinds of check: what each accepts, how it compares a result, and how it reads in words.

A kind is one class here, and one line of `CHECK_KINDS`. Bounds are worked out when they are first needed, so a claim that
was never tested is never refused for its check.
"""

from __future__ import annotations

import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import ClassVar, Literal, NamedTuple, cast

from reproledger.errors import RuleError
from reproledger.rules.v1.limits import MAX_REFERENCE_RUNS
from reproledger.rules.v1.numbers import (
    Number,
    combine,
    decimal_text,
    number_in,
    parse_number,
    share,
    unit_key,
    with_unit,
)
from reproledger.rules.v1.prediction import prediction_interval
from reproledger.rules.v1.record import CheckData, ClaimData, ResultData

Side = Literal["observed", "baseline"]
CheckKinds = Mapping[str, "type[Check]"]

_BROAD_SHARE = Fraction(1, 5)
_DEFAULT_LEVEL = "0.95"


@dataclass(frozen=True)
class Band:
    """Inclusive bounds in the published value's unit. None is an open end."""

    low: Fraction | None
    high: Fraction | None

    def holds(self, value: Fraction) -> bool:
        """Tell whether a value lies inside."""
        return (self.low is None or self.low <= value) and (self.high is None or value <= self.high)


@dataclass(frozen=True)
class Comparison:
    """What one check made of one result."""

    held: bool
    value: Fraction | None = None
    """What was set against the band or the baseline: the observed value, or for `magnitude` the gap or ratio."""


def measured(result: ResultData, side: Side) -> tuple[Fraction, str | None]:
    """Read a result's exact value and its unit. A mean of seeds comes from the samples, not from its rounded text."""
    text = result.get(side)
    if text is None:
        raise RuleError(f"this check needs `{side}`, measured in the same attempt", side)
    number, declared = number_in(text, side), unit_key(result.get("unit"))
    if number.unit and declared and number.unit != declared:
        raise RuleError(f"`{side}` is in {number.unit}, but `unit` says {declared}", "unit")
    samples = result.get("samples", []) if side == "observed" else result.get("baseline_samples", [])
    if len(samples) < 2:
        return number.value, number.unit or declared
    values = [number_in(sample["value"], side).value for sample in samples]
    return combine(values, result.get("take", "mean")), number.unit or declared


def _observed_and_baseline(result: ResultData) -> tuple[Fraction, Fraction]:
    (observed, unit), (baseline, baseline_unit) = measured(result, "observed"), measured(result, "baseline")
    if unit != baseline_unit:
        raise RuleError("units differ: give `observed` and `baseline` in the same unit", "baseline")
    return observed, baseline


@dataclass
class Published:
    """A claim's published value, read in the way that the claim's main check calls for."""

    claim: ClaimData
    kind: type[Check] | None

    @cached_property
    def number(self) -> Number | None:
        """The value with the claim's unit, or None where the claim has no number."""
        text = self.claim["published"]
        if text is None or (self.kind and self.kind.reads != "number"):
            return None
        try:
            number = number_in(text, "published")
        except RuleError:
            if self.kind is None or self.kind.published_may_be_words:
                return None
            raise
        declared = unit_key(self.claim["unit"])
        if declared and number.unit and declared != number.unit:
            raise RuleError(f"the published value is in {number.unit}, but `unit` says {declared}", "unit")
        return replace(number, unit=declared) if declared else number

    @property
    def unit(self) -> str | None:
        return self.number.unit if self.number else unit_key(self.claim["unit"])

    def in_same_unit(self, result: ResultData, side: Side) -> Fraction:
        """Read one side of a result, and refuse it unless it is in the published value's unit."""
        (value, unit), wanted = measured(result, side), self.unit
        # A bare number takes a unit that the claim declares, never one that is only printed in its value.
        if (unit or unit_key(self.claim["unit"])) != wanted and not (unit is None and wanted == "×"):
            raise RuleError(
                f"units differ: the published value is {f'in {wanted}' if wanted else 'a bare number'}, but "
                f"`{side}` is {f'in {unit}' if unit else 'a bare number'}; give both in the same unit",
                side,
            )
        return value


class Check(ABC):
    """One check on one claim. Unless a kind says otherwise, the observed value must lie in a band."""

    label: ClassVar[str]
    means: ClassVar[str]
    parameters: ClassVar[tuple[str, ...]] = ()
    reads: ClassVar[Literal["number", "text", "opinion"]] = "number"
    needs_baseline: ClassVar[bool] = False
    published_may_be_words: ClassVar[bool] = False

    def __init__(self, data: CheckData, published: Published) -> None:
        self.data, self.kind, self.published = data, data["kind"], published

    @cached_property
    def band(self) -> Band | None:
        """The values that hold, or None for a kind without bounds. Raises RuleError if the check is ill-formed."""
        for name in self.data:
            if name != "kind" and name not in self.parameters:
                takes = ", ".join(self.parameters) or "no parameters"
                raise RuleError(f"a {self.kind} check has no `{name}`; it takes {takes}", name)
        return self._band()

    def compare(self, result: ResultData) -> Comparison:
        """Set a result against the check. Anything that is our mistake raises RuleError, so it cannot pass for a miss."""
        band = self.band
        if (self.reads == "opinion") != ("judged" in result):
            raise RuleError(
                "a judged check takes `{judged: held | missed, by:, reason:}`, and no other check does"
            )
        return self._compare(result) if band is None else self._compare_with_band(band, result)

    @abstractmethod
    def tolerance(self) -> str:
        """Say what the check accepts, as a phrase: `within 5% of the published value`."""

    def name(self) -> str:
        """Name the check in few words, to follow `a stricter`."""
        return f"check ({self.tolerance()})"

    def held_words(self, subject: str, size: str, ratio: str | None) -> str:
        """Say how loosely a claim held: `the error was 3.21× the published value, inside a 10× ceiling`."""
        return f"{subject} was {size}, where the check accepts anything {self.tolerance()}"

    def value_words(self, comparison: Comparison) -> str | None:
        """Write the compared value, where it is not simply the observed one."""
        return None

    @property
    def is_sign_only(self) -> bool:
        return False

    @property
    def is_broad(self) -> bool:
        """Whether a stated bound lies over 20% from the published value."""
        band, published = self.band, self.published.number
        if band is None or published is None:
            return False
        allowed = _BROAD_SHARE * abs(published.value)
        return any(end is not None and abs(end - published.value) > allowed for end in (band.low, band.high))

    def _band(self) -> Band | None:
        return None

    def _compare(self, result: ResultData) -> Comparison:
        """Compare a result, for a kind that has no band."""
        raise NotImplementedError

    def _compared_value(self, result: ResultData) -> Fraction:
        return self.published.in_same_unit(result, "observed")

    def _holds(self, band: Band, value: Fraction) -> bool:
        return band.holds(value)

    def _compare_with_band(self, band: Band, result: ResultData) -> Comparison:
        value = self._compared_value(result)
        held = self._holds(band, value)
        is_bare = self.data.get("of") != "ratio" and measured(result, "observed")[1] is None
        could_be_a_share = is_bare and self.published.unit == "%" and 0 < abs(value) <= 1
        if not held and could_be_a_share and band.holds(value * 100):
            raise RuleError(
                f"{result['observed']} looks like a proportion, but the claim is in %; write the % sign",
                "observed",
            )
        return Comparison(held, value)

    def _text(self, parameter: str) -> str | None:
        return cast("str | None", self.data.get(parameter))

    def _needed_text(self, parameter: str) -> str:
        if (text := self._text(parameter)) is None:
            raise RuleError(f"this {self.kind} check needs `{parameter}`", parameter)
        return text

    def _needed_published(self) -> Number:
        if self.published.number is None:
            raise RuleError(f"a {self.kind} check needs a published number", "published")
        return self.published.number

    def _measure(self, text: str, parameter: str) -> Fraction:
        unit, number = self.published.unit, number_in(text, parameter)
        if number.unit not in (None, unit):
            wanted = f"in {unit}" if unit else "bare"
            raise RuleError(f"`{parameter}` is in {number.unit}, but should be {wanted}", parameter)
        return number.value

    def _ordered(self, low: Fraction | None, high: Fraction | None) -> Band:
        first, second = self.parameters
        if low is None and high is None:
            raise RuleError(f"a {self.kind} check needs `{first}`, `{second}` or both")
        if low is not None and high is not None and low > high:
            raise RuleError(f"`{first}` is above `{second}`, so nothing could hold", first)
        return Band(low, high)


def _factor(text: str) -> str:
    return f"{decimal_text(share(text, 'ratio'))}×"


def _percent(text: str) -> str:
    return f"{decimal_text(share(text, 'rel') * 100)}%"


def _limits(floor: str | None, ceiling: str | None) -> str:
    if floor and ceiling:
        return f"from {floor} to {ceiling}"
    return f"at least {floor}" if floor else f"at most {ceiling}"


class _Near(Check):
    """A band around the published value."""

    def _band(self) -> Band:
        choices = [name for name in self.parameters if name != "of"]
        if sum(self.data.get(name) not in (None, False) for name in choices) != 1:
            raise RuleError(
                f"a {self.kind} check states its tolerance with exactly one of {', '.join(choices)}"
            )
        published = self._centre()
        if "rel" in self.data:
            if published.value == 0:
                raise RuleError("`rel` means nothing against a published 0; use `abs`", "rel")
            width = share(self.data["rel"], "rel") * abs(published.value)
        elif "abs" in self.data:
            width = self._measure(self.data["abs"], "abs")
            if width < 0:
                raise RuleError("`abs` cannot be negative", "abs")
        else:
            width = published.last_digit / 2
        return Band(published.value - width, published.value + width)

    def _centre(self) -> Number:
        return self._needed_published()

    def _nearness(self) -> str:
        if "rel" in self.data:
            return f"within {_percent(self.data['rel'])} of the published value"
        if "abs" in self.data:
            unit, distance = self.published.unit, decimal_text(parse_number(self.data["abs"]).value)
            points = f"{distance} percentage point{'' if distance == '1' else 's'}"
            return f"within {points if unit == '%' else with_unit(self.data['abs'], unit)} of the published value"
        return "equal to the published value as printed"


class PointCheck(_Near):
    label = "Point"
    means = "The observed value is within the stated distance of the published one."
    parameters = ("abs", "rel", "printed")

    def tolerance(self) -> str:
        return self._nearness()

    def name(self) -> str:
        return f"{_percent(self.data['rel'])} check" if "rel" in self.data else super().name()


class MagnitudeCheck(_Near):
    label = "Magnitude"
    means = "The gap or ratio to a baseline is near the published gap or ratio."
    parameters = ("of", "abs", "rel")
    needs_baseline = True

    def tolerance(self) -> str:
        return f"{self._gap()} {self._nearness()}"

    def held_words(self, subject: str, size: str, ratio: str | None) -> str:
        return f"for {subject}, the {self._gap()} was {size}, where the check accepts anything {self._nearness()}"

    def value_words(self, comparison: Comparison) -> str:
        return decimal_text(comparison.value or Fraction(0), 7)

    def _gap(self) -> str:
        return f"{'difference from' if self._needed_text('of') == 'difference' else 'ratio to'} the baseline"

    def _centre(self) -> Number:
        if self.data.get("of") not in ("difference", "ratio"):
            raise RuleError("a magnitude check needs `of: difference` or `of: ratio`", "of")
        published = self._needed_published()
        if self.data["of"] == "ratio" and published.unit not in (None, "×", "%"):
            raise RuleError(
                f"a ratio has no unit, but the published value is in {published.unit}", "published"
            )
        return published

    def _compared_value(self, result: ResultData) -> Fraction:
        if self.data["of"] == "difference":
            return super()._compared_value(result) - self.published.in_same_unit(result, "baseline")
        observed, baseline = _observed_and_baseline(result)
        if baseline == 0:
            raise RuleError("a ratio means nothing against a baseline of 0", "baseline")
        return observed / baseline * (100 if self.published.unit == "%" else 1)


class ThresholdCheck(Check):
    label = "Threshold"
    means = "The observed value clears a floor, a ceiling or both."
    parameters: ClassVar[tuple[str, ...]] = ("at_least", "at_most")

    def tolerance(self) -> str:
        floor, ceiling = (self._text(name) for name in self.parameters)
        unit = self.published.unit
        return _limits(floor and with_unit(floor, unit), ceiling and with_unit(ceiling, unit))

    def _band(self) -> Band:
        low, high = (self._bound(name) for name in self.parameters)
        return self._ordered(low, high)

    def _bound(self, parameter: str) -> Fraction | None:
        text = self._text(parameter)
        return None if text is None else self._measure(text, parameter)


class RangeCheck(ThresholdCheck):
    label = "Range"
    means = "The observed value lies inside an interval."
    parameters = ("low", "high")

    def _ordered(self, low: Fraction | None, high: Fraction | None) -> Band:
        if low is None or high is None:
            raise RuleError("a range check needs both `low` and `high`")
        return super()._ordered(low, high)


class RatioCheck(Check):
    label = "Ratio"
    means = "Observed divided by published is above 0 and clears a floor, a ceiling or both."
    parameters = ("at_least", "at_most")

    @property
    def is_sign_only(self) -> bool:
        return "at_most" not in self.data and share(self._needed_text("at_least"), "at_least") == 0

    def tolerance(self) -> str:
        if self.is_sign_only:
            return "the same sign as the published value"
        floor, ceiling = self._text("at_least"), self._text("at_most")
        return f"{_limits(floor and _factor(floor), ceiling and _factor(ceiling))} the published value"

    def name(self) -> str:
        if ("at_least" in self.data) == ("at_most" in self.data) or self.is_sign_only:
            return super().name()
        return f"{_factor(self.data.get('at_most') or self.data['at_least'])} check"

    def held_words(self, subject: str, size: str, ratio: str | None) -> str:
        if self.is_sign_only:
            return f"{subject} had the published sign, at {ratio} the published size"
        if "at_least" not in self.data:
            return f"{subject} was {size}, inside a {_factor(self.data['at_most'])} ceiling"
        if "at_most" not in self.data:
            return f"{subject} was {size}, above a {_factor(self.data['at_least'])} floor"
        return super().held_words(subject, size, ratio)

    def _band(self) -> Band:
        published = self._needed_published().value
        if published == 0:
            raise RuleError(
                "a ratio means nothing against a published 0; use a point check with `abs`", "kind"
            )
        floor = share(self.data["at_least"], "at_least") if "at_least" in self.data else None
        ceiling = share(self.data["at_most"], "at_most") if "at_most" in self.data else None
        self._ordered(floor, ceiling)
        if ceiling == 0:
            raise RuleError("a ratio must be above 0, so nothing could hold", "at_most")
        low, high = (None if factor is None else factor * published for factor in (floor, ceiling))
        return Band(low, high) if published > 0 else Band(high, low)

    def _holds(self, band: Band, value: Fraction) -> bool:
        return band.holds(value) and value / self._needed_published().value > 0


class DirectionCheck(Check):
    label = "Direction"
    means = "The observed value strictly beats a baseline measured in the same attempt."
    parameters = ("better",)
    needs_baseline = True
    published_may_be_words = True

    def tolerance(self) -> str:
        return f"strictly {self._needed_text('better')} than the baseline"

    def _band(self) -> None:
        if self.data.get("better") not in ("higher", "lower"):
            raise RuleError("a direction check needs `better: higher` or `better: lower`", "better")

    def _compare(self, result: ResultData) -> Comparison:
        observed, baseline = _observed_and_baseline(result)
        return Comparison(
            observed > baseline if self.data["better"] == "higher" else observed < baseline, observed
        )


class ReferenceCheck(Check):
    label = "Reference"
    means = "The observed value lies in the prediction interval of reference runs."
    parameters = ("values", "level", "min_rel")

    def tolerance(self) -> str:
        assert self.band is not None
        low, high = (decimal_text(end or Fraction(0), 7) for end in (self.band.low, self.band.high))
        level, runs = _percent(self.data.get("level", _DEFAULT_LEVEL)), len(self.data["values"])
        high = with_unit(high, self.published.unit)
        return f"from {low} to {high}, the {level} prediction interval of {runs} reference runs"

    def _band(self) -> Band:
        texts = self.data.get("values", [])
        if not 2 <= len(texts) <= MAX_REFERENCE_RUNS:
            raise RuleError(f"a reference check needs from 2 to {MAX_REFERENCE_RUNS} `values`", "values")
        level = share(self.data.get("level", _DEFAULT_LEVEL), "level")
        if not 0 < level <= Fraction(999_999, 1_000_000):
            raise RuleError("`level` lies above 0 and at most at 0.999999, such as 0.95", "level")
        values = [self._measure(text, "values") for text in texts]
        low, high = prediction_interval(values, level, share(self.data.get("min_rel", "0"), "min_rel"))
        if not low <= self._needed_published().value <= high:
            raise RuleError(
                f"the published value lies outside the reference runs' interval, {decimal_text(low, 7)} to "
                f"{decimal_text(high, 7)}, so these runs cannot stand in for it",
                "values",
            )
        return Band(low, high)


class ExactCheck(Check):
    label = "Exact"
    means = "The observed text equals the published text."
    reads = "text"

    def tolerance(self) -> str:
        return "the same text as published"

    def _band(self) -> None:
        if self.published.claim["published"] is None:
            raise RuleError("an exact check needs the published text", "published")

    def _compare(self, result: ResultData) -> Comparison:
        texts = (result["observed"], self.published.claim["published"] or "")
        observed, published = (unicodedata.normalize("NFC", text).split() for text in texts)
        return Comparison(observed == published)


class JudgedCheck(Check):
    label = "Judged"
    means = "A named judge says whether it held, and why. This cannot be recomputed."
    reads = "opinion"

    def tolerance(self) -> str:
        return "held in a named judge's opinion"

    def _compare(self, result: ResultData) -> Comparison:
        return Comparison(result["judged"] == "held")


CHECK_KINDS: CheckKinds = {
    "point": PointCheck,
    "threshold": ThresholdCheck,
    "range": RangeCheck,
    "ratio": RatioCheck,
    "direction": DirectionCheck,
    "magnitude": MagnitudeCheck,
    "reference": ReferenceCheck,
    "exact": ExactCheck,
    "judged": JudgedCheck,
}


class ClaimChecks(NamedTuple):
    """A claim's published value, and its checks on it."""

    published: Published
    main: Check | None
    stricter: list[Check]

    @property
    def all(self) -> list[Check]:
        return [self.main, *self.stricter] if self.main else self.stricter


def checks_of(claim: ClaimData, kinds: CheckKinds) -> ClaimChecks:
    """Make the checks that a claim describes. Raises RuleError for a kind that is not in the table."""

    def kind_of(check: CheckData) -> type[Check]:
        if check["kind"] not in kinds:
            raise RuleError(f"{check['kind']!r} is not a kind of check", "kind")
        return kinds[check["kind"]]

    main = claim["check"]
    published = Published(claim, kind_of(main) if main else None)
    stricter = [kind_of(check)(check, published) for check in claim["stricter"]]
    return ClaimChecks(published, kind_of(main)(main, published) if main else None, stricter)
