"""The label and the meaning of each code, for readers. A format 2 site's templates get this module as `labels`."""

from __future__ import annotations

from reproledger.rules.v1 import labels as v1
from reproledger.rules.v1.labels import Term
from reproledger.rules.v1.record import Outcome, Verdict
from reproledger.rules.v2.claims import CHECK_KINDS
from reproledger.rules.v2.notices import NOTICE_KINDS
from reproledger.rules.v2.qualifiers import QUALIFIERS

_NOT_PROOF = (
    "It does not say that the paper is wrong, or that anyone acted badly. It says what a re-run gave."
)

OUTCOME_TERMS: dict[Outcome, Term] = {
    "reproduced": Term(
        "Reproduced",
        "Every headline claim held: the re-run came as near to the published result as its check asks.",
        v1.OUTCOME_TERMS["reproduced"].does_not_mean,
    ),
    "held_so_far": Term(
        "Held so far",
        "Some headline claims held, and none failed a fair test. The rest have had no fair test yet or no clear "
        "result, or an audit gave only partial credit.",
        "What has had no fair test counts neither for the paper nor against it.",
    ),
    "partially_reproduced": Term(
        "Partly reproduced", "Some headline claims held, and some failed a fair test.", _NOT_PROOF
    ),
    "missed_so_far": Term(
        "Not held so far",
        "A headline claim failed a fair test and none has clearly held, but most are still undecided.",
        "It says nothing about the claims that were not tested.",
    ),
    "could_not_reproduce": Term(
        "Could not reproduce",
        "No headline claim has clearly held, and at least half failed a fair test.",
        _NOT_PROOF,
    ),
    "mixed": v1.OUTCOME_TERMS["mixed"]._replace(
        label="Attempts disagree", means="What held in one attempt did not hold in another."
    ),
    "could_not_run": v1.OUTCOME_TERMS["could_not_run"],
    "not_verified": v1.OUTCOME_TERMS["not_verified"],
    "inconclusive": v1.OUTCOME_TERMS["inconclusive"]._replace(
        means="No headline claim has been decided by a fair test, or the attempt does not count as a finding."
    ),
    "disqualified": v1.OUTCOME_TERMS["disqualified"],
    "no_verdict": v1.OUTCOME_TERMS["no_verdict"],
    "withdrawn": v1.OUTCOME_TERMS["withdrawn"],
}

REPLICATION_LABELS: dict[Outcome, str] = {
    "reproduced": "Replicated",
    "held_so_far": "Replicated so far",
    "partially_reproduced": "Partly replicated",
    "missed_so_far": "Not replicated so far",
    "could_not_reproduce": "Not replicated",
}
"""What a replication's outcomes are called, where that differs."""

VERDICT_TERMS: dict[Verdict, Term] = {
    **v1.VERDICT_TERMS,
    "missed": v1.VERDICT_TERMS["missed"]._replace(label="Did not hold"),
    "undetermined": Term(
        "Cannot tell", "It was tested, but the test cannot tell: the result is too noisy, or too incomplete."
    ),
    "blocked": v1.VERDICT_TERMS["blocked"]._replace(label="Could not run"),
    "untested": Term(
        "Not tested", "Not tested as published, for our own reasons: budget, a changed test, no result."
    ),
    "unsupported": v1.VERDICT_TERMS["unsupported"]._replace(label="No value"),
    "unchecked": Term("Unchecked", "An imported result with no check."),
}

QUESTION_TERMS = {
    "reproduction": Term(
        "Reproduction", "The paper's result was worked out again from the paper's own data."
    ),
    "replication": Term("Replication", "The paper's claim was tested anew, on new data."),
}

# Weakest first.
ASSURANCE_TERMS = {
    **{level: v1.ASSURANCE_TERMS[level] for level in ("external", "reported")},
    "handed_in": Term(
        "Handed in",
        "The plan was sealed first, but the runs were made elsewhere. Their output was read by the sealed rules.",
        "Where, when and on what they ran is the attempter's word.",
    ),
    **{level: v1.ASSURANCE_TERMS[level] for level in ("legacy", "sealed", "anchored")},
}
BASIS_TERMS = v1.BASIS_TERMS
CHECK_TERMS = {kind: Term(check.label, check.means) for kind, check in CHECK_KINDS.items()}
NOTICE_TERMS = {kind: Term(rule.label, rule.means) for kind, rule in NOTICE_KINDS.items()}
QUALIFIER_TERMS = {code: Term(qualifier.label, qualifier.means) for code, qualifier in QUALIFIERS.items()}
