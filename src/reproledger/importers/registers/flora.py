"""FLoRA, the FORRT Library of Reproduction and Replication Attempts: one row for each original and report."""

from collections.abc import Mapping
from pathlib import Path

from reproledger.importers.batch import Batch, Data, Row, given, source_verdict
from reproledger.importers.people import actors_from, read_authors
from reproledger.importers.readers.sheet import read_sheet
from reproledger.importers.references import doi_field, former_ids, url_field
from reproledger.importers.values import publication_year, short_digest, title_key, web_address
from reproledger.model.markup import plain_title
from reproledger.rules.v2.imported import plain_words

_NAME = "FLoRA"
_TERMS = {
    "credit": "Lukas Wallrich, Lukas Röseler, Helena Hartmann, Sarah Ashcroft-Jones and other FORRT contributors",
    "licence": "CC-BY-4.0",
}
_COLLECTION = {
    "name": "FORRT Library of Reproduction and Replication Attempts (FLoRA)",
    "description": "Published replications and reproductions, each with the outcome that FLoRA records for it.",
    "url": "https://doi.org/10.17605/OSF.IO/9R62X",
    **_TERMS,
}
_REQUIRED = ("doi_o", "title_o", "doi_r", "url_r", "outcome", "type")
_OPTIONAL = (
    *("author_o", "journal_o", "year_o", "url_o"),
    *("title_r", "author_r", "journal_r", "year_r", "outcome_quote"),
)


def _attempt(cells: Mapping[str, str], row: Row, batch: Batch) -> Data:
    report = cells["doi_r"] or cells["url_r"].partition(" ")[0]
    source = given(
        name=_NAME,
        id=f"{cells['doi_r']} {cells['url_r']}".strip(),
        url=batch.optional(row, web_address, report),
        verdict=source_verdict(cells["outcome"], row, batch),
        wording=cells["outcome_quote"],
        fields=given(
            outcome=cells["outcome"],
            report_title=plain_title(cells["title_r"]),
            report_journal=plain_title(cells["journal_r"]),
            report_doi=cells["doi_r"],
            report_url=cells["url_r"],
        ),
        **_TERMS,
    )
    return given(
        date=batch.optional(row, publication_year, cells["year_r"]),
        by=actors_from(read_authors(cells["author_r"], row, batch)),
        collection="flora",
        source=source,
    ) | {"kind": cells["type"]}


def _skip_repeats(batch: Batch) -> None:
    """Count a report once for each original and kind. If its rows disagree on the outcome, none is preferred."""
    repeats: dict[tuple[str | None, ...], list[tuple[Row, str]]] = {}
    for row in batch.rows_in_use():
        assert row.attempt is not None
        original = row.paper.get("doi") or row.paper.get("arxiv") or title_key(row.paper["title"])
        words = plain_words(row.attempt["source"].get("verdict", ""))
        repeats.setdefault((original, row.attempt_id, row.attempt["kind"].lower()), []).append((row, words))
    for rows in repeats.values():
        said = {words for _, words in rows if words}
        kept = next((row for row, words in rows if words), rows[0][0]) if len(said) < 2 else None
        for row in (row for row, _ in rows if row is not kept):
            if kept is None:
                lines = " and ".join(str(other.line) for other, _ in rows)
                batch.refuse(row, f"lines {lines} give different outcomes for one original and report")
            elif row.attempt != kept.attempt:
                batch.refuse(row, f"line {kept.line} has the same original and report")


def read_flora(path: Path, encoding: str | None = None) -> Batch:
    """Read flora.csv into a batch, with an attempt for each row."""
    batch = Batch("flora", collections={"flora": _COLLECTION}, has_whole_entries=True)
    sheet = read_sheet(path, (*_REQUIRED, *_OPTIONAL), encoding=encoding)
    batch.problems += sheet.warnings
    batch.add_skipped(sheet.file, sheet.passed_over)
    for line, cells in sheet.named_rows(_REQUIRED, _OPTIONAL):
        row = batch.add_row(sheet.file, line)
        row.paper = given(
            title=cells["title_o"],
            authors=read_authors(cells["author_o"], row, batch),
            year=batch.optional(row, publication_year, cells["year_o"]),
            venue=cells["journal_o"],
        )
        row.paper |= batch.optional(row, url_field, cells["url_o"]) or {}
        row.paper |= batch.optional(row, doi_field, cells["doi_o"]) or {}
        row.former_ids = former_ids(doi=cells["doi_o"])
        report = [cells["doi_r"].lower(), cells["url_r"]]
        if not any(report):
            report = [title_key(cells["title_r"])]
        if not row.paper.keys() & {"arxiv", "doi", "title"} or not any(report):
            row.skipped = "it does not name both an original and a report"
            continue
        row.attempt, row.attempt_id = _attempt(cells, row, batch), f"flora-{short_digest(*report)}"
        row.member_of, row.attempt_id_is_made_up = "flora", True
        if plain_words(cells["outcome"]) == "not a replication":
            row.skipped = "FLoRA says that it is not a replication"
    _skip_repeats(batch)
    return batch
