"""Find what a paper has that is not yet released, and why some of it must wait."""

import datetime
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from reproledger.compiler.notices import notice_file
from reproledger.compiler.policy import awaits_policy
from reproledger.folder.layout import attempt_folder
from reproledger.formats.leaves import (
    LEAF_VERSION,
    EntryId,
    IdsLeaf,
    Leaf,
    MergeLeaf,
    new_leaf,
    notice_digest,
)
from reproledger.formats.paper_ids import registered_ids
from reproledger.model.compiled import CompiledAttempt, CompiledPaper, PaperListing, Settings
from reproledger.model.dates import first_day
from reproledger.model.paper import Paper
from reproledger.model.problems import Problem
from reproledger.model.site import Policy
from reproledger.rules.v1.members import RECORD_FILE, SUMS_FILE
from reproledger.rules.v1.notices import NoticeState
from reproledger.rules.versions import NEWEST_LABELS, released_label

_DAYS_COVERED = {len("2026"): 366, len("2026-03"): 31}


@dataclass(frozen=True, slots=True)
class PendingEntry:
    """An entry that the next release will append to the release log."""

    leaf: Leaf
    label: str
    """The revision's outcome, or the notice's kind."""
    frozen: dict[str, bytes]
    """A revision's `record.json` and `SHA256SUMS`."""


@dataclass(frozen=True, slots=True)
class HeldAttempt:
    """An attempt or a merge that must wait, and why."""

    id: str
    reason: str


def policy_hold(name: str, notices: NoticeState, policy: Policy, today: datetime.date) -> str | None:
    """Say why the contact policy still holds a finding back, if it does."""
    if not policy.applies or notices.replies:
        return None
    # A date without its day counts from the end of its month or year.
    contacted = [
        first_day(notice["date"]).toordinal() + _DAYS_COVERED.get(len(notice["date"]), 0)
        for notice in notices.contacts
    ]
    if not contacted:
        return f"it is a finding against the paper; tell the authors, then `reproledger notice contacted {name} --reason TEXT`"
    due = datetime.date.fromordinal(min(min(contacted) + policy.wait_days, datetime.date.max.toordinal()))
    return f"the authors have until {due} to reply" if policy.wait_days and today < due else None


def _own_hold(
    name: str, attempt: CompiledAttempt, notices: NoticeState, policy: Policy | None, today: datetime.date
) -> str | None:
    """`policy` is None where it does not apply to the attempt."""
    embargo = attempt.record["declared"]["published_on"]
    if embargo and first_day(embargo) > today:
        return f"`published_on` is {embargo}"
    return policy_hold(name, notices, policy, today) if policy else None


def _changes_an_id(attempt: CompiledAttempt) -> bool:
    return any(notice.source.kind == "id_change" for notice in attempt.notices)


def _holds(
    paper: CompiledPaper, settings: Settings, today: datetime.date, damaged: Collection[str]
) -> dict[str, str]:
    fresh = [attempt for attempt in paper.attempts if not attempt.latest.released]
    notices = {one.id: one.notices for one in paper.standing.attempts}
    everyones = [attempt for record in (paper, *paper.group) for attempt in record.attempts]
    policies = {
        one.id: settings.site.policy for one in fresh if awaits_policy(one, everyones, settings.format.number)
    }
    holds = {
        one.id: why
        for one in fresh
        if (why := _own_hold(f"{paper.id}/{one.id}", one, notices[one.id], policies.get(one.id), today))
    }
    for name in damaged:
        remedy = f"mend it, or release it with `--as-is {paper.id}/{name}`"
        holds.setdefault(name, f"its report would lose an image or some text; {remedy}")
    for attempt in paper.attempts:
        # An id must not reach the log without the notice that accounts for it.
        if attempt.id in holds and not attempt.revisions[0].released and _changes_an_id(attempt):
            holds = {
                one.id: f"{attempt.id} carries the paper's change of id, and must wait" for one in fresh
            } | holds
    cleared = {one.id for one in paper.attempts if one.revisions[0].released}
    # A frozen record must never point at an attempt that readers cannot see.
    waiting = {one.id: one.source.supersedes for one in fresh if one.id not in {*holds, *cleared}}
    while (
        ready := {name for name, target in waiting.items() if not target or target.attempt in cleared}
        - cleared
    ):
        cleared |= ready
    return holds | {
        name: f"it supersedes {target.attempt}, which is not released"
        for name, target in waiting.items()
        if target and name not in cleared
    }


def _leaves(name: EntryId, attempt: CompiledAttempt, is_held: bool, day: str) -> Iterator[PendingEntry]:
    revisions = attempt.revisions[:-1] if is_held else attempt.revisions
    if not revisions:
        return
    latest = revisions[-1]
    if not latest.released:
        frozen = {path: latest.members[path].read() for path in (RECORD_FILE, SUMS_FILE)}
        label = released_label(latest.record)
        yield PendingEntry(new_leaf(name, latest.number, day, latest.digest), label, frozen)
    for notice in attempt.notices:
        if not notice.released and not (is_held and notice.source.kind == "correction"):
            leaf = new_leaf(name._replace(notice=notice.id), latest.number, day, notice_digest(notice.frozen))
            yield PendingEntry(leaf, NEWEST_LABELS.NOTICE_TERMS[notice.source.kind].label, {})


def pending_entries(
    paper: CompiledPaper, settings: Settings, today: datetime.date, damaged: Collection[str]
) -> tuple[list[PendingEntry], list[HeldAttempt]]:
    """List the paper's revisions and notices that can be released today, and the attempts that are held back.

    `damaged` are the attempts whose reports would lose something.
    """
    holds = _holds(paper, settings, today, damaged)
    pending: list[PendingEntry] = []
    for attempt in paper.attempts:
        pending += _leaves(EntryId(paper.id, attempt.id), attempt, attempt.id in holds, today.isoformat())
    return pending, [HeldAttempt(f"{paper.id}/{name}", reason) for name, reason in sorted(holds.items())]


def pending_paper_leaves(listing: PaperListing, paper: Paper, day: str) -> Iterator[IdsLeaf | MergeLeaf]:
    """Make the leaves for a paper's ids and its merge, where the release log does not have them yet."""
    ids = registered_ids(paper.lookup_keys(listing.id))
    if tuple(ids) != listing.logged_ids:
        yield {"v": LEAF_VERSION, "kind": "ids", "id": listing.id, "ids": ids, "date": day}
    if (merge := paper.merged_into) and listing.merge is None:
        yield {
            "v": LEAF_VERSION,
            "kind": "merge",
            "id": listing.id,
            "into": merge.paper,
            "reason": merge.reason,
            "date": day,
        }


def postdated_notices(
    paper: CompiledPaper, pending: Sequence[PendingEntry], today: datetime.date
) -> Iterator[Problem]:
    """Find the notices that a release made today would log before the day that they name."""
    names = {entry.leaf["id"] for entry in pending}
    for attempt in paper.attempts:
        for notice in attempt.notices:
            if f"{paper.id}/{attempt.id}/{notice.id}" in names and first_day(notice.source.date) > today:
                file = f"{attempt_folder(paper.id, attempt.id)}/{notice_file(notice.id)}"
                message = f"this notice is dated {notice.source.date}, and a release today is dated {today}"
                problem = Problem(file, 1, "bad-notice", message, "Mend its date, or release on that day.")
                yield replace(problem, severity="warning") if attempt.record["rules"] == 1 else problem
