"""The methods and data pages say what the rules and the schemas say."""

import pytest

from reproledger.formats.claim_rows import ClaimRow
from reproledger.formats.rows import AttemptRow
from reproledger.rules.v1 import labels
from reproledger.shapes import fields_of
from tests.render.site.visiting import parsed, words


def test_the_methods_page_defines_every_term_and_what_it_does_not_mean(site):
    text = words(parsed(site.ledger, "methods/"))
    tables = ("OUTCOME", "VERDICT", "ASSURANCE", "CHECK", "NOTICE", "QUALIFIER")
    for term in (term for name in tables for term in getattr(labels, f"{name}_TERMS").values()):
        assert f"{term.means} {term.does_not_mean}".strip() in text


def test_the_worked_cases_on_the_methods_page_are_right(site):
    rows = [[words(cell) for cell in row] for row in parsed(site.ledger, "methods/").xpath("//tbody/tr")]
    assert ["One held, one was left without a value", "Not verified"] in rows
    assert ["Both were missed, but not in a fair test", "Inconclusive"] in rows
    assert ["Execution confirmed", "6 to 7", "partial", "Partially reproduced"] in rows
    assert ["Execution not confirmed", "1, 6 to 10", "unverifiable", "Not verified"] in rows
    assert ["Any flag of high severity", "0 to 10", "disqualified", "Disqualified"] in rows


def test_the_methods_page_promises_only_the_policy_that_is_set(site, ledger):
    promise = "only after its authors have been contacted, and have replied or had 14 days"
    ledger.site(policy={"require_contact": True, "wait_days": "14"})
    ledger.build()
    assert promise in words(parsed(ledger, "methods/"))
    assert "has not published a contact address" in words(parsed(ledger, "methods/"))
    assert "only after its authors" not in words(parsed(site.ledger, "methods/"))


def test_the_data_page_describes_every_field_that_is_published(site_2):
    page, paper = parsed(site_2.ledger, "data/"), site_2.ledger.json("ledger.json")["papers"][0]
    published = {
        "fields-Paper": paper,
        "fields-Attempt": paper["attempts"][0],
        "fields-Claim": site_2.ledger.json("claims.json")["claims"][0],
        "fields-CollectionGroup": site_2.ledger.json("collections/bench/index.json")["groups"][0],
        "columns-ledger.csv": site_2.ledger.text("ledger.csv").splitlines()[0].split(","),
    }
    only_where_they_apply = {
        "robustness",
        "short_name",
        *(field.name for shape in (ClaimRow, AttemptRow) for field in fields_of(shape) if not field.required),
    }
    for anchor, fields in published.items():
        described = set(page.get_element_by_id(anchor).xpath(".//tbody//th/code/text()"))
        assert set(fields) <= described <= {*fields, *only_where_they_apply}


@pytest.mark.parametrize(
    "settings", [{}, {"contact": "a@example.org"}, {"repository": "https://example.org/r"}]
)
def test_readers_are_invited_to_write_only_if_there_is_an_address(ledger, settings):
    ledger.site(**settings)
    ledger.paper()
    ledger.attempt()
    pages = "".join(file.read_text(encoding="utf-8") for file in ledger.build().rglob("*.html")).lower()
    assert ["request a re-run" in pages, "right of reply" in pages] == [bool(settings)] * 2


def test_more_badge_styles_are_those_of_the_paper_that_links_to_them(visitor):
    page = visitor.open("papers/doubted/")
    page.get_by_role("link", name="More badge styles").click()
    page.locator("#badge-title").get_by_text("Doubted Manifolds").wait_for()
    snippets = page.locator("[data-pattern] code").all_inner_texts()
    assert len(snippets) == 9 and all("doubted" in snippet for snippet in snippets)
    visitor.open("badge/?paper=..%2Fnone").get_by_text("could not be loaded. The snippets below").wait_for()
    visitor.faults[:] = [fault for fault in visitor.faults if "404" not in fault]
