"""Say that two paper files are records of one paper, and work out what the next release will make of them."""

import datetime
from dataclasses import dataclass, replace
from pathlib import Path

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
from reproledger.model.site import Policy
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


def preview_merge(root: Path, settings: Settings, log: ReleaseLog, paper: str, into: str) -> MergePreview:
    """Judge two papers apart and together, with all their finished attempts."""
    listings = {listing.id: listing for listing in list_papers(root, log, [])}

    def standing(listing: PaperListing) -> Standing | None:
        compiled = load_paper(root, listing, settings, Scope.FINISHED).compiled
        return compiled.standing if compiled else None

    leader = listings[into]
    merged = standing(replace(leader, group=(*leader.group, listings[paper])))
    return MergePreview({name: standing(listings[name]) for name in (paper, into)}, merged)


def merge_hold(preview: MergePreview, policy: Policy, today: datetime.date) -> str | None:
    """Say why the contact policy holds a merge back, if it would make a miss count that did not before."""
    known = {name for one in preview.apart.values() if one for name in misses_through_pooling(one)}
    for name, attempt in misses_through_pooling(preview.merged).items() if preview.merged else ():
        if name not in known and (reason := policy_hold(name, attempt.notices, policy, today)):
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
        settings, log, _ = validate_ledger(root)
    except BaseException:
        edits.undo()
        raise
    return file, preview_merge(root, settings, log, paper, into)
