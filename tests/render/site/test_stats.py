"""The statistics page and its charts."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reproledger.render.site.scatter import MOST_POINTS, Pair, Scatter, scale_for
from reproledger.render.site.tallies import by_field, by_year
from tests.render.site.visiting import parsed, words
from tests.render.site.whole_ledger import audit, imported
from tests.support.ledgers import PAPER, claim


def table(page, caption):
    (found,) = page.xpath("//table[caption=$caption]", caption=caption)
    return [[words(cell) for cell in row] for row in found.xpath("tbody/tr")]


def test_imported_and_computed_outcomes_are_counted_apart(site):
    page = parsed(site.ledger, "stats/")
    assert sum(int(row[1]) for row in table(page, "Reproductions, computed here: 4 papers") if row[1:]) == 4
    label = "Replications, according to Made-up Register"
    assert table(page, f"{label}: 48 papers")[0] == ["Replicated", "16", "33.3%"]
    assert table(page, f"{label}: papers with a finding, by field") == [
        ["Psychology", "48", "16", "16", "16"]
    ]


def figures(ledger):
    ledger.build()
    lines = parsed(ledger, "stats/").find_class("quotable")[0]
    return {words(name): words(name.getnext()) for name in lines.iter("dt")}


@pytest.mark.parametrize("ledger_format", ["1", "2"])
def test_each_figure_is_one_question_by_one_register_over_the_papers_with_a_finding(ledger, ledger_format):
    ledger.site(format=ledger_format)
    for paper, verdict in (("a", "successful"), ("b", "failed"), ("c", None)):
        ledger.paper(paper)
        imported(ledger, paper, verdict, name="First", kind="replication")
    imported(ledger, "a", "failed", "other", name="Second", kind="replication")
    imported(ledger, "a", "failed", "same-data", name="First")
    ledger.attempt(paper="b")
    ledger.paper("gone")
    ledger.attempt(paper="gone")
    ledger.notice("withdrawal", paper="gone")
    assert figures(ledger) == {
        "Reproductions, computed here": "Of 1 paper with a finding: 1 reproduced.",
        "Replications, according to First": "Of 2 papers with a finding: 1 replicated, 1 not replicated. 1 more has no finding.",
        "Replications, according to Second": "Of 1 paper with a finding: 1 not replicated.",
        "Reproductions, according to First": "Of 1 paper with a finding: 1 not reproduced.",
    }
    page = parsed(ledger, "stats/")
    assert table(page, "Replications, according to First: 3 papers") == [
        ["Replicated", "1", "50.0%"],
        ["Not replicated", "1", "50.0%"],
        ["No finding, and so in no share"],
        ["No verdict", "1", ""],
    ]
    assert "1 paper with no attempt that still counts stands in none" in words(page)
    assert "%" not in words(parsed(ledger, "").find(".//main"))


def test_a_benchmarks_successes_are_not_shown_as_all_of_its_findings(ledger_2):
    ledger_2.write("ledger/collections/bench.yaml", {"name": "Bench", "kind": "benchmark"})
    for paper, result in (("a", "0.5"), ("b", "9")):
        ledger_2.paper(paper)
        ledger_2.attempt(paper=paper, results={"error": result}, collection="bench")
    ((name, figure),) = figures(ledger_2).items()
    assert name == "Benchmark reproductions, computed here"
    assert figure.startswith("2 papers. A benchmark tests the attempter")
    assert "%" not in words(parsed(ledger_2, "stats/").find(".//main"))


def test_unlike_units_never_share_an_axis_and_a_miss_that_does_not_count_is_marked(ledger):
    gap = {"kind": "magnitude", "of": "difference", "abs": "1"}
    claims = [
        claim("time", published="2 s"),
        claim("share", published="40%"),
        claim("gap", published="3", check=gap),
    ]
    ledger.paper(
        claims=[
            *claims,
            claim("unplaced", where=None),
            claim("loose", published="5 kg", check=None, headline=False),
        ]
    )
    results = {"time": "2.05 s", "share": "60%", "gap": {"observed": "13", "baseline": "10"}, "unplaced": "9"}
    for name in ("first", "withdrawn", "disqualified"):
        ledger.attempt(name, results=results)
    ledger.notice("withdrawal", "withdrawn")
    audit(ledger, PAPER, "disqualified", 0)
    imported(ledger, PAPER, "yes", results={"loose": "5000 g"})
    ledger.build()
    page = parsed(ledger, "stats/")
    assert [words(heading) for heading in page.iter("h4")] == ["In s", "In %", "No unit stated"]
    assert page.xpath("//svg//a/path/@class") == ["mark missed", "mark missed uncounted"]
    assert [row[1:3] for row in table(page, "In %")] == [["40%", "60%"]]
    assert page.xpath("//svg//a/@href") == [f"../papers/{PAPER}/first/#claims"] * 3
    # 2.05 against 2 lies just above the diagonal, which runs from (62, 278) to (332, 8).
    (dot,) = page.xpath("//svg//a/circle")
    assert 0 < 340 - float(dot.get("cx")) - float(dot.get("cy")) < 10


def test_a_chart_keeps_a_sample_that_is_the_same_in_any_order():
    pair, samples = Pair(None, None, "reproduction", "first", "error", 1, 2, "1", "2", "held", True, []), []
    for papers in (range(5000), reversed(range(5000))):
        chart = Scatter()
        for paper in papers:
            chart.add(f"paper-{paper}", None, pair)
        samples.append(chart.drawn()[0])
    assert (chart.total, len(samples[0]), samples[0]) == (5000, MOST_POINTS, samples[1])


def test_many_years_and_fields_make_few_bars_and_lose_no_paper():
    years = by_year({year: Counter(reproduced=1) for year in [None, *range(1931, 2027)]})
    assert [(bar.label, bar.total) for bar in (years[0], *years[-2:])] == [
        ("2020–2026", 7),
        ("1931–1939", 9),
        ("No year given", 1),
    ]
    years = by_year({year: Counter(reproduced=100 if year > 2000 else 1) for year in range(1931, 2027)})
    assert [(bar.label, bar.total) for bar in (years[1], years[-1])] == [
        ("2020–2024", 500),
        ("Before 1975", 44),
    ]
    fields = by_field({f"Field {size}": Counter(mixed=size) for size in range(1, 101)})
    assert (len(fields), fields[-1].label, sum(bar.total for bar in fields)) == (12, "89 other fields", 5050)


SIZES = st.floats(1e-300, 1e300)


@given(st.lists(st.one_of(SIZES, SIZES.map(lambda size: -size), st.just(0.0)), min_size=2, max_size=12))
def test_any_values_fit_their_axis_in_order_with_a_few_ticks(values):
    scale = scale_for(values)
    places = [scale.place(value) for value in sorted(values)]
    assert places == sorted(places) and places[0] > 0 and places[-1] < 1
    assert 1 <= len(scale.ticks()) <= 7
