"""Highlight fenced code with a few classes, whose colours the theme sets."""

from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING

from markdown_it import MarkdownIt
from markdown_it.common.utils import escapeHtml

from reproledger.limits import MAX_HIGHLIGHTED_CHARS

if TYPE_CHECKING:
    from pygments.lexer import Lexer

_CLASSES: dict[tuple[str, ...], str] = {
    ("Comment",): "hl-comment",
    ("Keyword",): "hl-keyword",
    ("Operator", "Word"): "hl-keyword",
    ("Literal", "String"): "hl-string",
    ("Literal", "Number"): "hl-number",
    ("Name", "Function"): "hl-name",
    ("Name", "Class"): "hl-name",
    ("Name", "Tag"): "hl-name",
    ("Generic", "Prompt"): "hl-comment",
    ("Generic", "Inserted"): "hl-inserted",
    ("Generic", "Deleted"): "hl-deleted",
}


@cache
def _languages() -> frozenset[str]:
    """Without plug-ins: what else is installed must not change a page."""
    from pygments.lexers import get_all_lexers

    return frozenset(alias for _, aliases, _, _ in get_all_lexers(plugins=False) for alias in aliases)


@cache
def _lexer(language: str) -> "Lexer":
    from pygments.lexers import get_lexer_by_name

    return get_lexer_by_name(language, stripnl=False)


@cache
def _class_of(kind: tuple[str, ...]) -> str | None:
    return _CLASSES.get(kind[:2]) or _CLASSES.get(kind[:1])


def _highlighted(code: str, language: str, attributes: str) -> str:
    """Empty where the code is to stay plain."""
    language = language.lower()
    if not language or len(code) > MAX_HIGHLIGHTED_CHARS or language not in _languages():
        return ""
    tokens = list(_lexer(language).get_tokens(code))
    if "".join(text for _, text in tokens) != code:  # A few lexers drop or rewrite what they cannot read.
        return ""
    pieces = []
    for name, run in groupby(tokens, key=lambda token: _class_of(token[0])):
        text = escapeHtml("".join(text for _, text in run))
        pieces.append(f'<span class="{name}">{text}</span>' if name else text)
    return "".join(pieces)


def code_plugin(parser: MarkdownIt) -> None:
    """Make a parser highlight fenced code."""
    parser.options["highlight"] = _highlighted
