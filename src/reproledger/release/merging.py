"""Say that two paper files are records of one paper, and work out what the next release will make of them."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from reproledger.compiler.attempts import Scope
from reproledger.compiler.ledger import list_papers
from reproledger.compiler.papers import load_paper
from reproledger.compiler.policy import misses_through_pooling
from reproledger.errors import UsageError
from reproledger.folder.document import read_document
from reproledger.folder.layout import PAPERS_FOLDER
from reproledger.folder.reading import text_to_edit, yaml_files
from reproledger.folder.yaml_edits import set_yaml_value
from reproledger.limits import MAX_LOGGED_TEXT_CHARS
from reproledger.model.compiled import PaperListing, Settings
from reproledger.model.fields import printable
from reproledger.model.paper import Paper
from reproledger.model.problems import Problem, RecordError, did_you_mean
from reproledger.model.release_log import ReleaseLog
from reproledger.release.notice_target import Edits
from reproledger.release.pending import policy_hold
from reproledger.release.validation import validate_ledger
from reproledger.rules.v1.standing import Standing
from reproledger.rules.v2.standing import PooledStanding


@dataclass(frozen=True, slots=True)
class MergePreview:
    """Where two papers stand apart, and where they will stand as one. None for one that has no attempt."""

    apart: dict[str, Standing | None]
    merged: Standing | None

    def unlike_claims(self) -> list[str]:
        """List the ids that stand for one claim after the merge, though they were frozen with other published values."""
        questions = self.merged.questions if isinstance(self.merged, PooledStanding) else ()
        claims = [claim for question in questions for claim in (*question.claims, *question.lesser)]
        return sorted(
            {
                claim.claim["id"]
                for claim in claims
                if len({one.judged.claim["published"] for one in claim.results}) > 1
            }
        )


@dataclass(frozen=True, slots=True)
class Records:
    """A ledger's papers, to be judged in other groups than the release log has them in."""

    root: Path
    settings: Settings
    listings: Mapping[str, PaperListing]

    @classmethod
    def read(cls, root: Path, settings: Settings, log: ReleaseLog) -> Self:
        return cls(root, settings, {listing.id: listing for listing in list_papers(root, log, [])})

    def standing(self, papers: Sequence[str], scope: Scope) -> Standing | None:
        """Judge some papers as one, with every record that is already merged into any. None if they have no attempt."""
        named = [self.listings[paper] for paper in papers]
        records = {one.id: one for listing in named for one in (listing, *listing.group)}
        for record in records.values():
            group = tuple(other for other in records.values() if other is not record)
            if compiled := load_paper(self.root, replace(record, group=group), self.settings, scope).compiled:
                return compiled.standing
        return None


def merge_hold(records: Records, papers: Sequence[str], today: datetime.date) -> str | None:
    """Say why the contact policy holds back a merge of these papers, if it would make a miss count that does not in public."""
    known = {
        name for paper in papers for name in misses_through_pooling(records.standing([paper], Scope.RELEASED))
    }
    # What is finished may be released with the merge, or be held.
    finished, released = (
        misses_through_pooling(records.standing(papers, scope)) for scope in (Scope.FINISHED, Scope.RELEASED)
    )
    for name, attempt in (released | finished).items():
        if name not in known and (
            reason := policy_hold(name, attempt.notices, records.settings.site.policy, today)
        ):
            return f"its merge makes a miss in {name} count, so {reason}"
    return None


def merge_papers(root: Path, paper: str, into: str, reason: str) -> tuple[str, MergePreview]:
    """Write `merged_into` into a paper's file, and return its path. If that leaves the ledger wrong, nothing is changed.

    The caller holds the history's lock.
    """
    files, reason = yaml_files(root, PAPERS_FOLDER, []), " ".join(printable(reason).split())
    for name in (paper, into):
        if name not in files:
            raise UsageError(f"there is no paper {name!r}. {did_you_mean(name, files)}".strip())
    if paper == into:
        raise UsageError("a paper cannot be merged into itself")
    if not 0 < len(reason) <= MAX_LOGGED_TEXT_CHARS:
        raise UsageError(f"--reason: give a sentence of at most {MAX_LOGGED_TEXT_CHARS:,} characters")
    file, edits = files[paper], Edits(root)
    if merge := read_document(Paper, root, file).value.merged_into:
        raise UsageError(f"{paper} is already merged into {merge.paper}")
    written = text_to_edit((root / file).read_bytes(), file)
    if (text := set_yaml_value(written, ("merged_into",), {"paper": into, "reason": reason})) is None:
        message = "`merged_into` cannot be added to this file without changing what is there"
        raise RecordError([Problem(file, 1, "yaml", message, "Lay it out with one key on each line.")])
    try:
        edits.write(file, text)
        settings, log, found = validate_ledger(root)
    except BaseException:
        edits.undo()
        raise
    records, joining = (
        Records.read(root, settings, log),
        [one.paper for one in found.ids if one.merged_into == into],
    )
    apart = {name: records.standing([name], Scope.FINISHED) for name in (paper, into)}
    return file, MergePreview(apart, records.standing([into, *joining], Scope.FINISHED))
