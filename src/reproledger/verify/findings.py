"""What a verification that passed has to say: what it checked, what it leaves to trust, and what it does not prove."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from reproledger.rules.v1.events import refs_in
from reproledger.rules.v1.history import History
from reproledger.rules.v1.members import AUDIT_FILE, LOG_FILE, RUBRIC_FILE
from reproledger.rules.v1.record import NoticeData, Record

GapKind = Literal[
    "redacted", "kept_elsewhere", "judged", "imported", "typed", "audit", "anchor", "unreleased", "unmarked"
]


_HIDDEN_EVIDENCE = ("redacted", "kept_elsewhere")
_EXCEPTIONS = {
    **dict.fromkeys(_HIDDEN_EVIDENCE, "evidence that is not there"),
    "unreleased": "what is not yet released",
    "unmarked": "the answer on some pages",
}
_MOST_GAPS_SHOWN = 50


@dataclass(frozen=True)
class Gap:
    """Something that has to be taken on trust."""

    kind: GapKind
    claim: str | None
    text: str
    attempt: str | None = None
    """Given where a whole site was checked."""


def _one_line(text: str) -> str:
    """So that a stranger's text cannot pose as a line of the report."""
    return " ".join(text.split())


@dataclass
class Findings:
    """The report on a bundle or a site that passed."""

    subject: str
    facts: dict[str, Any] = field(default_factory=dict)
    """For programs."""
    details: list[str] = field(default_factory=list)
    """The same, for people."""
    checked: list[str] = field(default_factory=list)
    not_checkable: list[Gap] = field(default_factory=list)
    not_proved: list[str] = field(default_factory=list)

    @property
    def all_evidence_present(self) -> bool:
        return not any(gap.kind in _HIDDEN_EVIDENCE for gap in self.not_checkable)

    def as_json(self) -> dict[str, Any]:
        """Give the report for programs."""
        return {
            **self.facts,
            "all_evidence_present": self.all_evidence_present,
            "checked": self.checked,
            "not_checkable": list(map(asdict, self.not_checkable)),
            "not_proved": self.not_proved,
        }

    def lines(self) -> Iterator[str]:
        """Give the report for people."""
        exceptions = dict.fromkeys(
            _EXCEPTIONS[gap.kind] for gap in self.not_checkable if gap.kind in _EXCEPTIONS
        )
        yield f"Verified{', except for ' if exceptions else ''}{' and '.join(exceptions)}: {_one_line(self.subject)}"
        yield from (f"  {_one_line(detail)}" for detail in self.details)
        gaps = [f"{gap.attempt}: {gap.text}" if gap.attempt else gap.text for gap in self.not_checkable]
        if len(gaps) > _MOST_GAPS_SHOWN:
            gaps[_MOST_GAPS_SHOWN:] = [f"and {len(gaps) - _MOST_GAPS_SHOWN:,} more, which --json lists"]
        for heading, items in {
            "Checked": self.checked,
            "Not checkable": gaps,
            "Not proved": self.not_proved,
        }.items():
            if items:
                yield from ("", f"{heading}:")
                yield from (f"  - {_one_line(item)}" for item in items)


def _redaction_gaps(digests: Mapping[str, str], redactions: Sequence[NoticeData]) -> Iterator[Gap]:
    notices = {notice["sha256"]: notice for notice in redactions}
    for path, digest in digests.items():
        if notice := notices.get(digest):
            lost = ", so its scores were not recomputed" if path == RUBRIC_FILE else ""
            yield Gap("redacted", None, f"{path} was redacted{lost} ({notice['date']}: {notice['reason']})")


def elsewhere_gaps(history: History) -> Iterator[Gap]:
    """List the evidence that a log keeps at some other address."""
    for event in history.events:
        for url in (ref["url"] for ref in refs_in(event) if "url" in ref):
            yield Gap(
                "kept_elsewhere",
                None,
                f"a file named at {LOG_FILE}:{event.seq + 1} is kept at {url}, which was not fetched",
            )


def gaps_in(
    record: Record, digests: Mapping[str, str], redactions: Sequence[NoticeData], unread: Collection[str]
) -> Iterator[Gap]:
    """List what a bundle leaves to trust. `unread` holds the claims whose values could not be read again."""
    yield from _redaction_gaps(digests, redactions)
    for claim in sorted(unread):
        text = f"the result for {claim} is not checkable: its evidence was redacted, so the log's word is taken for it"
        yield Gap("redacted", claim, text)
    for claim, result in record["results"].items():
        if "judged" in result:
            yield Gap(
                "judged", claim, f"{claim} was judged by {result.get('by')}; an opinion cannot be recomputed"
            )
    if source := record["declared"]["source"]:
        yield Gap("imported", None, f"the verdict is imported from {source['name']}, which was not consulted")
    elif record["log"] is None:
        yield Gap("typed", None, "the results were typed in: there is no log or evidence to read them from")
    if record["audit"]:
        text = f"the audit's score and flags are taken from the record, not from {AUDIT_FILE}: the verifier reads no YAML"
        yield Gap("audit", None, text)
