"""Find the attempts that a policy applies to: those that would go against their paper, and those that lack a reviewer."""

from collections.abc import Iterable, Sequence

from reproledger.model.compiled import CompiledAttempt, Revision
from reproledger.model.site import Policy
from reproledger.rules.v1.claims import JudgedClaim
from reproledger.rules.v1.standing import AttemptStanding, Standing
from reproledger.rules.v2.judge import is_pooled
from reproledger.rules.v2.standing import PooledStanding

_Claim = tuple[str, str]
"""The kind of attempt, and a claim's id."""


def _headlines(revisions: Iterable[Revision]) -> set[_Claim]:
    return {
        (revision.record["declared"]["kind"], judged.id)
        for revision in revisions
        if is_pooled(revision.judged) and not revision.record["declared"]["source"]
        for judged in revision.judged.headlines
    }


def _fair_misses(revisions: Iterable[Revision]) -> set[_Claim]:
    return {
        (revision.record["declared"]["kind"], judged.id)
        for revision in revisions
        if is_pooled(revision.judged)
        for judged in revision.judged.claims.values()
        if judged.is_fair_miss
    }


def _adds_pooled_miss(attempt: CompiledAttempt, attempts: Sequence[CompiledAttempt]) -> bool:
    """In format 2, a miss on a lesser claim counts as soon as any attempt makes that claim a headline."""
    released = [
        revisions[-1] for other in attempts if (revisions := [one for one in other.revisions if one.released])
    ]
    own_misses = _fair_misses([attempt.latest]) - _fair_misses(attempt.revisions[-2:-1])
    new_headlines = _headlines([attempt.latest]) - _headlines(released)
    return bool(
        own_misses & _headlines(other.latest for other in attempts) or new_headlines & _fair_misses(released)
    )


def blocked_claims(revision: Revision) -> list[JudgedClaim]:
    """List the claims that a revision says the paper's own materials kept it from testing."""
    is_ours = not revision.record["declared"]["source"] and not revision.record["benchmark"]
    return [judged for judged in revision.judged.claims.values() if is_ours and judged.verdict == "blocked"]


def awaits_review(attempt: CompiledAttempt, policy: Policy) -> bool:
    """Tell whether the policy holds a new attempt back until someone who did not run it has reviewed it."""
    source = attempt.source
    reviewers = {actor.id.lower() for actor in source.reviewed_by} - {actor.id.lower() for actor in source.by}
    return policy.require_review and not (reviewers or attempt.register or attempt.revisions[0].released)


def awaits_policy(attempt: CompiledAttempt, attempts: Sequence[CompiledAttempt], ledger_format: int) -> bool:
    """Tell whether an attempt's unreleased revision would go against the paper or blame its materials, where none did.

    `attempts` are all of the paper's, with those of any record that it was merged with.
    """
    *earlier, latest = attempt.revisions
    if latest.released or (earlier and earlier[-1].judged.is_finding_against):
        return False
    if latest.judged.is_finding_against:
        return True
    blames_the_authors = not earlier and bool(blocked_claims(latest))
    return ledger_format > 1 and (blames_the_authors or _adds_pooled_miss(attempt, attempts))


def misses_through_pooling(standing: Standing | None) -> dict[str, AttemptStanding]:
    """Find, by name, the attempts that go against a paper only because another made their lesser miss a headline."""
    questions = standing.questions if isinstance(standing, PooledStanding) else ()
    return {
        f"{attempt.record['paper']}/{attempt.id}": attempt
        for question in questions
        for claim in question.claims
        for attempt, _ in claim.misses
        if not attempt.judged.is_finding_against
    }
