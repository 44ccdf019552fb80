"""A paper's badge: the outcome, the counts and the weightiest qualifier, in the flat style of shields.io.

The verifier draws it again and compares bytes.
"""

from __future__ import annotations

from functools import lru_cache
from html import escape
from typing import NamedTuple

from reproledger.rules.v1.claims import FINDINGS
from reproledger.rules.v1.labels import OUTCOME_TERMS
from reproledger.rules.v1.qualifiers import Qualifiers
from reproledger.rules.v1.record import Outcome
from reproledger.rules.v1.standing import Standing

# Each has a contrast of at least 4.5 to 1 with white text.
_BADGE_COLOURS: dict[Outcome, str] = {
    "reproduced": "1a7f4b",
    "partially_reproduced": "946500",
    "could_not_reproduce": "b3401f",
    "mixed": "7048a8",
}
_NO_FINDING_COLOUR = "66707a"
_DIMMED_COLOUR = "62761b"


# Advance widths of Verdana at 11 px, in hundredths of a pixel.
_WIDTH_CLASSES = {
    295: "'",
    302: "il",
    379: "j",
    387: " f",
    400: ",.",
    433: "t",
    469: "r",
    500: "()-/:;",
    573: "cs",
    578: "z",
    651: "kvxy",
    655: "e",
    661: "a",
    668: "o",
    685: "bdgpq",
    696: "hnu",
    699: "0123456789",
    900: "w",
    1070: "m",
}


_WIDTHS = {character: width for width, characters in _WIDTH_CLASSES.items() for character in characters}


_PADDING = 10


class BadgeText(NamedTuple):
    """The two halves of a badge, and the colour of the right one."""

    label: str
    message: str
    colour: str


def badge_text(standing: Standing, table: Qualifiers) -> BadgeText:
    """Choose the words and the colour of a paper's badge."""
    lead, outcome = standing.lead, standing.outcome
    message = OUTCOME_TERMS[outcome].label.lower()
    if lead and lead.basis == "imported":
        message += " (imported)"
    elif lead and outcome in FINDINGS:
        judgement = lead.record["judgement"]
        message += f" ({judgement['headline_held']}/{judgement['headline_total']} held)"
    colour = _BADGE_COLOURS.get(outcome, _NO_FINDING_COLOUR)
    if standing.qualifiers:
        weightiest = table[standing.qualifiers[0]["code"]]
        message += f", {weightiest.label}"
        if outcome == "reproduced" and weightiest.dims_badge:
            colour = _DIMMED_COLOUR
    kinds = {attempt.record["declared"]["kind"] for attempt in standing.deciding}
    return BadgeText("replication" if kinds == {"replication"} else "reproduction", message, colour)


def _text_width(text: str) -> int:
    """Cut to whole pixels and raised to an odd number, as shields.io does."""
    return sum(_WIDTHS.get(character, _WIDTHS["m"]) for character in text) // 100 | 1


def _lettering(text: str, left: int, width: int) -> str:
    # `textLength` keeps the text inside its half where Verdana is missing.
    return f'<text x="{left + _PADDING // 2}" y="14" textLength="{width}">{escape(text)}</text>'


@lru_cache(maxsize=1024)
def badge_svg(text: BadgeText) -> bytes:
    """Draw a badge at the width that shields.io would give it."""
    label, message = _text_width(text.label), _text_width(text.message)
    left, right = label + _PADDING, message + _PADDING
    title = escape(f"{text.label}: {text.message}")
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{left + right}" height="20" role="img" aria-label="{title}">'
        f"<title>{title}</title>"
        f'<clipPath id="round"><rect width="{left + right}" height="20" rx="3"/></clipPath>'
        f'<g clip-path="url(#round)"><rect width="{left}" height="20" fill="#555"/>'
        f'<rect x="{left}" width="{right}" height="20" fill="#{text.colour}"/></g>'
        '<g fill="#fff" font-family="Verdana,Geneva,DejaVu Sans,sans-serif" font-size="11" '
        'text-rendering="geometricPrecision" aria-hidden="true">'
        f"{_lettering(text.label, 0, label)}{_lettering(text.message, left, message)}</g></svg>\n"
    ).encode()
