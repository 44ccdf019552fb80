"""Papers' metadata from BibTeX. An entry says nothing of any attempt, whatever its title suggests."""

import contextlib
import re
from collections.abc import Mapping
from pathlib import Path

from reproledger.importers.batch import Batch, Data, Row, given
from reproledger.importers.people import without_others
from reproledger.importers.readers.bibtex import (
    Entry,
    authors_in,
    classic_author,
    read_entries,
    split_authors,
)
from reproledger.importers.readers.files import decode_input, read_input
from reproledger.importers.references import doi_field, former_ids, ids_in, url_field
from reproledger.importers.values import id_from_title, publication_year, web_address
from reproledger.limits import MAX_BIBTEX_BYTES
from reproledger.model.markup import plain_title, unknown_macros, without_latex

Fields = Mapping[str, str]

_VENUES = ("journal", "journaltitle", "booktitle")
_READ = (
    "title",
    "subtitle",
    "author",
    "year",
    "date",
    "doi",
    "url",
    "eprint",
    "code_url",
    "crossref",
    *_VENUES,
)
_PLACES_FOR_IDS = ("note", "howpublished", "ee", "arxivid", "arxiv", "eprint", *_VENUES)
"""Later ones win. They count only where the whole field is the id, since a note can cite another paper."""
_VOLUMES = ("proceedings", "mvproceedings", "collection", "mvcollection", "periodical")


def _verbatim(fields: Fields, name: str) -> str:
    return re.sub(r"\\url|[\\{}]", "", fields.get(name, "")).strip()


def _ids(fields: Fields, row: Row, batch: Batch) -> Data:
    ids: Data = {}
    if (volume := _verbatim(fields, "volume")).startswith("abs/"):  # As DBLP cites arXiv.
        ids |= ids_in(volume.removeprefix("abs/"))
    for name in _PLACES_FOR_IDS:
        zoteros = re.search(r"(?m)^\s*_eprint: (.+)", text := _verbatim(fields, name))
        ids |= ids_in(zoteros[1].strip() if zoteros else text)
    ids |= batch.optional(row, url_field, _verbatim(fields, "url")) or {}
    return ids | (batch.optional(row, doi_field, _verbatim(fields, "doi")) or {})


def _id_from_title(title: str, year: str | None, authors: list[Data]) -> str:
    return id_from_title(title, f"{year} {authors[:1]}")


def _year(fields: Fields) -> str:
    return _verbatim(fields, "year") or _verbatim(fields, "date")


def _former_ids(fields: Fields) -> list[str]:
    """Give the ids that version 1 made of an entry. It knew no subtitle, crossref or BibLaTeX name."""
    preprints = (text for name in ("journal", "eprint") if "arxiv" in ids_in(text := _verbatim(fields, name)))
    if ids := former_ids(_verbatim(fields, "url"), doi=_verbatim(fields, "doi"), arxiv=next(preprints, "")):
        return ids
    title, year, authors = "", None, []
    with contextlib.suppress(ValueError):
        title = without_latex(fields.get("title", ""))
    with contextlib.suppress(ValueError):
        year = publication_year(_year(fields))
    with contextlib.suppress(ValueError):
        names = (name for name in split_authors(fields.get("author", "")) if name != "others")
        authors = list(filter(None, map(classic_author, names)))
    return [_id_from_title(title, year, authors)]


def _own_fields(entry: Entry) -> dict[str, str]:
    return {name: text for name, text in (entry.after_stray_text | entry.fields).items() if text}


def _with_inherited(entry: Entry, by_key: Mapping[str, Entry], row: Row, batch: Batch) -> Fields:
    """Fill in the year and venue from the entry that `crossref` names. Its ids are the volume's, and stay there."""
    fields = _own_fields(entry)
    if "crossref" not in fields:
        return fields
    if (parent := by_key.get(fields["crossref"].lower())) is None:
        batch.warn(
            row,
            f"`crossref` names {fields['crossref']!r}, which is not in this file",
            "The year or venue may be missing.",
        )
        return fields
    theirs = _own_fields(parent)
    if not _year(fields):
        fields["year"] = _year(theirs)
    if not fields.keys() & set(_VENUES):
        fields["booktitle"] = next(filter(None, map(theirs.get, (*_VENUES, "title"))), "")
    if parent.kind in ("book", "mvbook"):
        fields.setdefault("author", theirs.get("author", ""))
    return fields


def _title(fields: Fields, row: Row, batch: Batch) -> str | None:
    title, subtitle = (batch.optional(row, without_latex, fields.get(name)) for name in ("title", "subtitle"))
    if unknown := unknown_macros(f"{fields.get('title', '')} {fields.get('subtitle', '')}"):
        batch.warn(
            row, f"the title uses {', '.join(unknown)}, which cannot be turned into text", "Check the title."
        )
    if not title or not subtitle or title.casefold().endswith(subtitle.casefold()):
        return title
    return f"{title} {subtitle}" if title.endswith(tuple(":?!.")) else f"{title}: {subtitle}"


def _fill(row: Row, entry: Entry, fields: Fields, batch: Batch) -> None:
    for name in (name for name in entry.unresolved if name in _READ):
        message = f"`{name}` is joined with `#`, names an unknown @string or has stray text after it"
        batch.warn(row, message, "It was left out.")
    for message in entry.left_out:
        batch.warn(row, message, "That was left out.")
    venue = batch.optional(row, without_latex, next(filter(None, map(fields.get, _VENUES)), None))
    row.paper = given(
        title=_title(fields, row, batch),
        authors=without_others(batch.optional(row, authors_in, fields.get("author")) or [], row, batch),
        year=batch.optional(row, publication_year, _year(fields)),
        **_ids(fields, row, batch),
        venue=None if venue == "None" else venue,
        code_url=batch.optional(row, web_address, _verbatim(fields, "code_url")),
    )
    row.former_ids = _former_ids(entry.fields)
    if row.paper.keys() & {"arxiv", "doi"}:
        return
    if "title" in row.paper:
        title = plain_title(row.paper["title"])
        row.paper_id = _id_from_title(title, row.paper.get("year"), row.paper.get("authors", []))
    else:
        row.skipped = "it has no DOI, arXiv id or title"


def read_bibtex(path: Path, encoding: str | None = None) -> Batch:
    """Read a BibTeX file into a batch, with a paper for each entry."""
    batch, file = Batch("bibtex", has_whole_entries=True), path.as_posix()
    text = decode_input(read_input(path, MAX_BIBTEX_BYTES), file, encoding, batch.problems)
    entries = list(read_entries(text, file))
    by_key = {entry.key: entry for entry in reversed(entries) if entry.key}
    cited = {_own_fields(entry).get("crossref", "").lower() for entry in entries}
    for entry in entries:
        row = batch.add_row(file, entry.line)
        if entry.fault:
            batch.refuse(row, entry.fault, code="bad-input")
        elif entry.kind in _VOLUMES and entry.key in cited:
            row.skipped = "it is the volume in which other entries appeared"
        else:
            _fill(row, entry, _with_inherited(entry, by_key, row, batch), batch)
    return batch
