"""What hosts, browsers and crawlers ask for: the theme's assets, `_headers`, `sitemap.xml` and `robots.txt`."""

from collections.abc import Iterable, Iterator
from html import escape
from itertools import chain, islice
from urllib.parse import urlsplit

from reproledger.limits import MAX_SITEMAP_URLS
from reproledger.render.files import Output
from reproledger.render.page_frame import CONTENT_SECURITY_POLICY
from reproledger.render.views import PaperView, Section, SectionInput, SiteView

_PLAIN_TEXT = "text/plain; charset=utf-8"
_ATOM = "application/atom+xml; charset=utf-8"
_NEVER_A_PAGE = {"Content-Security-Policy": "sandbox; default-src 'none'"}
# A host joins the values of all rules that match, so no two rules may give one file a type.
_HEADER_RULES: dict[str, dict[str, str]] = {
    # Framing is not restricted: the card is meant for it, and no page has an action to hijack.
    "*": {
        "Access-Control-Allow-Origin": "*",
        "X-Content-Type-Options": "nosniff",
        "Referrer-Policy": "strict-origin-when-cross-origin",
        "Content-Security-Policy": CONTENT_SECURITY_POLICY,
    },
    "papers/:paper/:attempt/files/*": _NEVER_A_PAGE,
    "*.pdf": {"Content-Type": "application/pdf"},
    "*.md": {"Content-Type": "text/markdown; charset=utf-8"},
    "*.txt": {"Content-Type": _PLAIN_TEXT},
    "*.csv": {"Content-Type": "text/csv; charset=utf-8"},
    "feed.xml": {"Content-Type": _ATOM},
    "feed/*": {"Content-Type": _ATOM},
    "CITATION.cff": {"Content-Type": _PLAIN_TEXT},
    "verify/verify.py": {"Content-Type": _PLAIN_TEXT},
    "badge/*": {"Cache-Control": "public, max-age=300"},
    "log/checkpoint": {"Content-Type": _PLAIN_TEXT, "Cache-Control": "no-cache"},
    "log/checkpoints/*": {"Content-Type": _PLAIN_TEXT},
    "log/proofs/*": {"Content-Type": _PLAIN_TEXT},
    "log/tile/*": {"Content-Type": "application/octet-stream"},
}
_FIXED_PAGES = (
    "",
    "ledger/",
    "stats/",
    "methods/",
    "data/",
    "badge/",
    "bundles/",
    "verify/",
    "references/",
    "log/",
    "wanted/",
    "people/",
)


def style_sheet(site: SiteView) -> bytes:
    """Join the theme's style sheets into one, with the ledger's colours."""
    theme, colours = site.theme, site.config.colours
    sheets = [theme[path] for path in sorted(theme) if path.startswith("css/")]
    chosen = {"--accent-light": colours.accent, "--accent-dark": colours.accent_dark}
    sheets += [f":root {{ {name}: {colour}; }}\n".encode() for name, colour in chosen.items() if colour]
    return b"\n".join(sheets)


def _asset_files(given: SectionInput) -> Iterator[Output]:
    """Copy the theme's scripts and images, and make its style sheet."""
    theme = given.site.theme
    yield Output("assets/site.css", style_sheet(given.site))
    yield from (Output(path, theme[path]) for path in sorted(theme) if path.startswith("assets/"))


ASSETS = Section(_asset_files)


def _headers_file(given: SectionInput) -> Iterator[Output]:
    """Make `_headers`, for the hosts that read it. Every page also carries its policy in a meta tag."""
    root = urlsplit(given.site.config.base_url).path
    rules = (
        f"{root}{pattern}\n" + "".join(f"  {name}: {value}\n" for name, value in headers.items())
        for pattern, headers in _HEADER_RULES.items()
    )
    yield Output("_headers", "\n".join(rules).encode())


HEADERS = Section(_headers_file)


def _sitemap_element(tag: str, url: str, date: str | None = None) -> bytes:
    # The sitemap schema has no date coarser than a day.
    modified = f"<lastmod>{date}</lastmod>" if date and date.count("-") == 2 else ""
    return f"<{tag}><loc>{escape(url)}</loc>{modified}</{tag}>\n".encode()


def _sitemap_document(root: str, elements: Iterable[bytes]) -> Iterable[bytes]:
    head = f'<?xml version="1.0" encoding="UTF-8"?>\n<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n'
    return chain([head.encode()], elements, [f"</{root}>\n".encode()])


def _paper_elements(view: PaperView) -> bytes:
    pages = [(attempt["url"], attempt["updated_on"]) for attempt in view.entry["attempts"]]
    latest = max(date or "" for _, date in pages)
    return b"".join(_sitemap_element("url", *page) for page in [(view.entry["url"], latest), *pages])


def _site_pages(site: SiteView) -> list[str]:
    collections = sorted(site.settings.collections)
    return [
        *_FIXED_PAGES,
        *(["collections/"] if collections else []),
        *(f"collections/{name}/" for name in collections),
        *(f"{page.slug}/" for page in site.settings.pages if page.slug not in ("index", "wanted", "people")),
    ]


def _sitemap_files(given: SectionInput) -> Iterator[Output]:
    site = given.site
    own = [_sitemap_element("url", site.url(path)) for path in _site_pages(site)]
    total = len(own) + sum(part.count(b"\n") for part in given.parts)
    elements = chain(own, (line for part in given.parts for line in part.splitlines(keepends=True)))
    if total <= MAX_SITEMAP_URLS:
        yield Output("sitemap.xml", _sitemap_document("urlset", elements))
    else:
        # A sitemap may list only what lies at or below its own folder, so these stand at the root.
        paths = [f"sitemap-{number + 1}.xml" for number in range(-(-total // MAX_SITEMAP_URLS))]
        for path in paths:
            yield Output(path, _sitemap_document("urlset", list(islice(elements, MAX_SITEMAP_URLS))))
        yield Output(
            "sitemap.xml",
            _sitemap_document(
                "sitemapindex", (_sitemap_element("sitemap", site.url(path)) for path in paths)
            ),
        )
    yield Output("robots.txt", f"User-agent: *\nAllow: /\n\nSitemap: {site.url('sitemap.xml')}\n".encode())


SITEMAP = Section(_sitemap_files, _paper_elements)
