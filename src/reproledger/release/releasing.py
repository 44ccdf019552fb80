"""Make a release: freeze what is finished, append it to the release log, and sign the checkpoint.

A kill at any point does no harm. `record.json` and `SHA256SUMS` are first staged under `revisions/<n>/`.
A reader looks there only for a digest that the release log names, so they mean nothing until it is written,
and are found wherever they are after that.
"""

import contextlib
import datetime
import functools
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from reproledger.canonical import canonical_json, sha256_hex
from reproledger.errors import FetchError, IntegrityError, UsageError
from reproledger.folder.layout import LOG_FOLDER, REPORTS_FOLDER, REVISIONS_FOLDER, SITE_FILE
from reproledger.folder.release_log import commit_log_files, read_log_files, settle_log_files
from reproledger.folder.transactions import ledger_lock, replace_file, transaction
from reproledger.formats.leaves import LEAF_VERSION, AnyLeaf, EntryId, Leaf, LedgerLeaf, is_about_ledger
from reproledger.git import Repository
from reproledger.model.compiled import Settings
from reproledger.model.problems import Problem, RecordError, errors_among
from reproledger.model.release_log import (
    CHECKPOINT_NAME,
    KEYS_NAME,
    LEAVES_NAME,
    ReleaseLog,
    checkpoint_name,
    parse_release_log,
    registration_name,
    timestamp_name,
)
from reproledger.release.git_checks import files_to_keep, git_problems, lfs_pointers
from reproledger.release.merging import Records, merge_hold
from reproledger.release.pending import HeldAttempt, PendingEntry
from reproledger.release.signing import KeyChange, require_no_key_needed, sign_checkpoint
from reproledger.release.validation import Validation, Wishes, continuity_problems, validate_ledger
from reproledger.rules.v1.members import RECORD_FILE, SUMS_FILE
from reproledger.rules.v1.phrases import counted_noun
from reproledger.tlog.checkpoints import Checkpoint, parse_checkpoint, unsigned_checkpoint
from reproledger.tlog.keys import format_key_periods
from reproledger.tlog.tree import MerkleTree

_FROZEN_FILES = (RECORD_FILE, SUMS_FILE)


@dataclass(frozen=True, slots=True)
class ReleaseRequest:
    """What the maintainer asks of a release."""

    today: datetime.date
    key: Ed25519PrivateKey | None = None
    key_change: KeyChange | None = None
    since: Checkpoint | None = None
    main_branch: str | None = None
    dry_run: bool = False
    as_they_are: Sequence[str] = ()
    """Attempts to release although their reports would lose something, or a file is too large for GitHub."""


@dataclass(frozen=True, slots=True)
class Release:
    """What a release did or, in a dry run, would do."""

    logged: Sequence[LedgerLeaf]
    """The entries that are neither revisions nor notices."""
    log: ReleaseLog
    """As it is afterwards; in a dry run, as it still is."""
    has_new_key: bool
    has_new_timestamp: bool
    found: Validation

    @property
    def pending(self) -> list[PendingEntry]:
        return self.found.pending

    @property
    def held(self) -> list[HeldAttempt]:
        return self.found.held

    @property
    def warnings(self) -> list[Problem]:
        return self.found.problems

    def contents(self) -> Iterator[str]:
        """Name each new entry in a line. Those for papers' ids share one."""
        for item in self.pending:
            revision = f", revision {item.leaf['revision']}" if item.frozen else ""
            yield f"{item.leaf['id']}{revision}: {item.label}"
        for leaf in self.logged:
            if leaf["kind"] == "format":
                yield f"the ledger: format {leaf['format']}"
            elif leaf["kind"] == "merge":
                yield f"{leaf['id']}: merged into {leaf['into']}"
            elif leaf["kind"] != "ids":
                yield f"{leaf['id']}: {leaf['kind'].capitalize()}"
        if with_ids := sum(leaf["kind"] == "ids" for leaf in self.logged):
            yield f"the DOIs and arXiv ids of {counted_noun(with_ids, 'paper')}"


def utc_today() -> datetime.date:
    """Give the day that dates releases and notices."""
    return datetime.datetime.now(datetime.UTC).date()


def _require_main_branch(repository: Repository, named: str | None) -> None:
    main, branch = named or repository.main_branch(), repository.branch()
    if branch != main:
        raise UsageError(
            f"releases are made on the branch {main} only, and this is {branch or 'no branch'}: two branches would fork the log. "
            "Use --dry-run here, or --branch NAME if the main branch has another name"
        )


def _fork_problems(repository: Repository, log: ReleaseLog, origin: str) -> list[Problem]:
    """Find the newest committed checkpoint that the release log no longer continues, and say how it differs."""
    for commit, content in repository.versions_on_branch(f"{LOG_FOLDER}/{CHECKPOINT_NAME}"):
        try:
            earlier = parse_checkpoint(content)
        except IntegrityError:
            continue
        problems = continuity_problems(log, earlier, f"the checkpoint of commit {commit[:10]}")
        if earlier.origin == origin and (errors := [one for one in problems if one.severity == "error"]):
            return errors
    return []


def _revision_folders(root: Path, leaf: Leaf, back: int = 0) -> tuple[Path, Path]:
    folder = root / REPORTS_FOLDER / leaf["id"]
    return folder, folder / REVISIONS_FOLDER / str(leaf["revision"] - back)


def _remove_if_empty(aside: Path) -> None:
    with contextlib.suppress(OSError):
        for partial in aside.glob(".*.tmp"):  # Version 1 could leave these.
            partial.unlink()
        aside.rmdir()
        aside.parent.rmdir()


def _staged_files(revisions: Iterable[PendingEntry]) -> dict[str, bytes]:
    return {
        f"{REPORTS_FOLDER}/{item.leaf['id']}/{REVISIONS_FOLDER}/{item.leaf['revision']}/{name}": content
        for item in revisions
        for name, content in item.frozen.items()
    }


def _settle_frozen_files(root: Path, leaves: Iterable[Leaf]) -> None:
    """Move each attempt's newest to the top of its folder, and those that they replace aside. Safe to repeat."""
    for leaf in {leaf["id"]: leaf for leaf in leaves if leaf["kind"] == "attempt"}.values():
        (folder, aside), (_, earlier) = _revision_folders(root, leaf), _revision_folders(root, leaf, back=1)
        if not aside.is_dir():
            continue
        for name in (name for name in _FROZEN_FILES if (aside / name).exists()):
            if leaf["revision"] > 1 and (folder / name).exists() and not (earlier / name).exists():
                replace_file(root, earlier / name, (folder / name).read_bytes())
            os.replace(aside / name, folder / name)
        _remove_if_empty(aside)


def _new_leaves(
    root: Path, settings: Settings, log: ReleaseLog, found: Validation, today: datetime.date
) -> list[AnyLeaf]:
    """List what this release appends: a new format first, then revisions, notices and plans, then what rests on those."""
    leaves: list[AnyLeaf] = [item.leaf for item in found.pending]
    leaves += (plan.leaf for plan in found.plans)
    if (number := settings.format.number) > log.state.format and (log.leaves or leaves):
        leaves.insert(0, {"v": LEAF_VERSION, "kind": "format", "format": number, "date": today.isoformat()})
    released = {entry.id.paper for entry in log.released} | {
        EntryId.of(item.leaf).paper for item in found.pending
    }
    records = functools.cache(lambda: Records.read(root, settings, log))
    joining: dict[str, list[str]] = defaultdict(list)
    for leaf in found.paper_leaves:
        if leaf["kind"] == "ids":
            leaves += [leaf] if leaf["id"] in released else []
        elif not {leaf["id"], leaf["into"]} <= released:
            found.held.append(
                HeldAttempt(leaf["id"], f"its merge waits until both it and {leaf['into']} are released")
            )
        elif hold := merge_hold(records(), [leaf["into"], *joining[leaf["into"]], leaf["id"]], today):
            found.held.append(hold)
        else:
            joining[leaf["into"]].append(leaf["id"])
            leaves.append(leaf)
    return leaves


def _plan_files(log: ReleaseLog, leaves: Sequence[AnyLeaf], found: Validation) -> dict[str, bytes]:
    plans = {sha256_hex(pending.plan): pending.plan for pending in found.plans}
    return {
        registration_name(entry): plans[leaf["sha256"]]
        for entry, leaf in enumerate(leaves, start=len(log.leaves))
        if leaf["kind"] == "registration"
    }


def _log_files(
    log: ReleaseLog, origin: str, pending: Sequence[AnyLeaf], request: ReleaseRequest
) -> dict[str, bytes]:
    """Make the files of the release log that this release changes."""
    entries, periods = [*log.entries, *map(canonical_json, pending)], log.keys
    checkpoint = (
        unsigned_checkpoint(origin, len(entries), MerkleTree(entries).root()) if pending else log.newest
    )
    if checkpoint and request.key:
        day = request.today.isoformat()
        checkpoint, periods = sign_checkpoint(checkpoint, periods, request.key, request.key_change, day)
    elif pending and not request.dry_run:
        require_no_key_needed(periods)
    if checkpoint is None or checkpoint == log.newest:
        return {}
    return {
        LEAVES_NAME: b"\n".join(entries) + b"\n",
        KEYS_NAME: format_key_periods(periods),
        checkpoint_name(checkpoint.size): bytes(checkpoint.note),
        CHECKPOINT_NAME: bytes(checkpoint.note),
    }


def _write_release(
    root: Path, log: ReleaseLog, pending: Sequence[PendingEntry], files: dict[str, bytes]
) -> ReleaseLog:
    # First, whatever a release that was killed left to tidy up.
    settle_log_files(root)
    _settle_frozen_files(root, (item.leaf for item in log.released))
    if not files:
        return log
    grown = parse_release_log(read_log_files(root) | files)
    revisions = [item for item in pending if item.frozen]
    with transaction(root) as edits:
        edits.write_all(_staged_files(revisions))
        commit_log_files(edits, files)
    try:
        settle_log_files(root)
        _settle_frozen_files(root, (item.leaf for item in revisions))
    except OSError as error:
        raise FetchError(
            f"the release is made, but not tidied up ({error}); run `reproledger release` again"
        ) from None
    return grown


def _timestamp(root: Path, settings: Settings, log: ReleaseLog, warnings: list[Problem]) -> bool:
    """Comes after the release, so that an authority that is down loses nothing."""
    authority, roots, checkpoint = settings.site.timestamping, settings.timestamp_roots, log.newest
    if not authority or not roots or not checkpoint or checkpoint.size in log.timestamps:
        return False
    from reproledger.timestamps import parse_roots, request_timestamp  # Slow to import.

    try:
        token = request_timestamp(authority.url, checkpoint.note.text, parse_roots(roots))
    except FetchError as error:
        remedy = "The release stands, and the next `reproledger release` asks again."
        warnings.append(Problem(SITE_FILE, 1, "no-timestamp", str(error), remedy, "warning"))
        return False
    replace_file(root, root / LOG_FOLDER / timestamp_name(checkpoint.size), token)
    return True


def make_release(root: Path, request: ReleaseRequest) -> Release:
    """Release all that is pending. Writes nothing while the ledger has an error, or if there is nothing new."""
    repository = Repository.around(root)
    if repository and not request.dry_run:
        _require_main_branch(repository, request.main_branch)
    with ledger_lock(root, writes=not request.dry_run):
        wishes = Wishes(request.since, request.today, is_release=True, as_they_are=request.as_they_are)
        settings, log, found = validate_ledger(root, wishes)
        origin, problems = log.origin(settings.site), found.problems
        leaves = _new_leaves(root, settings, log, found, request.today)
        logged = [leaf for leaf in leaves if is_about_ledger(leaf)]
        plans, kept = _plan_files(log, leaves, found), files_to_keep(root, found.pending)
        problems += lfs_pointers(root, kept)
        if repository:
            problems += _fork_problems(repository, log, origin)
        if repository and leaves:
            names = [
                LEAVES_NAME,
                KEYS_NAME,
                CHECKPOINT_NAME,
                checkpoint_name(len(log.leaves) + len(leaves)),
                *plans,
            ]
            problems += dict.fromkeys(
                git_problems(
                    repository, kept, names, [plan.leaf["id"] for plan in found.plans], request.as_they_are
                )
            )
        if errors_among(problems):  # Before anything is signed.
            raise RecordError(problems)
        last = log.leaves[-1]["date"] if log.leaves else ""
        if leaves and last > request.today.isoformat():
            raise UsageError(
                f"the last release is dated {last}, and this machine's clock says {request.today}"
            )
        files = plans | _log_files(log, origin, leaves, request)
        has_new_key = files.get(KEYS_NAME) not in (None, format_key_periods(log.keys))
        if request.dry_run:
            return Release(logged, log, has_new_key, False, found)
        log = _write_release(root, log, found.pending, files)
        has_new_timestamp = _timestamp(root, settings, log, problems)
        return Release(logged, log, has_new_key, has_new_timestamp, found)
