"""A checkpoint states a log's name, size and root (c2sp.org/tlog-checkpoint)."""

from __future__ import annotations

import re
from dataclasses import dataclass

from reproledger.errors import IntegrityError
from reproledger.tlog.notes import SignedNote, from_base64, parse_signed_note, to_base64
from reproledger.tlog.tree import MerkleTree, check_consistency

BASE64_HASH = r"[A-Za-z0-9+/]{42}[AEIMQUYcgkosw048]="
LOG_NUMBER = r"0|[1-9][0-9]{0,18}"
_CHECKPOINT_TEXT = re.compile(rf"([^\n]+)\n({LOG_NUMBER})\n({BASE64_HASH})\n(?:[^\n]+\n)*")


@dataclass(frozen=True)
class Checkpoint:
    """A log's name, size and root, with any signatures on them."""

    origin: str
    size: int
    root: bytes
    note: SignedNote
    """`bytes(note)` is the file. `note.text` is what a key signs and a timestamp covers."""


def unsigned_checkpoint(origin: str, size: int, root: bytes) -> Checkpoint:
    """Make a checkpoint that nobody has signed yet."""
    return Checkpoint(origin, size, root, SignedNote(f"{origin}\n{size}\n{to_base64(root)}\n".encode()))


def parse_checkpoint(data: bytes) -> Checkpoint:
    """Read a checkpoint, checking its form but not its signatures. Raises IntegrityError."""
    note = parse_signed_note(data)
    match = _CHECKPOINT_TEXT.fullmatch(note.text.decode())
    if match is None:
        raise IntegrityError("not a checkpoint, which has three lines: the log's name, its size and its root")
    return Checkpoint(match[1], int(match[2]), from_base64(match[3]), note)


def check_continues(earlier: Checkpoint, origin: str, tree: MerkleTree) -> None:
    """Raises IntegrityError unless the log with this name and tree has only grown since the checkpoint."""
    if earlier.origin != origin:
        raise IntegrityError(f"the checkpoint is of the log {earlier.origin!r}, and this log is {origin!r}")
    proof = tree.prove_consistency(min(earlier.size, tree.size))
    check_consistency(earlier.size, earlier.root, tree.size, tree.root(), proof)
