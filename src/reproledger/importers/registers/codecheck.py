"""CODECHECK certificates and the full register. They say that code was run, and give no verdict."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, Any

from pydantic import AliasChoices, BeforeValidator, Field

from reproledger.folder.document import parse_document
from reproledger.folder.layout import yaml_stem
from reproledger.folder.reading import read_limited
from reproledger.importers.batch import Batch, Data, Row, given
from reproledger.importers.readers.conventions import Dates
from reproledger.importers.readers.files import find_inputs
from reproledger.importers.readers.json_text import ForeignModel
from reproledger.importers.readers.sheet import read_sheet
from reproledger.importers.values import actors_from, id_from_text, named_author, paper_reference, web_address
from reproledger.limits import KIB, MAX_YAML_BYTES
from reproledger.model.dates import parse_date
from reproledger.model.fields import as_list, shorthand_for
from reproledger.model.identifiers import parse_orcid

_CREDIT = "CODECHECK (Stephen J. Eglen, Daniel Nüst and the codecheckers)"
_COLLECTION = {
    "name": "CODECHECK",
    "description": "Certificates that someone independently ran a paper's code. They give no verdict: each summary says how it went.",
    "url": "https://codecheck.org.uk",
    "credit": _CREDIT,
}
_REGISTER_LICENCE = "ODC-By-1.0"
_LICENCE_WORDS = {
    "MIT": "Permission is hereby granted, free of charge, to any person obtaining a copy",
    "Apache-2.0": "Apache License Version 2.0",
    "CC0-1.0": "CC0 1.0 Universal",
    "CC-BY-4.0": "Attribution 4.0 International",
}
_REQUIRED = ("Certificate ID", "Title", "Paper reference")
_OPTIONAL = (
    *("Repository Link", "Type", "Venue", "Check date", "Report", "Summary"),
    *("Paper authors", "Paper author ORCIDs", "Codecheckers", "Codechecker ORCIDs"),
)


class _Person(ForeignModel):
    name: str
    orcid: str | None = Field(None, validation_alias=AliasChoices("ORCID", "orcid"))


class _Output(ForeignModel):
    file: str
    comment: str = ""


_People = Annotated[
    list[Annotated[_Person, BeforeValidator(shorthand_for("name"))]], BeforeValidator(as_list)
]


class _CheckedPaper(ForeignModel):
    title: str = ""
    authors: _People = Field(default_factory=list)
    reference: str = ""


class _Certificate(ForeignModel):
    certificate: str
    paper: _CheckedPaper
    codechecker: _People = Field(default_factory=list)
    manifest: list[_Output] = Field(default_factory=list)
    summary: str = ""
    repository: Annotated[list[str], BeforeValidator(as_list)] = Field(default_factory=list)
    check_time: str = ""
    report: str = ""


def _authors(people: Iterable[_Person], row: Row, batch: Batch) -> list[Data]:
    return [
        named_author(person.name) | given(orcid=batch.optional(row, parse_orcid, person.orcid))
        for person in people
        if person.name.strip()
    ]


def _fill(row: Row, found: _Certificate, licence: str | None, batch: Batch, **fields: str) -> None:
    number, paper = found.certificate.strip(), found.paper
    reference = batch.optional(row, paper_reference, paper.reference.strip()) or {}
    row.paper = given(title=paper.title.strip(), authors=_authors(paper.authors, row, batch)) | reference
    manifest = (" ".join(f"{item.file}: {item.comment}".split()).removesuffix(":") for item in found.manifest)
    source = given(
        name="CODECHECK",
        id=number,
        url=batch.optional(row, web_address, found.report.strip()),
        wording=found.summary.strip(),
        fields=given(repository="\n".join(found.repository).strip(), manifest="\n".join(manifest), **fields),
        credit=_CREDIT,
        licence=licence,
    )
    row.attempt = given(
        date=batch.optional(row, parse_date, found.check_time.strip()),
        by=actors_from(_authors(found.codechecker, row, batch)),
        collection="codecheck",
        source=source,
    )
    row.attempt_id, row.member_of = id_from_text(f"codecheck-{number}"), "codecheck"


def _licence_beside(path: Path) -> str | None:
    """A certificate states no licence, and is under that of its repository."""
    for file in filter(Path.is_file, map(path.with_name, ("LICENSE", "LICENSE.md", "LICENSE.txt"))):
        with open(file, encoding="utf-8-sig", errors="replace") as stream:
            opening = " ".join(stream.read(KIB).split())
        found = [name for name, words in _LICENCE_WORDS.items() if words in opening]
        return found[0] if len(found) == 1 else None
    return None


def _read_certificate(path: Path, licence: str | None, batch: Batch) -> None:
    row = batch.add_row(path.as_posix(), 1)
    found = parse_document(_Certificate, read_limited(path, row.file, MAX_YAML_BYTES), row.file).value
    if not (licence := licence or _licence_beside(path)):
        batch.warn(row, "no licence was recognised beside this certificate", "Give it with --licence.")
    _fill(row, found, licence, batch)


def _people_in(names: str, orcids: str) -> list[dict[str, Any]]:
    """The register leaves out people without an ORCID iD, so only lists of one length can be paired."""
    people, ids = ([item.strip() for item in text.split(";") if item.strip()] for text in (names, orcids))
    return [
        {"name": name, "ORCID": ids[index] if len(ids) == len(people) else None}
        for index, name in enumerate(people)
    ]


def _read_register(path: Path, batch: Batch) -> None:
    sheet = read_sheet(path, (*_REQUIRED, *_OPTIONAL, "Certificate", "Repository"))
    certified = {row.attempt_id for row in batch.rows}
    batch.add_skipped(sheet.file, sheet.passed_over)
    if sheet.position("Certificate") is not None and sheet.position("Title") is None:
        for line, _ in sheet.rows:
            batch.add_row(sheet.file, line, "this table names no papers; import register-full.csv")
        return
    rows = list(sheet.named_rows(_REQUIRED, _OPTIONAL))
    dates = Dates((cells["Check date"] for _, cells in rows), None)
    for line, cells in rows:
        row = batch.add_row(sheet.file, line)
        if not cells["Certificate ID"] or not (cells["Title"] or cells["Paper reference"]):
            row.skipped = "it does not name both a certificate and a paper"
        elif id_from_text(f"codecheck-{cells['Certificate ID']}") in certified:
            row.skipped = f"certificate {cells['Certificate ID']} is imported from its own file"
        else:
            authors = _people_in(cells["Paper authors"], cells["Paper author ORCIDs"])
            found = {
                "certificate": cells["Certificate ID"],
                "paper": {"title": cells["Title"], "authors": authors, "reference": cells["Paper reference"]},
                "codechecker": _people_in(cells["Codecheckers"], cells["Codechecker ORCIDs"]),
                "summary": cells["Summary"],
                "repository": cells["Repository Link"],
                "check_time": batch.optional(row, dates.read, cells["Check date"]),
                "report": cells["Report"],
            }
            certificate = _Certificate.model_validate(found)
            _fill(row, certificate, _REGISTER_LICENCE, batch, type=cells["Type"], venue=cells["Venue"])


def _is_input(path: Path) -> bool:
    return yaml_stem(path.name) == "codecheck" or path.match("register-full*.csv")


def read_codecheck(paths: Sequence[Path], licence: str | None = None) -> Batch:
    """Read certificates and register tables into a batch, with an attempt for each certificate."""
    batch = Batch("codecheck", collections={"codecheck": _COLLECTION})
    found = find_inputs(paths, _is_input, "codecheck.yml or register-full.csv")
    # Certificates go first, since one says more than its row of the register.
    for path in sorted(found, key=lambda path: not yaml_stem(path.name)):
        with batch.collecting_errors():
            if yaml_stem(path.name):
                _read_certificate(path, licence, batch)
            else:
                _read_register(path, batch)
    return batch
