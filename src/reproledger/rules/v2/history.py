"""What an event log gains under rules 2: declared inputs, runs side by side, and runs that were made elsewhere.

The docstrings of the shapes are published as the field reference.
"""

from __future__ import annotations

from collections.abc import Mapping
from itertools import chain
from typing import TYPE_CHECKING, Any, TypedDict, cast

from reproledger.rules.v1.assurance import log_assurance
from reproledger.rules.v1.event_shapes import (
    EVENT_DATA,
    JudgeEvent,
    PlanData,
    Ref,
    RunEndedEvent,
    RunStartedEvent,
)
from reproledger.rules.v1.events import Event, LogError
from reproledger.rules.v1.history import (
    TERMS_EVENTS,
    History,
    Run,
    _content_refusal,
    blaming_malformed,
    terms_in,
)
from reproledger.rules.v1.record import Assurance
from reproledger.rules.v2.results import dropped_part

if TYPE_CHECKING:
    from typing import NotRequired


class InputData(TypedDict):
    """Data or weights that runs read, and that the bundle does not hold."""

    source: str
    """Its web address, or how to get it."""
    sha256: str
    """The digest of the file or, for a folder, of its files' list in the format of `SHA256SUMS`."""
    place: str
    """Its path in the work folder."""


class RunStartedEvent2(RunStartedEvent):
    """`run_started`: a command began, or its output was handed in."""

    inputs: NotRequired[dict[str, str]]
    """Rules 2: the digest of each declared input that was checked and put in its place, by name."""
    shown: NotRequired[int]
    """Rules 2: how many other paths from outside the attempt the run could read."""
    libraries: NotRequired[int]
    """Rules 2: how many folders of libraries, outside the system's own, its variables named."""
    platform: NotRequired[dict[str, str]]
    """Rules 2: facts about the machine, if it is not the one on which the log was opened."""
    settings: NotRequired[dict[str, str]]
    """Rules 2: the variables that name its batch job and choose its GPUs."""
    shows_file: NotRequired[bool]
    """Rules 2: the command only shows or copies a file that no logged run wrote."""
    handed_in: NotRequired[bool]
    """Rules 2: the run was made elsewhere, and only its output was seen."""
    where: NotRequired[Ref]
    """Rules 2: where and on what it was made, in the attempter's words."""
    older_than_seal: NotRequired[bool]
    """Rules 2: a file that was handed in, or shown, had last been changed before the seal."""


class RunEndedEvent2(RunEndedEvent):
    """`run_ended`: a command ended."""

    undeclared: NotRequired[list[str]]
    """Rules 2: files in the work folder that neither the artifact nor a setup or scored run put there. At most 20."""
    shared_files: NotRequired[list[str]]
    """Rules 2: for the last of some overlapping runs to end, up to 20 files that they wrote and did not name for a seed."""


class JudgeEvent2(JudgeEvent):
    """`judge`: an opinion on a claim with a `judged` check."""

    files: NotRequired[dict[str, Ref]]
    """What was judged, by name."""


EVENT_DATA_2 = {
    **EVENT_DATA,
    "run_started": RunStartedEvent2,
    "run_ended": RunEndedEvent2,
    "judge": JudgeEvent2,
}


def inputs_of(plan: PlanData) -> dict[str, InputData]:
    """Give the inputs that a plan declares, by name."""
    return cast("dict[str, InputData]", plan.get("inputs", {}))


def open_runs(history: History) -> list[Run]:
    """List the runs that have begun and not ended."""
    return [run for run in history.runs if run.ended is None]


def was_made_elsewhere(run: Run) -> bool:
    """Tell whether a run's output was handed in, by name or in effect."""
    return bool(run.started.data.get("handed_in") or run.started.data.get("shows_file"))


def assurance_of(history: History) -> Assurance:
    """Decide how far a log vouches for its results. One scored run that it did not see sets the level for all."""
    level = log_assurance(history)
    if any(map(was_made_elsewhere, history.scored_runs)):
        return "reported" if level == "legacy" else "handed_in"
    return level


def can_run_beside(started: Mapping[str, Any], other: Run) -> bool:
    """Tell whether a run may begin while another is under way. Two of one step and seed would leave open which counts."""
    both_scored = started["kind"] == other.kind == "scored"
    return both_scored and (started.get("step"), started.get("seed")) != (other.step, other.seed)


class History2(History):
    """An event log that was started under rules 2. Its scored runs may overlap."""

    formats = (2,)
    _under_way: tuple[Run, ...] = ()

    @property
    def open_run(self) -> Run | None:
        return self._under_way[0] if self._under_way else None

    def _run_refusal(self, event: Event) -> str | None:
        data = event.data
        if event.type == "run_ended":
            if not any(run.started.seq == data["run"] for run in self._under_way):
                return "a run ends that is not the one under way"
        elif not all(can_run_beside(data, run) for run in self._under_way):
            return "a run is still under way"
        elif data.get("handed_in") and not (self.seal and data["kind"] == "scored"):
            return "only a step of a sealed plan can be handed in"
        return _content_refusal(self, event)

    def _add_run_event(self, event: Event) -> None:
        with blaming_malformed(chain([event], self.events)):
            refusal = self._run_refusal(event)
        if refusal:
            raise LogError(event.seq + 1, refusal)
        self.events.append(event)
        if event.type == "run_started":
            self.runs.append(Run(event))
            self._under_way += (self.runs[-1],)
        else:
            next(run for run in self._under_way if run.started.seq == event.data["run"]).ended = event
            self._under_way = tuple(run for run in self._under_way if run.ended is None)

    def add(self, event: Event) -> None:
        if event.type in ("run_started", "run_ended") and self.events and not self.finish:
            self._add_run_event(event)
            return
        if event.type in TERMS_EVENTS and self.terms and not self.finish:
            with blaming_malformed([event]):
                refusal = dropped_part(self.terms, terms_in(event), {run.step for run in self.scored_runs})
            if refusal:
                raise LogError(event.seq + 1, refusal)
        super().add(event)
