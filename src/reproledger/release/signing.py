"""Make and read the private key, sign a checkpoint with it, and account for any change of key."""

import dataclasses
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from reproledger.errors import UsageError
from reproledger.git import enclosing_repository
from reproledger.limits import KIB
from reproledger.tlog.checkpoints import Checkpoint
from reproledger.tlog.keys import KeyPeriod, handover_text
from reproledger.tlog.notes import NoteSignature, SignedNote, VerifierKey

KEY_VARIABLE = "REPROLEDGER_SIGNING_KEY"


@dataclass(frozen=True, slots=True)
class KeyChange:
    """The maintainer's request to sign with another key from here on."""

    reason: str
    old_key: Ed25519PrivateKey | None
    """None if it is lost."""


def verifier_key(private: Ed25519PrivateKey, origin: str) -> VerifierKey:
    """Derive the public key that readers verify with."""
    return VerifierKey(origin, private.public_key().public_bytes_raw())


def signed(note: SignedNote, private: Ed25519PrivateKey, origin: str) -> SignedNote:
    """Return the note with this key's signature beside any others."""
    signature = NoteSignature(origin, verifier_key(private, origin).key_id, private.sign(note.text))
    return SignedNote(note.text, tuple(dict.fromkeys([*note.signatures, signature])))


def _require_outside(file: Path, root: Path | None) -> None:
    """Neither the file nor a link to it may lie where it could be committed or built into the site."""
    home = root and (enclosing_repository(root) or root)
    if home and any(place.is_relative_to(home) for place in (file.resolve(), file.parent.resolve())):
        raise UsageError(f"{file} is inside {home}, where a private key could get published; keep it outside")


def write_new_key(file: Path, root: Path | None) -> Ed25519PrivateKey:
    """Make a key and save it, outside the ledger at `root` if that is known."""
    _require_outside(file, root)
    private = Ed25519PrivateKey.generate()
    pem = private.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    try:
        with open(file, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as stream:
            stream.write(pem)
    except FileExistsError:
        raise UsageError(f"{file} exists, and a key is never overwritten; choose another name") from None
    return private


def _parse_key(pem: bytes, where: object) -> Ed25519PrivateKey:
    try:
        private = serialization.load_pem_private_key(pem, password=None)
    except (ValueError, TypeError, UnsupportedAlgorithm):
        private = None
    if not isinstance(private, Ed25519PrivateKey):
        raise UsageError(
            f"{where} does not hold an unencrypted Ed25519 key in PEM form, as `reproledger keygen` writes"
        )
    return private


def read_key(file: Path, root: Path) -> Ed25519PrivateKey:
    """Read a private key from a file, which must lie outside the repository."""
    if "PRIVATE KEY-----" in str(file):  # An error about the missing file would print the key.
        raise UsageError(f"give the key's file, not its text; the text can go in {KEY_VARIABLE}")
    _require_outside(file, root)
    with open(file, "rb") as stream:
        return _parse_key(stream.read(16 * KIB), file)


def key_from_environment(environment: Mapping[str, str]) -> Ed25519PrivateKey | None:
    """Read the key in the variable, if any. An empty one is none: CI makes that of a secret that is not set."""
    pem = environment.get(KEY_VARIABLE, "").strip()
    return _parse_key(os.fsencode(pem), KEY_VARIABLE) if pem else None


def require_no_key_needed(periods: Sequence[KeyPeriod]) -> None:
    """Refuse an unsigned release if the release log has ever been signed."""
    if periods:
        raise UsageError(
            f"this log is signed, so every release needs its key, {periods[-1].key}: give --key FILE or set {KEY_VARIABLE}. "
            "If it is lost, make another with `reproledger keygen` and add --lost-key --reason TEXT"
        )


def _next_period(
    checkpoint: Checkpoint,
    periods: Sequence[KeyPeriod],
    private: Ed25519PrivateKey,
    change: KeyChange | None,
    day: str,
) -> KeyPeriod:
    origin, key = checkpoint.origin, verifier_key(private, checkpoint.origin)
    if not periods:
        if change:
            raise UsageError("this log has never been signed, so there is no key to change; give --key alone")
        return KeyPeriod(key, checkpoint.size, day)
    if any(period.key == key for period in periods):
        raise UsageError(
            f"this key has been given up, and cannot sign again; the log's key is {periods[-1].key}"
        )
    if change is None:
        raise UsageError(
            f"this is not the log's key, which is {periods[-1].key}. "
            "To change keys, add --reason TEXT and either --old-key FILE or --lost-key"
        )
    if change.old_key and verifier_key(change.old_key, origin) != periods[-1].key:
        raise UsageError(f"--old-key is not the log's key, which is {periods[-1].key}")
    handover = SignedNote(handover_text(key, checkpoint.size, checkpoint.root))
    return KeyPeriod(
        key,
        checkpoint.size,
        day,
        change.reason,
        signed(handover, change.old_key, origin) if change.old_key else None,
    )


def sign_checkpoint(
    checkpoint: Checkpoint,
    periods: Sequence[KeyPeriod],
    private: Ed25519PrivateKey,
    change: KeyChange | None,
    day: str,
) -> tuple[Checkpoint, Sequence[KeyPeriod]]:
    """Sign a checkpoint, and return it with the release log's keys as they are afterwards."""
    note, origin = checkpoint.note, checkpoint.origin
    if not periods or periods[-1].key != verifier_key(private, origin):
        periods = [*periods, _next_period(checkpoint, periods, private, change, day)]
        if change and change.old_key:
            note = signed(note, change.old_key, origin)
    return dataclasses.replace(checkpoint, note=signed(note, private, origin)), periods
