from fractions import Fraction

from hypothesis import given
from hypothesis import strategies as st

from reproledger.formats.rows import paper_verdict
from reproledger.rules.v1.numbers import decimal_text, parse_number
from tests.support.records import EDITION, HELD, MISSED, audit, frozen_claim, notice, record, standing

OUR_FAILURES = [
    {},
    {"untested": "budget"},
    {"unsupported": "no output"},
    MISSED | {"deviation": "fewer seeds"},
    MISSED | {"run_failed": True},
]
NOT_HELD = [*OUR_FAILURES, MISSED, {"blocked": "no data"}]
results = st.lists(st.sampled_from([HELD, *NOT_HELD]), min_size=1, max_size=4)
audits = st.none() | st.builds(audit, st.integers(0, 10), st.booleans())
SUPPORT = {"reproduced": 2, "partially_reproduced": 1}


@st.composite
def attempts(draw):
    made = []
    for number in range(draw(st.integers(1, 4))):
        declared = {"date": draw(st.sampled_from(["2025", "2026-03", "2026-03-09"]))}
        if number and draw(st.integers(0, 3)) == 0:
            declared["supersedes"] = {"attempt": f"a{draw(st.integers(0, number - 1))}", "reason": "Made up"}
        if verdict := draw(st.sampled_from([None, None, None, "yes", "no"])):
            declared["source"] = {"name": f"Register {number}", "verdict": verdict}
        notices = draw(st.lists(st.sampled_from(["withdrawal", "dispute", "reply"]).map(notice), max_size=1))
        made.append(
            (
                record(
                    draw(results),
                    id=f"a{number}",
                    benchmark=draw(st.booleans()),
                    audit=draw(audits),
                    **declared,
                ),
                notices,
            )
        )
    return made


@given(attempts(), st.randoms())
def test_the_order_of_attempts_never_matters(made, random):
    shuffled = random.sample(made, len(made))
    assert paper_verdict(standing(*shuffled), EDITION) == paper_verdict(standing(*made), EDITION)


@given(results, audits, st.randoms())
def test_the_order_of_claims_never_matters(given_results, given_audit, random):
    first = record(given_results, audit=given_audit)
    second = record(given_results, random.sample(first["claims"], len(given_results)), audit=given_audit)
    assert paper_verdict(standing(first), EDITION) == paper_verdict(standing(second), EDITION)


@given(results, st.sampled_from(NOT_HELD), audits)
def test_losing_a_held_claim_never_improves_the_outcome(others, instead, given_audit):
    before, after = (record([first, *others], audit=given_audit)["judgement"] for first in (HELD, instead))
    assert after["outcome"] != "reproduced"
    assert after["headline_held"] == before["headline_held"] - 1
    if SUPPORT.get(after["outcome"], 0) > SUPPORT.get(before["outcome"], 0):
        # The table's one exception: a fair miss is a finding, so it is reported even beside a missing value.
        assert (before["outcome"], instead, after["outcome"]) == (
            "not_verified",
            MISSED,
            "partially_reproduced",
        )


@given(st.lists(st.sampled_from([HELD, *OUR_FAILURES]), min_size=1, max_size=4), audits)
def test_our_own_failure_is_never_a_finding_against_the_paper(given_results, given_audit):
    judged = record(given_results, audit=given_audit)
    assert judged["judgement"]["outcome"] not in ("could_not_reproduce", "could_not_run")
    assert standing(judged, record([HELD] * 4, id="other")).outcome == "reproduced"


@given(
    results,
    st.sampled_from(
        [{"where": None}, {"source": "secondary"}, {"code": "third_party"}, {"code": "reimplemented"}]
    ),
)
def test_a_miss_that_may_be_our_mistake_is_never_a_finding(given_results, doubt):
    declared, fields = (doubt, {}) if "code" in doubt else ({}, doubt)
    claims = [frozen_claim(f"c{number}", **fields) for number in range(len(given_results))]
    assert record(given_results, claims, **declared)["judgement"]["outcome"] != "could_not_reproduce"


@given(results, audits)
def test_a_benchmark_run_never_counts_against_a_paper(given_results, given_audit):
    judged = record(given_results, benchmark=True, audit=given_audit)
    assert standing(judged).outcome in ("reproduced", "inconclusive")


@given(st.integers(-(10**12), 10**12), st.integers(-40, 40))
def test_a_written_number_reads_back_exactly(digits, exponent):
    value = digits * Fraction(10) ** exponent
    assert parse_number(decimal_text(value)).value == value
