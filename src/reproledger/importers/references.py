"""Find a paper's DOI and arXiv id in the texts and links where registers put them.

The spellings of `formats.paper_ids` are published and never change, so a link is tidied here before they see it.
"""

import contextlib
import re
from urllib.parse import unquote

from reproledger.formats.paper_ids import parse_arxiv, parse_doi
from reproledger.importers.batch import Data
from reproledger.importers.values import web_address

_DOI_LINK = re.compile(r"(?:doi[: ] ?)?(?:https?://)?(?:dx\.|www\.)?doi\.org/", re.IGNORECASE)
# A DOI of the SICI kind can end in `;2-#`.
_AFTER_THE_PATH = re.compile(r"(?:\?|(?<!;2-)#).*")
_QUERY = re.compile(r"\?\w+=.*")
# With a second slash there is no telling where the DOI ends and the publisher's own path goes on.
# With `#`, the link may be to one chapter of a book.
_PUBLISHERS_LINK = re.compile(
    r"https?://[^?#]+?(?:/|\?(?:id|doi)=)(10\.[0-9]{4,9}/[^/?#&\s]+?)"
    r"(?:[./](?:full|abstract|short|long|e?pdf|meta|html|full-text|fulltext))*/?(?:;jsessionid=\w+)?(?:[?&][^#]*)?",
    re.IGNORECASE,
)
_PREPRINT_VERSION = re.compile(r"(?<=[0-9])v[0-9]+(?:\..*)?$")
_DOI_IN_PROSE = re.compile(r"(?:doi\.org/|\bdoi: ?)10\.\S+", re.IGNORECASE)


def is_publishers_link(text: str) -> bool:
    """Tell whether a link has a DOI in its path, and is not that DOI's own."""
    return bool(_PUBLISHERS_LINK.fullmatch(unquote(text))) and not _DOI_LINK.match(text)


def _bare_doi(text: str) -> str:
    if _DOI_LINK.match(text):
        return parse_doi(_AFTER_THE_PATH.sub("", text).rstrip(".,;").rstrip("/"))
    if link := _PUBLISHERS_LINK.fullmatch(unquote(text)):
        return parse_doi(_PREPRINT_VERSION.sub("", link[1]) if "rxiv.org/" in text else link[1])
    return parse_doi(_QUERY.sub("", text) if not text.startswith("http") else text)


def ids_in(text: str) -> Data:
    """Read a text or link that stands for a paper as its `arxiv` or its `doi`. Empty if it is neither."""
    with contextlib.suppress(ValueError):
        return {"arxiv": parse_arxiv(text)}
    with contextlib.suppress(ValueError):
        return {"doi": _bare_doi(text.strip())}
    return {}


def doi_field(text: str) -> Data:
    """Read a field that is meant for a DOI, and may hold an arXiv id. Raises ValueError."""
    ids = ids_in(text)
    with contextlib.suppress(ValueError):
        ids["doi"] = _bare_doi(text)  # arXiv's own DOI is both.
    return ids or {"doi": parse_doi(text)}


def arxiv_field(text: str) -> Data:
    """Read a field that is meant for an arXiv id, and may hold a DOI. Raises ValueError."""
    return ids_in(text) or {"arxiv": parse_arxiv(text)}


def url_field(text: str) -> Data:
    """Read a link to a paper as its `url`, with any id that it holds. Raises ValueError."""
    ids = ids_in(text)
    with contextlib.suppress(ValueError):
        return ids | {"url": web_address(text)}
    return ids or {"url": web_address(text)}


def paper_reference(text: str) -> Data:
    """Read an id, a link, or a citation with one DOI in it, as `arxiv`, `doi` or `url`. Raises ValueError."""
    cited = _DOI_IN_PROSE.findall(text) if " " in text else []
    if len(cited) == 1:
        doi = cited[0].rstrip(".,;>]")
        if ids := ids_in(doi.removesuffix(")") if doi.count(")") > doi.count("(") else doi):
            return ids
    if is_publishers_link(text):
        return url_field(text)
    return ids_in(text) or url_field(text)


def former_ids(*references: str, doi: str = "", arxiv: str = "") -> list[str]:
    """List the ids that version 1 found in these texts, under which it may have filed the paper.

    Of two ids of one kind, it took the later.
    """
    found = {}
    for text in references:
        for parse in (parse_arxiv, parse_doi):
            with contextlib.suppress(ValueError):
                found[parse] = parse(text)
                break
    for parse, text in ((parse_doi, doi), (parse_arxiv, arxiv)):
        with contextlib.suppress(ValueError):
            found[parse] = parse(text)
    return list(found.values())
