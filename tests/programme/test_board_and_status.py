"""Wanting and claiming papers, and what the organiser and a reviewer are told."""

import shutil
import zipfile
from pathlib import Path

import pytest

from tests.support.ledgers import PAPER, claim, tree
from tests.support.releases import ATTEMPT, commit, notice, release, sources


def board(ledger):
    ledger.build()
    return [
        (one["state"], [who["id"] for who in one["claimed_by"]])
        for one in ledger.json("wanted.json")["papers"]
    ]


def test_a_paper_goes_from_wanted_to_claimed_and_leaves_with_its_report(ledger):
    file = ledger.paper()
    written = b"# Ours\r\n" + file.read_bytes().replace(b"\n", b"\r\n")
    file.write_bytes(written)
    ledger.ok("want", PAPER, "--why", "It is #1: much cited")
    assert board(ledger) == [("wanted", [])] and file.read_bytes().startswith(written)
    ledger.ok("claim", PAPER, "--by", "checker-a")
    assert "taken by checker-a" in ledger.cli("claim", PAPER, "--by", "b").err
    ledger.ok("claim", PAPER, "--by", "b", "--also")
    ledger.attempt()
    assert board(ledger) == [("claimed", ["b"])]
    ledger.ok("claim", PAPER, "--by", "b", "--undo")
    assert board(ledger) == []
    ledger.ok("want", PAPER)
    assert board(ledger) == [("wanted", [])]
    ledger.ok("claim", PAPER, "--by", "checker-a")
    assert board(ledger) == [("claimed", ["checker-a"])] and ledger.verify().code == 0


def test_one_bad_id_leaves_every_paper_unwritten(ledger):
    before = sources(ledger)
    assert (ledger.cli("want", "3001.00001", "not an id").code, sources(ledger)) == (2, before)


def test_a_campaign_credits_its_people_and_names_a_paper_with_no_attempt(ledger_2):
    ledger_2.write("ledger/collections/spring.yaml", {"name": "Spring"})
    ledger_2.ok("want", "3001.00001", "--title", "Still Waiting", "--collection", "spring")
    ledger_2.paper()
    ledger_2.attempt(collection="spring")
    ledger_2.attempt(
        "second", collection="spring", by=[{"id": "b", "name": "Abe Finder"}], results={"error": "9"}
    )
    ledger_2.build()
    page = ledger_2.text("collections/spring/index.html")
    assert "Still Waiting" in page and "0 of 1" not in page
    assert page.index("people/b/") < page.index("people/checker-a/")


@pytest.mark.parametrize(
    "own", ["site_src/pages/people.md", "site_src/static/wanted.json", "site_src/static/wanted"]
)
def test_a_ledgers_own_file_keeps_an_address_that_is_new(ledger, own):
    ledger.paper()
    ledger.attempt()
    ledger.write(own, "Our own words")
    assert [(one["code"], one["severity"]) for one in ledger.problems()] == [("address-taken", "warning")]
    ledger.build()
    assert "Our own words" in ledger.text(
        "people/index.html" if own.endswith(".md") else own.rpartition("/")[2]
    )
    assert ledger.verify().code == 0


def test_a_report_without_a_reviewer_is_neither_released_nor_shown(ledger_2):
    ledger_2.site(format="2", policy={"require_review": True})
    ledger_2.paper()
    ledger_2.attempt()
    assert [one["awaits"] for one in ledger_2.ok("release", "--json").json["held"]] == ["review"]
    ledger_2.build()
    assert ledger_2.json("ledger.json")["papers"] == []
    assert "cannot be its reviewer" in ledger_2.cli("credit", ATTEMPT, "--reviewer", "Checker-A").err
    ledger_2.ok("credit", ATTEMPT, "--reviewer", "rey")
    assert ledger_2.ok("status", "--json").json["next_release"][0] == f"{ATTEMPT}, revision 1: Reproduced"


def test_blaming_the_authors_materials_waits_for_them(ledger_2):
    ledger_2.site(format="2", policy={"require_contact": True})
    ledger_2.paper()
    ledger_2.attempt(results={"error": {"blocked": "the authors would not share their code"}})
    assert [one["id"] for one in ledger_2.ok("status", "--json").json["to_contact"]] == [ATTEMPT]
    assert all(b"would not share" not in content for content in tree(ledger_2.build()).values())


def test_the_private_copy_holds_one_report_and_stays_out_of_git(ledger_2):
    ledger_2.site(format="2", policy={"wait_days": "14"})
    ledger_2.paper()
    ledger_2.attempt(results={"error": "0.93"}, report="Our made-up words.")
    ledger_2.attempt("secret-one", results={"error": "0.87654"})
    before = sources(ledger_2)
    letter, copy = ledger_2.ok("status", "--letter", ATTEMPT, "--json").json["files"]
    with open(letter, encoding="utf-8") as stream:
        assert "(Table 2) did not hold: 0.93 against a published 0.50" in " ".join(stream.read().split())
    with zipfile.ZipFile(copy) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    assert b"Our made-up words." in files["report.html"] and b"private copy" in files["report.html"]
    assert not any(b"secret-one" in content or b"0.87654" in content for content in files.values())
    assert sources(ledger_2) == before


def test_drafts_are_checked_only_on_request(ledger_2):
    ledger_2.paper()
    ledger_2.attempt(draft=True, results={"eror": "0.5"})
    assert ledger_2.cli("check").code == 0
    assert "no claim 'eror'" in ledger_2.cli("check", "--drafts").err


def test_since_shows_a_loosened_tolerance_and_no_finding_that_is_held(released_2, tmp_path):
    seen = shutil.copy(released_2.root / "ledger/log/checkpoint", tmp_path / "seen")
    released_2.site(format="2", policy={"wait_days": "14"})
    released_2.attempt("second", results={"error": "0.9"})
    assert released_2.ok("check", "--since", seen, "--json").json["changes"] == []
    released_2.paper(doi="10.5555/made.up", claims=[claim(check={"kind": "point", "rel": "50%"})])
    (change,) = [
        one
        for one in released_2.ok("check", "--since", seen, "--json").json["changes"]
        if one["what"] == "claim"
    ]
    assert (change["before"], change["after"]) == (
        "check: within 5% of the published value",
        "within 50% of the published value",
    )


def test_a_base_shows_each_change_in_its_own_pull_request_alone(ledger_2):
    ledger_2.site(format="2", policy={"wait_days": "14"})
    ledger_2.paper()
    commit(ledger_2)
    ledger_2.paper(claims=[claim(where="<b>*Table* 3")])
    ledger_2.attempt(results={"error": "0.9"})
    assert ledger_2.ok("check", "--base", "HEAD").out.splitlines()[2:] == [
        f"- `{PAPER}#error`: where: Table 2 -> \\<b\\>\\*Table\\* 3",
        f"- `{ATTEMPT}`: new -> Could not reproduce, held back for now",
    ]
    commit(ledger_2)
    assert ledger_2.ok("check", "--base", "HEAD", "--json").json["changes"] == []
    assert ledger_2.cli("check", "--base", "no-such-branch").code == 2


def test_a_claim_stands_while_its_report_is_held_back(ledger_2):
    ledger_2.site(format="2", policy={"wait_days": "14"})
    ledger_2.paper()
    ledger_2.ok("claim", PAPER, "--by", "bo", "--name", "Bo Sample", "--due", "2020")
    ledger_2.ok("submit", f"{PAPER}/bo", "--by", "bo", "--code", "authors", "--result", "error=0.9")
    assert "taken by bo" in ledger_2.cli("claim", PAPER, "--by", "cy").err
    ledger_2.ok("want", PAPER)
    assert board(ledger_2) == [("claimed", ["bo"])]
    (one,) = ledger_2.ok("status", "--json").json["board"]
    assert (one["by"], one["submitted"], one["overdue"]) == ([{"id": "bo", "name": "Bo Sample"}], True, False)


def test_whoever_abandoned_a_paper_can_claim_it_anew(registered):
    registered.ok("want", PAPER)
    notice(registered, "abandonment")
    release(registered)
    registered.ok("claim", PAPER, "--by", "checker-a")
    assert board(registered) == [("claimed", ["checker-a"])]


def test_edits_keep_comments_and_leave_the_example_claim_where_it_works(ledger_2):
    file = f"ledger/papers/{PAPER}.yaml"
    ledger_2.ok("want", PAPER, "--title", "A Made-up Paper")
    ledger_2.ok("claim", PAPER, "--by", "a")
    ledger_2.ok("claim", PAPER, "--by", "b", "--also")
    ledger_2.edit(file, "- id: a\n", "- id: a  #evening class\n    name: 'C # fans'\n")
    ledger_2.edit(file, "- id: b\n", "- id: b\n# Table 2 has a typo\n")
    ledger_2.ok("claim", PAPER, "--by", "B", "--undo")
    ledger_2.edit(file, "\n#  ", "\n  ")
    text = (ledger_2.root / file).read_text()
    assert "#evening class" in text and text.count("fans") == 1 and "# Table 2 has a typo" in text
    assert (board(ledger_2), ledger_2.problems()) == ([("claimed", ["a"])], [])


def test_submit_keeps_a_declared_deviation(ledger_2):
    ledger_2.paper()
    ledger_2.attempt(draft=True, results={"error": {"observed": "0.4", "deviation": "Half precision"}})
    assert ledger_2.cli("submit", ATTEMPT, "--untested", "error=No time").code == 2
    ledger_2.ok("submit", ATTEMPT, "--result", "error=0.5")
    assert ledger_2.entry()["outcome"] == "inconclusive"


def test_a_letter_promises_no_wait_that_nothing_enforces(ledger_2):
    ledger_2.site(format="2", policy={"wait_days": "14"})
    ledger_2.paper()
    for value, promises in (("0.51", False), ("0.9", True)):
        ledger_2.attempt(results={"error": value})
        letter = Path(ledger_2.ok("status", "--letter", ATTEMPT, "--json").json["files"][0])
        assert ("not publish it before" in " ".join(letter.read_text(encoding="utf-8").split())) == promises
