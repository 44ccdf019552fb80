"""The two checks whose tolerance comes from the uncertainties themselves: `significance` and `consistent`."""

from __future__ import annotations

from fractions import Fraction
from functools import cached_property

from reproledger.errors import RuleError
from reproledger.rules.v1.numbers import decimal_text, share
from reproledger.rules.v2.checks import Assessment, Check, compared
from reproledger.rules.v2.estimates import FEWEST_RUNS, Error, Estimate, margin
from reproledger.rules.v2.measurements import Measurement
from reproledger.rules.v2.record import Compared
from reproledger.rules.v2.values import UNLABELLED

_SMALLEST_ALPHA, _LARGEST_ALPHA = Fraction(1, 10**12), Fraction(1, 5)
_MOST_TIMES_THE_SD = 2
_LABEL_IT = "A bare `±` or bracket counts only once the claim says `uncertainty: se`, `sd` or `ci`"
_NEEDS_NOISE = (
    f"a replication must give its noise: `se`, `ci`, `sd` with `n`, or a correlation's `n`. {_LABEL_IT}"
)


class StatisticalCheck(Check):
    """A check that cannot be applied to a number without its uncertainty."""

    weighs_noise_itself = True

    def _published_estimate(self) -> Estimate:
        self._needed_published()
        assert self.published.estimate is not None
        return self.published.estimate


class SignificanceCheck(StatisticalCheck):
    label = "Significance"
    means = "The observed effect has the published sign, and is statistically significant."
    parameters = ("alpha",)

    @cached_property
    def alpha(self) -> Fraction:
        alpha = share(self.data.get("alpha", "0.05"), "alpha")
        if not _SMALLEST_ALPHA <= alpha <= _LARGEST_ALPHA:
            raise RuleError("`alpha` lies from 1e-12 to 0.2, such as 0.05", "alpha")
        return alpha

    def tolerance(self) -> str:
        return f"the published sign, and significant at {decimal_text(self.alpha * 100)}%"

    def is_significant(self, estimate: Estimate, by_runs: bool = True) -> bool | None:
        """Test an estimate by its p value, else by its interval, else by its standard error. None if none can tell."""
        if p := estimate.written.p:
            if p.high is not None and p.high <= self.alpha:
                return True
            if p.low is not None and p.low > self.alpha:
                return False
        ends, none = estimate.stated_interval, estimate.scale.no_effect
        # An end that is printed as exactly no effect may have been rounded from either side.
        if ends and estimate.written.level == 1 - self.alpha and none not in ends:
            return not ends[0] < none < ends[1]
        # Runs that all give the same value say nothing of chance.
        error = estimate.sampling_error or (estimate.run_error if by_runs and estimate.run_variance else None)
        return abs(estimate.centre) > margin([error], 1 - self.alpha) if error else None

    @property
    def published_fails(self) -> bool:
        """Whether the paper's own value is not significant, so that no result can be held against it."""
        return self.is_significant(self._published_estimate()) is False

    def _band(self) -> None:
        _ = self.alpha
        if self._published_estimate().centre == 0:
            raise RuleError("the published value is no effect at all, so it has no sign to test", "published")

    def _could_be_chance(self, found: Measurement) -> bool:
        """Whether noise may be why a result is not significant with the published sign."""
        published, observed = self._published_estimate(), found.observed
        noise, sign = observed.noise_error(found.is_replication), 1 if published.centre > 0 else -1
        if noise is None:
            return False
        if found.is_replication or not (observed.sampling_error or observed.written.p):
            shortfall = sign * (published.centre - observed.centre)
            return shortfall <= margin([published.noise_error(found.is_replication), noise])
        # With the paper's own data the standard error is given, and only other runs could move the estimate.
        needed = margin([observed.sampling_error], 1 - self.alpha) if observed.sampling_error else None
        return needed is not None and sign * observed.centre + margin([noise]) > needed

    def _compare_estimate(self, found: Measurement) -> Assessment:
        published, observed = self._published_estimate(), found.observed
        value, noise = (
            self.published.in_same_unit(found.plain, "observed"),
            observed.noise(found.is_replication),
        )
        if found.is_replication and noise is None:
            raise RuleError(_NEEDS_NOISE, "observed")
        # Where the test is over a sample, the spread of runs on the same data cannot stand in for it.
        is_over_a_sample = published.sampling_error or any(
            side.written.p or UNLABELLED in side.written.spreads for side in (published, observed)
        )
        by_runs = not is_over_a_sample or (found.is_replication and not observed.seeds)
        is_significant = self.is_significant(observed, by_runs)
        if is_significant is None and observed.written.p is None:
            or_runs = ", or three runs that differ" if by_runs else ""
            raise RuleError(f"a significance check needs `p`, `se` or `ci`{or_runs}. {_LABEL_IT}", "observed")

        def gives(comparison: Compared, why: str | None = None) -> Assessment:
            return compared(comparison, value, None, noise, why)

        has_sign = observed.centre * published.centre > 0
        failure = (
            "the result is not significant" if has_sign else "the result does not have the published sign"
        )
        if has_sign and is_significant:
            return gives("held")
        if has_sign and is_significant is None:
            return gives(
                "undetermined",
                "its p value is a bound or a span, which does not say whether it is significant",
            )
        if self.published_fails:
            return gives("undetermined", f"{failure}, but the published value is not significant either")
        if self._could_be_chance(found):
            return gives(
                "undetermined", f"{failure}, but it is too imprecise to rule out the published effect"
            )
        return gives(
            "missed", f"{failure}, and that is more than its noise can explain" if noise else failure
        )


class ConsistentCheck(StatisticalCheck):
    label = "Consistent"
    means = "The observed and published values differ by no more than their uncertainties allow, at 95%."
    needs_the_sign = True

    def tolerance(self) -> str:
        return "as near to the published value as chance allows, at 95%"

    def _band(self) -> None:
        if not (self._published_estimate().sampling_error or self._published_runs()):
            raise RuleError(
                "a consistent check needs the published uncertainty: `se`, `ci`, an `sd` above 0 with an `n` from 2, "
                f"or a correlation's `n`. {_LABEL_IT}",
                "published",
            )

    def _published_runs(self) -> tuple[Fraction, int] | None:
        """The variance of the paper's runs, and its degrees of freedom."""
        published = self._published_estimate()
        variance, runs = published.run_variance, published.runs or 0
        return (variance, runs - 1) if variance and runs > 1 else None

    def _borrowed_margin(self, observed: Estimate, variance: Fraction, freedom: int) -> Fraction:
        """The margin if the result's runs spread as the paper's did."""
        errors = (side.error_over_runs(variance, freedom) for side in (self._published_estimate(), observed))
        return margin([Error(sum((error.variance for error in errors), Fraction(0)), freedom)])

    def _margins(self, found: Measurement) -> list[Fraction]:
        """One margin or, where a reproduction gives its own spread, two. It must hold by both, or miss by both."""
        published, observed, runs = self._published_estimate(), found.observed, self._published_runs()
        their_error = published.error_over_runs(*runs) if runs else None
        if found.is_replication and (noise := observed.noise_error(True)):
            return [margin([published.sampling_error or their_error, noise])]
        if runs is None:
            lacks_sd = (
                "a reproduction has the paper's own data, so this check needs the published `sd` and `n`"
            )
            raise RuleError(
                _NEEDS_NOISE if found.is_replication else f"{lacks_sd}; else use a point check", "observed"
            )
        # The borrowed margin ignores the result's own spread, so a larger one cannot buy a hold.
        own = [margin([their_error, observed.run_error])] if observed.run_error else []
        return [self._borrowed_margin(observed, *runs), *own]

    def _compare_estimate(self, found: Measurement) -> Assessment:
        published, margins = self._published_estimate(), self._margins(found)
        value, noise = (
            self.published.in_same_unit(found.plain, "observed"),
            found.observed.noise(found.is_replication),
        )
        gap = abs(found.observed.centre - published.centre)
        if gap > max(margins):
            return compared("missed", value, published.around(max(margins)), noise)
        if gap > min(margins):
            why = "the result is near enough by the spread of one side's runs, but not by the other's"
            return compared("undetermined", value, published.around(min(margins)), noise, why)
        return compared("held", value, published.around(min(margins)), noise)

    def _at_best(self, one: Assessment, found: Measurement) -> Assessment:
        runs, observed = self._published_runs(), found.observed
        if one.verdict != "held" or found.is_replication or runs is None:
            return one
        if observed.run_variance is None and (observed.runs or 1) >= FEWEST_RUNS:
            return one.undetermined("the result is of several runs, and leaves out their spread")
        if observed.run_variance is not None and observed.runs is None:
            return one.undetermined("the result gives a spread, and leaves out the number of its runs")
        if (observed.run_variance or 0) > _MOST_TIMES_THE_SD**2 * runs[0]:
            return one.undetermined(
                "the result passed its check, but its runs spread over twice as much as the paper's"
            )
        return one
