"""The answer says no more, and no less, than the records do."""

import pytest

from reproledger.formats.rows import paper_verdict
from tests.support.records import EDITION, HELD, MISSED, audit, frozen_claim, record, standing


def answer(*records):
    return EDITION.paper_answer(standing(*records))


def answer_to(result, **claim):
    return answer(record({"error": result}, [frozen_claim(**claim)]))


def imported(verdict, **options):
    return record([], source={"name": "Register", "verdict": verdict}, **options)


def test_a_yes_does_not_hide_a_missed_claim_that_is_no_headline():
    claims = [frozen_claim(), frozen_claim("side", headline=False)]
    assert answer(record({"error": HELD, "side": MISSED}, claims)) == (
        "Yes: 1 of 1 headline claim held; 1 lesser claim did not hold."
    )


def test_a_no_that_rests_on_an_opinion_says_so():
    result = {"judged": "missed", "by": "checker-a", "reason": "Made up"}
    assert answer_to(result, check={"kind": "judged"}).startswith("Not in this attempt, by judgement:")


def test_an_outcome_that_an_audit_lowered_is_not_credited_to_the_source():
    assert answer(imported("reproduced", audit=audit(6))) == (
        "Partly: Register lists 1 attempt as “reproduced”; not recomputed here; "
        "an audit gave the attempt only partial credit."
    )


def test_a_source_that_disqualified_an_attempt_is_not_said_to_find_it_inconclusive():
    assert answer(imported("disqualified")) == (
        "Inconclusive: Register lists 1 attempt as “disqualified”; not recomputed here."
    )


def test_only_benchmark_runs_are_called_so():
    assert ": 2 attempts," in answer(imported("yes", benchmark=True), imported("failed", id="second"))


@pytest.mark.parametrize(
    ("published", "size"), [("2", "0.25× the published value"), ("0", "0.5 against a published 0")]
)
def test_a_broad_magnitude_speaks_of_the_gap_not_of_the_observed_value(published, size):
    check = {"kind": "magnitude", "of": "difference", "abs": "2"}
    assert answer_to({"observed": "80", "baseline": "79.5"}, published=published, check=check).endswith(
        f"for the error, the difference from the baseline was {size}, "
        "where the check accepts anything within 2 of the published value."
    )


def test_a_rounded_ratio_never_crosses_a_stricter_bound():
    checks = {"check": {"kind": "ratio", "at_most": "10"}, "stricter": [{"kind": "ratio", "at_most": "2"}]}
    assert "was 2.0004× the published" in answer_to({"observed": "2.0004"}, published="1", **checks)


def test_declared_caveats_are_not_counted_as_claims():
    assert answer(record([HELD], caveats=["sign_only", "broad_bound"])) == (
        "Yes, in sign only: 1 of 1 headline claim held."
    )


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("finding_set_aside", "An earlier finding was withdrawn or superseded."),
        ("not_authors_code", "The attempt did not run the authors' own code."),
    ],
)
def test_a_declared_caveat_has_a_sentence_that_invents_nothing(code, text):
    [qualifier] = paper_verdict(standing(imported("yes", code=None, caveats=[code])), EDITION)["qualifiers"]
    assert qualifier["text"] == text
