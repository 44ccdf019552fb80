"""Papers' metadata from BibTeX. An entry says nothing of any attempt, whatever its title suggests."""

import contextlib
import re
from pathlib import Path

from reproledger.formats.paper_ids import parse_arxiv, parse_doi
from reproledger.importers.batch import Batch, Data, Row, given
from reproledger.importers.readers.bibtex import Entry, authors_in, plain_text, read_entries
from reproledger.importers.values import id_from_title, paper_reference, publication_year, web_address

_VENUES = ("journal", "journaltitle", "booktitle")
_READ = ("title", "author", "year", "date", "doi", "url", "eprint", "code_url", *_VENUES)


def _verbatim(entry: Entry, name: str) -> str:
    return re.sub(r"\\url|[\\{}]", "", entry.fields.get(name, "")).strip()


def _ids(entry: Entry, row: Row, batch: Batch) -> Data:
    url = batch.optional(row, web_address, _verbatim(entry, "url"))
    ids = (paper_reference(url) if url else {}) | given(url=url)
    ids |= given(doi=batch.optional(row, parse_doi, _verbatim(entry, "doi")))
    for text in (ids.get("doi", ""), *(_verbatim(entry, name) for name in ("eprint", "journal"))):
        with contextlib.suppress(ValueError):
            ids["arxiv"] = parse_arxiv(text)
    return ids


def _fill(row: Row, entry: Entry, batch: Batch) -> None:
    for name in (name for name in entry.unresolved if name in _READ):
        batch.warn(row, f"`{name}` is joined with `#` or names an unknown @string", "It was left out.")
    fields = entry.fields
    venue = batch.optional(row, plain_text, next(filter(None, map(fields.get, _VENUES)), None))
    row.paper = given(
        title=batch.optional(row, plain_text, fields.get("title")),
        authors=batch.optional(row, authors_in, fields.get("author")),
        year=batch.optional(row, publication_year, _verbatim(entry, "year") or _verbatim(entry, "date")),
        **_ids(entry, row, batch),
        venue=None if venue == "None" else venue,
        code_url=batch.optional(row, web_address, _verbatim(entry, "code_url")),
    )
    if row.paper.keys() & {"arxiv", "doi"}:
        return
    if "title" in row.paper:
        row.paper_id = id_from_title(
            row.paper["title"], f"{row.paper.get('year')} {row.paper.get('authors', [])[:1]}"
        )
    else:
        row.skipped = "it has no DOI, arXiv id or title"


def read_bibtex(path: Path) -> Batch:
    """Read a BibTeX file into a batch, with a paper for each entry."""
    batch = Batch("bibtex")
    for entry in read_entries(path):
        row = batch.add_row(path.as_posix(), entry.line)
        if entry.fault:
            batch.refuse(row, entry.fault, code="bad-input")
        else:
            _fill(row, entry, batch)
    return batch
