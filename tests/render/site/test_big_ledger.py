"""Search and lists at 10,000 papers."""

from urllib.parse import urlencode, urlsplit

import pytest
from lxml import html
from playwright.sync_api import expect

from reproledger.render.site.search import other_results
from tests.render.site.synthetic import entries, listing_files
from tests.render.site.visiting import Visitor
from tests.support.serving import served

PAPERS = list(entries(10_000))
SOUGHT = PAPERS[4321]
CITED = f"{', '.join(SOUGHT['authors'])} ({SOUGHT['year']})"


@pytest.fixture(scope="module")
def files():
    others = (other_results(name, []) for name in ("wanted", "people"))
    return listing_files(PAPERS) | {output.path: output.content for output in others}


@pytest.fixture(scope="module")
def url(files, tmp_path_factory):
    folder = tmp_path_factory.mktemp("big")
    for path, content in files.items():
        if path.startswith(("assets/", "search/", "ledger/index")):
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(content)
    with served(folder) as address:
        yield address


@pytest.mark.parametrize(
    ("query", "first"),
    [
        (SOUGHT["title"], SOUGHT["id"]),
        (f"X{SOUGHT['title'][1:]}x", SOUGHT["id"]),
        (f"https://doi.org/10.5555/{SOUGHT['id']}", SOUGHT["id"]),
        (SOUGHT["authors"][0], None),
        ("learning for language models", None),
        ("lerning netwroks", None),
        ("con", None),
        (f"{CITED}. {SOUGHT['title']}. {SOUGHT['venue']}, 12(3), 45-67.", SOUGHT["id"]),
        (
            f"{CITED}. {SOUGHT['title'].replace(' ', ' Unseen ', 1)}. {SOUGHT['venue']}, 12(3), 45-67.",
            SOUGHT["id"],
        ),
    ],
)
def test_the_first_search_answers_after_under_300_kb_uncompressed_with_its_page(
    browser, files, url, query, first
):
    with Visitor(browser, url) as visitor:
        top = visitor.open(f"ledger/?{urlencode({'q': query})}").locator("#ledger-results li").first
        expect(top).to_have_attribute("data-paper", first, timeout=20_000) if first else top.wait_for()
        paths = [urlsplit(request.url.removeprefix(url)).path for request in visitor.requests]
    fetched = sum(len(files[path.replace("ledger/", "ledger/index.html")]) for path in paths)
    print(f"{fetched:,} bytes in {len(paths)} requests for {query!r}")
    assert fetched < 300_000


def test_a_rare_venue_can_be_chosen_though_the_page_does_not_list_it(browser, files, url):
    venue = next(
        paper["venue"] for paper in PAPERS if paper["venue"].encode() not in files["ledger/index.html"]
    )
    with Visitor(browser, url) as visitor:
        menu = visitor.open("ledger/").locator("[name=venue]")
        menu.focus()
        menu.select_option(venue)
        count = sum(paper["venue"] == venue for paper in PAPERS)
        expect(visitor.page.locator("#ledger-status")).to_contain_text(f"{count} of 10,000", timeout=20_000)


def test_every_venue_is_listed_with_all_its_papers_on_few_pages(files):
    pages = {
        path: html.fromstring(page.decode())
        for path, page in files.items()
        if path.startswith("ledger/venue/")
    }
    listed = [paper for page in pages.values() for paper in page.xpath("//li/@data-paper")]
    assert sorted(listed) == sorted(paper["id"] for paper in PAPERS)
    links = [link for page in pages.values() for link in page.xpath("//ul[@class='facet-values']//a")]
    assert sorted(link.text for link in links) == sorted({paper["venue"] for paper in PAPERS})
    for link in links[::40]:
        path, _, anchor = f"ledger/venue/{link.get('href')}".partition("#")
        page = pages[path + "index.html" if path.endswith("/") else path]
        assert (page.get_element_by_id(anchor) if anchor else page.find(".//h1")).text.strip() == link.text
    assert len(files) < len(PAPERS) / 4
