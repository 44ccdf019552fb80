"""Outside timestamps (RFC 3161). What a token covers is checked here; who signed it needs the reader's roots."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Mapping

from reproledger.errors import IntegrityError
from reproledger.formats.bundle import Member
from reproledger.formats.der import der_value_at
from reproledger.limits import MAX_TIMESTAMP_BYTES
from reproledger.rules.v1.assurance import anchor_message
from reproledger.rules.v1.history import History, blaming_malformed
from reproledger.rules.v1.members import LOG_FILE, evidence_path
from reproledger.verify.archive import member_bytes
from reproledger.verify.faults import naming
from reproledger.verify.findings import Gap

Authority = Callable[[bytes, bytes], str]
"""Given a token and its message, the time that a trusted authority vouches for. Raises IntegrityError."""

_SHA2_ARC = bytes.fromhex("6086480165030402")
_IMPRINT_HASHES = {
    _SHA2_ARC + b"\x01": "sha256",
    _SHA2_ARC + b"\x02": "sha384",
    _SHA2_ARC + b"\x03": "sha512",
}
# TimeStampResp, its token, [0], SignedData, encapContentInfo, [0], OCTET STRING, TSTInfo, messageImprint.
_WAY_TO_IMPRINT = (0, 1, 1, 0, 2, 1, 0, 0, 2)


def _content(token: bytes, *way: int) -> bytes:
    found = der_value_at(token, (*_WAY_TO_IMPRINT, *way))
    return token[found.content : found.end]


def _token_covers(token: bytes, message: bytes) -> bool:
    try:
        algorithm = _IMPRINT_HASHES[_content(token, 0, 0)]
        return _content(token, 1) == hashlib.new(algorithm, message).digest()
    except LookupError:
        return False


def check_timestamp(token: bytes, message: bytes, place: str, authority: Authority | None) -> str | None:
    """Check that a token covers a message. Return its time, if an authority vouches for it."""
    if not _token_covers(token, message):
        raise IntegrityError(f"{place}: the token is not a timestamp on what it claims to cover")
    with naming(place):
        return authority(token, message) if authority else None


def check_anchors(
    history: History, members: Mapping[str, Member], authority: Authority | None
) -> tuple[list[str], list[Gap]]:
    """Check each timestamp in an event log. Return what was checked, and what was not."""
    checked, gaps = [], []
    stampable = {event.hash: event for event in history.terms_events}
    for anchor in history.of_type("anchor"):
        place = f"{LOG_FILE}:{anchor.seq + 1}"
        with blaming_malformed([anchor]):
            stamped = stampable.get(anchor.data["event"])
            token = members.get(evidence_path(anchor.data["token"]["sha256"]))
        if stamped is None or stamped.seq > anchor.seq:
            raise IntegrityError(f"{place}: the timestamp names no seal or amendment before it")
        what = f"the timestamp on the plan at {LOG_FILE}:{stamped.seq + 1}"
        if token is None:
            gaps.append(
                Gap("anchor", None, f"{what} is not in the bundle, so nothing shows that it was anchored")
            )
        elif time := check_timestamp(
            member_bytes(token, MAX_TIMESTAMP_BYTES), anchor_message(stamped.hash), place, authority
        ):
            checked.append(f"{what}: an authority under your roots saw it at {time}")
        else:
            checked.append(f"that {what} covers that line")
            advice = "give the roots you trust to `reproledger verify --tsa-roots`"
            gaps.append(Gap("anchor", None, f"{what} was not checked against any authority; {advice}"))
    return checked, gaps
