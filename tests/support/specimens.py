"""One made-up ledger that has every kind of bundle member, for tests that tamper with a copy of its site."""

import json

from reproledger.canonical import sha256_hex
from tests.support.ledgers import CHECKER, PAPER, claim
from tests.support.logs import MadeUpLog

OTHER_PAPER, IMPORTED_PAPER = "3002.00001", "3003.00002"
FOLDER = f"reports/{PAPER}/first"
LOGGED = f"bundles/{PAPER}/first.zip"
TYPED = f"bundles/{OTHER_PAPER}/typed.zip"
IMPORTED = f"records/{IMPORTED_PAPER}/listed.zip"
OUTPUT = b"fitting\nerror=0.70\n"
EVIDENCE = f"evidence/{sha256_hex(OUTPUT)}"
RUBRIC = {
    "id": "root",
    "weight": 1,
    "sub_tasks": [{"id": "a", "weight": 3, "score": 1}, {"id": "b", "weight": 1, "score": 0}],
}


def fill_with_specimens(ledger) -> MadeUpLog:
    """A logged miss with an audit and a rubric, a typed success, and an imported verdict."""
    ledger.paper(doi="10.5555/made.up", aliases=["Made Up"], title='A "Made-up" Paper, with × in it')
    ledger.write(f"{FOLDER}/artifact/fit.py", "print('error=0.70')\n")
    ledger.write(f"{FOLDER}/artifact/README.md", "Run it.\n")
    ledger.write(f"{FOLDER}/figures/plot.svg", '<svg xmlns="http://www.w3.org/2000/svg"/>')
    ledger.write(f"{FOLDER}/rubric.json", json.dumps(RUBRIC))
    ledger.write(f"{FOLDER}/audit.yaml", {"auditor": CHECKER, "score": "9", "execution_verified": "true"})
    log = MadeUpLog(ledger, budget="10 minutes").seal()
    log.add("note", text=log.evidence("A made-up note")).run(OUTPUT).finish()
    ledger.paper(
        OTHER_PAPER,
        claims=[claim(), claim("shape", headline=False, published=None, check={"kind": "judged"})],
    )
    judged = {"judged": "held", "by": "checker-a", "reason": "It looks alike"}
    ledger.attempt("typed", OTHER_PAPER, results={"error": "0.51", "shape": judged})
    ledger.paper(IMPORTED_PAPER, claims=None)
    ledger.attempt(
        "listed",
        IMPORTED_PAPER,
        results=None,
        code=None,
        source={"name": "Made-up Register", "verdict": "failed"},
    )
    return log


def redact_output(ledger):
    (ledger.root / FOLDER / EVIDENCE).unlink()
    ledger.notice("redaction", file=EVIDENCE, sha256=sha256_hex(OUTPUT))
