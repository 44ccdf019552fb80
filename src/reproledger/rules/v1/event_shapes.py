"""The shape of each type of event, and of the terms that a plan, a seal or an amendment copies into the log.

The docstrings are published as the field reference.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal, TypedDict

from reproledger.rules.v1.record import AmountData, ClaimData, ResultData
from reproledger.shapes import Sha256

if TYPE_CHECKING:
    from typing import NotRequired

LOG_FORMAT = 1

EventType = Literal[
    "start", "plan", "seal", "amend", "anchor", "run_started", "run_ended", "note", "skip", "judge", "finish"
]
RunKind = Literal["setup", "exploring", "scored"]
RunStatus = Literal["exited", "interrupted", "budget"]


class CellData(TypedDict):
    """A cell of a comma-separated file with a header."""

    column: str
    """The column's name."""
    where: NotRequired[dict[str, str]]
    """Only rows with these values in these columns."""


# `from` is a Python keyword, hence the functional spelling.
_From = TypedDict("_From", {"from": "str"})
"""`stdout`, `stderr`, or a file in the work folder."""


class LocatorData(_From):
    """Where a value stands in a run's output."""

    regex: NotRequired[str]
    """A regular expression whose one group is the value."""
    json: NotRequired[str]
    """A JSON pointer, such as `/scores/0/f1`."""
    csv: NotRequired[CellData]
    """A cell."""
    match: NotRequired[str]
    """Which of several matches: `first`, `last`, or a number from 1."""


class ReadingData(LocatorData):
    """How one claim's value is read."""

    step: str
    """The step whose output is read."""
    unit: NotRequired[str]
    """The unit of a bare number in the output."""
    deviation: NotRequired[str]
    """How this test departs from the paper's protocol. The result is shown, and counts as untested."""
    baseline: NotRequired[LocatorData]
    """Where the baseline stands, in the same run."""


class StepData(TypedDict):
    """A scored command."""

    command: list[str]
    """The program and its arguments; no shell is involved. `{seed}` stands for each seed."""
    seeds: NotRequired[list[str]]
    """The step runs once for each."""
    take: NotRequired[str]
    """How the seeds' values are combined. Required with several seeds."""
    keep: NotRequired[list[str]]
    """Files to keep as evidence, beyond those that a rule reads."""


class PlanData(TypedDict):
    """What is run, and how values are read."""

    setup: list[str] | None
    """The command that prepares the work folder, with the network on."""
    steps: dict[str, StepData]
    """The scored commands, by name."""
    read: dict[str, ReadingData]
    """Reading rules, by claim id."""
    budget: AmountData | None
    """What it was allowed to spend."""


class Terms(TypedDict):
    """The claims and the plan, as copied into the log."""

    claims: list[ClaimData]
    """The paper's claims and checks."""
    plan: PlanData
    """The steps, the reading rules and the budget."""
    code: str
    """Whose code ran."""
    kind: str
    """A reproduction uses the paper's data; a replication tests the claim anew."""


class Ref(TypedDict):
    """A piece of evidence: the file `evidence/<sha256>`, or one that is kept elsewhere."""

    sha256: Sha256
    """The SHA-256 of its bytes."""
    bytes: int
    """Its size."""
    url: NotRequired[str | None]
    """Where it is kept, if not in the bundle."""


class _Scrubbed(TypedDict):
    scrubbed: NotRequired[dict[str, int]]
    """How many pieces of private text, of each kind, were removed before it was logged."""


class StartEvent(_Scrubbed):
    """`start`: the first event."""

    format: int
    """The version of the log's format."""
    paper: str
    """The paper's id."""
    attempt: str
    """The attempt's id."""
    tool: str
    """The recorder and its version."""
    platform: dict[str, str]
    """Facts about the machine, by name."""


class PlanEvent(_Scrubbed):
    """`plan`: an unsealed copy of the terms, so that unsealed runs can be judged too."""

    terms: Terms
    """The claims and the plan."""


class SealEvent(PlanEvent):
    """`seal`: from here on, this copy of the terms decides."""

    earlier_results_known: bool
    """Whether results of earlier re-runs were known."""


class AmendEvent(PlanEvent):
    """`amend`: a visible change to the sealed terms."""

    reason: Ref
    """Why."""


class AnchorEvent(_Scrubbed):
    """`anchor`: an outside timestamp on a seal or an amendment."""

    event: Sha256
    """The hash of the line that was stamped."""
    token: Ref
    """The RFC 3161 token."""


class CodeSnapshot(TypedDict):
    """The code as it stood when a run began."""

    digest: str
    """One digest of all its files."""
    commit: NotRequired[str | None]
    """Its git commit."""
    files: NotRequired[dict[str, Ref]]
    """Its files, by path."""
    rewritten: NotRequired[list[str]]
    """Files of the artifact that an earlier run had changed in the work folder."""


class RunStartedEvent(_Scrubbed):
    """`run_started`: a command began."""

    kind: RunKind
    """Only a scored run can yield a value."""
    step: NotRequired[str | None]
    """A scored run's step."""
    seed: NotRequired[str | None]
    """Its seed."""
    command: Ref
    """The command line."""
    sandbox: bool
    """Whether it ran in a sandbox."""
    network: bool
    """Whether it could reach the network."""
    code: NotRequired[CodeSnapshot | None]
    """The code that ran."""
    packages: NotRequired[Ref | None]
    """The installed packages and their versions."""


class RunEndedEvent(_Scrubbed):
    """`run_ended`: a command ended."""

    run: int
    """The `seq` of its `run_started` event."""
    status: RunStatus
    """It exited by itself, was interrupted, or was stopped at the budget."""
    exit_code: NotRequired[int | None]
    """Its exit code."""
    wall_seconds: NotRequired[str | None]
    """The time that passed."""
    cpu_seconds: NotRequired[str | None]
    """The processor time that it used."""
    peak_memory_bytes: NotRequired[int | None]
    """The most memory that it held."""
    spent: NotRequired[AmountData | None]
    """What it spent, in the budget's unit."""
    stdout: NotRequired[Ref | None]
    """Its standard output."""
    stderr: NotRequired[Ref | None]
    """Its standard error."""
    files: NotRequired[dict[str, Ref]]
    """The files that were kept, by path."""
    stale: NotRequired[list[str]]
    """Files that the run did not write. A value is read from one only if the run ended cleanly, and is qualified."""
    withheld: NotRequired[list[str]]
    """Files that were not kept, because they could not be published as they were."""


class NoteEvent(_Scrubbed):
    """`note`: a remark by the attempter."""

    text: Ref
    """The remark."""
    files: NotRequired[dict[str, Ref]]
    """Attachments, by name."""


class SkipEvent(_Scrubbed):
    """`skip`: a claim will not be tested."""

    claim: str
    """The claim's id."""
    verdict: Literal["untested", "blocked"]
    """`blocked` if the paper's own materials prevented the test."""
    reason: str
    """Why."""


class JudgeEvent(_Scrubbed):
    """`judge`: an opinion on a claim with a `judged` check."""

    claim: str
    """The claim's id."""
    judged: Literal["held", "missed"]
    """The opinion."""
    reason: str
    """Why."""


class FinishEvent(_Scrubbed):
    """`finish`: the last event."""

    results: dict[str, ResultData]
    """The results as they were read, by claim id."""
    cost: NotRequired[AmountData | None]
    """What the attempt spent."""
    artifact: dict[str, Sha256]
    """The digest of each file of `artifact/`, by path."""


EVENT_DATA: dict[str, Any] = {
    "start": StartEvent,
    "plan": PlanEvent,
    "seal": SealEvent,
    "amend": AmendEvent,
    "anchor": AnchorEvent,
    "run_started": RunStartedEvent,
    "run_ended": RunEndedEvent,
    "note": NoteEvent,
    "skip": SkipEvent,
    "judge": JudgeEvent,
    "finish": FinishEvent,
}


class EventLine(TypedDict):
    """One line of an event log, in the canonical JSON of RFC 8785."""

    seq: int
    """Its place in the log, from 0."""
    time: str
    """When it was written, in UTC, by the recorder's own clock."""
    actor: str
    """The id of who acted."""
    type: EventType
    """What happened. Keep events of a type that you do not know."""
    data: dict[str, Any]
    """The details. Their shape depends on `type`."""
    prev: Sha256 | None
    """The SHA-256 of the line before, without its line feed; null in the first event."""
