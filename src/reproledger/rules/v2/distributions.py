"""Critical values of the normal distribution and of Student's t, and the functions that statistics need.

Everything is worked out in decimal arithmetic at 40 digits, where each step is correctly rounded. So every machine
gives the same digits, which binary floating point does not promise.
"""

from __future__ import annotations

from collections.abc import Callable
from decimal import ROUND_HALF_EVEN, Context, Decimal, localcontext
from fractions import Fraction
from functools import lru_cache

_CONTEXT = Context(prec=40, rounding=ROUND_HALF_EVEN, Emin=-999_999, Emax=999_999)
_PI = Decimal("3.141592653589793238462643383279502884197")
_HALF = Decimal("0.5")
_NEGLIGIBLE = Decimal("1e-36")
_LAST_PLACE = Decimal("1e-12")
_LARGEST_EXPONENT = Fraction(690)
# B(2k) / (2k (2k - 1)), from the Bernoulli numbers. From 40 up, the next term of Stirling's series is below 1e-28.
_STIRLING = ((1, 12), (-1, 360), (1, 1260), (-1, 1680), (1, 1188), (-691, 360360), (1, 156), (-3617, 122400))
_STIRLING_FROM = 40

HALF_PI = Fraction(_PI) / 2


def _decimal(value: Fraction) -> Decimal:
    return _CONTEXT.divide(Decimal(value.numerator), Decimal(value.denominator))


def sqrt(value: Fraction) -> Fraction:
    """Take a square root."""
    return Fraction(_CONTEXT.sqrt(_decimal(value)))


def ln(value: Fraction) -> Fraction:
    """Take a natural logarithm."""
    return Fraction(_CONTEXT.ln(_decimal(value)))


def exp(value: Fraction) -> Fraction:
    """Raise e to a power. The result stops near 1e±300, as values do."""
    return Fraction(_CONTEXT.exp(_decimal(max(-_LARGEST_EXPONENT, min(value, _LARGEST_EXPONENT)))))


def _ln_gamma(x: Decimal) -> Decimal:
    shift = Decimal(1)
    while x < _STIRLING_FROM:
        shift, x = shift * x, x + 1
    series = sum(top / (bottom * x ** (2 * k + 1)) for k, (top, bottom) in enumerate(_STIRLING))
    return (x - _HALF) * x.ln() - x + (2 * _PI).ln() / 2 + series - shift.ln()


def _series(ratio: Callable[[int], Decimal]) -> Decimal:
    """Sum positive terms from 1, each being the one before it times `ratio(k)`."""
    term, total, k = Decimal(1), Decimal(0), 0
    while term > total * _NEGLIGIBLE:
        term, total, k = term * ratio(k), total + term, k + 1
    return total


def _normal(z: Decimal) -> tuple[Decimal, Decimal]:
    """P(|Z| <= z) and its slope (Abramowitz and Stegun, 26.2.11)."""
    slope = 2 * (-z * z / 2).exp() / (2 * _PI).sqrt()
    return slope * z * _series(lambda k: z * z / (2 * k + 3)), slope


def _student(freedom: Decimal) -> Callable[[Decimal], tuple[Decimal, Decimal]]:
    """P(|T| <= t) and its slope, by the series of the incomplete beta function (DLMF, 8.17.8)."""
    half = freedom / 2
    peak = 2 * (_ln_gamma(half + _HALF) - _ln_gamma(half)).exp() / (_PI * freedom).sqrt()

    def mass_and_slope(t: Decimal) -> tuple[Decimal, Decimal]:
        x = t * t / (freedom + t * t)
        slope = peak * ((half + _HALF) * (1 - x).ln()).exp()
        if x <= _HALF:
            return slope * t * _series(lambda k: x * (half + _HALF + k) / (1 + _HALF + k)), slope
        return 1 - slope * t / freedom * _series(
            lambda k: (1 - x) * (half + _HALF + k) / (half + 1 + k)
        ), slope

    return mass_and_slope


@lru_cache(maxsize=4096)
def critical_value(level: Fraction, freedom: Fraction | None = None) -> Fraction:
    """Find the two-sided critical value of Student's t or, with no degrees of freedom, of z. It has 12 decimals."""
    with localcontext(_CONTEXT):
        mass_and_slope = _normal if freedom is None else _student(_decimal(freedom))
        target, value, step = _decimal(level), Decimal(0), Decimal(1)
        # The mass is concave, so Newton's method climbs from 0 and never overshoots.
        while step > _LAST_PLACE * _LAST_PLACE.sqrt() * (1 + value):
            mass, slope = mass_and_slope(value)
            step = (target - mass) / slope
            value += step
        return Fraction(value.quantize(_LAST_PLACE))
