"""The table of qualifiers: when each applies, and what it says in a sentence, in an answer and on a badge."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Optional, Union

from reproledger.rules.v1.assurance import LogReading
from reproledger.rules.v1.checks import Check
from reproledger.rules.v1.claims import JudgedClaim, JudgedRecord
from reproledger.rules.v1.notices import NoticeState
from reproledger.rules.v1.phrases import (
    as_sentence,
    claim_name,
    held_within_words,
    published_words,
    result_words,
    stricter_missed_words,
)
from reproledger.rules.v1.record import Inputs, QualifierCode, QualifierData, Record

Concerned = Union[bool, Iterable[Optional[str]]]
"""True for the attempt as a whole, or the ids of some claims, among which None stands for the whole."""


@dataclass(frozen=True)
class Qualifier:
    """All that one qualifier does."""

    code: QualifierCode
    label: str
    means: str

    # When it applies. The first three are frozen into the record.
    on_claim: Callable[[JudgedClaim], bool] | None = None
    """Asked of each claim of a computed attempt."""
    on_attempt: Callable[[Inputs], Concerned] | None = None
    on_log: Callable[[LogReading], Concerned] | None = None
    on_notices: Callable[[NoticeState, JudgedRecord], Concerned] | None = None
    declarable: bool = True
    """Whether an attempter may add it in `attempt.yaml`."""
    of_any_deciding: bool = False
    """Whether the paper takes it from every deciding attempt: it often belongs to the one that missed, not the lead."""

    # What it says. Without a sentence of its own, it says what it means.
    claim_sentence: Callable[[str, JudgedClaim, Record], str] | None = None
    """Given the claim's name."""
    attempt_sentence: Callable[[Record], str | None] | None = None
    after_opening: str | None = None
    """Follows the answer's first words, as in `Yes, in sign only`."""
    closing: tuple[int, str] | None = None
    """A clause at the end of the answer, with its place among the others there."""
    dims_badge: bool = False
    """Whether it turns a green badge olive."""


Qualifiers = Mapping[str, Qualifier]
"""By code, weightiest first."""


def _is_computed(inputs: Inputs) -> bool:
    return inputs["declared"]["source"] is None


def _is_held_headline(judged: JudgedClaim) -> bool:
    return judged.verdict == "held" and judged.claim["headline"]


def _main_check(judged: JudgedClaim) -> Check:
    assert judged.checks.main is not None
    return judged.checks.main


def _is_deviation(judged: JudgedClaim) -> bool:
    return "deviation" in judged.result and judged.comparison is not None


def _lacks_expert_review(inputs: Inputs) -> bool:
    return _is_computed(inputs) and all(
        actor["kind"] == "agent" for actor in inputs["declared"]["reviewed_by"]
    )


def _authors_are_owed_contact(state: NoticeState, judged: JudgedRecord) -> bool:
    is_adverse = any(claim.verdict in ("missed", "blocked") for claim in judged.headlines)
    is_ours = _is_computed(judged.record) and not judged.record["benchmark"]
    return is_adverse and is_ours and not state.authors_know


def _audit_sentence(record: Record) -> str | None:
    audit = record["judgement"]["audit"]
    return (
        f"An audit scored the attempt {audit['score']} of 10, which lowered its outcome." if audit else None
    )


def _deviation_sentence(name: str, judged: JudgedClaim, record: Record) -> str:
    result = judged.result
    gave = result_words(judged.claim, result) or f"a judgement of {result.get('judged')}"
    return f"{name} gave {gave} under a changed protocol, so it counts as untested: {result['deviation']}"


def _secondary_sentence(name: str, judged: JudgedClaim, record: Record) -> str:
    value = f", {published_words(judged.claim)}," if judged.claim["published"] else ""
    return f"the published result for {name}{value} was taken from a secondary source"


def _other_code_sentence(record: Record) -> str | None:
    code = record["declared"]["code"]
    if code in ("authors", None):
        return None
    ran = "third-party code" if code == "third_party" else "a reimplementation"
    return f"The attempt ran {ran}, not the authors' own code."


def _corrected_sentence(name: str, judged: JudgedClaim, record: Record) -> str:
    changes = [
        f"{change['field']} from {change['old'] or 'nothing'} to {change['new'] or 'nothing'}"
        for change in record["corrections"]
        if change["claim"] == judged.id and change["field"]
    ]
    return f"{name} was corrected after release" + (f": {'; '.join(changes)}" if changes else "")


# Weightiest first: the first that applies goes on the badge. Two apply to a paper, and `standing` adds those.
_TABLE = (
    Qualifier(
        "paper_retracted", "paper retracted", "The paper has been retracted.",
        closing=(5, "the paper has been retracted"),
        dims_badge=True,
    ),
    Qualifier(
        "disputed", "disputed", "The attempt is disputed, and the dispute is not resolved.",
        on_notices=lambda state, judged: [dispute.get("claim") for dispute in state.open_disputes],
        of_any_deciding=True,
        claim_sentence=lambda name, *_: f"the result for {name} is disputed",
        closing=(3, "this is disputed"),
        dims_badge=True,
    ),
    Qualifier(
        "finding_set_aside", "finding set aside", "An earlier finding was withdrawn or superseded.",
        closing=(4, "an earlier finding was set aside"),
        dims_badge=True,
    ),
    Qualifier(
        "stale_output", "value not produced by the run",
        "A value was read from a file that the scored run did not write.",
        on_log=lambda log: log.claims_from_stale_files(),
        claim_sentence=lambda name, *_: f"the value for {name} was read from a file that the scored run did not write",
        closing=(1, "a value was read from a file that the run did not write"),
        dims_badge=True,
    ),
    Qualifier(
        "sign_only", "sign only", "Only the sign of a headline result was checked, not its size.",
        on_claim=lambda judged: _is_held_headline(judged) and _main_check(judged).is_sign_only,
        claim_sentence=lambda name, judged, _: held_within_words(judged),
        after_opening="in sign only",
        dims_badge=True,
    ),
    Qualifier(
        "broad_bound", "broad bound", "A headline claim held by a bound over 20% from the published value.",
        on_claim=lambda judged: (
            _is_held_headline(judged) and not _main_check(judged).is_sign_only and _main_check(judged).is_broad
        ),
        claim_sentence=lambda name, judged, _: held_within_words(judged),
        after_opening="within a broad bound",
        dims_badge=True,
    ),
    Qualifier(
        "registered_after_output", "sealed after output", "Output had been seen before the checks were sealed.",
        on_log=lambda log: log.was_sealed_after_output(),
        closing=(2, "output had been seen before the checks were sealed"),
    ),
    Qualifier(
        "read_after_output", "read after output", "A rule for reading a value was set after the run it reads.",
        on_log=lambda log: log.found.read_late,
        claim_sentence=lambda name, *_: f"the rule for reading {name} was set after the run it reads",
    ),
    Qualifier(
        "stricter_missed", "stricter check missed", "A claim held, but a stricter check on it did not.",
        on_claim=lambda judged: judged.verdict == "held" and not all(judged.stricter_held),
        claim_sentence=lambda name, judged, _: f"{stricter_missed_words(judged)} did not hold for {name}",
    ),
    Qualifier(
        "audit_lowered", "lowered by audit", "An audit lowered the outcome.",  # It is added with the outcome.
        declarable=False,
        attempt_sentence=_audit_sentence,
    ),
    Qualifier(
        "run_failed", "run failed", "A value comes from a run that did not end cleanly.",
        on_claim=lambda judged: judged.is_tested and bool(judged.result.get("run_failed")),
        claim_sentence=lambda name, *_: f"the value for {name} comes from a run that did not end cleanly",
    ),
    Qualifier(
        "judged", "judged", "A verdict rests on a judge's opinion and cannot be recomputed.",
        on_claim=lambda judged: judged.is_tested and _main_check(judged).reads == "opinion",
        claim_sentence=lambda name, judged, _: (
            f"{name} was judged, not computed: {judged.result.get('reason', 'no reason was given')}"
        ),
        after_opening="by judgement",
    ),
    Qualifier(
        "deviation", "deviation", "A result departs from the paper's protocol, so it counts as untested.",
        on_claim=_is_deviation,
        claim_sentence=_deviation_sentence,
    ),
    Qualifier(
        "blocked", "some claims blocked", "The paper's materials prevented a test.",
        on_claim=lambda judged: judged.verdict == "blocked",
        claim_sentence=lambda name, judged, _: (
            f"the paper's materials prevented a test of {name}: {judged.result['blocked']}"
        ),
    ),
    Qualifier(
        "unsupported", "value missing", "A scored run yielded no value for a claim.",
        on_claim=lambda judged: judged.verdict == "unsupported",
        claim_sentence=lambda name, judged, _: (
            f"no scored run yielded a value for {name}: {judged.result['unsupported']}"
        ),
    ),
    Qualifier(
        "untested", "some claims untested", "A claim was not tested.",
        on_claim=lambda judged: judged.verdict == "untested" and not _is_deviation(judged),
        claim_sentence=lambda name, judged, _: (
            f"{name} was not tested: {judged.result.get('untested', 'no result was given')}"
        ),
    ),
    Qualifier(
        "secondary_source", "secondary source", "A published value was not checked against the paper itself.",
        on_claim=lambda judged: judged.is_tested and judged.claim["source"] == "secondary",
        claim_sentence=_secondary_sentence,
    ),
    Qualifier(
        "no_locator", "value not located", "A missed claim does not say where the paper makes it.",
        on_claim=lambda judged: judged.verdict == "missed" and not judged.claim["where"],
        claim_sentence=lambda name, *_: (
            f"the record does not say where the paper states {name}, so its miss does not count"
        ),
    ),
    Qualifier(
        "not_authors_code", "not authors' code", "The attempt did not run the authors' own code.",
        on_attempt=lambda inputs: _is_computed(inputs) and inputs["declared"]["code"] != "authors",
        attempt_sentence=_other_code_sentence,
    ),
    Qualifier(
        "corrected", "corrected", "The report was corrected after its release.",
        on_attempt=lambda inputs: [correction["claim"] for correction in inputs["corrections"]],
        declarable=False,
        claim_sentence=_corrected_sentence,
    ),
    Qualifier(
        "evidence_redacted", "evidence redacted", "A file was redacted, so what rests on it is not checkable.",
        on_notices=lambda state, judged: bool(state.redactions),
        declarable=False,
    ),
    Qualifier(
        "plan_amended", "plan amended", "The plan was amended after it was sealed.",
        on_log=lambda log: bool(log.history.of_type("amend")),
    ),
    Qualifier(
        "repeated_runs", "repeated runs", "A step was run more than once; the first value it yielded counts.",
        on_log=lambda log: log.has_repeated_runs(),
    ),
    Qualifier(
        "author_replied", "authors replied", "The paper's authors have replied.",
        on_notices=lambda state, judged: [reply.get("claim") for reply in state.replies],
        declarable=False,
        of_any_deciding=True,
        claim_sentence=lambda name, *_: f"the paper's authors have replied about {name}",
    ),
    Qualifier(
        "authors_not_contacted", "authors not contacted", "No contact with the paper's authors is on record.",
        on_notices=_authors_are_owed_contact,
        of_any_deciding=True,
    ),
    Qualifier(
        "earlier_results_known", "earlier results known", "Results of earlier re-runs were known beforehand.",
        on_attempt=lambda inputs: _is_computed(inputs) and bool(inputs["declared"]["rerun_of"]),
        on_log=lambda log: bool(log.history.seal and log.history.seal.data.get("earlier_results_known")),
    ),
    Qualifier(
        "never_sealed", "not sealed", "No log shows that the checks were fixed before the results were seen.",
        on_attempt=lambda inputs: _is_computed(inputs) and inputs["log"] is None,
        on_log=lambda log: log.history.seal is None,
    ),
    Qualifier(
        "no_sandbox", "no sandbox", "A command ran outside a sandbox.",
        on_log=lambda log: log.ran_outside_sandbox(),
    ),
    Qualifier(
        "no_expert_review", "no expert review", "No expert has reviewed this attempt.",
        on_attempt=_lacks_expert_review,
    ),
)  # fmt: skip
QUALIFIERS: Qualifiers = {qualifier.code: qualifier for qualifier in _TABLE}


def applied(code: QualifierCode, concerned: Concerned = True) -> list[QualifierData]:
    """Apply a qualifier to the attempt as a whole, to some claims, or to nothing."""
    if isinstance(concerned, bool):
        concerned = [None] if concerned else []
    return [{"code": code, "claim": claim} for claim in concerned]


def by_weight(items: Iterable[QualifierData], table: Qualifiers) -> list[QualifierData]:
    """Order qualifiers weightiest first and then by claim, each once, whatever order they came in."""
    codes = list(table)
    unique = {(codes.index(item["code"]), item["claim"] or ""): item for item in items}
    return [unique[key] for key in sorted(unique)]


def qualifier_sentence(item: QualifierData, judged: JudgedRecord | None, table: Qualifiers) -> str:
    """Write a qualifier's sentence, with the numbers of the attempt in it."""
    qualifier = table[item["code"]]
    if judged and (claim := judged.claims.get(item["claim"] or "")):
        if qualifier.claim_sentence:
            return as_sentence(qualifier.claim_sentence(claim_name(claim.id), claim, judged.record))
    elif judged and qualifier.attempt_sentence:
        return qualifier.attempt_sentence(judged.record) or qualifier.means
    return qualifier.means
