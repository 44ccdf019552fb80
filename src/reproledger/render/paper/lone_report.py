"""One report as a page that opens from any folder, for an archive or for the paper's authors."""

import posixpath
from collections.abc import Iterator
from urllib.parse import urljoin, urlsplit

from reproledger.formats.addresses import archive_path
from reproledger.formats.bundle import bundle_chunks
from reproledger.render.files import Output
from reproledger.render.paper.attempt_page import attempt_files
from reproledger.render.paper.attempts import AttemptView
from reproledger.render.site.hosting import style_sheet
from reproledger.render.views import PaperView
from reproledger.verify.deposit import BUNDLE_NAME

PAGE_NAME = "report.html"
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src 'self' data: file:; base-uri 'none'"


def _lone_page(
    view: PaperView, attempt: AttemptView, page: bytes, local: dict[str, str], banner: str | None
) -> bytes:
    """`local` leads from an address on the site to the file that stands for it."""
    from lxml import html  # Slow to import.

    def relocated(address: str) -> str:
        if address.startswith("#") or urlsplit(address).scheme:
            return address
        full = urljoin(attempt.entry["url"], address)
        return local.get(full, full)

    document = html.document_fromstring(page.decode())
    unwanted = "//script[@src] | //link[@rel='stylesheet' or @rel='icon'] | //form | //template | //header[@class='masthead']//img"
    unwanted += " | //*[@data-published]" if banner else ""
    for element in document.xpath(f"{unwanted} | //a[contains(@href, 'verify/?bundle=')]"):
        element.drop_tree()
    document.rewrite_links(relocated, resolve_base_href=False)
    for element in document.xpath("//meta[@http-equiv='Content-Security-Policy']"):
        element.set("content", _POLICY)
    style, note = html.Element("style"), html.Element("p", {"class": "banner caution"})
    style.text, note.text = style_sheet(view.site).decode(errors="replace"), banner
    document.head.append(style)
    if banner:
        next(document.iter("main"), document.body).insert(0, note)
    return bytes(html.tostring(document, doctype="<!doctype html>", encoding="utf-8"))


def lone_report_files(view: PaperView, attempt: AttemptView, banner: str | None = None) -> Iterator[Output]:
    """Make the page, the files that it shows, and the latest bundle. Every other link leads to the site."""
    page, _, *shown = attempt_files(view, attempt)
    latest = attempt.compiled.latest
    local = {view.site.url(one.path): posixpath.relpath(one.path, attempt.path) for one in shown}
    local[view.site.url(archive_path(view.paper.id, attempt.id, latest.number, attempt.standing.basis))] = (
        BUNDLE_NAME
    )
    assert isinstance(page.content, bytes)
    yield Output(PAGE_NAME, _lone_page(view, attempt, page.content, local, banner))
    yield from (Output(local[view.site.url(one.path)], one.content) for one in shown)
    yield Output(BUNDLE_NAME, bundle_chunks(latest.members.values()))
