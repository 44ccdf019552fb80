"""Find what a paper has that is not yet released, and why some of it must wait."""

import datetime
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from reproledger.canonical import canonical_json, sha256_hex
from reproledger.compiler.notices import is_backdated, notice_file
from reproledger.compiler.papers import LoadedPaper
from reproledger.compiler.policy import awaits_policy, awaits_review
from reproledger.folder.layout import attempt_folder
from reproledger.formats.leaves import (
    LEAF_VERSION,
    AbandonmentLeaf,
    EntryId,
    IdsLeaf,
    Leaf,
    MergeLeaf,
    RegistrationLeaf,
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
from reproledger.rules.v1.standing import AttemptStanding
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


class PendingPlan(NamedTuple):
    """A registration or an abandonment that the next release will log."""

    leaf: RegistrationLeaf | AbandonmentLeaf
    plan: bytes = b""
    """What a registration's leaf names by its digest."""


@dataclass(frozen=True, slots=True)
class HeldAttempt:
    """An attempt or a merge that must wait, and why."""

    id: str
    reason: str
    awaits: Literal["contact", "reply", "review", "embargo", "report", "other"] = "other"
    until: datetime.date | None = None
    """The day on which it stops waiting by itself, if there is one."""


def policy_hold(
    name: str, attempt: AttemptStanding, policy: Policy, today: datetime.date
) -> HeldAttempt | None:
    """Say why the contact policy still holds a finding back, if it does."""
    if not policy.applies or attempt.notices.replies:
        return None
    # A date without its day counts from the end of its month or year.
    contacted = [
        first_day(notice["date"]).toordinal() + _DAYS_COVERED.get(len(notice["date"]), 0)
        for notice in attempt.notices.contacts
        if not is_backdated(notice["date"], attempt.record["declared"]["date"])
    ]
    if not contacted:
        has_miss = any(judged.is_fair_miss for judged in attempt.judged.claims.values())
        is_blocked = not has_miss and any(
            judged.verdict == "blocked" for judged in attempt.judged.claims.values()
        )
        what = (
            "it says that the paper's materials prevented a test"
            if is_blocked
            else "it is a finding against the paper"
        )
        return HeldAttempt(
            name,
            f"{what}; tell the authors, then `reproledger notice contacted {name} --reason TEXT`",
            "contact",
        )
    due = datetime.date.fromordinal(min(min(contacted) + policy.wait_days, datetime.date.max.toordinal()))
    if policy.wait_days and today < due:
        return HeldAttempt(name, f"the authors have until {due} to reply", "reply", due)
    return None


def _own_holds(
    paper: CompiledPaper,
    attempt: CompiledAttempt,
    standing: AttemptStanding,
    settings: Settings,
    today: datetime.date,
) -> Iterator[HeldAttempt]:
    name, policy = f"{paper.id}/{attempt.id}", settings.site.policy
    embargo = attempt.record["declared"]["published_on"]
    if embargo and first_day(embargo) > today:
        yield HeldAttempt(name, f"`published_on` is {embargo}", "embargo", first_day(embargo))
    if awaits_review(attempt, policy):
        yield HeldAttempt(name, f"it needs a reviewer: `reproledger credit {name} --reviewer ID`", "review")
    everyones = [one for record in (paper, *paper.group) for one in record.attempts]
    if awaits_policy(attempt, everyones, settings.format.number) and (
        hold := policy_hold(name, standing, policy, today)
    ):
        yield hold


def _changes_an_id(attempt: CompiledAttempt) -> bool:
    return any(notice.source.kind == "id_change" for notice in attempt.notices)


def holds_on(
    paper: CompiledPaper, settings: Settings, today: datetime.date, damaged: Collection[str]
) -> list[HeldAttempt]:
    """List each reason for which one of a paper's attempts must wait. `damaged` are those whose reports would lose something."""
    fresh = [attempt for attempt in paper.attempts if not attempt.latest.released]
    holds: dict[str, list[HeldAttempt]] = {}

    def hold(attempt: str, reason: str, awaits: Literal["report", "other"] = "other") -> None:
        holds.setdefault(attempt, [HeldAttempt(f"{paper.id}/{attempt}", reason, awaits)])

    for attempt, standing in paper.attempts_with_standing():
        if not attempt.latest.released and (
            own := list(_own_holds(paper, attempt, standing, settings, today))
        ):
            holds[attempt.id] = own
    for name in damaged:
        remedy = f"mend it, or release it with `--as-is {paper.id}/{name}`"
        hold(name, f"its report would lose an image or some text; {remedy}", "report")
    for attempt in paper.attempts:
        # An id must not reach the log without the notice that accounts for it.
        if attempt.id in holds and not attempt.revisions[0].released and _changes_an_id(attempt):
            for one in fresh:
                hold(one.id, f"{attempt.id} carries the paper's change of id, and must wait")
    cleared = {one.id for one in paper.attempts if one.revisions[0].released}
    # A frozen record must never point at an attempt that readers cannot see.
    waiting = {one.id: one.source.supersedes for one in fresh if one.id not in {*holds, *cleared}}
    while (
        ready := {name for name, target in waiting.items() if not target or target.attempt in cleared}
        - cleared
    ):
        cleared |= ready
    for name, target in waiting.items():
        if target and name not in cleared:
            hold(name, f"it supersedes {target.attempt}, which is not released")
    return [one for name in sorted(holds) for one in holds[name]]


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


def pending_entries(paper: CompiledPaper, held: Sequence[HeldAttempt], day: str) -> Iterator[PendingEntry]:
    """Make the entries for a paper's revisions and notices that need not wait."""
    for attempt in paper.attempts:
        name = EntryId(paper.id, attempt.id)
        yield from _leaves(name, attempt, any(one.id == str(name) for one in held), day)


def pending_plans(loaded: LoadedPaper, day: str) -> Iterator[PendingPlan]:
    """Make the entries for a paper's new registrations and abandonments."""
    for attempt, data in loaded.to_register.items():
        name, plan = f"{loaded.listing.id}/{attempt}", canonical_json({**data, "date": day})
        yield PendingPlan(
            {"v": LEAF_VERSION, "kind": "registration", "id": name, "sha256": sha256_hex(plan), "date": day},
            plan,
        )
    for attempt, given_up in loaded.to_abandon.items():
        yield PendingPlan(
            {
                "v": LEAF_VERSION,
                "kind": "abandonment",
                "id": f"{loaded.listing.id}/{attempt}",
                "reason": given_up.reason,
                "had_results": given_up.had_results,
                "date": day,
            }
        )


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
