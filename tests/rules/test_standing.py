import pytest

from reproledger.formats.rows import paper_verdict
from tests.support.records import EDITION, HELD, MISSED, audit, frozen_claim, notice, record, standing


def imported(verdict, id="imported", **declared):
    return record([], id=id, source={"name": "Made-up Register", "verdict": verdict}, **declared)


def codes(result):
    return [item["code"] for item in result.qualifiers]


def test_attempts_that_disagree_are_mixed_everywhere():
    result = standing(record([HELD]), record([MISSED], id="second"))
    assert result.outcome == "mixed"
    assert EDITION.paper_answer(result) == (
        "Attempts disagree: claim “c0” held in one attempt and was missed in another (1 could not reproduce, 1 reproduced)."
    )
    assert EDITION.badge_text(result).message.startswith("mixed")


def test_the_lead_is_the_attempt_that_decided_most_not_the_newest():
    result = standing(record([HELD, HELD], date="2024"), record([HELD, {}], id="later", date="2026"))
    assert (result.outcome, result.lead.id) == ("reproduced", "first")
    assert (
        EDITION.paper_answer(result)
        == "Yes: 2 of 2 headline claims held; of 1 other attempt, 1 partially reproduced."
    )


def test_a_computed_finding_outweighs_an_imported_one_which_is_still_tallied():
    result = standing(record([HELD]), imported("failed"))
    assert result.outcome == "reproduced"
    assert "1 could not reproduce (imported)" in EDITION.paper_answer(result)


@pytest.mark.parametrize(
    ("verdicts", "outcome"),
    [
        (["yes", "Successful"], "reproduced"),
        (["yes", "mixed"], "mixed"),
        (["no", None], "could_not_reproduce"),
        ([None], "no_verdict"),
    ],
)
def test_imported_findings_decide_only_if_they_agree(verdicts, outcome):
    assert standing(*(imported(verdict, f"i{n}") for n, verdict in enumerate(verdicts))).outcome == outcome


def test_an_imported_replication_is_worded_as_one():
    result = standing(imported("failed", kind="replication"))
    assert EDITION.paper_answer(result) == (
        "Not in this replication, according to Made-up Register: 1 replication on new data, listed there as “failed”; not recomputed here."
    )
    assert EDITION.badge_text(result)[:2] == ("replication", "could not reproduce (imported)")


def test_a_disqualified_attempt_leaves_the_paper_inconclusive():
    assert standing(record([HELD], audit=audit(9, True, "high"))).outcome == "inconclusive"


def test_a_superseded_finding_leaves_its_mark_and_reason():
    result = standing(
        record([MISSED]),
        record([HELD], id="second", supersedes={"attempt": "first", "reason": "Wrong split"}),
    )
    assert result.outcome == "reproduced"
    assert paper_verdict(result, EDITION)["qualifiers"][0]["text"] == (
        "The finding of attempt “first” (could not reproduce) was superseded by “second”: Wrong split."
    )
    assert EDITION.badge_text(result).message == "reproduced (1/1 held), finding set aside"


def test_withdrawing_a_successor_does_not_revive_what_it_superseded():
    second = record([HELD], id="second", supersedes={"attempt": "first", "reason": "Wrong split"})
    assert standing(record([MISSED]), (second, [notice("withdrawal")])).outcome == "withdrawn"


def test_a_reinstated_finding_counts_again_and_keeps_its_mark():
    result = standing((record([HELD]), [notice("withdrawal"), notice("reinstatement")]))
    assert (result.outcome, codes(result)[0]) == ("reproduced", "finding_set_aside")


def test_a_reply_ends_not_contacted_and_changes_no_verdict():
    before, after = (standing((record([MISSED]), notices)) for notices in ([], [notice("reply", claim="c0")]))
    assert before.outcome == after.outcome == "could_not_reproduce"
    assert "authors_not_contacted" in codes(before)
    assert "author_replied" in codes(after)
    assert "authors_not_contacted" not in codes(after)


def test_a_dispute_stands_until_its_own_resolution():
    disputes = [
        notice("dispute", claim="c0"),
        notice("dispute", claim="c1"),
        notice("resolution", claim="c0"),
    ]
    result = standing((record([HELD, HELD]), disputes))
    assert [item for item in result.qualifiers if item["code"] == "disputed"] == [
        {"code": "disputed", "claim": "c1"}
    ]
    assert EDITION.paper_answer(result).endswith("; this is disputed.")


def test_a_retraction_is_on_the_badge():
    assert EDITION.badge_text(standing(record([HELD]), retracted=True)).message.endswith("paper retracted")


@pytest.mark.parametrize(
    ("check", "expected"),
    [
        ({"kind": "point", "rel": "20%"}, []),
        ({"kind": "point", "rel": "20.1%"}, ["broad_bound"]),
        ({"kind": "threshold", "at_least": "0.1"}, ["broad_bound"]),
        ({"kind": "ratio", "at_most": "1.1"}, []),
        ({"kind": "ratio", "at_least": "0"}, ["sign_only"]),
    ],
)
def test_a_loose_check_is_named(check, expected):
    result = standing(record({"error": HELD}, [frozen_claim(check=check)]))
    assert codes(result) == [*expected, "never_sealed", "no_expert_review"]


def test_a_rounded_ratio_never_crosses_its_bound():
    claims = [frozen_claim(published="1", check={"kind": "ratio", "at_most": "9.996"})]
    assert "was 9.995× the" in EDITION.paper_answer(
        standing(record({"error": {"observed": "9.9951"}}, claims))
    )


def test_a_deviation_is_shown_but_counts_as_untested():
    judged = record([HELD | {"deviation": "4 splits, not 20"}])["judgement"]
    assert judged["claims"][0] == {
        "id": "c0",
        "verdict": "untested",
        "comparison": "held",
        "counted": False,
        "stricter": [],
    }
    assert judged["outcome"] == "inconclusive"


def test_a_declared_caveat_hedges_the_answer():
    assert EDITION.paper_answer(standing(record([HELD], caveats=["broad_bound"]))).startswith(
        "Yes, within a broad bound:"
    )


def test_a_replication_in_other_code_can_miss_fairly():
    result = standing(record([MISSED], code="reimplemented", kind="replication"))
    assert (
        EDITION.paper_answer(result)
        == "Not in this attempt: in a replication, 0 of 1 headline claim held, 1 was missed."
    )


@pytest.mark.parametrize(
    ("notices", "code"), [([], "authors_not_contacted"), ([notice("reply")], "author_replied")]
)
def test_a_mixed_answer_tells_of_the_authors_though_the_miss_does_not_lead(notices, code):
    result = standing((record([MISSED]), notices), record([HELD], id="second"))
    assert (result.lead.id, codes(result)[0]) == ("second", code)


def test_authors_who_replied_to_one_of_two_misses_are_not_said_to_be_uncontacted():
    result = standing(
        (record([MISSED]), [notice("reply")]), record([HELD], id="b"), record([MISSED], id="third")
    )
    assert codes(result) == ["author_replied", "never_sealed", "no_expert_review"]
