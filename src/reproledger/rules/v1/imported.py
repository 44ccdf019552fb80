"""The table by which an imported attempt takes its source's verdict."""

from __future__ import annotations

from reproledger.errors import RuleError
from reproledger.rules.v1.record import Outcome

SOURCE_VERDICTS: dict[Outcome, tuple[str, ...]] = {
    "reproduced": (
        "reproduced",
        "replicated",
        "yes",
        "success",
        "successful",
        "computationally successful, robust",
        "computationally successful, robustness not checked",
    ),
    "partially_reproduced": (
        "partially reproduced",
        "partially replicated",
        "partial",
        "partly",
        "mixed",
        "computationally successful, robustness challenges",
    ),
    "could_not_reproduce": (
        "could not reproduce",
        "not reproduced",
        "not replicated",
        "no",
        "failed",
        "failure",
    ),
    "could_not_run": ("could not run",),
    "not_verified": ("not verified", "unverifiable"),
    "inconclusive": (
        "inconclusive",
        "uninformative",
        "statistically successful but flawed",
        "computational issues, robustness not checked",
    ),
    "disqualified": ("disqualified",),
    "no_verdict": ("no verdict", "descriptive only"),
}
_OUTCOME_OF_WORDS = {words: outcome for outcome, spellings in SOURCE_VERDICTS.items() for words in spellings}


def imported_outcome(verdict: str | None) -> Outcome:
    """Look up the outcome for a register's verdict.

    Case, spacing and underscores do not matter. Words outside the table are refused, not guessed.
    """
    if verdict is None:
        return "no_verdict"
    outcome = _OUTCOME_OF_WORDS.get(" ".join(verdict.lower().replace("_", " ").split()))
    if outcome is None:
        known = ", ".join(spellings[0] for spellings in SOURCE_VERDICTS.values())
        raise RuleError(
            f"{verdict!r} is not in the table of source verdicts; use one of: {known}, "
            "and keep the source's own words in `wording`",
            "verdict",
        )
    return outcome
