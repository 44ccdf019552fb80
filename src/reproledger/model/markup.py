"""Turn the HTML and LaTeX that registers leave in titles and names into plain text.

What only looks like markup stays as it is: `p < .05`, `List<T>`, `R&D` and `$5 or $10`.
"""

import contextlib
import html
import logging
import re
from functools import cache
from html.entities import html5
from typing import Any

from reproledger.limits import MAX_LATEX_CHARS

_ENTITY = re.compile(r"&(?:amp;)*(#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|\w{1,32};)")
_TAG = re.compile(
    r"</?((?:mml|jats):[\w-]+|[abiup]|em|strong|su[bp]|inf|scp?|span|small|tt|code|font|italic|bold|underline"
    r"""|math|m[inos]|mrow|msu[bp]|mtext|mfrac|msqrt)(?:\s+[\w:-]+=(?:"[^"<>]*"|'[^'<>]*'|[^\s<>"']+))*\s*/?>""",
    re.IGNORECASE,
)
_LINE_BREAK = re.compile(r"<br\s*/?>|(?<=</p>)(?=<p)", re.IGNORECASE)
_SCRIPT = re.compile(r"<(?:jats:)?(sup|sub|inf)>([-–−+0-9]+)</(?:jats:)?\1>", re.IGNORECASE)
_EXPONENT = re.compile(r"(?<=[0-9])<(?:jats:)?sup>(?!(?:st|nd|rd|th)<)", re.IGNORECASE)
_FIRST_OF_TWO = re.compile(r"<(?:mml:)?(msup|mfrac)>\s*<((?:mml:)?m(?:[ino]|row))\b.{0,500}?</\2>")
_ROOT = re.compile(r"<(?:mml:)?msqrt>")
_RAISED = str.maketrans("0123456789+-–−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")
_LOWERED = str.maketrans("0123456789+-–−", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋")

# In a bibliography these stand for themselves, whatever LaTeX would make of them.
_MEANT_LITERALLY = re.compile(r"(?<!\\)[%&#]")
_BARE_TILDE = re.compile(r"(?<![\w.,}\\])~")
_SURELY_LATEX = re.compile(r"""\{\\|\\[a-z]+\{|\\[&%]|\\["'`^~]\{?[A-Za-z]|\$[^$\\]*\\[A-Za-z][^$]*\$""")
_STYLE_MACROS = {"em", "it", "bf", "sc", "rm", "sf", "tt", "sl", "relax", "protect"}
# pylatexenc would drop their argument too.
_WRAPPING_MACRO = re.compile(r"\\(?:mbox|texttt|textsf|textup|textmd|textnormal)\b")


def _character(entity: re.Match[str]) -> str:
    # `html.unescape` alone would find `&not` in `&notes;`.
    is_known = entity[1].startswith("#") or entity[1] in html5
    return html.unescape(f"&{entity[1]}") if is_known else entity[0]


def without_html(text: str) -> str:
    """Drop the tags of formatting that come in pairs, and spell out entities."""
    text = _LINE_BREAK.sub(" ", _ENTITY.sub(_character, text))
    # Without its tags, ten to the fifth would read as 105.
    text = _SCRIPT.sub(lambda tag: tag[2].translate(_RAISED if tag[1].lower() == "sup" else _LOWERED), text)
    text = _ROOT.sub(r"√\g<0>", _EXPONENT.sub(r"^\g<0>", text))
    text = _FIRST_OF_TWO.sub(lambda part: part[0] + ("^" if part[1] == "msup" else "/"), text)
    closed = {
        tag[1].lower() for tag in _TAG.finditer(text) if tag[0].startswith("</") or tag[0].endswith("/>")
    }
    return _TAG.sub(lambda tag: "" if tag[1].lower() in closed else tag[0], text)


@cache
def _converter() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text

    logging.getLogger("pylatexenc").setLevel(logging.CRITICAL)
    return LatexNodes2Text()


def without_latex(latex: str) -> str:
    """Turn LaTeX into plain text on one line. Raises ValueError."""
    if re.search(r"[\\$~]|--|``", latex):
        literal = _BARE_TILDE.sub(r"\\textasciitilde{}", _MEANT_LITERALLY.sub(r"\\\g<0>", latex))
        literal = _WRAPPING_MACRO.sub(r"\\textrm", literal)
        try:
            if len(latex) > MAX_LATEX_CHARS:
                raise ValueError
            latex = _converter().latex_to_text(
                literal if latex.count("$") != 1 else re.sub(r"\\?\$", r"\\$", literal)
            )
        except Exception:  # pylatexenc fails in many ways on a macro that lacks its arguments.
            raise ValueError(f"the LaTeX of {latex[:60]!r} cannot be read") from None
    else:
        latex = latex.replace("{", "").replace("}", "")
    return " ".join(latex.split())


def unknown_macros(latex: str) -> list[str]:
    """List the macros that `without_latex` would drop for want of a definition."""
    names = set(re.findall(r"\\([A-Za-z]+)", _WRAPPING_MACRO.sub("", latex))) - _STYLE_MACROS
    return sorted(f"\\{name}" for name in names if _converter().latex_context.get_macro_spec(name) is None)


def plain_title(text: str) -> str:
    """Reduce a title or venue to plain text. LaTeX is read only where it is unmistakable, and nothing is lost."""
    text = without_html(text)
    if len(text) <= MAX_LATEX_CHARS and _SURELY_LATEX.search(text) and not unknown_macros(text):
        with contextlib.suppress(ValueError):
            has_maths = re.search(r"\$[^\d\s]", text)
            return without_latex(re.sub(r"(?<!\S)\$(?=[0-9][^$]*$)" if has_maths else r"\\?\$", r"\\$", text))
    return text
