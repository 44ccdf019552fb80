"""The answer to "does this paper reproduce?": one sentence, the same on every surface."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from reproledger.rules.v1.claims import JudgedClaim, JudgedRecord
from reproledger.rules.v1.labels import OUTCOME_TERMS
from reproledger.rules.v1.phrases import (
    as_sentence,
    claim_name,
    counted_noun,
    held_within_words,
    stricter_missed_words,
)
from reproledger.rules.v1.qualifiers import Qualifiers
from reproledger.rules.v1.record import Outcome, QualifierData, Record
from reproledger.rules.v1.standing import AttemptStanding, Standing

ANSWER_OPENINGS: dict[Outcome, str] = {
    "reproduced": "Yes",
    "partially_reproduced": "Partly",
    "could_not_reproduce": "Not in this attempt",
    "mixed": "Attempts disagree",
    "could_not_run": "Could not be run",
    "not_verified": "Not verified",
    "inconclusive": "Inconclusive",
    "disqualified": "Disqualified",
    "no_verdict": "No verdict",
    "withdrawn": "Withdrawn",
}
_AUDIT_CLAUSES = {
    "disqualified": "an audit disqualified the attempt, which says nothing about the paper",
    "unverifiable": "an audit could not confirm that the code ran",
    "not_reproduced": "an audit did not accept the attempt as a test of the paper",
    "partial": "an audit gave the attempt only partial credit",
}


def _were(count: int, what: str) -> str:
    return f"{count} {'was' if count == 1 else 'were'} {what}"


def _headline_counts(headlines: Sequence[JudgedClaim]) -> str:
    if not headlines:
        return "no claim is marked as a headline"
    tally = Counter("fair" if judged.is_fair_miss else judged.verdict for judged in headlines)
    others = {
        "fair": "missed",
        "missed": "missed in a test that does not count against the paper",
        "blocked": "blocked by the paper's materials",
        "unsupported": "left without a value",
        "untested": "not tested",
    }
    total = counted_noun(len(headlines), "headline claim")
    if tally["untested"] == len(headlines):
        return f"0 of {total} {'was' if len(headlines) == 1 else 'were'} tested as published"
    parts = [_were(tally[verdict], words) for verdict, words in others.items() if tally[verdict]]
    return ", ".join([f"{tally['held']} of {total} held", *parts])


def _on_headlines(judged: JudgedRecord, qualifiers: Sequence[QualifierData]) -> list[QualifierData]:
    """Keep the qualifiers that concern a headline claim or the whole attempt."""
    headlines = {None, *(claim.id for claim in judged.headlines)}
    return [item for item in qualifiers if item["claim"] in headlines]


def _tolerance_clauses(judged: JudgedRecord, qualifiers: Sequence[QualifierData]) -> Iterator[str]:
    def claims_with(*codes: str) -> list[JudgedClaim]:
        # A declared qualifier names no claim to count.
        return [
            judged.claims[item["claim"]] for item in qualifiers if item["code"] in codes and item["claim"]
        ]

    loose = claims_with("sign_only", "broad_bound")
    if len(loose) > 1:
        yield f"{len(loose)} of them only by sign or by a bound over 20% from the published value"
    elif loose:
        yield held_within_words(loose[0])
    stricter = claims_with("stricter_missed")
    if len(stricter) > 1:
        yield f"stricter checks did not hold for {len(stricter)} of them"
    elif stricter:
        suffix = f" for {claim_name(stricter[0].id)}" if len(judged.headlines) > 1 else ""
        yield f"{stricter_missed_words(stricter[0])} did not hold{suffix}"


def _audit_clauses(records: Iterable[Record]) -> list[str]:
    """What the audits that lowered an outcome said."""
    judgements = (record["judgement"] for record in records)
    verdicts = {
        judgement["audit"]["verdict"]
        for judgement in judgements
        if judgement["audit"] and any(item["code"] == "audit_lowered" for item in judgement["qualifiers"])
    }
    return [words for verdict, words in _AUDIT_CLAUSES.items() if verdict in verdicts]


def _computed_answer(
    judged: JudgedRecord, outcome: Outcome, qualifiers: Sequence[QualifierData], table: Qualifiers
) -> tuple[str, list[str]]:
    opening, declared = ANSWER_OPENINGS[outcome], judged.record["declared"]
    counts, qualifiers = _headline_counts(judged.headlines), _on_headlines(judged, qualifiers)
    if declared["kind"] == "replication":
        counts = f"in a replication, {counts}"
    if declared["paper_version"]:
        counts += f" (paper version: {declared['paper_version']})"
    clauses = [counts]
    if outcome in ("reproduced", "partially_reproduced"):
        if additions := [words for item in qualifiers if (words := table[item["code"]].after_opening)]:
            opening += f", {additions[0]}"
        clauses += _tolerance_clauses(judged, qualifiers)
        # These decide nothing and have no qualifier, so a plain yes would hide them.
        if lesser := sum(
            claim.is_fair_miss and not claim.claim["headline"] for claim in judged.claims.values()
        ):
            clauses.append(f"{counted_noun(lesser, 'lesser claim')} did not hold")
    elif outcome == "could_not_reproduce" and any(item["code"] == "judged" for item in qualifiers):
        opening += f", {table['judged'].after_opening}"
    return opening, clauses + _audit_clauses([judged.record])


def _source_names(attempts: Iterable[AttemptStanding]) -> str:
    sources = (attempt.record["declared"]["source"] for attempt in attempts)
    return " and ".join(sorted({source["name"] for source in sources if source}))


def _imported_answer(attempts: Sequence[AttemptStanding], outcome: Outcome) -> tuple[str, list[str]]:
    declared = [attempt.record["declared"] for attempt in attempts]
    replications = all(item["kind"] == "replication" for item in declared)
    benchmarks = all(attempt.record["benchmark"] for attempt in attempts)
    noun = "replication" if replications else "benchmark run" if benchmarks else "attempt"
    subject = counted_noun(len(attempts), noun) + (" on new data" if replications else "")
    if outcome == "no_verdict":
        return ANSWER_OPENINGS[outcome], [f"{_source_names(attempts)} lists {subject} but gives no verdict"]
    said = Counter((item["source"]["verdict"] or "no verdict") for item in declared if item["source"])
    verdicts = [
        (f"{count} " if len(said) > 1 else "") + f"“{words.replace('_', ' ')}”"
        for words, count in sorted(said.items())
    ]
    opening = ANSWER_OPENINGS[outcome]
    if outcome == "could_not_reproduce":
        opening = (
            f"Not in {'this' if len(attempts) == 1 else 'these'} {noun}{'' if len(attempts) == 1 else 's'}"
        )
    sources, listed = _source_names(attempts), ", ".join(verdicts)
    audits = _audit_clauses(attempt.record for attempt in attempts)
    if audits or (outcome == "inconclusive" and attempts[0].outcome != outcome):
        # The outcome is not the source's own, so it is not put in the source's mouth.
        return opening, [f"{sources} lists {subject} as {listed}", "not recomputed here", *audits]
    return f"{opening}, according to {sources}", [
        f"{subject}, listed there as {listed}",
        "not recomputed here",
    ]


def _answer_parts(
    attempts: Sequence[AttemptStanding],
    outcome: Outcome,
    qualifiers: Sequence[QualifierData],
    table: Qualifiers,
) -> tuple[str, list[str]]:
    record = attempts[0].record
    if attempts[0].basis == "imported":
        opening, clauses = _imported_answer(attempts, outcome)
    else:
        opening, clauses = _computed_answer(attempts[0].judged, outcome, qualifiers, table)
    if record["benchmark"] and outcome not in ("reproduced", "no_verdict", "mixed"):
        clauses.append("a benchmark run tests the attempter, so this is no finding about the paper")
        if outcome == "inconclusive":
            opening = ANSWER_OPENINGS[outcome]
            if attempts[0].basis == "imported":
                clauses = [f"a run listed by {_source_names(attempts)} did not fully succeed", clauses[-1]]
    return opening, clauses


def _tally(attempts: Iterable[AttemptStanding]) -> str:
    def words(attempt: AttemptStanding) -> str:
        if attempt.status != "current":
            return attempt.status
        if attempt.record["benchmark"] and attempt.outcome not in ("reproduced", "no_verdict"):
            return "unsuccessful in a benchmark"
        label = OUTCOME_TERMS[attempt.outcome].label.lower()
        return f"{label} (imported)" if attempt.basis == "imported" else label

    return ", ".join(f"{count} {label}" for label, count in sorted(Counter(map(words, attempts)).items()))


def _joined(opening: str, clauses: list[str], qualifiers: Sequence[QualifierData], table: Qualifiers) -> str:
    closings = {closing for item in qualifiers if (closing := table[item["code"]].closing)}
    return f"{opening}: {'; '.join(clauses + [words for _, words in sorted(closings)])}."


def attempt_answer(attempt: AttemptStanding, table: Qualifiers) -> str:
    """Say what one attempt found, in one sentence."""
    opening, clauses = _answer_parts([attempt], attempt.outcome, attempt.qualifiers, table)
    if attempt.status != "current":
        said = f"{opening[0].lower()}{opening[1:]}: {clauses[0]}"
        opening, clauses = (
            attempt.status.capitalize(),
            [f"this attempt no longer counts (it had said {said})"],
        )
    return _joined(opening, clauses, attempt.qualifiers, table)


def paper_answer(standing: Standing, table: Qualifiers) -> str:
    """Say whether a paper reproduces, in one sentence that accounts for all its attempts."""
    opening = ANSWER_OPENINGS[standing.outcome]
    if standing.lead is None:
        return _joined(
            opening,
            [f"no attempt on this paper still counts ({_tally(standing.attempts)})"],
            standing.qualifiers,
            table,
        )
    if standing.contested:
        contested = standing.contested
        claims = (
            claim_name(contested[0]) if len(contested) == 1 else f"each of {len(contested)} headline claims"
        )
        clauses = [f"{claims} held in one attempt and was missed in another ({_tally(standing.deciding)})"]
    else:
        opening, clauses = _answer_parts(standing.deciding, standing.outcome, standing.qualifiers, table)
    decided = {attempt.id for attempt in standing.deciding}
    if others := [attempt for attempt in standing.attempts if attempt.id not in decided]:
        clauses.append(f"of {counted_noun(len(others), 'other attempt')}, {_tally(others)}")
    return _joined(opening, clauses, standing.qualifiers, table)


def set_aside_sentence(standing: Standing) -> str:
    """Say which findings were superseded or withdrawn, and why. It is empty if none was."""
    sentences, by_id = [], {attempt.id: attempt for attempt in standing.attempts}
    for attempt in standing.attempts:
        if not attempt.was_set_aside:
            continue
        if withdrawal := attempt.notices.withdrawal:
            what = f"withdrawn: {withdrawal['reason']}"
        elif attempt.superseded_by:
            supersedes = by_id[attempt.superseded_by].record["declared"]["supersedes"]
            what = f"superseded by “{attempt.superseded_by}”: {supersedes and supersedes['reason']}"
        else:
            what = "withdrawn and later reinstated"
        found = OUTCOME_TERMS[attempt.outcome].label.lower()
        sentences.append(as_sentence(f"the finding of attempt “{attempt.id}” ({found}) was {what}"))
    return " ".join(sentences)
