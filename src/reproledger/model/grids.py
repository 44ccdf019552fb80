"""A table in a hand-written record: rows in brackets, a block of CSV, or the name of a CSV file."""

from collections.abc import Callable
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, ValidationInfo

from reproledger.model.conflicts import conflict_in
from reproledger.model.fields import Verbatim, printable
from reproledger.rules.v2.grids import cells_in, rows_in, tidy_grid
from reproledger.rules.v2.record import Grid

GridFiles = Callable[[str], str]
"""Gives the text of a CSV file that a record names, or raises ValueError. It is the context of a validation."""


def _rows(value: object, info: ValidationInfo) -> object:
    if isinstance(value, list):
        return [[cell or "" for cell in row] if isinstance(row, list) else row for row in value]
    if not isinstance(value, str):
        return value
    if "\n" in value.strip():
        return rows_in(value)
    if info.context is None or not value.lower().endswith((".csv", ".tsv")):
        raise ValueError(
            "give the rows as a list, as lines of CSV after `table: |`, or as the name of a CSV file"
        )
    text = info.context(value)
    if conflict := conflict_in(text, value):
        raise ValueError(f"git's conflict markers are still in {value}, from line {conflict.line}")
    return rows_in(text)


def _tidied(rows: Grid) -> Grid:
    grid = tidy_grid([printable(cell) for cell in row] for row in rows)
    cells_in(grid)
    return grid


GridEntry = Annotated[
    list[list[Verbatim]],
    BeforeValidator(_rows, json_schema_input_type=list[list[Verbatim | None]] | str),
    AfterValidator(_tidied),
]
