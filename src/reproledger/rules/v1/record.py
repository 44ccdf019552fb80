"""The shape of `record.json`: every input to the rules, and their results. Also the shape of a notice.

Measurements are text, exactly as written. People appear by id only, so that a name can change.
The docstrings are published as the field reference.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal, TypedDict

from reproledger.shapes import Codes

if TYPE_CHECKING:
    from typing import NotRequired

RECORD_FORMAT = 1

# Later versions add to these, so their codes are not part of the type. `Ruleset.codes` lists them.
CheckKind = Annotated[str, Codes("check")]
Verdict = Annotated[str, Codes("verdict")]
Outcome = Annotated[str, Codes("outcome")]
Assurance = Annotated[str, Codes("assurance")]
QualifierCode = Annotated[str, Codes("qualifier")]
NoticeKind = Annotated[str, Codes("notice")]

Basis = Literal["computed", "imported"]
Status = Literal["current", "superseded", "withdrawn"]
AuditVerdict = Literal["reproduced", "partial", "not_reproduced", "unverifiable", "disqualified"]


class CheckData(TypedDict):
    """A check's kind and its parameters, as written."""

    kind: CheckKind
    """The kind of check."""
    abs: NotRequired[str]
    """`point`, `magnitude`: the greatest distance, in the claim's unit."""
    rel: NotRequired[str]
    """`point`, `magnitude`: the greatest distance as a share of the published value, `0.05` or `5%`."""
    printed: NotRequired[bool]
    """`point`: within half a unit of the last digit written."""
    at_least: NotRequired[str]
    """`threshold`, `ratio`: the floor."""
    at_most: NotRequired[str]
    """`threshold`, `ratio`: the ceiling."""
    low: NotRequired[str]
    """`range`: the lower end."""
    high: NotRequired[str]
    """`range`: the upper end."""
    better: NotRequired[str]
    """`direction`: which side of the baseline wins."""
    of: NotRequired[str]
    """`magnitude`: what is compared with the published value."""
    values: NotRequired[list[str]]
    """`reference`: the results of the reference runs."""
    level: NotRequired[str]
    """`reference`: the level of the prediction interval. Default: 0.95."""
    min_rel: NotRequired[str]
    """`reference`: the least half-width, as a share of the mean. Default: 0."""


class ClaimData(TypedDict):
    """A claim as it was judged."""

    id: str
    """A permanent id, unique within the paper."""
    text: str | None
    """The claim in words."""
    headline: bool
    """Whether the claim decides the outcome."""
    published: str | None
    """The value as the paper prints it."""
    unit: str | None
    """The unit of the published value, and of any bare number given for this claim."""
    where: str | None
    """Where the paper states it. Without this, a miss does not count against the paper."""
    source: str
    """`secondary` if the paper itself was not seen."""
    quote: str | None
    """The paper's own words."""
    check: CheckData | None
    """The check that decides the verdict. Only imported numbers can go without."""
    stricter: list[CheckData]
    """Further checks, which can only qualify a verdict."""


class Sample(TypedDict):
    """One value, and the place in the evidence that it was read from."""

    value: str
    """The value, as it was read."""
    seed: str | None
    """The run's seed."""
    run: int
    """The `seq` of the run's `run_started` event."""
    sha256: str
    """The digest of the evidence that holds it."""
    line: int
    """Its line there."""


class ResultData(TypedDict, total=False):
    """What the attempt found for one claim."""

    observed: str
    """The value found."""
    baseline: str
    """The baseline, measured in the same attempt."""
    unit: str
    """The unit of both."""
    deviation: str
    """How the test departed from the paper's protocol. The result is shown, and counts as untested."""
    untested: str
    """Our reason for not testing the claim."""
    blocked: str
    """How the paper's own materials prevented the test."""
    unsupported: str
    """Why no scored run yielded a value."""
    judged: str
    """The judge's opinion, for a `judged` check."""
    by: str
    """The judge's id."""
    reason: str
    """The judge's reason."""
    samples: list[Sample]
    """The values that `observed` was made from."""
    baseline_samples: list[Sample]
    """The values that `baseline` was made from."""
    take: str
    """How several seeds were combined: `mean` or `median`."""
    run_failed: bool
    """Whether a value comes from a run that did not end cleanly."""


class ActorData(TypedDict):
    """Someone who acted, without the name, which can change."""

    id: str
    """A permanent id."""
    kind: str
    """A person, an AI agent or a group."""
    model: str | None
    """An agent's model."""


class AmountData(TypedDict):
    """A budget or a cost, as written."""

    amount: str
    """How much."""
    unit: str
    """Of what."""


class SupersedesData(TypedDict):
    """The attempt that this one replaces."""

    attempt: str
    """Its id."""
    reason: str | None
    """Why. Required when it was a finding."""


class SourceData(TypedDict):
    """The register that an attempt was imported from."""

    name: str
    """The register's name."""
    id: str | None
    """The attempt's id there."""
    verdict: str | None
    """The register's verdict, from which the outcome is taken."""
    wording: str | None
    """The register's own words on the outcome."""
    fields: dict[str, str]
    """Further columns of the register, as text."""


class FlagData(TypedDict):
    """A fault that the auditor found."""

    kind: str
    """The kind of fault."""
    severity: str
    """One `high` flag disqualifies the attempt."""


class AuditData(TypedDict):
    """The audit's inputs to the rules."""

    auditor: str
    """The auditor's id."""
    score: int
    """From 0 to 10, before any cap."""
    execution_verified: bool | None
    """Whether the auditor confirmed that the code really ran; null, which counts as false, if an import does not say."""
    flags: list[FlagData]
    """The faults found."""


class RubricData(TypedDict):
    """The totals of `rubric.json`."""

    score: str | None
    """The weighted score, from 0 to 1, as text."""
    code_only: str | None
    """The score over the leaves on code development alone."""
    nodes: int
    """The number of nodes."""
    leaves: int
    """The number of leaves."""
    passed: int
    """The number of leaves that passed."""


class QualifierData(TypedDict):
    """A qualifier without its sentence."""

    code: QualifierCode
    """Its stable code."""
    claim: str | None
    """The claim it concerns, if only one."""


class LogData(TypedDict):
    """What the event log shows."""

    head: str
    """The SHA-256 of the log's last line."""
    events: int
    """The number of events."""
    assurance: Assurance
    """The assurance that the log supports."""
    marks: list[QualifierData]
    """The qualifiers that follow from the log."""


class CorrectionData(TypedDict):
    """A correction that this revision includes."""

    notice: str
    """The id of its notice."""
    claim: str | None
    """The claim it concerns."""
    field: str | None
    """The claim's field that was wrong."""
    old: str | None
    """What the field said."""
    new: str | None
    """What it should say."""


class NoticeData(TypedDict):
    """A dated word on an attempt, as it is hashed into the release log. Absent keys are left out, not null."""

    paper: str
    """The paper's id."""
    attempt: str
    """The attempt's id."""
    id: str
    """The notice's permanent id within the attempt."""
    kind: NoticeKind
    """The kind of notice."""
    date: str
    """When it happened."""
    reason: str
    """Why, in a sentence."""
    by: NotRequired[str]
    """The id of who speaks."""
    text: NotRequired[str]
    """The full words of a reply or a dispute, as Markdown."""
    url: NotRequired[str]
    """Where it can be read elsewhere."""
    claim: NotRequired[str]
    """The claim it concerns."""
    field: NotRequired[str]
    """`correction`: the claim's field that was wrong."""
    old: NotRequired[str]
    """`correction`: what the field said."""
    new: NotRequired[str]
    """`correction`: what it should say."""
    file: NotRequired[str]
    """`redaction`: the file that leaves every bundle."""
    sha256: NotRequired[str]
    """`redaction`: that file's digest. Every copy of it goes."""


class ClaimJudgement(TypedDict):
    """The verdict on one claim."""

    id: str
    """The claim's id."""
    verdict: Verdict
    """The verdict."""
    comparison: Literal["held", "missed"] | None
    """What the check gave, even where a deviation keeps it from counting."""
    counted: bool
    """Whether it held, or was fairly missed, in a computed attempt."""
    stricter: list[bool]
    """For each stricter check, whether it held."""


class AuditJudgement(TypedDict):
    """The result of the audit."""

    score: int
    """From 0 to 10, after any cap."""
    verdict: AuditVerdict
    """The verdict that follows."""


class Judgement(TypedDict):
    """The results of the rules."""

    basis: Basis
    """`computed` by the rules, or `imported` from another register."""
    outcome: Outcome
    """The attempt's outcome."""
    assurance: Assurance
    """How much the evidence shows."""
    headline_held: int
    """The number of headline claims that held."""
    headline_total: int
    """The number of headline claims."""
    claims: list[ClaimJudgement]
    """The verdicts, in the order of the record's claims."""
    qualifiers: list[QualifierData]
    """The qualifiers, weightiest first. Notices can add to them later."""
    audit: AuditJudgement | None
    """The result of the audit, if there is one."""


class Declared(TypedDict):
    """What `attempt.yaml` says of the attempt."""

    date: str | None
    """When it was run."""
    published_on: str | None
    """When it was made public, if the attempt says so itself."""
    by: list[ActorData]
    """Who ran it."""
    reviewed_by: list[ActorData]
    """The experts who reviewed it."""
    kind: str
    """A reproduction uses the paper's data; a replication tests the claim anew."""
    code: str | None
    """Whose code ran."""
    tier: str | None
    """How much had to be rebuilt."""
    condition: str | None
    """The arm of a comparison within a collection, such as `raw code`."""
    paper_version: str | None
    """The version of the paper that was tested."""
    supersedes: SupersedesData | None
    """The attempt that this one replaces."""
    rerun_of: str | None
    """The attempt whose bundle was replayed, as `<paper>/<attempt>`."""
    collection: str | None
    """The campaign or benchmark it belongs to."""
    budget: AmountData | None
    """What it was allowed to spend."""
    cost: AmountData | None
    """What it spent. A log's own figure takes its place."""
    self_report: str | None
    """The attempter's own verdict, shown beside the audit's. It decides nothing."""
    caveats: list[QualifierCode]
    """The qualifiers that the attempter declared. They can only weaken the answer."""
    source: SourceData | None
    """The register that the attempt was imported from."""


class Inputs(TypedDict):
    """All that the rules judge an attempt by."""

    format: int
    """The version of this format."""
    rules: int
    """The version of the rules by which the record is always judged."""
    paper: str
    """The paper's id."""
    attempt: str
    """The attempt's id."""
    revision: int
    """From 1. Each correction makes a new one."""
    previous: str | None
    """The digest of the revision before this one."""
    declared: Declared
    """Who ran what and when: `attempt.yaml` apart from its results."""
    benchmark: bool
    """Whether the attempt belongs to a benchmark, where only success is a finding."""
    claims: list[ClaimData]
    """The paper's claims. In a sealed attempt, the seal's copy."""
    results: dict[str, ResultData]
    """The results, by claim id."""
    log: LogData | None
    """What the event log shows; null without one."""
    audit: AuditData | None
    """The audit, if there is one."""
    rubric: RubricData | None
    """The rubric's totals, if there is one."""
    corrections: list[CorrectionData]
    """The corrections so far, oldest first."""
    files: dict[str, str]
    """The SHA-256 of the report, the audit and the rubric, by file name."""


class Record(Inputs):
    """A frozen attempt: every input to the rules, and their results."""

    judgement: Judgement
    """The verdicts, the outcome, the assurance and the qualifiers."""
