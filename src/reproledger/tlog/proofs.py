"""A proof file shows, offline, that one entry is in a checkpoint (c2sp.org/tlog-proof)."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from reproledger.errors import IntegrityError
from reproledger.tlog.checkpoints import BASE64_HASH, LOG_NUMBER, Checkpoint, parse_checkpoint
from reproledger.tlog.notes import from_base64, to_base64
from reproledger.tlog.tree import check_inclusion

_PROOF_HEADER = "c2sp.org/tlog-proof@v1"
_PROOF_LINES = re.compile(
    rf"{re.escape(_PROOF_HEADER)}\n(?:extra (\S+)\n)?index ({LOG_NUMBER})((?:\n{BASE64_HASH}){{0,63}})"
)


@dataclass(frozen=True)
class InclusionProof:
    """The way from one entry to a checkpoint. `bytes(proof)` is the file."""

    index: int
    hashes: Sequence[bytes]
    checkpoint: Checkpoint
    extra: bytes = b""
    """A ledger puts the entry here. It is a mere claim until `check(extra)` has passed."""

    def __bytes__(self) -> bytes:
        extra = [f"extra {to_base64(self.extra)}"] if self.extra else []
        lines = [_PROOF_HEADER, *extra, f"index {self.index}", *map(to_base64, self.hashes)]
        return "\n".join(lines).encode() + b"\n\n" + bytes(self.checkpoint.note)

    def check(self, entry: bytes) -> None:
        """Raise IntegrityError unless the proof leads from this entry to its checkpoint, whoever signed that."""
        check_inclusion(entry, self.index, self.checkpoint.size, self.hashes, self.checkpoint.root)


def parse_inclusion_proof(data: bytes) -> InclusionProof:
    """Read a proof file. Raises IntegrityError."""
    head, _, checkpoint = data.partition(b"\n\n")
    try:
        if match := _PROOF_LINES.fullmatch(head.decode()):
            hashes = [from_base64(line) for line in match[3].split()]
            return InclusionProof(
                int(match[2]), hashes, parse_checkpoint(checkpoint), from_base64(match[1] or "")
            )
    except ValueError:
        pass
    raise IntegrityError(f"not a proof in the format {_PROOF_HEADER}")
