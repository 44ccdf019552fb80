"""Made-up event logs, written without running anything."""

from reproledger.canonical import sha256_hex
from reproledger.folder.attempt_folder import AttemptFolder
from reproledger.folder.document import read_document
from reproledger.model.attempt import Attempt
from reproledger.model.paper import Paper
from reproledger.rules.v1.events import event_line, parse_event
from reproledger.rules.v1.history import History
from reproledger.rules.versions import RULES_1
from tests.support.ledgers import PAPER

PLAN = {
    "steps": {"fit": {"command": ["python3", "fit.py"]}},
    "read": {"error": {"step": "fit", "from": "stdout", "regex": r"error=(\S+)"}},
}


class MadeUpLog:
    """Writes attempt.yaml with a plan, and the `start` event. The paper must exist."""

    def __init__(self, ledger, id="first", paper=PAPER, **fields):
        self.ledger, self.id, self.paper = ledger, id, paper
        self.folder, self.history, self.lines = f"reports/{paper}/{id}", History(), b""
        self.plan(**fields)
        self.add(
            "start", format=1, paper=paper, attempt=id, tool="made up", platform={"system": "Made-up OS"}
        )

    def plan(self, **fields):
        self.ledger.attempt(self.id, self.paper, **{"results": None, **PLAN, **fields})
        return self

    def add(self, event_type, **data):
        previous = self.history.events[-1] if self.history.events else None
        time = f"2026-03-09T10:{len(self.history.events) % 60:02}:00Z"
        line = event_line(previous, time, "checker-a", event_type, data)
        self.history.add(parse_event(line[:-1], previous))
        self.lines += line
        self.ledger.write(f"{self.folder}/log.jsonl", self.lines)
        return self

    def evidence(self, text):
        data = text.encode() if isinstance(text, str) else text
        self.ledger.write(f"{self.folder}/evidence/{sha256_hex(data)}", data)
        return {"sha256": sha256_hex(data), "bytes": len(data)}

    def terms(self):
        paper = read_document(Paper, self.ledger.root, f"ledger/papers/{self.paper}.yaml").value
        return read_document(Attempt, self.ledger.root, f"{self.folder}/attempt.yaml").value.terms(paper)

    def seal(self):
        return self.add("seal", terms=self.terms(), earlier_results_known=False)

    def amend(self):
        return self.add("amend", terms=self.terms(), reason=self.evidence("A made-up repair"))

    def run(
        self,
        stdout="error=0.51\n",
        kind="scored",
        step="fit",
        seed=None,
        exit_code=0,
        files=None,
        sandbox=True,
        **ended,
    ):
        self.add(
            "run_started",
            kind=kind,
            step=step if kind == "scored" else None,
            seed=seed,
            command=self.evidence("python3 fit.py\n"),
            sandbox=sandbox,
            network=kind != "scored",
        )
        facts = {
            "status": "exited",
            "wall_seconds": "1.20",
            "cpu_seconds": "1.10",
            "peak_memory_bytes": 30_000_000,
        }
        return self.add(
            "run_ended",
            run=self.history.events[-1].seq,
            exit_code=exit_code,
            stdout=self.evidence(stdout),
            stderr=self.evidence(""),
            files={name: self.evidence(text) for name, text in (files or {}).items()},
            **facts | ended,
        )

    def finish(self, report="A made-up report.\n"):
        folder = AttemptFolder.scan(self.ledger.root, self.paper, self.id)
        artifact = {
            path.removeprefix("artifact/"): folder.member(path).sha256
            for path in folder.files
            if path.startswith("artifact/") and not path.endswith(".md")
        }
        results = RULES_1.read_results(self.history, folder.open_evidence).results
        self.add("finish", results=results, cost={"amount": "1.2", "unit": "seconds"}, artifact=artifact)
        self.ledger.write(
            f"{self.folder}/report.md", f"---\nlog_head: {self.history.events[-1].hash}\n---\n{report}"
        )
        return self
