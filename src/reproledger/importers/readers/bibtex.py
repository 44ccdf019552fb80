"""Read BibTeX entries with their lines, and the names in them."""

import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from reproledger.importers.batch import Data, given
from reproledger.importers.people import named_author
from reproledger.importers.readers.files import refusal, too_many
from reproledger.limits import MAX_IMPORT_ROWS
from reproledger.model.markup import without_html, without_latex

_NAME_PART = re.compile(r"([\w-]{1,20})\s*=\s*((?:\{[^{}]*\}|[^,])*)")
_NEXT_FIELD = re.compile(r'(?<![\w-])([A-Za-z][\w-]*)\s*=\s*[{"\d]')


@dataclass(slots=True)
class Entry:
    """One entry of a BibTeX file, or the fault that was found in its place."""

    line: int
    kind: str = ""
    key: str = ""
    fields: dict[str, str] = field(default_factory=dict)
    """By lower-case name, as LaTeX."""
    after_stray_text: dict[str, str] = field(default_factory=dict)
    """Further fields, whose names follow a comment or other text."""
    unresolved: list[str] = field(default_factory=list)
    """Fields whose value is not one text in braces or quotes."""
    left_out: list[str] = field(default_factory=list)
    """What else could not be read, in words."""
    fault: str | None = None


def split_authors(latex: str) -> list[str]:
    """Split an `author` field at each `and`."""
    from bibtexparser.middlewares.names import split_multiple_persons_names

    return list(split_multiple_persons_names(" ".join(latex.split())))


def classic_author(name: str) -> Data:
    """Read a name by BibTeX's own rules. Raises ValueError."""
    from bibtexparser.middlewares.names import parse_single_name_into_parts

    if re.fullmatch(r"\{[^{}]* [^{}]*\}", name):
        return {"group": without_latex(name)}
    parts = parse_single_name_into_parts(name.strip(", "), strict=False)
    family, first = (
        without_latex(" ".join(words)) for words in ([*parts.von, *parts.last, *parts.jr], parts.first)
    )
    return given(family=family, given=first) if family and first else given(name=family or first)


def _author(name: str) -> Data:
    parts = {
        key.lower(): text for key, text in _NAME_PART.findall(re.sub(r'"(\w+=)([^"]*)"', r"\1{\2}", name))
    }
    if "family" in parts:  # BibLaTeX's `family=Test, given=Bo, prefix=van der`.
        family = " ".join(parts.get(key, "") for key in ("prefix", "family", "suffix"))
        return given(family=without_latex(family), given=without_latex(parts.get("given", "")))
    if re.fullmatch(r"\{?et\.?[ ~]al\.?\}?", name):
        return {"name": "others"}
    whole = named_author(without_latex(name))
    return whole if "group" in whole and "," not in name else classic_author(name)


def authors_in(latex: str) -> list[Data]:
    """Read an `author` field as people and groups. Raises ValueError."""
    names = split_authors(
        re.sub(r"(?<!\band),?\s+et\.?[ ~]al\.?(?=$|\s+and\s)", " and others", without_html(latex))
    )
    return list(filter(None, map(_author, names)))


def _entry(block: Any, line: int) -> Entry:
    entry = Entry(line, block.entry_type.lower(), block.key.lower())
    for item in block.fields:
        # The parser takes all that stands between a comma and `=` for a field's name.
        if item.key.rpartition("\n")[2].lstrip().startswith("%"):
            if swallowed := _NEXT_FIELD.findall(re.sub(r"(?m)\A.*|%.*", "", str(item.value))):
                entry.left_out.append(f"a comment runs into `{'`, `'.join(swallowed)}`")
            continue
        *stray, name = re.sub(r"%.*\n", " ", item.key).split() or [""]
        name, value = name.lower(), str(item.value).strip()
        if bare := re.fullmatch(r"(\W+)(\w+)", name):
            stray, name = [*stray, bare[1]], bare[2]
        if stray:
            entry.left_out.append(f"the text {' '.join(stray)[:60]!r} before `{name}` belongs to no field")
        if item.enclosing != "no-enclosing" or value.isdigit():
            (entry.fields if name == item.key.lower() else entry.after_stray_text)[name] = value
        elif swallowed := _NEXT_FIELD.findall(value):
            entry.left_out.append(f"`{name}` runs into `{'`, `'.join(swallowed)}` for want of a comma")
        else:
            entry.unresolved.append(name)
    return entry


def read_entries(text: str, file: str) -> Iterator[Entry]:
    """Yield the entries of a BibTeX file. One that cannot be parsed comes with its fault."""
    from bibtexparser import model
    from bibtexparser.entrypoint import parse_string

    logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)  # Its complaints come back as entries.
    if text.count("@") > MAX_IMPORT_ROWS:
        raise too_many(file, "entries")
    if "@" not in text:
        raise refusal(file, 1, "this holds no BibTeX entry", "Is it the right file?")
    for block in parse_string(text).blocks:
        line = (block.start_line or 0) + 1
        if isinstance(block, model.DuplicateBlockKeyBlock):  # Keys name no paper, so they may repeat.
            block = parse_string(block.raw or "").blocks[0]
        if isinstance(block, model.Entry):
            yield _entry(block, line)
        elif isinstance(block, model.DuplicateFieldKeyBlock):
            yield Entry(line, fault="this entry gives a field twice")
        elif isinstance(block, model.ParsingFailedBlock):
            yield Entry(line, fault="this entry has a brace, quote or comma too few or too many")
        elif isinstance(block, model.ImplicitComment) and re.search(
            r"(?m)^[\s,]*\w+\s*=\s*[{\"]", block.comment
        ):
            yield Entry(
                line, fault="these fields are outside any entry; look for a missing `@` or a stray `}`"
            )
