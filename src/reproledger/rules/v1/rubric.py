"""Weighted rubric trees, scored from the leaves up. Stored scores of inner nodes are never used."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from reproledger.errors import RuleError
from reproledger.rules.v1.limits import MAX_RUBRIC_LEVELS, MAX_RUBRIC_NODES
from reproledger.rules.v1.numbers import decimal_text
from reproledger.rules.v1.record import RubricData

CODE_CATEGORY = "Code Development"


@dataclass(frozen=True)
class RubricNode:
    """A requirement, with the score that follows from the leaves under it."""

    id: str
    requirements: str
    weight: Fraction
    score: Fraction | None
    """None in a tree that nobody has graded."""
    children: tuple[RubricNode, ...] = ()
    category: str | None = None
    valid: bool = True
    explanation: str | None = None

    def walk(self) -> Iterator[RubricNode]:
        """Yield this node and all below it, parents first."""
        yield self
        for child in self.children:
            yield from child.walk()

    def leaves(self) -> list[RubricNode]:
        """List the requirements that are graded directly."""
        return [node for node in self.walk() if not node.children]


def _weighted_mean(children: tuple[RubricNode, ...]) -> Fraction | None:
    if any(child.score is None for child in children):
        return None
    total = sum(child.weight for child in children)
    earned = sum((child.weight * (child.score or 0) for child in children), Fraction(0))
    return earned / total if total else Fraction(0)


def _json_amount(value: object, what: str, node_id: str) -> Fraction:
    if isinstance(value, bool) or not isinstance(value, (int, float)) or not 0 <= value < math.inf:
        raise RuleError(f"rubric node {node_id!r}: `{what}` must be a number of 0 or more")
    return Fraction(str(value))


def _optional_text(value: object) -> str | None:
    return value if isinstance(value, str) and value else None


def _rubric_node(data: object, depth: int, seen: set[str]) -> RubricNode:
    if not isinstance(data, dict) or not isinstance(node_id := data.get("id"), str):
        raise RuleError("every rubric node is an object with a text `id`")
    if node_id in seen:
        raise RuleError(f"rubric node {node_id!r} occurs twice")
    seen.add(node_id)
    if depth > MAX_RUBRIC_LEVELS or len(seen) > MAX_RUBRIC_NODES:
        raise RuleError(f"a rubric has at most {MAX_RUBRIC_NODES} nodes and {MAX_RUBRIC_LEVELS} levels")
    if not isinstance(sub_tasks := data.get("sub_tasks", []), list):
        raise RuleError(f"rubric node {node_id!r}: `sub_tasks` must be a list")
    children = tuple(_rubric_node(child, depth + 1, seen) for child in sub_tasks)
    category, valid = _optional_text(data.get("task_category")), data.get("valid_score") is not False
    score = None
    if children:
        score, valid = _weighted_mean(children), True
    elif not valid:
        score = Fraction(0)
    elif data.get("score") is not None:
        score = _json_amount(data["score"], "score", node_id)
        # A depth-limited judge grades a whole subtree at once, with a share.
        if score > 1 or (score not in (0, 1) and category != "Subtree"):
            raise RuleError(f"rubric node {node_id!r}: a leaf scores 0 or 1")
    weight = _json_amount(data.get("weight"), "weight", node_id)
    requirements, explanation = (_optional_text(data.get(key)) for key in ("requirements", "explanation"))
    return RubricNode(node_id, requirements or "", weight, score, children, category, valid, explanation)


def parse_rubric(data: object) -> RubricNode:
    """Read a tree from parsed JSON and score it."""
    root = _rubric_node(data, 0, set())
    if root.score is None and any(leaf.score is not None for leaf in root.leaves()):
        ungraded = next(leaf for leaf in root.leaves() if leaf.score is None)
        raise RuleError(f"rubric node {ungraded.id!r} has no score, though other leaves are graded")
    return root


def only_category(node: RubricNode, category: str) -> RubricNode | None:
    """Drop the leaves of other categories, and score the tree again with the same weights."""
    if not node.children:
        return node if node.category == category else None
    kept = tuple(pruned for child in node.children if (pruned := only_category(child, category)))
    return replace(node, children=kept, score=_weighted_mean(kept)) if kept else None


def summarise_rubric(root: RubricNode) -> RubricData:
    """Compute the totals that a record freezes."""
    code_only, leaves = only_category(root, CODE_CATEGORY), root.leaves()
    return {
        "score": None if root.score is None else decimal_text(root.score),
        "code_only": None if code_only is None or code_only.score is None else decimal_text(code_only.score),
        "nodes": sum(1 for _ in root.walk()),
        "leaves": len(leaves),
        "passed": sum(leaf.score == 1 for leaf in leaves),
    }
