"""In format 2, no edit turns a released miss into a plain green badge, and the verifier agrees at every release."""

import random

import pytest

from reproledger.model.problems import RecordError
from tests.support.ledgers import PAPER, MadeUpLedger, claim
from tests.support.releases import FOLDER, errors, notice, release

MISS = {"error": "0.9"}


@pytest.fixture(params=["1", "2"])
def missed(ledger, request):
    """A miss that was released under either rules, in a ledger that is now in format 2."""
    ledger.site(format=request.param)
    ledger.paper()
    ledger.attempt(results=MISS)
    release(ledger)
    ledger.site(format="2")
    return ledger


def published(ledger):
    release(ledger)
    entry = ledger.entry()
    assert ledger.verify().code == 0
    return entry


def set_aside_sentence(entry):
    return next(item["text"] for item in entry["qualifiers"] if item["code"] == "finding_set_aside")


def test_clearing_where_the_paper_states_it_leaves_a_mark(missed):
    missed.attempt("second")
    notice(missed, "correction", "--claim", "error", "--field", "where", "--new", "")
    assert set_aside_sentence(published(missed)) == (
        "Attempt “first” had found that “Error on the made-up problem” did not hold, and a correction took that away: "
        "A made-up reason."
    )
    assert missed.badge().endswith("; negative finding set aside; report corrected")


def test_a_late_audit_leaves_a_mark(missed):
    missed.attempt("second")
    notice(missed, "correction")
    missed.write(f"{FOLDER}/audit.yaml", {"auditor": "checker-b", "score": "3", "execution_verified": "true"})
    assert "an audit took that away" in set_aside_sentence(published(missed))
    assert missed.badge() == "reproduced: 1 of 1 claim held; negative finding set aside; report corrected"


@pytest.mark.parametrize("claims", [[claim("renamed")], [claim(headline=False), claim("renamed")]])
def test_renaming_a_claim_or_moving_headline_loses_no_miss_and_is_warned_of(missed, claims):
    missed.paper(claims=claims)
    missed.attempt("second", results={"renamed": "0.5"})
    assert [(one["code"], one["severity"]) for one in missed.problems()] == [("claim-changed", "warning")]
    assert published(missed)["answer"] == "Partly: 1 of 2 claims held; 1 did not hold."


@pytest.mark.parametrize("is_new_claim_missed", [True, False])
def test_the_policy_holds_a_miss_that_counts_only_with_another_attempt(ledger_2, is_new_claim_missed):
    ledger_2.site(format="2", policy={"require_contact": True})
    results = [{"error": "0.5"}, {"error": "0.5", "other": "0.9"}][:: 1 if is_new_claim_missed else -1]
    ledger_2.paper(claims=[claim(), claim("other", headline=is_new_claim_missed)])
    ledger_2.attempt(results=results[0])
    release(ledger_2)
    ledger_2.paper(claims=[claim(), claim("other", headline=not is_new_claim_missed)])
    ledger_2.attempt("second", results=results[1])
    assert [one["id"] for one in ledger_2.cli("release", "--json").json["held"]] == [f"{PAPER}/second"]
    assert ledger_2.entry()["questions"]["reproduction"]["missed"] == 0


def test_a_notice_is_dated_neither_before_its_attempt_nor_after_its_release(ledger_2):
    ledger_2.paper()
    ledger_2.attempt()
    file = ledger_2.notice("contacted", date="2026-03-08")
    assert ["before its attempt" in one["message"] for one in errors(ledger_2)] == [True]
    file.write_text(file.read_text().replace("2026-03-08", "2026-03"))
    assert errors(ledger_2) == []
    ledger_2.notice("reply", date="2026-05-02")
    with pytest.raises(RecordError, match="a release today is dated 2026-05-01"):
        release(ledger_2)
    assert release(ledger_2, on="2026-05-02")


def counted(entry):
    """The holds and fair misses on headline claims, read from the published rows."""
    attempts = {one["id"]: one for one in entry["attempts"]}
    rows = [row for row in entry["claims"] if row["status"] == "current"]
    rows = [row for row in rows if attempts[row["attempt"]]["audit_verdict"] != "not_reproduced"]
    named = [(attempts[row["attempt"]]["kind"], row["claim"]) for row in rows]
    headlines = {name for name, row in zip(named, rows, strict=True) if row["headline"]}
    return {
        (*name, row["verdict"])
        for name, row in zip(named, rows, strict=True)
        if row["counted"] and name in headlines
    }


def random_step(ledger, chance, attempts):
    """Some steps are refused, as a second withdrawal is. The ledger is then left as it was."""
    action = chance.choice(["attempt", "attempt", "notice", "correction", "audit"]) if attempts else "attempt"
    if action == "attempt":
        names = chance.sample(["a", "b", "c"], 2)
        ledger.paper(claims=[claim(names[0]), claim(names[1], headline=chance.random() < 0.5)])
        replaced = (
            {"attempt": chance.choice(attempts), "reason": "Made up"}
            if chance.random() < len(attempts) / 8
            else None
        )
        attempts.append(f"attempt-{len(attempts)}")
        results = {name: chance.choice(["0.5", "0.5", "0.9", {"untested": "Made up"}]) for name in names}
        kind = chance.choice(["reproduction", "reproduction", "replication"])
        ledger.attempt(attempts[-1], results=results, supersedes=replaced, kind=kind)
        return
    target = (f"{PAPER}/{chance.choice(attempts)}", "--reason", "Made up", "--date", "2026-04-01")
    if action == "notice":
        ledger.cli("notice", chance.choice(["withdrawal", "withdrawal", "reinstatement", "reply"]), *target)
    elif action == "correction":
        field, new = chance.choice([("where", ""), ("published", "0.90"), ("source", "secondary")])
        ledger.cli(
            "notice", "correction", *target, "--claim", chance.choice("abc"), "--field", field, "--new", new
        )
    elif ledger.cli("notice", "correction", *target).code == 0:
        audit = {"auditor": "checker-b", "score": chance.choice("379"), "execution_verified": "true"}
        ledger.write(f"reports/{target[0]}/audit.yaml", audit)


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 7))])
def test_a_random_history_of_releases(tmp_path, seed):
    ledger, chance, attempts, ever = MadeUpLedger(tmp_path / "ledger"), random.Random(seed), [], set()
    for step in range(7):
        random_step(ledger, chance, attempts)
        if step == seed % 3:
            assert ledger.cli("upgrade").code == 0
        entry = published(ledger)
        ever |= (now := counted(entry))
        if "questions" in entry:
            assert "finding set aside" in ledger.badge() or not ever - now
            if ledger.json(f"badge/{PAPER}.json")["color"] in ("946500", "b3401f"):
                assert any(verdict == "missed" for *_, verdict in now)
    assert ever
