"""FLoRA, CODECHECK and BibTeX, on made-up files in their formats."""

import pytest

from tests.support.importing import (
    imported,
    outcomes,
    put,
    record,
    warnings,
)

FLORA = "type,outcome,doi_o,title_o,doi_r,url_r,year_r,author_r\n"
CERTIFICATE = """\
certificate: 2030-001
paper:
  title: "A Made-up Paper "
  authors: [{name: Made-up Response Team}, {name: Ada Example, ORCID: 0000-0002-1825-0098}]
  reference: https://arxiv.org/abs/3001.01230v2
codechecker:
  - {name: Checker Alpha, email: alpha@example.org}
  - {name: Checker Beta}
manifest: [{file: plot 1.png, comment: Figure 1}, {file: plot_1.png}]
summary: >
  Everything was reproduced.
repository: [https://example.org/a, https://example.org/b]
check_time: 2030-01-15T15:01
"""


@pytest.mark.parametrize(
    ("words", "outcome"),
    [
        (["mixed"], "partially_reproduced"),
        (["statistically successful but flawed"], "inconclusive"),
        (["NA"], "no_verdict"),
        (["a new coinage"], "no_verdict"),
        (["successful", "uninformative"], "reproduced"),
        (["successful", "failed"], "mixed"),
    ],
)
def test_floras_words_become_outcomes_by_the_table(ledger, words, outcome):
    rows = [
        f"replication,{said},10.5555/a,T,10.5555/r,https://example.org/{n},NA,NA\n"
        for n, said in enumerate(words)
    ]
    imported(ledger, "flora", put(ledger, "flora.csv", FLORA + "".join(rows)))
    assert outcomes(ledger) == {"10.5555_a": outcome}


def test_floras_lists_of_authors_can_be_ragged(ledger):
    authors = '"[{""sequence"":""first""},{""literal"":""Made-up Consortium""},{""given"":""A"",""family"":""B"",""ORCID"":null}]"'
    imported(
        ledger,
        "flora",
        put(ledger, "flora.csv", f"{FLORA}replication,failed,NA,T,NA,10.5555/r,2030,{authors}\n"),
    )
    attempt = record(ledger, "reports/*/*/attempt.yaml")
    assert [(actor["name"], actor["kind"]) for actor in attempt["by"]] == [
        ("Made-up Consortium", "group"),
        ("A B", "person"),
    ]
    assert (attempt["date"], attempt["source"]["url"]) == ("2030", "https://doi.org/10.5555/r")


def test_a_certificate_gives_no_verdict_whatever_its_summary_says(ledger):
    report = imported(
        ledger, "codecheck", put(ledger, "a/codecheck.yml", CERTIFICATE).parent, "--licence", "MIT"
    )
    entry = ledger.entry()
    [attempt] = entry["attempts"]
    assert (entry["outcome"], attempt["date"], attempt["source"]["wording"]) == (
        "no_verdict",
        "2030-01-15",
        "Everything was reproduced.",
    )
    assert [(actor["name"], actor["orcid"]) for actor in attempt["by"]] == [
        ("Checker Alpha", None),
        ("Checker Beta", None),
    ]
    assert attempt["source"]["fields"] == {
        "repository": "https://example.org/a\nhttps://example.org/b",
        "manifest": "plot 1.png: Figure 1\nplot_1.png",
    }
    assert "check digit" in warnings(report)


def test_the_registers_orcids_are_not_paired_with_names_by_position(ledger):
    table = "Certificate ID,Title,Paper reference,Paper authors,Paper author ORCIDs\n2030-001,T,10.5555/a,A B; C D,0000-0002-1825-0097\n"
    imported(ledger, "codecheck", put(ledger, "register-full.csv", table))
    assert record(ledger, "ledger/papers/*")["authors"] == ["A B", "C D"]


def test_bibtex_gives_plain_text_and_no_attempts(ledger):
    entry = r"""@string{j = "Made-up Journal"}
    @Article {a b, TITLE = {{[~Re] Q&A at 5% on $\alpha$-{D}ecay --
      again}}, journal = j, year = 2030, doi = {https://doi.org/10.5555/A\_B},
      author = "van der M{\"u}ller, J{\"o}rg, and Ada~Example and {Search and Rescue Lab} and others"}
    @misc{a b, journal = {arXiv preprint arXiv:3001.01230}}
    @misc{c, note = {Nothing to go by}}"""
    report = imported(ledger, "bibtex", put(ledger, "a.bib", entry))
    assert [(row["line"], row["status"], row["paper"]) for row in report["rows"]] == [
        (2, "added", "10.5555_a~5fb"),
        (5, "added", "3001.01230"),
        (6, "skipped", None),
    ]
    assert record(ledger, "ledger/papers/10*") == {
        "title": "[~Re] Q&A at 5% on α-Decay – again",
        "authors": [
            {"family": "van der Müller", "given": "Jörg"},
            {"family": "Example", "given": "Ada"},
            {"group": "Search and Rescue Lab"},
        ],
        "year": "2030",
        "doi": "10.5555/a_b",
        "venue": "Made-up Journal",
    }
    assert outcomes(ledger) == {}


@pytest.mark.parametrize(
    "broken", ["@misc{b, title = {Open", "misc{b,\n title = {No sign}}", "@misc{b, title={A}, title={B}}"]
)
def test_a_broken_entry_costs_a_warning(ledger, broken):
    text = f"@misc{{a, title = {{One}}}}\n{broken}\n@misc{{c, title = {{Three}}}}\n"
    report = imported(ledger, "bibtex", put(ledger, "a.bib", text))
    assert ([item["line"] for item in report["problems"]], report["papers_added"]) == ([2], 2)


@pytest.mark.parametrize("venue", ["undefined", '"Proc. " # undefined'])
def test_bibtex_that_is_not_spelt_out_is_left_out(ledger, venue):
    report = imported(
        ledger, "bibtex", put(ledger, "a.bib", f"@misc{{a, doi = {{10.5555/a}}, journal = {venue}}}")
    )
    assert record(ledger, "ledger/papers/*") == {"doi": "10.5555/a"} and "`journal`" in warnings(report)
