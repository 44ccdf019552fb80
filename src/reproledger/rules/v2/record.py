"""What `record.json` gains under rules 2. The docstrings are published as the field reference."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, TypedDict

from reproledger.rules.v1.event_shapes import PlanData
from reproledger.rules.v1.record import (
    ActorData,
    AuditData,
    CheckData,
    ClaimData,
    ClaimJudgement,
    Judgement,
    NoticeData,
    Outcome,
    Record,
    ResultData,
    Verdict,
)

if TYPE_CHECKING:
    from typing import NotRequired

RECORD_FORMAT = 2

Grid = list[list[str]]
"""A table as it is printed. The first row names the columns, and the first cell of any other row names that row."""
Compared = Literal["held", "missed", "undetermined"]


class CheckData2(CheckData):
    """A check's kind and its parameters, as written."""

    alpha: NotRequired[str]
    """`significance`: the two-sided level of the test. Default: 0.05."""
    ignore_case: NotRequired[bool]
    """`exact`: whether capitals and small letters count as the same."""


class Statistics(TypedDict, total=False):
    """What is stated beside a value."""

    se: str
    """Rules 2: its standard error; on a `scale`, that of its logarithm or of Fisher's z."""
    sd: str
    """Rules 2: its standard deviation from run to run."""
    ci: list[str]
    """Rules 2: the two ends of its 95% interval."""
    n: str
    """Rules 2: the number of runs that `sd` is over or, for a correlation, the size of the sample."""
    p: str
    """Rules 2: its two-sided p value, or a bound on it."""


STATISTICS = tuple(Statistics.__annotations__)


class ClaimData2(ClaimData, Statistics):
    """A claim as it was judged."""

    robustness: NotRequired[CheckData2]
    """Rules 2: the check for its variations, in place of `check`."""
    uncertainty: NotRequired[Literal["se", "sd", "ci"]]
    """Rules 2: what an unlabelled `±` or bracket is, here and in its results."""
    decimal: NotRequired[Literal["point"]]
    """Rules 2: says that the comma in a number like `12,450` separates thousands."""
    scale: NotRequired[Literal["ratio", "correlation"]]
    """Rules 2: the kind of effect, where its statistics are not worked out on the value itself."""
    effect: NotRequired[bool]
    """Rules 2: whether the claim is that there is an effect, so that no result holds without its sign."""
    better: NotRequired[Literal["higher", "lower"]]
    """Rules 2: the side on which a result beyond the check's band still holds."""
    table: NotRequired[Grid]
    """Rules 2: the published table, in place of one value. Its first row and column are labels."""
    needs: NotRequired[str]
    """Rules 2: the share of the table's cells that must hold. Default: `all`."""


PUBLISHED_KEYS = (*STATISTICS, "table")
"""The new keys of a claim that are copied from the paper."""
DECIDING_KEYS = (*PUBLISHED_KEYS, "uncertainty", "scale", "effect", "better", "needs")
"""Those, with the new keys that say how a result is judged."""


class VariationData(Statistics):
    """The same claim, tested with one choice of the analysis changed."""

    label: str
    """What was changed."""
    observed: NotRequired[str]
    """The value found. It is absent if a logged run gave none."""
    why: NotRequired[str]
    """Why the change is reasonable."""
    fixes_error: NotRequired[bool]
    """Whether the change mends a mistake in the paper's code."""


class ResultData2(ResultData, Statistics, total=False):
    """What the attempt found for one claim."""

    baseline_sd: str
    """Rules 2: the baseline's standard deviation from run to run."""
    baseline_n: str
    """Rules 2: the number of the baseline's runs. Default: `n`."""
    as_given: bool
    """Rules 2: confirms a value that would hold if it were multiplied or divided by 100."""
    table: Grid
    """Rules 2: the table found, in place of `observed`. Its cells are matched by their labels."""
    seed_tables: list[Grid]
    """Rules 2: the tables that `table` was made from, one for each of `samples`."""
    shared_files: bool
    """Rules 2: its runs or earlier ones overlapped, and wrote a file that is not named for a seed. A miss is then not fair."""
    reread: bool
    """Rules 2: the reading rule in force at the run gave another verdict or number than the amended one does."""
    variations: list[VariationData]
    """Rules 2: further analyses. They never change the verdict."""


class SourceVerdict(TypedDict):
    """One verdict of the register that an attempt was imported from."""

    claim: str | None
    """The claim it concerns; null for the paper as a whole."""
    words: str
    """The register's verdict."""
    outcome: Outcome
    """The outcome that was chosen for those words when the attempt was frozen."""


class RegistrationData(TypedDict):
    """A plan, as it was released before its result."""

    date: str
    """The day on which it was released."""
    title: str | None
    """The paper's title at the time."""
    ids: list[str]
    """Its DOIs and arXiv ids at the time."""
    by: list[ActorData]
    """Who would run it."""
    due: str | None
    """When the result was expected."""
    method: str | None
    """What would be done, as Markdown."""
    kind: str
    """A reproduction uses the paper's data; a replication tests the claim anew."""
    code: str | None
    """Whose code would run."""
    collection: str | None
    """The campaign or benchmark it would belong to."""
    benchmark: bool
    """Whether that was a benchmark."""
    claims: list[WholeClaim]
    """The claims, with their checks."""
    plan: PlanData | None
    """For a logged attempt, its steps and reading rules."""
    seal: str | None
    """For a logged attempt, the hash of the event that held these terms."""


class AuditData2(AuditData):
    """The audit's inputs to the rules."""

    by_model: NotRequired[bool]
    """Rules 2: present if the auditor was an AI agent."""


class ReportData(TypedDict):
    """How a report presents itself."""

    title: str | None
    """Its title."""
    abstract: str | None
    """Its abstract."""


class NoticeData2(NoticeData):
    """A dated word on an attempt, as it is hashed into the release log. Absent keys are left out, not null."""

    text_sha256: NotRequired[str]
    """Format 2: the SHA-256 of `text`. Where it is given, it is hashed in place of the text, which can then be redacted."""


class Record2(Record):
    """A frozen attempt: every input to the rules, and their results."""

    source_verdicts: NotRequired[list[SourceVerdict]]
    """Rules 2: the register's verdicts, on the paper and on single claims. Empty unless the attempt is imported."""
    report: NotRequired[ReportData]
    """Rules 2: the report's title and abstract, if it has either."""
    registration: NotRequired[RegistrationData]
    """Rules 2: the plan that was released before this result, if one was."""
    amendment: NotRequired[str]
    """Rules 2: why the terms differ from the registered ones."""
    amended_plan: NotRequired[PlanData]
    """Rules 2: the last plan in its event log, if that is not the registered one."""
    first_run_on: NotRequired[str]
    """Rules 2: the day of the first scored run in its event log, if its plan was registered without a seal."""
    recorded_as: NotRequired[str]
    """Rules 2: the `<paper>/<attempt>` that its event log names, if it was renamed before its release."""


# The shapes below are what a verifier holds a record to, and what the schema describes. Each puts a larger shape into
# one of its fields, which a type checker does not allow.


class WholeClaim(ClaimData2):
    """A claim as it was judged."""

    check: CheckData2 | None  # type: ignore[misc]
    """The check that decides the verdict. Only imported numbers can go without."""
    stricter: list[CheckData2]  # type: ignore[misc]
    """Further checks, which can only qualify a verdict."""


class WholeClaimJudgement(ClaimJudgement):
    """The verdict on one claim."""

    comparison: Compared | None  # type: ignore[misc]
    """What the check gave, before noise, `better` and the sign, and even where a deviation keeps it from counting."""
    cells: NotRequired[list[Verdict]]
    """Rules 2: the verdict on each of a table's cells that holds a published value, row by row."""
    variations: NotRequired[list[Verdict]]
    """Rules 2: the verdict on each variation."""


class WholeJudgement(Judgement):
    """The results of the rules."""

    claims: list[WholeClaimJudgement]  # type: ignore[misc]
    """The verdicts, in the order of the record's claims."""


class WholeRecord(Record2):
    """A frozen attempt: every input to the rules, and their results."""

    claims: list[WholeClaim]  # type: ignore[misc]
    """The paper's claims. In a sealed attempt, the seal's copy."""
    results: dict[str, ResultData2]  # type: ignore[misc]
    """The results, by claim id."""
    audit: AuditData2 | None  # type: ignore[misc]
    """The audit, if there is one."""
    judgement: WholeJudgement  # type: ignore[misc]
    """The verdicts, the outcome, the assurance and the qualifiers."""
