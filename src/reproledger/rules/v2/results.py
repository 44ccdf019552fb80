"""Each claim's result, read from the evidence of a log: its value, its statistics, its table and its variations.

Which run counts is decided as in rules 1. All that belongs to one result is read from the same output of that run.
The reasons given here are frozen into logs and records, so they can never be reworded.
"""

from __future__ import annotations

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, cast

from reproledger.errors import RuleError
from reproledger.rules.v1.event_shapes import Terms
from reproledger.rules.v1.history import History, Run, seeds_of, with_seed
from reproledger.rules.v1.numbers import parse_number
from reproledger.rules.v1.phrases import counted_noun
from reproledger.rules.v1.reading import NoValueError, _whole_text
from reproledger.rules.v1.record import Declared, Sample
from reproledger.rules.v1.results import (
    EvidenceOpener,
    LogResults,
    _ChanceSpentError,
    _declared_results,
    _EvidenceGoneError,
    _rules_since,
    _was_read_late,
    _with_values_seen,
)
from reproledger.rules.v2.claims import JudgedClaim2, checks_of, judge_claim, what_it_reads
from reproledger.rules.v2.grids import label_key, rows_in, tidy_grid
from reproledger.rules.v2.measurements import PublishedValue, measure
from reproledger.rules.v2.notebooks import CellOutput, read_sample
from reproledger.rules.v2.record import ClaimData2, Grid, ResultData2, VariationData
from reproledger.rules.v2.seeds import combined_table, combined_value
from reproledger.rules.v2.statistical_checks import StatisticalCheck
from reproledger.rules.v2.tables import cell_claims, cell_results, holds_a_value
from reproledger.rules.v2.values import interval_ends, parse_value

Rule = Mapping[str, Any]
"""A reading rule, or a variation's, as the log holds it."""

READ_STATISTICS = ("se", "sd", "ci", "ci_low", "ci_high", "n", "p", "baseline_sd", "baseline_n")
"""The keys of a rule that each locate a statistic."""
_NO_NUMBER = "what was read is not a finite number in the claim's unit"
_NOT_ENOUGH = "what was read lacks a statistic that the check needs, or has one that it cannot use"


@dataclass(frozen=True)
class _RunResult:
    """What one run gave, by one rule."""

    run: Run
    rule: Rule
    sample: Sample
    baseline: Sample | None
    table: Grid | None
    statistics: Mapping[str, Any]
    variations: Mapping[str, tuple[str, Mapping[str, Any]]]
    """By label, each value that was found, with its statistics."""


def _picked_cells(run: Run, found: Grid, published: Grid) -> Grid:
    """A run's cells in the published table's places. Its other rows and columns are passed over."""
    texts: dict[tuple[str, str], list[str]] = {}
    for label, *cells in found[1:]:
        for column, text in zip(found[0][1:], cells):
            texts.setdefault((label_key(label), label_key(column)), []).append(text)
    picked = [published[0]]
    for label, *_ in published[1:]:
        matches = [texts.get((label_key(label), label_key(column)), [""]) for column in published[0][1:]]
        if any(len(match) > 1 for match in matches):
            raise _ChanceSpentError(run, "the run's table has a row or a column of the published one twice")
        picked.append([label, *(match[0] for match in matches)])
    return picked


def _beside(rule: Rule, locator: Rule) -> Rule:
    """A statistic or a variation is read from its value's output and, unless it names another, from the same cell."""
    cell = {"cell": rule["cell"]} if "cell" in rule else {}
    return {**cell, **locator, "from": rule["from"]}


def _numbers_in(texts: Sequence[str]) -> set[Fraction]:
    numbers = set()
    for text in texts:
        with contextlib.suppress(RuleError):
            numbers.add(parse_number(parse_value(text).plain).value)
    return numbers


def _verdicts(judged: JudgedClaim2) -> set[tuple[str, str]]:
    """The verdict on a claim, and on each of its cells and variations, where it was tested."""
    parts = {"": judged, **{f"cell {name}": cell for name, cell in judged.cells.items()}}
    variations = {f"variation {data['label']}": one for data, one in judged.variations}
    return {(name, one.verdict) for name, one in {**parts, **variations}.items() if one.is_tested}


@dataclass(frozen=True)
class _ClaimReader:
    """Reads one claim's result from a log."""

    history: History
    terms: Terms
    claim: ClaimData2
    open_evidence: EvidenceOpener
    ignores_repairs: bool = False
    """Whether each run is read by the rule that was in force at it, and by no later one."""

    def judge(self, result: ResultData2, claim: ClaimData2 | None = None) -> JudgedClaim2:
        """Judge a result against the claim, or against one of its cells."""
        declared: Any = {"source": None, "kind": self.terms["kind"], "code": self.terms["code"]}
        return judge_claim(claim or self.claim, result, cast(Declared, declared))

    def _table(self, run: Run, rule: Rule, cut_short: bool) -> tuple[Sample, Grid]:
        if (ref := run.output(with_seed(rule["from"], run.seed))) is None:
            raise NoValueError(f"the run left no {rule['from']}")
        opener = self.open_evidence
        if "cell" in rule:
            opener = CellOutput(opener, rule["from"], rule["cell"])
        if (stream := opener(ref["sha256"])) is None:
            raise _EvidenceGoneError
        with stream:
            text = _whole_text(stream)
        try:
            found = tidy_grid(rows_in(text[: text.rfind("\n") + 1] if cut_short else text, strict=False))
        except RuleError:
            raise NoValueError(f"in {rule['from']}, there is no CSV table within the limits") from None
        grid, reads = _picked_cells(run, found, self.claim["table"]), what_it_reads(self.claim)
        if not (count := sum(holds_a_value(text, reads) for row in grid[1:] for text in row[1:])):
            raise NoValueError(f"in {rule['from']}, no cell under the published table's labels holds a value")
        where: Any = {"seed": run.seed, "run": run.started.seq, "sha256": ref["sha256"], "line": 1}
        return cast(Sample, {"value": counted_noun(count, "cell"), **where}), grid

    def _main(self, run: Run, rule: Rule, cut_short: bool) -> tuple[Sample, Grid | None]:
        if rule.get("table"):
            return self._table(run, rule, cut_short)
        return read_sample(run, rule, self.open_evidence, cut_short), None

    def _text(self, run: Run, locator: Rule) -> str:
        return read_sample(run, locator, self.open_evidence, not run.clean)["value"]

    def _statistics(self, run: Run, rule: Rule) -> dict[str, Any]:
        found: dict[str, Any] = {
            key: self._text(run, _beside(rule, rule[key])) for key in READ_STATISTICS if key in rule
        }
        if "ci" in found:
            found["ci"] = interval_ends(found["ci"])
        if ends := [found.pop(key) for key in ("ci_low", "ci_high") if key in found]:
            found["ci"] = ends
        return found

    def _variations(self, run: Run, rules: Sequence[Rule]) -> dict[str, tuple[str, Mapping[str, Any]]]:
        """Each by the newest rule that finds it, so that no amendment can take its value away."""
        found: dict[str, tuple[str, Mapping[str, Any]]] = {}
        for rule in reversed(rules):
            for locator in rule.get("variations", []):
                with contextlib.suppress(NoValueError):
                    text = self._text(run, _beside(rule, locator))
                    found[locator["label"]] = text, {}  # The value stands even if a statistic is not there.
                    found[locator["label"]] = text, self._statistics(run, _beside(rule, locator))
        return found

    def _require_a_number(self, sample: Sample, baseline: Sample | None, rule: Rule) -> None:
        """As in rules 1, a value that is no number in the claim's unit is no value."""
        checks, texts = checks_of(self.claim), {"observed": sample, "baseline": baseline}
        result: Any = {side: one["value"] for side, one in texts.items() if one}
        result |= {"unit": rule["unit"]} if "unit" in rule else {}
        if checks.main is None or checks.main.reads != "number":
            return
        try:
            found = measure(cast(PublishedValue, checks.published), result, is_replication=False)
            if isinstance(checks.main, StatisticalCheck):
                checks.published.in_same_unit(found.plain, "observed")
            else:
                self.judge(result, {**self.claim, "stricter": []})
        except RuleError:
            raise NoValueError(_NO_NUMBER) from None

    def _read_run(self, run: Run, rule: Rule, rules: Sequence[Rule]) -> _RunResult:
        sample, table = self._main(run, rule, not run.clean)
        baseline = (
            read_sample(run, rule["baseline"], self.open_evidence, not run.clean)
            if "baseline" in rule
            else None
        )
        if table is None:
            self._require_a_number(sample, baseline, rule)
        try:
            statistics = self._statistics(run, rule)
            found = _RunResult(run, rule, sample, baseline, table, statistics, self._variations(run, rules))
            # One seed of several has no noise yet, so only all of them together can be tried.
            if len(seeds_of(self.terms["plan"]["steps"][rule["step"]])) == 1:
                self._combined([found], "mean")
        except NoValueError as error:
            # The value itself has been seen, so a run without the rest of the result must not earn another try.
            raise _ChanceSpentError(run, str(error), sample["value"]) from None
        return found

    def _with_table(self, result: ResultData2, grids: list[Grid], take: str) -> ResultData2:
        """A cell that cannot be judged is left empty, so that it hides no other."""
        table, reads = combined_table(grids, take, self.claim), what_it_reads(self.claim)
        result = {**result, "table": table}
        if len(grids) > 1:
            result["seed_tables"] = grids
        cells, usable = cell_results(result, self.claim, reads), 0
        rows = {row[0]: row for row in table[1:]}
        for name, claim in cell_claims(self.claim, reads).items():
            try:
                usable += self.judge(cells.get(name, {}), claim).is_tested
            except RuleError:
                rows[name.row][table[0].index(name.column, 1)] = ""
        if not usable:
            raise NoValueError(
                "no cell of what was read is a value that the check can use, in the claim's unit"
            )
        return result

    def _variation(
        self, result: ResultData2, locator: Rule, found: Sequence[_RunResult], take: str
    ) -> VariationData:
        """One that cannot be judged stays in the list, without a value."""
        variation: Any = {key: locator[key] for key in ("label", "why", "fixes_error") if key in locator}
        with contextlib.suppress(RuleError, KeyError):
            texts, statistics = zip(*(one.variations[locator["label"]] for one in found))
            text, spread = combined_value(texts, take, self.claim)
            with_value = variation | {"observed": text, **(spread or statistics[0])}
            self.judge({**result, "variations": [with_value]})
            variation = with_value
        return cast(VariationData, variation)

    def _combined(self, found: Sequence[_RunResult], take: str) -> ResultData2:
        first = found[0]
        if len({(one.rule.get("unit"), one.baseline is None) for one in found}) > 1:
            raise NoValueError("the seeds were read by rules that differ in unit or baseline")
        result: Any = {"samples": [one.sample for one in found]}
        result |= {"take": take} if len(found) > 1 else first.statistics
        result |= {"unit": first.rule["unit"]} if first.rule.get("unit") else {}
        result |= {} if all(one.run.clean for one in found) else {"run_failed": True}
        # An earlier step counts too, since this one may have read what that left.
        last = max(one.run.ended.seq for one in found if one.run.ended)
        earlier = (run.ended for run in self.history.scored_runs if run.started.seq < last)
        if any(ended and ended.data.get("shared_files") for ended in earlier):
            result["shared_files"] = True
        if grids := [one.table for one in found if one.table]:
            return self._with_table(result, grids, take)
        try:
            result["observed"], spread = combined_value(
                [one.sample["value"] for one in found], take, self.claim
            )
            result |= spread
            if baselines := [one.baseline for one in found if one.baseline]:
                result["baseline"], spread = combined_value(
                    [one["value"] for one in baselines], take, self.claim
                )
                result |= {
                    "baseline_samples": baselines,
                    **{f"baseline_{key}": text for key, text in spread.items()},
                }
            self.judge(result)
        except RuleError as error:
            # This reason is frozen into the log, so it leaves out the check's own message.
            raise NoValueError(_NOT_ENOUGH) from error
        if locators := self._planned_rule(found).get("variations"):
            result["variations"] = [self._variation(result, locator, found, take) for locator in locators]
        return cast(ResultData2, result)

    def _planned_rule(self, found: Sequence[_RunResult]) -> Rule:
        """The rule that says which variations there are, and whether the test deviates."""
        return found[0].rule if self.ignores_repairs else self.terms["plan"]["read"][self.claim["id"]]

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
            since = since[-1:] if self.ignores_repairs else since
            rules = [rule for rule in since if rule and rule["step"] == run.step]
            errors = [] if rules else [NoValueError("no rule read it")]
            for rule in rules:
                try:
                    return self._read_run(run, rule, rules)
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
            # A repair that leaves the seeds without a result does not take away the one that they had.
            first = None if self.ignores_repairs else replace(self, ignores_repairs=True).read({})
            return first if first and "samples" in first[0] else ({"unsupported": str(error)}, seen)
        if deviation := self._planned_rule(found).get("deviation"):
            result["deviation"] = deviation
        return result, seen

    def was_reread(self, result: ResultData2, seen: Sequence[str]) -> bool:
        """Tell whether the rules in force at the runs gave a verdict that this result does not, or else another number."""
        first, first_seen = replace(self, ignores_repairs=True).read({})
        if "samples" not in first:
            return "observed" in result and not _numbers_in(first_seen) <= _numbers_in(seen)
        return not _verdicts(self.judge(first)) <= _verdicts(self.judge(result))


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
                if _was_read_late(history, name, read) and reader.was_reread(read, seen):
                    read["reread"] = True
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
