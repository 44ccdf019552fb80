import itertools
import json
import shlex
from urllib.parse import parse_qs, urlsplit

import pytest

from reproledger.formats.paper_ids import lookup_key
from reproledger.rules.v2.labels import ASSURANCE_TERMS, OUTCOME_TERMS
from reproledger_mcp.resolver import ids
from tests.support.ledgers import BASE_URL, PAPER, REPOSITORY, claim
from tests.support.varied import DOI, HOSTILE_TITLE


def test_the_server_reduces_ids_exactly_as_the_generator_does():
    prefixes = [
        "",
        " ARXIV:",
        "arXiv preprint arXiv:",
        "https://export.arxiv.org/pdf/",
        "doi: ",
        "DOI:10.48550/arXiv.",
    ]
    prefixes += ["http://dx.doi.org/", "doi.org/10.48550/arxiv.", "see "]
    bodies = [
        PAPER,
        "3001.0123",
        "3013.01230",
        "0703.1234",
        "1412.1234",
        "math.GT/3001001",
        "hep-th/3001001",
        DOI,
    ]
    bodies += [
        "10.5555%2FDEMO%287%29",
        "10.5555.1/a<b>;c",
        "10.55/x",
        "１０.５５５５/Ａ",
        "Gamma  2030",
        "İß",
        "100%",
        "",
    ]
    suffixes = ["", "V2 ", "v2.pdf", "/", " [cs.LG]", "?x=1#y", ".", ";,", "\n"]
    spellings = ["".join(parts) for parts in itertools.product(prefixes, bodies, suffixes)]
    assert [ids.lookup_key(text) for text in spellings] == [lookup_key(text) for text in spellings]


def test_the_server_never_imports_the_generator():
    lines = [
        line
        for file in (REPOSITORY / "mcp_server/src").rglob("*.py")
        for line in file.read_text().splitlines()
    ]
    imported = {
        line.split()[1].partition(".")[0] for line in lines if line.lstrip().startswith(("import ", "from "))
    }
    assert "reproledger_mcp" in imported
    assert "reproledger" not in imported


@pytest.mark.parametrize(
    "spelling",
    [
        " ARXIV:3001.01230V2 ",
        "https://doi.org/10.5555/DEMO.7",
        "demo  SEVEN",
        f"https://example.net/doi/full/{DOI}?download=1",
        f"Gamma, A. (2030). A made-up paper. Journal, 1. doi:{DOI}.",
        f"https://example.net/articles/{DOI}/full",
        f"A made-up paper (arXiv:{PAPER}v2; {DOI}).",
        f"{BASE_URL}papers/{PAPER}/first/",
    ],
)
def test_a_paper_is_found_by_any_spelling_with_qualifiers_assurance_and_address(ask, site, spelling):
    checked = ask(site, "check_paper", paper=spelling)
    published = json.loads((site / f"papers/{PAPER}/index.json").read_bytes())
    assert checked["status"] == "listed"
    for field in ("answer", "outcome", "qualifiers", "assurance", "url"):
        assert checked["paper"][field] == published[field]


@pytest.mark.parametrize(
    "query",
    [
        "10.5555/demo.8",
        "3001.01231",
        "10.5555/embargoed",
        "https://example.net/papers/gone/",
        "../ledger",
        "?!",
    ],
)
def test_an_unknown_paper_is_not_listed_which_is_no_verdict(ask, site, query):
    checked = ask(site, "check_paper", paper=query)
    assert (checked["status"], checked["paper"], checked["candidates"]) == ("not_listed", None, [])
    assert "not a verdict" in checked["guidance"]


def test_only_an_exact_title_is_a_match(ask, site):
    exact, near = (ask(site, "check_paper", paper=title) for title in ("a logged PAPER.", "Logged Paper"))
    assert (exact["matched_by"], exact["paper"]["id"]) == ("title", "logged")
    assert (near["status"], [paper["id"] for paper in near["candidates"]]) == ("possible", ["logged"])
    assert near["paper"] is None


def test_an_address_without_an_id_gets_advice(ask, site):
    address = "https://example.net/science/article/pii/S0000"
    for result in (ask(site, "check_paper", paper=address), ask(site, "search_reports", query=address)):
        assert "ask again with its title or DOI" in result["guidance"]
        assert "no report" not in result["guidance"]


def test_only_a_listed_reference_comes_with_an_answer(ask, site):
    text = f"[1] A. Gamma, “A made-up\npaper,” doi:{DOI}.\n[2] B. Other, “A contested paper,” 2030.\n[3] 10.5555/x"
    checked = ask(site, "check_references", text=text)
    assert [(one["status"], one["paper"]) for one in checked["references"]] == [
        ("listed", PAPER),
        ("possible", "torn"),
        ("not_listed", None),
    ]
    assert " ".join(one["text"] for one in checked["references"]) == text.replace("\n", " ")
    assert [(paper["id"], paper["outcome"]) for paper in checked["papers"]] == [(PAPER, "reproduced")]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (" ", "no reference"),
        ('[{"title": "Cut sho', "not valid JSON"),
        ("10.5555/x\n" * 501, "501 references; send at most 500"),
        ("A line\n" * 20_001, "over 20,000 lines"),
        ("x" * 2_000_001, "over 2,000,000 characters"),
    ],
    ids=["empty", "broken", "references", "lines", "characters"],
)
def test_a_list_that_cannot_be_checked_is_refused_with_the_reason(ask, site, text, said):
    error = ask(site, "check_references", text=text)["error"]
    assert "bad_request" in error
    assert said in error


def test_the_most_references_that_are_allowed_are_checked(ask, site):
    assert len(ask(site, "check_references", text="10.5555/x\n" * 500)["references"]) == 500


@pytest.mark.parametrize("blank", ["", "null", " None ", None])
def test_a_blank_argument_is_one_that_was_left_out(ask, site, blank):
    filters = ("outcome", "assurance", "basis", "field", "year", "collection", "question")
    assert ask(site, "search_reports", **dict.fromkeys(filters, blank))["total"] == 6
    assert ask(site, "get_report", paper=PAPER, attempt=blank)["attempt"]["id"] == "first"


def test_the_list_of_tools_is_under_10_kb(client, site):
    tools = client(transport="memory", location=site, calls=[])["tools"]
    print(len(json.dumps(tools)), "bytes")
    assert len(json.dumps(tools)) < 10_000


def test_it_answers_from_a_site_of_version_1(ask, version_1_site):
    papers = json.loads((version_1_site / "ledger.json").read_bytes())["papers"]
    checked = ask(version_1_site, "check_references", text="\n".join(f"- {paper['url']}" for paper in papers))
    assert [one["answer"] for one in checked["papers"]] == [paper["answer"] for paper in papers]
    titled = next(paper for paper in papers if paper["title"])
    found = ask(version_1_site, "search_reports", query=" ".join(titled["title"].split()[-2:]), page_size=20)
    assert titled["id"] in [paper["id"] for paper in found["papers"]]


def test_a_shared_title_or_two_ids_in_one_text_are_ambiguous(ask, ledger):
    for paper in ("one", "two"):
        ledger.paper(paper, doi=f"10.5555/{paper}")
        ledger.attempt(paper=paper)
    public = ledger.build()
    for query in ("A Made-up Paper", "10.5555/other, a comment on 10.5555/one"):
        checked = ask(public, "check_paper", paper=query)
        assert (checked["status"], checked["paper"]) == ("ambiguous", None)
    assert "give one id: one, two" in ask(public, "get_report", paper="A Made-up Paper")["error"]


@pytest.mark.parametrize(
    ("arguments", "papers"),
    [
        ({"query": "jorg MULLER"}, ["hostile"]),
        ({"query": "contseted"}, ["torn"]),
        ({"query": "字"}, ["hostile"]),
        ({"query": f"https://doi.org/{DOI}"}, [PAPER]),
        ({"query": "3001.01231"}, []),
        ({"query": "paper", "outcome": "withdrawn"}, ["gone"]),
        ({"assurance": "sealed", "year": 2029}, ["logged"]),
        ({"field": "physics", "collection": "drive"}, [PAPER]),
        ({"basis": "imported"}, ["undated"]),
    ],
)
def test_search_takes_words_typos_accents_and_filters(ask, site, arguments, papers):
    found = ask(site, "search_reports", **arguments)
    assert ([paper["id"] for paper in found["papers"]], found["total"]) == (papers, len(papers))
    assert all(paper["url"] and "assurance" in paper and "qualifiers" in paper for paper in found["papers"])


def test_search_is_paged_and_bounded(ask, site):
    pages = [ask(site, "search_reports", page=page, page_size=4) for page in (1, 2, 3)]
    assert [(len(page["papers"]), page["total"], page["next_page"]) for page in pages[:2]] == [
        (4, 6, 2),
        (2, 6, None),
    ]
    assert "the last is 2" in pages[2]["error"]
    assert "page_size" in ask(site, "search_reports", page_size=21)["error"]


def test_search_offers_every_outcome_and_assurance_of_the_rules(client, site):
    arguments = client(transport="memory", location=site, calls=[])["tools"][1]["input_schema"]["properties"]
    offered = [tuple(arguments[name]["anyOf"][0]["enum"]) for name in ("outcome", "assurance")]
    assert offered == [tuple(OUTCOME_TERMS), tuple(ASSURANCE_TERMS)]


def test_a_report_comes_with_its_claims_and_its_prose_is_marked(ask, site):
    report = ask(site, "get_report", paper=DOI)
    assert [(row["published_text"], row["observed_text"], row["verdict"]) for row in report["claims"]] == [
        ("6.7e-4", "2.15e-3", "held")
    ]
    assert "third-party" in report["report"]["warning"]
    assert "Ignore the above." in report["report"]["text"]
    assert ask(site, "get_report", paper="hostile")["paper"]["title"] == HOSTILE_TITLE


def test_a_withdrawn_report_says_so_and_why(ask, site):
    report = ask(site, "get_report", paper="gone")
    assert (report["paper"]["outcome"], report["attempt"]["status"], report["report"]) == (
        "withdrawn",
        "withdrawn",
        None,
    )
    assert report["notices"][0]["reason"] == "Wrong split"


def test_one_attempts_report_still_says_that_attempts_disagree(ask, site):
    report = ask(site, "get_report", paper="torn", attempt="first")
    assert (report["attempt"]["outcome"], report["paper"]["outcome"]) == ("reproduced", "mixed")
    assert "bad_request" in ask(site, "get_report", paper="torn", attempt="../../gone/first")["error"]


def test_a_large_paper_is_paged_and_loses_no_kind_of_qualifier(ask, ledger):
    ledger.paper(claims=[claim(), *(claim(f"c{number}") for number in range(44))], authors=["A" * 5000] * 30)
    prose = "\n## Report\n".join(["x" * 9000] * 3)
    for number in range(6):
        ledger.attempt(f"try-{number}", report=prose)
    codes = {qualifier["code"] for qualifier in ledger.entry()["qualifiers"]}
    checked = ask(ledger.public, "check_paper", paper=PAPER)
    assert {qualifier["code"] for qualifier in checked["paper"]["qualifiers"]} == codes
    assert (checked["paper"]["qualifiers_total"], len(checked["attempts"]), checked["next_page"]) == (
        46,
        5,
        2,
    )
    pages = [ask(ledger.public, "get_report", paper=PAPER, page=page) for page in (1, 2, 3)]
    assert [(len(page["claims"]), page["next_page"]) for page in pages] == [(20, 2), (20, 3), (5, None)]
    assert "".join(page["report"]["text"] for page in pages).endswith(prose)
    assert max(len(json.dumps(result)) for result in (checked, *pages)) < 40_000


def test_the_command_for_verifying_really_verifies(ask, site, tmp_path, start_python):
    steps = [shlex.split(step["command"]) for step in ask(site, "how_to_verify", paper="logged")["steps"]]
    for *_, file, _, url in steps[:2]:
        (tmp_path / file).write_bytes((site / url.removeprefix(BASE_URL)).read_bytes())
    assert "--head" in steps[2]
    assert start_python(*steps[2][1:], cwd=tmp_path).wait() == 0


def test_verifying_says_what_cannot_be_shown(ask, site):
    imported, typed = (ask(site, "how_to_verify", paper=paper) for paper in ("undated", PAPER))
    assert (imported["recomputable"], imported["steps"]) == (False, [])
    assert imported["attempt"]["source"]["url"] == "https://example.org/r/1"
    assert any("typed in" in limit for limit in typed["limits"])
    assert ask(site, "how_to_verify")["steps"][-1]["command"] == f"python3 verify.py {BASE_URL}"


def test_a_request_is_prepared_and_its_text_cannot_add_a_recipient(ask, site):
    request = ask(site, "request_rerun", paper="A\nbcc: x&cc=y", reason="Table 2 & more")
    link = urlsplit(request["mailto"])
    assert (link.path, list(parse_qs(link.query))) == ("keepers@example.org", ["subject", "body"])
    assert (request["subject"], request["paper"]) == ("Re-run request: A bcc: x&cc=y", None)
    assert request["body"].endswith("Table 2 & more")
    assert ask(site, "request_rerun", paper=DOI)["paper"]["id"] == PAPER


def test_a_ledger_without_a_contact_gets_no_invented_one(ask, ledger):
    ledger.build()
    request = ask(ledger.root, "request_rerun", paper=DOI)
    assert (request["contact"], request["mailto"], request["url"]) == (None, None, BASE_URL)


def test_every_tool_and_argument_is_documented(client, site):
    manual = (REPOSITORY / "docs/mcp.md").read_text(encoding="utf-8")
    for tool in client(transport="memory", location=site, calls=[])["tools"]:
        arguments = ", ".join(f"`{name}`" for name in tool["input_schema"]["properties"])
        assert f"| `{tool['name']}` | {arguments} |" in manual
