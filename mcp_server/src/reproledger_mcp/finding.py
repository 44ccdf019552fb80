"""From what a caller typed to one paper and one attempt. A near miss is never taken for a match."""

import re
from typing import NamedTuple

from reproledger_mcp.catalogue import plain_words
from reproledger_mcp.errors import RequestError
from reproledger_mcp.identifiers import ids_within, lookup_key, standard_id
from reproledger_mcp.ledger import Ledger
from reproledger_mcp.published import Attempt, Awaited, OnBoard, Paper
from reproledger_mcp.results import MatchedBy, PaperAnswer

_MAX_CANDIDATES = 5
_PAGE_ADDRESS = re.compile(r"papers/([^/?#]+)")


class Match(NamedTuple):
    paper: Paper | None
    matched_by: MatchedBy | None = None
    candidates: tuple[PaperAnswer, ...] = ()
    is_ambiguous: bool = False


def answer_for(paper: Paper) -> PaperAnswer:
    return PaperAnswer.of(paper, len(paper.attempts))


def _keys_within(ledger: Ledger, query: str) -> list[str]:
    """Another site's `/papers/<id>/` names another paper, so only this ledger's own pages count."""
    if "/papers/" in query and query.startswith(base := ledger.about().base_url):
        page = _PAGE_ADDRESS.match(query.removeprefix(base))
        return [lookup_key(page[1])] if page else []
    return ids_within(query)[:_MAX_CANDIDATES]


def _by_title(ledger: Ledger, query: str) -> Match:
    catalogue = ledger.catalogue()
    same = [entry.answer() for entry in catalogue.titled(query)[:_MAX_CANDIDATES]]
    if len(same) == 1:
        return Match(ledger.paper(same[0].id), "title")
    similar = same or [entry.answer() for entry in catalogue.search(query, {})[0][:_MAX_CANDIDATES]]
    return Match(None, candidates=tuple(similar), is_ambiguous=bool(same))


def find_paper(ledger: Ledger, query: str) -> Match:
    if not (query := query.strip()):
        raise RequestError("give a DOI, an arXiv id, a title or the ledger's own id")
    if paper_id := ledger.paper_id(lookup_key(query)):
        return Match(ledger.paper(paper_id), "id")
    if standard_id(query):
        return Match(None)
    if not (keys := _keys_within(ledger, query)):
        return _by_title(ledger, query)
    found = [ledger.paper_id(key) for key in keys]
    papers = [ledger.paper(paper_id) for paper_id in dict.fromkeys(found) if paper_id]
    if len(papers) == 1 and all(found):
        return Match(papers[0], "id_in_text")
    return Match(None, candidates=tuple(map(answer_for, papers)), is_ambiguous=bool(papers))


def _awaited(paper: OnBoard) -> Awaited:
    return Awaited.model_validate(paper.model_dump())


def find_awaited(ledger: Ledger, query: str, paper_id: str | None) -> Awaited | None:
    """The paper on the board that has this id or, without one, that the query names by an id or its whole title."""
    keys = {lookup_key(paper_id)} if paper_id else {lookup_key(query.strip()), *ids_within(query)}
    title = [] if paper_id else plain_words(query)
    found = [
        one
        for one in ledger.board()
        if keys & set(one.ids) or (title and plain_words(one.title or "") == title)
    ]
    return _awaited(found[0]) if len(found) == 1 else None


def search_awaited(ledger: Ledger, query: str) -> list[Awaited]:
    """The first few papers on the board that hold every word."""
    words, found = plain_words(query), []
    for paper in ledger.board() if words else ():
        own = plain_words(" ".join([paper.title or "", *paper.authors, *paper.ids]))
        if all(any(other.startswith(word) for other in own) for word in words):
            found.append(_awaited(paper))
    return found[:_MAX_CANDIDATES]


def require_attempt(ledger: Ledger, query: str, attempt_id: str | None) -> tuple[Paper, Attempt]:
    """By default the attempt that speaks for the paper, or else the newest."""
    match = find_paper(ledger, query)
    if match.is_ambiguous:
        raise RequestError(
            f"that could be several papers; give one id: {', '.join(item.id for item in match.candidates)}"
        )
    if (paper := match.paper) is None:
        raise RequestError(
            "no listed paper has that id or exact title, which is not a verdict; try check_paper"
        )
    wanted = (attempt_id or paper.lead_attempt or paper.attempts[-1].id).lower()
    for attempt in paper.attempts:
        if attempt.id.lower() == wanted:
            return paper, attempt
    raise RequestError(f"{paper.id} has no attempt {attempt_id!r}; check_paper lists its attempts")
