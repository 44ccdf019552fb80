"""What a release log says, up to some entry, of the ledger's format, its papers' ids and their merges."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from reproledger.formats.leaves import LedgerLeaf, MergeLeaf


class LoggedIds(NamedTuple):
    """A paper's DOIs and arXiv ids, from one entry of the log on."""

    entry: int
    ids: tuple[str, ...]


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

    def add(self, index: int, leaf: LedgerLeaf) -> None:
        """Take the next leaf that is about no attempt. Raises ValueError if it cannot follow those before it."""
        if leaf["kind"] == "format":
            if leaf["format"] <= self.format:
                raise ValueError("a ledger's format can only rise")
            self.format = leaf["format"]
        elif self.format < 2:
            raise ValueError("ids and merges are logged only in format 2")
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
