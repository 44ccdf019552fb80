"""Numbers as papers print them, read exactly."""

from __future__ import annotations

import re
from dataclasses import dataclass
from decimal import Context, Decimal
from fractions import Fraction
from functools import lru_cache

from reproledger.errors import RuleError
from reproledger.rules.v1.limits import MAX_EXPONENT, MAX_NUMBER_CHARS


@dataclass(frozen=True)
class Number:
    """A number as it was written: its exact value, its unit and its precision."""

    value: Fraction
    unit: str | None
    last_digit: Fraction
    """The place value of the last digit written: 1/100 for `0.50`."""
    uncertainty: Fraction | None = None


_LARGEST = Fraction(10) ** MAX_EXPONENT
_SMALLEST = 1 / _LARGEST


_SPELLINGS = str.maketrans(
    dict.fromkeys("\u2212\u2013\u2010\u2011", "-") | dict.fromkeys("\u00a0\u2009\u202f\u2007\t", " ")
)
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789-+")
_RAISED_POWER = re.compile("(?<=10)[⁻⁺]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_DIGITS = r"(?:[0-9]{1,3}(?:\ [0-9]{3})+(?![0-9])(?:[.,][0-9]+)?|[0-9]+(?:[.,][0-9]+)*\.?|\.[0-9]+)"
_POWER = r"(?:[eE]|\ ?[×x*·]\ ?10(?:\^|\*\*|(?=-)))[{(]?[-+]?[0-9]+[})]?"
_PLUS_MINUS = r"(?:±|\+/-|\+-)"
_NUMBER = re.compile(
    rf"""(?P<open>\()?(?P<sign>[-+])?(?P<currency>[$€£])?(?P<digits>{_DIGITS})
    (?:\((?P<in_last_digits>[0-9]+)\))?(?P<power>{_POWER})?(?P<percent>\ ?%)?
    (?:\ ?{_PLUS_MINUS}\ ?(?P<spread>{_DIGITS})(?P<spread_power>{_POWER})?
      |\ ?\({_PLUS_MINUS}?\ ?(?P<bracketed>{_DIGITS})%?\))?
    (?(open)\)(?P<outer_power>{_POWER})?)\ ?(?P<unit>.*)""",
    re.VERBOSE,
)
_PLAIN_DECIMAL = re.compile(r"(-?[0-9]+)(?:\.([0-9]+))?")
_UNIT = re.compile(r"(?:[^\W\d_]|[%‰°×$€£/])(?:[^\s,;=<>±()]| (?=[^\W\d_]))*")
_LOST_POWER = re.compile(r"[eEdD][-+]?[0-9]*|[×x][0-9].*")
_NOT_FINITE = re.compile(r"[-+]?(?:\.?nan|\.?inf|infinity|∞)", re.IGNORECASE)


def unit_key(unit: str | None) -> str | None:
    """Reduce a unit to its one spelling. Units are never converted."""
    if not unit:
        return None
    unit = " ".join(unit.replace("\u00b5", "\u03bc").split())
    return {"x": "×", "percent": "%", "per cent": "%"}.get(unit, unit)


def _plain_digits(digits: str, whole_text: str) -> str:
    digits = digits.replace(" ", "")
    if re.fullmatch(r"[1-9][0-9]{0,2},[0-9]{3}", digits):
        raise RuleError(
            f"the comma in {whole_text!r} could be a thousands separator or a decimal comma; "
            f"write {digits.replace(',', '')} or {digits.replace(',', '.')}"
        )
    if re.fullmatch(r"[0-9]*\.?[0-9]*", digits):
        return digits
    if re.fullmatch(r"[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]*)?", digits):
        return digits.replace(",", "")
    if re.fullmatch(r"([0-9]+|[1-9][0-9]{0,2}(\.[0-9]{3})+),[0-9]+", digits):
        return digits.replace(".", "").replace(",", ".")
    raise RuleError(f"{whole_text!r} is not a number: its commas and points fit no way of grouping digits")


def _digits_and_place(digits: str, whole_text: str) -> tuple[int, Fraction]:
    whole, _, decimals = _plain_digits(digits, whole_text).partition(".")
    return int(whole + decimals), Fraction(1, 10 ** len(decimals))


def _scale(power: str | None, whole_text: str) -> Fraction:
    if power is None:
        return Fraction(1)
    exponent = int(re.findall(r"[-+]?[0-9]+", power)[-1])
    if abs(exponent) > MAX_EXPONENT:
        raise RuleError(f"{whole_text!r} has an exponent beyond ±{MAX_EXPONENT}")
    return Fraction(10) ** exponent


def _unit_of(match: re.Match[str], whole_text: str) -> str | None:
    rest = match["unit"]
    if rest and (not _UNIT.fullmatch(rest) or _LOST_POWER.fullmatch(rest)) and rest != "d":
        raise RuleError(f"{whole_text!r} is not one number: {rest!r} is not a unit")
    if match["percent"] and rest != "%":
        rest = f"% {rest}"
    return unit_key(f"{match['currency'] or ''} {rest}".strip())


@lru_cache(maxsize=4096)
def parse_number(text: str) -> Number:
    """Read `6.7e-4`, `6.7×10^-4`, `−15.6`, `40%`, `2.43 ± 0.15`, `1.95(2)` and the like."""
    if len(text) > MAX_NUMBER_CHARS:
        raise RuleError(f"a number is at most {MAX_NUMBER_CHARS} characters long")
    if plain := _PLAIN_DECIMAL.fullmatch(text):
        scale = 10 ** len(plain[2] or "")
        return Number(Fraction(int(plain[1] + (plain[2] or "")), scale), None, Fraction(1, scale))
    clean = " ".join(text.translate(_SPELLINGS).split())
    clean = _RAISED_POWER.sub(lambda raised: "^" + raised[0].translate(_SUPERSCRIPTS), clean)
    clean = re.sub(r"^([-+]?)10\^", r"\g<1>1×10^", clean)
    if _NOT_FINITE.fullmatch(clean):
        raise RuleError(f"{text!r} is not a finite number, so it can neither hold nor miss")
    match = _NUMBER.fullmatch(clean)
    # A lone bracket is how accountants write a negative number: do not guess.
    if match is None or (match["open"] and not match["spread"]):
        raise RuleError(f"{text!r} is not a number; write it like 0.5, 6.7e-4, 40% or 2.43 ± 0.15")
    if match["spread_power"] and not match["power"]:
        raise RuleError(f"in {text!r} the power of ten could apply to one number or both; add brackets")
    outer = _scale(match["outer_power"], text)
    digits, place = _digits_and_place(match["digits"], text)
    place *= _scale(match["power"], text) * outer
    uncertainty = None
    if match["in_last_digits"]:
        uncertainty = int(match["in_last_digits"]) * place
    elif spread := match["spread"] or match["bracketed"]:
        spread_digits, spread_place = _digits_and_place(spread, text)
        uncertainty = spread_digits * spread_place * _scale(match["spread_power"], text) * outer
    value = (-digits if match["sign"] == "-" else digits) * place
    if value and not _SMALLEST <= abs(value) <= _LARGEST:
        raise RuleError(f"{text!r} is beyond 1e±{MAX_EXPONENT}")
    return Number(value, _unit_of(match, text), place, uncertainty)


def number_in(text: str, field: str) -> Number:
    """Parse a number, and name the field that holds it in any error."""
    try:
        return parse_number(text)
    except RuleError as error:
        raise RuleError(str(error), field) from None


def share(text: str, field: str) -> Fraction:
    """Parse a proportion written as `0.05`, `5%` or `2×`."""
    number = number_in(text, field)
    if number.unit not in (None, "%", "×") or number.value < 0:
        raise RuleError(f"`{field}` is a proportion of 0 or more, such as 0.05 or 5%", field)
    return number.value / 100 if number.unit == "%" else number.value


def decimal_text(value: Fraction, digits: int = 15) -> str:
    """Round a value to so many significant digits, and write it without trailing zeros."""
    context = Context(prec=digits)
    rounded = context.divide(Decimal(value.numerator), Decimal(value.denominator)).normalize(context)
    if -5 < rounded.adjusted() < 15:
        return f"{rounded:f}"
    return f"{rounded:e}".replace("e+", "e")


def with_unit(text: str, unit: str | None) -> str:
    """Put the unit after a number as it was written, unless it shows one already."""
    try:
        if unit is None or parse_number(text).unit:
            return text
    except RuleError:
        return text
    return text + unit if unit in ("%", "×") else f"{text} {unit}"


def combine(values: list[Fraction], take: str) -> Fraction:
    """Take the mean or the median of a step's seeds. There is no way to take the best."""
    if take == "mean":
        return sum(values, Fraction(0)) / len(values)
    if take != "median":
        raise RuleError(f"seeds are combined by mean or median, not {take!r}", "take")
    ordered = sorted(values)
    return (ordered[(len(ordered) - 1) // 2] + ordered[len(ordered) // 2]) / 2
