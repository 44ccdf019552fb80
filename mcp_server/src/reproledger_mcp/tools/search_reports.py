from typing import Annotated, Literal

from pydantic import Field

from reproledger_mcp import guidance
from reproledger_mcp.finding import search_awaited
from reproledger_mcp.identifiers import standard_id
from reproledger_mcp.ledger import Ledger
from reproledger_mcp.paging import page_after, page_of
from reproledger_mcp.results import Found
from reproledger_mcp.tools.arguments import Page

Outcome = Literal[
    "reproduced",
    "held_so_far",
    "partially_reproduced",
    "missed_so_far",
    "could_not_reproduce",
    "mixed",
    "could_not_run",
    "not_verified",
    "inconclusive",
    "disqualified",
    "no_verdict",
    "withdrawn",
]
Assurance = Literal["external", "reported", "legacy", "sealed", "anchored"]


def search_reports(
    ledger: Ledger,
    query: Annotated[
        str,
        Field(max_length=300, description="Words of the title, authors or venue, or an id. Empty lists all."),
    ] = "",
    outcome: Outcome | None = None,
    assurance: Assurance | None = None,
    basis: Literal["computed", "imported"] | None = None,
    field: Annotated[str | None, Field(max_length=200, description="The field of research, in full.")] = None,
    year: Annotated[int | None, Field(description="The paper's year of publication.")] = None,
    collection: Annotated[
        str | None, Field(max_length=100, description="A campaign's or benchmark's id.")
    ] = None,
    page: Page = 1,
    page_size: Annotated[int, Field(ge=1, le=20)] = 10,
    question: Annotated[
        Literal["reproduction", "replication"] | None,
        Field(
            description="The question that `outcome` answers. Only a ledger in format 2 keeps the two apart."
        ),
    ] = None,
) -> Found:
    """Find papers that have reports, by words and filters. Every word must match; accents and small typos are
    forgiven. For one known paper, use check_paper."""
    filters = {
        "outcome": outcome,
        "assurance": assurance,
        "question": question,
        "basis": basis,
        "field": field,
        "year": year,
        "collection": collection,
    }
    entries, words = ledger.catalogue().search(standard_id(query) or query, filters)
    awaited = search_awaited(ledger, standard_id(query) or query) if page == 1 else []
    return Found(
        guidance=(guidance.QUOTING if entries else guidance.NO_MATCH)
        + (f" {guidance.AWAITED}" if awaited else ""),
        awaited=awaited,
        total=len(entries),
        searched_for=words,
        papers=[entry.answer() for entry in page_of(entries, page, page_size)],
        page=page,
        next_page=page_after(page, (len(entries), page_size)),
    )
