import pytest

from tests.support.ledgers import PAPER
from tests.support.releases import release


@pytest.fixture
def registered(ledger_2):
    """A ledger whose one paper has a released registration, `first`, and no result."""
    ledger_2.paper(doi="10.5555/made.up")
    ledger_2.ok(
        "register",
        f"{PAPER}/first",
        "--by",
        "checker-a",
        "--name",
        "Checker Alpha",
        "--code",
        "authors",
        "--due",
        "2026-06",
    )
    release(ledger_2, on="2026-03-01")
    return ledger_2


@pytest.fixture
def released_2(ledger_2):
    """A ledger in format 2 with one released report, which shows a figure."""
    ledger_2.paper(doi="10.5555/made.up")
    ledger_2.attempt(report="A made-up report. ![Loss](figures/loss.png)")
    ledger_2.write(f"reports/{PAPER}/first/figures/loss.png", b"\x89PNG\r\n\x1a\nfirst")
    release(ledger_2)
    return ledger_2
