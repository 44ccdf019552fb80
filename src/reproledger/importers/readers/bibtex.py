"""Read BibTeX entries with their lines, and turn their LaTeX into plain text."""

import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from reproledger.folder.reading import decode_text
from reproledger.importers.batch import Data, given
from reproledger.importers.readers.files import read_input, refusal, too_many
from reproledger.limits import MAX_BIBTEX_BYTES, MAX_IMPORT_ROWS, MAX_LATEX_CHARS

# In a bibliography these stand for themselves, whatever LaTeX would make of them.
_MEANT_LITERALLY = re.compile(r"(?<!\\)[%&#]")
_BARE_TILDE = re.compile(r"(?<![\w.,}\\])~")


@dataclass(frozen=True, slots=True)
class Entry:
    """One entry of a BibTeX file, or the fault that was found in its place."""

    line: int
    fields: dict[str, str]
    """By lower-case name, as LaTeX."""
    fault: str | None = None
    unresolved: tuple[str, ...] = ()
    """Fields made of parts that the file does not spell out."""


@cache
def _converter() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text

    logging.getLogger("pylatexenc").setLevel(logging.CRITICAL)
    return LatexNodes2Text()


def plain_text(latex: str) -> str:
    """Turn LaTeX into plain text on one line. Raises ValueError."""
    if re.search(r"[\\$~]|--|``", latex):
        literal = _BARE_TILDE.sub(r"\\textasciitilde{}", _MEANT_LITERALLY.sub(r"\\\g<0>", latex))
        try:
            if len(latex) > MAX_LATEX_CHARS:
                raise ValueError
            latex = _converter().latex_to_text(
                literal if latex.count("$") != 1 else re.sub(r"\\?\$", r"\\$", literal)
            )
        except Exception:  # pylatexenc fails in many ways on a macro that lacks its arguments.
            raise ValueError(f"the LaTeX of {latex[:60]!r} cannot be read") from None
    else:
        latex = latex.replace("{", "").replace("}", "")
    return " ".join(latex.split())


def _author(name: str) -> Data:
    from bibtexparser.middlewares.names import parse_single_name_into_parts

    if re.fullmatch(r"\{[^{}]* [^{}]*\}", name):
        return {"group": plain_text(name)}
    parts = parse_single_name_into_parts(name.strip(", "), strict=False)
    family, first = (
        plain_text(" ".join(words)) for words in ([*parts.von, *parts.last, *parts.jr], parts.first)
    )
    return given(family=family, given=first) if family and first else given(name=family or first)


def authors_in(latex: str) -> list[Data]:
    """Split an `author` field into people and groups. Raises ValueError."""
    from bibtexparser.middlewares.names import split_multiple_persons_names

    names = split_multiple_persons_names(" ".join(latex.split()))
    return [author for name in names if name != "others" and (author := _author(name))]


def read_entries(path: Path) -> Iterator[Entry]:
    """Yield the entries of a BibTeX file. One that cannot be parsed comes with its fault."""
    from bibtexparser import model
    from bibtexparser.entrypoint import parse_string

    logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)  # Its complaints come back as entries.
    file = path.as_posix()
    text = decode_text(read_input(path, MAX_BIBTEX_BYTES))
    if text.count("@") > MAX_IMPORT_ROWS:
        raise too_many(file, "entries")
    if "@" not in text:
        raise refusal(file, 1, "this holds no BibTeX entry", "Is it the right file?")
    for block in parse_string(text).blocks:
        line = (block.start_line or 0) + 1
        if isinstance(block, model.DuplicateBlockKeyBlock):  # Keys are not used, so they may repeat.
            block = parse_string(block.raw or "").blocks[0]
        if isinstance(block, model.Entry):
            joined = tuple(
                item.key.lower()
                for item in block.fields
                if item.enclosing == "no-enclosing" and not item.value.isdigit()
            )
            fields = {item.key.lower(): str(item.value).strip() for item in block.fields}
            yield Entry(
                line, {name: value for name, value in fields.items() if name not in joined}, None, joined
            )
        elif isinstance(block, model.DuplicateFieldKeyBlock):
            yield Entry(line, {}, "this entry gives a field twice")
        elif isinstance(block, model.ParsingFailedBlock):
            yield Entry(line, {}, "this entry has a brace, quote or comma too few or too many")
        elif isinstance(block, model.ImplicitComment) and re.search(
            r"(?m)^[\s,]*\w+\s*=\s*[{\"]", block.comment
        ):
            yield Entry(line, {}, "these fields are outside any entry; look for a missing `@` or a stray `}`")
