"""Reference lists as people paste them: in five styles, wrapped as text or printed to a PDF and read back."""

import html
import re
import subprocess
import textwrap
from collections.abc import Callable
from typing import Any, NamedTuple


class Work(NamedTuple):
    """A paper or a report, as it would be cited."""

    authors: tuple[tuple[str, str], ...]
    """Each as a given and a family name."""
    year: str
    title: str
    journal: str
    doi: str


def _initials(given: str, after: str = ". ") -> str:
    return "".join(name[0] + after for name in re.findall(r"[^\W\d]+", given)).strip()


def _joined(names: list[str], last: str) -> str:
    return last.join([", ".join(names[:-1]), names[-1]]) if len(names) > 1 else "".join(names)


def _stopped(text: str) -> str:
    return text if not text or text[-1] in ".?!" else f"{text}."


def _place(work: Work) -> tuple[int, int, int, int]:
    """FLoRA's extract has no volume, issue or pages, so they are made up from the title."""
    seed = sum(work.title.encode())
    return seed % 120 + 1, seed % 6 + 1, seed % 2100 + 1, seed % 2100 + 14


def _apa(work: Work, _: int) -> str:
    names = [", ".join(filter(None, [family, _initials(given)])) for given, family in work.authors]
    authors = _joined(names, ", & ") if len(names) <= 20 else f"{', '.join(names[:19])}, … {names[-1]}"
    place = "{}({}), {}–{}".format(*_place(work))
    doi = work.doi and f"https://doi.org/{work.doi}"
    return f"{_stopped(authors)} ({work.year}). {_stopped(work.title)} {work.journal}, {place}. {doi}"


def _vancouver(work: Work, number: int) -> str:
    names = [f"{family} {_initials(given, '')}".strip() for given, family in work.authors]
    authors = ", ".join(names[:6]) + (", et al" if names[6:] else "")
    journal = " ".join(word[:7] for word in re.findall(r"\w+", work.journal) if word[0].isupper())
    place = "{}({}):{}-{}".format(*_place(work))
    doi = work.doi and f"doi:{work.doi}"
    return f"{number}. {authors}. {_stopped(work.title)} {journal}. {work.year};{place}. {doi}"


def _ieee(work: Work, number: int) -> str:
    names = [f"{_initials(given)} {family}".strip() for given, family in work.authors]
    authors = f"{names[0]} et al." if names[6:] else _joined(names, ", and " if names[2:] else " and ")
    place = "vol. {}, no. {}, pp. {}–{}".format(*_place(work))
    doi = work.doi and f", doi: {work.doi}"
    return f"[{number}] {authors}, “{work.title.rstrip('.')},” {work.journal}, {place}, {work.year}{doi}."


def _acl(work: Work, _: int) -> str:
    names = [f"{given} {family}".strip() for given, family in work.authors]
    authors = (
        f"{', '.join(names[:19])}, et al"
        if names[20:]
        else _joined(names, ", and " if names[2:] else " and ")
    )
    place = "{}({}):{}–{}".format(*_place(work))
    doi = work.doi and f"https://doi.org/{work.doi}."
    return f"{_stopped(authors)} {work.year}. {_stopped(work.title)} {work.journal}, {place}. {doi}"


def _chicago(work: Work, _: int) -> str:
    names = [f"{given} {family}".strip() for given, family in work.authors]
    names[0] = ", ".join(filter(None, reversed(work.authors[0])))
    authors = f"{', '.join(names[:7])}, et al" if names[10:] else _joined(names, ", and ")
    title = " ".join(word[0].upper() + word[1:] if len(word) > 3 else word for word in work.title.split())
    volume, issue, first, last = _place(work)
    place, doi = (
        f"{volume}, no. {issue} ({work.year}): {first}–{last}",
        work.doi and f"https://doi.org/{work.doi}.",
    )
    return f"{_stopped(authors)} “{_stopped(title)}” {work.journal} {place}. {doi}"


STYLES: dict[str, Callable[[Work, int], str]] = {
    "APA": _apa,
    "Vancouver": _vancouver,
    "IEEE": _ieee,
    "ACL": _acl,
    "Chicago": _chicago,
}


def wrapped(references: list[str], width: int) -> str:
    """Wrap each reference, with no blank line or indent between them. A long DOI breaks anywhere."""
    return "\n".join(line for text in references for line in textwrap.wrap(text, width))


def through_pdf(references: list[str], page: Any) -> str:
    """Print two justified columns with hyphens and page numbers in a browser's page, and read them with pdftotext."""
    items = ""
    for text in references:
        # Headless Chromium has no dictionary to hyphenate by.
        text = re.sub(r"(?<= )([^\W\d]{4})([^\W\d]{4,})", "\\1\u00ad\\2", html.escape(text))
        items += "<p>" + re.sub(r"(?<=\S)([/.])(?=\w)", r"\1<wbr>", text)
    style = "body{columns:2;font:10pt serif;text-align:justify} p{margin:0 0 2pt 1.2em;text-indent:-1.2em}"
    page.set_content(f"<style>{style}</style><h3>References</h3>{items}")
    footer = "<div style='font-size:9pt;margin:auto' class=pageNumber></div>"
    margin = dict.fromkeys(("top", "right", "bottom", "left"), "2cm")
    pdf = page.pdf(margin=margin, display_header_footer=True, header_template="<p>", footer_template=footer)
    return subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True, check=True).stdout.decode()
