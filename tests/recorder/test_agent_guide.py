import json
import os
import re
import subprocess
import sys

import pytest

from tests.support.ledgers import REPOSITORY
from tests.support.recording import require_sandbox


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
