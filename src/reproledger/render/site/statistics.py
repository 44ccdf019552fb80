"""`stats/`: outcomes by year, field and assurance, and charts of published against observed values."""

import contextlib
import math
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any, NamedTuple

import orjson

from reproledger.errors import RuleError
from reproledger.formats.rows import AttemptRow, ClaimRow
from reproledger.render.files import Output
from reproledger.render.qualifiers import shown_qualifiers
from reproledger.render.site.tallies import (
    Group,
    Tally,
    by_field,
    by_year,
    group_for,
    in_order,
    outcome_tallies,
)
from reproledger.render.views import PaperView, Section, SectionInput
from reproledger.rules.v1.numbers import parse_number, unit_key
from reproledger.rules.v1.record import Record
from reproledger.rules.v2.judge import DISCREDITING_AUDITS
from reproledger.rules.versions import NEWEST_LABELS
from reproledger.shapes import picked

_WIDE_RATIO = 100
_MARGIN = 0.06
_MOST_TICKS = 6
MOST_POINTS = 150
_MOST_CHARTS = 4
_SPLITS = ("year", "field", "assurance")
_PATH = "stats/index.html"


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
        return points, scale_for([value for *_, pair in points for value in (pair.published, pair.observed)])


@dataclass(slots=True)
class _Figures:
    """What is counted for one group."""

    splits: dict[str, dict[Any, Counter[str]]] = field(
        default_factory=lambda: {name: defaultdict(Counter) for name in _SPLITS}
    )
    scatters: dict[tuple[str | None, ...], Scatter] = field(default_factory=lambda: defaultdict(Scatter))

    def bars(self) -> dict[str, list[Tally]]:
        """Tally the papers by each split."""
        levels: dict[str, str] = {
            level: term.label for level, term in reversed(NEWEST_LABELS.ASSURANCE_TERMS.items())
        }
        return {
            "year": by_year(self.splits["year"]),
            "field": by_field(self.splits["field"]),
            "assurance": in_order(self.splits["assurance"], levels, "No attempt still counts"),
        }

    def largest_scatters(self) -> list[Scatter]:
        """Choose the charts to draw."""
        return sorted(self.scatters.values(), key=lambda scatter: -scatter.total)[:_MOST_CHARTS]

    def pairs(self) -> int:
        """Count the pairs of all charts, drawn or not."""
        return sum(scatter.total for scatter in self.scatters.values())


def _scale(
    name: str, warp: Callable[[float], float], values: Sequence[float], ticks: Sequence[float]
) -> Scale:
    low, high = warp(min(values)), warp(max(values))
    margin = (high - low) * _MARGIN
    return Scale(name, warp, low - margin, high + margin, ticks)


def _linear(low: float, high: float) -> Scale:
    """Always with 0 on it: without, a miss by 1% could span the chart."""
    low, high = (min(low, 0), max(high, 0)) if low or high else (0, 1)
    unit = float(f"1e{math.floor(math.log10((high - low) / _MOST_TICKS))}")
    step = next(unit * size for size in (1, 2, 5, 10, 20) if (high - low) / (unit * size) < _MOST_TICKS - 1)
    ticks = [count * step for count in range(math.floor(low / step), math.ceil(high / step) + 1)]
    return _scale("linear", float, (low, high), ticks)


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


def _shares_unit(row: ClaimRow, record: Record) -> bool:
    """The rules see to this wherever there is a check. An imported number may have none."""
    with contextlib.suppress(RuleError):
        stated = unit_key(record["results"][row["claim"]].get("unit"))
        return (parse_number(row["observed_text"] or "").unit or stated) in (None, row["unit"])
    return False


def _is_drawn(row: ClaimRow, attempt: AttemptRow, record: Record) -> bool:
    # These two set the observed value against a baseline, not against the published one.
    if row["published"] is None or row["observed"] is None or row["kind"] in ("magnitude", "direction"):
        return False
    if (
        attempt["status"] != "current"
        or record["benchmark"]
        or attempt["audit_verdict"] in DISCREDITING_AUDITS
    ):
        return False
    # A miss that does not count is drawn too: with only those left out, the picture would flatter.
    return row["verdict"] != "untested" and (attempt["basis"] == "computed" or _shares_unit(row, record))


def _pairs_of(view: PaperView) -> Iterator[Pair]:
    attempts = {attempt["id"]: attempt for attempt in view.entry["attempts"]}
    qualifiers = {name: shown_qualifiers(attempt, view.site.labels) for name, attempt in attempts.items()}
    records = {attempt.id: attempt.record for attempt in view.paper.attempts}
    for row in view.claims:
        attempt = attempts[row["attempt"]]
        if _is_drawn(row, attempt, records[row["attempt"]]):
            source = attempt["source"]["name"] if attempt["source"] else None
            values = itemgetter(*Pair._fields[3:-1])(row)
            yield Pair._make((row["unit"], source, attempt["kind"], *values, qualifiers[row["attempt"]]))


def _statistics_part(view: PaperView) -> bytes:
    entry, pairs = view.entry, [tuple(pair) for pair in _pairs_of(view)]
    facts = picked(entry, ("basis", "outcome", *_SPLITS))
    facts |= {"question": entry.get("question"), "is_merged": view.paper.merge is not None}
    named = {"id": entry["id"], "title": entry["title"]} if pairs else {}
    return orjson.dumps({**facts, **named, "attempts": len(entry["attempts"]), "pairs": pairs})


def _statistics_page(given: SectionInput) -> Iterator[Output]:
    figures: dict[Group, _Figures] = defaultdict(_Figures)
    outcomes: Counter[tuple[Group, str]] = Counter()
    attempts = 0
    for paper in given.json_parts():
        attempts += paper["attempts"]
        if not paper["is_merged"]:
            group = group_for(paper["basis"], paper["question"], given.site)
            outcomes[group, paper["outcome"]] += 1
            for name, counts in figures[group].splits.items():
                counts[paper[name]][paper["outcome"]] += 1
        for pair in map(Pair._make, paper["pairs"]):
            scatters = figures[
                group_for("imported" if pair.source else "computed", pair.kind, given.site)
            ].scatters
            scatters[pair.unit, pair.source].add(paper["id"], paper["title"], pair)
    values = {"papers": outcomes.total(), "attempts": attempts, "tallies": outcome_tallies(outcomes)}
    yield Output(_PATH, given.site.page("stats.html", _PATH, figures=dict(sorted(figures.items())), **values))


STATISTICS = Section(_statistics_page, _statistics_part)
