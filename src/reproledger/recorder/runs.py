"""Make the three kinds of run (setup, exploring and scored), in the sandbox and within the budget."""

import contextlib
import os
import shlex
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import takewhile
from pathlib import Path
from typing import Any

from reproledger.errors import LedgerError, UsageError
from reproledger.model.problems import did_you_mean
from reproledger.recorder.artifact import code_digest, needs_setup, read_artifact, setup_digest, snapshot
from reproledger.recorder.budget import Meter, amount_left, is_used_up
from reproledger.recorder.process import Launch, Output, run_process
from reproledger.recorder.recording import Recording
from reproledger.recorder.remarks import skip_for_budget
from reproledger.recorder.sandbox import command_environment, sandbox_fault, sandboxed
from reproledger.recorder.sealing import require_sealed_plan, terms_in_force, written_terms
from reproledger.recorder.spool import begin_run, end_run, spool_process
from reproledger.recorder.status import claims_of_step, pending_seeds
from reproledger.recorder.work_folder import package_list
from reproledger.rules.v1.event_shapes import PlanData
from reproledger.rules.v1.history import Run, seeds_of, with_seed

_PACKAGE_QUERY_SECONDS = 60


@dataclass(frozen=True, slots=True)
class RunOptions:
    """What the command line says about how to run."""

    show: Output
    sandbox: bool = True
    shown: Sequence[Path] = ()
    passed: Sequence[str] = ()
    rate: Fraction | None = None
    price: Fraction | None = None


@dataclass(frozen=True, slots=True)
class _RunSpec:
    kind: str
    command: Sequence[str]
    step: str | None = None
    seed: str | None = None


def _uses_sandbox(recording: Recording, options: RunOptions) -> bool:
    if fault := sandbox_fault() if options.sandbox else "--no-sandbox was given":
        recording.warn(
            f"NO SANDBOX: {fault}. The command can reach your files and the network, and the attempt will say so."
        )
    return not fault


def _prepare_launch(
    recording: Recording,
    command: Sequence[str],
    options: RunOptions,
    sandbox: bool,
    network: bool,
    seconds: float | None,
) -> Launch:
    if unset := [name for name in options.passed if name not in os.environ]:
        raise UsageError(f"--pass-env: {unset[0]} is not set")
    environment = command_environment(recording.work, network, options.passed)
    if sandbox:
        command = sandboxed(command, recording.root, recording.work, environment, network, options.shown)
    return Launch(command, recording.work.path, environment, seconds)


def _capture_stdout(launch: Launch) -> str:
    pieces: list[bytes] = []
    ending = run_process(launch, lambda name, data: pieces.append(data if name == "stdout" else b""))
    if ending.status == "interrupted":
        raise KeyboardInterrupt
    return b"".join(pieces).decode(errors="replace") if ending.exit_code == 0 else ""


def _seconds_allowed(recording: Recording, plan: PlanData, meter: Meter, options: RunOptions) -> float | None:
    """Work out how long the budget lets a run last, and refuse a run that it does not cover."""
    if (budget := plan["budget"]) is None:
        if options.rate is not None or options.price is not None:
            raise UsageError(
                "--rate and --spent are in the unit of the budget, and this attempt has no `budget`"
            )
        return None
    left = amount_left(recording.history, budget)
    if is_used_up(recording.history, budget) or left < Fraction(meter.price):
        raise LedgerError(
            f"the budget of {budget['amount']} {budget['unit']} does not cover another run. "
            "Finish the attempt, or raise the budget by an amendment."
        )
    if options.rate is None and options.price is None and not Fraction(meter.per_second):
        recording.warn(
            f"this run is counted as 0 {budget['unit']}: say what it costs with --rate or --spent."
        )
    return meter.seconds_for(left)


def _plan(recording: Recording) -> PlanData:
    if recording.history.seal:
        return require_sealed_plan(recording)["plan"]
    return recording.attempt_document().value.plan()


def _files_of_step(plan: PlanData, spec: _RunSpec) -> tuple[list[str], list[str]]:
    """List the files that the step's rules read, and those that are only kept."""
    if spec.step is None:
        return [], []
    rules = [plan["read"][claim] for claim in claims_of_step(plan, spec.step)]
    read = {rule["from"] for rule in rules} | {
        rule["baseline"]["from"] for rule in rules if "baseline" in rule
    }
    kept = [with_seed(path, spec.seed) for path in plan["steps"][spec.step].get("keep", [])]
    return [with_seed(path, spec.seed) for path in sorted(read - {"stdout", "stderr"})], kept


def _run(recording: Recording, plan: PlanData, spec: _RunSpec, options: RunOptions) -> Run:
    event_log, counts, scored = recording.event_log, Counter[str](), spec.kind == "scored"
    meter = Meter.of(plan["budget"], options.rate, options.price)
    seconds, artifact = _seconds_allowed(recording, plan, meter, options), read_artifact(recording)
    if undone := recording.work.copy_artifact(
        artifact, setup_digest(recording, plan) if spec.kind == "setup" else None
    ):
        recording.warn(
            f"changes in the work folder were undone: {', '.join(undone)}. Edit artifact/ instead."
        )
    sandbox = _uses_sandbox(recording, options)
    launch = _prepare_launch(recording, spec.command, options, sandbox, not scored, seconds)
    data: dict[str, Any] = {"kind": spec.kind, "step": spec.step, "seed": spec.seed}
    if scored:
        recording.work.require_logged_code()
        packages = package_list(
            recording.work,
            spec.command,
            lambda query: _capture_stdout(
                _prepare_launch(recording, query, options, sandbox, False, _PACKAGE_QUERY_SECONDS)
            ),
        )
        terms_in_force(recording)
        data |= {
            "code": snapshot(recording, artifact),
            "packages": event_log.keep_text(recording.scrub(packages, counts)),
        }
    if recording.rules.version > 1:
        if spec.kind == "exploring":
            data["code"] = {"digest": code_digest(artifact)}
        if options.shown:
            data["shown"] = len(options.shown)  # Not the paths, which are this machine's.
    data["command"] = event_log.keep_text(recording.scrub(shlex.join(spec.command), counts) + "\n")
    data |= {"sandbox": sandbox, "network": not (scored and sandbox), "scrubbed": dict(counts)}
    begin_run(recording, data, meter, *_files_of_step(plan, spec))
    counts.clear()
    try:
        ending = spool_process(recording, launch, options.show, counts)
    except BaseException:
        with contextlib.suppress(OSError):  # On a full disk, the next command ends the run.
            end_run(recording, None, counts)
        raise
    end_run(recording, ending, counts)
    if is_used_up(recording.history, plan["budget"]):
        recording.warn("the budget is used up, so what remains is untested.")
        skip_for_budget(recording)
    return recording.history.runs[-1]


def run_setup(recording: Recording, options: RunOptions) -> Run | None:
    """Run the plan's setup command. Where there is none, only fill the work folder and return None."""
    plan = _plan(recording)
    if plan["setup"] is None:
        recording.work.copy_artifact(read_artifact(recording))
        return None
    return _run(recording, plan, _RunSpec("setup", plan["setup"]), options)


def run_exploring(recording: Recording, command: Sequence[str], options: RunOptions) -> Run:
    """Run any command, with the network on. It is logged, but gives no result."""
    plan = _plan(recording)
    if not recording.history.seal:
        recording.warn(
            "the plan is not sealed: the attempt will say that output was seen before its checks were fixed."
        )
    elif recording.rules.version > 1:
        recording.warn(
            "if the code or the plan changes between this run and one that counts, the answer will say so."
        )
    return _run(recording, plan, _RunSpec("exploring", command), options)


def _seeds_to_run(
    recording: Recording, plan: PlanData, step: str, chosen: Sequence[str]
) -> Sequence[str | None]:
    seeds = seeds_of(plan["steps"][step])
    pending = pending_seeds(recording.history, recording.results(), plan, step)
    if unknown := [seed for seed in chosen if seed not in seeds]:
        raise UsageError(f"step {step!r} has no seed {unknown[0]!r}")
    wanted = [*dict.fromkeys(chosen)] or pending or seeds
    if claims_of_step(plan, step) and not set(wanted) <= set(pending):
        recording.warn(
            f"step {step!r} has already given its values. This run is logged, but the first values stand."
        )
    return wanted


def _warn_of_failed_steps(recording: Recording, step: str) -> None:
    last_runs = {run.step: run for run in recording.history.scored_runs}
    for earlier in takewhile(lambda name: name != step, recording.attempt_document().value.steps):
        if earlier in last_runs and not last_runs[earlier].clean:
            recording.warn(
                f"step {earlier!r} failed. If {step!r} needs its output, the values below may be our error."
            )


def run_step(recording: Recording, step: str, chosen_seeds: Sequence[str], options: RunOptions) -> list[Run]:
    """Score the seeds that are still to do, and stop at the first run that does not end cleanly."""
    history = recording.history
    plan = (require_sealed_plan(recording) if history.seal else written_terms(recording))["plan"]
    if step not in plan["steps"]:
        raise UsageError(f"the plan has no step {step!r}. {did_you_mean(step, plan['steps'])}".strip())
    if needs_setup(recording, plan):
        raise LedgerError(
            f"the setup, as it is now, has not succeeded in this work folder. Run `reproledger attempt setup {recording.name}`."
        )
    seeds, runs = _seeds_to_run(recording, plan, step, chosen_seeds), []
    _warn_of_failed_steps(recording, step)
    if not history.seal:
        recording.warn(
            "NOT SEALED: this scored run comes before any seal, so the attempt can never count as sealed."
        )
    for seed in seeds:
        command = [with_seed(word, seed) for word in plan["steps"][step]["command"]]
        runs.append(_run(recording, plan, _RunSpec("scored", command, step, seed), options))
        if not runs[-1].clean or is_used_up(recording.history, plan["budget"]):
            break
    return runs
