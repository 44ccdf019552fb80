"""Signed notes and their verifier keys (c2sp.org/signed-note)."""

from __future__ import annotations

import base64
import hashlib
import re
from dataclasses import dataclass

from reproledger.errors import IntegrityError
from reproledger.limits import MAX_NOTE_BYTES, MAX_NOTE_SIGNATURES
from reproledger.tlog.ed25519 import ed25519_holds

_ED25519_TYPE = b"\x01"
_KEY_NAME = re.compile(r"[^\s+\x00-\x1f\x7f]+")
_SIGNATURE_LINE = re.compile(rf"\u2014 ({_KEY_NAME.pattern}) (\S+)")
_CONTROL_IN_NOTE = re.compile(rb"[\x00-\x09\x0b-\x1f]")


def to_base64(data: bytes) -> str:
    """Encode bytes in padded base64."""
    return base64.b64encode(data).decode()


def from_base64(text: str) -> bytes:
    """Decode base64. Raises ValueError unless the text is the one padded spelling of its bytes."""
    data = base64.b64decode(text, validate=True)
    if to_base64(data) != text:
        raise ValueError("not canonical base64")
    return data


@dataclass(frozen=True)
class VerifierKey:
    """The public half of a log's key. `str()` gives the form that people pass around."""

    name: str
    public: bytes

    @property
    def key_id(self) -> bytes:
        return hashlib.sha256(f"{self.name}\n".encode() + _ED25519_TYPE + self.public).digest()[:4]

    def __str__(self) -> str:
        return f"{self.name}+{self.key_id.hex()}+{to_base64(_ED25519_TYPE + self.public)}"


def parse_verifier_key(text: str) -> VerifierKey:
    """Read a key in the form that people pass around. Raises ValueError."""
    try:
        name, _, encoded = text.strip().split("+", 2)
        key = VerifierKey(name, from_base64(encoded)[1:])
        if _KEY_NAME.fullmatch(name) and len(key.public) == 32 and str(key) == text.strip():
            return key
    except ValueError:
        pass
    raise ValueError("not an Ed25519 verifier key, which reads NAME+8 hex digits+44 characters of base64")


@dataclass(frozen=True)
class NoteSignature:
    """One signature line."""

    name: str
    key_id: bytes
    signature: bytes


@dataclass(frozen=True)
class SignedNote:
    """A text with its signatures. With none, it is written as its text alone."""

    text: bytes
    signatures: tuple[NoteSignature, ...] = ()

    def __bytes__(self) -> bytes:
        lines = "".join(
            f"\u2014 {one.name} {to_base64(one.key_id + one.signature)}\n" for one in self.signatures
        )
        return self.text + (f"\n{lines}".encode() if lines else b"")

    def is_signed_by(self, key: VerifierKey) -> bool:
        """Tell whether a key has signed. Raises IntegrityError if a signature falsely claims to be the key's."""
        claimed = [one for one in self.signatures if (one.name, one.key_id) == (key.name, key.key_id)]
        if not all(ed25519_holds(key.public, one.signature, self.text) for one in claimed):
            raise IntegrityError(f"the signature by {key.name}+{key.key_id.hex()} does not match the text")
        return bool(claimed)


def _parse_signature_line(line: str) -> NoteSignature:
    match = _SIGNATURE_LINE.fullmatch(line)
    if match is None or len(signed := from_base64(match[2])) < 5:
        raise ValueError("not a signature line")
    return NoteSignature(match[1], signed[:4], signed[4:])


def parse_signed_note(data: bytes) -> SignedNote:
    """Read a note, checking its form but not its signatures. Raises IntegrityError."""
    if len(data) > MAX_NOTE_BYTES or not data.endswith(b"\n") or _CONTROL_IN_NOTE.search(data):
        raise IntegrityError("not a note: it must be a short text whose lines all end in a line feed alone")
    try:
        text, gap, block = data.decode().rpartition("\n\n")
        if not gap:
            return SignedNote(data)
        signatures = tuple(_parse_signature_line(line) for line in block[:-1].split("\n"))
    except ValueError:
        raise IntegrityError("not a note: its text or a signature line is malformed") from None
    if len(signatures) > MAX_NOTE_SIGNATURES:
        raise IntegrityError(f"a note holds at most {MAX_NOTE_SIGNATURES} signatures")
    return SignedNote(f"{text}\n".encode(), signatures)
