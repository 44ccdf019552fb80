"""The prediction interval of reference runs, in decimal arithmetic so that every machine agrees."""

from __future__ import annotations

from decimal import Context, Decimal, localcontext
from fractions import Fraction
from functools import lru_cache

_PRECISION = Context(prec=40)


def _as_decimal(value: Fraction) -> Decimal:
    return Decimal(value.numerator) / Decimal(value.denominator)


def _arctan(x: Decimal) -> Decimal:
    halvings = 6
    for _ in range(halvings):
        x /= 1 + (1 + x * x).sqrt()
    return sum(((-x * x) ** k * x / (2 * k + 1) for k in range(1, 14)), x) * (1 << halvings)


def _central_mass(t: Decimal, freedom: int) -> Decimal:
    """P(|T| <= t), by the finite series for whole degrees of freedom (Abramowitz and Stegun, 26.7)."""
    cos_squared = freedom / (freedom + t * t)
    sine = (1 - cos_squared).sqrt()
    term, series = Decimal(1), Decimal(0)
    for k in range(freedom % 2, freedom - 1, 2):
        series += term
        term *= cos_squared * (k + 1) / (k + 2)
    if freedom % 2 == 0:
        return sine * series
    angle = _arctan(t / Decimal(freedom).sqrt())
    return (angle + sine * cos_squared.sqrt() * series) / (2 * _arctan(Decimal(1)))


@lru_cache(maxsize=256)
def student_t(level: Fraction, freedom: int) -> Decimal:
    """Find the two-sided critical value of Student's t by bisection, to 12 decimals."""
    with localcontext(_PRECISION):
        target, low, high = _as_decimal(level), Decimal(0), Decimal(10**7)
        for _ in range(80):
            middle = (low + high) / 2
            low, high = (middle, high) if _central_mass(middle, freedom) < target else (low, middle)
        return high.quantize(Decimal("1e-12"))


def prediction_interval(
    values: list[Fraction], level: Fraction, min_rel: Fraction
) -> tuple[Fraction, Fraction]:
    """Compute where one more run should fall: m ± max(t × s × sqrt(1 + 1/n), min_rel × |m|)."""
    count = len(values)
    mean = sum(values, Fraction(0)) / count
    variance = sum(((value - mean) ** 2 for value in values), Fraction(0)) / (count - 1)
    with localcontext(_PRECISION):
        spread = student_t(level, count - 1) * _as_decimal(variance * (count + 1) / count).sqrt()
    half_width = max(Fraction(spread), min_rel * abs(mean))
    return mean - half_width, mean + half_width
