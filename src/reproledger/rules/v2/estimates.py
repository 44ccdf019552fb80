"""An estimate's standard error and noise, on the scale that its claim names.

A result's noise is its 95% interval: how far it would move if the attempt were made again. With the paper's own data
only the runs differ, so a standard error is part of the result. With new data the sample differs too.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from reproledger.rules.v1.checks import Band
from reproledger.rules.v2.distributions import HALF_PI, critical_value, exp, ln, sqrt
from reproledger.rules.v2.values import USUAL_LEVEL, Value

FEWEST_RUNS = 3
"""With fewer, a standard deviation says too little to be taken as noise."""


class Scale(NamedTuple):
    """A way to stretch values so that their errors are about normal. No effect is always 0 on it."""

    no_effect: Fraction
    forward: Callable[[Fraction], Fraction]
    back: Callable[[Fraction], Fraction]
    slope: Callable[[Fraction], Fraction]
    """How much `forward` stretches near a value."""
    refusal: Callable[[Fraction], str | None]


SCALES: Mapping[str | None, Scale] = {
    None: Scale(Fraction(0), lambda x: x, lambda x: x, lambda x: Fraction(1), lambda x: None),
    "ratio": Scale(
        Fraction(1), ln, exp, lambda x: 1 / x, lambda x: None if x > 0 else "a ratio lies above 0"
    ),
    "correlation": Scale(
        Fraction(0),
        lambda r: ln((1 + r) / (1 - r)) / 2,
        lambda z: 1 - 2 / (exp(2 * z) + 1),
        lambda r: 1 / (1 - r * r),
        lambda r: None if -1 < r < 1 else "a correlation lies between -1 and 1",
    ),
}


class Error(NamedTuple):
    """A standard error, squared."""

    variance: Fraction
    freedom: int | None = None
    """None if it is taken as known, so that the normal distribution applies."""

    def times(self, factor: Fraction) -> Error:
        """Give the error of the value multiplied by a factor."""
        return Error(self.variance * factor * factor, self.freedom)


def margin(errors: Sequence[Error | None], level: Fraction = USUAL_LEVEL) -> Fraction:
    """Compute half the width of the interval of a sum or a difference, with Welch's degrees of freedom."""
    known = [error for error in errors if error]
    variance = sum((error.variance for error in known), Fraction(0))
    shares = sum(error.variance**2 / error.freedom for error in known if error.freedom)
    # From here on, t and z agree to 10 decimals.
    is_normal = not shares or variance**2 / shares > 10**12
    return critical_value(level, None if is_normal else variance**2 / shares) * sqrt(variance)


def sample_variance(values: Sequence[Fraction]) -> Fraction:
    """Compute the variance of two or more values, dividing by n - 1."""
    mean = sum(values, Fraction(0)) / len(values)
    return sum(((value - mean) ** 2 for value in values), Fraction(0)) / (len(values) - 1)


@dataclass(frozen=True)
class Estimate:
    """A published or an observed value, with what is known of its precision."""

    value: Fraction
    written: Value
    scale: Scale
    seeds: Mapping[str | None, Fraction] = field(default_factory=dict)
    """The values that it was made from, if a log has several."""
    is_median: bool = False
    written_by_seed: tuple[Value, ...] = ()

    @cached_property
    def centre(self) -> Fraction:
        """The value on its scale."""
        return self.scale.forward(self.value)

    @property
    def runs(self) -> int | None:
        return self.written.n

    @cached_property
    def run_variance(self) -> Fraction | None:
        """The variance from run to run, on the scale."""
        sd = self.written.spreads.get("sd")
        return (sd.value * self.scale.slope(self.value)) ** 2 if sd else None

    def error_over_runs(self, variance: Fraction, freedom: int) -> Error:
        """Give the error that this many runs would have with some variance. A median's is larger than a mean's."""
        return Error(variance / (self.runs or 1) * (HALF_PI if self.is_median else 1), freedom)

    @property
    def run_error(self) -> Error | None:
        if self.run_variance is None or (self.runs or 0) < FEWEST_RUNS:
            return None
        return self.error_over_runs(self.run_variance, (self.runs or 0) - 1)

    @property
    def stated_interval(self) -> tuple[Fraction, Fraction] | None:
        if ends := self.written.interval:
            return ends[0].value, ends[1].value
        half = self.written.spreads.get("ci")
        return (self.value - half.value, self.value + half.value) if half else None

    @cached_property
    def sampling_error(self) -> Error | None:
        """From `se`, else from an interval, else from the size of a correlation's sample."""
        written = self.written
        if se := written.spreads.get("se"):
            return Error(se.value**2)
        if ends := self.stated_interval:
            width = self.scale.forward(ends[1]) - self.scale.forward(ends[0])
            return Error((width / 2 / critical_value(written.level)) ** 2)
        if self.scale is SCALES["correlation"] and self.run_variance is None and (written.n or 0) > 3:
            return Error(Fraction(1, (written.n or 0) - 3))
        return None

    def noise_error(self, is_replication: bool) -> Error | None:
        """Give the error that its noise comes from."""
        return (self.sampling_error if is_replication else None) or self.run_error

    def noise(self, is_replication: bool) -> Band | None:
        """Give its 95% interval, if it has noise."""
        if is_replication and self.written.level == USUAL_LEVEL and (ends := self.stated_interval):
            return Band(*ends)
        error = self.noise_error(is_replication)
        return self.around(margin([error])) if error else None

    def around(self, distance: Fraction) -> Band:
        """Give the values that lie within a distance on the scale."""
        if not distance:
            return Band(self.value, self.value)
        return Band(self.scale.back(self.centre - distance), self.scale.back(self.centre + distance))


def gap_margin(
    observed: Estimate, baseline: Estimate, is_replication: bool, of_ratio: bool
) -> Fraction | None:
    """Compute half the width of the 95% interval of a difference or a ratio. None if neither side has noise."""
    # To first order, a ratio moves as a weighted difference does.
    weights = (
        (1 / baseline.value, observed.value / baseline.value**2) if of_ratio else (Fraction(1), Fraction(1))
    )
    if len(observed.seeds) >= FEWEST_RUNS and observed.seeds.keys() == baseline.seeds.keys():
        gaps = [
            weights[0] * value - weights[1] * baseline.seeds[seed] for seed, value in observed.seeds.items()
        ]
        return margin([observed.error_over_runs(sample_variance(gaps), len(gaps) - 1)])
    errors = (side.noise_error(is_replication) for side in (observed, baseline))
    weighted = [error.times(weight) for error, weight in zip(errors, weights) if error]
    return margin(weighted) if weighted else None
