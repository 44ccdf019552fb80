from typing import Annotated

from pydantic import Field

from reproledger_mcp import guidance
from reproledger_mcp.errors import RequestError
from reproledger_mcp.finding import find_awaited
from reproledger_mcp.ledger import Ledger
from reproledger_mcp.resolver.bibliography import split_references
from reproledger_mcp.resolver.exports import UnreadableError
from reproledger_mcp.results import CheckedReference, CheckedReferences

_MAX_REFERENCES = 500
_MAX_CHARS = 2_000_000


def _references_in(text: str) -> list[str]:
    if len(text) > _MAX_CHARS:
        raise RequestError(f"the text has over {_MAX_CHARS:,} characters; send it in parts")
    try:
        references = split_references(text)
    except UnreadableError as error:
        raise RequestError(str(error)) from None
    if not references:
        raise RequestError("there is no reference in this text")
    if len(references) > _MAX_REFERENCES:
        raise RequestError(
            f"that is {len(references):,} references; send at most {_MAX_REFERENCES} at a time"
        )
    return references


def check_references(
    ledger: Ledger,
    text: Annotated[
        str, Field(description="A pasted bibliography, BibTeX, RIS, CSL JSON or ids. Up to 500.")
    ],
) -> CheckedReferences:
    """Which of these references have a report? Each comes back as listed, possible or not_listed."""
    references = _references_in(text)
    catalogue, board = ledger.catalogue(), ledger.board()
    checked, listed = [], {}
    for reference in references:
        found, entries = catalogue.find(reference)
        paper = entries[0].answer() if entries else None
        if paper and found.status == "listed":
            listed[paper.id] = paper
        checked.append(
            CheckedReference(
                text=" ".join(reference.split()),
                status=found.status,
                paper=paper.id if paper else None,
                title=paper.title if paper else None,
                reason=guidance.REASONS[found.reason],
                awaited=None if found.status == "listed" else find_awaited(board, reference, None),
            )
        )
    return CheckedReferences(
        guidance=f"{guidance.REFERENCES} {guidance.QUOTING}", references=checked, papers=list(listed.values())
    )
