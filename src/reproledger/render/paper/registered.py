"""What a result's page says of the plan that was registered before it, and of each amendment."""

import contextlib
from collections.abc import Iterator
from typing import NamedTuple, cast

from reproledger.errors import RuleError
from reproledger.formats.addresses import registration_path
from reproledger.model.compiled import Board, CompiledAttempt
from reproledger.render.term_changes import term_changes, value_words
from reproledger.rules.v1.phrases import as_sentence
from reproledger.rules.v1.record import ClaimData
from reproledger.rules.v2.phrases import claim_name
from reproledger.rules.v2.record import Record2
from reproledger.rules.v2.registrations import amendments
from reproledger.rules.versions import NEWEST_LABELS, ruleset_of

_KEY_WORDS = {
    "by": "who ran it",
    "benchmark": "part of a benchmark",
    "read": "the rules for reading values",
    "inputs": "the digests of its inputs",
    "check": "the check",
    "published": "the published value",
    "where": "its place in the paper",
    "text": "its wording",
}


class RegisteredView(NamedTuple):
    """A result's registration."""

    date: str
    path: str
    changes: list[str]
    reason: str | None
    has_other_steps: bool


def _changes(attempt: CompiledAttempt, plan_claims: dict[str, ClaimData]) -> Iterator[str]:
    record, judged = attempt.record, attempt.latest.judged.claims
    found = amendments(record)
    for one in (one for one in found if one.claim is None):
        name = _KEY_WORDS.get(str(one.key), f"the attempt's {one.key}")
        yield as_sentence(
            f"{name}: registered as “{value_words(one.registered)}”, and now “{value_words(one.judged)}”"
        )
    for name in dict.fromkeys(one.claim for one in found if one.claim):
        if name not in judged:
            yield as_sentence(f"{claim_name(plan_claims[name])} was registered, and then dropped")
        elif name not in plan_claims:
            yield as_sentence(f"{claim_name(judged[name].claim)} was added")
        else:
            before = plan_claims[name]
            parts = (
                f"{_KEY_WORDS.get(key, key)} was “{was}”, and is “{now}”"
                for key, was, now in term_changes(before, judged[name].claim)
            )
            words = f"For {claim_name(before)}, {'; '.join(parts)}."
            with contextlib.suppress(RuleError):  # The result may not fit the registered check at all.
                verdict = (
                    ruleset_of(record).judge_claim(before, judged[name].result, record["declared"]).verdict
                )
                words += f" As it was registered, its verdict would be: {NEWEST_LABELS.VERDICT_TERMS[verdict].label.lower()}."
            yield words


def registered_view(board: Board, attempt: CompiledAttempt) -> RegisteredView | None:
    """Set an attempt against its registration, if it has one."""
    if (plan := next((plan for plan in board.plans if plan.attempt == attempt.id), None)) is None:
        return None
    changes = list(_changes(attempt, plan.claims))
    reason = cast(Record2, attempt.record).get("amendment")
    return RegisteredView(
        plan.logged.leaf["date"],
        registration_path(plan.name),
        changes,
        reason,
        "amended_plan" in attempt.record,
    )
