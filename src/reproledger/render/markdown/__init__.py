"""Turn Markdown into HTML that is safe inside a page of the site.

Invariants:
- Raw HTML is text. The result holds no script or inline style, and loads nothing from another host.
- Every id carries the caller's prefix, so texts on one page cannot clash with each other or with the theme.
- The parser is imported on first use, since a rebuild may render no text at all.

`parser` defines the dialect, with `code` and `maths` as its plug-ins.
"""

from collections.abc import Callable

from markupsafe import Markup

Resolver = Callable[[str, bool], str | None]
"""From a relative address, and whether it is an image's, to the address to use. None: there is no such file."""


def as_written(address: str, is_image: bool) -> str:
    """Leave a relative address as it is."""
    return address


def no_files(address: str, is_image: bool) -> None:
    """Treat every relative address as missing, for a text that has no files of its own, such as a reply."""


def prose(text: str, prefix: str = "text", top_heading: int = 2, resolve: Resolver = as_written) -> Markup:
    """Render a whole text. Give each text on a page its own `prefix`. The highest heading gets `top_heading`."""
    from reproledger.render.markdown.parser import Placement, site_parser

    return Markup(site_parser().render(text, Placement(prefix, top_heading, resolve).environment()))


def phrase(text: str, resolve: Resolver = as_written) -> Markup:
    """Render inline Markdown only, such as a table's cell."""
    from reproledger.render.markdown.parser import Placement, site_parser

    return Markup(site_parser().renderInline(text, Placement("text", 2, resolve).environment()))
