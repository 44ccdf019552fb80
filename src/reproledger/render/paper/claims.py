"""The rows of an attempt's table of claims."""

from dataclasses import dataclass
from typing import NamedTuple

from markupsafe import Markup

from reproledger.formats.rows import AttemptRow, ClaimRow, QualifierRow
from reproledger.model.compiled import CompiledAttempt
from reproledger.render.paper.notices import NoticeView
from reproledger.render.paper.plots import claim_plot
from reproledger.render.views import SiteView
from reproledger.rules.v1.claims import JudgedClaim, JudgedRecord
from reproledger.rules.v1.numbers import decimal_text, with_unit
from reproledger.rules.v1.phrases import published_words, ratio_words, result_words
from reproledger.rules.v1.record import ResultData, Sample, Verdict
from reproledger.rules.v2.judge import is_pooled

_SAID_IN_THE_ROW = frozenset(
    (
        "untested",
        "blocked",
        "unsupported",
        "deviation",
        "judged",
        "secondary_source",
        "no_locator",
        "stricter_missed",
    )
) | {"corrected", "disputed", "author_replied"}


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
    label: str
    tone: str
    """The verdict whose colour the label takes."""
    is_uncounted_miss: bool
    reason: str | None
    remarks: list[str]
    """The sentences of its qualifiers that nothing else in its row says."""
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


def _reason(result: ResultData, row: ClaimRow, site: SiteView) -> str | None:
    if "deviation" in result:
        return f"{'Changed test' if site.settings.format.number > 1 else 'Deviation'}: {row['reason']}"
    if "judged" in result:
        return f"Judged by {result['by']}: {row['reason']}"
    return f"Reason: {row['reason']}" if row["reason"] else None


def _stricter(judged: JudgedClaim) -> list[tuple[str, bool]]:
    pairs = zip(
        judged.checks.stricter, judged.stricter_held, strict=False
    )  # An untested claim has no results.
    return [(check.tolerance(), held) for check, held in pairs]


def _is_uncounted_miss(attempt: JudgedRecord, judged: JudgedClaim) -> bool:
    """An imported miss is left to its source's verdict, which may well rest on it."""
    is_fair = judged.counted or attempt.record["declared"]["source"] is not None
    return judged.verdict == "missed" and not (
        is_fair and is_pooled(attempt) and not attempt.record["benchmark"]
    )


def _label_and_tone(attempt: JudgedRecord, judged: JudgedClaim, site: SiteView) -> tuple[str, str]:
    """In format 2 only a miss that counts is called one, and only that is red."""
    if site.settings.format.number > 1:
        if _is_uncounted_miss(attempt, judged):
            return "Differed", "untested"
        if "deviation" in judged.result and judged.comparison:
            return "Changed test", "untested"
    return site.labels.VERDICT_TERMS[judged.verdict].label, judged.verdict


def _remarks(row: ClaimRow, qualifiers: list[QualifierRow]) -> list[str]:
    remarks = [f"The source's verdict: {words}."] if (words := row.get("source_verdict")) else []
    for item in qualifiers:
        if item["claim"] == row["claim"] and "rank" in item and item["code"] not in _SAID_IN_THE_ROW:
            remarks.append(item["text"])
    return remarks


def claim_views(
    site: SiteView,
    attempt: CompiledAttempt,
    entry: AttemptRow,
    rows: list[ClaimRow],
    notices: list[NoticeView],
) -> list[ClaimView]:
    """Prepare an attempt's claims, headline claims first. `rows` are its items of `claims.json`."""
    views = []
    shown = {member.sha256 for member in attempt.latest.members.values()}
    for judged, row in zip(attempt.latest.judged.claims.values(), rows, strict=True):
        claim, result = judged.claim, judged.result
        label, tone = _label_and_tone(attempt.latest.judged, judged, site)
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
                label=label,
                tone=tone,
                is_uncounted_miss=_is_uncounted_miss(attempt.latest.judged, judged),
                reason=_reason(result, row, site),
                remarks=_remarks(row, entry["qualifiers"]),
                notices=[notice for notice in notices if notice.source.claim == claim["id"]],
            )
        )
    return sorted(views, key=lambda view: not view.headline)
