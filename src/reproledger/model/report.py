"""An attempt's report, as the pieces of text that its page renders, whichever files they come from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from reproledger.formats.bundle import Member
from reproledger.model.markdown_text import without_comments


class Place(NamedTuple):
    """A line of one of the report's files."""

    file: str
    """Its path in the bundle."""
    line: int
    cell: int | None = None
    """In a notebook, the number of the cell, from 1. `line` is then where that cell stands in the file."""

    def down(self, lines: int) -> "Place":
        """Give the place of a later line of the same text."""
        return self if self.cell else self._replace(line=self.line + lines)


NOWHERE = Place("", 1)


class Piece(NamedTuple):
    """Text that is parsed on its own, so that a fence left open in one cell cannot swallow the next."""

    text: str
    place: Place = NOWHERE
    kind: Literal["markdown", "html"] = "markdown"


class Loss(NamedTuple):
    """Something in a report that its page leaves out, or shows otherwise than it was meant."""

    place: Place
    code: str
    message: str
    remedy: str


@dataclass(frozen=True, slots=True)
class Report:
    """All of an attempt's report that is there and not redacted."""

    pieces: tuple[Piece, ...] = ()
    """With live values filled in."""
    allows_html: bool = False
    """Whether it is in the dialect of rules 2."""
    bibliographies: tuple[Piece, ...] = ()
    images: Mapping[str, Member] = field(default_factory=dict)
    """Those inside a notebook, by the names that its pieces give them."""
    pdf: Member | None = None
    losses: tuple[Loss, ...] = ()
    """Those that were found in reading it. Rendering finds more."""

    @property
    def markdown(self) -> str:
        """The whole text, for readers of Markdown. As on the page, it has no comments where HTML is allowed."""
        texts = (without_comments(piece.text) if self.allows_html else piece.text for piece in self.pieces)
        return "\n\n".join(texts)
