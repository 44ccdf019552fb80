"""Ids of papers, people and records: checked offline, and reduced to one spelling."""

import re
import unicodedata
from urllib.parse import unquote

from reproledger.formats.addresses import is_device_name, safe_path
from reproledger.limits import MAX_ID_CHARS

_ARXIV = re.compile(
    r"(?:arxiv(?: preprint arxiv)?[: ] ?|(?:https?://)?(?:www\.|export\.)?arxiv\.org/(?:abs|pdf|html)/|10\.48550/arxiv\.)?"
    r"(?:(?P<new>[0-9]{4}\.[0-9]{4,5})|(?P<archive>[a-z]+(?:-[a-z]+)?)(?:\.[a-z-]{2,})?/(?P<old>[0-9]{7}))"
    r"(?:v[0-9]+)?(?:\.pdf)?/?(?: ?\[[a-z.-]+\])?(?:[?#].*)?\.?"
)
_DOI_PREFIX = re.compile(r"^(?:doi[: ] ?)?(?:(?:https?://)?(?:dx\.|www\.)?doi\.org/)?")
_DOI = re.compile(r"10\.[0-9]{4,9}(?:\.[0-9]+)*/\S+")
_ORCID = re.compile(r"(?:(?:https?://)?orcid\.org/)?([0-9]{4})-?([0-9]{4})-?([0-9]{4})-?([0-9]{3}[0-9X])/?")
_SLUG = re.compile(r"[A-Za-z0-9~](?:[A-Za-z0-9._~-]*[A-Za-z0-9_~-])?")
_RESERVED_ATTEMPT = re.compile(r"index\..*|.*\.r[0-9]+", re.IGNORECASE)


def _folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).lower().split())


def _without_doi_prefix(text: str) -> str:
    bare = _DOI_PREFIX.sub("", _folded(text))
    return unquote(bare).lower() if "%" in bare else bare


def parse_arxiv(text: str) -> str:
    """Reduce an arXiv id to its bare form, without its version. Raises ValueError."""
    match = _ARXIV.fullmatch(_without_doi_prefix(text))
    if match is None:
        raise ValueError(f"{text!r} is not an arXiv id, such as 2501.01230 or math/0406456")
    if match["old"]:
        return f"{match['archive']}/{match['old']}"
    month, number = match["new"].split(".")
    if not "01" <= month[2:] <= "12" or month < "0704":
        raise ValueError(f"{text!r} is not an arXiv id: {month} is no year and month since April 2007")
    if len(number) != (digits := 5 if month >= "1501" else 4):
        raise ValueError(
            f"{text!r} is not an arXiv id: those of {month} have {digits} digits after the point "
            "(a spreadsheet may have dropped a final zero)"
        )
    return match["new"]


def parse_doi(text: str) -> str:
    """Reduce a DOI to its bare form in lower case, without the punctuation of a sentence after it. Raises ValueError."""
    doi = _without_doi_prefix(text).rstrip(".,;")
    if not _DOI.fullmatch(doi):
        raise ValueError(f"{text!r} is not a DOI, such as 10.1126/science.aac4716")
    return doi


def parse_orcid(text: str) -> str:
    """Reduce an ORCID iD to four groups of four, and verify its check digit. Raises ValueError."""
    match = _ORCID.fullmatch(text.strip().replace("x", "X"))
    if match is None:
        raise ValueError(f"{text!r} is not an ORCID iD, such as 0000-0002-1825-0097")
    digits, total = "".join(match.groups()), 0
    for digit in digits[:-1]:
        total = (total + int(digit)) * 2
    if "0123456789X"[(12 - total % 11) % 11] != digits[-1]:
        raise ValueError(f"{text!r} fails the ORCID check digit; look for a typo")
    return "-".join(match.groups())


def lookup_key(text: str) -> str:
    """Give the one spelling under which an id is looked up: a bare arXiv id, a bare DOI, or lower-case text."""
    for parse in (parse_arxiv, parse_doi):
        try:
            return parse(text)
        except ValueError:
            continue
    return _folded(text)


def paper_id_for(text: str) -> str:
    """Choose the file name that a new paper gets from any of its ids."""
    key = lookup_key(text)
    return key if slug_fault(key) is None else safe_path(key)


def slugify(text: str, limit: int = 60) -> str:
    """Reduce text to lower-case ASCII words joined by hyphens. It is empty if the text has none."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall(r"[a-z0-9]+", plain))[:limit].strip("-")


def slug_fault(name: str) -> str | None:
    """Say why a name cannot be an id, which is also a file name and part of an address."""
    if not _SLUG.fullmatch(name) or len(name) > MAX_ID_CHARS:
        return (
            f"{name!r} cannot be an id: use up to {MAX_ID_CHARS} letters, digits, `.`, `-` and `_`, "
            f"such as `{slugify(name) or 'first'}`"
        )
    if is_device_name(name) or name.lower().endswith(".html"):
        return f"{name!r} cannot be an id: it is reserved as a file name"
    return None


def attempt_id_fault(name: str) -> str | None:
    """Say why a name cannot be an attempt's id."""
    if _RESERVED_ATTEMPT.fullmatch(name):
        return f"{name!r} cannot be an attempt's id: the site uses such names for pages and revisions"
    return slug_fault(name)
