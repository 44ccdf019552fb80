"""Arguments that several tools take."""

from typing import Annotated

from pydantic import BeforeValidator, Field


def _none_if_blank(value: object) -> object:
    return None if isinstance(value, str) and value.strip().lower() in ("", "null", "none") else value


MayBeBlank = BeforeValidator(_none_if_blank)
"""Some clients send an empty text, or the word null, for an argument that they leave out."""

PaperQuery = Annotated[
    str,
    Field(
        max_length=1000,
        description="A DOI, arXiv id, link, citation, title or short name, or the ledger's own id.",
    ),
]
AttemptId = Annotated[
    str | None,
    Field(max_length=100, description="An attempt's id. Default: the one that speaks for the paper."),
    MayBeBlank,
]
Page = Annotated[int, Field(ge=1, description="From 1. Use the `next_page` of the last result.")]
