"""A paper's ids in the release log: adding, dropping, moving and merging."""

import shutil

import pytest

from tests.support.forging import ForgedSite
from tests.support.ledgers import claim
from tests.support.releases import errors, notice, release, sources

GOOD, BAD = "10.5555/good", "10.5555/bad"


@pytest.fixture
def two(ledger_2):
    """Two released papers with a DOI each, of which one held and one was missed."""
    for name, doi, value in (("held", GOOD, "0.5"), ("missed", BAD, "0.9")):
        ledger_2.paper(name, doi=doi)
        ledger_2.attempt(paper=name, results={"error": value})
    release(ledger_2)
    return ledger_2


def assert_verifies_before_and_after_a_release(ledger):
    for _ in range(2):
        ledger.build()
        ran = ledger.verify()
        assert ran.code == 0, ran.err
        release(ledger)


def swap(ledger):
    ledger.paper("held", doi=BAD)
    ledger.paper("missed", doi=GOOD)


def test_swapping_the_dois_of_two_released_papers_is_refused(two):
    swap(two)
    assert [one["code"] for one in errors(two)] == ["id-changed"] * 4
    assert [two.cli(command).code for command in ("build", "release")] == [1, 1]


def test_with_notices_on_both_papers_the_move_reaches_both_badges(two):
    saved = two.write("../saved", release(two))
    swap(two)
    notice(two, "id_change", "--old", f"https://doi.org/{GOOD}", "--new", BAD, attempt="held/first")
    notice(two, "id_change", "--old", BAD, attempt="missed/first")
    assert [one["file"] for one in errors(two)] == ["ledger/papers/missed.yaml"]
    notice(two, "id_change", "--new", GOOD, attempt="missed/first")
    assert f"`held`: {GOOD} -> {BAD}" in two.cli("check", "--since", saved).out
    assert_verifies_before_and_after_a_release(two)
    assert two.badge("10.5555_bad") == "reproduced: 1 of 1 claim held; paper id changed"


def test_adding_an_id_or_keeping_the_old_one_as_an_alias_is_free(two):
    two.paper("held", doi="10.5555/journal", arxiv="3001.00007", aliases=[GOOD])
    (leaf,) = two.cli("release", "--dry-run", "--json").json["logged"]
    assert leaf["ids"] == [GOOD, "10.5555/journal", "3001.00007"]
    assert_verifies_before_and_after_a_release(two)
    assert two.badge("10.5555_good") == "reproduced: 1 of 1 claim held"


@pytest.mark.parametrize("publish", ["all", "released"])
def test_the_addresses_of_a_dropped_id_say_that_it_has_no_report(two, publish):
    two.site(format="2", publish=publish)
    two.build()
    two.paper("held")
    notice(two, "id_change", "--old", GOOD, attempt="held/first")
    assert_verifies_before_and_after_a_release(two)
    assert two.badge("10.5555_good") == "no report under this id"
    assert "papers/held/" in two.text("papers/10.5555_good/index.html")
    left_behind = two.public / "id/10.5555_good.json"
    assert not left_behind.exists()
    shutil.copyfile(two.public / "id/held.json", left_behind)
    assert "id/10.5555_good.json: it gives an answer" in two.verify().err
    left_behind.unlink()
    ForgedSite(two.public).write("badge/10.5555_good.svg", (two.public / "badge/held.svg").read_bytes())
    assert two.verify().code == 1


def test_one_notice_does_not_cover_a_second_drop(two):
    two.paper("held")
    notice(two, "id_change", "--old", GOOD, attempt="held/first")
    release(two)
    two.paper("held", doi=GOOD)
    release(two)
    two.paper("held")
    assert [one["code"] for one in errors(two)] == ["id-changed"]


@pytest.mark.parametrize("options", [("--old", GOOD), ("--old", BAD), ("--new", BAD), ()])
def test_a_notice_of_a_change_that_was_not_made_is_refused(two, options):
    before = sources(two)
    assert two.cli("notice", "id_change", "held/first", "--reason", "Made up", *options).code in (1, 2)
    assert sources(two) == before


@pytest.mark.parametrize("is_released", [False, True])
@pytest.mark.parametrize("said", ["has lost", "released for another paper"])
def test_the_verifier_catches_a_build_that_skips_those_checks(two, monkeypatch, is_released, said):
    monkeypatch.setattr("reproledger.compiler.papers.changed_id_problems", lambda *_: [])
    monkeypatch.setattr("reproledger.compiler.ids.taken_id_problems", lambda *_: [])
    two.paper("missed")
    if said != "has lost":
        two.paper("held", doi=GOOD, aliases=[BAD])
        two.notice("id_change", paper="missed", old=BAD)
    if is_released:
        release(two)
    two.build()
    ran = two.verify()
    assert (ran.code, said in ran.err) == (1, True), ran.err


def test_after_a_merge_both_records_give_the_answer_of_all_their_attempts(two):
    two.build()
    assert two.cli("merge", "missed", "held", "--reason", "A preprint: and its article").code == 0
    assert two.entry("held")["outcome"] == "reproduced"
    assert_verifies_before_and_after_a_release(two)
    first, second = two.entry("held"), two.entry("missed")
    assert (first["merged_into"], second["merged_into"]) == (None, "held")
    assert first["answer"] == second["answer"]
    assert (
        two.badge("10.5555_good")
        == two.badge("10.5555_bad")
        == "attempts disagree: held in 1 of 2 attempts; records merged"
    )
    assert [one["url"].split("/")[-3] for one in first["attempts"] + second["attempts"]] == ["held", "missed"]
    assert two.json("search/index.json")["papers"] == 1

    notice(two, "withdrawal", attempt="missed/first")
    two.build()
    assert two.badge("held") == "reproduced: 1 of 1 claim held; negative finding set aside; records merged"


def test_a_released_merge_cannot_be_undone_and_the_unmerged_badge_is_wrong(two, tmp_path):
    unmerged = shutil.copytree(two.build(), tmp_path / "unmerged")
    two.cli("merge", "missed", "held")
    release(two)
    site = ForgedSite(two.build())
    site.write("badge/held.svg", (unmerged / "badge/held.svg").read_bytes())
    assert two.verify().code == 1
    two.paper("missed", doi=BAD)
    assert [one["code"] for one in errors(two)] == ["released-changed"]


def test_a_merge_waits_until_both_papers_are_released(two):
    two.paper("third", claims=[claim()])
    two.cli("merge", "missed", "third")
    ran = two.cli("release", "--json").json
    assert (ran["logged"], [one["id"] for one in ran["held"]]) == ([], ["missed"])


@pytest.mark.parametrize(
    "pair", [("held", "held"), ("held", "nothing"), ("held", "missed"), ("third", "3001.00004")]
)
def test_a_merge_that_makes_no_sense_changes_nothing(two, pair):
    two.paper("third", arxiv="3001.00003")
    two.paper("3001.00004")
    two.cli("merge", "missed", "held")
    before = sources(two)
    assert two.cli("merge", *pair).code in (1, 2)
    assert sources(two) == before


def test_a_paper_whose_file_is_named_for_a_dropped_doi_keeps_its_page(ledger_2):
    ledger_2.paper("10.5555_bad", doi=BAD)
    ledger_2.attempt(paper="10.5555_bad", results={"error": "0.9"})
    release(ledger_2)
    ledger_2.paper("10.5555_bad", doi=GOOD)
    notice(ledger_2, "id_change", "--old", BAD, attempt="10.5555_bad/first")
    assert_verifies_before_and_after_a_release(ledger_2)
    assert ledger_2.badge("10.5555_bad") == "could not reproduce: 1 of 1 claim did not hold; paper id changed"


def test_a_taken_id_is_not_logged_before_its_notice(two):
    two.paper("missed")
    notice(two, "id_change", "--old", BAD, attempt="missed/first")
    two.paper("third", doi=BAD)
    two.attempt(paper="third")
    two.attempt("embargoed", "third", published_on="2026-06-01")
    two.notice("id_change", "embargoed", "third", new=BAD)
    assert "third" not in release(two).decode() + (two.root / "ledger/log/leaves.jsonl").read_text()
    release(two, on="2026-06-01")
    two.build()
    assert two.badge("third").endswith("paper id changed") and two.verify("--require-released").code == 0


def test_an_id_that_is_not_logged_yet_is_named_as_unreleased(two):
    two.paper("held", doi=GOOD, aliases=["https://doi.org/10.5555/a%253Cb"])
    two.build()
    assert two.verify().out.startswith("Verified, except for what is not yet released")
    assert two.verify("--require-released").code == 1
    release(two)
    two.build()
    assert two.verify("--require-released").code == 0


@pytest.mark.parametrize("is_merged_first", [True, False])
def test_a_merge_does_not_get_round_the_contact_policy(ledger_2, is_merged_first):
    ledger_2.site(format="2", policy={"require_contact": True})
    for name in ("lesser", "headline"):
        ledger_2.paper(name, claims=[claim(), claim("other", headline=name == "headline")])
        ledger_2.attempt(paper=name)
    steps = [
        lambda: ledger_2.cli("merge", "lesser", "headline"),
        lambda: ledger_2.attempt("second", "lesser", results={"error": "0.5", "other": "0.9"}),
    ]
    for step in steps if is_merged_first else reversed(steps):
        release(ledger_2)
        step()
    (held,) = ledger_2.cli("release", "--json").json["held"]
    assert "tell the authors" in held["reason"]
    assert ledger_2.entry("headline")["outcome"] == "held_so_far" and ledger_2.verify().code == 0
    notice(ledger_2, "contacted", attempt="lesser/second")
    ledger_2.cli("release")
    assert ledger_2.entry("headline")["outcome"] == "partially_reproduced"


def test_merge_shows_the_answers_and_warns_of_a_claim_that_differs(two):
    two.paper("other", claims=[claim(published="100")])
    two.attempt(paper="other", results={"error": "100"})
    ran = two.cli("merge", "other", "missed")
    assert "As one: Attempts disagree" in ran.out and "'error' has more than one published value" in ran.err


def release_a_lesser_miss(ledger):
    """Release two records, of which one missed a lesser claim that the other has as a headline."""
    ledger.site(format="2", policy={"require_contact": True})
    for name, results in [("lesser", {"other": "0.9"}), ("headline", {})]:
        ledger.paper(name, claims=[claim(), claim("other", headline=name == "headline")])
        ledger.attempt(paper=name, results={"error": "0.5"} | results)
    release(ledger)


def test_two_merges_in_one_release_are_weighed_together(ledger_2):
    ledger_2.paper("lead")
    ledger_2.attempt(paper="lead")
    release_a_lesser_miss(ledger_2)
    ledger_2.cli("merge", "lesser", "lead")
    assert "As one: Partly" in ledger_2.cli("merge", "headline", "lead").out
    (held,) = ledger_2.cli("release", "--json").json["held"]
    assert "makes a miss in lesser/first count" in held["reason"]
    assert ledger_2.entry("lead")["outcome"] == "held_so_far"


def test_an_attempt_that_is_held_does_not_let_a_merge_through(ledger_2):
    release_a_lesser_miss(ledger_2)
    ledger_2.paper("lesser", claims=[claim(), claim("other")])
    ledger_2.attempt("second", "lesser")
    ledger_2.cli("merge", "lesser", "headline")
    assert sorted(held["id"] for held in ledger_2.cli("release", "--json").json["held"]) == [
        "lesser",
        "lesser/second",
    ]
    assert ledger_2.entry("headline")["outcome"] == "held_so_far"


def test_a_merge_into_a_paper_without_attempts_shows_the_answer(two):
    two.paper("empty")
    assert "As one: Not in this attempt" in two.cli("merge", "missed", "empty").out
