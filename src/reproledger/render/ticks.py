"""Round values at which to label an axis."""

import math

_RATIOS = (0.01, 0.1, 0.25, 0.5, 1, 2, 4, 10, 100)
_MOST_STEPS = 5


def round_ticks(low: float, high: float) -> list[float]:
    """Choose a few round values, evenly spaced, between two that differ."""
    unit = float(f"1e{math.floor(math.log10((high - low) / (_MOST_STEPS + 1)))}")
    step = next(unit * size for size in (1, 2, 5, 10, 20) if (high - low) / (unit * size) < _MOST_STEPS)
    return [count * step for count in range(math.ceil(low / step), math.floor(high / step) + 1)]


def ratio_ticks(low: float, high: float) -> list[float]:
    """Choose the same for a logarithmic axis of ratios."""
    ticks = [tick for tick in _RATIOS if low <= tick <= high]
    return ticks[:: 1 + len(ticks) // 7] if len(ticks) > 2 else round_ticks(low, high)
