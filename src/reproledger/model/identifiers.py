"""Ids of people and records, and the names that files get from them."""

import re
import unicodedata

from reproledger.formats.addresses import is_device_name, safe_path
from reproledger.formats.paper_ids import lookup_key
from reproledger.limits import MAX_ID_CHARS

_ORCID = re.compile(r"(?:(?:https?://)?orcid\.org/)?([0-9]{4})-?([0-9]{4})-?([0-9]{4})-?([0-9]{3}[0-9X])/?")
_SLUG = re.compile(r"[A-Za-z0-9~](?:[A-Za-z0-9._~-]*[A-Za-z0-9_~-])?")
_RESERVED_ATTEMPT = re.compile(r"index\..*|.*\.r[0-9]+", re.IGNORECASE)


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
