"""What every page carries: its content security policy, its navigation and its contact link."""

import re
from typing import NamedTuple

from markupsafe import Markup, escape

from reproledger.model.compiled import Settings

CONTENT_SECURITY_POLICY = "; ".join(
    [
        "default-src 'none'",
        "script-src 'self'",
        "style-src 'self'",
        # A report's SVG figures are data: addresses, so that none is ever served as a page of the site.
        "img-src 'self' data:",
        "font-src 'self'",
        "connect-src 'self'",
        "form-action 'self'",
        "base-uri 'none'",
    ]
)
_ELSEWHERE = ("http://", "https://", "mailto:")
_EMAIL_ADDRESS = re.compile(r"(?:mailto:)?([\w.+'-]+@[\w.-]+)")


class NavigationLink(NamedTuple):
    """One link of the navigation bar."""

    label: str
    target: str
    is_own: bool
    """Whether the target is a path from the site's root."""


def navigation(settings: Settings) -> list[NavigationLink]:
    """List the navigation's links. A maintainer's link to a page that is already there takes its place."""
    links = [("Ledger", "ledger/")]
    if settings.format.number > 1 and all(page.slug != "wanted" for page in settings.pages):
        links.append(("Wanted", "wanted/"))
    if settings.collections:
        links.append(("Collections", "collections/"))
    links += [("Statistics", "stats/"), ("Methods", "methods/"), ("Data", "data/"), ("Verify", "verify/")]
    links += [
        (page.title, f"{page.slug}/")
        for page in settings.pages
        if page.slug != "index" and page.in_navigation
    ]
    added = [(link.label, link.url) for link in settings.site.nav]
    named = {target for _, target in added}
    kept = [(label, target) for label, target in links if target not in named]
    return [NavigationLink(label, url, not url.startswith(_ELSEWHERE)) for label, url in kept + added]


def contact_link(contact: str) -> Markup:
    """Turn an e-mail or web address into a link. Anything else stays text."""
    if email := _EMAIL_ADDRESS.fullmatch(contact):
        return Markup('<a href="mailto:{0}">{0}</a>').format(email[1])
    if re.fullmatch(r"https?://\S+", contact):
        return Markup('<a href="{0}">{0}</a>').format(contact)
    return escape(contact)
