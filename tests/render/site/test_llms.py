import re

import orjson
import pytest
from markdown_it import MarkdownIt

from reproledger.compiler.ledger import load_ledger
from reproledger.compiler.settings import read_theme
from reproledger.model.compiled import Settings
from reproledger.model.site import Site
from reproledger.model.spelling import words_of
from reproledger.render.outputs import SECTIONS
from reproledger.render.site import llms
from reproledger.render.views import PaperView, SectionInput, SiteView
from tests.render.site import synthetic
from tests.support.ledgers import BASE_URL, PAPER, claim
from tests.support.varied import HOSTILE_TITLE


def as_shown(markdown):
    [inline] = MarkdownIt().parseInline(markdown)
    assert {token.type for token in inline.children} == {"text"}
    return "".join(token.content for token in inline.children)


def test_llms_txt_parses_with_a_line_for_each_paper_and_only_live_links(varied, judge):
    parsed = judge("parsed_llms", varied.text("llms.txt"))
    assert (parsed["title"], as_shown(parsed["summary"])) == ("Made-up Ledger", "Made [up] & <odd>.")
    papers = {link["url"].split("/")[-2]: link for link in parsed["sections"]["Papers"]}
    assert list(papers) == [PAPER, "gone", "hostile", "logged", "torn", "undated"]
    assert as_shown(papers["hostile"]["title"]) == HOSTILE_TITLE
    assert papers["gone"]["desc"].startswith("Withdrawn: ")
    answer = varied.json(f"papers/{PAPER}/index.json")["answer"]
    assert papers[PAPER]["desc"].startswith(
        f"{answer} Outcome: reproduced. Run by Checker Alpha. Assurance: reported. Qualifiers: broad bound: "
    )
    paths = [link["url"].removeprefix(BASE_URL) for links in parsed["sections"].values() for link in links]
    assert [path for path in paths if not (varied.public / path.partition("#")[0]).exists()] == []


def test_llms_txt_tells_an_agent_how_to_answer(varied):
    for advice in (
        "with its qualifiers and its assurance",
        "not a claim that the paper is wrong",
        "there is no report",
    ):
        assert advice in varied.text("llms.txt")


def test_an_empty_ledgers_llms_txt_parses(ledger, judge):
    ledger.build()
    assert list(judge("parsed_llms", ledger.text("llms.txt"))["sections"]) == ["Data", "Optional"]


@pytest.mark.parametrize("ledger_format", ["1", "2"])
def test_every_text_for_agents_says_that_an_ai_agent_ran_the_attempt(ledger, ledger_format):
    ledger.site(format=ledger_format)
    ledger.paper()
    ledger.attempt(by=[{"id": "robin", "name": "Robin", "kind": "agent", "model": "Made-up 1"}])
    ledger.build()
    copies = (f"papers/{PAPER}/{name}" for name in ("index.md", "first/index.md", "card.html"))
    for path in ("llms.txt", "llms-full.txt", f"id/{PAPER}.json", *copies):
        assert "Robin (AI agent, Made-up 1)" in ledger.text(path), path
    assert "An AI agent took part in the attempts on 1 of those papers." in ledger.text("llms.txt")


def test_llms_txt_says_whose_ledger_it_is_and_gives_each_paper_in_words(ledger):
    ledger.site(
        contact="keepers@example.org", licence="CC0-1.0", run_by="Our *students*.\n\n## Papers\n\n- [x](y): z"
    )
    ledger.paper(authors=["A One", "B Two", "C Three", "D Four"], claims=[claim(), claim("a"), claim("b")])
    ledger.attempt()
    ledger.notice("reply")
    qualifiers, text = ledger.entry()["qualifiers"], ledger.text("llms.txt")
    for words in (
        "It lists 1 paper and 1 attempt, as of 2026-04-01,",
        "Licence: CC0-1.0.",
        "Contact: keepers@example.org",
        "in its words: Our ",
        "The paper: A One, B Two, C Three et al. (2030).",
        "(And 1 more of this kind.)",
        qualifiers[0]["text"],
        qualifiers[-1]["text"],
        *(
            f"({BASE_URL}{path})"
            for path in ("data/#mcp", "badge/", "ledger.csv", "claims.csv", "release.json")
        ),
    ):
        assert words in text
    assert text.count("\n## Papers") == 1
    assert ledger.verify().code == 0


def list_for(title, links):
    """Choose a list as the guide tells an agent to: the first whose last title does not come before this one."""
    words = words_of(title)
    for address, last in links:
        if words[: len(last.split())] <= last.split():
            return address.removeprefix(BASE_URL)
    raise AssertionError(f"no list for {title}")


def test_any_title_of_ten_thousand_is_two_small_fetches_away():
    site, papers = (
        SiteView(Settings(Site(name="Made-up", base_url=BASE_URL), {}, ()), {}),
        list(synthetic.entries(10_000)),
    )
    parts = [
        orjson.dumps(
            [words_of(one["title"]), f"- [{one['title']}](x): {'word ' * 180}\n", False, 1, "2030", False, []]
        )
        for one in papers
    ]
    files = {file.path: file.content for file in llms.INDEX.outputs(SectionInput(site, parts, {}))}
    links = re.findall(r'\((\S+/llms/\d+\.txt)\): ".*" to "(.*)"', files["llms.txt"].decode())
    assert len(links) == len(files) - 1
    assert len(files["llms.txt"]) + max(len(files[path]) for path in files if path != "llms.txt") < 100_000
    for paper in papers[::7]:
        assert f"[{paper['title']}]".encode() in files[list_for(paper["title"], links)]


def test_the_lists_of_a_big_ledger_parse(ledger, judge, monkeypatch):
    monkeypatch.setattr(llms, "MAX_LLMS_LIST_BYTES", 1000)
    for number, name in enumerate(["Zebras", "Émus", "apes", "Yaks", "Bees"]):
        ledger.paper(f"p{number}", title=f"On the {name}: a [title](https://example.org/papers/x/index.md)")
        ledger.attempt(paper=f"p{number}")
    ledger.build()
    lists = judge("parsed_llms", ledger.text("llms.txt"))["sections"]["Papers"]
    assert [link["desc"] for link in lists] == [
        '"on the apes" to "on the bees"',
        '"on the emus" to "on the yaks"',
        '"on the zebras" to "on the zebras a title https example org papers x index md"',
    ]
    pages = [judge("parsed_llms", ledger.text(link["url"].removeprefix(BASE_URL))) for link in lists]
    assert [len(papers) for page in pages for papers in page["sections"].values()] == [2, 2, 1]


def test_a_report_cannot_pose_as_the_ledger_in_the_full_text(varied):
    tokens = MarkdownIt().parse(varied.text("llms-full.txt"))
    headings = [
        tokens[place + 1].content
        for place, token in enumerate(tokens)
        if token.tag == "h2" and token.nesting == 1
    ]
    assert len(headings) == 6
    assert as_shown(headings[2]) == HOSTILE_TITLE
    report = next(token for token in tokens if token.type == "fence")
    assert report.info == "third-party-text"
    assert "## Fake Paper" in report.content
    assert report.content.endswith("It gave 2.15e-3.\n")


def test_the_full_text_gives_claims_notices_and_status(varied):
    text = varied.text("llms-full.txt")
    assert (
        "Headline claim error: missed; claim: Error on the made-up problem; published: 0.50; observed: 0.70"
        in text
    )
    assert "### Attempt first (withdrawn)" in text
    assert "Notice (withdrawal, 2026-04-01): Wrong split" in text


def test_editing_a_reports_prose_rebuilds_no_data_file_but_the_full_text(ledger):
    def parts(report):
        ledger.attempt(report=report)
        loaded = load_ledger(ledger.root)
        view = PaperView(SiteView(loaded.settings, read_theme(ledger.root)), loaded.papers[PAPER])
        names = (
            "ledger_json",
            "ledger_csv",
            "claims_json",
            "claims_csv",
            "lookup",
            "feed",
            "llms",
            "llms_full",
            "sitemap",
        )
        return {name: SECTIONS[name].part(view) for name in names}

    ledger.paper()
    before, after = parts("One."), parts("Another.")
    assert [name for name in before if before[name] != after[name]] == ["llms_full"]
