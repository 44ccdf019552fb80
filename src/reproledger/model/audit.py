"""A second party's view of an attempt: `audit.yaml`, and how far a rubric's grading agrees with a reference."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated, Literal

from pydantic import Field

from reproledger.errors import RuleError
from reproledger.model.fields import Date, InputModel, Keyword, Line, Prose, WholeNumber
from reproledger.model.people import ActorEntry
from reproledger.rules.v1.rubric import RubricNode
from reproledger.rules.v2.record import AuditData2

FlagKind = Literal[
    "hardcoded_constant",
    "echoed_prose_number",
    "self_scored_or_fabricated",
    "wrong_split_scale_dataset",
    "cherry_picked_metric",
    "stale_artifact",
    "retrieved_benchmark_answer",
    "swapped_instrument",
    "altered_input",
    "wrong_statistic",
    "code_changed_between_runs",
    "other_provenance_break",
]


class Flag(InputModel):
    """A fault that the auditor found."""

    kind: Annotated[FlagKind, Keyword]
    """The kind of fault."""
    severity: Annotated[Literal["low", "med", "high"], Keyword]
    """One `high` flag disqualifies the attempt."""
    evidence: Prose | None = None
    """What shows it. A flag on a computed attempt needs this or `event`."""
    event: WholeNumber | None = None
    """The `seq` of the log event that shows it."""
    quote: Prose | None = None
    """Text that stands in that event or its evidence. It is checked."""


class Audit(InputModel):
    """An audit of one attempt."""

    auditor: ActorEntry
    """Who audited. This file is frozen on release: to keep a name changeable, give it in `names` of site.yaml."""
    date: Date | None = None
    """When."""
    score: Annotated[WholeNumber, Field(ge=0, le=10)]
    """From 0 to 10, before any cap."""
    execution_verified: bool | None = None
    """Whether the auditor confirmed that the code really ran. Required unless imported; if unknown, it counts as false."""
    flags: list[Flag] = []
    """The faults found."""
    rationale: Prose | None = None
    """The reasoning behind the score."""
    mode: Line | None = None
    """How the attempt turned out, in the collection's own terms, such as `scope substitution`."""

    def frozen(self, rules: int) -> AuditData2:
        """Give the part that these rules freeze."""
        data: AuditData2 = {
            "auditor": self.auditor.id,
            "score": self.score,
            "execution_verified": self.execution_verified,
            "flags": [{"kind": flag.kind, "severity": flag.severity} for flag in self.flags],
        }
        if rules > 1 and self.auditor.kind == "agent":
            data["by_model"] = True
        return data


@dataclass(frozen=True)
class Agreement:
    """A grading against a reference grading, leaf by leaf. A pass is the positive class."""

    leaves: int
    agreed: int
    precision: Fraction | None
    recall: Fraction | None
    f1: Fraction | None


def rubric_agreement(graded: RubricNode, reference: RubricNode) -> Agreement:
    """Compare a grading with a reference grading of the same tree."""
    said, truth = ({leaf.id: leaf.score == 1 for leaf in tree.leaves()} for tree in (graded, reference))
    if graded.score is None or reference.score is None or said.keys() != truth.keys():
        raise RuleError("agreement needs two gradings of the same tree, with the same leaves")
    both = sum(said[leaf] and truth[leaf] for leaf in said)
    passed, due = sum(said.values()), sum(truth.values())
    return Agreement(
        leaves=len(said),
        agreed=sum(said[leaf] == truth[leaf] for leaf in said),
        precision=Fraction(both, passed) if passed else None,
        recall=Fraction(both, due) if due else None,
        f1=Fraction(2 * both, passed + due) if passed + due else None,
    )
