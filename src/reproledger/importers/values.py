"""Turn a register's text into our values: ids, web addresses, years and people.

An id depends on its own row alone, so that a second import finds it again. E-mail addresses are never imported.
"""

import contextlib
import re
import unicodedata
from collections.abc import Iterable
from typing import Any
from urllib.parse import quote

from pydantic import TypeAdapter, ValidationError

from reproledger.canonical import sha256_hex
from reproledger.formats.paper_ids import parse_arxiv, parse_doi
from reproledger.importers.batch import Data, given
from reproledger.model.fields import WebAddress
from reproledger.model.identifiers import parse_orcid, slug_fault, slugify

_EMAIL = re.compile(
    r"(?<![\w.%+-])(?!git@)(?:mailto:)?[\w.%+-]{1,64}@(?:[\w-]{1,63}\.){1,8}[A-Za-z]{2,24}(?![\w-])"
)
_WEB_ADDRESS = TypeAdapter(WebAddress)
_DOI_WITH_AT_SIGN = re.compile(r"(https://doi\.org/)?10\.[0-9]+/\S+")
_ORCID = re.compile(r"(?:orcid:? ?)?((?:https?://)?(?:orcid\.org/)?(?:[0-9]{4}-){3}[0-9]{3}[0-9X])", re.I)
_INITIALS = re.compile(r"(?:[^\W\d_]\.[ -]?|[A-Z][ -]?){1,4}|Jr\.?|Sr\.?")
_GROUP = re.compile(r"\b(Collaboration|Consortium|Team|Group|Project|Network|Initiative)\b")


def short_digest(*texts: str, digits: int = 8) -> str:
    """Hash the texts to a few hexadecimal digits, for use in an id."""
    return sha256_hex("\n".join(texts).encode(errors="replace"))[:digits]


def title_key(title: str) -> str:
    """Reduce a title to what its spellings share: letters and digits, without case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", title).casefold()))


def id_from_title(title: str, scope: str) -> str:
    """Make a paper's id from its title. The scope keeps a title alone from joining two registers' papers."""
    words = slugify(title, 49)
    words = words.rpartition("-")[0] if len(words) >= 48 else words
    return f"{words or 'paper'}-{short_digest(scope, title_key(title), digits=6)}"


def id_from_text(text: str) -> str:
    """Return the text if it can be an id; otherwise its words, with a digest if they leave something out."""
    if slug_fault(text) is None:
        return text
    words = slugify(text, 50)
    if slug_fault(words) is None and words == text.lower().replace(" ", "-"):
        return words
    return f"{words[:40].strip('-') or 'id'}-{short_digest(text, digits=6)}"


def without_emails(value: Any) -> Any:
    """Copy data, with a placeholder for each e-mail address."""
    if isinstance(value, str):
        if "@" not in value or _DOI_WITH_AT_SIGN.fullmatch(value):
            return value
        return _EMAIL.sub("[e-mail address]", value)
    if isinstance(value, dict):
        return {key: without_emails(item) for key, item in value.items()}
    return [without_emails(item) for item in value] if isinstance(value, list) else value


def web_address(text: str) -> str:
    """Read a link or a bare DOI as a link. Raises ValueError."""
    if not text.lower().startswith("http"):
        with contextlib.suppress(ValueError):
            return f"https://doi.org/{quote(parse_doi(text), safe='/:();')}"
    try:
        return _WEB_ADDRESS.validate_python(text)
    except ValidationError:
        raise ValueError(f"{text!r} is not a web address") from None


def paper_reference(text: str) -> Data:
    """Read text as a paper's `arxiv`, `doi` or `url`, whichever it is. Raises ValueError."""
    for key, parse in (("arxiv", parse_arxiv), ("doi", parse_doi)):
        with contextlib.suppress(ValueError):
            return {key: parse(text)}
    return {"url": web_address(text)}


def publication_year(text: str) -> str:
    """Read the year from a field that may hold a whole date. Raises ValueError."""
    if not (match := re.fullmatch(r"([12])[, ]?([0-9]{3})(?:[a-z]|[.,]0+|[-/][0-9/-]+)?", text)):
        raise ValueError(f"{text!r} is not a year")
    return match[1] + match[2]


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
    name = re.sub(r"[(<\[][ ,]*[)>\]]", "", _EMAIL.sub("", _ORCID.sub("", text)))
    return " ".join(name.split()).strip(" ,"), parse_orcid(found[1]) if found else None


def named_author(name: str) -> Data:
    """Make an author from a name: a group if it has a word such as `Consortium`, and otherwise a person."""
    name = " ".join(_EMAIL.sub("", name).replace("<>", "").split()) or name
    return {"group" if _GROUP.search(name) else "name": name}


def actors_from(authors: Iterable[Data]) -> list[Data]:
    """Turn the authors of a report into those who made the attempt."""
    actors: dict[str, Data] = {}
    for author in authors:
        name = " ".join(author[part] for part in ("name", "group", "given", "family") if part in author)
        made = actor(name, "group" if "group" in author else "person", author.get("orcid"))
        actors.setdefault(made["id"], made)
    return list(actors.values())
