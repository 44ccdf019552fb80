"""Can a result be re-rolled, can our failure become a finding, can a miss be hidden?"""

import csv
import io

import pytest

from reproledger.rules.v1.events import LogError
from reproledger.rules.v1.reading import NoValueError, read_value
from reproledger.rules.versions import RULES_1
from tests.support.ledgers import claim
from tests.support.logs import PLAN, MadeUpLog

RULE = PLAN["read"]["error"]
SEEDED = {"fit": {"command": ["fit", "{seed}"], "seeds": ["1", "2", "3"], "take": "mean"}}
JUDGED = claim("figure", published=None, check={"kind": "judged"})
STOPPED = {"status": "interrupted", "exit_code": None}


@pytest.fixture
def log(ledger):
    ledger.paper(claims=[claim(), JUDGED])
    return MadeUpLog(ledger)


def facts(log, gone=()):
    folder = log.ledger.root / log.folder / "evidence"
    return RULES_1.log_facts(log.history, lambda sha: None if sha in gone else open(folder / sha, "rb"))


def result(log, name="error"):
    return facts(log)[1].results[name]


def codes(log):
    return {item["code"] for item in facts(log)[0]["marks"]}


def reading(**changes):
    return {"error": RULE | changes}


def anchor(log):
    return log.add("anchor", event=log.history.terms_events[-1].hash, token=log.evidence("made-up token"))


def test_the_first_value_counts_and_a_typo_can_be_fixed(log):
    log.seal().run("Traceback\n", exit_code=1).run("error=0.9\n").run("error=0.5\n")
    assert result(log)["observed"] == "0.9"
    assert result(log)["samples"][0]["run"] == 4


def test_a_repaired_rule_cannot_move_on_to_a_later_run(log):
    log.seal().run("error=0.9\n").plan(read=reading(regex=r"final=(\S+)")).amend().run("final=0.5\n")
    assert result(log)["observed"] == "0.9"


def test_a_repaired_rule_reads_the_first_run(log):
    log.seal().run("err 0.9\n").plan(read=reading(regex=r"err (\S+)")).amend().run("err 0.5\n")
    assert result(log)["observed"] == "0.9"


@pytest.mark.parametrize("ending", [STOPPED, {"exit_code": 1}])
def test_a_value_shown_before_a_failure_stands_but_is_no_finding_against_the_paper(log, ending):
    log.seal().run("error=0.9\n", **ending).run("error=0.5\n")
    judged = RULES_1.judge_claim(log.terms()["claims"][0], result(log), {"code": "authors", "source": None})
    assert (result(log)["observed"], judged.verdict, judged.counted) == ("0.9", "missed", False)


@pytest.mark.parametrize(("rule", "shown"), [({"match": "last"}, "error=2\nerror=0.9\n"), ({}, "error=0.9")])
def test_stopping_a_run_whose_value_is_not_final_gives_no_second_chance(log, rule, shown):
    log.plan(read=reading(**rule)).seal().run(shown, **STOPPED).run("error=0.5\n")
    assert result(log) == {
        "unsupported": "a run was interrupted after it had shown a value (values seen: 0.9)"
    }


def test_a_run_stopped_before_any_value_can_be_repeated(log):
    log.plan(read=reading(match="last")).seal().run("loading\n", **STOPPED).run("error=0.5\n")
    assert result(log)["observed"] == "0.5"


def test_losing_an_interrupted_runs_output_gives_no_second_chance(log):
    log.seal().add("run_started", kind="scored", step="fit", seed=None, sandbox=True, network=False)
    log.add("run_ended", run=2, stdout=None, stderr=None, **STOPPED).run("error=0.5\n")
    assert result(log) == {"unsupported": "the output of an interrupted run was lost"}


@pytest.mark.parametrize(
    ("stdout", "exit_code", "reason"),
    [
        ("", 0, "in stdout, the rule matches nothing"),
        ("error=0.", 137, "in stdout, the rule matches nothing"),
        ("error=nan\n", 0, "what was read is not a finite number in the claim's unit"),
        ("error=90ms\n", 0, "what was read is not a finite number in the claim's unit"),
        (
            "error=1\nerror=2\n",
            0,
            "in stdout, the rule matches several times and does not say which; add `match`",
        ),
    ],
)
def test_our_own_failure_is_never_a_miss_and_its_frozen_reason_keeps_its_words(
    log, stdout, exit_code, reason
):
    assert result(log.seal().run(stdout, exit_code=exit_code)) == {"unsupported": reason}


def test_a_failed_run_is_not_credited_with_a_file_it_did_not_write(log):
    log.plan(read={"error": {"step": "fit", "from": "out.json", "json": "/e"}}).seal()
    log.run(exit_code=1, files={"out.json": '{"e": 0.5}'}, stale=["out.json"])
    assert result(log) == {"unsupported": "the run left no out.json"}


def test_each_seed_can_have_a_file_of_its_own(log):
    log.plan(steps=SEEDED, read={"error": {"step": "fit", "from": "{seed}.json", "json": ""}}).seal()
    for seed in "123":
        log.run(seed=seed, files={f"{seed}.json": f"0.{seed}"})
    assert result(log)["observed"] == "0.2"


def test_a_skip_cannot_hide_a_value(log):
    log.seal().run("error=0.9\n").add("skip", claim="error", verdict="blocked", reason="No data")
    assert result(log)["observed"] == "0.9"


def test_stopping_after_a_bad_seed_does_not_hide_it(log):
    log.plan(steps=SEEDED).seal().run("error=0.9\n", seed="1")
    assert result(log) == {"untested": "only 1 of 3 seeds were run (values seen: 0.9)"}
    log.add("skip", claim="error", verdict="untested", reason="No time")
    assert result(log) == {"untested": "No time (values seen: 0.9)"}


def test_a_skip_does_not_excuse_a_later_run(log):
    log.seal().add("skip", claim="error", verdict="blocked", reason="No data").run("", exit_code=1)
    assert "unsupported" in result(log)


def test_seeds_read_in_different_units_are_not_averaged(log):
    log.ledger.paper(claims=[claim(unit="ms")])
    log.plan(steps=SEEDED).seal().run(seed="1").plan(
        steps=SEEDED, read=reading(regex=r"t=(\S+)", unit="ms")
    ).amend()
    log.run("t=0.5\n", seed="2").run("t=0.5\n", seed="3")
    assert result(log)["unsupported"].startswith("the seeds were read by rules that differ")


def test_the_first_judgement_stands(log):
    log.seal().add("judge", claim="figure", judged="missed", reason="Flat")
    log.add("judge", claim="figure", judged="held", reason="Fine after all")
    log.add("skip", claim="figure", verdict="untested", reason="Never mind")
    assert result(log, "figure") == {"judged": "missed", "by": "checker-a", "reason": "Flat"}


@pytest.mark.parametrize(
    "change",
    [
        {"read": {}},
        {"code": "reimplemented"},
        {"kind": "replication"},
        {"steps": SEEDED},
        {"steps": PLAN["steps"] | {"again": PLAN["steps"]["fit"]}, "read": reading(step="again")},
    ],
)
def test_after_a_scored_run_no_amendment_can_set_its_result_aside(log, change):
    log.seal().run("error=0.9\n").plan(**change)
    with pytest.raises(LogError):
        log.amend()


@pytest.mark.parametrize("by_judgement", [False, True])
def test_after_a_result_no_check_can_be_amended(log, by_judgement):
    log.seal().add(
        "judge", claim="figure", judged="held", reason="Same"
    ) if by_judgement else log.seal().run()
    log.ledger.paper(claims=[claim(check={"kind": "point", "rel": "90%"}), JUDGED])
    with pytest.raises(LogError, match="cannot change a claim"):
        log.amend()


def test_an_unsealed_plan_cannot_drop_a_judged_claim(log):
    log.add("plan", terms=log.terms()).add("judge", claim="figure", judged="missed", reason="Flat")
    log.ledger.paper(claims=[claim()])
    with pytest.raises(LogError, match="has been judged"):
        log.add("plan", terms=log.terms())


def test_a_deviation_cannot_be_taken_back(log):
    log.plan(read=reading(deviation="Half the data")).seal().run().plan()
    with pytest.raises(LogError, match="cannot be taken back"):
        log.amend()


def test_a_runs_output_cannot_be_put_out_of_reach(log):
    log.seal().add("run_started", kind="scored", step="fit", seed=None)
    elsewhere = {"sha256": "0" * 64, "bytes": 1, "url": "https://example.org/out"}
    with pytest.raises(LogError, match="kept with the log"):
        log.add("run_ended", run=2, status="exited", exit_code=0, stdout=elsewhere)


def test_finish_cannot_state_another_result(log):
    log.seal().run("error=0.9\n").add("finish", results={"error": {"observed": "0.5"}})
    with pytest.raises(LogError, match="another result for 'error'"):
        facts(log)


def test_nothing_follows_finish_and_nothing_is_sealed_twice(log):
    with pytest.raises(LogError, match="already sealed"):
        log.seal().seal()
    with pytest.raises(LogError, match="closed"):
        log.finish().run()


def loosened(log):
    log.ledger.paper(claims=[claim(check={"kind": "point", "rel": "9%"}), JUDGED])
    return log.amend()


ORDERS = {
    "sealed first": (lambda log: log.seal().run(), "sealed", ""),
    "setup before the seal": (lambda log: log.run(kind="setup").seal().run(), "sealed", ""),
    "exploring after the seal": (lambda log: log.seal().run(kind="exploring").run(), "sealed", ""),
    "exploring before the seal": (
        lambda log: log.run(kind="exploring").seal().run(),
        "sealed",
        "registered_after_output",
    ),
    "never sealed": (lambda log: log.add("plan", terms=log.terms()).run(), "legacy", "never_sealed"),
    "sealed too late": (
        lambda log: log.add("plan", terms=log.terms()).run().seal(),
        "legacy",
        "registered_after_output",
    ),
    "judged before the seal": (
        lambda log: (
            log.add("plan", terms=log.terms())
            .add("judge", claim="figure", judged="held", reason="Same")
            .seal()
        ),
        "legacy",
        "registered_after_output",
    ),
    "check amended unseen": (lambda log: loosened(log.seal()).run(), "sealed", "plan_amended"),
    "check amended after exploring": (
        lambda log: loosened(log.seal().run(kind="exploring")).run(),
        "sealed",
        "plan_amended registered_after_output",
    ),
    "rule amended after the run": (
        lambda log: log.seal().run().plan(read=reading(match="first")).amend(),
        "sealed",
        "plan_amended read_after_output",
    ),
    "deviation declared after a miss": (
        lambda log: log.seal().run("error=9\n").plan(read=reading(deviation="Old data")).amend(),
        "sealed",
        "plan_amended read_after_output",
    ),
    "rule amended before the run that counts": (
        lambda log: log.seal().run("").plan(read=reading(match="first")).amend().run(),
        "sealed",
        "plan_amended repeated_runs",
    ),
    "seeds are not repeats": (
        lambda log: log.plan(steps=SEEDED).seal().run(seed="1").run(seed="2"),
        "sealed",
        "",
    ),
    "earlier results": (
        lambda log: log.add("seal", terms=log.terms(), earlier_results_known=True).run(),
        "sealed",
        "earlier_results_known",
    ),
    "setup outside a sandbox": (
        lambda log: log.seal().run(kind="setup", sandbox=False).run(),
        "sealed",
        "no_sandbox",
    ),
    "scored with the network": (
        lambda log: log.seal().add(
            "run_started", kind="scored", step="fit", seed=None, sandbox=True, network=True
        ),
        "sealed",
        "no_sandbox",
    ),
    "anchored": (lambda log: anchor(log.seal()).run(), "anchored", ""),
    "anchored too late": (lambda log: anchor(log.seal().run()), "sealed", ""),
    "checks changed since the anchor": (
        lambda log: loosened(anchor(log.seal())).run(),
        "sealed",
        "plan_amended",
    ),
}


@pytest.mark.parametrize("order", ORDERS)
def test_assurance_and_qualifiers_follow_from_the_order_of_events(log, order):
    play, assurance, expected = ORDERS[order]
    play(log)
    assert (facts(log)[0]["assurance"], codes(log)) == (assurance, set(expected.split()))


def test_a_redaction_changes_neither_result_nor_qualifiers(log):
    log.seal().run("error=0.9\n").plan(read=reading(regex=r"final=(\S+)")).amend().finish()
    whole, redacted = facts(log), facts(log, gone={result(log)["samples"][0]["sha256"]})
    assert (redacted[0], redacted[1].results) == (whole[0], whole[1].results)
    assert redacted[1].not_checkable == {"error"}


@pytest.mark.parametrize("limit", [10, 10**9])
def test_the_csv_limit_of_the_process_changes_no_value(limit):
    def read(characters):
        table = f"note,error\n{'x' * characters},0.5\n".encode()
        return read_value(io.BytesIO(table), {"from": "stdout", "csv": {"column": "error"}})

    original = csv.field_size_limit(limit)
    try:
        assert read(131_072) == ("0.5", 2)
        with pytest.raises(NoValueError):
            read(131_073)
        assert csv.field_size_limit() == limit
    finally:
        csv.field_size_limit(original)
