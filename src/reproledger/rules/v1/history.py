"""Replay a log into what happened: the terms, the runs, and what may follow what.

The recorder and the verifier both go through `History.add`, so neither accepts what the other refuses.
"""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, ClassVar, cast, get_args

from reproledger.errors import UnsupportedError
from reproledger.rules.v1.event_shapes import EVENT_DATA, LOG_FORMAT, Ref, RunKind, RunStatus, StepData, Terms
from reproledger.rules.v1.events import Event, LogError
from reproledger.rules.v1.record import ClaimData
from reproledger.shapes import shape_fault

TERMS_EVENTS = ("plan", "seal", "amend")
RUN_KINDS = get_args(RunKind)
RUN_STATUSES = get_args(RunStatus)


def terms_in(event: Event) -> Terms:
    """Give the terms that a `plan`, `seal` or `amend` event holds."""
    return cast(Terms, event.data["terms"])


def seeds_of(step: StepData) -> list[str | None]:
    """List the seeds that a step is run with. None stands for its one run, if it has no seeds."""
    return [*step["seeds"]] if step.get("seeds") else [None]


def with_seed(text: str, seed: str | None) -> str:
    """Put a run's seed into a word of its command, or into a file's path."""
    return text if seed is None else text.replace("{seed}", seed)


@contextlib.contextmanager
def blaming_malformed(events: Iterable[Event]) -> Iterator[None]:
    """Turn a crash into a LogError if an event is out of shape. If none is, the fault is ours and stays a crash.

    Shapes are not enforced beforehand: a log may leave out any field that no rule reads.
    """
    try:
        yield
    except (LookupError, TypeError, AttributeError, ValueError):
        for event in events:
            if fault := shape_fault(event.data, EVENT_DATA.get(event.type, Any)):
                raise LogError(event.seq + 1, f"a `{event.type}` event is malformed: {fault}") from None
        raise


@dataclass
class Run:
    """One command, from its `run_started` event to its `run_ended` event, if it has one yet."""

    started: Event
    ended: Event | None = None

    @property
    def kind(self) -> str:
        return cast(str, self.started.data["kind"])

    @property
    def step(self) -> str | None:
        return self.started.data.get("step")

    @property
    def seed(self) -> str | None:
        return self.started.data.get("seed")

    @property
    def clean(self) -> bool:
        return bool(
            self.ended and self.ended.data["status"] == "exited" and self.ended.data["exit_code"] == 0
        )

    def output(self, name: str) -> Ref | None:
        """Find `stdout`, `stderr` or a file of the run. A failed run is not credited with files it did not write."""
        data: dict[str, Any] = self.ended.data if self.ended else {}
        if name in ("stdout", "stderr"):
            return data.get(name)
        if not self.clean and name in data.get("stale", []):
            return None
        return cast("Ref | None", data.get("files", {}).get(name))


@dataclass
class History:
    """The events of one log so far, each of which was allowed to follow those before it."""

    formats: ClassVar[tuple[int, ...]] = (LOG_FORMAT,)
    """The formats of log that it can replay."""
    events: list[Event] = field(default_factory=list)
    terms_events: list[Event] = field(default_factory=list)
    runs: list[Run] = field(default_factory=list)
    seal: Event | None = None
    finish: Event | None = None

    @property
    def terms(self) -> Terms | None:
        return terms_in(self.terms_events[-1]) if self.terms_events else None

    @property
    def scored_runs(self) -> list[Run]:
        return [run for run in self.runs if run.kind == "scored"]

    @property
    def open_run(self) -> Run | None:
        return self.runs[-1] if self.runs and self.runs[-1].ended is None else None

    def of_type(self, event_type: str) -> list[Event]:
        """List the events of one type, oldest first."""
        return [event for event in self.events if event.type == event_type]

    def add(self, event: Event) -> None:
        """Take the next event, or raise LogError and change nothing."""
        with blaming_malformed(chain([event], self.events)):
            refusal = _order_refusal(self, event) or _content_refusal(self, event)
        if refusal:
            raise LogError(event.seq + 1, refusal)
        self.events.append(event)
        if event.type in TERMS_EVENTS:
            self.terms_events.append(event)
        if event.type == "seal":
            self.seal = event
        elif event.type == "run_started":
            self.runs.append(Run(event))
        elif event.type == "run_ended":
            self.runs[-1].ended = event
        elif event.type == "finish":
            self.finish = event


def replay(events: Iterable[Event]) -> History:
    """Build the history of a whole log. Raises LogError at the first event that is not allowed."""
    history = History()
    for event in events:
        history.add(event)
    return history


def _order_refusal(history: History, event: Event) -> str | None:
    if (event.type == "start") != (not history.events):
        return "a log opens with one `start` event"
    if history.finish:
        return "the log was closed by `finish`; nothing can follow"
    open_run = history.open_run
    if event.type == "run_ended" and not (open_run and open_run.started.seq == event.data["run"]):
        return "a run ends that is not the one under way"
    if open_run and event.type in (*TERMS_EVENTS, "run_started", "anchor", "finish"):
        return "a run is still under way"
    if history.seal and event.type in ("plan", "seal"):
        return "the plan is already sealed; only an amendment can change it"
    if not history.seal and event.type in ("amend", "anchor"):
        return "there is no seal yet"
    if not history.terms_events and event.type in ("skip", "judge", "finish"):
        return "no plan is in the log yet"
    return None


def _is_judged(claim: ClaimData) -> bool:
    return claim["check"] is not None and claim["check"]["kind"] == "judged"


def _content_refusal(history: History, event: Event) -> str | None:
    data, terms = event.data, history.terms
    if event.type == "start" and data["format"] not in history.formats:
        if type(data["format"]) is int and data["format"] > max(history.formats):
            raise UnsupportedError(f"the log is in format {data['format']}, which needs a newer reproledger")
        return "the log does not name its format"
    if event.type in TERMS_EVENTS:
        new = terms_in(event)
        claims, steps = {claim["id"] for claim in new["claims"]}, new["plan"]["steps"]
        if any(
            claim not in claims or rule["step"] not in steps for claim, rule in new["plan"]["read"].items()
        ):
            return "a reading rule names a claim or a step that the plan does not have"
        if len(claims) != len(new["claims"]):
            return "two claims share an id"
        if any(len(set(seeds_of(step))) != len(seeds_of(step)) for step in steps.values()):
            return "a step repeats a seed"
        judged = {item.data["claim"] for item in history.of_type("judge")}
        if not judged <= {claim["id"] for claim in new["claims"] if _is_judged(claim)}:
            return "a claim that has been judged stays in the plan with a judged check"
        if terms and (history.scored_runs or judged):
            return _late_change_refusal(terms, new, history.scored_runs, sealed=event.type == "amend")
    if event.type == "anchor" and not (
        data["token"]["sha256"] and any(item.hash == data["event"] for item in history.terms_events)
    ):
        return "an anchor holds a token for the seal or an amendment"
    if event.type == "run_started" and data["kind"] not in RUN_KINDS:
        return f"a run is one of {', '.join(RUN_KINDS)}"
    if event.type == "run_started" and data["kind"] == "scored":
        step = terms["plan"]["steps"].get(data["step"]) if terms and "step" in data else None
        if step is None or data.get("seed") not in seeds_of(step):
            return "a scored run must be a step and seed of the plan in the log"
    if event.type == "run_ended" and (data["status"] not in RUN_STATUSES or "exit_code" not in data):
        return f"a run ends with an exit code and as one of {', '.join(RUN_STATUSES)}"
    if event.type == "run_ended" and any(
        "url" in ref or type(ref["bytes"]) is not int
        for ref in filter(None, [data.get("stdout"), data.get("stderr"), *data.get("files", {}).values()])
    ):
        return "a run's output is kept with the log: elsewhere, nobody could read its values again"
    if event.type in ("skip", "judge") and terms:
        claim = next((claim for claim in terms["claims"] if claim["id"] == data["claim"]), None)
        if claim is None or not data["reason"].strip():
            return f"a `{event.type}` event needs a reason and a claim of the plan"
        if event.type == "skip" and data["verdict"] not in ("untested", "blocked"):
            return "a skipped claim is untested or blocked"
        if event.type == "judge" and not (_is_judged(claim) and data["judged"] in ("held", "missed")):
            return "only a claim with a judged check can be judged, as held or missed"
    return None


def _late_change_refusal(old: Terms, new: Terms, scored: list[Run], sealed: bool) -> str | None:
    """After a scored run, steps and reading rules can be repaired, but no result can be re-rolled."""
    if sealed and (old["claims"], old["code"], old["kind"]) != (new["claims"], new["code"], new["kind"]):
        return "after the first scored run an amendment cannot change a claim, a check, `code` or `kind`"
    ran = {run.step for run in scored}
    for name, before in old["plan"]["steps"].items():
        after = new["plan"]["steps"].get(name)
        if name in ran and (
            after is None or (seeds_of(after), after.get("take")) != (seeds_of(before), before.get("take"))
        ):
            return f"step {name!r} has run, so it stays in the plan with the same `seeds` and `take`"
    for claim, rule in old["plan"]["read"].items():
        repaired = new["plan"]["read"].get(claim)
        if rule["step"] in ran and (repaired is None or repaired["step"] != rule["step"]):
            return (
                f"step {rule['step']!r} has run, so {claim!r} is still read from it; repair that step instead"
            )
        if rule["step"] in ran and "deviation" in rule and repaired and "deviation" not in repaired:
            return f"{claim!r} was run with a declared deviation, which cannot be taken back"
    return None
