"""A claim and its numbers in words, for a reader who knows neither the ledger nor its ids."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import ROUND_HALF_EVEN, Context, Decimal
from fractions import Fraction

from reproledger.rules.v1.checks import measured
from reproledger.rules.v1.claims import JudgedClaim
from reproledger.rules.v1.numbers import decimal_text, with_unit
from reproledger.rules.v1.phrases import published_words, result_words
from reproledger.rules.v1.record import ClaimData

_LONGEST_NAME = 80
_DIGITS_WITHOUT_A_PUBLISHED_VALUE = 4
_MOST_DIGITS = 15


def listed(items: Sequence[str]) -> str:
    """Join words as prose does: `a, b and c`."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def were(count: int) -> str:
    """Give the form of `to be` that follows a count."""
    return "was" if count == 1 else "were"


def shortened(text: str, longest: int) -> str:
    """Cut a long text at the end of a word."""
    if len(text) <= longest:
        return text
    return text[:longest].rsplit(" ", 1)[0].rstrip(" ,;:(") + "…"


def claim_name(claim: ClaimData) -> str:
    """Name a claim inside a sentence by its own words or, failing those, by its place or its value."""
    if words := claim["text"] or claim["quote"]:
        return f"“{shortened(words.removesuffix('.'), _LONGEST_NAME)}”"
    if claim["where"]:
        return f"the claim in {shortened(claim['where'], _LONGEST_NAME)}"
    published = published_words(claim)
    return f"the claim published as {shortened(published, _LONGEST_NAME)}" if published else "one claim"


def _rounded(value: Fraction, digits: int) -> str:
    """Unlike `decimal_text`, this keeps the zeros at the end, which show the precision."""
    context = Context(prec=digits, rounding=ROUND_HALF_EVEN)
    rounded = context.divide(Decimal(value.numerator), Decimal(value.denominator))
    return f"{rounded:f}" if -5 < rounded.adjusted() < _MOST_DIGITS else decimal_text(value, digits)


def _leading_place(value: Fraction) -> int:
    """The power of ten of a value's first digit."""
    return Context().divide(Decimal(value.numerator), Decimal(value.denominator)).adjusted()


def compared_words(judged: JudgedClaim) -> str | None:
    """Write the value that the check looked at, to one digit more than the paper printed.

    It takes more digits where fewer would fall on the other side of a bound.
    """
    check, published = judged.checks.main, judged.checks.published
    value = judged.comparison.value if judged.comparison else None
    if check is None or value is None:
        return result_words(judged.claim, judged.result)
    digits = _DIGITS_WITHOUT_A_PUBLISHED_VALUE
    if published.number and check.band:
        digits = _leading_place(value) - _leading_place(published.number.last_digit) + 2
    digits = min(max(digits, 2), _MOST_DIGITS)
    bands = [other.band for other in judged.checks.all if other.band]
    while digits < _MOST_DIGITS and any(
        band.holds(Fraction(_rounded(value, digits))) != band.holds(value) for band in bands
    ):
        digits += 1
    return with_unit(_rounded(value, digits), published.unit or judged.result.get("unit"))


def _against_baseline(judged: JudgedClaim) -> str:
    (observed, unit), (baseline, _) = measured(judged.result, "observed"), measured(judged.result, "baseline")
    digits, unit = _DIGITS_WITHOUT_A_PUBLISHED_VALUE, unit or judged.checks.published.unit
    while (
        observed != baseline
        and digits < _MOST_DIGITS
        and _rounded(observed, digits) == _rounded(baseline, digits)
    ):
        digits += 1
    ours, theirs = (with_unit(_rounded(value, digits), unit) for value in (observed, baseline))
    return f"{ours} against a baseline of {theirs}"


def result_against_published(judged: JudgedClaim) -> str | None:
    """Write a result beside what it was compared with: `77.5% against a published 95%`."""
    value, published = compared_words(judged), published_words(judged.claim)
    if value is None:
        return None
    if judged.checks.main and judged.checks.main.kind == "direction":
        return _against_baseline(judged)
    return f"{value} against a published {published}" if published else value
