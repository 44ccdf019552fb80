"""Papers counted by outcome, as table rows and stacked bars.

A share is given only within one group, which is one question as one register answers it, and only of papers with a finding.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, cast

from reproledger.canonical import sha256_hex
from reproledger.model.identifiers import slugify
from reproledger.render.views import SiteView
from reproledger.rules.v1.record import Basis
from reproledger.rules.versions import LEDGER_FORMATS, NEWEST_FORMAT, NEWEST_LABELS

FINDINGS = (*LEDGER_FORMATS[NEWEST_FORMAT].findings, "mixed")
"""The outcomes that say something about a paper."""
_MOST_BARS = 12
_YEAR_SPANS = (1, 2, 5, 10, 25, 100, 1000)


class Group(NamedTuple):
    """Papers whose outcomes may be added up."""

    basis: Basis
    is_replication: bool
    question: str | None
    """None for a paper's own outcome in format 1, which does not keep the two apart."""
    is_benchmark: bool = False
    """Only a success is a finding in a benchmark, so a share of its findings would always be all."""
    register: str = ""

    @classmethod
    def of(cls, question: str, register: str | None, is_benchmark: bool = False) -> "Group":
        """Find the group of an attempt."""
        basis: Basis = "imported" if register else "computed"
        return cls(basis, question == "replication", question, is_benchmark, register or "")

    @property
    def source(self) -> str:
        """Whose verdicts these are, to follow a comma."""
        return (
            f"according to {self.register}"
            if self.register
            else NEWEST_LABELS.BASIS_TERMS[self.basis].label.lower()
        )

    @property
    def label(self) -> str:
        if self.question is None:
            return self.source.capitalize()
        noun = f"Benchmark {self.question}" if self.is_benchmark else self.question.capitalize()
        return f"{noun}s, {self.source}"

    @property
    def anchor(self) -> str:
        register = self.register and f"{slugify(self.register, 30)}-{sha256_hex(self.register.encode())[:6]}"
        parts = (
            self.basis,
            self.is_benchmark and "benchmark",
            self.is_replication and "replications",
            register,
        )
        return "-".join(part for part in parts if part)


def group_for(basis: str, question: str | None, site: SiteView) -> Group:
    """Find where a paper's own outcome is counted. A paper with no attempt left stands with the reproductions."""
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

    @property
    def findings(self) -> "Tally":
        """The same, without the papers that have no finding."""
        return Tally(
            self.label, {outcome: count for outcome, count in self.counts.items() if outcome in FINDINGS}
        )

    def segments(self, longest: int) -> list[Segment]:
        """Lay out the stacked bar, on a chart whose longest bar has `longest` papers."""
        sizes: dict[str | None, int] = {outcome: self.counts.get(outcome, 0) for outcome in FINDINGS}
        sizes[None] = self.total - sum(sizes.values())
        segments, before = [], 0
        for outcome, size in sizes.items():
            if size:
                segments.append(
                    Segment(outcome, size, round(100 * before / longest, 2), round(100 * size / longest, 2))
                )
            before += size
        return segments


def tally_of(label: str, counts: Mapping[str, int]) -> Tally:
    """Put counts in the order of their outcomes."""
    return Tally(
        label, {outcome: counts[outcome] for outcome in NEWEST_LABELS.OUTCOME_TERMS if counts.get(outcome)}
    )


def outcome_tallies(counts: Mapping[tuple[Group, str], int]) -> dict[Group, Tally]:
    """Turn counts by group and outcome into a tally for each group that has a paper."""
    return {
        group: tally_of(
            group.label, {outcome: count for (its, outcome), count in counts.items() if its == group}
        )
        for group in sorted({group for group, _ in counts})
    }


def _merged(labelled: Sequence[tuple[str, Counter[str]]]) -> list[Tally]:
    groups: dict[str, Counter[str]] = defaultdict(Counter)
    for label, counts in labelled:
        groups[label].update(counts)
    return [tally_of(label, counts) for label, counts in groups.items()]


def _and_the_rest(tallies: list[Tally], label: str, counts: Counter[str] | None) -> list[Tally]:
    return [*tallies, tally_of(label, counts)] if counts and tallies else tallies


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
    tallies = [tally_of(field, groups[field]) for field in fields[:cut]]
    tallies += _merged([(f"{len(fields) - cut:,} other fields", groups[field]) for field in fields[cut:]])
    return _and_the_rest(tallies, "No field given", groups.get(None))


def in_order(groups: Mapping[str | None, Counter[str]], labels: Mapping[str, str], rest: str) -> list[Tally]:
    """Tally in the order of `labels`. Papers with no value come last, under the label `rest`."""
    tallies = [tally_of(label, groups[value]) for value, label in labels.items() if value in groups]
    return _and_the_rest(tallies, rest, groups.get(None))
