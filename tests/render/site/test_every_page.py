"""Promises that hold for every kind of page."""

import json
import os
import subprocess
from urllib.parse import unquote, urljoin, urlsplit

import pytest
from lxml import html

from tests.render.site.visiting import Visitor, parsed, words
from tests.render.site.whole_ledger import HOSTILE
from tests.support.ledgers import BASE_URL, PAPER
from tests.support.outside import node_module, program

KINDS = [
    "",
    "404.html",
    "about/",
    "badge/",
    "bundles/",
    "collections/",
    "collections/bench/",
    "collections/hostile/",
    "data/",
    "ledger/",
    "ledger/page-2.html",
    "ledger/venue/",
    "ledger/outcome/reproduced/",
    "log/",
    "log/page/1/",
    "methods/",
    "people/",
    "people/checker-a/",
    "references/",
    "stats/",
    "verify/",
    "wanted/",
    f"papers/{PAPER}/",
    f"papers/{PAPER}/first/",
    f"papers/{PAPER}/card.html",
    "papers/contested/",
    "papers/taken-back/first/",
    "papers/hostile/",
    "papers/hostile/first/",
    "papers/hostile/listed/",
]
KINDS_IN_FORMAT_2 = [
    "",
    "log/",
    "methods/",
    "stats/",
    "papers/pooled/",
    "papers/pooled/first/",
    "papers/pooled/card.html",
    "papers/pooled-again/",
    "papers/measured/",
    "papers/measured/first/",
    "collections/hostile/",
    "papers/10.5555_mistyped/",
    "wanted/",
    "log/registered/awaited/open/",
    "people/planner/",
    "papers/registered/",
    "papers/registered/first/",
    "papers/hostile/",
]
# The data page folds dozens of like tables, of which a few will do.
UNFOLD = """document.querySelectorAll("details:not(.fields:nth-of-type(n + 6))").forEach((fold) => { fold.open = true; })"""
# Whatever scrolls sideways, or reaches past the screen, outside a table's or a formula's own box.
TOO_WIDE = """() => [...document.querySelectorAll("html, body *")]
  .filter((part) => !part.closest(".scroll, .formula, .visually-hidden, svg, input, select, textarea"))
  .filter((part) => part.getBoundingClientRect().right > innerWidth + 1 || (part.scrollWidth > part.clientWidth + 1
    && (part === document.documentElement || /auto|scroll/.test(getComputedStyle(part).overflowX))))
  .map((part) => part.outerHTML.slice(0, 80))"""


def html_files(public):
    return sorted(file.relative_to(public).as_posix() for file in public.rglob("*.html"))


def broken_links(public, url):
    pages = {
        path: html.fromstring((public / path).read_text(encoding="utf-8")) for path in html_files(public)
    }
    anchors = {path: {"", *page.xpath("//@id")} for path, page in pages.items()}
    files = {file.relative_to(public).as_posix() for file in public.rglob("*") if file.is_file()}
    for path, page in pages.items():
        for link in set(page.xpath("//@href | //@src | //form/@action")):
            target = urljoin(url + path, link)
            if urlsplit(link).netloc and not target.startswith(url):
                continue
            if urlsplit(target).scheme in ("mailto", "data"):
                continue
            parts = urlsplit(target.removeprefix(url))
            file = unquote(parts.path) + ("index.html" if parts.path[-1:] in ("", "/") else "")
            if parts.scheme or file not in files or unquote(parts.fragment) not in anchors.get(file, {""}):
                yield path, link


def nu_complaints(public, paths):
    jar = node_module("vnu-jar") / "build/dist/vnu.jar"
    command = [
        program("java"),
        "-Xss2m",
        "-XX:TieredStopAtLevel=1",
        "-jar",
        jar,
        "--errors-only",
        "--stdout",
        *paths,
    ]
    ran = subprocess.run(command, cwd=public, capture_output=True, text=True, check=False)
    return ran.stdout + ran.stderr if ran.returncode else ""


def test_no_kind_of_page_is_left_out_of_these_tests(site):
    folders = {path.partition("/")[0] for path in html_files(site.ledger.public)}
    assert folders - {path.partition("/")[0] for path in KINDS} == {"index.html", "hostile"}


def test_every_link_and_anchor_resolves_under_a_sub_path(either_site):
    assert list(broken_links(either_site.ledger.public, either_site.url)) == []


def test_an_empty_ledger_says_so_and_has_no_dead_link(ledger):
    public = ledger.build()
    assert list(broken_links(public, BASE_URL)) == []
    assert "No reports yet" in words(parsed(ledger, ""))


def test_the_404_page_links_home_from_any_depth(site):
    links = parsed(site.ledger, "404.html").xpath("//@href[not(starts-with(., '#'))] | //@src | //@action")
    deep = f"{site.url}papers/no/such/page/"
    assert {urljoin(deep, link) for link in links} == {urljoin(site.url, link) for link in links}
    assert f"{site.url}assets/site.css" in {urljoin(deep, link) for link in links}


@pytest.mark.outside
def test_the_nu_checker_accepts_every_page(either_site):
    paths = [
        path for path in html_files(either_site.ledger.public) if "filler" not in path or "filler-00" in path
    ]
    complaints = nu_complaints(either_site.ledger.public, paths)
    assert not complaints, complaints


def test_hostile_text_stays_text_on_every_page(either_site):
    for path in html_files(either_site.ledger.public):
        page = parsed(either_site.ledger, path)
        assert not page.xpath("//*[@data-planted or @onload or starts-with(@href, 'javascript:')]"), path
    for path in (
        "ledger/",
        "ledger/venue/",
        "bundles/",
        "collections/hostile/",
        "hostile/",
        "papers/hostile/",
    ):
        assert HOSTILE in words(parsed(either_site.ledger, path).find(".//main")), path


def test_hostile_text_stays_text_among_the_latest_reports(site):
    assert HOSTILE in words(parsed(site.ledger, "").find(".//main"))


def assert_accessible(page):
    from axe_playwright_python.sync_playwright import Axe

    page.evaluate(UNFOLD)
    found = Axe().run(page).response["violations"]
    page.set_viewport_size({"width": 360, "height": 740})
    page.emulate_media(color_scheme="dark")
    if page.context.browser.browser_type.name == "chromium":  # Firefox stays light.
        found += page.evaluate("axe.run({resultTypes: ['violations']}).then((result) => result.violations)")
    assert [(fault["id"], [node["html"][:150] for node in fault["nodes"][:3]]) for fault in found] == []
    assert page.evaluate(TOO_WIDE) == []


@pytest.mark.parametrize("path", KINDS)
def test_a_page_is_accessible_light_and_dark_and_only_its_tables_scroll(visitor, path):
    assert_accessible(visitor.open(path))


@pytest.mark.parametrize("path", KINDS_IN_FORMAT_2)
def test_so_is_each_page_that_format_2_changes(browser, site_2, path):
    with Visitor(browser, site_2.url) as visitor:
        assert_accessible(visitor.open(path))


def test_on_a_phone_a_papers_page_has_its_navigation_at_the_foot(visitor):
    page = visitor.open(f"papers/{PAPER}/")
    link = page.get_by_role("link", name="Statistics", exact=True)
    assert link.bounding_box()["y"] < page.locator("h1").bounding_box()["y"]
    page.set_viewport_size({"width": 360, "height": 740})
    assert link.bounding_box()["y"] > page.locator(".answer").bounding_box()["y"]


def test_every_kind_of_page_reads_without_javascript(scriptless_browser, site):
    with Visitor(scriptless_browser, site.url, java_script_enabled=False) as visitor:
        for path in KINDS:
            page = visitor.open(path)
            assert page.locator("h1").is_visible(), path
            assert len(page.locator("main").inner_text()) > 30, path
            # A control that nothing would answer is worse than none. A search form leads to the ledger.
            assert page.locator("main :is(button, select, textarea):not(.search *):visible").count() == 0, (
                path
            )
        page = visitor.open("ledger/?q=nothing")
        assert "this is the whole ledger, unfiltered" in page.locator("main").inner_text()
        # By keyboard: a click waits for animation frames, which Firefox does not give without scripts.
        for name in ("venue", "C#"):
            with page.expect_navigation():
                page.get_by_role("link", name=name, exact=True).press("Enter")
        assert page.locator(".listed > li > a").all_inner_texts() == ["Taken-back Lattices"]


@pytest.mark.outside
def test_lighthouse_gives_a_papers_page_95_in_the_categories_that_load_cannot_sway(site):
    categories = ["accessibility", "best-practices", "seo"]
    command = [
        program("node"),
        node_module("lighthouse") / "cli/index.js",
        f"{site.url}papers/{PAPER}/",
        f"--only-categories={','.join(categories)}",
        *("--output=json", "--quiet", "--no-enable-error-reporting", "--disable-full-page-screenshot"),
        "--chrome-flags=--headless --no-sandbox --disable-quic",
    ]
    environment = {**os.environ, "CHROME_PATH": program("chromium")}
    report = json.loads(subprocess.run(command, env=environment, capture_output=True, check=True).stdout)
    failed = [name for name, audit in report["audits"].items() if audit["score"] == 0]
    assert min(report["categories"][name]["score"] for name in categories) >= 0.95, failed
