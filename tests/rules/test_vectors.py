"""The published vectors. Their expected values were worked out from the rules' text, not by this code."""

import json
from fractions import Fraction

import pytest

from reproledger.errors import RuleError
from reproledger.rules.v1.judge import judge_audit
from reproledger.rules.v1.numbers import parse_number
from reproledger.rules.v1.prediction import prediction_interval, student_t
from tests.support import standings
from tests.support.ledgers import REPOSITORY
from tests.support.records import audit, frozen_claim, record

VECTORS = json.loads((REPOSITORY / "docs/rules-1.vectors.json").read_text(encoding="utf-8"))
RESULTS = standings.RESULTS | {"deviation": standings.RESULTS["deviation_missed"]}


@pytest.mark.parametrize("vector", VECTORS["numbers"], ids=str)
def test_number(vector):
    number, uncertainty = parse_number(vector["text"]), vector["uncertainty"]
    assert (number.value, number.unit) == (Fraction(vector["value"]), vector["unit"])
    assert number.uncertainty == (uncertainty and Fraction(uncertainty))


@pytest.mark.parametrize("text", VECTORS["refused_numbers"])
def test_refused_number(text):
    with pytest.raises(RuleError):
        parse_number(text)


@pytest.mark.parametrize("vector", VECTORS["checks"], ids=str)
def test_check(vector):
    try:
        judgement = record({"error": vector["result"]}, [frozen_claim(**vector["claim"])])["judgement"]
        verdict = judgement["claims"][0]["verdict"]
    except RuleError:
        verdict = "error"
    assert verdict == vector["verdict"]


@pytest.mark.parametrize("vector", VECTORS["outcomes"], ids=str)
def test_outcome(vector):
    kinds = vector["headlines"]
    claims = [
        frozen_claim(f"c{n}", where=None if kind == "unfair_miss" else "Table 1")
        for n, kind in enumerate(kinds)
    ]
    judged = record([RESULTS[kind] for kind in kinds], claims, audit=standings.AUDITS[vector["audit"]])
    assert judged["judgement"]["outcome"] == vector["outcome"]


@pytest.mark.parametrize("vector", VECTORS["audits"], ids=str)
def test_audit(vector):
    given = audit(vector["score"], vector["execution_verified"], *vector["flags"])
    assert judge_audit(given) == {"score": vector["capped"], "verdict": vector["verdict"]}


@pytest.mark.parametrize(
    ("level", "freedom", "tabled"),
    [
        ("0.95", 1, 12.706205),
        ("0.95", 2, 4.302653),
        ("0.95", 3, 3.182446),
        ("0.95", 4, 2.776445),
        ("0.8", 4, 1.533206),
        ("0.99", 9, 3.249836),
    ],
)
def test_student_t_matches_the_tables(level, freedom, tabled):
    assert round(float(student_t(Fraction(level), freedom)), 6) == tabled


def test_reference_interval_is_the_one_core_bench_gives():
    runs = [Fraction(text) for text in ("0.94743", "0.95698", "0.99188")]
    assert [round(float(end), 6) for end in prediction_interval(runs, Fraction("0.95"), Fraction(0))] == [
        0.849178,
        1.081682,
    ]
