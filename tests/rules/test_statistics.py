"""The statistics of rules 2, against SciPy and in simulation."""

import decimal
import math
import random
from collections import Counter
from fractions import Fraction
from statistics import mean, stdev

import pytest
from scipy import stats

from reproledger.rules.v2.distributions import critical_value
from reproledger.rules.v2.estimates import Error, margin
from tests.support.records import judged

NEAR = {"kind": "point", "abs": "0.1"}


def runs(chance, centre, sd, count):
    return [chance.gauss(centre, sd) for _ in range(count)]


def summed_up(values):
    return f"{mean(values):.12f}" + (
        f" (SD {stdev(values):.12f}, n = {len(values)})" if len(values) > 1 else ""
    )


def ends(band):
    return pytest.approx((float(band.low), float(band.high)), abs=1e-8)


def test_critical_values_agree_with_scipy():
    chance = random.Random(1)
    for _ in range(150):
        alpha = chance.choice([0.2, 0.05, 0.05, 0.01, 0.001, 5e-8])
        freedom = chance.choice([chance.randint(1, 30), 1 + 10 ** chance.uniform(-2, 9)])
        level = 1 - Fraction(str(alpha))
        assert critical_value(level, Fraction(freedom)) == pytest.approx(
            stats.t.isf(alpha / 2, freedom), rel=1e-9
        )
        assert critical_value(level) == pytest.approx(stats.norm.isf(alpha / 2), rel=1e-11)


def test_no_setting_of_the_process_changes_a_digit():
    errors = [Error(Fraction(2, 7), 4), Error(Fraction(1, 3), 6)]
    usual = margin(errors)
    critical_value.cache_clear()
    with decimal.localcontext(prec=5, rounding=decimal.ROUND_UP):
        assert margin(errors) == usual


def test_the_noise_of_runs_is_students_interval():
    chance = random.Random(2)
    for _ in range(50):
        values = runs(chance, 5, 1, chance.randint(3, 40))
        noise = judged({"published": "5", "check": NEAR}, summed_up(values)).comparison.noise
        assert stats.t.interval(0.95, len(values) - 1, mean(values), stats.sem(values)) == ends(noise)


def test_the_noise_of_a_correlation_is_fishers_interval():
    chance = random.Random(3)
    for _ in range(50):
        count = chance.randint(4, 200)
        found = stats.pearsonr(runs(chance, 0, 1, count), runs(chance, 0, 1, count))
        claim = {"published": "0.3", "scale": "correlation", "check": NEAR}
        noise = judged(claim, f"{found.statistic:.12f}, n = {count}", "replication").comparison.noise
        assert tuple(found.confidence_interval()) == ends(noise)


def test_direction_is_welchs_test():
    chance, seen = random.Random(4), Counter()
    for _ in range(100):
        ours = runs(chance, chance.uniform(-2, 2), chance.uniform(0.2, 2), chance.randint(3, 12))
        theirs = runs(chance, 0, 1, chance.randint(3, 12))
        claim = {"check": {"kind": "direction", "better": "higher"}}
        made = judged(claim, {"observed": summed_up(ours), "baseline": summed_up(theirs)})
        test = stats.ttest_ind(ours, theirs, equal_var=False)
        assert tuple(end + mean(theirs) for end in test.confidence_interval()) == ends(made.comparison.noise)
        assert made.verdict == (
            "undetermined" if test.pvalue > 0.05 else "held" if test.statistic > 0 else "missed"
        )
        seen[made.verdict] += 1
    assert min(seen["held"], seen["missed"], seen["undetermined"]) > 10


@pytest.mark.parametrize("kind", ["replication", "reproduction"])
def test_consistent_never_contradicts_welchs_test(kind):
    chance, seen = random.Random(5), Counter()
    for _ in range(100):
        ours = runs(chance, chance.uniform(-3, 3), chance.uniform(0.5, 1.5), chance.randint(3, 12))
        theirs = runs(chance, 0, 1, chance.randint(3, 12))
        verdict = judged(
            {"published": summed_up(theirs), "check": {"kind": "consistent"}}, summed_up(ours), kind
        ).verdict
        welch = "held" if stats.ttest_ind(ours, theirs, equal_var=False).pvalue > 0.05 else "missed"
        assert verdict in ((welch, "undetermined") if kind == "reproduction" else (welch,))
        seen[verdict] += 1
    assert min(seen["held"], seen["missed"]) > 25


def miss_rate(make, trials, seed):
    chance = random.Random(seed)
    return sum(judged(*make(chance)).verdict == "missed" for _ in range(trials)) / trials


def about_5_percent(trials):
    """5%, and the two standard errors that a simulation of this size may add."""
    return 0.05 + 2 * math.sqrt(0.05 * 0.95 / trials)


@pytest.mark.parametrize("trials", [150, pytest.param(2000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("check", ["consistent", "significance"])
@pytest.mark.parametrize(("theirs", "ours"), [(3, 3), (5, 3), (3, 10), (10, 10)])
def test_a_true_claim_over_runs_is_seldom_missed(check, theirs, ours, trials):
    def make(chance):
        claim = {"published": summed_up(runs(chance, 1, 1, theirs)), "check": {"kind": check}}
        return claim, summed_up(runs(chance, 1, 1, ours))

    assert miss_rate(make, trials, 6) <= about_5_percent(trials)


@pytest.mark.parametrize("trials", [150, pytest.param(2000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("check", ["consistent", "significance"])
@pytest.mark.parametrize("se", [0.05, 0.2, 0.6])
def test_a_true_effect_is_seldom_missed_by_a_replication(check, se, trials):
    def make(chance):
        claim = {"published": f"{chance.gauss(0.5, 0.15):.9f} (SE 0.15)", "check": {"kind": check}}
        return claim, f"{chance.gauss(0.5, se):.9f} (SE {se})", "replication"

    assert miss_rate(make, trials, 7) <= about_5_percent(trials)


@pytest.mark.parametrize(
    "check",
    [NEAR, {"kind": "point", "printed": True}, {"kind": "consistent"}, {"kind": "significance"}],
    ids=str,
)
def test_neither_more_noise_nor_silence_turns_a_reproductions_miss_into_a_hold(check):
    chance, misses = random.Random(8), 0
    for _ in range(80):
        claim = {"published": f"2.0 (SD 0.5, n = {chance.randint(3, 9)})", "check": check}
        claim |= chance.choice([{}, {}, {"better": "higher"}, {"effect": True}])
        value, sd, count = (
            chance.choice([2, round(chance.uniform(-1, 4), 2)]),
            chance.uniform(0.05, 1),
            chance.randint(3, 9),
        )
        first = judged(claim, f"{value} (SD {sd:.3f}, n = {count})")
        if first.verdict != "missed":
            continue
        misses += 1
        others = [f"{value} (SD {sd * factor:.3f}, n = {count})" for factor in (1.3, 2, 4, 20)]
        others += [] if check["kind"] == "significance" else [f"{value}, n = {count}"]
        assert "held" not in {judged(claim, other).verdict for other in others}, (claim, value, sd, count)
    assert misses > 5
