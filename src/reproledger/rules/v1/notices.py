"""The kinds of notice, and the state that an attempt's notices lead to when they are taken oldest first."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace

from reproledger.rules.v1.record import NoticeData


@dataclass(frozen=True)
class NoticeState:
    """What the notices so far have done to an attempt."""

    withdrawal: NoticeData | None = None
    """The withdrawal in force."""
    was_ever_withdrawn: bool = False
    open_disputes: tuple[NoticeData, ...] = ()
    ever_disputed: frozenset[str | None] = frozenset()
    """The claims of all disputes, open or not. None stands for the attempt as a whole."""
    contacts: tuple[NoticeData, ...] = ()
    replies: tuple[NoticeData, ...] = ()
    redactions: tuple[NoticeData, ...] = ()

    @property
    def authors_know(self) -> bool:
        return bool(self.contacts or self.replies)


@dataclass(frozen=True)
class NoticeRule:
    """All that one kind of notice does."""

    label: str
    means: str
    effect: Callable[[NoticeState, NoticeData], NoticeState] = lambda state, notice: state
    refusal: Callable[[NoticeState, NoticeData], str | None] = lambda state, notice: None
    """Says why the notice makes no sense in this state, if it does not."""


def _after_dispute(state: NoticeState, notice: NoticeData) -> NoticeState:
    claims = state.ever_disputed | {notice.get("claim")}
    return replace(state, open_disputes=(*state.open_disputes, notice), ever_disputed=claims)


def _after_resolution(state: NoticeState, notice: NoticeData) -> NoticeState:
    """A resolution that names no claim settles every dispute."""
    claim = notice.get("claim")
    still_open = tuple(dispute for dispute in state.open_disputes if claim and dispute.get("claim") != claim)
    return replace(state, open_disputes=still_open)


def _resolution_refusal(state: NoticeState, notice: NoticeData) -> str | None:
    claim = notice.get("claim")
    was_disputed = claim in state.ever_disputed if claim else state.ever_disputed
    return None if was_disputed else "there is no such dispute to resolve"


NOTICE_KINDS: Mapping[str, NoticeRule] = {
    "contacted": NoticeRule(
        "Authors contacted",
        "The paper's authors were told of the attempt.",
        effect=lambda state, notice: replace(state, contacts=(*state.contacts, notice)),
    ),
    "reply": NoticeRule(
        "Authors' reply",
        "The paper's authors answered. A reply never changes a verdict.",
        effect=lambda state, notice: replace(state, replies=(*state.replies, notice)),
    ),
    "dispute": NoticeRule("Dispute", "Someone contests the attempt or one of its claims.", _after_dispute),
    "resolution": NoticeRule("Resolution", "A dispute was settled.", _after_resolution, _resolution_refusal),
    "withdrawal": NoticeRule(
        "Withdrawal",
        "The attempt no longer counts. It stays readable at its address.",
        effect=lambda state, notice: replace(state, withdrawal=notice, was_ever_withdrawn=True),
        refusal=lambda state, notice: "the attempt is already withdrawn" if state.withdrawal else None,
    ),
    "reinstatement": NoticeRule(
        "Reinstatement",
        "A withdrawn attempt counts again.",
        effect=lambda state, notice: replace(state, withdrawal=None),
        refusal=lambda state, notice: None if state.withdrawal else "the attempt is not withdrawn",
    ),
    # A correction acts through the revision that it makes.
    "correction": NoticeRule(
        "Correction", "A new revision, recomputed under the same rules. The old one is kept."
    ),
    "redaction": NoticeRule(
        "Redaction",
        "A file left every bundle. Its digest and the verdict stay.",
        effect=lambda state, notice: replace(state, redactions=(*state.redactions, notice)),
    ),
}


def state_after(notices: Iterable[NoticeData], kinds: Mapping[str, NoticeRule]) -> NoticeState:
    """Apply an attempt's notices, oldest first."""
    state = NoticeState()
    for notice in notices:
        state = kinds[notice["kind"]].effect(state, notice)
    return state
