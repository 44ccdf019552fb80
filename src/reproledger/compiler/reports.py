"""Gather an attempt's report from the files of a revision: Markdown, a notebook or a PDF, with any bibliography."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from reproledger.compiler.notebooks import Notebook, read_notebook
from reproledger.folder.attempt_folder import AttemptFolder
from reproledger.folder.reading import decode_text
from reproledger.folder.yaml_text import line_of, parse_yaml
from reproledger.formats.bundle import Member
from reproledger.limits import MAX_BIBTEX_BYTES, MAX_JSON_BYTES, MAX_MARKDOWN_BYTES
from reproledger.model.fields import printable
from reproledger.model.markdown_text import with_live_values
from reproledger.model.problems import RecordError
from reproledger.model.report import Loss, Piece, Place, Report
from reproledger.rules.v1.claims import JudgedRecord
from reproledger.rules.v1.members import REPORT_FILE, split_front_matter
from reproledger.rules.v2.members import BESIDE_REPORT, NOTEBOOK_FILE, PDF_FILE

_SHOWN_KEYS = ("title", "subtitle", "author", "date", "abstract")
_SETTING = re.compile(r"[A-Za-z][\w.-]*")


def _settings_in(front: str) -> dict[str, Any] | None:
    """None if the text between a report's opening `---` lines is prose, as between two rules."""
    try:
        data = parse_yaml(front, "")
    except RecordError:
        # R Markdown's has tags that are refused here, and a logged report's must not come to be shown.
        return {} if re.match(rf"\s*{_SETTING.pattern}:\s", front) else None
    if data is None:
        return None if front.strip() else {}
    return data if isinstance(data, dict) else None


def _words_in(value: Any) -> str:
    """Of an author with an address and more, only the name."""
    if isinstance(value, dict):
        if parts := [part for part in ("name", "literal", "given", "family") if part in value]:
            return " ".join(_words_in(value[part]) for part in parts)
        return "; ".join(f"{key}: {_words_in(part)}" for key, part in value.items())
    return ", ".join(map(_words_in, value)) if isinstance(value, list) else str(value or "")


def _title_block(settings: Mapping[str, Any]) -> str:
    said = {key: _words_in(settings.get(key)).strip() for key in _SHOWN_KEYS}
    if re.fullmatch("today|now|last-modified|`r .*", said["date"]):  # Only Quarto or knitr could fill it in.
        said["date"] = ""
    byline = " · ".join(filter(None, (said["subtitle"], said["author"], said["date"])))
    title, abstract = " ".join(said["title"].split()), said["abstract"]
    return "\n\n".join(
        filter(None, [title and f"# {title}", byline, abstract and f"**Abstract.** {abstract}"])
    )


def _unshown_settings(front: str, settings: Mapping[str, Any], allows_html: bool) -> Iterator[Loss]:
    remedy = "Move it below the second `---` if readers should see it."
    if front.strip() and not settings:
        yield Loss(
            Place(REPORT_FILE, 2),
            "report-changed",
            "this front matter is not plain YAML, so none of it is shown",
            remedy,
        )
    for number, line in enumerate(front.split("\n"), start=2):
        if re.match(r"#+ +\w", line):
            message = "this line is a comment in the front matter, so it is not shown"
            yield Loss(Place(REPORT_FILE, number), "report-changed", message, remedy)
    for key, value in settings.items():
        is_prose = not _SETTING.fullmatch(key) or key.istitle() or (isinstance(value, str) and " " in value)
        if not allows_html if key in _SHOWN_KEYS else is_prose:
            place = Place(REPORT_FILE, line_of(front, (key,)) + 1)
            code = "report-changed" if _SETTING.fullmatch(key) else "report-lost"
            yield Loss(place, code, f"`{key}` is in the front matter, so it is not shown", remedy)


def _from_markdown(text: str, allows_html: bool) -> tuple[list[Piece], list[Loss]]:
    front, body = split_front_matter(text)
    if (settings := _settings_in(front)) is None:
        return [Piece(text, Place(REPORT_FILE, 1))], []
    pieces = [Piece(body, Place(REPORT_FILE, 1 + text.count("\n") - body.count("\n")))]
    if allows_html and (opening := _title_block(settings)):
        pieces.insert(0, Piece(opening, Place(REPORT_FILE, 1)))
    return pieces, list(_unshown_settings(front, settings, allows_html))


def _notebook_in(folder: AttemptFolder, member: Member | None) -> Notebook:
    try:
        return read_notebook(decode_text(folder.read(member, MAX_JSON_BYTES))) if member else Notebook()
    except ValueError as error:
        message = f"this cannot be read as a Jupyter notebook ({error})"
        raise folder.refusal(
            NOTEBOOK_FILE, "json", message, "Open it in Jupyter, and save it again."
        ) from None


def read_report(
    folder: AttemptFolder, members: Mapping[str, Member], judged: JudgedRecord, ledger_format: int
) -> Report | None:
    """Read a revision's report, or give None if it has none. Raises RecordError."""
    allows_html, pieces, losses = judged.record["rules"] > 1, list[Piece](), list[Loss]()
    if markdown := members.get(REPORT_FILE):
        pieces, losses = _from_markdown(decode_text(folder.read(markdown, MAX_MARKDOWN_BYTES)), allows_html)
    beside = {
        path: member for path, member in members.items() if allows_html and path.startswith(BESIDE_REPORT)
    }
    notebook, pdf = _notebook_in(folder, beside.get(NOTEBOOK_FILE)), beside.get(PDF_FILE)
    if pdf and not next(pdf.chunks(), b"").startswith(b"%PDF-"):
        raise folder.refusal(
            PDF_FILE,
            "bad-value",
            "this is not a PDF file",
            "If git holds only a pointer to it, fetch the file.",
        )
    if not (pieces or notebook.pieces or pdf):
        return None

    def completed(piece: Piece) -> Piece:
        text = printable(piece.text)
        return piece._replace(
            text=with_live_values(text, judged, ledger_format) if piece.kind == "markdown" else text
        )

    bibliographies = tuple(
        Piece(decode_text(folder.read(member, MAX_BIBTEX_BYTES)), Place(path, 1))
        for path, member in sorted(beside.items())
        if path.lower().endswith(".bib")
    )
    shown = tuple(completed(piece) for piece in (*pieces, *notebook.pieces) if piece.text.strip())
    return Report(shown, allows_html, bibliographies, notebook.images, pdf, (*losses, *notebook.losses))
