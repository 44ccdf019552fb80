from reproledger_mcp import guidance
from reproledger_mcp.finding import answer_for, find_awaited, find_paper
from reproledger_mcp.ledger import Ledger
from reproledger_mcp.paging import page_after, page_of
from reproledger_mcp.results import AttemptAnswer, Checked
from reproledger_mcp.tools.arguments import Page, PaperQuery

_ATTEMPTS_PER_PAGE = 5


def check_paper(ledger: Ledger, paper: PaperQuery, page: Page = 1) -> Checked:
    """Does this paper reproduce? Gives the ledger's answer with its qualifiers, its assurance, the address to cite
    and the paper's attempts, or says that the ledger has no report on it, and whether one is under way."""
    match = find_paper(ledger, paper)
    awaited = (
        None if match.is_ambiguous else find_awaited(ledger, paper, match.paper.id if match.paper else None)
    )
    if match.paper is None:
        advice = [] if match.is_ambiguous else [guidance.AWAITED if awaited else guidance.NOT_LISTED]
        is_under_way = awaited is not None and awaited.state == "under_way"
        return Checked(
            status="ambiguous" if match.is_ambiguous else "under_way" if is_under_way else "not_listed",
            awaited=awaited,
            guidance=" ".join(advice + ([guidance.CANDIDATES] if match.candidates else [])),
            candidates=list(match.candidates),
            page=1,
            next_page=None,
        )
    attempts = match.paper.attempts[::-1]
    return Checked(
        status="listed",
        guidance=guidance.QUOTING + ("" if match.matched_by == "id" else f" {guidance.CONFIRM}"),
        matched_by=match.matched_by,
        awaited=awaited,
        paper=answer_for(match.paper),
        attempts=[AttemptAnswer.of(attempt) for attempt in page_of(attempts, page, _ATTEMPTS_PER_PAGE)],
        page=page,
        next_page=page_after(page, (len(attempts), _ATTEMPTS_PER_PAGE)),
    )
