"""A table as one claim: its cells, each a claim of its own under the same check, and what they add up to."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import cast

from reproledger.errors import RuleError
from reproledger.rules.v1.numbers import share
from reproledger.rules.v1.record import CheckData, Sample
from reproledger.rules.v2.checks import Assessment, Check, compared
from reproledger.rules.v2.grids import CellName, cells_in, label_key
from reproledger.rules.v2.measurements import PublishedValue
from reproledger.rules.v2.record import ClaimData2, Grid, ResultData2

_BLANKS = ("", "-", "–", "—", "n/a", "na")
_NOT_FOR_CELLS = ("table", "needs", "seed_tables", "samples", "take")


def holds_a_value(text: str, reads: str) -> bool:
    """Tell whether a cell is to be compared. Among numbers, a word such as `Yes` or `OOM` is only shown."""
    return bool(re.search(r"\d", text)) if reads == "number" else text.casefold() not in _BLANKS


def matched_cells(grid: Grid, published: Grid) -> dict[CellName, str]:
    """Give a result's cells under the published table's labels. Raises RuleError for a label that it lacks."""
    rows = {label_key(row[0]): row[0] for row in published[1:]}
    columns = {label_key(column): column for column in published[0][1:]}
    matched = {}
    for name, text in cells_in(grid).items():
        for what, label, known in (("row", name.row, rows), ("column", name.column, columns)):
            if label_key(label) not in known:
                examples = ", ".join(list(known.values())[:10])
                raise RuleError(f"the published table has no {what} {label!r}; it has {examples}", "table")
        matched[CellName(rows[label_key(name.row)], columns[label_key(name.column)])] = text
    return matched


def cell_claims(claim: ClaimData2, reads: str) -> dict[CellName, ClaimData2]:
    """Make a claim of each cell that holds a value."""
    if claim["published"] is not None or claim.keys() & {"se", "sd", "ci", "p", "robustness"}:
        raise RuleError(
            "a table's values and uncertainties are in its cells; beside it, only `n` is for all", "table"
        )
    shared = {key: value for key, value in claim.items() if key not in _NOT_FOR_CELLS}
    claims = {
        name: cast(ClaimData2, {**shared, "text": str(name), "published": text})
        for name, text in cells_in(claim["table"]).items()
        if holds_a_value(text, reads)
    }
    if not claims:
        raise RuleError("no cell of the table holds a value", "table")
    return claims


def cell_results(result: ResultData2, claim: ClaimData2, reads: str) -> dict[CellName, ResultData2]:
    """Make a result of each cell that holds a value, with that cell's seeds as its samples."""
    shared = {key: value for key, value in result.items() if key not in _NOT_FOR_CELLS}
    seeds = list(zip(result.get("samples", []), map(cells_in, result.get("seed_tables", []))))
    results = {}
    for name, text in matched_cells(result["table"], claim["table"]).items():
        if holds_a_value(text, reads):
            cell = results[name] = cast(ResultData2, {**shared, "observed": text})
            if seeds:
                cell["samples"] = [
                    cast(Sample, {**sample, "value": cells.get(name, "")}) for sample, cells in seeds
                ]
                cell["take"] = result.get("take", "mean")
    return results


class TableCheck(Check):
    """One check for every cell of a table. The cells are judged first, and `added_up` gives the table's verdict."""

    def __init__(self, data: CheckData, published: PublishedValue, cells: Mapping[CellName, Check]) -> None:
        super().__init__(data, published)
        self.cells, self._first = cells, next(iter(cells.values()))
        self.reads, self.parameters = self._first.reads, self._first.parameters  # type: ignore[misc]

    def require_sound(self) -> None:
        if self._first.needs_baseline or self.reads == "opinion":
            raise RuleError(f"a {self.kind} check cannot be applied to the cells of a table", "kind")
        _ = self.needed
        for name, check in self.cells.items():
            try:
                check.require_sound()
            except RuleError as error:
                raise in_cell(name, error) from None

    @property
    def needed(self) -> int:
        """How many cells must hold."""
        needs = self.published.claim.get("needs", "all")
        part = Fraction(1) if needs == "all" else share(needs, "needs")
        if not 0 < part <= 1:
            raise RuleError("`needs` is `all`, or a share above 0 such as 90%", "needs")
        return math.ceil(part * len(self.cells))

    def tolerance(self) -> str:
        total = len(self.cells)
        which = "every cell" if self.needed == total else f"at least {self.needed} of {total} cells"
        return f"{self._first.tolerance()}, in {which}"

    @property
    def is_sign_only(self) -> bool:
        return self._first.is_sign_only

    @property
    def is_broad(self) -> bool:
        return any(check.is_broad for check in self.cells.values())

    def added_up(self, verdicts: Sequence[str]) -> Assessment:
        """Decide the table from the verdicts of the cells that have a result."""
        if verdicts.count("held") >= self.needed:
            return compared("held")
        if len(self.cells) - verdicts.count("missed") < self.needed:
            return compared("missed")
        return compared("undetermined", why="too many cells have no result, or no clear one")


def in_cell(name: CellName, error: RuleError) -> RuleError:
    """Say which cell an error is about, unless it is about the check."""
    if error.field in (None, "published", "observed", "rel", "kind"):
        return RuleError(f"in the cell “{name}”, {error}", "table")
    return error
