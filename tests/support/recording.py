"""Made-up attempts that really run, through the command line."""

import os
import time
from pathlib import Path

from reproledger.recorder.sandbox import sandbox_fault
from reproledger.rules.v1.events import parse_log
from reproledger.rules.versions import ruleset_of_log
from tests.support.ledgers import PAPER, start_cli, tree
from tests.support.outside import require, require_marker

RULE = {"step": "fit", "from": "stdout", "regex": r"error=(\S+)"}
STEP = {"command": ["sh", "fit.sh", "{seed}"]}


def require_sandbox():
    require_marker("the sandbox")
    require(sandbox_fault() is None, "a working bubblewrap")


def processes_in(folder: Path) -> list[int]:
    """Those whose current folder is this one, in or out of a sandbox."""
    require(os.path.isdir("/proc/self"), "/proc")
    found = []
    for entry in Path("/proc").glob("[0-9]*"):
        try:
            if os.readlink(entry / "cwd") == str(folder):
                found.append(int(entry.name))
        except OSError:
            continue
    return found


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


class Recorded:
    """A started attempt whose one step runs `fit.sh`."""

    def __init__(
        self, ledger, script="echo error=0.51", id="first", claims=None, seal=True, files=None, **plan
    ):
        self.ledger, self.name = ledger, f"{PAPER}/{id}"
        self.folder, self.work = (
            ledger.root / "reports" / self.name,
            ledger.root / ".reproledger/work" / self.name,
        )
        ledger.paper(**{"claims": claims} if claims else {})
        self.plan(**plan)
        for path, text in {"fit.sh": script, **(files or {})}.items():
            self.code(text, path)
        self.do("start")
        if seal:
            self.do("seal")

    def plan(self, **fields):
        defaults = {"results": None, "steps": {"fit": STEP}, "read": {"error": RULE}}
        self.ledger.attempt(self.folder.name, **defaults | fields)

    def code(self, text, path="fit.sh"):
        self.ledger.write(f"reports/{self.name}/artifact/{path}", text + "\n")

    def cli(self, action, *arguments):
        return self.ledger.cli("attempt", action, self.name, *arguments)

    def do(self, action, *arguments, code=0):
        ran = self.cli(action, "--json", "--verbose", *arguments)
        assert ran.code == code, ran.out + ran.err
        return ran.json

    def run(self, *arguments, code=0):
        return self.do("run", "--step", "fit", *arguments, code=code)

    def spawn(self, action, *arguments, **options):
        return start_cli("attempt", action, self.name, "--root", self.ledger.root, *arguments, **options)

    @property
    def history(self):
        events = parse_log((self.folder / "log.jsonl").read_bytes())
        return ruleset_of_log(events).replay(events)

    def evidence(self, ref) -> str:
        return (self.folder / "evidence" / ref["sha256"]).read_text()

    def output(self, name="stdout") -> str:
        return self.evidence(self.history.runs[-1].ended.data[name])

    def published_bytes(self) -> bytes:
        return b"\n".join(tree(self.folder).values())

    def bundle(self) -> Path:
        self.do("finish")
        return self.ledger.build() / "bundles" / f"{self.name}.zip"


def codes(status) -> list[str]:
    return [item["code"] for item in status["qualifiers"]]


def warned(status, words) -> bool:
    return any(words in warning for warning in status["warnings"])
