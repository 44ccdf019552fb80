"""FLoRA, the FORRT Library of Reproduction and Replication Attempts: one row for each original and report."""

import contextlib
from collections.abc import Mapping
from pathlib import Path

from reproledger.canonical import parse_strict_json
from reproledger.formats.paper_ids import parse_doi
from reproledger.importers.batch import Batch, Data, Row, given, source_verdict
from reproledger.importers.readers.sheet import read_sheet
from reproledger.importers.values import (
    actors_from,
    named_author,
    publication_year,
    short_digest,
    split_names,
    title_key,
    web_address,
)
from reproledger.model.identifiers import parse_orcid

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


def _listed_author(item: object) -> Data:
    if not isinstance(item, dict):
        return {}
    parts = {key: value.strip() for key, value in item.items() if isinstance(value, str)}
    whole = parts.get("literal") or parts.get("name") or parts.get("given")
    if parts.get("family"):
        author = given(family=parts["family"], given=parts.get("given"))
    elif whole:
        author = named_author(whole)
    else:
        return {}
    with contextlib.suppress(ValueError):
        author["orcid"] = parse_orcid(parts.get("ORCID", ""))
    return author


def _authors(cell: str) -> list[Data]:
    """A JSON list, or plain names. Raises ValueError."""
    if not cell.startswith("["):
        return [named_author(name) for name in split_names(cell)]
    try:
        return list(filter(None, map(_listed_author, parse_strict_json(cell))))
    except ValueError:
        raise ValueError("a list of authors is not valid JSON; a spreadsheet may have cut it short") from None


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
            report_title=cells["title_r"],
            report_journal=cells["journal_r"],
            report_doi=cells["doi_r"],
            report_url=cells["url_r"],
        ),
        **_TERMS,
    )
    return given(
        date=batch.optional(row, publication_year, cells["year_r"]),
        by=actors_from(batch.optional(row, _authors, cells["author_r"]) or []),
        collection="flora",
        source=source,
    ) | {"kind": cells["type"]}


def read_flora(path: Path) -> Batch:
    """Read flora.csv into a batch, with an attempt for each row."""
    batch = Batch("flora", collections={"flora": _COLLECTION})
    sheet = read_sheet(path, (*_REQUIRED, *_OPTIONAL))
    batch.add_skipped(sheet.file, sheet.passed_over)
    for line, cells in sheet.named_rows(_REQUIRED, _OPTIONAL):
        row = batch.add_row(sheet.file, line)
        row.paper = given(
            title=cells["title_o"],
            authors=batch.optional(row, _authors, cells["author_o"]),
            year=batch.optional(row, publication_year, cells["year_o"]),
            doi=batch.optional(row, parse_doi, cells["doi_o"]),
            url=batch.optional(row, web_address, cells["url_o"]),
            venue=cells["journal_o"],
        )
        report = [cells["doi_r"].lower(), cells["url_r"]]
        if not any(report):
            report = [title_key(cells["title_r"])]
        if not row.paper.keys() & {"doi", "title"} or not any(report):
            row.skipped = "it does not name both an original and a report"
            continue
        row.attempt, row.attempt_id = _attempt(cells, row, batch), f"flora-{short_digest(*report)}"
        row.member_of = "flora"
    return batch
