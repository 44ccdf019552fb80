import datetime

import pytest

from reproledger.release.releasing import ReleaseRequest, make_release
from tests.support.ledgers import PAPER
from tests.support.releases import ATTEMPT, notice, release


def released_on(ledger, day):
    made = make_release(ledger.root, ReleaseRequest(datetime.date.fromisoformat(day)))
    return [item.leaf["id"].partition("/")[2] for item in made.pending], [held.reason for held in made.held]


@pytest.fixture
def against(ledger):
    ledger.site(policy={"require_contact": True, "wait_days": "14"})
    ledger.paper()
    ledger.attempt(results={"error": "0.90"})
    return ledger


def test_a_finding_against_a_paper_waits_for_contact_and_time_and_stays_off_the_site(against):
    against.attempt("second", results={"error": {"untested": "No budget"}})
    names, [why] = released_on(against, "2026-04-01")
    assert (names, f"notice contacted {ATTEMPT}" in why) == (["second"], True)
    notice(against, "contacted")
    assert released_on(against, "2026-04-14") == ([], ["the authors have until 2026-04-15 to reply"])
    assert [one["id"] for one in against.entry()["attempts"]] == ["second"]
    assert released_on(against, "2026-04-15") == (["first", "first/0001-contacted"], [])
    assert against.entry()["outcome"] == "could_not_reproduce"


def test_a_reply_ends_the_wait(against):
    notice(against, "reply")
    assert released_on(against, "2026-04-01") == (["first", "first/0001-reply"], [])


def test_a_vague_date_does_not_shorten_the_wait(against):
    notice(against, "contacted", "--date", "2026-03")
    assert released_on(against, "2026-04-10")[0] == []


def test_a_correction_that_turns_the_verdict_waits_too_but_other_notices_do_not(against):
    against.attempt()
    release(against)
    notice(against, "correction", "--claim", "error", "--field", "published", "--new", "0.90")
    notice(against, "dispute")
    shown = against.entry()["attempts"][0]
    assert (shown["outcome"], [one["kind"] for one in shown["notices"]]) == ("reproduced", ["dispute"])
    assert released_on(against, "2026-05-02")[0] == ["first/0002-dispute"]
    notice(against, "contacted")
    assert released_on(against, "2026-05-02")[0] == ["first", "first/0001-correction", "first/0003-contacted"]


def test_an_attempt_waits_for_the_one_it_supersedes(against):
    against.attempt("second", supersedes={"attempt": "first", "reason": "Wrong split"})
    assert released_on(against, "2026-04-01")[1][1] == "it supersedes first, which is not released"
    notice(against, "reply")
    assert released_on(against, "2026-04-01")[0] == ["first", "first/0001-reply", "second"]


def test_an_embargoed_attempt_is_absent_until_its_day_and_then_bears_it(ledger):
    ledger.site(publish="released")
    ledger.paper()
    ledger.attempt(published_on="2026-05-01")
    assert released_on(ledger, "2026-04-30") == ([], ["`published_on` is 2026-05-01"])
    assert not (ledger.build() / "papers" / PAPER).exists()
    release(ledger, on="2026-05-01")
    assert ledger.entry()["attempts"][0]["published_on"] == "2026-05-01"
