from markdown_it import MarkdownIt

from reproledger.compiler.ledger import load_ledger
from reproledger.compiler.settings import read_theme
from reproledger.render.outputs import SECTIONS
from reproledger.render.site import llms
from reproledger.render.views import PaperView, SiteView
from tests.support.ledgers import BASE_URL, PAPER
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
        f"{answer} Outcome: reproduced. Assurance: reported. Qualifiers: broad bound"
    )
    paths = [link["url"].removeprefix(BASE_URL) for links in parsed["sections"].values() for link in links]
    assert [path for path in paths if not (varied.public / path).exists()] == []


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


def test_a_big_ledger_points_to_a_bounded_number_of_lists(ledger, judge, monkeypatch):
    monkeypatch.setattr(llms, "MAX_LLMS_PAPERS", 2)
    for number in range(5):
        ledger.paper(f"p{number}", title="A [title](https://example.org/papers/x/index.md): odd")
        ledger.attempt(paper=f"p{number}")
    ledger.build()
    lists = judge("parsed_llms", ledger.text("llms.txt"))["sections"]["Papers"]
    assert [link["desc"] for link in lists] == ["ids p0 to p2", "ids p3 to p4"]
    pages = [judge("parsed_llms", ledger.text(link["url"].removeprefix(BASE_URL))) for link in lists]
    assert [len(papers) for page in pages for papers in page["sections"].values()] == [3, 2]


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
