from fractions import Fraction

import pytest

from reproledger.errors import RuleError
from reproledger.model.audit import rubric_agreement
from reproledger.rules.v1.rubric import parse_rubric, summarise_rubric


def leaf(id, score, weight=1, category="Code Development", **fields):
    return {"id": id, "weight": weight, "score": score, "task_category": category, "sub_tasks": [], **fields}


def node(id, *children, weight=1):
    return {"id": id, "weight": weight, "score": 1, "sub_tasks": list(children)}


def test_scores_come_from_the_leaves_whatever_inner_nodes_say():
    tree = node(
        "root", node("a", leaf("a1", 1, 3), leaf("a2", 0, category="Result Analysis")), leaf("b", 0, 2)
    )
    assert summarise_rubric(parse_rubric(tree)) == {
        "score": "0.25",
        "code_only": "0.333333333333333",
        "nodes": 5,
        "leaves": 3,
        "passed": 1,
    }


def test_children_that_all_weigh_nothing_score_nothing():
    assert parse_rubric(node("root", leaf("a", 1, 0), leaf("b", 1, 0))).score == 0


def test_a_leaf_the_judge_failed_on_keeps_its_weight_and_scores_nothing():
    assert parse_rubric(node("root", leaf("a", 1), leaf("b", 1, valid_score=False))).score == Fraction(1, 2)


@pytest.mark.parametrize(
    "bad", [leaf("a", 1), leaf("b", 1, -1), leaf("b", 0.5), leaf("b", None), leaf("b", 1, "2")]
)
def test_a_malformed_tree_is_refused(bad):
    with pytest.raises(RuleError, match=f"node '{bad['id']}'"):
        parse_rubric(node("root", leaf("a", 1), bad))


def test_agreement_counts_a_pass_as_positive():
    judge, reference = (
        parse_rubric(node("root", *(leaf(str(n), s) for n, s in enumerate(scores))))
        for scores in ([1, 1, 1, 0, 0], [1, 0, 0, 1, 0])
    )
    agreement = rubric_agreement(judge, reference)
    assert (agreement.agreed, agreement.precision, agreement.recall, agreement.f1) == (
        2,
        Fraction(1, 3),
        Fraction(1, 2),
        Fraction(2, 5),
    )
