"""Each claim's result, read from the evidence of a log: its value, its statistics, its table and its variations.

Which run counts is decided as in rules 1. All that belongs to one result is read from the same output of that run.
The reasons given here are frozen into logs and records, so they can never be reworded.
"""

from __future__ import annotations

import contextlib
import csv
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

from reproledger.errors import RuleError
from reproledger.rules.v1.event_shapes import LocatorData, Terms
from reproledger.rules.v1.history import History, Run, seeds_of, with_seed
from reproledger.rules.v1.numbers import combine, decimal_text, parse_number
from reproledger.rules.v1.phrases import counted_noun
from reproledger.rules.v1.reading import NoValueError, _csv_rows, _whole_text
from reproledger.rules.v1.record import Declared, Sample
from reproledger.rules.v1.results import (
    EvidenceOpener,
    LogResults,
    _ChanceSpentError,
    _declared_results,
    _EvidenceGoneError,
    _rules_since,
    _sample,
    _was_read_late,
    _with_values_seen,
)
from reproledger.rules.v2.claims import judge_claim, what_it_reads
from reproledger.rules.v2.distributions import sqrt
from reproledger.rules.v2.estimates import sample_variance
from reproledger.rules.v2.record import ClaimData2, Grid, ResultData2, VariationData
from reproledger.rules.v2.tables import cells_in, holds_a_value, label_key, tidy_grid
from reproledger.rules.v2.values import interval_ends, read_value

Rule = Mapping[str, Any]
"""A reading rule as the log holds it."""

READ_STATISTICS = ("se", "sd", "ci", "ci_low", "ci_high", "n", "p", "baseline_sd", "baseline_n")
"""The keys of a rule that each locate a statistic."""
_DIGITS_KEPT = 10


@dataclass(frozen=True)
class _RunResult:
    """What one run gave, by one rule."""

    run: Run
    rule: Rule
    sample: Sample
    baseline: Sample | None
    table: Grid | None
    statistics: Mapping[str, Any]
    variations: Sequence[str | None]


def _picked_cells(found: Grid, published: Grid) -> Grid:
    """The run's cells in the published table's places. Its other rows and columns are passed over."""
    columns = {label_key(label) for label in published[0][1:]}
    rows = {label_key(row[0]) for row in published[1:]}
    kept = [0, *(index for index, label in enumerate(found[0]) if index and label_key(label) in columns)]
    wanted = [found[0], *(row for row in found[1:] if label_key(row[0]) in rows)]
    cells = cells_in([[row[index] for index in kept] for row in wanted])
    texts = {(label_key(name.row), label_key(name.column)): text for name, text in cells.items()}
    return [
        published[0],
        *(
            [row[0], *(texts.get((label_key(row[0]), label_key(column)), "") for column in published[0][1:])]
            for row in published[1:]
        ),
    ]


def _combined_value(texts: Sequence[str], take: str, claim: ClaimData2) -> tuple[str, dict[str, str]]:
    """The seeds' mean or median, with their `sd` and `n`."""
    if len(texts) == 1:
        return texts[0], {}
    values = [read_value(text, "observed", {}, claim) for text in texts]
    numbers = [parse_number(value.plain) for value in values]
    if len({number.unit for number in numbers}) > 1 or any(value.span for value in values):
        raise RuleError("the seeds' values are bounds, or are in different units")
    exact = [number.value for number in numbers]
    text = f"{decimal_text(combine(exact, take), _DIGITS_KEPT)} {numbers[0].unit or ''}".replace(
        " %", "%"
    ).strip()
    return text, {"sd": decimal_text(sqrt(sample_variance(exact)), _DIGITS_KEPT), "n": str(len(texts))}


@dataclass(frozen=True)
class _ClaimReader:
    """Reads one claim's result from a log."""

    history: History
    terms: Terms
    claim: ClaimData2
    open_evidence: EvidenceOpener

    def _table(self, run: Run, rule: Rule, cut_short: bool) -> tuple[Sample, Grid]:
        if (ref := run.output(with_seed(rule["from"], run.seed))) is None:
            raise NoValueError(f"the run left no {rule['from']}")
        if (stream := self.open_evidence(ref["sha256"])) is None:
            raise _EvidenceGoneError
        with stream:
            text = _whole_text(stream)
        try:
            rows = _csv_rows(text[: text.rfind("\n") + 1] if cut_short else text)
            grid = _picked_cells(tidy_grid(row for _, row in rows) or [[""]], self.claim["table"])
        except (csv.Error, RuleError):
            raise NoValueError(
                f"{rule['from']} is not CSV with the published table's labels, each once"
            ) from None
        if not (count := sum(self._holds_a_value(text) for row in grid[1:] for text in row[1:])):
            raise NoValueError(f"no cell of {rule['from']} holds a value")
        where: Any = {"seed": run.seed, "run": run.started.seq, "sha256": ref["sha256"], "line": 1}
        return cast(Sample, {"value": counted_noun(count, "cell"), **where}), grid

    def _holds_a_value(self, text: str) -> bool:
        return holds_a_value(text, what_it_reads(self.claim))

    def _main(self, run: Run, rule: Rule, cut_short: bool) -> tuple[Sample, Grid | None]:
        if rule.get("table"):
            return self._table(run, rule, cut_short)
        return _sample(run, cast(LocatorData, rule), self.open_evidence, cut_short), None

    def _beside(self, run: Run, rule: Rule, locator: Rule) -> str:
        in_same_output = cast(LocatorData, {**locator, "from": rule["from"]})
        return _sample(run, in_same_output, self.open_evidence, not run.clean)["value"]

    def _statistics(self, run: Run, rule: Rule) -> dict[str, Any]:
        found: dict[str, Any] = {
            key: self._beside(run, rule, rule[key]) for key in READ_STATISTICS if key in rule
        }
        if "ci" in found:
            found["ci"] = interval_ends(found["ci"])
        if ends := [found.pop(key) for key in ("ci_low", "ci_high") if key in found]:
            found["ci"] = ends
        return found

    def _read_run(self, run: Run, rule: Rule) -> _RunResult:
        sample, table = self._main(run, rule, not run.clean)
        baseline = (
            _sample(run, rule["baseline"], self.open_evidence, not run.clean) if "baseline" in rule else None
        )
        variations: list[str | None] = []
        for locator in rule.get("variations", []):
            try:
                variations.append(self._beside(run, rule, locator))
            except NoValueError:
                variations.append(None)
        try:
            found = _RunResult(run, rule, sample, baseline, table, self._statistics(run, rule), variations)
            self._require_usable(found)
        except NoValueError as error:
            # The value itself has been seen, so a run without the rest of the result must not earn another try.
            if rule.keys() & set(READ_STATISTICS) or table:
                raise _ChanceSpentError(run, str(error), sample["value"]) from None
            raise
        return found

    def _require_usable(self, found: _RunResult) -> None:
        """One seed of several has no noise yet, so two more like it stand in for the others."""
        several = len(seeds_of(self.terms["plan"]["steps"][found.rule["step"]])) > 1
        copies = [
            replace(
                found,
                sample={**found.sample, "seed": seed},
                baseline=found.baseline and {**found.baseline, "seed": seed},
            )
            for seed in "123"
        ]
        self._combined(copies if several else [found], "mean")

    def _judge(self, result: ResultData2) -> None:
        declared: Any = {"source": None, "kind": self.terms["kind"], "code": self.terms["code"]}
        judge_claim(self.claim, result, cast(Declared, declared))

    def _combined_table(self, grids: Sequence[Grid], take: str) -> Grid:
        """A cell that some seed lacks has no value."""
        combined = [grids[0][0]]
        for rows in zip(*(grid[1:] for grid in grids)):
            (label, *_), *cells = zip(*rows)
            whole = [texts if all(map(self._holds_a_value, texts)) else ("",) for texts in cells]
            combined.append([label, *(_combined_value(texts, take, self.claim)[0] for texts in whole)])
        return combined

    def _combined_variations(
        self, result: ResultData2, found: Sequence[_RunResult], take: str
    ) -> list[VariationData]:
        variations = []
        for index, locator in enumerate(found[0].rule.get("variations", [])):
            variation: Any = {key: locator[key] for key in ("label", "why", "fixes_error") if key in locator}
            texts = [text for one in found if (text := one.variations[index])]
            # One that cannot be judged stays in the list, without a value.
            with contextlib.suppress(RuleError):
                if len(texts) == len(found):
                    text, spread = _combined_value(texts, take, self.claim)
                    with_value = variation | {"observed": text, **spread}
                    self._judge({**result, "variations": [with_value]})
                    variation = with_value
            variations.append(variation)
        return variations

    def _combined(self, found: Sequence[_RunResult], take: str) -> ResultData2:
        first = found[0]
        shapes = [(one.rule.get("unit"), one.baseline is None, one.rule.get("variations")) for one in found]
        if any(shape != shapes[0] for shape in shapes):
            raise NoValueError("the seeds were read by rules that differ in unit, baseline or variations")
        result: dict[str, Any] = {"samples": [one.sample for one in found]}
        result |= {"take": take} if len(found) > 1 else first.statistics
        result |= {"unit": first.rule["unit"]} if first.rule.get("unit") else {}
        result |= {} if all(one.run.clean for one in found) else {"run_failed": True}
        try:
            if grids := [one.table for one in found if one.table]:
                result |= {
                    "table": self._combined_table(grids, take),
                    **({"seed_tables": grids} if grids[1:] else {}),
                }
            else:
                result["observed"], spread = _combined_value(
                    [one.sample["value"] for one in found], take, self.claim
                )
                result |= spread
            if baselines := [one.baseline for one in found if one.baseline]:
                result["baseline"], spread = _combined_value(
                    [one["value"] for one in baselines], take, self.claim
                )
                result |= {
                    "baseline_samples": baselines,
                    **{f"baseline_{key}": text for key, text in spread.items()},
                }
            self._judge(cast(ResultData2, result))
        except RuleError as error:
            # This reason is frozen into the log, so it leaves out the check's own message.
            lacks = "is not a finite number in the claim's unit, or lacks a statistic that the check needs"
            raise NoValueError(f"what was read {lacks}") from error
        if variations := self._combined_variations(cast(ResultData2, result), found, take):
            result["variations"] = variations
        return cast(ResultData2, result)

    def _refuse_second_chance(self, run: Run, rules: Sequence[Rule]) -> None:
        """Whoever stops a run, or loses its output, may have seen its value."""
        if run.ended is None or run.ended.data["status"] != "interrupted":
            return
        if run.output("stdout") is None:
            raise _ChanceSpentError(run, "the output of an interrupted run was lost")
        for rule in rules:
            try:
                seen = self._main(run, rule, cut_short=False)[0]["value"]
            except NoValueError:
                continue
            raise _ChanceSpentError(run, "a run was interrupted after it had shown a value", seen)

    def _first_value(self, runs: Sequence[Run]) -> _RunResult:
        errors: list[NoValueError] = []
        for run in runs:
            since = _rules_since(self.history, run, self.claim["id"])
            rules, errors = [rule for rule in since if rule and rule["step"] == run.step], []
            for rule in rules:
                try:
                    return self._read_run(run, rule)
                except NoValueError as error:
                    errors.append(error)
            if spent := next((error for error in errors if isinstance(error, _ChanceSpentError)), None):
                raise spent
            self._refuse_second_chance(run, rules)
        raise errors[0]

    def read(self, settled: dict[str | None, int]) -> tuple[ResultData2, list[str]]:
        """Give the result, and every value that was seen on the way to it. Each seed that is done goes into `settled`."""
        rule = self.terms["plan"]["read"][self.claim["id"]]
        step, found, reasons, seen = self.terms["plan"]["steps"][rule["step"]], [], [], []
        seeds, step_runs = (
            seeds_of(step),
            [run for run in self.history.scored_runs if run.step == rule["step"]],
        )
        for seed in seeds:
            try:
                if runs := [run for run in step_runs if run.seed == seed]:
                    found.append(self._first_value(runs))
                    settled[seed] = found[-1].run.started.seq
                    seen.append(found[-1].sample["value"])
            except NoValueError as error:
                reasons.append(str(error))
                if isinstance(error, _ChanceSpentError):
                    settled[seed] = error.run.started.seq
                    seen += filter(None, [error.seen])
        if reasons:
            return {"unsupported": reasons[0]}, seen
        if len(found) < len(seeds):
            return {
                "untested": f"only {len(found)} of {len(seeds)} seeds were run"
                if found
                else "its step was not run"
            }, seen
        try:
            result = self._combined(found, step.get("take", "mean"))
        except NoValueError as error:
            return {"unsupported": str(error)}, seen
        if "deviation" in rule:
            result["deviation"] = rule["deviation"]
        return result, seen


def read_results(history: History, open_evidence: EvidenceOpener) -> LogResults:
    """Read every claim's result from the evidence, by the plan in the log."""
    found, terms = LogResults(), history.terms
    if terms is None:
        return found
    declared = _declared_results(history)
    for claim in terms["claims"]:
        name, result = claim["id"], declared.get(claim["id"], {})
        if name in terms["plan"]["read"]:
            reader = _ClaimReader(history, terms, cast(ClaimData2, claim), open_evidence)
            try:
                read, seen = reader.read(found.settled.setdefault(name, {}))
                # A skip can explain a missing value, but never hide one.
                result = read if "samples" in read else _with_values_seen(result or read, seen)
            except _EvidenceGoneError:
                found.not_checkable.add(name)
                result = history.finish.data["results"].get(name, {}) if history.finish else {}
            if _was_read_late(history, name, result):
                found.read_late.add(name)
        if result:
            found.results[name] = result
    return found


def dropped_part(old: Terms, new: Terms, steps_run: set[str | None]) -> str | None:
    """Say what a change of plan would hide of a result that may have been seen: a statistic, or a variation."""
    for claim, rule in cast("Mapping[str, Rule]", old["plan"]["read"]).items():
        repaired: Rule = new["plan"]["read"].get(claim, {})
        if rule["step"] not in steps_run:
            continue
        if lost := [key for key in READ_STATISTICS if key in rule and key not in repaired]:
            return f"step {rule['step']!r} has run, so `{lost[0]}` is still read for {claim!r}"
        kept = [(one["label"], one.get("fixes_error")) for one in repaired.get("variations", [])]
        for variation in rule.get("variations", []):
            if (variation["label"], variation.get("fixes_error")) not in kept:
                return (
                    f"step {rule['step']!r} has run, so the variation {variation['label']!r} stays as it is"
                )
    return None
