"""The published vectors of rules 2. Their expected values were worked out from the rules' text, not by this code."""

import json
from fractions import Fraction

import pytest

from reproledger.errors import RuleError
from reproledger.formats.rows import paper_verdict
from reproledger.rules.v2.distributions import critical_value
from tests.support.ledgers import REPOSITORY
from tests.support.records import frozen_claim, judged, record
from tests.support.standings import EDITION_2, codes, colour, paper, revision

VECTORS = json.loads((REPOSITORY / "docs/rules-2.vectors.json").read_text(encoding="utf-8"))
KEPT = json.loads((REPOSITORY / "docs/rules-1.vectors.json").read_text(encoding="utf-8"))


def test_every_check_of_rules_1_gives_the_same_verdict():
    for vector in KEPT["checks"]:
        try:
            made = record({"error": vector["result"]}, [frozen_claim(**vector["claim"])], rules=2)
            verdict = made["judgement"]["claims"][0]["verdict"]
        except RuleError:
            verdict = "error"
        assert verdict == vector["verdict"], vector


@pytest.mark.parametrize("vector", VECTORS["critical_values"], ids=str)
def test_critical_value(vector):
    freedom = vector["freedom"] and Fraction(vector["freedom"])
    assert critical_value(Fraction(vector["level"]), freedom) == Fraction(vector["value"])


@pytest.mark.parametrize("vector", VECTORS["claims"], ids=lambda vector: vector["name"])
def test_claim(vector):
    try:
        made = judged(vector["claim"], vector["result"], vector.get("kind", "reproduction")).frozen()
    except RuleError:
        made = {"comparison": None, "verdict": "error"}
    assert (made["comparison"], made["verdict"]) == (vector["comparison"], vector["verdict"])


@pytest.mark.parametrize("vector", VECTORS["far_from_published"], ids=str)
def test_far_from_published(vector):
    claim = frozen_claim(published=vector["published"], check={"kind": "point", "abs": "100"})
    qualifiers = record({"error": {"observed": vector["observed"]}}, [claim], rules=2)["judgement"][
        "qualifiers"
    ]
    assert ({"code": "far_from_published", "claim": "error"} in qualifiers) == vector["far"]


@pytest.mark.parametrize("vector", VECTORS["outcomes"], ids=str)
def test_outcome(vector):
    claims = {
        f"{word}-{number}": word for word, count in vector["headlines"].items() for number in range(count)
    }
    attempt = {"claims": claims, "audit": vector["audit"]}
    assert revision(attempt, "first").record["judgement"]["outcome"] == vector["outcome"]
    assert paper(attempt | {"rules": 1}).attempts[0].reading == vector["outcome"]
    if "extent" in vector:
        assert EDITION_2.paper_answer(paper(attempt)).startswith(
            (f"{vector['extent']}: ", f"{vector['extent']} so far: ")
        )


@pytest.mark.parametrize("vector", VECTORS["papers"], ids=lambda vector: vector["name"])
def test_paper(vector):
    standing = paper(*vector["attempts"])
    row = paper_verdict(standing, EDITION_2)
    for question in filter(None, row["questions"].values()):
        del question["label"]
    found = {key: row[key] for key in ("outcome", "question", "questions")}
    marks = {"colour": colour(standing), "finding_set_aside": "finding_set_aside" in codes(standing)}
    marks["open_claim_dropped"] = "open_claim_dropped" in codes(standing)
    assert found | marks == {"open_claim_dropped": False} | vector["expected"]
