import subprocess

import pytest

from reproledger.render.paper.badges import embed_snippets
from tests.render.paper.showcase import DISPUTED, IMPORTED, LOGGED, WITHDRAWN
from tests.support.outside import node_module, program
from tests.support.serving import served

PAGES = [
    f"{LOGGED}/",
    f"{LOGGED}/first/",
    f"{DISPUTED}/",
    f"{IMPORTED}/listed/",
    f"{WITHDRAWN}/first/",
    f"{DISPUTED}/card.html",
]


@pytest.fixture(scope="module")
def papers(showcase):
    with served(showcase.public) as address:
        yield f"{address}papers/"


@pytest.mark.parametrize(("scheme", "width"), [("light", 1200), ("dark", 360)])
def test_pages_are_accessible_quiet_and_no_wider_than_the_screen(browser, papers, scheme, width):
    from axe_playwright_python.sync_playwright import Axe

    with browser.new_context(color_scheme=scheme, viewport={"width": width, "height": 740}) as context:
        tab, complaints = context.new_page(), []
        tab.on("console", lambda message: complaints.append(message.text))
        tab.on(
            "request",
            lambda request: (
                request.url.startswith(papers.removesuffix("papers/")) or complaints.append(request.url)
            ),
        )
        for path in PAGES:
            tab.goto(papers + path)
            tab.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
            assert complaints == [], path
            assert tab.evaluate("document.documentElement.scrollWidth") <= width, path
            results = Axe().run(tab, options={"preload": False, "resultTypes": ["violations"]})
            assert results.violations_count == 0, path + results.generate_report()


def test_the_answer_is_in_a_phones_first_screen_without_scripts(scriptless_browser, papers):
    with scriptless_browser.new_context(
        viewport={"width": 360, "height": 640}, java_script_enabled=False
    ) as context:
        tab = context.new_page()
        tab.goto(f"{papers}10.5555_demo.7/")
        tab.wait_for_url(f"{papers}{LOGGED}/")
        answer = tab.locator(".answer").bounding_box()
        assert answer["y"] + answer["height"] <= 640


def test_the_card_fits_a_phone_on_another_site(browser, papers):
    (*_, (_, snippet)) = embed_snippets(papers.removesuffix("papers/"), DISPUTED)
    with browser.new_page(viewport={"width": 320, "height": 640}) as tab:
        tab.set_content(f"<!doctype html>{snippet}")
        card = tab.frame_locator("iframe").locator("html")
        card.locator(".answer").wait_for()
        for root in (tab.locator("html"), card):
            assert root.evaluate("(root) => root.scrollWidth - root.clientWidth") == 0


def test_a_snippet_is_copied_exactly(browser, papers):
    with browser.new_context(permissions=["clipboard-read", "clipboard-write"]) as context:
        tab = context.new_page()
        tab.goto(f"{papers}{LOGGED}/")
        tab.get_by_label("Copy Markdown").click()
        tab.get_by_text("Markdown: Copied").wait_for(state="attached")
        site = "https://example.org/lab/ledger/"
        assert (
            tab.evaluate("navigator.clipboard.readText()")
            == f"[![Reproduction report]({site}badge/{LOGGED}.svg)]({site}papers/{LOGGED}/)"
        )


@pytest.mark.outside
def test_the_html_is_valid(showcase):
    checker = node_module("vnu-jar") / "build/dist/vnu.jar"
    pages = sorted((showcase.public / "papers").rglob("*.html"))
    ran = subprocess.run(
        [program("java"), "-Xss4m", "-XX:TieredStopAtLevel=1", "-jar", checker, "--errors-only", *pages],
        capture_output=True,
        text=True,
    )
    assert (ran.returncode, ran.stderr) == (0, "")
