import io

import pytest

from reproledger.cli.commands import rerun
from tests.support.ledgers import PAPER, MadeUpLedger, claim, cli, tree
from tests.support.recording import RULE, STEP, Recorded, require_sandbox

pytestmark = pytest.mark.outside


@pytest.fixture
def empty(tmp_path, monkeypatch):
    require_sandbox()
    (folder := tmp_path / "empty").mkdir()
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    """Never altered."""
    require_sandbox()
    ledger = MadeUpLedger(tmp_path_factory.mktemp("original") / "ledger")
    steps = {"train": {"command": ["./train"]}, "fit": STEP | {"seeds": ["1", "3"], "take": "mean"}}
    attempt = Recorded(
        ledger,
        "echo error=0.$(cat model)$1 other=7",
        files={"train": "#!/bin/sh\ncp data model"},
        claims=[claim(), claim("other"), claim("hard")],
        setup=["sh", "-c", "echo 5 > data"],
        steps=steps,
        read={"error": RULE, "other": RULE | {"regex": r"other=(\S+)"}},
    )
    attempt.do("setup")
    attempt.do("run", "--step", "train")
    attempt.run()
    attempt.do("skip", "hard", "--blocked", "--reason", "No data")
    return attempt.bundle()


def rows(rerun):
    return [tuple(row.values()) for row in rerun["comparison"]]


def test_a_rerun_in_an_empty_folder_makes_a_ledger_whose_bundle_verifies(bundle, empty):
    ran = cli("rerun", bundle, "--yes", "--json", "--verbose", "--by", "stranger")
    assert ran.code == 0, ran.err
    assert rows(ran.json["reruns"][0]) == [
        ("error", "0.52", "0.52", "0", "held", "held"),
        ("other", "7", "7", "0", "missed", "missed"),
        ("hard", None, None, None, "blocked", "untested"),
    ]
    assert f"rerun_of: {PAPER}/first" in (empty / "reports" / PAPER / "rerun-1/attempt.yaml").read_text()
    assert cli("build").code == 0
    assert cli("verify", empty / "public/bundles" / PAPER / "rerun-1.zip").code == 0


def test_it_shows_the_commands_and_runs_nothing_without_a_yes(bundle, empty, monkeypatch):
    for answer in ("n\n", ""):
        monkeypatch.setattr("sys.stdin", io.StringIO(answer))
        ran = cli("rerun", bundle)
        assert ran.code == 2 and tree(empty) == {}
    shown = [line.strip() for line in ran.err.splitlines() if "network" in line]
    assert shown == [
        "setup, network on: sh -c 'echo 5 > data'",
        "scored, network off: ./train",
        "scored, network off: sh fit.sh 1",
        "scored, network off: sh fit.sh 3",
    ]
    monkeypatch.setattr("sys.stdin", io.StringIO("y\n"))
    assert "error: was 0.52 (held), now 0.52 (held)" in cli("rerun", bundle).out


def test_a_tampered_bundle_or_a_missing_sandbox_runs_nothing(bundle, empty, tmp_path, monkeypatch):
    tampered = tmp_path / "tampered.zip"
    tampered.write_bytes(bundle.read_bytes().replace(b"cp data", b"rm data"))
    assert cli("rerun", tampered, "--yes").code == 1
    monkeypatch.setattr(rerun, "sandbox_fault", lambda: "no bubblewrap")
    assert "--no-sandbox" in cli("rerun", bundle, "--yes").err
    assert tree(empty) == {}


def test_several_reruns_inside_a_ledger_become_a_reference_check(ledger, empty, tmp_path, monkeypatch):
    attempt = Recorded(ledger, 'echo "error=${NOISE:-0.51}"')
    attempt.run()
    bundle = attempt.bundle()
    for value, times in (("0.48", 2), ("0.53", 1)):
        monkeypatch.setenv("NOISE", value)
        assert ledger.cli("rerun", bundle, "--yes", "--pass-env", "NOISE", "--times", times).code == 0
    (reference,) = ledger.cli("rerun", bundle, "--reference", "--json").json["references"]
    assert reference == {
        "claim": "error",
        "check": {"kind": "reference", "values": ["0.48", "0.48", "0.53"]},
        "refusal": None,
    }
    assert ledger.entry()["outcome"] == "mixed"
    ledger.paper("3001.09999", claims=[claim(check=reference["check"])])
    ledger.attempt(paper="3001.09999", results={"error": "0.6"})
    assert ledger.entry("3001.09999")["outcome"] == "reproduced"


def test_a_setup_that_fails_here_leaves_the_attempt_open_and_blames_nobody(ledger, empty, monkeypatch):
    monkeypatch.setenv("READY", "1")
    attempt = Recorded(ledger, setup=["printenv", "READY"])
    attempt.do("setup", "--pass-env", "READY")
    attempt.run()
    ran = cli("rerun", attempt.bundle(), "--yes", "--json")
    (made,) = ran.json["reruns"]
    assert (ran.code, made["state"], made["outcome"], made["next"]["action"]) == (
        1,
        "sealed",
        "inconclusive",
        "setup",
    )


def test_typed_results_cannot_be_replayed(ledger, empty):
    ledger.paper()
    ledger.attempt()
    assert "nothing to replay" in cli("rerun", ledger.build() / "bundles" / PAPER / "first.zip", "--yes").err


def test_a_step_that_fails_only_here_stops_the_replay_before_it_can_cause_a_miss(ledger, empty, monkeypatch):
    monkeypatch.setenv("READY", "0.51")
    steps = {"train": {"command": ["sh", "-c", "printenv READY > model"]}, "fit": STEP}
    attempt = Recorded(ledger, "echo error=$(grep . model || echo 9)", steps=steps)
    attempt.do("run", "--step", "train", "--pass-env", "READY")
    attempt.run()
    ran = cli("rerun", attempt.bundle(), "--yes", "--json")
    assert (ran.code, ran.json["reruns"][0]["outcome"]) == (1, "inconclusive")
    assert "step 'train' failed" in cli("attempt", "run", f"{PAPER}/rerun-1", "--step", "fit").err


def test_a_replay_launders_neither_late_checks_nor_a_failed_audit(ledger, empty):
    attempt = Recorded(ledger, seal=False)
    attempt.run()
    ledger.write(
        f"reports/{attempt.name}/audit.yaml", "auditor: {id: b}\nscore: 0\nexecution_verified: true\n"
    )
    (made,) = ledger.cli("rerun", attempt.bundle(), "--yes", "--json").json["reruns"]
    assert "registered_after_output" in [item["code"] for item in made["qualifiers"]]
    assert ledger.cli("check", "--json").json["attempts"] == 1
