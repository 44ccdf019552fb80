"""Read the names of authors and of those who made an attempt, in the same way for every register."""

import contextlib
import re
from collections.abc import Iterable

from reproledger.canonical import parse_strict_json
from reproledger.importers.batch import Batch, Data, Row, given
from reproledger.importers.values import EMAIL, id_from_text, short_digest, title_key
from reproledger.model.identifiers import parse_orcid
from reproledger.model.markup import without_html

_ORCID = re.compile(r"(?:orcid:? ?)?((?:https?://)?(?:orcid\.org/)?(?:[0-9]{4}-){3}[0-9]{3}[0-9X])", re.I)
_INITIALS = re.compile(r"(?:[^\W\d_]\.[ -]?|[A-Z][ -]?){1,4}|Jr\.?|Sr\.?")
_GROUP = re.compile(r"\b(Collaboration|Consortium|Team|Group|Project|Network|Initiative)\b")
_JSON = re.compile(r"""\[\s*[{"'\]]|\{\s*["']""")
_AND_OTHERS = re.compile(r"(and )?others|et\.? al\.?", re.IGNORECASE)


def split_names(text: str) -> list[str]:
    """Split at `;` or `and`, and at commas unless they stand inside a name, as in `Example, A.`."""
    if re.search(r"[;\n]", text):
        return [name.strip() for name in re.split(r"[;\n]", text) if name.strip()]
    names: list[str] = []
    for group in re.split(r",? (?:and|&) ", text):
        parts = [part.strip() for part in group.split(",") if part.strip()]
        if len(parts) == 2 and " " not in parts[0]:
            parts = [group.strip()]
        for index, part in enumerate(parts):
            if index and _INITIALS.fullmatch(part):
                names[-1] += f", {part}"
            else:
                names.append(part)
    return names


def actor(name: str, kind: str = "person", orcid: str | None = None) -> Data:
    """Describe who made an attempt. Ids are frozen and names are not, so a person's id never spells the name."""
    if kind != "person":
        return given(id=id_from_text(name.lower()), name=name, kind=kind)
    actor_id = f"orcid-{orcid}" if orcid else f"person-{short_digest(title_key(name))}"
    return given(id=actor_id, name=name, kind=kind, orcid=orcid)


def name_and_orcid(text: str) -> tuple[str, str | None]:
    """Split a name from any ORCID iD beside it, and drop any e-mail address. Raises ValueError."""
    found = _ORCID.search(text)
    name = re.sub(r"[(<\[][ ,]*[)>\]]", "", EMAIL.sub("", _ORCID.sub("", text)))
    return " ".join(name.split()).strip(" ,"), parse_orcid(found[1]) if found else None


def named_author(name: str) -> Data:
    """Make an author from a name: a group if it has a word such as `Consortium`, and otherwise a person."""
    name = " ".join(EMAIL.sub("", name).replace("<>", "").split()) or name
    return {"group" if _GROUP.search(name) else "name": name}


def actors_from(authors: Iterable[Data]) -> list[Data]:
    """Turn the authors of a report into those who made the attempt."""
    actors: dict[str, Data] = {}
    for author in authors:
        name = " ".join(author[part] for part in ("name", "group", "given", "family") if part in author)
        made = actor(name, "group" if "group" in author else "person", author.get("orcid"))
        actors.setdefault(made["id"], made)
    return list(actors.values())


def _listed_author(item: object) -> Data:
    """Read one item of a JSON list: a name, or an object as Crossref and CSL write it."""
    if isinstance(item, str):
        item = {"name": item}
    if not isinstance(item, dict):
        return {}
    parts = {key.lower(): without_html(text).strip() for key, text in item.items() if isinstance(text, str)}
    whole = parts.get("literal") or parts.get("name") or parts.get("given")
    if parts.get("family"):
        family = filter(None, map(parts.get, ("dropping-particle", "non-dropping-particle", "family")))
        author = given(family=" ".join(family), given=parts.get("given"))
    elif whole:
        author = named_author(whole)
    else:
        return {}
    with contextlib.suppress(ValueError):
        author["orcid"] = parse_orcid(parts.get("orcid", ""))
    return author


def is_json(cell: str) -> bool:
    """Tell whether a cell of names is written as JSON, or tries to be."""
    return bool(_JSON.match(cell))


def _listed_authors(cell: str) -> list[Data]:
    try:
        items = parse_strict_json(cell)
    except ValueError:
        raise ValueError("a list of authors is not valid JSON; a spreadsheet may have cut it short") from None
    authors = list(filter(None, map(_listed_author, items if isinstance(items, list) else [items])))
    if items and not authors:
        raise ValueError("a list of authors has no `family`, `name` or `literal`")
    return authors


def without_others(authors: list[Data], row: Row, batch: Batch) -> list[Data]:
    """Drop an `et al.` that stands in the place of a name, and say that the list is cut short."""
    named = [author for author in authors if not _AND_OTHERS.fullmatch(author.get("name", ""))]
    if len(named) < len(authors):
        remedy = "Only those who are named were imported."
        batch.warn(row, "the list of authors is cut short with `others` or `et al.`", remedy)
    return named


def read_authors(cell: str, row: Row, batch: Batch) -> list[Data]:
    """Read a cell of plain names, or a JSON list. What is faulty is left out with a warning."""
    if is_json(cell):
        return without_others(batch.optional(row, _listed_authors, cell) or [], row, batch)
    authors = []
    cell, cut_short = re.subn(r"(?<=[^\s;]) et\.? al\b\.?", "", without_html(cell))
    for text in [*split_names(cell), *["others"] * cut_short]:
        name, orcid = batch.optional(row, name_and_orcid, text) or name_and_orcid(_ORCID.sub("", text))
        if name:
            authors.append(named_author(name) | given(orcid=orcid))
    return without_others(authors, row, batch)
