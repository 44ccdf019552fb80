"""One made-up ledger that holds every kind of thing a paper's or an attempt's page can show."""

import base64
import json

from reproledger.canonical import sha256_hex
from tests.support.ledgers import CHECKER, claim
from tests.support.logs import MadeUpLog

LOGGED, DISPUTED, IMPORTED, WITHDRAWN = "3001.00001", "3001.00002", "made-up-import", "3001.00004"
AGENT = {"id": "agent-b", "name": "Agent Beta", "kind": "agent", "model": "made-up-1"}
AUTHOR = {"id": "author-g", "name": "Author Gamma"}
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="320" height="60"><script>alert(1)</script>'
SVG += '<path d="M9 50L99 9l200 30" fill="none" stroke="#000"/></svg>'
PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
REPORT = r"""## What was run

The fit minimises $\sum_i (y_i - \hat y_i)^2$ and gave {{ error.observed }}.[^1] See [the script](artifact/fit.py).

$$\begin{aligned} L(\theta) &= \frac{1}{n}\sum_{i=1}^{n} \ell(x_i, \theta)
+\lambda_1 \|\theta\|_1 + \lambda_2 \|\theta\|_2^2 + \lambda_3 \max_j |\theta_j| \\ &\le C \end{aligned}$$

![Error by epoch](figures/curve.svg) ![A dot](<figures/plot 1.png>)

### Settings

| Seed | One | Two | Three | Four | Five | Six | Seven | Eight | Nine |
|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|
| 1 | 0.51000 | 0.52000 | 0.53000 | 0.54000 | 0.55000 | 0.56000 | 0.57000 | 0.58000 | 0.59000 |

```python
def fit(x):  # a made-up function with a comment that is far too long for the width of a phone
    return "made up", 0.5
```

[^1]: The digest was 0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef.
"""
GUIDE = """## Ambiguities

| id | gap | resolution |
|---|---|---|
| A1 | The paper gives no learning rate for the second stage | Took `1e-3` from [the script](fit.py) |
"""


def leaf(name, score, category="Code Development", weight=1):
    fields = {"requirements": f"Made-up requirement {name}", "explanation": f"Made-up reason {name}"}
    return {"id": name, "weight": weight, "score": score, "task_category": category, **fields}


def rubric(scores=(1, 0, 1, 0)):
    code = [leaf("a", scores[0], weight=3), leaf("b", scores[1])]
    results = [leaf("c", scores[2], "Result Analysis"), leaf("d", scores[3], "Result Analysis")]
    branches = [
        {"id": "code", "requirements": "The method is implemented", "weight": 1, "sub_tasks": code},
        {"id": "results", "requirements": "The results match", "weight": 3, "sub_tasks": results},
    ]
    return json.dumps(
        {"id": "root", "requirements": "The paper is replicated", "weight": 1, "sub_tasks": branches}
    )


def add_logged(ledger):
    ratio = {"kind": "ratio", "at_most": "10"}
    ledger.paper(
        LOGGED,
        title="Sparse Made-up Networks Converge Faster Than Their Dense Counterparts",
        authors=["Author Gamma", "Author Delta", {"group": "Made-up Lab"}],
        venue="Journal of Made-up Results",
        doi="10.5555/demo.7",
        arxiv=LOGGED,
        code_url=["https://example.org/a", "https://example.org/b"],
        claims=[
            claim(
                published="6.7e-4",
                check=ratio,
                stricter=[{**ratio, "at_most": "2"}],
                quote="an error of 6.7e-4",
            ),
            claim(
                "accuracy",
                text="Accuracy on the held-out split",
                published="91.2%",
                check={"kind": "point", "abs": "1"},
            ),
            claim(
                "speed",
                text="Faster than the dense baseline",
                headline=False,
                published=None,
                check={"kind": "direction", "better": "lower"},
            ),
            claim("memory", text="Peak memory", headline=False, published="12", unit="GB"),
            claim("scale", text="The result holds at full scale", headline=False),
        ],
    )
    folder = f"reports/{LOGGED}/first"
    files = {
        "artifact/fit.py": "print(1)\n",
        "artifact/guide.md": GUIDE,
        "figures/curve.svg": SVG,
        "figures/plot 1.png": PNG,
    }
    for path, content in {
        **files,
        "rubric.json": rubric(),
        "rubric.reference.json": rubric((1, 1, 1, 0)),
    }.items():
        ledger.write(f"{folder}/{path}", content)
    flag = {"kind": "stale_artifact", "severity": "low", "evidence": "A cached file was read", "event": "6"}
    audit = {
        "auditor": AGENT,
        "score": "8",
        "execution_verified": True,
        "flags": [flag],
        "rationale": "Made up.",
    }
    ledger.write(f"{folder}/audit.yaml", audit)
    read = {
        "error": {"step": "fit", "from": "stdout", "regex": r"error=(\S+)"},
        "memory": {"step": "fit", "from": "out.json", "json": "/memory"},
        "speed": {
            "step": "fit",
            "from": "out.json",
            "json": "/ours",
            "baseline": {"from": "out.json", "json": "/dense"},
        },
        "accuracy": {"step": "test", "from": "stdout", "regex": r"accuracy (\S+)"},
    }
    steps = {
        "fit": {"command": ["python3", "fit.py"]},
        "test": {"command": ["test"], "seeds": ["1", "2"], "take": "mean"},
    }
    epochs = "".join(f"epoch {number} loss {1 / number:.4f}\n" for number in range(1, 40))
    log = MadeUpLog(
        ledger, paper=LOGGED, steps=steps, read=read, self_report="reproduced", by=[CHECKER, AGENT]
    )
    log.run("Installed\n" * 4000, kind="setup").seal().run("Traceback: made up\n", exit_code=1)
    log.run(
        f"{epochs}error=2.15e-3\n{epochs}",
        files={"out.json": '{\n"memory": 15.5,\n"ours": 3.1,\n"dense": 4.4\n}\n'},
    )
    log.run("accuracy 90.8%\n", step="test", seed="1").run("accuracy 91.0%\n", step="test", seed="2")
    log.add("note", text=log.evidence("A made-up note."), files={})
    log.add("skip", claim="scale", verdict="untested", reason="It needs 64 GPUs").finish(REPORT)
    ledger.notice(
        "redaction", paper=LOGGED, file=f"evidence/{(gone := sha256_hex(b'A made-up note.'))}", sha256=gone
    )
    (ledger.root / folder / "evidence" / gone).unlink()


def add_disputed(ledger):
    ledger.paper(
        DISPUTED, version="v3", claims=[claim(), claim("gain", text="Gain over the baseline", published="12")]
    )
    ledger.attempt("early", DISPUTED, date="2026-01-05", results={"error": "0.9"})
    replaces = {"attempt": "early", "reason": "It used the wrong split"}
    ledger.attempt(
        "second", DISPUTED, results={"error": "0.51", "gain": "12.2"}, supersedes=replaces, paper_version="v1"
    )
    ledger.attempt(
        "replay",
        DISPUTED,
        date="2026-03-20",
        by=[AGENT],
        results={"error": "0.62", "gain": "11.9"},
        rerun_of=f"{DISPUTED}/second",
    )
    ledger.notice(
        "reply", "replay", DISPUTED, by=AUTHOR, claim="error", text="We used **float64**; <b>try</b> that."
    )
    ledger.notice("dispute", "replay", DISPUTED, by=AUTHOR, claim="error", reason="The precision differs")


def add_imported(ledger):
    ledger.paper(IMPORTED, title=None, authors=None, year=None, claims=[claim(check=None, headline=False)])
    source = {
        "name": "Made-up Register",
        "id": "R-1",
        "url": "https://example.org/r/1",
        "verdict": "reproduced",
    }
    source |= {
        "wording": "It all came out.",
        "credit": "The Made-up Team",
        "licence": "CC0-1.0",
        "fields": {"sample_size": "80"},
    }
    ledger.attempt(
        "listed", IMPORTED, date=None, by=None, code=None, source=source, results={"error": "0.31"}
    )
    steps = [
        {"kind": "message", "text": "I will run <it>."},
        {"kind": "command", "tool": "bash", "command": "make all", "exit_code": 2, "stdout": "line\n" * 9000},
        {"kind": "final", "text": "Done."},
    ]
    ledger.write(f"reports/{IMPORTED}/listed/trace.json", json.dumps({"steps": steps}))


def add_withdrawn(ledger):
    ledger.paper(WITHDRAWN)
    ledger.attempt(paper=WITHDRAWN)
    ledger.notice("withdrawal", paper=WITHDRAWN, reason="The wrong checkpoint was used")


def build_showcase(ledger):
    ledger.site(contact="ledger@example.org", licence="CC-BY-4.0")
    for add in (add_logged, add_disputed, add_imported, add_withdrawn):
        add(ledger)
    ledger.build()
    return ledger
