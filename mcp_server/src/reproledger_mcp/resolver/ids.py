"""The ids that a text holds, each as its look-up key. A test holds `lookup_key` to the generator's."""

import re
import unicodedata
from typing import NamedTuple
from urllib.parse import unquote

_RESOLVER = re.compile(r"(doi[: ] ?)?((https?://)?(dx\.|www\.)?doi\.org/)?")
_DOI = re.compile(r"10\.[0-9]{4,9}(\.[0-9]+)*/\S+")
_ARXIV = re.compile(
    r"""
    (arxiv(\ preprint\ arxiv)?[:\ ]\ ? | (https?://)?(www\.|export\.)?arxiv\.org/(abs|pdf|html)/ | 10\.48550/arxiv\.)?
    ( (?P<month>[0-9]{4})\.(?P<number>[0-9]{4,5}) | (?P<archive>[a-z]+(-[a-z]+)?)(\.[a-z-]{2,})?/(?P<old>[0-9]{7}) )
    (v[0-9]+)? (\.pdf)? /? (\ ?\[[a-z.-]+\])? ([?\#].*)? \.?
    """,
    re.VERBOSE,
)

# A line may break anywhere in a DOI. What follows is taken for more of it if it has a digit, or ends the text.
_DOI_IN_TEXT = re.compile(
    r"\b(1\s?0\s?\.\s?(?:\d\s?){4,9}(?:\.\d+)*(?:/|%2f)\s?[^\s\"]+)"
    r"((?:\s(?!https?:|doi|arxiv|www\.|10\.\d{4,9}/|\(\d{4}\)\.?(?:\s|$))(?:[^\s\"]*\d[^\s\"]*|(?<=\n)[^\s\"]+$)){0,3})",
    re.IGNORECASE | re.ASCII,
)
_ARXIV_IN_TEXT = re.compile(
    r"(?:(?<![\w./])|(?<=abs/)|(?<=pdf/)|(?<=html/)|(?<=papers/)|(?<=overview/))"
    r"(\d{4}\.\s?\d{4,5}|[a-z-]{2,20}(?:\.[a-z-]{2,20})?/\s?\d{7})(?!\d)(?:v\d+)?",
    re.IGNORECASE | re.ASCII,
)
_ADDRESS = re.compile(
    r"(?:https?://|\bwww\.|(?<![\w.-])(?:[a-z0-9-]{1,63}\.){1,4}(?:com|org|net|edu|gov|io|co)/)\S*",
    re.IGNORECASE | re.ASCII,
)
_PAGE_ENDING = re.compile(
    r"(?:v[0-9]+)?(?:[./](?:full|fulltext|full-text|short|long|abstract|abs|e?pdf|epub|html|meta|summary|references))*/?$"
)
# Publishers whose addresses hold the end of the DOI, with the start that they leave out.
_IMPLIED_DOIS = (
    (r"nature\.com/articles/([a-z0-9.-]+?)(?:\.pdf)?(?:[/?]|$)", "10.1038/"),
    (r"nber\.org/(?:papers|system/files/working_papers)/([a-z][0-9]+)", "10.3386/"),
    (r"aclanthology\.org/([a-z0-9.-]+?)(?:\.pdf)?(?:[/?]|$)", "10.18653/v1/"),
    (r"jstor\.org/stable/(?:pdf/)?([0-9]+)(?:\.pdf|\?|$)", "10.2307/"),
    (r"ssrn\.com/.*abstract(?:_id)?=([0-9]+)", "10.2139/ssrn."),
    (r"elifesciences\.org/articles/([0-9]+)", "10.7554/elife."),
    (r"zenodo\.org/records?/([0-9]+)", "10.5281/zenodo."),
    (r"psyarxiv(?:\.com)?/([a-z0-9]{5})\b", "10.31234/osf.io/"),
)


class Mention(NamedTuple):
    """One id or address in a text."""

    kind: str
    """`doi`, `arxiv` or `address`."""
    keys: list[str]
    """The ways to read it, likeliest first."""
    stubs: list[str]
    """Those of them that stop at a line's end although the DOI may go on. They could be another paper's."""


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).lower().split())


def standard_id(text: str) -> str | None:
    """The bare arXiv id or DOI that the whole text spells, if it spells one."""
    bare = _RESOLVER.sub("", _tidy(text), count=1)
    bare = unquote(bare).lower()
    if arxiv := _ARXIV.fullmatch(bare):
        month, number = arxiv["month"], arxiv["number"]
        if arxiv["old"]:
            return f"{arxiv['archive']}/{arxiv['old']}"
        if month >= "0704" and 1 <= int(month[2:]) <= 12 and len(number) == (4 if month < "1501" else 5):
            return f"{month}.{number}"
    doi = bare.rstrip(".,;")
    return doi if _DOI.fullmatch(doi) else None


def lookup_key(text: str) -> str:
    """Give the one spelling under which an id is looked up."""
    return standard_id(text) or _tidy(text)


def address_key(address: str) -> str:
    """Reduce a web address to what its spellings share."""
    bare = re.sub(r"^(?:https?://)?(?:www\.)?|#.*", "", address.lower())
    return bare.rstrip("/.,;)>")


def kind_of(key: str) -> str:
    """Tell whether a look-up key is a `doi`, an `arxiv` id or something else."""
    if standard_id(key) != key:
        return "other"
    return "doi" if key.startswith("10.") else "arxiv"


def _doi_readings(doi: str) -> list[str]:
    """A DOI may itself end in a bracket, so it is tried with and without what a sentence or an address adds."""
    whole = re.sub(r"\s", "", doi).lower()
    cut = re.sub(r"[?#&].*|\]\(.*", "", whole)
    unclosed = cut.rstrip(")]}>'”’.,;:")
    readings = [
        whole,
        cut,
        re.sub(r"[)\]}>][.,;:]*$", "", cut),
        unclosed,
        _PAGE_ENDING.sub("", unclosed, count=1),
    ]
    # Oxford's addresses add a number of their own.
    readings.append(re.sub(r"^(10\.1093/.+/.+)/[0-9]+$", r"\1", unclosed))
    return [key for reading in readings if (key := standard_id(reading))]


def _doi_mention(start: str, more: str) -> Mention:
    pieces = re.findall(r"\s\S+", more)
    keys: list[str] = []
    stubs: list[str] = []
    for count in range(len(pieces), -1, -1):
        readings = _doi_readings(start + "".join(pieces[:count]))
        if count < len(pieces) and pieces[count].startswith("\n"):
            stubs += [key for key in readings if key not in keys]
        keys += readings
    kind = "arxiv" if any(kind_of(key) == "arxiv" for key in keys) else "doi"
    return Mention(kind, list(dict.fromkeys(keys)), stubs)


def _address_mention(address: str, base_url: str) -> Mention:
    key, own_pages = address_key(address), f"{address_key(base_url)}/papers/"
    keys = [key, key.partition("?")[0].rstrip("/")]
    # Another site's `/papers/<id>/` names another paper, so only this ledger's own pages count.
    if key.startswith(own_pages):
        keys.append(lookup_key(re.split("[/?]", key.removeprefix(own_pages))[0]))
    for pattern, start in _IMPLIED_DOIS:
        if found := re.search(pattern, key):
            keys.append(start + found[1])
    return Mention("address", list(dict.fromkeys(keys)), [])


def mentions_in(text: str, base_url: str = "") -> tuple[list[Mention], str]:
    """Find the ids and addresses in a text. Also gives the text without them."""
    mentions = [_doi_mention(start, more) for start, more in _DOI_IN_TEXT.findall(text)]
    rest = _DOI_IN_TEXT.sub("\0", text)
    for found in _ARXIV_IN_TEXT.findall(rest):
        if key := standard_id(re.sub(r"\s", "", found)):
            mentions.append(Mention("arxiv", [key], []))
    rest = _ARXIV_IN_TEXT.sub(
        lambda found: "\0" if standard_id(re.sub(r"\s", "", found[1])) else found[0], rest
    )
    mentions += [_address_mention(found, base_url) for found in _ADDRESS.findall(rest) if "\0" not in found]
    return mentions, _ADDRESS.sub("\0", rest).replace("\0", " ; ")


def ids_in(text: str) -> list[str]:
    """List every key under which the text, or an id in it, could be looked up."""
    return [lookup_key(text), *(key for mention in mentions_in(text)[0] for key in mention.keys)]
