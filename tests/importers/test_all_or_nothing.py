import pytest

from tests.support.importing import (
    SHEET,
    import_table,
    refused_table,
)
from tests.support.ledgers import claim, tree


@pytest.fixture
def used(ledger):
    """A ledger in which the sheet extends one paper and adds another."""
    ledger.paper(claims=[claim()])
    ledger.attempt(date="2025", results={"error": "0.5"})
    return ledger


def test_a_dry_run_reports_the_same_and_writes_nothing(used):
    before, planned = tree(used.root), import_table(used, SHEET, "--dry-run")
    assert tree(used.root) == before
    assert import_table(used) == planned | {"dry_run": False}


def test_a_dry_run_finds_what_only_the_rules_can(used):
    assert "units differ" in refused_table(used, SHEET.replace("2.55", "2.55 s"), "--dry-run")[0][1]


def test_an_import_that_version_1_left_unfinished_stops_a_build_until_it_is_run_again(used):
    used.write("ledger/unfinished-import.txt", "reproledger import table sheet.csv\n")
    assert "an import has not finished" in used.cli("build").err
    import_table(used)
    assert used.cli("build").code == 0


def test_nothing_is_written_through_a_link_out_of_the_ledger(ledger, tmp_path):
    (tmp_path / "outside").mkdir()
    (ledger.root / "reports").symlink_to(tmp_path / "outside", target_is_directory=True)
    assert "leads out" in refused_table(ledger, SHEET)[0][1]
    assert tree(tmp_path / "outside") == {}
