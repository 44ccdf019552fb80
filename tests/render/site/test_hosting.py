import re
from urllib.robotparser import RobotFileParser
from xml.etree import ElementTree

from reproledger.render.page_frame import CONTENT_SECURITY_POLICY
from reproledger.render.site import hosting
from tests.support.ledgers import BASE_URL, PAPER, tree

SITEMAP = "{http://www.sitemaps.org/schemas/sitemap/0.9}"


def listed(ledger, path="sitemap.xml"):
    root = ElementTree.fromstring(ledger.text(path))
    return {
        item.findtext(f"{SITEMAP}loc").removeprefix(BASE_URL): item.findtext(f"{SITEMAP}lastmod")
        for item in root
    }


def test_the_sitemap_lists_every_report_and_only_pages_that_exist(varied):
    pages = listed(varied)
    assert [path for path in pages if not (varied.public / path / "index.html").is_file()] == []
    assert {"", "about/", "collections/drive/", f"papers/{PAPER}/", "papers/torn/second/"} <= set(pages)
    assert (pages["papers/gone/first/"], pages["papers/undated/first/"]) == ("2026-04-01", None)


def test_a_sitemap_past_the_limit_becomes_an_index(ledger, monkeypatch):
    ledger.paper()
    ledger.attempt()
    ledger.build()
    whole = list(listed(ledger))
    monkeypatch.setattr(hosting, "MAX_SITEMAP_URLS", len(whole) - 1)
    ledger.build("--no-cache")
    assert ElementTree.fromstring(ledger.text("sitemap.xml")).tag == f"{SITEMAP}sitemapindex"
    assert [list(listed(ledger, path)) for path in listed(ledger)] == [whole[:-1], whole[-1:]]


def test_robots_are_welcome_and_find_the_sitemap(varied):
    robots = RobotFileParser()
    robots.parse(varied.text("robots.txt").splitlines())
    assert robots.site_maps() == [f"{BASE_URL}sitemap.xml"]
    assert robots.can_fetch("any", f"{BASE_URL}ledger.json")


def headers_for(ledger, path):
    """As a static host reads `_headers`: every rule that matches adds its values."""
    found = {}
    for rule in ledger.text("_headers").strip().split("\n\n"):
        pattern, *lines = rule.splitlines()
        if re.fullmatch(
            re.sub(r":\w+", "[^/]+", re.escape(pattern).replace(r"\*", ".*")), f"/lab/ledger/{path}"
        ):
            for name, value in (line.strip().split(": ", 1) for line in lines):
                found.setdefault(name, []).append(value)
    return found


def test_every_file_is_open_to_other_sites_and_has_at_most_one_type(varied):
    for path in tree(varied.public):
        headers = headers_for(varied, path)
        assert (headers["Access-Control-Allow-Origin"], headers["X-Content-Type-Options"]) == (
            ["*"],
            ["nosniff"],
        )
        assert len(headers.get("Content-Type", [])) <= 1, path
    assert headers_for(varied, "log/checkpoint")["Content-Type"] == ["text/plain; charset=utf-8"]


def test_the_card_has_the_policy_of_every_page_and_may_be_framed(varied):
    headers = headers_for(varied, f"papers/{PAPER}/card.html")
    assert headers["Content-Security-Policy"] == [CONTENT_SECURITY_POLICY]
    assert "frame" not in str(headers).lower()


def test_evidence_is_sandboxed(varied):
    evidence = [
        path
        for path in tree(varied.public)
        if path.startswith("papers/logged/first/") and path.count("/") > 3
    ]
    assert evidence
    for path in evidence:
        assert headers_for(varied, path)["Content-Security-Policy"][-1].startswith("sandbox;")
