"""A claim's small picture: the published value, the accepted band and the observed value on one axis."""

import math
from typing import NamedTuple

from markupsafe import Markup

from reproledger.errors import RuleError
from reproledger.rules.v1.checks import Band, measured
from reproledger.rules.v1.claims import JudgedClaim
from reproledger.rules.v1.numbers import unit_key

WIDTH = 220
_MARGIN = 52
"""Room for a label on either side."""
_DOT, _DIAMOND = "m-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0", "m-5.5 0l5.5-5.5 5.5 5.5-5.5 5.5z"


class Positions(NamedTuple):
    """The values that a claim's plot shows."""

    reference: float | None
    """The published value, or for a direction the baseline."""
    observed: float
    low: float | None = None
    high: float | None = None
    """With neither end there is no band."""


def _unchecked_positions(judged: JudgedClaim) -> Positions | None:
    published, (observed, unit) = judged.checks.published, measured(judged.result, "observed")
    if published.number is None or (unit or unit_key(judged.claim["unit"])) != published.unit:
        return None
    return Positions(float(published.number.value), float(observed))


def positions(judged: JudgedClaim) -> Positions | None:
    """Work out what to plot for a claim, or return None if it has no number to show."""
    check, published = judged.checks.main, judged.checks.published.number
    if check is None:
        return _unchecked_positions(judged) if "observed" in judged.result else None
    if judged.comparison is None or judged.comparison.value is None:
        return None
    observed = float(judged.comparison.value)
    if check.kind == "direction":
        baseline = float(measured(judged.result, "baseline")[0])
        ends = (baseline, None) if check.data["better"] == "higher" else (None, baseline)
        return Positions(baseline, observed, *ends)
    band = check.band or Band(None, None)
    low, high = (None if end is None else float(end) for end in (band.low, band.high))
    reference = float(published.value) if published else None
    if check.kind == "ratio" and reference:  # The other sign never holds.
        low, high = (low or 0.0, high) if reference > 0 else (low, high or 0.0)
    return Positions(reference, observed, low, high)


def _label(value: float, precision: float) -> str:
    """As few digits as keep it within `precision`."""
    for digits in range(4, 9):
        if abs(float(text := f"{value:.{digits}g}") - value) <= precision:
            return text.replace("e-0", "e-").replace("e+0", "e").replace("e+", "e").replace("-", "−")
    return ""


def _drawn(at: Positions, verdict: str, shape: str) -> str:
    banded = at.low is not None or at.high is not None
    # Without a band, only zero gives the gap a scale.
    values = [value for value in at if value is not None] + ([] if banded else [0.0])
    least, span = min(values), max(values) - min(values)
    if not math.isfinite(span):
        return ""

    def x(value: float) -> float:
        return round(_MARGIN + (WIDTH - 2 * _MARGIN) * ((value - least) / span if span else 0.5), 1)

    parts = [f'<svg class="chart plot" viewBox="0 0 {WIDTH} 30" aria-hidden="true">']
    left, right = 0 if at.low is None else x(at.low), WIDTH if at.high is None else x(at.high)
    if banded:
        parts.append(f'<path class="band" d="M{left} 2H{max(right, left + 1)}v14H{left}z"/>')
    parts.append(f'<path class="axis" d="M0 9H{WIDTH}{"" if banded else f"M{x(0)} 9v7"}"/>')
    if at.reference is not None:
        parts.append(f'<path class="published" d="M{x(at.reference)} 0v18"/>')
    parts.append(f'<path class="mark {verdict}" d="M{x(at.observed)} 9{shape}"/>')
    precision = (span if at.low is None or at.high is None else at.high - at.low) / 200
    if at.low is not None:
        parts.append(f'<text x="{left}" y="29" text-anchor="end">{_label(at.low, precision)}</text>')
    if at.high is not None:
        parts.append(f'<text x="{max(right, left + 6)}" y="29">{_label(at.high, precision)}</text>')
    if not banded:
        parts.append(f'<text x="{x(0)}" y="29" text-anchor="middle">0</text>')
    return "".join(parts) + "</svg>"


def claim_plot(judged: JudgedClaim) -> Markup:
    """Draw a claim as SVG, if it can be drawn. It repeats the text beside it, so screen readers skip it."""
    try:
        at = positions(judged)
    except (RuleError, OverflowError):  # An import may hold words, and a bound may be beyond any float.
        at = None
    shape = _DIAMOND if judged.comparison and not judged.comparison.held else _DOT
    return Markup(_drawn(at, judged.verdict, shape) if at else "")
