"""`notices/<notice>.yaml`: a dated change to, or word on, an attempt."""

from typing import Annotated, Self, cast

from pydantic import Field, model_validator

from reproledger.limits import MAX_LOGGED_TEXT_CHARS
from reproledger.model.fields import Date, InputModel, Keyword, Line, Prose, Slug, WebAddress, one_of
from reproledger.model.people import ActorEntry
from reproledger.rules.v1.members import UNREDACTABLE_FILES
from reproledger.rules.v1.record import CorrectionData
from reproledger.rules.v2.corrections import CREDIT_FIELDS
from reproledger.rules.v2.notices import text_digest
from reproledger.rules.v2.record import NoticeData2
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
    text_sha256: Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")] | None = None
    """What a redaction leaves in place of `text`."""
    url: WebAddress | None = None
    """Where it can be read elsewhere."""
    claim: Slug | None = None
    """The claim it concerns."""
    field: Line | None = None
    """`correction`: the claim's field that was wrong, or `by` or `reviewed_by` to add the actor whose id is `new`."""
    old: Line | None = None
    """`correction`: what the field said. `id_change`: the DOI or arXiv id that the paper no longer has."""
    new: Line | None = None
    """`correction`: what it should say. `id_change`: the id that the paper takes over from another."""
    file: str | None = None
    """`redaction`: the file that leaves every bundle, or the notice that loses its text."""
    sha256: Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")] | None = None
    """`redaction`: the digest of that file or text. Every copy of it goes."""

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        change = self.old or self.new
        if self.kind == "id_change":
            if self.field or self.claim or not change:
                raise ValueError("a change of id has `old`, `new` or both, and no `claim` or `field`")
        elif self.adds_credit:
            if self.old or not self.new:
                raise ValueError(
                    f"a correction of `{self.field}` adds one actor, whose id is `new`, and has no `old`"
                )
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
        if self.text and self.text_sha256:
            raise ValueError("`text_sha256` stands in place of `text`")
        if self.kind == "abandonment" and (
            self.text or self.url or self.claim or len(self.reason) > MAX_LOGGED_TEXT_CHARS
        ):
            raise ValueError(
                f"an abandonment has only a reason, of at most {MAX_LOGGED_TEXT_CHARS:,} characters"
            )
        return self

    @property
    def adds_credit(self) -> bool:
        return self.kind == "correction" and self.claim is None and self.field in CREDIT_FIELDS

    def frozen(self, paper: str, attempt: str, notice_id: str, by_digest: bool) -> NoticeData2:
        """Give the notice as it is published. With `by_digest`, the release log holds its text only by that."""
        fields = self.model_dump(exclude_none=True) | ({"by": self.by.id} if self.by else {})
        if self.text and by_digest:
            fields["text_sha256"] = text_digest(self.text)
        return cast(NoticeData2, {"paper": paper, "attempt": attempt, "id": notice_id, **fields})

    def as_correction(self, notice_id: str) -> CorrectionData:
        """Give the change that a correction makes, as a record lists it."""
        return {
            "notice": notice_id,
            "claim": self.claim,
            "field": self.field,
            "old": self.old,
            "new": self.new,
        }
