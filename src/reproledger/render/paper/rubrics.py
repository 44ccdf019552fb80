"""A rubric for readers: scores by category, where the points were lost, and the tree."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from typing import NamedTuple

from markupsafe import Markup

from reproledger.model.audit import Agreement, rubric_agreement
from reproledger.model.fields import printable
from reproledger.render.markdown import no_files, phrase
from reproledger.rules.v1.rubric import CODE_CATEGORY, RubricNode, only_category

_MOST_BRANCHES = 12
_EXPLANATION_CHARS = 500
_FORMULA = re.compile(
    r"(\$\$[^$]{1,999}\$\$|\$(?! )[^$]{1,999}(?<! )\$(?![0-9])|\\\([^$]{1,999}?\\\)|\\\[[^$]{1,999}?\\\])"
)


def percent(share: Fraction | None) -> str:
    """Write a share in per cent, never rounded so that it looks perfect or nil."""
    if share is None:
        return "not defined"
    if share in (0, 1):
        return f"{share * 100}%"
    hundredths = float(share) * 100
    return "<0.1%" if hundredths < 0.05 else f"{min(hundredths, 99.9):.1f}%"


def with_formulas(text: str, most_chars: int | None = None) -> Markup:
    """Typeset the LaTeX in a requirement, and leave the rest as text. A formula is never cut."""
    shown, room = Markup(), most_chars or len(text)
    for index, piece in enumerate(_FORMULA.split(text)):
        if piece and room <= 0:
            return shown + "…"
        if index % 2:
            shown += phrase(
                f"${piece.strip('$').strip() if piece[0] == '$' else piece[2:-2].strip()}$", no_files
            )
        elif len(piece) > room:
            return shown + f"{piece[:room]}…"
        else:
            shown += piece
        room -= len(piece)
    return shown


@dataclass(slots=True)
class NodeView:
    """One requirement of a rubric, with those under it."""

    number: int
    text: str
    node: RubricNode
    share: Fraction
    """Of the whole rubric's points."""
    children: list["NodeView"]
    reference_differs: bool

    @property
    def lost(self) -> Fraction:
        return self.share * (1 - (self.node.score or 0))

    @property
    def tag(self) -> tuple[str, str]:
        """A class and a text."""
        score = self.node.score
        if not self.node.valid:
            return "untested", "No valid grade"
        if score in (0, 1) and not self.children:
            return ("held", "Pass") if score else ("missed", "Fail")
        return "held" if score == 1 else "caution" if score else "missed", percent(score)

    @property
    def explanation(self) -> str:
        text = printable(self.node.explanation or "")
        return text if len(text) <= _EXPLANATION_CHARS else f"{text[:_EXPLANATION_CHARS]} …"


class Category(NamedTuple):
    """The score of all the leaves in one category."""

    name: str
    score: Fraction | None
    passed: int
    leaves: int


class Bar(NamedTuple):
    """The points earned and lost in one branch, in hundredths of the longest bar."""

    branch: NodeView
    earned: float
    lost: float


class RubricView(NamedTuple):
    """All that an attempt's page shows of its rubric."""

    root: NodeView
    categories: list[Category]
    code_only: Fraction | None
    bars: list[Bar]
    agreement: Agreement | None


def _node_view(node: RubricNode, share: Fraction, numbers: Iterator[int], differing: set[str]) -> NodeView:
    number, total = next(numbers), sum(child.weight for child in node.children)
    children = [
        _node_view(child, share * child.weight / (total or 1), numbers, differing) for child in node.children
    ]
    return NodeView(
        number, printable(node.requirements or node.id), node, share, children, node.id in differing
    )


def _categories(root: RubricNode) -> Iterator[Category]:
    for name in sorted({leaf.category for leaf in root.leaves() if leaf.category}):
        if tree := only_category(root, name):
            leaves = tree.leaves()
            yield Category(printable(name), tree.score, sum(leaf.score == 1 for leaf in leaves), len(leaves))


def _bars(root: NodeView) -> list[Bar]:
    """Branches that together make up the rubric. Partly earned ones are split, the worst first, while there is room."""
    branches = root.children or [root]
    while splittable := [
        branch
        for branch in branches
        if 0 < branch.lost < branch.share and 0 < len(branch.children) <= _MOST_BRANCHES + 1 - len(branches)
    ]:
        worst = max(splittable, key=lambda branch: branch.lost)
        branches = [branch for branch in branches if branch is not worst] + worst.children
    longest = max(branch.share for branch in branches) or 1
    return [
        Bar(
            branch,
            *(round(float(part / longest) * 100, 1) for part in (branch.share - branch.lost, branch.lost)),
        )
        for branch in sorted(branches, key=lambda branch: (-branch.lost, branch.number))
    ]


def rubric_view(root: RubricNode, reference: RubricNode | None) -> RubricView:
    """Prepare a graded rubric for its page, and compare it with the reference grading if there is one."""
    passed = {leaf.id: leaf.score == 1 for leaf in reference.leaves()} if reference else {}
    differing = {leaf.id for leaf in root.leaves() if passed and passed[leaf.id] != (leaf.score == 1)}
    tree = _node_view(root, Fraction(1), count(1), differing)
    categories = list(_categories(root))
    return RubricView(
        root=tree,
        categories=categories,
        code_only=next((item.score for item in categories if item.name == CODE_CATEGORY), None),
        bars=_bars(tree) if root.score is not None and root.score < 1 else [],
        agreement=rubric_agreement(root, reference) if reference else None,
    )
