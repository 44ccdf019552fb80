"""Turn Markdown into HTML that is safe inside a page of the site.

Invariants:
- The result holds no script or inline style, and loads nothing from another host.
- Every id carries the caller's prefix, so texts on one page cannot clash with each other or with the theme.
- Whatever is left out or changed is noted as a Loss, so `check` and the page cannot disagree about it.
- The parsers are imported on first use, since a rebuild may render no text at all.

There are two dialects. In the plain one raw HTML is text; it serves for reports under rules 1, notices and pages.
Reports under rules 2 also take GitHub's and Pandoc's extensions, and a safe part of HTML. Read:

1. `rendering`: what the steps share.
2. `parser`: both dialects, with `code`, `formulas`, `maths` and `tables`; and for the second, `raw_html`, `pandoc`
   and `citations`.
3. `fitting`: the parsed HTML, fitted into its page.
"""

from collections.abc import Callable
from typing import NamedTuple

from markupsafe import Markup

from reproledger.model.report import Loss, Piece, Report

Resolver = Callable[[str, bool], str | None]
"""From a relative address, and whether it is an image's, to the address to use. None: there is no such file."""


class Rendered(NamedTuple):
    """A report as its page shows it, and all that this leaves out or changes."""

    html: Markup
    losses: list[Loss]


def as_written(address: str, is_image: bool) -> str:
    """Leave a relative address as it is."""
    return address


def no_files(address: str, is_image: bool) -> None:
    """Treat every relative address as missing, for a text that has no files of its own, such as a reply."""


def render_report(report: Report, prefix: str, top_heading: int, resolve: Resolver) -> Rendered:
    """Render a report. Give each text on a page its own `prefix`. The highest heading gets `top_heading`."""
    from reproledger.render.markdown.parser import rendered
    from reproledger.render.markdown.rendering import Rendering

    rendering = Rendering(report, prefix, top_heading, resolve)
    return Rendered(Markup(rendered(rendering)), list(dict.fromkeys([*report.losses, *rendering.losses])))


def prose(text: str, prefix: str = "text", top_heading: int = 2, resolve: Resolver = as_written) -> Markup:
    """Render a whole text in the plain dialect."""
    return render_report(Report((Piece(text),)), prefix, top_heading, resolve).html


def phrase(text: str, resolve: Resolver = as_written) -> Markup:
    """Render inline Markdown only, such as a table's cell."""
    from reproledger.render.markdown.parser import rendered
    from reproledger.render.markdown.rendering import Rendering

    return Markup(rendered(Rendering(Report((Piece(text),)), "text", 2, resolve), inline=True))
