"""Work out where a paper stands on the board."""

from collections.abc import Sequence

from reproledger.model.compiled import Board, CompiledAttempt, ReleasedPlan
from reproledger.model.paper import Paper
from reproledger.rules.v1.standing import AttemptStanding


def board_of(
    paper: Paper, shown: Sequence[tuple[CompiledAttempt, AttemptStanding]], plans: Sequence[ReleasedPlan]
) -> Board:
    """Work out whether a paper is still wanted or claimed, from the attempts that the site shows."""
    attempts = [pair for pair in shown if pair[0].register is None and pair[0].id not in paper.wanted_besides]
    started = {actor.id.lower() for attempt, _ in attempts for actor in attempt.source.by}
    started |= {
        actor.id.lower() for plan in plans if plan.attempt not in paper.wanted_besides for actor in plan.by
    }
    return Board(
        is_wanted=paper.wanted and all(standing.status == "withdrawn" for _, standing in attempts),
        claimants=tuple(one for one in paper.claimed_by if one.id.lower() not in started),
        plans=tuple(plans),
    )
