"""Write a new ledger folder, paper or typed attempt for a person to fill in.

A new ledger builds at once, a new attempt is a draft, and nothing that a person wrote is overwritten.
"""

import contextlib
import datetime
import uuid
from collections.abc import Mapping
from importlib import resources
from pathlib import Path

from pydantic import ValidationError

from reproledger.errors import UsageError
from reproledger.folder.document import read_document
from reproledger.folder.layout import (
    COLLECTIONS_FOLDER,
    OUTPUT_FOLDER,
    PAPERS_FOLDER,
    REPORTS_FOLDER,
    SITE_FILE,
    STATIC_FOLDER,
    attempt_folder,
    find_yaml,
)
from reproledger.folder.paper_files import find_paper
from reproledger.folder.reading import entries, yaml_files
from reproledger.folder.transactions import Transaction, transaction
from reproledger.folder.yaml_text import dump_yaml
from reproledger.formats.paper_ids import parse_arxiv, parse_doi
from reproledger.model.identifiers import paper_id_for, slug_fault
from reproledger.model.paper import Paper
from reproledger.model.problems import did_you_mean
from reproledger.model.site import Site
from reproledger.rules.v1.members import REPORT_FILE
from reproledger.rules.versions import NEWEST_FORMAT

PLACEHOLDER_URL = "https://example.org/ledger/"
NOT_RUN_YET = "not run yet"
_COPIED = {
    "sample.csv": "sample.csv",
    "pages.yml": ".github/workflows/pages.yml",
    "editor.json": ".vscode/settings.json",
    "readme.md": "README.md",
    "contributing.md": "CONTRIBUTING.md",
    "pull-request.md": ".github/pull_request_template.md",
    "request-form.yml": ".github/ISSUE_TEMPLATE/request-a-rerun.yml",
    "about.md": "site_src/pages/about.md",
}
_MERGED = {"gitattributes": ".gitattributes", "gitignore": ".gitignore"}
_PAPER_GUIDE = """\
# authors: [Ada Example, {family: van der Test, given: Bo}]
# year: 2025
claims:
#  - id: error
#    text: Relative error on the test problem
#    headline: true             # headline claims decide the outcome
#    published: 6.7e-4          # exactly as the paper prints it
#    where: v1, Table 2         # without this, a miss does not count against the paper
#    check: {kind: point, rel: 5%}
"""
_ATTEMPT_GUIDE = """\
draft: true   # remove this line to publish
date: {date}
{who}results:      # for each claim: a value, {{untested: why}} or {{blocked: why}}
"""
_ATTEMPT_BLANKS = """\
by:
#  - {id: ada, name: Ada Example, kind: person}   # or agent, group
code:         # authors, third_party or reimplemented
"""
REPORT_GUIDE = "## What was run\n\n## What came out\n\n## What this does and does not show\n"


def _schema_hint(file: str, kind: str) -> str:
    """Make the first line of a YAML file, which points editors at its schema in the built site."""
    return f"# yaml-language-server: $schema={'../' * file.count('/')}{OUTPUT_FOLDER}/schema/{kind}.schema.json\n"


def _packaged(name: str) -> str:
    return resources.files(__package__).joinpath("files", name).read_text(encoding="utf-8")


def recorder_guide() -> str:
    """Give the steps of recording, as a new ledger's AGENTS.md and a task's brief tell them."""
    return _packaged("recorder.md")


def _site_yaml(name: str, base_url: str) -> str:
    try:
        site = Site(name=name, base_url=base_url)
    except ValidationError as error:
        raise UsageError(error.errors()[0]["msg"].removeprefix("Value error, ")) from None
    fields = {
        "name": site.name,
        "base_url": site.base_url,
        "ledger_id": str(uuid.uuid4()),
        "format": NEWEST_FORMAT,
    }
    return _schema_hint(SITE_FILE, "site") + dump_yaml(fields) + _packaged("site-options.yaml")


def _new_ledger_files(root: Path) -> dict[str, bytes]:
    files = {path: _packaged(template) for template, path in _COPIED.items()}
    files["AGENTS.md"] = _packaged("agents.md").replace("{recorder}\n", recorder_guide())
    files |= {
        f"{folder}/.gitkeep": ""
        for folder in (PAPERS_FOLDER, COLLECTIONS_FOLDER, REPORTS_FOLDER, STATIC_FOLDER)
    }
    contents = {path: text.encode() for path, text in files.items() if not (root / path).exists()}
    for template, path in _MERGED.items():
        present = (root / path).read_bytes() if (root / path).exists() else b""
        wanted = _packaged(template).encode()
        if wanted not in present:
            contents[path] = (present.rstrip(b"\n") + b"\n\n" if present else b"") + wanted
    return contents


def create_ledger(root: Path, name: str, base_url: str) -> list[str]:
    """Make a ledger folder and list the files written. Existing files are kept; git's settings are added to."""
    site = _site_yaml(name, base_url)
    with transaction(root) as edits:
        if find_yaml(root, SITE_FILE):
            raise UsageError(f"{root} is already a ledger")
        edits.write_all({**_new_ledger_files(root), SITE_FILE: site})
    return sorted(edits.written)


def _known_ids(given: str) -> dict[str, str]:
    for field, parse in (("arxiv", parse_arxiv), ("doi", parse_doi)):
        with contextlib.suppress(ValueError):
            return {field: parse(given)}
    if fault := slug_fault(given):
        raise UsageError(f"{fault}. An arXiv id or a DOI will do too.")
    return {}


def create_paper(edits: Transaction, given: str, title: str | None) -> str:
    """Write the file of a paper, given by arXiv id, DOI or slug, and return its path."""
    root, ids = edits.root, _known_ids(given)
    files = yaml_files(root, PAPERS_FOLDER, [])
    if existing := find_paper(root, files, given):
        raise UsageError(f"this paper is already in {files[existing]}")
    file = f"{PAPERS_FOLDER}/{paper_id_for(given) if ids else given}.yaml"
    head = (dump_yaml({"title": title}) if title else "title:\n") + (dump_yaml(ids) if ids else "")
    edits.write(file, _schema_hint(file, "paper") + head + _PAPER_GUIDE)
    return file


def create_attempt(
    edits: Transaction,
    paper: str,
    attempt: str,
    today: datetime.date,
    known: Mapping[str, object] | None = None,
) -> list[str]:
    """Write a draft attempt with a line for each of the paper's claims, and list the files written.

    `known` are keys to write in place of the blanks for `by` and `code`.
    """
    root = edits.root
    papers = yaml_files(root, PAPERS_FOLDER, [])
    if paper not in papers:
        remedy = did_you_mean(paper, papers) or f"Add it with `reproledger new paper {paper}`."
        raise UsageError(f"there is no paper {paper!r}. {remedy}")
    folder = attempt_folder(paper, attempt)
    present = {entry.name.lower() for entry in entries(root, folder)}
    spellings = {
        entry.name
        for entry in entries(root, f"{REPORTS_FOLDER}/{paper}")
        if entry.name.lower() == attempt.lower()
    }
    if present & {"attempt.yaml", "attempt.yml"} or spellings - {attempt}:
        raise UsageError(f"{paper}/{attempt} already exists")
    claims = read_document(Paper, root, papers[paper]).value.claims
    results = "".join(f"  {claim.id}: {{untested: {NOT_RUN_YET}}}\n" for claim in claims)
    file = f"{folder}/attempt.yaml"
    files = {
        file: _schema_hint(file, "attempt")
        + _ATTEMPT_GUIDE.format(date=today, who=dump_yaml(known) if known else _ATTEMPT_BLANKS)
        + results
    }
    if present.isdisjoint((REPORT_FILE, "report.ipynb", "report.pdf")):
        files[f"{folder}/{REPORT_FILE}"] = REPORT_GUIDE
    edits.write_all(files)
    return list(files)
