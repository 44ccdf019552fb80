"""The rows of an attempt's table of claims."""

from dataclasses import dataclass
from typing import NamedTuple

from markupsafe import Markup

from reproledger.formats.rows import ClaimRow
from reproledger.model.compiled import CompiledAttempt
from reproledger.render.paper.notices import NoticeView
from reproledger.render.paper.plots import claim_plot
from reproledger.rules.v1.claims import JudgedClaim
from reproledger.rules.v1.numbers import decimal_text, with_unit
from reproledger.rules.v1.phrases import published_words, ratio_words, result_words
from reproledger.rules.v1.record import Record, ResultData, Sample, Verdict


class Reading(NamedTuple):
    """A value, and the id of the place on the attempt's page that shows where it was read."""

    value: str
    seed: str | None
    anchor: str


@dataclass(slots=True)
class ClaimView:
    """One claim with its result and verdict, in the words that pages show."""

    id: str
    text: str
    headline: bool
    where: str | None
    is_secondary: bool
    quote: str | None
    published: str | None
    observed: str | None
    baseline: str | None
    derived: str | None
    """The gap or ratio that the check looks at."""
    take: str | None
    readings: list[Reading]
    baseline_readings: list[Reading]
    tolerance: str | None
    stricter: list[tuple[str, bool]]
    plot: Markup
    verdict: Verdict
    is_uncounted_miss: bool
    reason: str | None
    notices: list[NoticeView]


def line_anchor(sample: Sample) -> str:
    """Return the id, on the attempt's page, of the line that a value was read from."""
    return f"line-{sample['run']}-{sample['sha256'][:8]}-{sample['line']}"


def _readings(samples: list[Sample], shown: set[str]) -> list[Reading]:
    return [
        Reading(
            item["value"],
            item["seed"],
            line_anchor(item) if item["sha256"] in shown else f"event-{item['run']}",
        )
        for item in samples
    ]


def _derived(judged: JudgedClaim) -> str | None:
    check, value = judged.checks.main, judged.comparison.value if judged.comparison else None
    if check is None or value is None:
        return None
    if check.kind == "magnitude":
        return f"{check.data['of']} {with_unit(decimal_text(value, 6), judged.checks.published.unit)}"
    ratio = ratio_words(judged) if check.kind == "ratio" else None
    return f"{ratio} published" if ratio else None


def _reason(result: ResultData, row: ClaimRow) -> str | None:
    if "deviation" in result:
        return f"Deviation: {row['reason']}"
    if "judged" in result:
        return f"Judged by {result['by']}: {row['reason']}"
    return f"Reason: {row['reason']}" if row["reason"] else None


def _stricter(judged: JudgedClaim) -> list[tuple[str, bool]]:
    pairs = zip(
        judged.checks.stricter, judged.stricter_held, strict=False
    )  # An untested claim has no results.
    return [(check.tolerance(), held) for check, held in pairs]


def _can_count(record: Record, judged: JudgedClaim) -> bool:
    """An imported miss is left to its source's verdict, which may well rest on it."""
    return not record["benchmark"] and (judged.counted or record["declared"]["source"] is not None)


def claim_views(attempt: CompiledAttempt, rows: list[ClaimRow], notices: list[NoticeView]) -> list[ClaimView]:
    """Prepare an attempt's claims, headline claims first. `rows` are its items of `claims.json`."""
    record, views = attempt.record, []
    shown = {member.sha256 for member in attempt.latest.members.values()}
    for judged, row in zip(attempt.latest.judged.claims.values(), rows, strict=True):
        claim, result = judged.claim, judged.result
        views.append(
            ClaimView(
                id=claim["id"],
                text=claim["text"] or claim["id"],
                headline=claim["headline"],
                where=claim["where"],
                is_secondary=claim["source"] == "secondary",
                quote=claim["quote"],
                published=published_words(claim),
                observed=result_words(claim, result),
                baseline=result_words(claim, result, "baseline"),
                derived=_derived(judged),
                take=result.get("take"),
                readings=_readings(result.get("samples", []), shown),
                baseline_readings=_readings(result.get("baseline_samples", []), shown),
                tolerance=row["tolerance"],
                stricter=_stricter(judged),
                plot=claim_plot(judged),
                verdict=judged.verdict,
                is_uncounted_miss=judged.verdict == "missed" and not _can_count(record, judged),
                reason=_reason(result, row),
                notices=[notice for notice in notices if notice.source.claim == claim["id"]],
            )
        )
    return sorted(views, key=lambda view: not view.headline)
