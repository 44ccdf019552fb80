"""The list of a log's keys, and the note by which one key hands over to the next."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass

from reproledger.errors import IntegrityError
from reproledger.tlog.checkpoints import unsigned_checkpoint
from reproledger.tlog.notes import SignedNote, VerifierKey, parse_signed_note, parse_verifier_key
from reproledger.tlog.tree import MerkleTree

_TEXT_OR_NULL = (str, type(None))
_KEY_PERIOD_SHAPE = {
    "key": (str,),
    "size": (int,),
    "date": (str,),
    "reason": _TEXT_OR_NULL,
    "handover": _TEXT_OR_NULL,
}


@dataclass(frozen=True)
class KeyPeriod:
    """A key, and the point from which it signed the log."""

    key: VerifierKey
    size: int
    """The first checkpoint that it signed."""
    date: str
    reason: str | None = None
    """Why the key before it was given up."""
    handover: SignedNote | None = None
    """Signed by the key before it. None for the first key, and after a lost one."""


def handover_text(key: VerifierKey, size: int, root: bytes) -> bytes:
    """Write what an old key signs to name its successor.

    Anyone can add a signature to a checkpoint, so one by both keys would show nothing. No checkpoint reads like this.
    """
    return (
        f"reproledger key handover v1\nto {key}\n".encode()
        + unsigned_checkpoint(key.name, size, root).note.text
    )


def format_key_periods(periods: Sequence[KeyPeriod]) -> bytes:
    """Write `keys.json`."""
    listed = [
        {
            "key": str(period.key),
            "size": period.size,
            "date": period.date,
            "reason": period.reason,
            "handover": period.handover and bytes(period.handover).decode(),
        }
        for period in periods
    ]
    return json.dumps({"keys": listed}, ensure_ascii=False, indent=2).encode() + b"\n"


def parse_key_periods(data: bytes) -> list[KeyPeriod]:
    """Read `keys.json`, oldest key first, checking its form but not the handovers. Raises IntegrityError."""
    try:
        listed = json.loads(data)["keys"]
        if all(isinstance(item[name], kind) for item in listed for name, kind in _KEY_PERIOD_SHAPE.items()):
            return [
                KeyPeriod(
                    parse_verifier_key(item["key"]),
                    item["size"],
                    item["date"],
                    item["reason"],
                    None if item["handover"] is None else parse_signed_note(item["handover"].encode()),
                )
                for item in listed
            ]
    except (ValueError, KeyError, TypeError, RecursionError):
        pass
    raise IntegrityError(f"not a list of `keys`, each with {', '.join(_KEY_PERIOD_SHAPE)}")


def is_handed_over(previous: VerifierKey, period: KeyPeriod, tree: MerkleTree) -> bool:
    """Tell whether a key named its successor. Raises IntegrityError for a false handover, or one from another history."""
    if period.handover is None:
        return False
    if not (
        0 <= period.size <= tree.size
        and period.handover.text == handover_text(period.key, period.size, tree.root(period.size))
        and period.handover.is_signed_by(previous)
    ):
        raise IntegrityError(f"the handover to {period.key} was not signed by the key before it, in this log")
    return True


def follow_handovers(trusted: VerifierKey, periods: Sequence[KeyPeriod], tree: MerkleTree) -> VerifierKey:
    """Find the newest key that an unbroken run of handovers reaches from the trusted one. Raises IntegrityError."""
    for previous, period in zip(periods, periods[1:]):
        if previous.key == trusted and is_handed_over(trusted, period, tree):
            trusted = period.key
    return trusted
