from typing import Annotated, Literal

from pydantic import Field

from reproledger_mcp import guidance
from reproledger_mcp.finding import search_awaited
from reproledger_mcp.ledger import Ledger
from reproledger_mcp.paging import page_after, page_of
from reproledger_mcp.resolver.ids import standard_id
from reproledger_mcp.resolver.words import words_of
from reproledger_mcp.results import Found
from reproledger_mcp.tools.arguments import MayBeBlank, Page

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
Assurance = Literal["external", "reported", "handed_in", "legacy", "sealed", "anchored"]


def search_reports(
    ledger: Ledger,
    query: Annotated[
        str,
        Field(
            max_length=300,
            description="Words of the title, authors, venue or claims, or an id. Empty lists all.",
        ),
    ] = "",
    outcome: Annotated[Outcome | None, MayBeBlank] = None,
    assurance: Annotated[Assurance | None, MayBeBlank] = None,
    basis: Annotated[Literal["computed", "imported"] | None, MayBeBlank] = None,
    field: Annotated[
        str | None, Field(max_length=200, description="The field of research, in full."), MayBeBlank
    ] = None,
    year: Annotated[int | None, Field(description="The paper's year of publication."), MayBeBlank] = None,
    collection: Annotated[
        str | None, Field(max_length=100, description="A campaign's or benchmark's id."), MayBeBlank
    ] = None,
    page: Page = 1,
    page_size: Annotated[int, Field(ge=1, le=20)] = 10,
    question: Annotated[
        Literal["reproduction", "replication"] | None,
        Field(
            description="The question that `outcome` answers. Only a ledger in format 2 keeps the two apart."
        ),
        MayBeBlank,
    ] = None,
) -> Found:
    """Find papers that have reports, by words and filters. Accents and small typos are forgiven.
    For one known paper, use check_paper."""
    filters = {
        "outcome": outcome,
        "assurance": assurance,
        "question": question,
        "basis": basis,
        "field": field,
        "year": year,
        "collection": collection,
    }
    catalogue = ledger.catalogue()
    found, entries = catalogue.find(query) if query.strip() else (None, catalogue.entries)
    if not entries and (start := standard_id(query)):
        entries = catalogue.with_id_begun(start)
    entries = [entry for entry in entries if entry.passes(filters)]
    awaited = search_awaited(ledger, standard_id(query) or query) if page == 1 else []
    is_exact = found is None or found.exact
    if entries:
        advice = [guidance.QUOTING] if is_exact else [guidance.NEAR, guidance.QUOTING]
    else:
        advice = [guidance.REASONS["address"] if found and found.reason == "address" else guidance.NO_MATCH]
    return Found(
        guidance=" ".join([*advice, guidance.AWAITED] if awaited else advice),
        awaited=awaited,
        total=len(entries),
        searched_for=" ".join(found.words or words_of(query)) if found else "",
        exact=is_exact,
        papers=[entry.answer() for entry in page_of(entries, page, page_size)],
        page=page,
        next_page=page_after(page, (len(entries), page_size)),
    )
