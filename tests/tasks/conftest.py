import sys

import pytest

from tests.support.ledgers import REPOSITORY
from tests.support.recording import Recorded


@pytest.fixture
def agent(tmp_path, monkeypatch):
    """Turns a shell script into the options that make it a task's agent."""
    monkeypatch.setenv("PYTHONPATH", str(REPOSITORY / "src"))

    def options(script, by="agent-b"):
        file = tmp_path / f"agent-{len(list(tmp_path.glob('agent-*')))}.sh"
        file.write_text(f'set -e\nreproledger() {{ "{sys.executable}" -m reproledger "$@"; }}\n{script}\n')
        return "--by", by, "--model", "Made-up Model", "--with", f"sh {file}", "--json"

    return options


@pytest.fixture
def finished(ledger_2):
    """A finished attempt that worked out 0.51 at event 3, and says much for itself."""
    attempt = Recorded(
        ledger_2, "echo error=0.$((102 / 2))", self_report="SELF-PRAISE", files={"README.md": "SELF-PRAISE"}
    )
    attempt.do("note", "SELF-PRAISE")
    attempt.run()
    attempt.do("finish")
    with open(attempt.folder / "report.md", "a") as report:
        report.write("SELF-PRAISE\n")
    return attempt
