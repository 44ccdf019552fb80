"""`stats/`: outcomes by year, field and assurance, and charts of published against observed values."""

import contextlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any

import orjson

from reproledger.errors import RuleError
from reproledger.formats.claim_rows import ClaimRow
from reproledger.formats.rows import AttemptRow
from reproledger.render.files import Output
from reproledger.render.qualifiers import shown_qualifiers
from reproledger.render.site.scatter import Pair, Scatter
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
from reproledger.rules.v2.values import parse_value
from reproledger.rules.versions import NEWEST_LABELS
from reproledger.shapes import picked

_MOST_CHARTS = 4
_SPLITS = ("year", "field", "assurance")
_PATH = "stats/index.html"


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


def _shares_unit(row: ClaimRow, record: Record) -> bool:
    """The rules see to this wherever there is a check. An imported number may have none."""
    with contextlib.suppress(RuleError):
        stated = unit_key(record["results"][row["claim"]].get("unit"))
        return (parse_number(parse_value(row["observed_text"] or "").plain).unit or stated) in (
            None,
            row["unit"],
        )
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
    for other in view.paper.group:
        facts |= {"year": facts["year"] or other.source.year, "field": facts["field"] or other.source.field}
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
