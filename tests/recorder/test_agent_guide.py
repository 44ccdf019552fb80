import json
import os
import re
import subprocess
import sys

import pytest

import reproledger
from tests.support.ledgers import REPOSITORY, cli
from tests.support.recording import require_sandbox
from tests.support.releases import GIT_ENVIRONMENT, git


@pytest.mark.outside
def test_the_guides_commands_record_verify_and_replay_an_attempt(tmp_path):
    require_sandbox()
    guide = (REPOSITORY / "docs/agent-guide.md").read_text()
    script = f'reproledger() {{ "{sys.executable}" -m reproledger "$@"; }}\n'
    script += "".join(re.findall(r"(?ms)^```sh\n(.*?)^```", guide))
    environment = {**os.environ, "PYTHONPATH": str(REPOSITORY / "src")}
    done = subprocess.run(
        ["sh", "-euc", script], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr
    answers = [json.loads(text) for text in re.findall(r"(?ms)^\{$.*?^\}$", done.stdout)]
    assert len(answers) == script.count("--json")
    assert [answer["next"]["action"] for answer in answers if not answer["ok"]] == ["repair"]
    finished = next(answer for answer in answers if answer.get("state") == "finished")
    assert (finished["outcome"], finished["assurance"]) == ("reproduced", "sealed")
    assert finished["answer"].startswith("Yes") and "trial run" not in finished["answer"]
    assert next(answer["leads"] for answer in answers if "leads" in answer) == []
    (rerun,) = answers[-1]["reruns"]
    assert rerun["same_verdicts"] and rerun["comparison"][0]["difference"] == "0"


@pytest.mark.slow
def test_a_new_ledgers_guide_leads_from_a_paper_to_a_pushed_branch(tmp_path):
    root, remote = tmp_path / "lab", tmp_path / "remote.git"
    assert cli("init", root).code == 0
    git(tmp_path, "init", "--bare", remote)
    for words in (["init"], ["add", "."], ["commit", "-m", "Start"], ["remote", "add", "origin", remote]):
        git(root, *words)
    guide = (
        (root / "AGENTS.md")
        .read_text()
        .replace("PAPER", "made-up")
        .replace("ATTEMPT", "first")
        .replace("YOUR-ID", "agent-a")
    )
    folder, script = "reports/made-up/first", f'reproledger() {{ "{sys.executable}" -m reproledger "$@"; }}\n'
    # What an agent would write itself: the two examples of YAML, and the code.
    yaml_targets = ["sed -i '/^claims:/d' ledger/papers/made-up.yaml; cat >> ledger/papers/made-up.yaml"]
    yaml_targets += [
        f'echo \'print("error=", 1 / 2, sep="")\' > {folder}/artifact/experiments/fit.py; cat >> {folder}/attempt.yaml'
    ]
    for language, block in re.findall(r"(?ms)^```(\w+)\n(.*?)^```", guide):
        script += block if language == "sh" else f"{yaml_targets.pop(0)} <<'END'\n{block}END\n"
    environment = {**os.environ, **GIT_ENVIRONMENT, "PYTHONPATH": str(REPOSITORY / "src")}
    done = subprocess.run(["sh", "-euc", script], cwd=root, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr
    git(tmp_path, "clone", "--branch", "first", remote, "clone")
    assert reproledger.load_ledger(tmp_path / "clone").papers[0]["outcome"] == "reproduced"
