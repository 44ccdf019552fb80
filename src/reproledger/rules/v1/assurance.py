"""How far the order of a log's events vouches for its results: the assurance, and the facts that qualifiers ask about."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from reproledger.rules.v1.events import Event, LogError
from reproledger.rules.v1.history import History, terms_in
from reproledger.rules.v1.record import Assurance
from reproledger.rules.v1.results import LogResults


def _first_score(history: History) -> int:
    """The seq of the first scored run or judgement, or a number past the end."""
    scored = [run.started.seq for run in history.scored_runs] + [
        event.seq for event in history.of_type("judge")
    ]
    return min(scored, default=len(history.events))


def _claims_fixed_at(history: History) -> Event | None:
    """The seal, or the last amendment that changed a claim."""
    fixed = history.seal
    for event in history.of_type("amend"):
        if fixed and terms_in(event)["claims"] != terms_in(fixed)["claims"]:
            fixed = event
    return fixed


def anchor_message(event_hash: str) -> bytes:
    """Give what the token of an `anchor` event covers: the 64 hex digits of the seal's or amendment's hash."""
    return event_hash.encode()


def counting_anchors(history: History) -> list[Event]:
    """Find the timestamps that cover the final claims and entered the log before the first scored run."""
    fixed = _claims_fixed_at(history)
    covering = {event.hash for event in history.terms_events if fixed and event.seq >= fixed.seq}
    first_score = _first_score(history)
    return [
        event
        for event in history.of_type("anchor")
        if event.seq < first_score and event.data["event"] in covering
    ]


def log_assurance(history: History) -> Assurance:
    """Decide whether a log is merely logged, sealed or anchored."""
    fixed = _claims_fixed_at(history)
    if fixed is None or fixed.seq > _first_score(history):
        return "legacy"
    return "anchored" if counting_anchors(history) else "sealed"


@dataclass(frozen=True)
class LogReading:
    """A log, with the results that were read from its evidence."""

    history: History
    found: LogResults

    def was_sealed_after_output(self) -> bool:
        """Tell whether anything but the set-up had run when the claims were fixed."""
        fixed = _claims_fixed_at(self.history)
        if fixed is None:
            return False
        ran_before = any(run.kind != "setup" and run.started.seq < fixed.seq for run in self.history.runs)
        return ran_before or fixed.seq > _first_score(self.history)

    def has_repeated_runs(self) -> bool:
        """Tell whether a step was scored twice with the same seed."""
        runs = self.history.scored_runs
        return len({(run.step, run.seed) for run in runs}) < len(runs)

    def ran_outside_sandbox(self) -> bool:
        """Tell whether any command had no sandbox, or a scored one could reach the network."""
        unconfined = any(run.started.data.get("sandbox") is not True for run in self.history.runs)
        return unconfined or any(
            run.started.data.get("network") is not False for run in self.history.scored_runs
        )

    def claims_from_stale_files(self) -> Iterator[str]:
        """Find the claims whose value stood in its file before the run, as a result shipped with the code does."""
        stale = set()
        for run in self.history.scored_runs:
            for path in run.ended.data.get("stale", []) if run.ended else []:
                if ref := run.output(path):
                    stale.add((run.started.seq, ref["sha256"]))
        for claim, result in self.found.results.items() if stale else ():
            samples = (*result.get("samples", []), *result.get("baseline_samples", []))
            if any((sample["run"], sample["sha256"]) in stale for sample in samples):
                yield claim

    def require_finish_agrees(self) -> None:
        """Raise LogError if `finish` states other results than the evidence gives."""
        if finish := self.history.finish:
            logged, read = finish.data["results"], self.found.results
            for claim in sorted(logged.keys() | read.keys()):
                if logged.get(claim) != read.get(claim):
                    raise LogError(
                        finish.seq + 1,
                        f"`finish` states another result for {claim!r} than the evidence gives",
                    )
