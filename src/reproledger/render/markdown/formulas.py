"""Find formulas, in each of the usual ways to delimit them, and never in prose about money."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

_LONGEST = 100_000
_MOST_LINES = 200
_NAMES = "equation|align|alignat|aligned|gather|gathered|multline|eqnarray|split|cases|array|[pbvBV]?matrix"
_ENVIRONMENT = rf"\\begin\{{(?P<name>(?:{_NAMES})\*?)\}}"
_BLOCK_OPENING = re.compile(rf"\$\$|\\\[|{_ENVIRONMENT}")
_LABEL = r"(?:\s*\{#(?P<label>[\w:.-]+)\})?"
_NO_DOLLAR = r"(?:[^$\\]|\\.)"
_INLINE = re.compile(
    rf"\$`(?P<ticked>[^`]+)`\$|\$\$(?P<displayed>{_NO_DOLLAR}+(?:\${_NO_DOLLAR}+)*?)\$\${_LABEL}|\$(?P<dollars>{_NO_DOLLAR}+)\$"
    r"|\\\((?P<round>(?:[^\\]|\\[^()])+)\\\)|\\\[(?P<square>(?:[^\\]|\\[^\[\]])+)\\\]",
    re.DOTALL,
)
# An escaped underscore is how text is kept from being emphasis.
_TEX = re.compile(r"\\[A-Za-z%]|\^|(?<!\\)_|\{")
_WORD = re.compile(r"[^\W\d_]{2,}")
_TWO_WORDS = re.compile(r"\b[^\W\d_]{2,},?\s+[^\W\d_]{2,}|[0-9],?\s+[^\W\d_]{2,}\s+[0-9]")


def _is_between_dollars(latex: str, before: str, after: str) -> bool:
    """`$5 and $10` is no formula, while `2$\\times$3` and `$ p < 0.05 $` are."""
    spaces = latex[0].isspace() + latex[-1].isspace()
    if "`" in latex or spaces == 1 or not latex.strip():
        return False
    if _TEX.search(latex):
        return True
    if before.isdigit() or after.isdigit():
        return False
    return (
        any(map(str.isalpha, latex)) and not _WORD.search(latex) if spaces else not _TWO_WORDS.search(latex)
    )


def _is_between_round_brackets(latex: str, before: str) -> bool:
    """Escaped brackets, as in `f\\(x\\)` or `\\(see above\\)`, are no formula."""
    is_prose = before.isalpha() or _TWO_WORDS.search(latex)
    return bool(_TEX.search(latex)) or not is_prose


def _is_between_square_brackets(latex: str, stands_alone: bool) -> bool:
    """Pandoc escapes every bracket, so a sentence's `\\[1\\]` or `\\[R^2 = 0.3\\]` is no formula."""
    if stands_alone or latex[0].isspace():
        return bool(_TEX.search(latex)) or "=" in latex
    return bool(re.search(r"\\[A-Za-z]", latex))


def _inline_formula(state: StateInline, silent: bool) -> bool:
    start = state.pos
    found = (
        _INLINE.match(state.src, start, min(state.posMax, start + _LONGEST))
        if state.src[start] in "$\\"
        else None
    )
    if found is None:
        return False
    kind = next(name for name, text in found.groupdict().items() if text)
    before, after = state.src[start - 1 : start], state.src[found.end() : found.end() + 1]
    if (
        (kind == "dollars" and not _is_between_dollars(found[kind], before, after))
        or (kind == "round" and not _is_between_round_brackets(found[kind], before))
        or (kind == "square" and not _is_between_square_brackets(found[kind], stands_alone=False))
    ):
        return False
    if not silent:
        token = state.push("formula", "", 0)
        token.content = found[kind]
        token.meta = {"displayed": kind in ("displayed", "square"), "label": found["label"]}
    state.pos = found.end()
    return True


def _displayed_formula(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """Its lines are taken before any other rule sees them, or `- x` and `=` in it would be a list and a heading."""
    start = state.bMarks[first] + state.tShift[first]
    if state.is_code_block(first) or (opening := _BLOCK_OPENING.match(state.src, start)) is None:
        return False
    closing = f"\\end{{{opening['name']}}}" if opening["name"] else {"$$": "$$", "\\[": "\\]"}[opening[0]]
    # Jupyter allows empty lines in a formula. A `$$` right under text may be the end of one.
    stands_apart = (first == 0 or state.isEmpty(first - 1)) and opening.end() == state.eMarks[first]
    for line in range(first, min(end, first + _MOST_LINES)):
        if state.isEmpty(line) and not stands_apart:
            return False
        if state.src.find(closing, max(state.bMarks[line], opening.end()), state.eMarks[line]) >= 0:
            break
    else:
        return False
    text = state.getLines(first, line + 1, state.sCount[first], False).strip().removeprefix(opening[0])
    latex, _, rest = text.partition(closing)
    label = re.fullmatch(_LABEL, rest)
    if label is None or (
        closing == "\\]" and line == first and not _is_between_square_brackets(latex, stands_alone=True)
    ):
        return False
    if not silent:
        token = state.push("formula", "", 0)
        token.content = f"{opening[0]}{latex}{closing}" if opening["name"] else latex
        token.map, token.meta = [first, line + 1], {"displayed": True, "label": label["label"]}
        state.line = line + 1
    return True


def formulas_plugin(parser: MarkdownIt) -> None:
    """Make a parser give each formula a token of the type `formula`."""
    parser.inline.ruler.before("escape", "formula", _inline_formula)
    parser.block.ruler.before("table", "formula", _displayed_formula, {"alt": ["paragraph", "reference"]})
