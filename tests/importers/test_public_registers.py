"""Six public registers in one ledger, built once. The figures are those that their own files give."""

import json
import zipfile
from collections import Counter
from statistics import mean

import pytest

from reproledger.rules.v1.rubric import parse_rubric
from tests.support.importing import imported, record, statuses
from tests.support.ledgers import REPOSITORY, MadeUpLedger, cli
from tests.support.outside import public_data

pytestmark = pytest.mark.slow

RPP_MAPPING = REPOSITORY / "examples/rpp.mapping.yaml"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    ledger = MadeUpLedger(tmp_path_factory.mktemp("registers"))
    inputs = {
        "table": [public_data("rpp/rpp_data.csv"), "--mapping", RPP_MAPPING],
        "reclaim": [public_data("reclaim/index.json")],
        "paperbench": [public_data("paperbench")],
        "codecheck": [public_data("codecheck/certificates")],
        "bibtex": [public_data("rescience/published.bib")],
        "flora": [public_data("flora/flora.csv")],
    }
    ledger.reports = {
        importer: imported(ledger, importer, *arguments) for importer, arguments in inputs.items()
    }
    ledger.build()
    ledger.papers = ledger.json("ledger.json")["papers"]
    return ledger


def listed(site, collection):
    """Its papers, and its attempts."""
    papers = [
        paper for paper in site.papers if any(item["collection"] == collection for item in paper["attempts"])
    ]
    return papers, [
        item for paper in papers for item in paper["attempts"] if item["collection"] == collection
    ]


def test_rpp_has_39_of_100_replicated_on_98_papers(site):
    papers, attempts = listed(site, "rpp")
    assert (len(papers), Counter(item["outcome"] for item in attempts)) == (
        98,
        {"reproduced": 39, "could_not_reproduce": 61},
    )
    assert Counter(statuses(site.reports["table"])) == {"added": 100, "skipped": 68}
    assert all("on new data" in paper["answer"] for paper in papers)


def test_rpp_effect_sizes_halve(site):
    claims = [claim for claim in site.json("claims.json")["claims"] if claim["attempt"].startswith("rpp-")]
    pairs = [
        (claim["published"], claim["observed"])
        for claim in claims
        if None not in (claim["published"], claim["observed"])
    ]
    assert (len(pairs), *(round(mean(side), 4) for side in zip(*pairs, strict=True))) == (97, 0.3962, 0.1970)


def test_rpp_has_35_of_97_significant_again(site):
    fields = [item["source"]["fields"] for item in listed(site, "rpp")[1]]
    assert Counter(
        item["replication_significant"] for item in fields if item["original_significant"] == "1"
    ) == {"1": 35, "0": 62}


def test_reclaims_verdicts_are_recomputed_from_scores_and_flags(site):
    papers, attempts = listed(site, "reclaim")
    assert Counter(item["audit_verdict"] for item in attempts) == {
        "reproduced": 14,
        "partial": 8,
        "not_reproduced": 4,
        "disqualified": 3,
    }
    assert all(item["audit_verdict"] == item["source"]["verdict"] for item in attempts)
    assert sum(item["self_report"] == item["audit_verdict"] for item in attempts) == 9
    assert Counter(paper["outcome"] for paper in papers) == {"reproduced": 14, "inconclusive": 15}
    badges = {
        site.json(f"badge/{paper['id']}.json")["message"].lower()
        for paper in papers
        if paper["outcome"] != "reproduced"
    }
    assert all(message.startswith("inconclusive") for message in badges)


def test_reclaims_collection_has_both_denominators(site):
    [group], attempts = site.json("collections/reclaim/index.json")["groups"], listed(site, "reclaim")[1]
    rates = [
        (group[name]["count"], group[name]["of"])
        for name in ("reproduced_of_graded_runs", "reproduced_of_papers")
    ]
    assert (rates, round(group["mean_score"], 2)) == ([(14, 29), (14, 34)], 6.21)
    assert [round(sum(item[name]["amount"] for item in attempts), 1) for name in ("cost", "budget")] == [
        89.4,
        304,
    ]


@pytest.mark.parametrize(
    ("name", "score", "nodes"),
    [("pinn", 0.8342, 2551), ("all-in-one", 0.7139, 234), ("semantic-self-consistency", 0.91, 102)],
)
def test_paperbench_scores_equal_the_stored_ones_at_every_node(site, name, score, nodes):
    [attempt] = site.json(f"papers/paperbench-{name}/index.json")["attempts"]
    assert (round(attempt["rubric_score"], 4), attempt["outcome"]) == (score, "no_verdict")
    stored = [
        json.loads(public_data(f"paperbench/judge_eval/{name}/0/grading/expected_result.json").read_bytes())
    ]
    for node in stored:
        stored += node["sub_tasks"]
    with zipfile.ZipFile(site.public / f"records/paperbench-{name}/{attempt['id']}.zip") as archive:
        [member] = (path for path in archive.namelist() if path.endswith("rubric.json"))
        ours = {node.id: float(node.score) for node in parse_rubric(json.loads(archive.read(member))).walk()}
    assert len(ours) == nodes and ours == pytest.approx(
        {node["id"]: node["score"] for node in stored}, abs=1e-9
    )


def test_flora_has_2038_attempts_on_1894_papers(site):
    papers, attempts = listed(site, "flora")
    assert (len(papers), Counter(item["kind"] for item in attempts)) == (
        1894,
        {"replication": 2021, "reproduction": 17},
    )
    assert Counter((item["source"]["verdict"], item["outcome"]) for item in attempts) == {
        ("successful", "reproduced"): 810,
        ("failed", "could_not_reproduce"): 724,
        ("mixed", "partially_reproduced"): 472,
        (None, "no_verdict"): 14,
        ("statistically successful but flawed", "inconclusive"): 6,
        ("uninformative", "inconclusive"): 4,
        ("descriptive only", "no_verdict"): 3,
        ("computationally successful, robustness challenges", "partially_reproduced"): 2,
        ("computationally successful, robust", "reproduced"): 1,
        ("computationally successful, robustness not checked", "reproduced"): 1,
        ("computational issues, robustness not checked", "inconclusive"): 1,
    }


def test_only_papers_whose_findings_differ_read_mixed(site):
    findings = {"reproduced", "partially_reproduced", "could_not_reproduce"}
    papers = listed(site, "flora")[0]
    differing = {
        paper["id"] for paper in papers if len(findings & {item["outcome"] for item in paper["attempts"]}) > 1
    }
    assert differing and {paper["id"] for paper in papers if paper["outcome"] == "mixed"} == differing


def test_floras_rows_from_rpp_are_reported_as_likely_duplicates(site):
    assert sum(item["other"] == "rpp" for item in site.reports["flora"]["duplicates"]) == 75


def test_codecheck_certificates_keep_their_counts_and_give_no_verdict(site):
    papers, _ = listed(site, "codecheck")
    found = {
        item["source"]["id"]: (
            len(paper["authors"]),
            len(item["by"]),
            len(item["source"]["fields"]["manifest"].splitlines()),
            item["source"]["licence"],
        )
        for paper in papers
        for item in paper["attempts"]
    }
    assert {paper["outcome"] for paper in papers} == {"no_verdict"}
    assert found == {
        "2020-011": (3, 1, 16, "MIT"),
        "2020-016": (2, 1, 3, "CC0-1.0"),
        "2020-018": (2, 1, 1, "Apache-2.0"),
        "2021-001": (3, 1, 26, "MIT"),
        "2024-019": (3, 5, 45, "MIT"),
        "2025-008": (7, 1, 1, "Apache-2.0"),
        "2025-023": (10, 1, 13, "MIT"),
        "2026-001": (3, 2, 4, "MIT"),
    }


def test_all_223_bibtex_entries_become_papers(site):
    report = site.reports["bibtex"]
    assert (statuses(report), report["papers_added"], report["attempts_added"]) == (["added"] * 223, 223, 0)
    papers = [record(site, f"ledger/papers/{row['paper']}.yaml") for row in report["rows"]]
    assert sum(paper["title"].startswith("[¬R") for paper in papers) == 8
    assert all(paper["authors"] and paper["year"] for paper in papers)


@pytest.mark.parametrize("collection", ["rpp", "reclaim", "paperbench", "codecheck", "flora"])
def test_pages_show_the_sources_credit_and_licence(site, collection):
    attempt = listed(site, collection)[1][0]
    page = site.text(attempt["url"].partition("/ledger/")[2] + "index.html")
    assert attempt["source"]["credit"] in page and attempt["source"]["licence"] in page


def test_the_whole_site_verifies(site):
    ran = cli("verify", site.public)
    assert ran.code == 0, ran.out + ran.err


def test_reclaims_excerpts_merge_and_codechecks_tables_are_accounted_for(ledger):
    assert imported(ledger, "reclaim", public_data("reclaim"))["attempts_added"] == 33
    tables = [public_data(f"codecheck/register-{name}.csv") for name in ("2023", "full-excerpt")]
    assert statuses(imported(ledger, "codecheck", *tables)) == ["skipped"] * 63 + ["added"] * 6
    assert imported(ledger, "reclaim", public_data("reclaim"))["files"] == []
