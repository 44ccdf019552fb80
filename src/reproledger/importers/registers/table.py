"""A spreadsheet with one row for each result. Each row becomes a paper, a claim and a result.

Whatever reads a cell or a row raises ValueError, which `read_table` reports at the line of that row.
"""

import contextlib
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from reproledger.folder.yaml_text import parse_yaml
from reproledger.formats.paper_ids import parse_arxiv
from reproledger.importers.batch import Batch, Data, Row, given, given_keys
from reproledger.importers.readers.conventions import DateOrder, Dates, DecimalMark, Numbers, StoredNumber
from reproledger.importers.readers.sheet import Sheet, read_sheet
from reproledger.importers.registers.table_columns import (
    COPIED_ATTEMPT_COLUMNS,
    NUMBER_COLUMNS,
    RESULT_COLUMNS,
    SOURCE_COLUMNS,
    STATISTIC_COLUMNS,
    ColumnSelection,
    header_names,
    read_mapping,
)
from reproledger.importers.values import (
    actor,
    id_from_text,
    name_and_orcid,
    named_author,
    paper_reference,
    short_digest,
    split_names,
    web_address,
)
from reproledger.model.fields import as_keyword
from reproledger.model.problems import RecordError
from reproledger.rules.v2.record import Grid
from reproledger.rules.v2.values import interval_ends, without_thousands
from reproledger.rules.versions import NEWEST_RULES

Cells = Mapping[str, str]
"""The cells of a row that are not empty, by column name."""

_KINDS = NEWEST_RULES.check_kinds
_PARAMETER_NAMES = sorted(
    {name for kind in _KINDS.values() for name in kind.parameters}, key=lambda name: (-len(name), name)
)
_PARAMETER = re.compile(
    rf"\b({'|'.join(name.replace('_', '[ _-]') for name in _PARAMETER_NAMES)})\b *[=:]?", re.IGNORECASE
)
_ARXIV_AS_NUMBER = re.compile(r"([7-9]|[0-9]{2})(0[1-9]|1[0-2])[.,]([0-9]+)")
_TRUE, _FALSE = ("yes", "y", "true", "1", "1.0", "x", "✓", "✔"), ("no", "n", "false", "0", "0.0")
_NEEDED = {"date": "--date 2026-03-09", "by": "--by 'Ada Example'", "code": "--code authors"}
_MANGLED_ARXIV = re.compile(r"[0-9][ ,.]?[0-9]{3}[.,][0-9]{2,}|[0-9][.,][0-9]+E\+0?3")


def _split_at_semicolons(text: str) -> list[str]:
    return [part.strip() for part in text.split(";") if part.strip()]


def _yes_or_no(cells: Cells, name: str) -> bool | None:
    if (text := cells.get(name)) is None:
        return None
    if text.lower() not in (*_TRUE, *_FALSE):
        raise ValueError(f"`{name}` is yes or no, not {text!r}")
    return text.lower() in _TRUE


def read_check(text: str) -> Data:
    """Read a check such as `point rel=5%`, or one written as in a paper's file. Raises ValueError."""
    if text.startswith("{"):
        try:
            return dict(parse_yaml(text, ""))
        except RecordError as error:
            raise ValueError(f"the check {text!r} cannot be read: {error.problems[0].message}") from None
    kind, *parts = (part.strip(" ,:") for part in _PARAMETER.split(" ".join(text.split())))
    if kind.lower() not in _KINDS:
        raise ValueError(
            f"{text!r} is not a check; write its kind and tolerance, such as `point rel=5%` or "
            f"`threshold at_least=0.9`. The kinds: {', '.join(_KINDS)}"
        )
    check: Data = {"kind": kind}
    for name, value in zip((str(as_keyword(name)) for name in parts[::2]), parts[1::2], strict=True):
        if name in check:
            raise ValueError(f"the check {text!r} gives `{name}` twice")
        check[name] = re.split(r",? ", value.strip("[]")) if name == "values" else value
    return check | {flag: "true" for flag in ("printed", "ignore_case") if check.get(flag) == ""}


def _restored_arxiv(text: str) -> str:
    """An arXiv id that was taken for a number has lost zeros, and its month tells how many."""
    if not (match := _ARXIV_AS_NUMBER.fullmatch(text)):
        return text
    month, number = (match[1] + match[2]).zfill(4), match[3].rstrip("0")
    digits = 5 if month >= "1501" else 4
    # In a text file, more than one missing digit is likelier to have been rounded away.
    if len(match[3]) < digits - 1 and not isinstance(text, StoredNumber):
        return text
    return f"{month}.{number.ljust(digits, '0')}"


def _read_authors(text: str) -> list[Data]:
    people = map(name_and_orcid, split_names(text))
    return [named_author(name) | given(orcid=orcid) for name, orcid in people if name]


def _read_actors(names: str, ids: str, kind: str) -> list[Data]:
    kind = str(as_keyword(kind))
    listed = split_names(names) if kind == "person" else _split_at_semicolons(names)
    actors = []
    for name, orcid in map(name_and_orcid, listed):
        if not name and not orcid:
            raise ValueError("`by` needs a name; e-mail addresses are not imported")
        actors.append(actor(name, kind, orcid))
    own_ids = _split_at_semicolons(ids)
    if own_ids and actors and len(own_ids) != len(actors):
        raise ValueError(
            f"`by` has {len(actors)} names and `by_id` has {len(own_ids)} ids; separate both with `;`"
        )
    for index, own_id in enumerate(own_ids):
        actors[index : index + 1] = [
            (actors[index] if index < len(actors) else {"kind": kind}) | {"id": own_id}
        ]
    return actors


def _copied(cells: Cells, *names: str) -> Data:
    return {name: cells[name] for name in names if name in cells}


def _paper_ids(cells: Cells, row: Row, batch: Batch) -> Data:
    ids = _copied(cells, "paper", "arxiv", "doi")
    for name in ids.keys() - {"doi"}:
        if (restored := _restored_arxiv(ids[name])) != ids[name]:
            message = f"{ids[name]} was read as the arXiv id {restored}"
            batch.warn(row, message, "Spreadsheets take such ids for numbers.")
            ids[name] = restored
    if "paper" in ids:
        row.paper_id = ids.pop("paper")
        with contextlib.suppress(ValueError):
            ids = paper_reference(row.paper_id) | ids
        if _MANGLED_ARXIV.fullmatch(row.paper_id):
            parse_arxiv(row.paper_id)
        elif " " in row.paper_id and "arxiv" not in ids and "doi" not in ids and "title" not in cells:
            row.paper_id, ids["title"] = None, row.paper_id
        elif " " in row.paper_id:
            row.paper_id = None if ids.keys() & {"arxiv", "doi"} else id_from_text(row.paper_id)
    if "url" in cells:
        ids = paper_reference(cells["url"]) | ids | {"url": web_address(cells["url"])}
    return ids


def _paper(cells: Cells, row: Row, batch: Batch) -> Data:
    return given(
        **_copied(cells, "title", "year", "venue", "field") | _paper_ids(cells, row, batch),
        authors=_read_authors(cells.get("authors", "")),
        code_url=[web_address(text) for text in re.split(r"[;,]?\s+|;", cells.get("code_url", "")) if text],
    )


def _statistics(cells: Cells, side: str) -> Data:
    found: Data = {key: cells[f"{side}_{key}"] for key in ("se", "sd", "n", "p") if f"{side}_{key}" in cells}
    if ends := list(_copied(cells, f"{side}_ci_low", f"{side}_ci_high").values()):
        found["ci"] = ends
    elif f"{side}_ci" in cells:
        found["ci"] = interval_ends(cells[f"{side}_ci"])
    if "ci" in found and len(found["ci"]) != 2:
        raise ValueError(
            f"an interval has two ends: give `{side}_ci` like `0.31 to 0.93`, or `{side}_ci_low` and `{side}_ci_high`"
        )
    return found


def _without_orphans(cells: Cells, row: Row, batch: Batch) -> Cells:
    """A register may give a study's size but not its effect. Its verdict is still worth having."""
    kept = dict(cells)
    for name in (name for name in STATISTIC_COLUMNS if name in cells and name.partition("_")[0] not in cells):
        batch.warn(row, f"`{name}` has no `{name.partition('_')[0]}` beside it", "It was left out.")
        del kept[name]
    is_statistical = cells.get("check", "").lower().startswith(("significance", "consistent"))
    if is_statistical and "source_name" in cells and "published" not in cells:
        del kept["check"]
    return kept


def _claim(cells: Cells) -> Data | None:
    if not any(name in cells for name in ("claim", "text", "published", *RESULT_COLUMNS)):
        return None
    name = cells.get("claim") or cells.get("text") or "main"
    return given(
        id=id_from_text(" ".join(name.split())),
        text=cells.get("text") or (name if id_from_text(name) != name else None),
        headline=_yes_or_no(cells, "headline"),
        **_copied(
            cells, "published", "decimal", "unit", "where", "quote", "uncertainty", "scale", "better", "needs"
        ),
        **_statistics(cells, "published"),
        effect=_yes_or_no(cells, "effect") or None,
        source=cells.get("claim_source"),
        check=read_check(cells["check"]) if "check" in cells else None,
        stricter=[read_check(text) for text in _split_at_semicolons(cells.get("stricter", ""))],
    )


def _source(cells: Cells, fields: Cells) -> Data:
    return given(
        name=cells["source_name"],
        id=cells.get("source_id"),
        url=web_address(cells["source_url"]) if "source_url" in cells else None,
        **_copied(cells, "verdict", "wording"),
        fields=dict(fields),
        **_copied(cells, "credit", "licence"),
    )


def _attempt(cells: Cells, fields: Cells, claim: Data | None, table: Grid | None) -> Data | None:
    result, imported = _copied(cells, *RESULT_COLUMNS) | given(table=table), "source_name" in cells
    if "observed" in result or table:
        result |= _statistics(cells, "observed") | _copied(cells, "baseline_sd", "baseline_n")
        result |= given(as_given=_yes_or_no(cells, "as_given") or None)
    if not result and not imported:
        if "verdict" in cells:
            raise ValueError(
                "this row has a verdict and no result, and nobody types an outcome; give `observed`, "
                "or name the register that gave the verdict with --source-name"
            )
        return None
    by = _read_actors(cells.get("by", ""), cells.get("by_id", ""), cells.get("by_kind", "person"))
    if "judged" in result and by:
        result["by"] = by[0]["id"]
    return given(
        date=cells.get("date"),
        by=by,
        **_copied(cells, *COPIED_ATTEMPT_COLUMNS),
        source=_source(cells, fields) if imported else None,
        results={claim["id"]: result} if claim and result else None,
    )


def _attempt_id(cells: Cells, attempt: Data) -> str:
    """Rows of one paper are one attempt if they share this."""
    if "attempt" in cells:
        return id_from_text(cells["attempt"])
    if "source_name" in cells and "source_id" in cells:
        return id_from_text(f"{cells['source_name'].lower()} {cells['source_id']}")
    if "source_name" not in cells and (absent := [name for name in _NEEDED if name not in attempt]):
        raise ValueError(
            f"this result has no `{'`, `'.join(absent)}`; add the column, or give one value for all rows, "
            f"as in {' '.join(_NEEDED[name] for name in absent)}"
        )
    who = sorted(person["id"] for person in attempt.get("by", ()))
    apart = [cells.get(name, "") for name in ("source_name", "source_url", "condition")]
    return f"{cells.get('date', 'undated')}-{short_digest(*who, *apart, digits=4)}"


def _in_our_spelling(cells: Cells, numbers: Numbers, dates: Dates, ledger_format: int) -> Cells:
    kind = _KINDS.get(str(read_check(cells["check"]).get("kind")).lower()) if "check" in cells else None
    numeric = ("budget", "cost") if kind and kind.reads != "number" else NUMBER_COLUMNS
    read = {name: numbers.read(text) for name, text in _copied(cells, *numeric).items()}
    printed = cells.get("published", "")
    has_thousands = (
        "published" in read and without_thousands(printed) != printed and numbers.has_decimal_points
    )
    if ledger_format > 1 and has_thousands and numbers.read_as_printed(printed) == printed:
        read |= {"published": printed, "decimal": "point"}
    try:
        return {**cells, **read, **given(date=dates.read(cells["date"]) if "date" in cells else None)}
    except ValueError as error:
        hint = ", or pass --dates day-first or --dates month-first" if "could be" in str(error) else ""
        raise ValueError(f"{error}{hint}") from None


def fill_row(
    row: Row, cells: Cells, fields: Cells, batch: Batch, tables: tuple[Grid, Grid | None] | None = None
) -> None:
    """Turn a row's cells into its paper, claim and attempt. `tables` stand for its published and observed values."""
    published, observed = tables or (None, None)
    claim = _claim(cells)
    claim = claim and claim | given(table=published)
    row.paper = _paper(cells, row, batch) | given(claims=[claim] if claim else None)
    row.attempt, row.member_of = _attempt(cells, fields, claim, observed), cells.get("collection")
    row.tier = cells.get("tier")
    row.named_claim = claim["id"] if claim and cells.keys() & {"claim", "text"} else None
    if row.attempt is not None:
        row.attempt_id, row.attempt_id_is_made_up = _attempt_id(cells, row.attempt), "attempt" not in cells


def _is_note(cells: list[str], selection: ColumnSelection) -> bool:
    """A single cell in a wider table is a heading or a footnote, unless it is a paper's id."""
    filled = [cell for cell in cells if cell]
    if len(filled) != 1 or len(selection.columns) < 3:
        return False
    with contextlib.suppress(ValueError):
        return "url" in paper_reference(filled[0])
    return True


def _selected_rows(
    sheet: Sheet, selection: ColumnSelection, batch: Batch
) -> Iterator[tuple[Row, Cells, Cells]]:
    for line, cells in sheet.rows:
        row = batch.add_row(sheet.file, line)
        try:
            row.skipped = selection.reason_to_skip(cells)
            if not row.skipped and _is_note(cells, selection):
                row.skipped = "it holds one cell, and no DOI or arXiv id"
            if not row.skipped:
                yield row, selection.cells(cells), selection.fields(cells)
        except ValueError as error:
            batch.refuse(row, str(error))


def read_table(
    path: Path,
    mapping_file: Path | None = None,
    defaults: Mapping[str, str] | None = None,
    *,
    sheet_name: str | None = None,
    date_order: DateOrder | None = None,
    decimal: DecimalMark | None = None,
    ledger_format: int = 1,
) -> Batch:
    """Read a CSV, TSV or xlsx file into a batch.

    `defaults` fill empty and absent cells. They and the other arguments go before the mapping's.
    """
    document = read_mapping(mapping_file)
    mapping, batch = document.value, Batch("table")
    sheet = read_sheet(path, header_names(mapping), sheet_name or mapping.sheet)
    selection = ColumnSelection(sheet, document, ledger_format)
    batch.problems += selection.unread_columns()
    if mapping.collection:
        data = given_keys(mapping.collection)
        batch.collections[data.pop("id")] = data
    defaults = given(collection=next(iter(batch.collections), None)) | mapping.defaults | dict(defaults or {})
    batch.add_skipped(sheet.file, sheet.passed_over)
    selected = list(_selected_rows(sheet, selection, batch))
    texts = (cells.get(name, "") for _, cells, _ in selected for name in NUMBER_COLUMNS)
    numbers = Numbers(texts, decimal or mapping.decimal, reads_intervals=ledger_format > 1)
    dates = Dates((cells.get("date", "") for _, cells, _ in selected), date_order or mapping.dates)
    unread: dict[str, Row] = {}
    for row, own_cells, fields in selected:
        cells = {**defaults, **own_cells}
        for name in (*cells.keys() & set(SOURCE_COLUMNS), *fields) if "source_name" not in cells else ():
            unread.setdefault(name, row)
        try:
            spelled = _in_our_spelling(_without_orphans(cells, row, batch), numbers, dates, ledger_format)
            fill_row(row, spelled, fields, batch)
        except ValueError as error:
            batch.refuse(row, str(error))
    for name, row in unread.items():
        remedy = "Outcomes are computed from the results. For another register's rows, give --source-name."
        batch.warn(row, f"`{name}` is not read without a source", remedy)
    return batch
