"""A paper's answer without its attempts and claims: `index.brief.json`, and `id/<id>.json` for each of its ids.

The site and the verifier both make them here. The docstrings of the shapes are published as the field reference.
"""

from __future__ import annotations

from typing import TypedDict

from reproledger.formats.rows import SCHEMA_VERSION, PaperAnswer, PaperName, PaperRow, first_of_each_code
from reproledger.formats.site_files import PaperBrief
from reproledger.rules.v1.standing import AttemptStanding, Standing
from reproledger.rules.v2.standing import PooledStanding
from reproledger.shapes import PartialDate, narrowed

_MOST_AUTHORS = 20


class AnswerContext(TypedDict):
    """What tells a paper from another, and what its answer rests on."""

    authors: list[str]
    """The paper's authors, in order, up to 20."""
    year: int | None
    """The year of publication."""
    arxiv: str | None
    """The bare arXiv id, without a version."""
    doi: str | None
    """The bare DOI, in lower case."""
    ai_agent: bool
    """Whether an AI agent took part in an attempt that the answer speaks of. If so, say so."""
    registers: list[str]
    """The registers that those attempts were imported from. If there are any, name them."""
    updated_on: PartialDate | None
    """The date of the latest revision or notice under this paper's id."""


class IdAnswer(PaperBrief, AnswerContext):
    """The answer in one fetch, under any of a paper's ids. A paper may be listed without the id that you have."""

    run_by: str | None
    """Who ran the attempts that give the answer, in words. It may be reworded."""


def answering_attempts(standing: Standing) -> list[AttemptStanding]:
    """List the attempts that a paper's answer speaks of. In format 1 it counts every current one."""
    if isinstance(standing, PooledStanding):
        return [attempt for question in standing.questions for attempt in question.attempts]
    return [attempt for attempt in standing.attempts if attempt.status == "current"]


def paper_brief(row: PaperRow) -> PaperBrief:
    """Cut a paper's row down to its answer."""
    return {
        "schema_version": SCHEMA_VERSION,
        **narrowed(row, PaperName),
        **narrowed(row, PaperAnswer),
        "qualifiers": first_of_each_code(row["qualifiers"]),
        "qualifiers_total": len(row["qualifiers"]),
        "attempts_total": len(row["attempts"]),
    }


def answer_context(row: PaperRow, standing: Standing) -> AnswerContext:
    """Gather what an agent needs beside the answer, to quote it for the right paper and with the right credit."""
    declared = [attempt.record["declared"] for attempt in answering_attempts(standing)]
    return {
        "authors": row["authors"][:_MOST_AUTHORS],
        "year": row["year"],
        "arxiv": row["arxiv"],
        "doi": row["doi"],
        "ai_agent": any(actor["kind"] == "agent" for one in declared for actor in one["by"]),
        "registers": sorted({one["source"]["name"] for one in declared if one["source"]}),
        "updated_on": max(attempt["updated_on"] or "" for attempt in row["attempts"]) or None,
    }
