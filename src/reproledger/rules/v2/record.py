"""What `record.json` gains under rules 2. The docstrings are published as the field reference."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypedDict

from reproledger.rules.v1.record import Outcome, Record

if TYPE_CHECKING:
    from typing import NotRequired

RECORD_FORMAT = 2


class SourceVerdict(TypedDict):
    """One verdict of the register that an attempt was imported from."""

    claim: str | None
    """The claim it concerns; null for the paper as a whole."""
    words: str
    """The register's verdict."""
    outcome: Outcome
    """The outcome that was chosen for those words when the attempt was frozen."""


class Record2(Record):
    """A frozen attempt: every input to the rules, and their results."""

    source_verdicts: NotRequired[list[SourceVerdict]]
    """Rules 2: the register's verdicts, on the paper and on single claims. Empty unless the attempt is imported."""
