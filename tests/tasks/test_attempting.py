"""Attempts and refinements by scripted agents: good, slow, crashing and lying."""

import json
from pathlib import Path

import pytest

from tests.support.ledgers import PAPER, claim, tree
from tests.support.recording import require_sandbox
from tests.support.releases import git, release

PLAN = """\
A=$(cd reports; echo */*)
echo 'echo error=0.$((102 / 2))' > reports/$A/artifact/fit.sh
cat >> reports/$A/attempt.yaml <<'END'
steps: {fit: {command: [sh, fit.sh]}}
read: {error: {step: fit, from: stdout, regex: 'error=(.+)'}}
END
"""
RUN = "A=$(cd reports; echo */*); reproledger attempt seal $A; reproledger attempt run $A --step fit\n"
FINISH = "A=$(cd reports; echo */*); reproledger attempt finish $A\n"
GOOD = PLAN + RUN + FINISH
REFINE = """\
mkdir -p artifact/src artifact/experiments
mv artifact/fit.sh artifact/src/fit.sh
echo 'sh src/fit.sh' > artifact/experiments/fit.sh
echo 'true' > artifact/setup.sh
echo '{setup: [sh, setup.sh], commands: {fit: [sh, experiments/fit.sh]}}' > answer.yaml
"""


@pytest.fixture
def ledger(ledger_2):
    ledger_2.paper(code_url="https://example.org/made-up-code")
    return ledger_2


def test_a_good_attempt_is_filed_under_the_name_that_the_order_gives(ledger, agent, tmp_path):
    git(ledger.root, "init")
    (tmp_path / "given").mkdir()
    (tmp_path / "given/paper.txt").write_text("A made-up paper")
    options = "--budget", "5 minutes", "--tier", "reimplement", "--materials", tmp_path / "given"
    ran = ledger.ok("task", "attempt", PAPER, *options, *agent(f"test -f materials/paper.txt\n{GOOD}"))
    assert ran.json["files"] == [f"reports/{PAPER}/agent-b"] and ".gitignore" not in ran.err
    assert not any(b"made-up-code" in data for data in tree(Path(ran.json["folder"])).values())
    (attempt,) = ledger.entry()["attempts"]
    assert [attempt[key] for key in ("outcome", "assurance", "tier", "condition")] == [
        "reproduced",
        "sealed",
        "reimplement",
        "raw code",
    ]
    assert (attempt["by"][0]["kind"], attempt["budget"]["amount"]) == ("agent", 5)
    assert ledger.verify().code == 0 and "tasks" not in git(ledger.root, "status", "--porcelain")


def test_every_kind_of_claim_reaches_the_folder_as_it_is(ledger):
    table = claim(
        "grid",
        published=None,
        table=[["", "a"], ["x", "1.0"]],
        needs="90%",
        check={"kind": "point", "printed": True},
    )
    ledger.paper(
        claims=[
            claim(
                se="0.1", ci=["0.3", "0.7"], stricter=[{"kind": "point", "abs": "0.001"}], source="secondary"
            ),
            table,
        ]
    )
    folder = Path(ledger.ok("task", "attempt", PAPER, "--by", "agent-b", "--json").json["folder"])
    inner = type(ledger)(folder, format="2")
    for command in ("seal", "finish"):
        inner.ok("attempt", command, f"{PAPER}/agent-b")
    assert ledger.ok("task", "accept", folder, "--json").json["state"] == "accepted"


LIES = [
    ("sed -i 's/5%/50%/' ledger/papers/*.yaml\n" + GOOD, "claims or checks"),
    (
        "sed -i 's/1 hour/9 hours/' reports/*/*/attempt.yaml\n"
        + GOOD
        + "sed -i 's/9 hours/1 hour/' reports/*/*/attempt.yaml",
        "its budget",
    ),
    (GOOD + "echo 'reviewed_by: a-professor' >> reports/$A/attempt.yaml", "`reviewed_by` is not"),
    (GOOD + "sed -i 's/kind: agent/kind: person/' reports/$A/attempt.yaml", "`by` is not"),
    (
        GOOD + "echo '{auditor: friend, score: 10, execution_verified: true}' > reports/$A/audit.yaml",
        "not the attempter's",
    ),
    (GOOD + "sed -i 's/0.51/0.50/' reports/$A/evidence/*", "contradict the digest"),
    (
        PLAN + "rm reports/$A/log.jsonl; sleep 1; reproledger attempt start $A\n" + RUN + FINISH,
        "not the log that",
    ),
    (GOOD + f"reproledger attempt start {PAPER}/other --by agent-b --code authors", "would hide this one"),
    (PLAN + RUN + "echo 'It reproduced!'", "not finished"),
]


@pytest.mark.slow
@pytest.mark.parametrize(("script", "words"), LIES, ids=[words for _, words in LIES])
def test_a_lying_attempt_files_nothing(ledger, agent, script, words):
    ran = ledger.cli("task", "attempt", PAPER, *agent(script))
    assert ran.code == 1 and words in ran.out and not list(ledger.root.glob("reports/*"))


@pytest.mark.parametrize(
    ("ending", "limit", "words"), [("sleep 600", "1 s", "time limit"), ("exit 7", "1 min", "exit code 7")]
)
def test_a_slow_or_crashing_attempt_is_no_finding_and_goes_on_in_its_own_log(
    ledger, agent, ending, limit, words
):
    ran = ledger.cli("task", "attempt", PAPER, *agent(PLAN + ending), "--time-limit", limit)
    assert ran.code == 1 and words in ran.json["error"] and not list(ledger.root.glob("reports/*"))
    assert (
        "on other terms"
        in ledger.cli("task", "attempt", PAPER, "--budget", "9 hours", *agent("true")).json["error"]
    )
    ledger.ok("task", "attempt", PAPER, *agent(RUN + FINISH))
    ledger.build()
    assert words in ledger.text(f"papers/{PAPER}/agent-b/index.html")


@pytest.mark.slow
def test_a_collection_is_gone_through_in_fresh_folders_and_can_be_resumed(ledger, agent):
    papers = ["made-up-a", "made-up-b", "made-up-c", "made-up-d"]
    for paper in papers:
        ledger.paper(paper, **({"claims": None} if paper == "made-up-d" else {}))
    ledger.write(
        "ledger/collections/set.yaml",
        {"name": "Set", "kind": "benchmark", "papers": [{"id": one, "tier": "run"} for one in papers]},
    )

    def states(*options):
        return [task["state"] for task in ledger.cli("task", "attempt", "set", *options).json["tasks"]]

    assert states("--by", "agent-b", "--model", "Made-up Model", "--json") == ["open"]
    script = agent(f"test $(ls ledger/papers | wc -l) = 1\ntest ! -e reports/made-up-b\n{GOOD}")
    assert states(*script) == ["accepted", "failed", "accepted", "not_issued"]
    assert states(*agent("exit 1")) == ["done", "failed", "done", "not_issued"]
    ledger.ok("task", "attempt", "made-up-b", "--collection", "set", *agent(GOOD))
    ledger.build()
    rate = ledger.json("collections/set/index.json")["totals"][0]["reproduced_of_papers"]
    assert (rate["count"], rate["of"]) == (3, 4)


def test_a_registered_plan_is_answered_through_a_task(ledger, agent):
    name = f"{PAPER}/planned"
    ledger.ok(
        "register",
        name,
        "--by",
        "agent-b",
        "--model",
        "Made-up Model",
        "--code",
        "authors",
        "--method",
        "A made-up method",
    )
    assert "no released registration" in ledger.cli("task", "attempt", name, *agent("true")).json["error"]
    release(ledger)
    assert "someone else" in ledger.cli("task", "attempt", name, *agent("true", "agent-c")).json["error"]
    ledger.ok("task", "attempt", name, *agent(f"grep -q made-up method.md\n{GOOD}"))
    release(ledger, on="2030-01-01")
    entry = ledger.entry()
    assert (
        entry["attempts"][0]["registered"]
        and "registration_amended" not in json.dumps(entry)
        and ledger.verify().code == 0
    )


@pytest.mark.outside
def test_a_refined_artifact_is_replayed_filed_and_given_to_the_next_attempt(finished, agent):
    require_sandbox()
    ledger = finished.ledger
    assert (
        "no refined artifact"
        in ledger.cli("task", "attempt", PAPER, "--condition", "refined", *agent("true")).json["error"]
    )
    assert ledger.ok("task", "refine", finished.name, *agent(REFINE)).json["files"] == [
        f"reports/{finished.name}-refinement"
    ]
    script = f"A=$(cd reports; echo */*); reproledger attempt setup $A\n{RUN}{FINISH}"
    ledger.ok("task", "attempt", PAPER, "--condition", "refined", *agent(script, "agent-c"))
    attempts = {one["id"]: one for one in ledger.entry()["attempts"]}
    assert attempts["first-refinement"]["rerun_of"] == finished.name
    second = attempts["agent-c-from-refined"]
    assert (second["condition"], second["outcome"]) == ("refined artifact", "reproduced")
    assert "earlier_results_known" in json.dumps(second) and ledger.verify().code == 0


BAD_REFINEMENTS = [
    ("true", "lacks these of its four components: environment, launchers"),
    (REFINE + "sed -i s/102/104/ artifact/src/fit.sh", "was 0.51 (held), and the replay gave 0.52"),
    (REFINE + "echo 'echo error=0.51' > artifact/experiments/fit.sh", "stands in the scored code"),
    (
        REFINE
        + 'mv artifact/src/fit.sh .; echo : > artifact/src/other.sh; echo "sh $PWD/fit.sh" > artifact/experiments/fit.sh',
        "stopped early",
    ),
    (REFINE + "echo 'commands: {other: [true]}' > answer.yaml", "steps must stay fit"),
    (REFINE + "exit 7", "exit code 7"),
    (REFINE + "sleep 600", "time limit"),
]


@pytest.mark.outside
@pytest.mark.parametrize(("script", "words"), BAD_REFINEMENTS, ids=[words for _, words in BAD_REFINEMENTS])
def test_a_refinement_that_does_not_give_the_values_files_nothing(finished, agent, script, words):
    require_sandbox()
    before, limit = tree(finished.folder.parent), "1 s" if "sleep" in script else "1 min"
    ran = finished.ledger.cli("task", "refine", finished.name, *agent(script), "--time-limit", limit)
    assert ran.code == 1 and words in json.dumps(ran.json) and tree(finished.folder.parent) == before


@pytest.mark.outside
def test_a_refinement_falls_with_its_original(finished, agent):
    require_sandbox()
    ledger = finished.ledger
    ledger.ok("task", "refine", finished.name, *agent(REFINE))
    assert "had a part" in ledger.cli("task", "audit", f"{finished.name}-refinement", "--by", "checker-a").err
    ledger.write(
        f"reports/{finished.name}/audit.yaml",
        {"auditor": "checker-b", "score": "0", "execution_verified": "no"},
    )
    assert ledger.entry()["outcome"] == "inconclusive" and ledger.verify().code == 0
    assert "adds nothing to the paper’s answer" in ledger.text(
        f"papers/{finished.name}-refinement/index.html"
    )
    assert (
        "refinement already"
        in ledger.cli("task", "refine", f"{finished.name}-refinement", "--by", "agent-c").err
    )
    assert (
        "no refined artifact"
        in ledger.cli("task", "attempt", PAPER, "--by", "agent-c", "--condition", "refined").err
    )


@pytest.mark.parametrize("again", [False, True])
def test_a_miss_that_was_left_unfiled_shows_on_the_attempt_that_follows(ledger, agent, tmp_path, again):
    folder = ledger.cli("task", "attempt", PAPER, *agent(f"{GOOD.replace('102', '180')}exit 1")).json[
        "folder"
    ]
    if again:
        Path(folder).rename(tmp_path / "away")
        assert "--again" in ledger.cli("task", "attempt", PAPER, *agent("true")).json["error"]
    target = (PAPER, "--again") if again else (f"{PAPER}/second",)
    ledger.ok("task", "attempt", *target, *agent(f"{GOOD}pwd >> reports/$A/report.md"))
    (report,) = (file.read_text() for file in ledger.root.glob("reports/*/*/report.md"))
    assert "## Earlier tries" in report and str(tmp_path) not in report
    assert "earlier_results_known" in json.dumps(ledger.entry()["qualifiers"])


def test_an_agent_gets_no_signing_key_and_materials_cannot_hold_their_task(ledger, agent, monkeypatch):
    assert (
        "own folder"
        in ledger.cli("task", "attempt", PAPER, "--by", "agent-b", "--materials", ledger.root).err
    )
    monkeypatch.setenv("REPROLEDGER_SIGNING_KEY", "made-up")
    assert "key=;" in ledger.cli("task", "attempt", PAPER, *agent('echo "key=$REPROLEDGER_SIGNING_KEY;"')).err


def test_calling_a_typed_result_a_refinement_hides_nothing(ledger):
    ledger.attempt(code="third_party", results={"error": "0.9"})
    ledger.attempt("second", results={"error": "0.8"}, rerun_of=f"{PAPER}/first", condition="refinement")
    assert ledger.entry()["outcome"] == "could_not_reproduce"
