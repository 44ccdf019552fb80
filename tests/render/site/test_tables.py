import csv
import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reproledger.formats.tables import CLAIMS_TABLE, LEDGER_TABLE, spreadsheet_text
from tests.support.ledgers import PAPER
from tests.support.varied import HOSTILE_TITLE


def rows(ledger, path):
    return {row["id"]: row for row in csv.DictReader(io.StringIO(ledger.text(path)))}


def test_both_tables_pass_frictionless(varied, judge):
    report = judge("table_report", varied.public / "datapackage.json")
    assert report == {"errors": [], "rows": {"ledger": 6, "claims": 8}}


@pytest.mark.parametrize("site", [{}, {"name": "漢字", "licence": "All rights reserved (ask us)"}])
def test_an_empty_ledger_with_odd_settings_is_a_valid_data_package(ledger, judge, site):
    ledger.site(**site)
    assert judge("table_report", ledger.build() / "datapackage.json")["errors"] == []


def test_no_cell_becomes_a_formula_and_negative_numbers_stay_numbers(varied):
    paper, claims = rows(varied, "ledger.csv")["hostile"], rows(varied, "claims.csv")
    assert (paper["title"], paper["authors"]) == (f"'{HOSTILE_TITLE}", "'-Jörg Müller; A & B")
    error, order = claims["hostile/first/error"], claims["hostile/first/order"]
    assert (error["published"], error["published_text"], error["observed"]) == ("-15.6", "-15.6", "-15.5")
    assert error["text"] == "'@SUM(A1);'=1+1"
    assert (order["published_text"], order["observed_text"], order["observed"]) == ("'+cmd", "'-2+3", "")
    assert claims["hostile/first/later"]["reason"] == """'=HYPERLINK("x")"""


@pytest.mark.parametrize("text", ["-1e-3", "+3", "-40%", "-.5", "−15.6", "'Tis so", "a; -b", "a=b"])
def test_harmless_text_is_left_alone(text):
    assert spreadsheet_text(text) == text


@given(st.text("=+-@＝';\" \ta1", max_size=8))
def test_a_guarded_cell_starts_no_formula_and_the_guard_can_be_undone(text):
    cell = spreadsheet_text(text)
    if not re.fullmatch(r"[-+]1+", text):
        assert not re.search(r'(^\s*|;"*)[-+=@＝]', cell)
    assert re.sub(r"""^'(?=['\s]*[-+=@＝])|(?<=;)'(?=['"]*[-+=@＝])""", "", cell) == text


def test_a_withdrawal_and_its_reason_are_exported(varied):
    gone = rows(varied, "ledger.csv")["gone"]
    assert (gone["outcome"], gone["attempt_statuses"]) == ("withdrawn", "first: withdrawn")
    assert gone["notices"] == "first: withdrawal (2026-04-01): Wrong split"
    assert rows(varied, "claims.csv")["gone/first/error"]["status"] == "withdrawn"


def test_qualifiers_are_exported_with_their_numbers(varied):
    paper = rows(varied, "ledger.csv")[PAPER]
    assert paper["qualifiers"].startswith("broad_bound; stricter_missed")
    assert "3.21×" in paper["qualifier_texts"]


def test_the_tables_follow_from_the_json_alone(varied):
    papers = LEDGER_TABLE.in_format(1).lines(varied.json("ledger.json")["papers"])
    assert varied.text("ledger.csv").partition("\n")[2] == papers.decode()
    claims = CLAIMS_TABLE.in_format(1).lines(varied.json("claims.json")["claims"])
    assert varied.text("claims.csv").partition("\n")[2] == claims.decode()
