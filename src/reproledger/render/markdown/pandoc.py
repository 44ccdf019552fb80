"""What Quarto and Pandoc add to Markdown: attributes in braces, `:::` divisions, and captions."""

import re
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.common.utils import escapeHtml
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from reproledger.render.markdown.rendering import rendering_of

_ATTRIBUTE = r"""[#.][\w:.-]+|[\w-]+=(?:"[^"]*"|“[^”]*”|'[^']*'|[^\s{}"']+)|-"""
_BRACES = rf"\{{\s*((?:(?:{_ATTRIBUTE})(?:\s+|(?=\}})))+)\}}"
_AT_THE_START, _AT_THE_END = re.compile(_BRACES), re.compile(rf"{_BRACES}\s*$")
_DIVISION = re.compile(rf":{{3,}}\s*(?:{_BRACES}|([\w-]+))?[\s:]*")
_CALLOUTS = ("note", "tip", "important", "warning", "caution")
_TABLE_CAPTION = re.compile(r"(?:[Tt]able)?:\s+")
_TABLE_LABEL = re.compile(r"\{#(tbl|tab)[:-][^{}]*\}$")


def _attributes(text: str) -> dict[str, str]:
    found: dict[str, str] = {}
    for item in re.findall(_ATTRIBUTE, text):
        if item[0] == ".":
            found["class"] = f"{found.get('class', '')} {item[1:]}"
        elif item[0] == "#":
            found["id"] = item[1:]
        elif "=" in item:
            name, _, value = item.partition("=")
            found[name] = value.strip("\"'“”")
    return found


def _is_hidden(attributes: dict[str, str]) -> bool:
    """Quarto can hide a division always, or in some formats. A page is HTML."""
    is_for_pages = (
        attributes.get("when-format", "html").startswith("html") and "unless-format" not in attributes
    )
    return is_for_pages and not {"content-hidden", "hidden"}.isdisjoint(attributes.get("class", "").split())


def _opening_of_division(attributes: dict[str, str]) -> str:
    names = attributes.get("class", "").lower().replace("callout-", "").split()
    kind = next((name for name in names if name in _CALLOUTS), None)
    title = attributes.get("title") or (kind or "").capitalize()
    opening = f'<div id="{escapeHtml(attributes["id"])}"' if "id" in attributes else "<div"
    opening += " hidden" * _is_hidden(attributes)
    opening += f' class="markdown-alert markdown-alert-{kind}">' if kind else ">"
    return opening + (f'<p class="markdown-alert-title">{escapeHtml(title)}</p>' if title else "")


def _division(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """Each fence is a token of its own, since divisions nest without longer fences. The sanitiser closes any left open."""
    start, rendering = state.bMarks[first] + state.tShift[first], rendering_of(state.env)
    found = None if state.is_code_block(first) else _DIVISION.fullmatch(state.src, start, state.eMarks[first])
    if found is None or not (found.lastindex or rendering.open_divisions):
        return False
    if not silent:
        rendering.open_divisions += 1 if found.lastindex else -1
        attributes = _attributes(found[1] or f".{found[2]}")
        if _is_hidden(attributes):
            rendering.note_hidden(rendering.first_line + first, "this division")
        html = _opening_of_division(attributes) if found.lastindex else "</div>"
        token = state.push("ours", "", 0)
        token.map, token.meta, state.line = [first, first + 1], {"html": html}, first + 1
    return True


def _take_last_attributes(inline: Token) -> dict[str, str]:
    last = inline.children[-1] if inline.children else None
    found = _AT_THE_END.search(last.content[-500:]) if last and last.type == "text" else None
    if last is None or found is None or found[1][0] not in "#.-":  # `{n=3}` is part of a heading.
        return {}
    last.content = last.content.removesuffix(found[0]).rstrip()
    inline.content = inline.content.rpartition("{")[0].rstrip()
    return _attributes(found[1])


def _attributes_after_images_and_links(inline: Token) -> None:
    children = inline.children or []
    for token, following in pairwise(children):
        found = _AT_THE_START.match(following.content) if following.type == "text" else None
        if found and token.type in ("image", "link_close"):
            following.content = following.content[found.end() :]
            token.meta = {**token.meta, **_attributes(found[1])}
            if token.type == "image":
                token.attrs |= {name: token.meta[name] for name in ("id", "width") if name in token.meta}
    inline.children = [token for token in children if token.type != "text" or token.content]


def _make_figure(opening: Token, inline: Token, closing: Token) -> None:
    """An image that stands alone is a figure, and its words are the caption."""
    assert inline.children is not None
    (image,) = inline.children
    opening.tag = closing.tag = "figure"
    opening.hidden = closing.hidden = False
    if "id" in image.attrs:
        opening.attrs["id"] = image.attrs.pop("id")
    if caption := image.children:
        inline.children += [Token("ours", "", 0, meta={"html": "<figcaption>"}), *caption]
        inline.children.append(Token("ours", "", 0, meta={"html": "</figcaption>"}))
    if described := image.meta.get("fig-alt"):
        image.children = [Token("text", "", 0, content=described)]


def _is_table_caption(inline: Token) -> bool:
    starts_with_text = bool(inline.children) and (inline.children or [inline])[0].type == "text"
    return bool(
        (starts_with_text and _TABLE_CAPTION.match(inline.content)) or _TABLE_LABEL.search(inline.content)
    )


def _with_table_captions(tokens: list[Token]) -> list[Token]:
    """Move a caption that follows a table, or stands before it, inside that table."""
    kept: list[Token] = []
    table_start, index = 0, 0
    while index < len(tokens):
        token, paragraph = tokens[index], tokens[index : index + 3]
        follows = bool(kept) and kept[-1].type == "table_close" and kept[table_start + 1].tag != "caption"
        precedes = index + 3 < len(tokens) and tokens[index + 3].type == "table_open"
        if token.type != "paragraph_open" or not (follows or precedes) or not _is_table_caption(paragraph[1]):
            table_start = len(kept) if token.type == "table_open" else table_start
            kept.append(token)
            index += 1
            continue
        if not follows:
            table_start, index = len(kept), index + 1
            kept.append(tokens[index + 2])
        opening, inline, closing = paragraph
        opening.tag = closing.tag = "caption"
        opening.hidden = closing.hidden = False
        if inline.children and (marker := _TABLE_CAPTION.match(inline.children[0].content)):
            inline.children[0].content = inline.children[0].content[marker.end() :]
        if label := _take_last_attributes(inline).get("id"):
            kept[table_start].attrs["id"] = label
        kept[table_start + 1 : table_start + 1] = paragraph
        index += 3
    return kept


def _apply(state: StateCore) -> None:
    tokens = state.tokens = _with_table_captions(state.tokens)
    for index, inline in enumerate(tokens):
        if inline.type != "inline" or index == 0:
            continue
        opening = tokens[index - 1]
        _attributes_after_images_and_links(inline)
        if opening.type == "heading_open" and (label := _take_last_attributes(inline).get("id")):
            opening.attrs["id"] = label
        elif opening.tag == "p" and [token.type for token in inline.children or ()] == ["image"]:
            _make_figure(opening, inline, tokens[index + 1])


def pandoc_plugin(parser: MarkdownIt) -> None:
    """Make a parser read attributes, divisions and captions."""
    parser.block.ruler.before(
        "table", "division", _division, {"alt": ["paragraph", "reference", "blockquote", "list"]}
    )
    parser.core.ruler.push("pandoc", _apply)
