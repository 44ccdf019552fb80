"""The label and the meaning of each code, for readers. Templates get this module as `labels`."""

from __future__ import annotations

from typing import NamedTuple

from reproledger.rules.v1.checks import CHECK_KINDS
from reproledger.rules.v1.notices import NOTICE_KINDS
from reproledger.rules.v1.qualifiers import QUALIFIERS
from reproledger.rules.v1.record import (
    Assurance,
    Basis,
    Outcome,
    Verdict,
)


class Term(NamedTuple):
    """What a code is called, what it means, and what readers might wrongly take it to mean."""

    label: str
    means: str
    does_not_mean: str = ""


OUTCOME_TERMS: dict[Outcome, Term] = {
    "reproduced": Term(
        "Reproduced",
        "Every headline claim held within its stated tolerance.",
        "It does not show that the paper's conclusions are right, or that its other claims hold.",
    ),
    "partially_reproduced": Term(
        "Partially reproduced",
        "Some headline claims held. The others were missed or not tested, or an audit gave partial credit.",
        "It does not say that the rest is wrong: often the rest was never tested.",
    ),
    "could_not_reproduce": Term(
        "Could not reproduce",
        "No headline claim held, and at least one was missed in a fair test.",
        "It does not say that the paper is wrong, or that anyone acted badly. It says what one re-run gave.",
    ),
    "mixed": Term(
        "Mixed",
        "Attempts disagree: what held in one was missed in another.",
        "It does not say which attempt is right.",
    ),
    "could_not_run": Term(
        "Could not run",
        "The paper's own materials prevented a test of a headline claim.",
        "It is not a finding about the paper's results.",
    ),
    "not_verified": Term(
        "Not verified",
        "The attempt's evidence does not support a value for a headline claim, or its audit could not confirm "
        "that the code ran.",
        "It describes the attempt, not the paper.",
    ),
    "inconclusive": Term(
        "Inconclusive",
        "Nothing held and nothing was missed in a fair test, or the attempt does not count as a finding.",
        "It is no evidence for or against the paper.",
    ),
    "disqualified": Term(
        "Disqualified",
        "An audit found a serious fault in the attempt.",
        "It describes the attempt, not the paper.",
    ),
    "no_verdict": Term(
        "No verdict",
        "Another register lists an attempt but gives no verdict on it.",
        "It does not mean that the attempt succeeded, or that it failed.",
    ),
    "withdrawn": Term(
        "Withdrawn",
        "Every attempt on this paper has been withdrawn or superseded.",
        "It is the report that was withdrawn, not the paper.",
    ),
}

VERDICT_TERMS: dict[Verdict, Term] = {
    "held": Term("Held", "The observed value passed the claim's check."),
    "missed": Term("Missed", "The observed value did not pass the claim's check."),
    "blocked": Term("Blocked", "The paper's own materials prevented the test."),
    "untested": Term(
        "Untested", "Not tested as published, for our own reasons: budget, a deviation, no result."
    ),
    "unsupported": Term("Unsupported", "The step ran, but no scored run yielded a value."),
    "unchecked": Term("Unchecked", "An imported number with no check."),
}

BASIS_TERMS: dict[Basis, Term] = {
    "computed": Term(
        "Computed here", "The outcome follows by fixed rules from values that anyone can download."
    ),
    "imported": Term("Imported", "The outcome is another register's verdict, and was not recomputed here."),
}

# Weakest first.
ASSURANCE_TERMS: dict[Assurance, Term] = {
    "external": Term(
        "External", "The verdict was imported from another register.", "Nothing was recomputed here."
    ),
    "reported": Term(
        "Reported",
        "The results were typed in, and the verdict was computed from them.",
        "No log shows that the code ran, or that the tolerances were chosen first.",
    ),
    "legacy": Term(
        "Logged",
        "The values were read from logged runs, but no plan was sealed beforehand.",
        "The tolerances may have been chosen with the results in view.",
    ),
    "sealed": Term(
        "Sealed",
        "Claims, tolerances and plan were registered in the log before the first scored run.",
        "A seal shows order within the log, not that nobody ran the code elsewhere first.",
    ),
    "anchored": Term(
        "Anchored",
        "An outside authority timestamped the seal, and that stamp entered the log before the first scored run.",
        "It shows when the plan existed, not that nobody ran the code elsewhere first.",
    ),
}


CHECK_TERMS = {kind: Term(check.label, check.means) for kind, check in CHECK_KINDS.items()}
NOTICE_TERMS = {kind: Term(rule.label, rule.means) for kind, rule in NOTICE_KINDS.items()}
QUALIFIER_TERMS = {code: Term(qualifier.label, qualifier.means) for code, qualifier in QUALIFIERS.items()}
