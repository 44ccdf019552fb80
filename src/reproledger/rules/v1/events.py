"""The lines of `log.jsonl`: one canonical event on each, naming the SHA-256 of the line before it.

A line is hashed without its line feed. Readers keep fields and types of event that they do not know.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from reproledger.canonical import SHA256_HEX, canonical_json, parse_canonical, sha256_hex
from reproledger.errors import IntegrityError
from reproledger.rules.v1.event_shapes import Ref
from reproledger.rules.v1.limits import MAX_LOG_BYTES, MAX_LOG_EVENTS

_ENVELOPE = {"seq": int, "time": str, "actor": str, "type": str, "data": dict}


class LogError(IntegrityError):
    """The log breaks its own format. `line` counts from 1."""

    def __init__(self, line: int, reason: str) -> None:
        super().__init__(f"log.jsonl:{line}: {reason}")
        self.line = line
        self.reason = reason


@dataclass(frozen=True)
class Event:
    """One line of an event log, with its hash."""

    seq: int
    time: str
    actor: str
    type: str
    data: dict[str, Any]
    hash: str


def event_line(previous: Event | None, time: str, actor: str, event_type: str, data: dict[str, Any]) -> bytes:
    """Write the next line of a log, with its line feed."""
    link = {"seq": previous.seq + 1, "prev": previous.hash} if previous else {"seq": 0, "prev": None}
    return canonical_json({**link, "time": time, "actor": actor, "type": event_type, "data": data}) + b"\n"


def parse_event(line: bytes, previous: Event | None) -> Event:
    """Read one line, without its line feed, and check that it follows `previous`."""
    seq = previous.seq + 1 if previous else 0
    try:
        fields = parse_canonical(line)
    except ValueError as error:
        why = "its line ends were rewritten to CRLF" if line.endswith(b"\r") else str(error)
        raise LogError(seq + 1, f"not a valid event: {why}") from None
    if type(fields) is not dict or any(type(fields.get(key)) is not kind for key, kind in _ENVELOPE.items()):
        raise LogError(seq + 1, "an event needs seq, time, actor, type, data and prev")
    if fields["seq"] != seq:
        raise LogError(
            seq + 1, f"event {fields['seq']} stands where {seq} belongs: one was dropped, added or moved"
        )
    if fields.get("prev", "") != (previous.hash if previous else None):
        raise LogError(seq + 1, "the chain is broken: `prev` is not the hash of the line before")
    return Event(seq, fields["time"], fields["actor"], fields["type"], fields["data"], sha256_hex(line))


def parse_log(log: bytes) -> list[Event]:
    """Read every event, and check the chain. The head of the log is the last event's hash."""
    count = log.count(b"\n")
    if len(log) > MAX_LOG_BYTES or count > MAX_LOG_EVENTS:
        raise LogError(1, f"a log holds at most {MAX_LOG_EVENTS} events and {MAX_LOG_BYTES >> 20} MiB")
    if not log.endswith(b"\n"):
        raise LogError(count + 1, "the log is cut short: its last line is not complete")
    events: list[Event] = []
    for line in log[:-1].split(b"\n"):
        events.append(parse_event(line, events[-1] if events else None))
    return events


def refs_in(event: Event) -> Iterator[Ref]:
    """Find every piece of evidence that an event refers to, in fields old or new."""
    pending: list[Any] = [event.data]
    while pending:
        value = pending.pop()
        if type(value) is dict and type(value.get("sha256")) is str and type(value.get("bytes")) is int:
            if not SHA256_HEX.fullmatch(value["sha256"]):
                raise LogError(event.seq + 1, "a reference to evidence does not hold a SHA-256 digest")
            yield value  # type: ignore[misc]
            continue
        for item in value.values() if type(value) is dict else value:
            if type(item) is dict or type(item) is list:
                pending.append(item)
