"""`notices/<notice>.yaml`: a dated change to, or word on, an attempt."""

from typing import Annotated, Self, cast

from pydantic import Field, model_validator

from reproledger.model.fields import Date, InputModel, Keyword, Line, Prose, Slug, WebAddress, one_of
from reproledger.model.people import ActorEntry
from reproledger.rules.v1.members import UNREDACTABLE_FILES
from reproledger.rules.v1.record import CorrectionData, NoticeData
from reproledger.rules.versions import NEWEST_RULES


class Notice(InputModel):
    """A notice. The file's name is its permanent id."""

    kind: Annotated[str, one_of(NEWEST_RULES.edition.notice_kinds), Keyword]
    """The kind of notice."""
    date: Date
    """When it happened."""
    reason: Line
    """Why, in a sentence."""
    by: ActorEntry | None = None
    """Who speaks. Only the id is frozen."""
    text: Prose | None = None
    """The full words of a reply or a dispute, as Markdown."""
    url: WebAddress | None = None
    """Where it can be read elsewhere."""
    claim: Slug | None = None
    """The claim it concerns."""
    field: Line | None = None
    """`correction`: the claim's field that was wrong."""
    old: Line | None = None
    """`correction`: what the field said. `id_change`: the DOI or arXiv id that the paper no longer has."""
    new: Line | None = None
    """`correction`: what it should say. `id_change`: the id that the paper takes over from another."""
    file: str | None = None
    """`redaction`: the file that leaves every bundle."""
    sha256: Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")] | None = None
    """`redaction`: that file's digest. Every copy of it goes."""

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        change = self.old or self.new
        if self.kind == "id_change":
            if self.field or self.claim or not change:
                raise ValueError("a change of id has `old`, `new` or both, and no `claim` or `field`")
        elif (self.field or change) and not (
            self.kind == "correction" and self.claim and self.field and change
        ):
            raise ValueError("`field`, `old` and `new` go together, in a correction that names a `claim`")
        if self.field == "source" and self.new not in ("primary", "secondary"):
            raise ValueError("a claim's `source` is primary or secondary")
        if self.field and self.old == self.new:
            raise ValueError("`old` and `new` are the same, so nothing is corrected")
        if not (self.kind == "redaction") == bool(self.file) == bool(self.sha256):
            raise ValueError("a redaction, and no other notice, names a `file` and its `sha256`")
        if self.file in UNREDACTABLE_FILES:
            raise ValueError(f"{self.file} cannot be redacted: the verdict could no longer be checked at all")
        return self

    def frozen(self, paper: str, attempt: str, notice_id: str) -> NoticeData:
        """Give the notice as it is hashed into the release log."""
        fields = self.model_dump(exclude_none=True) | ({"by": self.by.id} if self.by else {})
        return cast(NoticeData, {"paper": paper, "attempt": attempt, "id": notice_id, **fields})

    def as_correction(self, notice_id: str) -> CorrectionData:
        """Give the change that a correction makes, as a record lists it."""
        return {
            "notice": notice_id,
            "claim": self.claim,
            "field": self.field,
            "old": self.old,
            "new": self.new,
        }
