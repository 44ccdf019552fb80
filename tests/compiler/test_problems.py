"""Each test starts with a valid ledger and breaks one thing."""

import pytest

from tests.support.ledgers import PAPER, claim
from tests.support.logs import MadeUpLog

PAPER_FILE, ATTEMPT_FILE = f"ledger/papers/{PAPER}.yaml", f"reports/{PAPER}/first/attempt.yaml"


@pytest.fixture
def valid(ledger):
    ledger.write(
        PAPER_FILE,
        "title: A Made-up Paper\n"
        "claims:\n"
        "  - id: error\n"
        "    headline: true\n"
        "    published: 91.2%\n"
        "    where: Table 2\n"
        "    check: {kind: point, abs: 1}\n",
    )
    ledger.write(
        ATTEMPT_FILE, "date: 2026-03-09\nby: [{id: checker-a}]\ncode: authors\nresults:\n  error: 91.0%\n"
    )
    assert ledger.problems() == []
    return ledger


@pytest.mark.parametrize(
    ("file", "old", "new", "line", "says"),
    [
        (PAPER_FILE, "headline:", "headlin:", 4, "Did you mean `headline`?"),
        (PAPER_FILE, "where:", "tolerence:", 6, "State the tolerance in `check`"),
        (PAPER_FILE, "abs: 1", "abz: 1", 7, "Did you mean `abs`?"),
        (PAPER_FILE, "point", "piont", 7, "Did you mean `point`?"),
        (PAPER_FILE, ", abs: 1", "", 7, "states its tolerance"),
        (PAPER_FILE, "abs: 1", "abs: 0,5", 7, "comma in quotes"),
        (PAPER_FILE, "point, abs: 1", "reference, values: [91,1, 91,3]", 7, "could be part of a number"),
        (PAPER_FILE, "title:", "```yaml\ntitle:", 1, "Markdown fence"),
        (PAPER_FILE, "abs: 1", "low: 1", 7, "has no `low`"),
        (PAPER_FILE, "91.2%", "1,794", 5, "thousands separator or a decimal comma"),
        (PAPER_FILE, "where: Table 2", "published: 2", 6, "`published` is repeated"),
        (PAPER_FILE, "Table 2", "*alias", 6, "aliases"),
        (PAPER_FILE, "    where", "\twhere", 6, "not tabs"),
        (PAPER_FILE, "A Made-up Paper", "A: B", 1, "quote text"),
        (PAPER_FILE, "title: A Made-up Paper", "year: 2030", 1, "`title` is missing"),
        (PAPER_FILE, "claims:", "url: javascript:alert(1)\nclaims:", 2, "not a web address"),
        (PAPER_FILE, "claims:", "---\nclaims:", 3, "second YAML document"),
        (ATTEMPT_FILE, "91.0%", "0.912", 5, "units differ"),
        (ATTEMPT_FILE, "91.0%", "NaN", 5, "not a finite number"),
        (ATTEMPT_FILE, " 91.0%", "", 5, "is empty"),
        (ATTEMPT_FILE, "error:", "eror:", 5, "Did you mean `error`?"),
        (ATTEMPT_FILE, "code: authors", "code: authors\nstatus: withdrwan", 4, "notice withdrawal"),
        (ATTEMPT_FILE, "code: authors", "code: authors\noutcome: reproduced", 4, "Nobody types an outcome"),
        (ATTEMPT_FILE, "code: authors", "code: authors\ncollection: nope", 4, "no collection"),
        (ATTEMPT_FILE, "code: authors", "code: authors\nsupersedes: first", 4, "circle"),
        (ATTEMPT_FILE, "code: authors", "code:", 1, "`code` is missing"),
        (ATTEMPT_FILE, "2026-03-09", "03/04/2026", 1, "write the one you mean"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_line(valid, file, old, new, line, says):
    valid.edit(file, old, new)
    ran = valid.cli("build")
    assert ran.code == 1
    assert any(text.startswith(f"{file}:{line}: ") and says in text for text in ran.err.splitlines()), ran.err
    assert not valid.public.exists()


def test_all_problems_are_reported_at_once(valid):
    valid.site(licnce="MIT")
    valid.edit(PAPER_FILE, "headline: true", "headline: perhaps\n    colour: red")
    valid.edit(ATTEMPT_FILE, "authors", "autors")
    valid.paper("other", year="soon")
    assert len(valid.problems()) == 5


def test_a_quote_without_the_number_is_flagged(valid):
    valid.edit(PAPER_FILE, "    where", "    quote: reaches 81.2\n    where")
    assert [(problem["code"], problem["line"]) for problem in valid.problems()] == [("quote-lacks-number", 6)]


def test_a_miss_without_a_locator_is_not_a_negative_outcome(valid):
    valid.edit(PAPER_FILE, "    where: Table 2\n", "")
    valid.edit(ATTEMPT_FILE, "91.0%", "80%")
    entry = valid.entry()
    assert entry["outcome"] == "inconclusive"
    assert "no_locator" in [qualifier["code"] for qualifier in entry["qualifiers"]]


def test_no_headline_claim_is_never_a_success(valid):
    valid.edit(PAPER_FILE, "headline: true", "headline: false")
    assert valid.entry()["outcome"] == "inconclusive"
    assert [problem["code"] for problem in valid.problems()] == ["no-headline"]


def test_a_published_value_edited_after_the_seal_is_an_error_that_shows_both(ledger):
    ledger.paper(claims=[claim(published="5.0")])
    MadeUpLog(ledger).seal().run("error=5.5\n").finish()
    ledger.paper(claims=[claim(published="5.5")])
    ran = ledger.cli("build")
    assert ran.code == 1
    assert "`published` is 5.5 here, but 3001.01230/first is judged by 5.0" in ran.err


def test_ids_that_differ_only_in_case_collide(valid):
    valid.attempt("Run-1", results={})
    valid.attempt("run-1", results={})
    if len(list((valid.root / "reports" / PAPER).iterdir())) < 3:
        pytest.skip("this file system ignores case")
    assert [problem["code"] for problem in valid.problems()] == ["id-collision"]


@pytest.mark.parametrize(
    "fields", [{"arxiv": f"arXiv:{PAPER}v2"}, {"doi": f"10.48550/arXiv.{PAPER}"}, {"aliases": [PAPER]}]
)
def test_two_papers_cannot_share_an_id(valid, fields):
    valid.paper("other", **fields)
    assert [problem["code"] for problem in valid.problems()] == ["id-collision"]
    assert valid.cli("build").code == 1


def test_superseding_a_finding_needs_a_reason(valid):
    valid.attempt("second", results={"error": "91%"}, supersedes="first")
    assert [problem["message"] for problem in valid.problems()] == ["superseding a finding needs a reason"]


def test_a_report_cannot_quote_a_value_that_is_not_there(valid):
    valid.write(f"reports/{PAPER}/first/report.md", "`{{ in.code }}`\n\nIt was {{ eror.observed }}.\n")
    assert [(problem["line"], problem["code"]) for problem in valid.problems()] == [(3, "unknown-claim")]


@pytest.mark.parametrize(
    "link",
    [
        f"reports/{PAPER}/first/artifact/data",
        "site_src/static/data",
        "ledger/papers/x.yaml",
        "templates/x.html",
    ],
)
def test_a_link_out_of_the_ledger_is_never_followed(valid, tmp_path, link):
    (tmp_path / "private").write_text("title: private")
    (valid.root / link).parent.mkdir(parents=True, exist_ok=True)
    (valid.root / link).symlink_to(tmp_path / "private")
    ran = valid.cli("build")
    assert (ran.code, ran.err.partition(":")[0]) == (1, link)


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("title: " + "x" * 3_000_000, "over 2 MiB"),
        ("title: " + "[" * 500 + "]" * 500, "nested over"),
        ("aliases: [" + "a," * 300_000 + "]", "values"),
    ],
    ids=["size", "nesting", "count"],
)
def test_a_file_past_a_limit_is_refused(valid, text, says):
    valid.write(PAPER_FILE, text)
    assert says in valid.cli("check").err


@pytest.mark.parametrize("file", [f"reports/{PAPER}/first/report.md", "site_src/pages/about.md"])
def test_markdown_that_is_no_text_is_refused(ledger, file):
    ledger.paper()
    ledger.attempt()
    ledger.write(file, b"PK\x03\x04\x14\x00\x06\x00")
    assert [(problem["file"], problem["code"]) for problem in ledger.problems()] == [(file, "encoding")]
