"""Charts of published against observed values: which points are drawn, and on what scale."""

import math
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from reproledger.render.ticks import ratio_ticks, round_ticks

_WIDE_RATIO = 100
_MARGIN = 0.06
_MOST_TICKS = 6
MOST_POINTS = 150


@dataclass(frozen=True, slots=True)
class Scale:
    """One scale for both axes of a chart."""

    name: str
    warp: Callable[[float], float]
    low: float
    high: float
    """The ends of the axis, after `warp`."""
    candidates: Sequence[float]

    def place(self, value: float) -> float:
        """Return where a value lies along the axis, from 0 to 1."""
        return (self.warp(value) - self.low) / (self.high - self.low)

    def ticks(self) -> list[tuple[float, str]]:
        """List each tick's place and label."""
        inside = [value for value in self.candidates if 0 <= self.place(value) <= 1]
        return [(self.place(value), f"{value:.6g}".replace("-", "−")) for value in inside]


class Pair(NamedTuple):
    """One claim's published and observed values."""

    unit: str | None
    source: str | None
    kind: str
    attempt: str
    claim: str
    published: float
    observed: float
    published_text: str
    observed_text: str
    verdict: str
    counted: bool
    qualifiers: list[str]


class Point(NamedTuple):
    """A pair that a chart may draw. The lower its rank, the sooner it is in the sample."""

    rank: int
    paper: str
    title: str | None
    pair: Pair


@dataclass(slots=True)
class Scatter:
    """The pairs of one unit and one origin. It keeps a sample, chosen by a hash of their ids and so blind to results."""

    no_effect: int | None = None
    """For a chart of effects: 0, or 1 for ratios, which get a logarithmic scale."""
    total: int = 0
    _points: list[Point] = field(default_factory=list)
    _worst_rank: int = 1 << 32

    def add(self, paper: str, title: str | None, pair: Pair) -> None:
        """Count a pair, and keep it if it may belong to the sample."""
        self.total += 1
        rank = zlib.crc32(f"{paper}/{pair.attempt}/{pair.claim}".encode())
        if rank <= self._worst_rank:
            self._points.append(Point(rank, paper, title, pair))
            if len(self._points) > 2 * MOST_POINTS:
                self._points = self._sample()
                self._worst_rank = self._points[-1].rank

    def _sample(self) -> list[Point]:
        return sorted(self._points, key=lambda point: point.rank)[:MOST_POINTS]

    def drawn(self) -> tuple[list[Point], Scale]:
        """Return the points to draw, and their scale."""
        points = sorted(self._sample(), key=lambda point: (point.paper, point.pair.attempt, point.pair.claim))
        values = [value for *_, pair in points for value in (pair.published, pair.observed)]
        if self.no_effect == 1:
            values += [0.5, 2]
            return points, _scale("logarithmic", math.log10, values, ratio_ticks(min(values), max(values)))
        return points, scale_for(values if self.no_effect is None else [*values, 0])


def _scale(
    name: str, warp: Callable[[float], float], values: Sequence[float], ticks: Sequence[float]
) -> Scale:
    low, high = warp(min(values)), warp(max(values))
    margin = (high - low) * _MARGIN
    return Scale(name, warp, low - margin, high + margin, ticks)


def _linear(low: float, high: float) -> Scale:
    """Always with 0 on it: without, a miss by 1% could span the chart."""
    low, high = (min(low, 0), max(high, 0)) if low or high else (0, 1)
    margin = (high - low) * _MARGIN
    return _scale("linear", float, (low, high), round_ticks(low - margin, high + margin))


def _powers(smallest: float, largest: float, most: int) -> list[float]:
    first, last = math.floor(math.log10(smallest)), math.floor(math.log10(largest))
    return [float(f"1e{power}") for power in range(last, first - 1, -math.ceil((last - first + 1) / most))]


def scale_for(values: Sequence[float]) -> Scale:
    """Choose a scale: linear, unless the largest value would squeeze a good part of the others into a corner."""
    sizes = sorted(abs(value) for value in values if value)
    if not sizes or sizes[-1] <= sizes[len(sizes) // 4] * _WIDE_RATIO:
        return _linear(min(values), max(values))
    if min(values) > 0:
        return _scale("logarithmic", math.log10, values, _powers(sizes[0], sizes[-1], _MOST_TICKS))
    knee = sizes[len(sizes) // 4]

    def warp(value: float) -> float:
        return math.copysign(math.log10(abs(value) + knee) - math.log10(knee), value)

    powers = _powers(knee * 10, sizes[-1], 3)
    return _scale(
        "logarithmic on either side of 0", warp, values, [0, *powers, *(-power for power in powers)]
    )
