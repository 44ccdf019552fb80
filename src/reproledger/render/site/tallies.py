"""Papers counted by outcome, as table rows and stacked bars.

Imported outcomes are never added to computed ones, nor, in format 2, replications to reproductions.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, cast

from reproledger.render.views import SiteView
from reproledger.rules.v1.record import Basis
from reproledger.rules.versions import LEDGER_FORMATS, NEWEST_FORMAT, NEWEST_LABELS

_COLOURED = (*LEDGER_FORMATS[NEWEST_FORMAT].findings, "mixed")
_MOST_BARS = 12
_YEAR_SPANS = (1, 2, 5, 10, 25, 100, 1000)


class Group(NamedTuple):
    """Papers whose outcomes may be added up."""

    basis: Basis
    is_replication: bool
    question: str | None
    """None in format 1, which does not keep the two apart."""

    @property
    def label(self) -> str:
        if self.question is None:
            return NEWEST_LABELS.BASIS_TERMS[self.basis].label
        return f"{self.question.capitalize()}s, {NEWEST_LABELS.BASIS_TERMS[self.basis].label.lower()}"

    @property
    def anchor(self) -> str:
        return f"{self.basis}-replications" if self.is_replication else self.basis


def group_for(basis: str, question: str | None, site: SiteView) -> Group:
    """Find the group of a paper or an attempt. A paper with no attempt left stands with the reproductions."""
    question = (question or "reproduction") if site.settings.format.number > 1 else None
    return Group(cast(Basis, basis), question == "replication", question)


class Segment(NamedTuple):
    """One outcome's stretch of a stacked bar."""

    outcome: str | None
    """None stands for all the outcomes that are no finding."""
    papers: int
    start: float
    width: float
    """In per cent of the chart's width, like `start`."""


@dataclass(frozen=True, slots=True)
class Tally:
    """One group of papers, counted by outcome."""

    label: str
    counts: Mapping[str, int]
    """Papers by outcome."""

    @property
    def total(self) -> int:
        return sum(self.counts.values())

    def segments(self, longest: int) -> list[Segment]:
        """Lay out the stacked bar, on a chart whose longest bar has `longest` papers."""
        sizes: dict[str | None, int] = {outcome: self.counts.get(outcome, 0) for outcome in _COLOURED}
        sizes[None] = self.total - sum(sizes.values())
        segments, before = [], 0
        for outcome, size in sizes.items():
            if size:
                segments.append(
                    Segment(outcome, size, round(100 * before / longest, 2), round(100 * size / longest, 2))
                )
            before += size
        return segments


def _tally(label: str, counts: Mapping[str, int]) -> Tally:
    return Tally(
        label, {outcome: counts[outcome] for outcome in NEWEST_LABELS.OUTCOME_TERMS if counts.get(outcome)}
    )


def outcome_tallies(counts: Mapping[tuple[Group, str], int]) -> dict[Group, Tally]:
    """Turn counts by group and outcome into a tally for each group that has a paper."""
    return {
        group: _tally(
            group.label, {outcome: count for (its, outcome), count in counts.items() if its == group}
        )
        for group in sorted({group for group, _ in counts})
    }


def _merged(labelled: Sequence[tuple[str, Counter[str]]]) -> list[Tally]:
    groups: dict[str, Counter[str]] = defaultdict(Counter)
    for label, counts in labelled:
        groups[label].update(counts)
    return [_tally(label, counts) for label, counts in groups.items()]


def _and_the_rest(tallies: list[Tally], label: str, counts: Counter[str] | None) -> list[Tally]:
    return [*tallies, _tally(label, counts)] if counts and tallies else tallies


def by_year(groups: Mapping[int | None, Counter[str]]) -> list[Tally]:
    """Tally by year, newest first, in the shortest spans that leave at most a tenth of the papers to the last bar."""
    years = sorted((year for year in groups if year), reverse=True)

    def cutoff(span: int) -> int:
        starts = sorted({year // span * span for year in years}, reverse=True)
        return starts[_MOST_BARS - 2] if len(starts) > _MOST_BARS else 0

    def papers_before(end: float) -> int:
        return sum(groups[year].total() for year in years if year < end)

    span = next(span for span in _YEAR_SPANS if papers_before(cutoff(span)) * 10 <= papers_before(math.inf))
    oldest_with_a_bar = cutoff(span)

    def label(year: int) -> str:
        if year < oldest_with_a_bar:
            return f"Before {oldest_with_a_bar}"
        first, last = max(year // span * span, years[-1]), min(year // span * span + span - 1, years[0])
        return str(first) if first == last else f"{first}–{last}"

    tallies = _merged([(label(year), groups[year]) for year in years])
    return _and_the_rest(tallies, "No year given", groups.get(None))


def by_field(groups: Mapping[str | None, Counter[str]]) -> list[Tally]:
    """Tally by field, largest first. The smallest fields share the last bar."""
    fields = sorted((field for field in groups if field), key=lambda field: (-groups[field].total(), field))
    cut = _MOST_BARS if len(fields) <= _MOST_BARS else _MOST_BARS - 1
    tallies = [_tally(field, groups[field]) for field in fields[:cut]]
    tallies += _merged([(f"{len(fields) - cut:,} other fields", groups[field]) for field in fields[cut:]])
    return _and_the_rest(tallies, "No field given", groups.get(None))


def in_order(groups: Mapping[str | None, Counter[str]], labels: Mapping[str, str], rest: str) -> list[Tally]:
    """Tally in the order of `labels`. Papers with no value come last, under the label `rest`."""
    tallies = [_tally(label, groups[value]) for value, label in labels.items() if value in groups]
    return _and_the_rest(tallies, rest, groups.get(None))
