"""LaTeX to MathML at build time. A formula that cannot be converted is shown as it was typed."""

import re
from collections.abc import Callable, Sequence
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.common.utils import escapeHtml
from markdown_it.token import Token
from markdown_it.utils import EnvType
from math_core import LatexError, LatexToMathML

from reproledger.limits import MAX_FORMULA_CHARS

# The content security policy forbids the converter's inline styles, so they become classes or attributes.
_CLASSES = {
    "text-align:left": "m-left",
    "text-align:right": "m-right",
    "padding-left:0": "m-flush-left",
    "padding-right:0": "m-flush-right",
    "padding-left:1em": "m-indent",
    "width:50%": "m-half",
    "width:100%": "m-full",
}
_BORDER = re.compile(r"border-(top|right|bottom|left):")
_ATTRIBUTES = {"color": "mathcolor", "font-size": "mathsize"}
_STYLED_TAG = re.compile(r'(<\w+[^<>]*?) style="([^"]*)"')
# Equation labels would be ids of the author's choosing.
_LABEL = re.compile(r' id="[^"<>]*"(?=[^<>]*>)|</?a(?: [^<>]*)?>')
_TABLE_LEVEL = re.compile(r'(<mtable[^<>]*?) scriptlevel="0"')
_FITS_A_PHONE = 40


def _converter() -> LatexToMathML:
    # Macros could nest a short formula deeply enough to overflow the converter's stack.
    return LatexToMathML(max_expansions=0, fancy_error=False)


_shared_converter = cache(_converter)


def _without_style(tag: re.Match[str]) -> str:
    classes, attributes = [], ""
    for declaration in tag[2].replace(" ", "").split(";"):
        name, _, value = declaration.partition(":")
        if declaration in _CLASSES:
            classes.append(_CLASSES[declaration])
        elif border := _BORDER.match(declaration):
            classes.append(f"m-rule-{border[1]}")
        elif name in _ATTRIBUTES:
            attributes += f' {_ATTRIBUTES[name]}="{value}"'
    return tag[1] + attributes + (f' class="{" ".join(classes)}"' if classes else "")


def _mathml(latex: str, convert: Callable[..., str], display: bool) -> str:
    try:
        mathml = convert(latex, displaystyle=display) if len(latex) <= MAX_FORMULA_CHARS else None
    except LatexError:
        mathml = None
    if mathml is None:
        return f'<code title="This formula could not be typeset">{escapeHtml(latex)}</code>'
    # HTML validators refuse this on a table, where it matters only inside a subscript or a fraction.
    mathml = _TABLE_LEVEL.sub(r"\1", mathml) if "<mtable" in mathml else mathml
    if ' style="' in mathml:
        mathml = _STYLED_TAG.sub(_without_style, mathml)
    return _LABEL.sub("", mathml) if ' id="' in mathml or "<a " in mathml else mathml


def _inline(_: object, tokens: Sequence[Token], index: int, options: object, env: EnvType) -> str:
    latex = tokens[index].content
    mathml = _mathml(latex.strip(), _shared_converter().convert_with_local_state, display=False)
    # MathML does not wrap, and a long formula must not widen the page.
    return (
        mathml if len(latex) <= _FITS_A_PHONE else f'<span class="long-formula" tabindex="0">{mathml}</span>'
    )


def _displayed(_: object, tokens: Sequence[Token], index: int, options: object, env: EnvType) -> str:
    if "equations" not in env:  # One converter for each text numbers its equations from 1.
        env["equations"] = _converter()
    token = tokens[index]
    mathml = _mathml(token.content.strip(), env["equations"].convert_with_global_state, display=True)
    tag = "div" if token.block else "span"
    return f'<{tag} class="formula" tabindex="0">{mathml}</{tag}>'


def maths_plugin(parser: MarkdownIt) -> None:
    """Make a parser typeset its formulas."""
    parser.add_render_rule("math_inline", _inline)
    parser.add_render_rule("math_inline_double", _displayed)
    parser.add_render_rule("math_block", _displayed)
