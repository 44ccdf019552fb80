"""The site's one Markdown dialect: CommonMark with tables, footnotes and maths. Raw HTML is text.

Headings fit under the page's own, and their ids cannot clash. Tables scroll by themselves on a narrow screen.
A page loads nothing from another host, so a remote image becomes a link to it.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.common.utils import escapeHtml
from markdown_it.renderer import RendererHTML
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from markdown_it.utils import EnvType, OptionsDict
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

from reproledger.render.markdown import Resolver
from reproledger.render.markdown.code import code_plugin
from reproledger.render.markdown.maths import maths_plugin

_NOT_IN_SLUG = re.compile(r"\]\([^)]{0,500}\)|[^\w\- ]")
_TABLE_OPENING = '<div class="scroll" tabindex="0" role="group" aria-label="Table">\n<table>\n'
_TABLE_CLOSING = "</table>\n</div>\n"
_ELSEWHERE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//")


@dataclass(frozen=True, slots=True)
class Placement:
    """Where a text stands in the site: the prefix of its ids, its top heading level and its files."""

    prefix: str
    top_heading: int
    resolve: Resolver

    def environment(self) -> dict[str, Any]:
        """Make what markdown-it hands to every rule. Footnotes take their ids from `docId`."""
        return {"placement": self, "docId": self.prefix}

    def element_id(self, name: str) -> str:
        """Make an id that cannot clash: no id of the theme's, and no record's id, holds a colon."""
        return f"{self.prefix}:{name}"


def _slug(heading: str) -> str:
    """As on GitHub, so that a link to `#a-heading` works in both places."""
    return _NOT_IN_SLUG.sub("", heading.lower()).replace(" ", "-") or "section"


def _fit_headings(state: StateCore) -> None:
    placement: Placement = state.env["placement"]
    tokens = state.tokens
    places = [index for index, token in enumerate(tokens) if token.type == "heading_open"]
    # An opening title is no parent to the sections: they would all be a size too small.
    has_title = [index for index in places if tokens[index].tag == "h1" and tokens[index + 1].content] == [0]
    above: list[str] = []
    repeats: dict[str, int] = {}
    for index in places:
        opening, text, closing = tokens[index : index + 3]
        if not text.content:
            opening.type = closing.type = "text"  # An empty heading is left out.
            continue
        above = [tag for tag in above if tag < opening.tag]
        level = min(placement.top_heading + len(above), 6)
        if not (has_title and index == 0):
            above.append(opening.tag)
        name = slug = _slug(text.content)
        while name in repeats:
            repeats[slug] += 1
            name = f"{slug}-{repeats[slug]}"
        repeats[name] = 0
        opening.tag = closing.tag = f"h{level}"
        opening.attrs["id"] = placement.element_id(name)


def _cell_opening(_: object, tokens: Sequence[Token], index: int, *context: object) -> str:
    """Align by class, as inline styles are forbidden. An empty cell heads nothing."""
    token = tokens[index]
    alignment = str(token.attrs.get("style", "")).removeprefix("text-align:")
    aligned = f' class="{alignment}"' if alignment in ("right", "center") else ""
    is_header = token.tag == "th" and tokens[index + 1].content
    return f'<th scope="col"{aligned}>' if is_header else f"<td{aligned}>"


def _header_closing(_: object, tokens: Sequence[Token], index: int, *context: object) -> str:
    return "</th>\n" if tokens[index - 1].content else "</td>\n"


def _link_target(address: str, placement: Placement) -> str | None:
    if _ELSEWHERE.match(address):
        return address
    if address.startswith("#"):
        return f"#{placement.element_id(address[1:].lower())}" if address[1:] else address
    return placement.resolve(address, False)


def _title(token: Token) -> str:
    return f' title="{escapeHtml(str(token.attrs["title"]))}"' if "title" in token.attrs else ""


def _link_opening(_: object, tokens: Sequence[Token], index: int, options: object, env: EnvType) -> str:
    target = _link_target(str(tokens[index].attrs["href"]), env["placement"])
    env.setdefault("open_links", []).append(" [file not published]</span>" if target is None else "</a>")
    if target is None:
        return '<span class="missing">'
    return f'<a href="{escapeHtml(target)}"{_title(tokens[index])}>'


def _link_closing(_: object, tokens: Sequence[Token], index: int, options: object, env: EnvType) -> str:
    return str(env["open_links"].pop())


def _image(
    renderer: RendererHTML, tokens: Sequence[Token], index: int, options: OptionsDict, env: EnvType
) -> str:
    token = tokens[index]
    address = str(token.attrs["src"])
    described = escapeHtml(renderer.renderInlineAsText(token.children, options, env))
    name = described or escapeHtml(address)
    if address.startswith("data:"):  # markdown-it lets only raster images through.
        target: str | None = address
    elif _ELSEWHERE.match(address):
        return name if env.get("open_links") else f'<a href="{escapeHtml(address)}">Image: {name}</a>'
    else:
        target = env["placement"].resolve(address, True)
    if not target:
        return f'<span class="missing">[Image not shown: {name}]</span>'
    return f'<img src="{escapeHtml(target)}" alt="{described}"{_title(token)}>'


@cache
def site_parser() -> MarkdownIt:
    """Set up the parser of the site's dialect. Render with a `Placement`'s environment."""
    parser = MarkdownIt("js-default").use(footnote_plugin, inline=False)
    # With spaces and digits allowed, "$5 and $10" would be a formula.
    parser.use(
        dollarmath_plugin,
        allow_labels=False,
        allow_space=False,
        allow_digits=False,
        allow_blank_lines=False,
        double_inline=True,
    )
    parser.use(maths_plugin).use(code_plugin)
    parser.core.ruler.push("fit_headings", _fit_headings)
    parser.add_render_rule("table_open", lambda *_: _TABLE_OPENING)
    parser.add_render_rule("table_close", lambda *_: _TABLE_CLOSING)
    parser.add_render_rule("th_open", _cell_opening)
    parser.add_render_rule("td_open", _cell_opening)
    parser.add_render_rule("th_close", _header_closing)
    parser.add_render_rule("link_open", _link_opening)
    parser.add_render_rule("link_close", _link_closing)
    parser.add_render_rule("image", _image)
    # The plug-in's own is a section without a heading.
    parser.add_render_rule("footnote_block_open", lambda *_: '<ol class="footnotes">\n')
    parser.add_render_rule("footnote_block_close", lambda *_: "</ol>\n")
    return parser
