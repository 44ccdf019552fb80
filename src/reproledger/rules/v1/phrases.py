"""A judged claim's numbers in words, for the sentences of qualifiers and answers and for pages."""

from __future__ import annotations

from fractions import Fraction

from reproledger.rules.v1.checks import Side
from reproledger.rules.v1.claims import JudgedClaim
from reproledger.rules.v1.numbers import decimal_text, unit_key, with_unit
from reproledger.rules.v1.record import ClaimData, ResultData


def as_sentence(words: str) -> str:
    """Put a phrase on one line, with a capital and a full stop."""
    words = " ".join(words.split())
    return words[:1].upper() + words[1:] + ("" if words.endswith((".", "?", "!")) else ".")


def counted_noun(count: int, noun: str) -> str:
    """Write a count with its noun: `1 claim`, `2 claims`."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def claim_name(claim_id: str) -> str:
    """Name a claim inside a sentence: `the error` for a plain word, else its id in quotes."""
    return f"the {claim_id}" if claim_id.isalpha() and len(claim_id) > 2 else f"claim “{claim_id}”"


def published_words(claim: ClaimData) -> str | None:
    """Write the published value with its unit."""
    return None if claim["published"] is None else with_unit(claim["published"], unit_key(claim["unit"]))


def result_words(claim: ClaimData, result: ResultData, side: Side = "observed") -> str | None:
    """Write the observed value or the baseline with its unit."""
    of_ratio = claim["check"] is not None and claim["check"].get("of") == "ratio"
    unit = unit_key(result.get("unit") or (None if of_ratio else claim["unit"]))
    return with_unit(result[side], unit) if side in result else None


def ratio_words(judged: JudgedClaim) -> str | None:
    """Write observed over published, such as `3.21×`, with enough digits to fall on the right side of each bound."""
    check, published = judged.checks.main, judged.checks.published.number
    value = judged.comparison.value if judged.comparison else None
    if value is None or check is None or check.band is None or published is None or published.value == 0:
        return None
    ratio, digits = value / published.value, 3
    for other in judged.checks.all:
        if other.data.get("of") == check.data.get("of") and (band := other.band):
            held = band.holds(value)
            while digits < 15 and band.holds(Fraction(decimal_text(ratio, digits)) * published.value) != held:
                digits += 1
    return f"{decimal_text(ratio, digits)}×"


def held_within_words(judged: JudgedClaim) -> str:
    """Say how far a claim that held lay from its published value, and how much its check allowed."""
    check, ratio = judged.checks.main, ratio_words(judged)
    assert check is not None and judged.comparison is not None
    value = check.value_words(judged.comparison) or result_words(judged.claim, judged.result)
    size = f"{ratio} the published value" if ratio else f"{value} against a published 0"
    return check.held_words(claim_name(judged.id), size, ratio)


def stricter_missed_words(judged: JudgedClaim) -> str:
    """Name the stricter checks that a claim missed: `a stricter 2× check`."""
    missed = [check for check, held in zip(judged.checks.stricter, judged.stricter_held) if not held]
    return " and ".join(f"a stricter {check.name()}" for check in missed)
