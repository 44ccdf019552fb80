"""Turn a register's text into our values: ids, web addresses and years.

An id depends on its own row alone, so that a second import finds it again. E-mail addresses are never imported.
"""

import contextlib
import re
import unicodedata
from typing import Any
from urllib.parse import quote

from pydantic import TypeAdapter, ValidationError

from reproledger.canonical import sha256_hex
from reproledger.formats.paper_ids import parse_doi
from reproledger.model.fields import WebAddress
from reproledger.model.identifiers import slug_fault, slugify

EMAIL = re.compile(
    r"(?<![\w.%+-])(?!git@)(?:mailto:)?[\w.%+-]{1,64}@(?:[\w-]{1,63}\.){1,8}[A-Za-z]{2,24}(?![\w-])"
)
_WEB_ADDRESS = TypeAdapter(WebAddress)
_DOI_WITH_AT_SIGN = re.compile(r"(https://doi\.org/)?10\.[0-9]+/\S+")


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
        return EMAIL.sub("[e-mail address]", value)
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


def publication_year(text: str) -> str:
    """Read the year from a field that may hold a whole date. Raises ValueError."""
    if not (match := re.fullmatch(r"([12])[, ]?([0-9]{3})(?:[a-z]|[.,]0+|[-/][0-9/-]+)?", text)):
        raise ValueError(f"{text!r} is not a year")
    return match[1] + match[2]
