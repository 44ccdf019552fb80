"""A table laid out as the paper prints it, which becomes one claim. A second file like it gives the result."""

from collections.abc import Mapping
from pathlib import Path

from reproledger.importers.batch import Batch
from reproledger.importers.readers.conventions import DecimalMark, Numbers
from reproledger.importers.readers.files import refusal
from reproledger.importers.readers.sheet import read_sheet
from reproledger.importers.registers.table import fill_row
from reproledger.importers.registers.table_columns import SPREADSHEET_ERROR
from reproledger.rules.v2.record import Grid


def _read_grid(path: Path, sheet_name: str | None, decimal: DecimalMark | None, batch: Batch) -> Grid:
    sheet = read_sheet(path, (), sheet_name)
    batch.add_skipped(sheet.file, sheet.passed_over)
    numbers, grid = Numbers((cell for _, cells in sheet.rows for cell in cells[1:]), decimal), [sheet.header]
    for line, (label, *cells) in sheet.rows:
        if broken := next(filter(SPREADSHEET_ERROR.fullmatch, cells), None):
            raise refusal(
                sheet.file, line, f"a cell holds {broken}, not a value", "Recalculate the sheet and save it."
            )
        try:
            grid.append([label, *map(numbers.read, cells)])
        except ValueError as error:
            raise refusal(sheet.file, line, str(error)) from None
    return grid


def read_wide_table(
    path: Path,
    observed: Path | None,
    cells: Mapping[str, str],
    sheet_name: str | None,
    decimal: DecimalMark | None,
) -> Batch:
    """Read a published table, and perhaps an observed one, into a batch. `cells` give all that a long table's row would."""
    batch = Batch("table")
    published = _read_grid(path, sheet_name, decimal, batch)
    found = _read_grid(observed, sheet_name, decimal, batch) if observed else None
    row = batch.add_row(path.as_posix(), 1)
    try:
        fill_row(row, {"claim": path.stem, **cells}, {}, batch, (published, found))
    except ValueError as error:
        batch.refuse(row, str(error))
    return batch
