"""One made-up ledger that has every kind of page."""

import json

from reproledger.canonical import sha256_hex
from reproledger.release.releasing import utc_today
from tests.support.ledgers import CHECKER, PAPER, MadeUpLedger, claim
from tests.support.logs import MadeUpLog
from tests.support.releases import new_key, release

HOSTILE = "\"'></title></script></textarea><img src=x data-planted onload=alert(1)> &amp; {{ 7*7 }} $&"
FILLERS = 48
AGENTS = [
    {"id": f"agent-{name.lower()}", "name": f"Agent {name}", "kind": "agent"} for name in ("One", "Two")
]
GUIDE = f"""\
| id | type | location | gap | resolution | sensitivity | claims |
|---|---|---|---|---|---|---|
| A1 | missing | Section 2 | {HOSTILE} | Seed 1 | low | error |
"""
REPORT = """\
## Set-up

A made-up report with $x^2$, a footnote[^1] and `code`.

| Seed | Error | Digest |
|---|---:|---|
| 1 | 0.51 | 0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef |

```python
print("error", 0.51)
```

[^1]: A made-up note.
"""


def audit(ledger, paper, attempt, score, **fields):
    auditor = {"id": "auditor-a", "name": "Auditor Alpha", "kind": "agent"}
    content = {"auditor": auditor, "score": str(score), "execution_verified": "true"} | fields
    ledger.write(f"reports/{paper}/{attempt}/audit.yaml", content)


def imported(ledger, paper, verdict, id="listed", name="Made-up Register", **fields):
    blank = {"date": None, "by": None, "code": None, "results": None}
    source = {"name": name, "verdict": verdict} if verdict else {"name": name}
    ledger.attempt(id, paper, **blank | {"source": source} | fields)


def rubric(text="A made-up requirement"):
    leaves = [
        {
            "id": f"leaf-{n}",
            "requirements": text,
            "weight": 1,
            "score": n % 2,
            "task_category": "Code Development",
        }
        for n in range(3)
    ]
    return json.dumps({"id": "root", "requirements": text, "weight": 1, "sub_tasks": leaves})


def _logged_paper(ledger):
    ledger.paper(
        title="Schrödinger Bridges for Made-up Transport",
        authors=["Zoë Łukasiewicz", "Author Gamma"],
        arxiv=PAPER,
        doi="10.5555/Demo.7",
        venue="Journal of Made-up Results",
        field="Physics",
        claims=[claim(), claim("speed", text="Speed-up", headline=False, published="40%")],
    )
    ledger.write(f"reports/{PAPER}/first/artifact/fit.py", 'print("error=0.51")\n')
    ledger.write(f"reports/{PAPER}/first/artifact/reproduction_guideline.md", GUIDE)
    log = MadeUpLog(ledger, date="2026-05-01").seal()
    log.run(HOSTILE, kind="exploring", exit_code=1).run(f"{HOSTILE}\nerror=0.51\n").finish(REPORT)


def _releases(ledger):
    """Of the papers so far, with a correction and a redaction in the second."""
    key = ledger.key = new_key(ledger)
    release(ledger, key)
    changes = [
        ("correction", "--claim", "error", "--field", "where", "--new", "Table 3"),
        ("redaction", "--file", f"evidence/{sha256_hex(HOSTILE.encode())}"),
    ]
    for kind, *options in changes:
        ran = ledger.cli(
            "notice", kind, f"{PAPER}/first", "--date", "2026-05-02", "--reason", HOSTILE, *options
        )
        assert ran.code == 0, ran.err
    release(ledger, key, "2026-05-02")


def _papers_with_stories(ledger):
    ledger.paper("contested", title="Contested Kernels", venue="C++", field="Computing", year="2029")
    ledger.attempt("first", "contested", report=REPORT)
    ledger.attempt("second", "contested", results={"error": "0.9"}, date="2026-03-10")
    ledger.notice("reply", "second", "contested", text="A made-up *reply*.")
    ledger.paper("taken-back", title="Taken-back Lattices", venue="C#", field="Computing", year="2028")
    ledger.attempt("first", "taken-back")
    ledger.notice("withdrawal", "first", "taken-back")
    ledger.paper(
        "doubted", title="Doubted Manifolds", doi="10.5555/a(1)b", aliases=["Old Name 9"], field="Physics"
    )
    ledger.attempt("first", "doubted", results={"error": "0.9"})
    ledger.notice("dispute", "first", "doubted")
    ledger.paper("untitled", title=None, authors=None, year=None, claims=None)
    imported(ledger, "untitled", None)


def _hostile_paper(ledger):
    actor = {"id": "hostile", "name": HOSTILE, "kind": "agent", "model": HOSTILE}
    claims = [claim(text=HOSTILE, where=HOSTILE, unit="<b>"), claim("other", text=HOSTILE, headline=False)]
    texts = dict.fromkeys(("venue", "field", "version", "aliases"), HOSTILE)
    address = 'https://example.org/"><img/data-planted>'
    ledger.paper(
        "hostile",
        title=f"Hostile {HOSTILE}",
        authors=[HOSTILE],
        claims=claims,
        url=address,
        code_url=address,
        **texts,
    )
    ledger.attempt(
        "first",
        "hostile",
        report=f"# {HOSTILE}\n\n{HOSTILE} [link](javascript:alert(1))\n",
        by=[actor],
        results={"error": "0.51", "other": {"untested": HOSTILE}},
        collection="hostile",
        cost={"amount": "1", "unit": HOSTILE},
        **dict.fromkeys(("condition", "self_report", "paper_version"), HOSTILE),
    )
    flag = {"kind": "stale_artifact", "severity": "low", "evidence": HOSTILE}
    audit(ledger, "hostile", "first", 9, auditor=actor, flags=[flag], rationale=HOSTILE, mode=HOSTILE)
    ledger.write("reports/hostile/first/rubric.json", rubric(HOSTILE))
    ledger.notice("reply", "first", "hostile", reason=HOSTILE, text=HOSTILE, by=actor)
    source = dict.fromkeys(("name", "id", "wording", "credit", "licence"), HOSTILE)
    source |= {"verdict": "yes", "fields": {HOSTILE: HOSTILE}, "url": address}
    imported(ledger, "hostile", "yes", source=source, results={"error": "0.4"})
    step = {
        "kind": "command",
        **dict.fromkeys(("text", "reasoning", "tool", "command", "cost", "stdout"), HOSTILE),
    }
    ledger.write("reports/hostile/listed/trace.json", json.dumps({"steps": [step], "audit_steps": [step]}))
    texts = dict.fromkeys(("name", "description", "credit", "licence"), HOSTILE)
    ledger.write("ledger/collections/hostile.yaml", texts | {"tiers": {"run": HOSTILE}, "url": address})
    ledger.write("site_src/pages/hostile.md", f"# Notes {HOSTILE}\n\n{HOSTILE}\n")


def _benchmark(ledger):
    papers = [{"id": f"task-{n}", "tier": "run" if n < 3 else "retrain"} for n in range(5)]
    about = {
        "name": "Made-up Bench",
        "kind": "benchmark",
        "description": "A made-up *benchmark*.",
        "papers": papers,
    }
    ledger.write("ledger/collections/bench.yaml", about | {"credit": "Made-up Authors", "licence": "CC0-1.0"})
    for n in range(5):
        ledger.paper(f"task-{n}", title=f"Benchmark Task {n}", field="Computing")
    runs = [
        (0, 0, "raw code", 9),
        (0, 0, "raw code", 4),
        (0, 0, "refined", 8),
        (1, 1, "raw code", 6),
        (3, 1, "refined", 0),
    ]
    for number, (paper, agent, condition, score) in enumerate(runs):
        ledger.attempt(
            f"run-{number}",
            f"task-{paper}",
            by=[AGENTS[agent]],
            collection="bench",
            condition=condition,
            self_report="reproduced",
            budget="8 hours",
            cost=f"{number}.1 hours",
        )
        audit(ledger, f"task-{paper}", f"run-{number}", score, mode="clean" if score > 7 else "wrong scope")
    ledger.write("reports/task-0/run-0/rubric.json", rubric())


def _fillers(ledger):
    """Enough imported papers for a second page of the ledger."""
    for n in range(FILLERS):
        paper, effect = f"filler-{n:02}", {"id": "effect", "published": f"0.{n + 20}"}
        ledger.paper(
            paper, title=f"Filler Study {n:02}", year=str(2000 + n % 20), field="Psychology", claims=[effect]
        )
        verdict = ("successful", "failed", "mixed")[n % 3]
        imported(ledger, paper, verdict, kind="replication", results={"effect": f"0.{n * 7 % 50:02}"})


def whole_ledger(root, base_url) -> MadeUpLedger:
    about = {
        "contact": "ledger@example.org",
        "licence": "CC-BY-4.0",
        "run_by": f"{CHECKER['name']}. {HOSTILE}",
    }
    ledger = MadeUpLedger(root, base_url=base_url, **about)
    ledger.write("site_src/pages/index.md", "This ledger is made up. Read [about it](about.md#aims).\n")
    ledger.write(
        "site_src/pages/about.md",
        "# About\n\n## Aims\n\nSee the [methods](/methods/) or go [home](index.md).\n",
    )
    for add in (_logged_paper, _hostile_paper, _releases, _papers_with_stories, _benchmark, _fillers):
        add(ledger)
    return ledger


def _paper_with_statistics(ledger):
    grid = [
        [HOSTILE, HOSTILE, *"BCDEFG"],
        [HOSTILE, *["1.0"] * 7],
        ["words", HOSTILE.replace("1", "").replace("7", ""), *["2.0"] * 6],
    ]
    effect = claim("effect", text=HOSTILE, published="0.60 (SE 0.20)", check={"kind": "significance"})
    ledger.paper("measured", claims=[claim("grid", text=HOSTILE, published=None, table=grid), effect])
    variation = {"label": HOSTILE, "why": HOSTILE, "observed": "0.1 (SE 0.2)", "fixes_error": "true"}
    results = {
        "grid": {"table": [grid[0], [HOSTILE, "1.0", "1.5", *["1.0"] * 5]]},
        "effect": {"observed": "0.6 (SE 0.2)", "variations": [variation]},
    }
    ledger.attempt("first", "measured", results=results)
    ledger.attempt(
        "anew", "measured", kind="replication", collection="hostile", results={"effect": "0.2 (SE 0.4)"}
    )


def _plans(ledger):
    """A paper that is only on the board, and one whose registration is amended by its result."""
    someone = ("--name", HOSTILE, "--affiliation", HOSTILE)
    for paper in ("awaited", "registered"):
        ledger.paper(
            paper, title=f"{paper.title()} {HOSTILE}", doi=f"10.5555/{paper}", claims=[claim(text=HOSTILE)]
        )
    ledger.ok("want", "awaited", "--why", HOSTILE)
    ledger.ok("claim", "awaited", "--by", "claimant", *someone, "--due", "2031")
    for name in ("awaited/open", "registered/first", "registered/given-up"):
        ledger.ok("register", name, "--by", "planner", *someone, "--code", "authors", "--method", HOSTILE)
    release(ledger, ledger.key, on=utc_today().isoformat())
    ledger.edit("ledger/papers/registered.yaml", "5%", "50%")
    ledger.ok("submit", "registered/first", "--result", "error=0.6", "--amend", HOSTILE)
    ledger.ok("credit", "registered/first", "--title", HOSTILE, "--abstract", HOSTILE, "--licence", HOSTILE)
    ledger.ok("notice", "abandonment", "registered/given-up", "--reason", HOSTILE)


def upgraded(ledger) -> MadeUpLedger:
    """Move it to format 2, and add a paper with every way that a claim can fare, a merge and a dropped id."""
    assert ledger.cli("upgrade").code == 0
    results = {
        "held": "0.51",
        "missed": "0.9",
        "contested": "0.51",
        "differed": "0.9",
        "changed": {"observed": "0.5", "deviation": HOSTILE},
        "blocked": {"blocked": HOSTILE},
        "untested": {"untested": HOSTILE},
    }
    claims = [
        claim(name, text=f"{name} {HOSTILE}", where=None if name == "differed" else "Table 2")
        for name in results
    ]
    ledger.paper("pooled", title=HOSTILE, claims=claims, doi="10.5555/mistyped")
    ledger.attempt("first", "pooled", results=results)
    ledger.attempt("anew", "pooled", kind="replication", results={"held": "0.9"})
    ledger.paper("pooled-again", claims=claims)
    ledger.attempt("first", "pooled-again", results={"contested": "0.9"})
    assert ledger.cli("merge", "pooled-again", "pooled", "--reason", HOSTILE).code == 0
    _paper_with_statistics(ledger)
    _plans(ledger)
    release(ledger, ledger.key, on=utc_today().isoformat())
    ledger.paper("pooled", title=HOSTILE, claims=claims)
    ledger.notice("id_change", paper="pooled", old="10.5555/mistyped", reason=HOSTILE)
    return ledger
