"""Pipe tables that lose no cell, and that cannot grow without bound."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_block.table import escapedSplit, getLine, table

from reproledger.limits import MAX_FILLED_TABLE_CELLS
from reproledger.render.markdown.rendering import TooLargeError, excerpt, rendering_of

_CODE_OR_FORMULA = re.compile(
    r"(`+)[^`]+\1|\$[^\s$](?:[^$]*[^\s$])?\$(?![0-9])|\\\([^()]*(?:\([^()]*\)[^()]*)*\\\)"
)
_BAR = re.compile(r"(?<!\\)\|")


def _cells(row: str) -> list[str]:
    cells = escapedSplit(row.strip())
    return cells[(cells[0] == "") : len(cells) - (len(cells) > 1 and cells[-1] == "")]


def _count_filled_cells(state: StateBlock, rows: range, width: int) -> None:
    """A short row is filled up to the header's width, so a few kilobytes could make millions of cells."""
    rendering = rendering_of(state.env)
    rendering.filled_cells += sum(max(0, width - 1 - getLine(state, row).count("|")) for row in rows)
    if rendering.filled_cells > MAX_FILLED_TABLE_CELLS:
        raise TooLargeError(f"the rows of its tables lack over {MAX_FILLED_TABLE_CELLS:,} cells")


def _mend_long_row(state: StateBlock, line: int, width: int, row_start: int) -> None:
    """A bar inside code or a formula does not end a cell. Cells that are still left over join the last."""
    row = getLine(state, line)
    if len(_cells(row)) <= width:
        return
    cells = _cells(_CODE_OR_FORMULA.sub(lambda span: _BAR.sub(r"\\|", span[0]), row))
    if extra := " | ".join(filter(None, map(str.strip, cells[width:]))):
        cells[width - 1] = f"{cells[width - 1].rstrip()} | {extra}"
        message = f"this row has more cells than its header, so {excerpt(extra)} joins the last cell"
        rendering = rendering_of(state.env)
        rendering.note(
            rendering.first_line + line, "report-changed", message, "Write `\\|` for a bar inside a cell."
        )
    for column, text in enumerate([*cells, *[""] * width][:width]):
        state.tokens[row_start + 2 + 3 * column].content = text.strip()


def _whole_table(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    if not (is_table := table(state, first, end, True)) or silent:
        return is_table
    start, width = len(state.tokens), len(_cells(getLine(state, first)))
    table(state, first, end, False)
    _count_filled_cells(state, range(first + 2, state.line), width)
    for index in range(start, len(state.tokens)):
        if (token := state.tokens[index]).type == "tr_open" and token.map:
            _mend_long_row(state, token.map[0], width, index)
    return True


def tables_plugin(parser: MarkdownIt) -> None:
    """Make a parser keep every cell of its tables."""
    parser.block.ruler.at("table", _whole_table, {"alt": ["paragraph", "reference"]})
