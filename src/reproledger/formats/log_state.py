"""What a release log says, up to some entry, of the ledger's format, its papers' ids, their merges and the registrations."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from reproledger.formats.leaves import AbandonmentLeaf, Leaf, LedgerLeaf, MergeLeaf, RegistrationLeaf


class LoggedIds(NamedTuple):
    """A paper's DOIs and arXiv ids, from one entry of the log on."""

    entry: int
    ids: tuple[str, ...]


RegistrationState = Literal["under_way", "answered", "abandoned"]


class LoggedRegistration(NamedTuple):
    """A registration, and whatever has closed it."""

    entry: int
    leaf: RegistrationLeaf
    result: Leaf | None = None
    abandonment: AbandonmentLeaf | None = None

    @property
    def state(self) -> RegistrationState:
        return "answered" if self.result else "abandoned" if self.abandonment else "under_way"


@dataclass
class LogState:
    """The compiler and the verifier both go through `add`, so neither accepts what the other refuses."""

    format: int = 1
    ids: dict[str, list[LoggedIds]] = field(default_factory=dict)
    """By paper, oldest first."""
    holders: dict[str, set[str]] = field(default_factory=dict)
    """For each id, the papers that have ever had it."""
    merges: dict[str, MergeLeaf] = field(default_factory=dict)
    """By the paper that was merged into another."""
    merged_from: dict[str, list[str]] = field(default_factory=dict)
    """By the paper that leads."""
    registrations: dict[str, LoggedRegistration] = field(default_factory=dict)
    """By `<paper>/<attempt>`."""
    _released: set[str] = field(default_factory=set)

    def add_result(self, leaf: Leaf) -> None:
        """Take the next revision or notice. Raises ValueError if its attempt was abandoned."""
        name = leaf["id"]
        self._released.add(name)
        if registration := self.registrations.get(name):
            if registration.abandonment:
                raise ValueError("an attempt that was abandoned has no result")
            self.registrations[name] = registration._replace(result=registration.result or leaf)

    def add(self, index: int, leaf: LedgerLeaf) -> None:
        """Take the next leaf of any other kind. Raises ValueError if it cannot follow those before it."""
        if leaf["kind"] == "format":
            if leaf["format"] <= self.format:
                raise ValueError("a ledger's format can only rise")
            self.format = leaf["format"]
        elif self.format < 2:
            raise ValueError("ids, merges and registrations are logged only in format 2")
        elif leaf["kind"] == "registration":
            if leaf["id"] in self.registrations or leaf["id"] in self._released:
                raise ValueError("an attempt is registered once, before its result")
            self.registrations[leaf["id"]] = LoggedRegistration(index, leaf)
        elif leaf["kind"] == "abandonment":
            registration = self.registrations.get(leaf["id"])
            if registration is None or registration.state != "under_way":
                raise ValueError("only a registration that is under way can be abandoned")
            self.registrations[leaf["id"]] = registration._replace(abandonment=leaf)
        elif leaf["kind"] == "ids":
            self.ids.setdefault(leaf["id"], []).append(LoggedIds(index, tuple(leaf["ids"])))
            for key in leaf["ids"]:
                self.holders.setdefault(key, set()).add(leaf["id"])
        else:
            paper, into = leaf["id"], leaf["into"]
            if paper == into or self.group_of(paper) or into in self.merges:
                raise ValueError("a paper is merged once, into one that is not merged into any other")
            self.merges[paper] = leaf
            self.merged_from.setdefault(into, []).append(paper)

    def latest_ids(self, paper: str) -> tuple[str, ...]:
        """List the ids that a paper had at the last release."""
        return self.ids[paper][-1].ids if paper in self.ids else ()

    def was_anothers(self, key: str, paper: str) -> bool:
        """Tell whether an id was ever released for a paper other than this one."""
        return bool(self.holders.get(key, set()) - {paper})

    def merged_into(self, paper: str) -> str | None:
        """Name the paper that leads this one, if it was merged into another."""
        return self.merges[paper]["into"] if paper in self.merges else None

    def group_of(self, paper: str) -> list[str]:
        """List the other papers whose attempts count for this one."""
        leader = self.merged_into(paper) or paper
        return [other for other in (leader, *self.merged_from.get(leader, ())) if other != paper]
