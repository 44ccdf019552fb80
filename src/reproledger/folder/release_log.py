"""Read and write `ledger/log/`.

A release changes several files, so it first writes them all into one journal. From that moment readers
see the release as made, whether or not the files have been put in their places.
"""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from reproledger.folder.document import Document
from reproledger.folder.layout import LOG_FOLDER
from reproledger.folder.reading import decode_text, require_inside, walk_files
from reproledger.folder.transactions import Transaction, replace_file
from reproledger.model.conflicts import conflict_in
from reproledger.model.problems import Problem, RecordError
from reproledger.model.release_log import (
    CHECKPOINT_NAME,
    ID_ORIGIN_PREFIX,
    LogFileError,
    ReleaseLog,
    parse_release_log,
)
from reproledger.model.site import Site

_JOURNAL_NAME = "journal.json"
_JOURNALLED_NAME = re.compile(
    r"leaves\.jsonl|keys\.json|checkpoint|checkpoints/[0-9]+|registrations/[0-9]+\.json"
)


def _refusal(name: str, reason: str, line: int = 1) -> RecordError:
    remedy = f"Only `reproledger release` writes the release log: restore {LOG_FOLDER}/ from git."
    return RecordError([Problem(f"{LOG_FOLDER}/{name}", line, "release-log", reason, remedy)])


def _journalled(journal: bytes) -> dict[str, bytes]:
    try:
        files = {name: text.encode() for name, text in json.loads(journal).items()}
        if all(map(_JOURNALLED_NAME.fullmatch, files)):
            return files
    except (ValueError, AttributeError, RecursionError):
        pass
    raise _refusal(_JOURNAL_NAME, "this is not the journal of a release")


def read_log_files(root: Path) -> dict[str, bytes]:
    """Read the log's files by name, as they are once any journal is put in place."""
    require_inside(root, LOG_FOLDER)
    files = {name: Path(entry.path).read_bytes() for name, entry in walk_files(root, LOG_FOLDER)}
    journal = files.pop(_JOURNAL_NAME, None)
    return files if journal is None else dict(sorted((files | _journalled(journal)).items()))


def read_release_log(root: Path) -> ReleaseLog:
    """Read the release log. Raises RecordError if the leaves, checkpoints and signatures do not all agree."""
    files = read_log_files(root)
    try:
        return parse_release_log(files)
    except LogFileError as error:
        if conflict := conflict_in(decode_text(files.get(error.name, b"")), error.name):
            raise _refusal(
                error.name, f"{conflict.message}, so two branches have each made a release", conflict.line
            ) from None
        raise _refusal(error.name, error.reason, error.line) from None


def commit_log_files(edits: Transaction, files: Mapping[str, bytes]) -> None:
    """Write the journal: the one step that makes a release. `settle_log_files` must have run since the last one."""
    journal = json.dumps({name: content.decode() for name, content in files.items()})
    edits.write_last(f"{LOG_FOLDER}/{_JOURNAL_NAME}", journal.encode())


def settle_log_files(root: Path) -> None:
    """Put a journal's files in their places. Safe to repeat, and to interrupt."""
    journal = root / LOG_FOLDER / _JOURNAL_NAME
    if journal.exists():
        for name, content in _journalled(journal.read_bytes()).items():
            replace_file(root, root / LOG_FOLDER / name, content)
        journal.unlink()


def changed_ledger_id(root: Path, site: Document[Site]) -> Iterator[Problem]:
    """Report a `ledger_id` that differs from the one the log bears. The ids of feed entries are made from it."""
    file = root / LOG_FOLDER / CHECKPOINT_NAME
    origin = file.read_bytes().partition(b"\n")[0].decode(errors="replace") if file.is_file() else ""
    released_as = origin.removeprefix(ID_ORIGIN_PREFIX)
    if released_as not in (origin, site.value.ledger_id):
        message = f"`ledger_id` was {released_as!r} when the ledger was first released"
        yield site.problem(("ledger_id",), "released-changed", message, "Put it back: it is permanent.")
