"""`wanted.json`: the papers that are wanted, claimed or under way. The docstrings are published as the field reference."""

from __future__ import annotations

from typing import Literal, TypedDict

from reproledger.formats.log_state import LoggedRegistration
from reproledger.formats.rows import ActorRow
from reproledger.formats.site_files import Versioned
from reproledger.shapes import PartialDate

BoardState = Literal["wanted", "claimed", "under_way"]


class ClaimantRow(ActorRow):
    """Someone who has claimed a paper."""

    due: PartialDate | None
    """When they expect to register or to report."""


class OpenRegistrationRow(TypedDict):
    """A plan that is released, and whose result is not."""

    attempt: str
    """The attempt's id."""
    registered_on: PartialDate
    """The day on which the plan was released."""
    due: PartialDate | None
    """When the result is expected."""
    by: list[ActorRow]
    """Who is running it."""
    url: str
    """The registration's page."""


class WantedPaperRow(TypedDict):
    """A paper on the board. That is never a verdict."""

    id: str
    """The paper's permanent id in this ledger."""
    title: str | None
    """The title, as plain text."""
    authors: list[str]
    """The paper's authors, in order."""
    year: int | None
    """The year of publication."""
    ids: list[str]
    """Every normalised id by which it is found."""
    state: BoardState
    """`under_way` with an open registration; else `claimed` if someone has claimed it; else `wanted`."""
    text: str
    """The state in a sentence. It may be reworded."""
    why: str | None
    """Why it is wanted."""
    claimed_by: list[ClaimantRow]
    """Those who have claimed it, and have neither registered nor reported yet."""
    registrations: list[OpenRegistrationRow]
    """The open registrations, oldest first."""
    url: str
    """Its place on the board."""
    report_url: str | None
    """The paper's page, if earlier attempts have given it one."""


class BoardFile(Versioned):
    """The papers that are wanted, claimed or under way."""

    papers: list[WantedPaperRow]
    """In order of id."""


def registration_answer(registration: LoggedRegistration) -> str:
    """Say what became of a registration. `verify` holds its page to this sentence."""
    if abandonment := registration.abandonment:
        results = (
            "Results had been recorded, and were not released"
            if abandonment["had_results"]
            else "No result was released"
        )
        return f"This attempt was abandoned. {results}. The reason given: {abandonment['reason']}"
    if registration.result:
        return "The result of this attempt has been released."
    return "This attempt is under way. No result has been released, so it says nothing about the paper yet."
