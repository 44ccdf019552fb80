"""Each claim's result, read from the evidence of a log.

Per step and seed, the first scored run that yields a value counts. A rule that is repaired later may read
that run differently, but can never move on to a later one. The reasons given here and in `reading` are
frozen into logs and records, so they can never be reworded.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import IO, Optional, cast

from reproledger.errors import RuleError
from reproledger.rules.v1.checks import ClaimChecks
from reproledger.rules.v1.event_shapes import LocatorData, ReadingData, Terms
from reproledger.rules.v1.events import Event
from reproledger.rules.v1.history import History, Run, seeds_of, terms_in, with_seed
from reproledger.rules.v1.limits import MAX_VALUE_CHARS
from reproledger.rules.v1.numbers import combine, decimal_text, parse_number
from reproledger.rules.v1.reading import NoValueError, read_value
from reproledger.rules.v1.record import ClaimData, ResultData, Sample

EvidenceOpener = Callable[[str], Optional[IO[bytes]]]
"""Opens evidence by its SHA-256. None means that it was redacted or is kept elsewhere."""


class _EvidenceGoneError(Exception):
    pass


class _ChanceSpentError(NoValueError):
    """A run gave no value that can count, and no later run may take its place."""

    def __init__(self, run: Run, reason: str, seen: str | None = None) -> None:
        super().__init__(reason)
        self.run, self.seen = run, seen


@dataclass
class LogResults:
    """The results that a log's evidence gives, by claim id, and how each was come by."""

    results: dict[str, ResultData] = field(default_factory=dict)
    read_late: set[str] = field(default_factory=set)
    """Claims whose value was read by a rule set after the run."""
    not_checkable: set[str] = field(default_factory=set)
    """Claims whose evidence is gone. Their results are the ones that `finish` logged."""
    settled: dict[str, dict[str | None, int]] = field(default_factory=dict)
    """By claim and seed, the `seq` of the run after which no other can count."""


@dataclass(frozen=True)
class _RunValue:
    run: Run
    observed: Sample
    baseline: Sample | None
    unit: str | None


def _sample(run: Run, rule: LocatorData, open_evidence: EvidenceOpener, cut_short: bool) -> Sample:
    ref = run.output(with_seed(rule["from"], run.seed))
    if ref is None:
        raise NoValueError(f"the run left no {rule['from']}")
    stream = open_evidence(ref["sha256"])
    if stream is None:
        raise _EvidenceGoneError
    with stream:
        try:
            value, line = read_value(stream, rule, cut_short)
        except NoValueError as error:
            raise NoValueError(f"in {rule['from']}, {error}") from None
    if len(value) > MAX_VALUE_CHARS:
        raise NoValueError(f"the value in {rule['from']} is over {MAX_VALUE_CHARS} characters long")
    return {"value": value, "seed": run.seed, "run": run.started.seq, "sha256": ref["sha256"], "line": line}


def _value_of(run: Run, checks: ClaimChecks, rule: ReadingData, open_evidence: EvidenceOpener) -> _RunValue:
    observed = _sample(run, rule, open_evidence, not run.clean)
    baseline = _sample(run, rule["baseline"], open_evidence, not run.clean) if "baseline" in rule else None
    found = _RunValue(run, observed, baseline, rule.get("unit"))
    _combined(checks, [found], "mean")  # A value that the check cannot use is no value.
    return found


def _combined_text(samples: list[Sample], take: str) -> str:
    if len(samples) == 1:
        return samples[0]["value"]
    numbers = [parse_number(sample["value"]) for sample in samples]
    if len({number.unit for number in numbers}) > 1:
        raise RuleError("the seeds' values are in different units")
    text = decimal_text(combine([number.value for number in numbers], take), 10)
    return f"{text} {numbers[0].unit}".replace(" %", "%") if numbers[0].unit else text


def _combined(checks: ClaimChecks, values: list[_RunValue], take: str) -> ResultData:
    samples = [item.observed for item in values]
    if len({(item.unit, item.baseline is None) for item in values}) > 1:
        raise NoValueError("the seeds were read by rules that differ in unit or baseline")
    try:
        result: ResultData = {"observed": _combined_text(samples, take), "samples": samples}
        if baselines := [item.baseline for item in values if item.baseline]:
            result |= {"baseline": _combined_text(baselines, take), "baseline_samples": baselines}
        if len(values) > 1:
            result["take"] = take
        if values[0].unit:
            result["unit"] = values[0].unit
        for check in checks.all:
            check.compare(result)
    except RuleError as error:
        # This reason is frozen into the log, so it leaves out the check's own message.
        raise NoValueError("what was read is not a finite number in the claim's unit") from error
    if not all(item.run.clean for item in values):
        result["run_failed"] = True
    return result


def _rules_since(history: History, run: Run, claim_id: str) -> list[ReadingData | None]:
    """Each rule set after a run, newest first, and last the one in force at it."""
    versions = [(event.seq, terms_in(event)["plan"]["read"].get(claim_id)) for event in history.terms_events]
    in_force = [rule for seq, rule in versions if seq < run.started.seq][-1]
    return [rule for seq, rule in reversed(versions) if seq > run.started.seq] + [in_force]


def _was_read_late(history: History, claim_id: str, result: ResultData) -> bool:
    """Needs no evidence, so a redaction cannot change it. A deviation declared late is a late rule too."""
    counted = {sample["run"] for sample in result.get("samples", [])}
    versions = (_rules_since(history, run, claim_id) for run in history.runs if run.started.seq in counted)
    return any(rule != rules[-1] for rules in versions for rule in rules)


def _refuse_second_chance(run: Run, rules: list[ReadingData], open_evidence: EvidenceOpener) -> None:
    """Whoever stops a run, or loses its output, may have seen its value."""
    if run.ended is None or run.ended.data["status"] != "interrupted":
        return
    if run.output("stdout") is None:
        raise _ChanceSpentError(run, "the output of an interrupted run was lost")
    for rule in rules:
        try:
            seen = _sample(run, rule, open_evidence, cut_short=False)["value"]
        except NoValueError:
            continue
        raise _ChanceSpentError(run, "a run was interrupted after it had shown a value", seen)


def _first_value(
    history: History, runs: list[Run], checks: ClaimChecks, open_evidence: EvidenceOpener
) -> _RunValue:
    reason, claim = "", checks.published.claim
    for run in runs:
        rules = [
            rule for rule in _rules_since(history, run, claim["id"]) if rule and rule["step"] == run.step
        ]
        reasons = []
        for rule in rules:
            try:
                return _value_of(run, checks, rule, open_evidence)
            except NoValueError as error:
                reasons.append(str(error))
        _refuse_second_chance(run, rules, open_evidence)
        reason = reasons[0]
    raise NoValueError(reason)


def _read_claim(
    history: History,
    checks: ClaimChecks,
    terms: Terms,
    open_evidence: EvidenceOpener,
    settled: dict[str | None, int],
) -> tuple[ResultData, list[str]]:
    """The result, and every value that was seen on the way to it."""
    rule = terms["plan"]["read"][checks.published.claim["id"]]
    step, values, reasons, seen = terms["plan"]["steps"][rule["step"]], [], [], []
    seeds, step_runs = seeds_of(step), [run for run in history.scored_runs if run.step == rule["step"]]
    for seed in seeds:
        try:
            if runs := [run for run in step_runs if run.seed == seed]:
                values.append(_first_value(history, runs, checks, open_evidence))
                settled[seed] = values[-1].run.started.seq
                seen.append(values[-1].observed["value"])
        except NoValueError as error:
            reasons.append(str(error))
            if isinstance(error, _ChanceSpentError):
                settled[seed] = error.run.started.seq
                seen += filter(None, [error.seen])
    if reasons:
        return {"unsupported": reasons[0]}, seen
    if len(values) < len(seeds):
        why = f"only {len(values)} of {len(seeds)} seeds were run" if values else "its step was not run"
        return {"untested": why}, seen
    try:
        result = _combined(checks, values, step.get("take", "mean"))
    except NoValueError as error:
        return {"unsupported": str(error)}, seen
    if "deviation" in rule:
        result["deviation"] = rule["deviation"]
    return result, seen


def standing_skips(history: History) -> dict[str, Event]:
    """Find each claim's latest skip. Running the claim's step again takes a skip back."""
    rules = history.terms["plan"]["read"] if history.terms else {}
    last_run = {run.step: run.started.seq for run in history.scored_runs}
    return {
        claim: event
        for event in history.of_type("skip")
        if (claim := event.data["claim"]) not in rules or event.seq > last_run.get(rules[claim]["step"], 0)
    }


def _declared_results(history: History) -> dict[str, ResultData]:
    """A claim's first judgement, or else its skip."""
    declared: dict[str, ResultData] = {}
    for claim, event in standing_skips(history).items():
        reason = event.data["reason"]
        declared[claim] = {"blocked": reason} if event.data["verdict"] == "blocked" else {"untested": reason}
    for event in reversed(history.of_type("judge")):
        declared[event.data["claim"]] = {
            "judged": event.data["judged"],
            "by": event.actor,
            "reason": event.data["reason"],
        }
    return declared


def _with_values_seen(result: ResultData, seen: list[str]) -> ResultData:
    """Stopping early must not hide a bad value, so the reason for having no result shows it."""
    suffix = f" (values seen: {', '.join(seen)})" if seen else ""
    return cast(ResultData, {verdict: f"{reason}{suffix}" for verdict, reason in result.items()})


def read_results(
    history: History, open_evidence: EvidenceOpener, checks_of: Callable[[ClaimData], ClaimChecks]
) -> LogResults:
    """Read every claim's result from the evidence, by the plan in the log."""
    found, terms = LogResults(), history.terms
    if terms is None:
        return found
    declared = _declared_results(history)
    for claim in terms["claims"]:
        claim_id, result = claim["id"], declared.get(claim["id"], ResultData())
        if claim_id in terms["plan"]["read"]:
            try:
                settled = found.settled.setdefault(claim_id, {})
                read, seen = _read_claim(history, checks_of(claim), terms, open_evidence, settled)
                # A skip can explain a missing value, but never hide one.
                result = read if "observed" in read else _with_values_seen(result or read, seen)
            except _EvidenceGoneError:
                found.not_checkable.add(claim_id)
                result = history.finish.data["results"].get(claim_id, {}) if history.finish else {}
            if _was_read_late(history, claim_id, result):
                found.read_late.add(claim_id)
        if result:
            found.results[claim_id] = result
    return found
