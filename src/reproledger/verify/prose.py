"""What people and agents read of a paper, against the answer that its bundles give.

A theme can be replaced, so only text that it marks as the answer is compared. Where there is no such marker, the page
is counted as not checked. That is never a fault, and never passes for a check either.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from html import unescape
from typing import Any
from urllib.parse import urljoin

from reproledger.errors import IntegrityError
from reproledger.formats.addresses import paper_path
from reproledger.formats.rows import PaperRow, question_outcomes
from reproledger.limits import MAX_SITE_JSON_BYTES
from reproledger.verify.faults import require_equal
from reproledger.verify.fetching import SiteFiles, fetch_if_present

_NEVER_SHOWN = re.compile(r"<!--.*?(?:-->|\Z)|<template\b.*?(?:</template>|\Z)", re.DOTALL | re.IGNORECASE)
_ANY_ANSWER = re.compile(
    r"""<(?:[^<>"]|"[^<>"]*")*?[\s/"'](?:data-answer[\s=/>]|class=["']?(?:[^<>"']* )?answer["' >])""",
    re.IGNORECASE,
)
# The theme of version 1 has the class alone. It never reserved it, so there another text is no fault.
_PLAIN_ANSWER = re.compile(r'<p class="answer"( data-answer)?>([^<]*)</p>')
_MARKED_LABEL = re.compile(r'<span class="tag (\w+)" data-question="(\w+)">([^<]*)</span>')
_ANY_REFRESH = re.compile(r"<meta\b[^>]*http-equiv\s*=\s*[\"']?refresh", re.IGNORECASE)
_PLAIN_REFRESH = re.compile(r'<meta http-equiv="refresh" content="0; url=([^"]*)">')
# A title, any plain paragraphs, and then the answer.
_MARKDOWN_ANSWER = re.compile(r"# .*\n\n(?:[\w .]+\n\n)*\*\*(.*)\*\*\n\n- Outcome: (\w+)")
_LLMS_LINE = re.compile(r"- \[[^\]]*\]\((.*?)\): (.*)")
_LLMS_LIST = re.compile(r"(?:^|/)(llms/[0-9]+\.txt)$")
_LLMS_PAPER = re.compile(r"(?:.*/)?papers/([^/]+)(?:/|/index\.\w+)?$")
_LLMS_BASE = re.compile(r"\]\((\S*)ledger\.json\): ")


def _text(site: SiteFiles, path: str) -> str | None:
    data = fetch_if_present(site, path, MAX_SITE_JSON_BYTES)
    return None if data is None else data.decode(errors="replace").replace("\r\n", "\n")


def _unescaped(markdown: str) -> str:
    """Undo the escapes that keep text from being read as Markdown."""
    return re.sub(r"\\(.)|&#(91|93);", lambda match: match[1] or chr(int(match[2])), markdown)


def check_page(site: SiteFiles, path: str, answer: str, questions: Mapping[str, Any] | None = None) -> bool:
    """Check the answer on a page, and any labels of the paper's questions. Tell whether all of that could be compared."""
    page = _NEVER_SHOWN.sub("", _text(site, path) or "")
    for outcome, kind, label in _MARKED_LABEL.findall(page):
        due = (questions or {}).get(kind) or {}
        said = {"outcome": outcome, "label": unescape(label).removesuffix(" (imported)")}
        require_equal(
            said, {key: due.get(key) for key in said}, f"{path}: the {kind}'s tag: ", "the bundles give"
        )
    agreeing = 0
    for marker, written in _PLAIN_ANSWER.findall(page):
        text = " ".join(unescape(written).split())
        if marker:
            require_equal(text, answer, f"{path}: the answer", "the bundles give")
        agreeing += text == answer
    return 0 < agreeing == len(_ANY_ANSWER.findall(page)) and not _ANY_REFRESH.search(page)


def check_markdown(site: SiteFiles, path: str, answer: str, outcome: str) -> bool:
    """Check the answer and the outcome in a page's Markdown copy, which no theme changes. Tell whether it is there."""
    if (text := _text(site, path)) is None:
        return False
    found = _MARKDOWN_ANSWER.match(text)
    said = {"answer": _unescaped(found[1]), "outcome": found[2]} if found else {}
    require_equal(said, {"answer": answer, "outcome": outcome}, f"{path}: ", "the bundles give")
    return True


def check_redirect(site: SiteFiles, name: str, row: PaperRow) -> bool:
    """Check that the page at another of a paper's ids leads to that paper. Tell whether that could be seen."""
    path = f"{paper_path(name)}index.html"
    page, own_url = _NEVER_SHOWN.sub("", _text(site, path) or ""), urljoin(row["url"], f"../{name}/")
    targets = [unescape(target) for target in _PLAIN_REFRESH.findall(page)]
    for target in targets:
        # A theme may spell the way there otherwise.
        if urljoin(own_url, target).removesuffix("index.html").rstrip("/") != row["url"].rstrip("/"):
            raise IntegrityError(f"{path}: it leads to {target:.200}, but this is an id of {row['id']}")
    return 0 < len(targets) == len(_ANY_REFRESH.findall(page))


def read_llms_lines(site: SiteFiles) -> dict[str, list[str]] | None:
    """Gather what `llms.txt` and its lists say of each paper. None if the site has no such file."""
    said: dict[str, list[str]] = {}
    paths, base_url = ["llms.txt"], ""
    for path in paths:
        if (text := _text(site, path)) is None:
            if path == paths[0]:
                return None
            raise IntegrityError(f"{path}: llms.txt links to it, and the site has no such file")
        if path == paths[0] and (base := _LLMS_BASE.search(text)):
            base_url = base[1]  # It may itself end in `papers/`.
        for line in filter(None, map(_LLMS_LINE.fullmatch, text.split("\n"))):
            if paper := _LLMS_PAPER.match(line[1].removeprefix(base_url)):
                said.setdefault(paper[1], []).append(_unescaped(line[2]))
            elif path == paths[0] and (listing := _LLMS_LIST.search(line[1])) and listing[1] not in paths:
                paths.append(listing[1])
    return said


def check_llms_lines(lines: Sequence[str], row: PaperRow) -> None:
    """Check a paper's line of `llms.txt`, or of one of its lists."""
    place, due = f"llms.txt or its lists: {row['id']}", f"{row['answer']} Outcome: {row['outcome']}."
    due += "".join(f" {words}" for words in question_outcomes(row))
    if len(lines) != 1:
        raise IntegrityError(f"{place} is {'repeated' if lines else 'left out'}")
    require_equal(lines[0][: len(due)], due, place, "the bundles give")
