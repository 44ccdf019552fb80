"""A paper's badge, and what another site pastes to show the badge or the paper's card."""

from collections.abc import Iterator
from html import escape

from reproledger.formats.addresses import badge_path, paper_path
from reproledger.formats.site_files import Badge
from reproledger.render.files import Output, json_bytes
from reproledger.render.views import PaperView
from reproledger.rules.v1.badge import BadgeText
from reproledger.rules.v1.ruleset import Edition

# The outcome is left out: a pasted text would outlive a correction.
_DESCRIPTION = "Reproduction report"
_CARD_SIZE = 'width="480" height="280" style="max-width: 100%; border: 0"'


def badges_at(name: str, text: BadgeText, edition: Edition) -> Iterator[Output]:
    """Make a badge under one name, as SVG and as shields.io endpoint JSON."""
    # shields.io refuses any key that it does not know, so this file has no `schema_version`.
    endpoint: Badge = {"schemaVersion": 1, "label": text.label, "message": text.message, "color": text.colour}
    yield Output(badge_path(name, "svg"), edition.badge_svg(text), is_data=True)
    yield Output(badge_path(name, "json"), json_bytes(endpoint), is_data=True)


def badge_files(view: PaperView) -> Iterator[Output]:
    """Make a paper's badge under each of its ids."""
    text = view.site.edition.badge_text(view.paper.standing)
    for name in (view.paper.id, *view.other_names):
        yield from badges_at(name, text, view.site.edition)


def card_path(paper: str) -> str:
    """Return the path of the card that other sites can put in a frame."""
    return f"{paper_path(paper)}card.html"


def embed_snippets(base_url: str, paper: str) -> list[tuple[str, str]]:
    """List the name of each format with the text to paste."""
    page, badge = base_url + paper_path(paper), base_url + badge_path(paper, "svg")
    card = escape(base_url + card_path(paper))
    return [
        ("Markdown", f"[![{_DESCRIPTION}]({badge})]({page})"),
        ("HTML", f'<a href="{escape(page)}"><img src="{escape(badge)}" alt="{_DESCRIPTION}"></a>'),
        ("reStructuredText", f".. image:: {badge}\n   :target: {page}\n   :alt: {_DESCRIPTION}"),
        ("Card", f'<iframe src="{card}" title="{_DESCRIPTION}" {_CARD_SIZE}></iframe>'),
    ]
