"""A collection's JSON and its page."""

import json
import re

import pytest

from reproledger.formats.collections import CollectionFile
from reproledger.render.site.collections import rate
from reproledger.rules.versions import NEWEST_RULES
from reproledger.shapes import departures
from tests.render.site.visiting import parsed, words
from tests.render.site.whole_ledger import imported
from tests.support.ledgers import PAPER, REPOSITORY, claim
from tests.support.outside import public_data


def shares(figures):
    return [
        (figures[key]["count"], figures[key]["of"])
        for key in ("reproduced_of_graded_runs", "reproduced_of_papers")
    ]


@pytest.fixture
def bench(site):
    return site.ledger.json("collections/bench/index.json")


def built(ledger, **collection):
    ledger.write("ledger/collections/set.yaml", {"name": "A Set", **collection})
    ledger.build()
    return json.loads(ledger.text("collections/set/index.json"))


@pytest.mark.parametrize(("count", "total"), [(14, 29), (14, 34), (0, 20), (5, 5), (1, 1000)])
def test_each_end_of_a_wilson_interval_lies_1_96_of_its_own_standard_errors_away(count, total):
    share = rate(count, total)
    assert share["low"] <= share["rate"] <= share["high"] and share["low"] < share["high"]
    for end in (share["low"], share["high"]):
        assert abs(count / total - end) == pytest.approx(1.96 * (end * (1 - end) / total) ** 0.5, abs=1e-5)


def test_the_json_fits_its_shape(site):
    for name in ("bench", "hostile"):
        document = json.loads(site.ledger.text(f"collections/{name}/index.json"))
        assert (document["id"], departures(document, CollectionFile, NEWEST_RULES.codes)) == (name, [])


def test_totals_have_both_denominators_scores_modes_and_spending(bench):
    (total,) = bench["totals"]
    assert shares(total) == [(2, 5), (1, 5)]
    assert (total["score_counts"], total["mean_score"]) == ([1, 0, 0, 0, 1, 0, 1, 0, 1, 1, 0], 5.4)
    assert total["modes"] == {"wrong scope": 3, "clean": 2}
    assert [(item["audit_verdict"], item["runs"]) for item in total["self_reports"]] == [
        ("reproduced", 2),
        ("partial", 1),
        ("not_reproduced", 1),
        ("disqualified", 1),
    ]
    assert [(item["unit"], item["cost"], item["budget"]) for item in total["spending"]] == [
        ("hours", 10.5, 40)
    ]


def test_a_group_is_measured_against_the_papers_of_its_tier(site, bench):
    assert [
        (group["attempter"], group["tier"], group["condition"], *shares(group)) for group in bench["groups"]
    ] == [
        ("agent-one", "run", "raw code", (1, 2), (1, 3)),
        ("agent-one", "run", "refined", (1, 1), (1, 3)),
        ("agent-two", "run", "raw code", (0, 1), (0, 3)),
        ("agent-two", "retrain", "refined", (0, 1), (0, 2)),
    ]
    assert "Tiers hold different papers" in words(parsed(site.ledger, "collections/bench/"))


def test_conditions_are_compared_only_on_the_papers_they_share(bench):
    (comparison,) = bench["comparisons"]
    arms = [
        (arm["condition"], *shares(arm), arm["spending"][0]["mean_cost"]) for arm in comparison["conditions"]
    ]
    assert arms == [("raw code", (1, 2), (1, 1), 0.6), ("refined", (1, 1), (1, 1), 2.1)]


def test_repeat_runs_are_all_shown_and_so_are_papers_without_one(site):
    rows = parsed(site.ledger, "collections/bench/").xpath("//table[@class='runs stacks']/tbody/tr")
    assert [[len(cell.findall("div")) for cell in row[1:]] for row in rows] == [
        [3, 0],
        [0, 1],
        [0, 0],
        [0, 1],
        [0, 0],
    ]
    assert rows[2].xpath(".//a") == []


def test_bases_and_units_are_never_added_up_and_a_withdrawn_run_is_shown_but_not_counted(ledger):
    ledger.paper()
    ledger.attempt("first", collection="set", cost="2 hours")
    ledger.attempt("second", collection="set", cost="3 USD", results={"error": "9"})
    ledger.attempt("gone", collection="set", cost="5 hours")
    ledger.notice("withdrawal", "gone")
    imported(ledger, PAPER, "yes", collection="set")
    collection = built(ledger)
    computed, listed = collection["totals"]
    assert (shares(computed), shares(listed), len(collection["runs"])) == (
        [(1, 2), (1, 1)],
        [(1, 1), (1, 1)],
        4,
    )
    assert {item["unit"]: item["cost"] for item in computed["spending"]} == {"hours": 2, "USD": 3}
    assert "1 withdrawn or superseded, which no figure counts" in words(parsed(ledger, "collections/set/"))


@pytest.mark.parametrize("ledger_format", ["1", "2"])
def test_a_campaign_words_replications_as_such_and_keeps_them_apart(ledger, ledger_format):
    ledger.site(format=ledger_format)
    ledger.paper()
    for name, verdict in (("one", "successful"), ("two", "failed"), ("three", "inconclusive")):
        imported(ledger, PAPER, verdict, name, collection="set", kind="replication")
    built(ledger, kind="campaign")
    for path in ("collections/set/", "collections/"):
        assert "reproduc" not in words(parsed(ledger, path).find(".//main")).lower()
    imported(ledger, PAPER, "yes", "four", collection="set")
    ledger.build()
    assert [words(line) for line in parsed(ledger, "collections/").find_class("in-short")] == [
        "Replications, according to Made-up Register. Of 2 runs with a finding: 1 replicated, 1 not replicated. 1 more has no finding.",
        "Reproductions, according to Made-up Register. Of 1 run with a finding: 1 reproduced.",
    ]
    shares = parsed(ledger, "collections/set/").find_class("rate")
    assert [words(cell).partition("%")[0] for cell in shares] == ["1 of 2 50.0", "1 of 1 100.0"]


def test_on_a_phone_no_column_of_a_collection_is_out_of_view(visitor):
    visitor.page.set_viewport_size({"width": 360, "height": 740})
    for path in ("collections/bench/", "collections/hostile/", "bundles/"):
        cells = visitor.open(path).locator("table.stacks td")
        edges = cells.evaluate_all("(cells) => cells.map((cell) => cell.getBoundingClientRect().right)")
        assert 0 < max(edges) <= 360, path


def test_runs_without_a_verdict_are_not_counted_as_failures(ledger):
    ledger.paper()
    imported(ledger, PAPER, None, collection="set")
    (total,) = built(ledger)["totals"]
    assert (total["reproduced_of_graded_runs"]["rate"], total["reproduced_of_papers"]) == (None, None)
    assert "0.0%" not in words(parsed(ledger, "collections/set/"))


def test_a_paper_with_no_tier_and_no_run_still_counts_against_a_tier(ledger):
    ledger.paper()
    ledger.paper("left-out")
    ledger.attempt(collection="set", tier="run")
    assert shares(built(ledger, papers=[PAPER, "left-out"])["groups"][0]) == [(1, 1), (1, 2)]


@pytest.mark.parametrize(("kind", "rows"), [("benchmark", 41), ("campaign", 1)])
def test_many_attempters_keep_the_page_small_and_every_run_on_it(ledger, kind, rows):
    ledger.paper()
    for number in range(45):
        imported(ledger, PAPER, "yes", f"run-{number}", collection="set", by=[{"id": f"team-{number}"}])
    assert len(built(ledger, kind=kind)["groups"]) == 45
    success, *_, grid = parsed(ledger, "collections/set/").iter("tbody")
    assert (len(success), len(grid.xpath("tr/td")), len(grid.xpath("tr/td/div"))) == (rows, 1, 45)


def test_a_collection_with_nothing_in_it_has_a_page(ledger):
    assert built(ledger)["totals"] == []
    assert "The set is empty so far" in words(parsed(ledger, "collections/set/"))


def test_reclaims_own_figures_come_back_from_the_json(ledger):
    assert ledger.cli("import", "reclaim", public_data("reclaim/index.json")).code == 0
    ledger.build()
    (total,) = ledger.json("collections/reclaim/index.json")["totals"]
    assert (total["runs"], shares(total), round(total["mean_score"], 2)) == (29, [(14, 29), (14, 34)], 6.21)
    verdicts = {"reproduced": 14, "partial": 8, "not_reproduced": 4, "unverifiable": 0, "disqualified": 3}
    assert (total["audit_verdicts"], total["score_counts"]) == (verdicts, [3, 0, 1, 0, 2, 1, 6, 2, 11, 3, 0])
    assert list(total["modes"].values()) == [14, 5, 4, 3, 2, 1]
    assert [sum(flag[severity] for flag in total["flags"]) for severity in ("low", "med", "high")] == [
        37,
        12,
        7,
    ]
    assert [(round(item["cost"], 1), item["budget"]) for item in total["spending"]] == [(89.4, 304)]


def test_the_manuals_examples_build_and_give_what_it_says(ledger):
    manual = (REPOSITORY / "docs/collections.md").read_text(encoding="utf-8")
    collection, attempt, audit, rubric = re.findall(r"```\w+\n(.*?)```", manual, re.DOTALL)
    for paper in ("first-paper", "second-paper"):
        ledger.paper(paper)
    ledger.write("ledger/collections/spring.yaml", collection)
    file = ledger.attempt("agent-a", "first-paper")
    ledger.write(file, file.read_text(encoding="utf-8") + attempt)
    ledger.write(file.with_name("audit.yaml"), audit)
    ledger.write(file.with_name("rubric.json"), rubric)
    ledger.build()
    document = ledger.json("collections/spring/index.json")
    assert [(run["outcome"], run["rubric_score"]) for run in document["runs"]] == [
        ("partially_reproduced", 0.75)
    ]
    fields = (REPOSITORY / "docs/fields.md").read_text(encoding="utf-8")
    assert [name for name in [*document, *document["totals"][0]] if f"`{name}`" not in fields] == []


def test_a_campaign_names_what_held_so_far_and_compares_only_findings(ledger_2):
    ledger_2.write("ledger/collections/set.yaml", {"name": "Set"})
    for paper, second in (("one", "0.51"), ("two", {"untested": "No time"})):
        ledger_2.paper(paper, claims=[claim(), claim("other")])
        ledger_2.attempt(
            "x", paper, collection="set", condition="x", results={"error": "0.51", "other": second}
        )
        ledger_2.attempt(
            "y", paper, collection="set", condition="y", results={"error": second, "other": second}
        )
    ledger_2.build()
    assert "Of 3 runs with a finding: 2 reproduced, 1 held so far." in ledger_2.text("collections/index.html")
    page = ledger_2.text("collections/set/index.html")
    assert "1 more held so far, with no miss" in page and "Only the 1 paper with a finding under both" in page
