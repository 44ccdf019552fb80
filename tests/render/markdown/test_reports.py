"""What a report's text becomes, and what is said of whatever it loses."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html

from reproledger.model.report import Piece, Place, Report
from reproledger.render.markdown import render_report

BIBLIOGRAPHY = (
    r"@article{gamma2016, author={G{\"a}mma, C. and Delta, D.}, title={Demo}, year=2016, journal={J}}"
)


def render(text, allows_html=True):
    report = Report((Piece(text, Place("report.md", 1)),), allows_html, (Piece(BIBLIOGRAPHY),))
    return render_report(report, "report", 3, lambda address, _: address if address == "a.png" else None)


def page(text, allows_html=True):
    return html.fragment_fromstring(render(text, allows_html).html, create_parent="div")


def words(text, allows_html=True):
    return " ".join(page(text, allows_html).text_content().split())


def losses(text, allows_html=True):
    return [(loss.place.line, loss.code) for loss in render(text, allows_html).losses]


@pytest.mark.parametrize("allows_html", [False, True])
class TestUnderBothRules:
    @pytest.mark.parametrize(
        ("text", "formulas"),
        [
            (r"about $\sim$5 hours at a rate of 10$^{-3}$", ["∼", "−3"]),
            (r"2$\times$ faster, 91.2$\pm$0.3", ["×", "±"]),
            (r"\(a*b*c\) and $`x^2`$", ["a∗b∗c", "x2"]),
            ("\\[\nE = m c^2\n\\]", ["E=mc2"]),
            ("$$\na = b % was c\n$$ \n\n\\(loss\\)", ["a=b", "loss"]),
            ("```math\ny = x^2\n```", ["y=x2"]),
            ("Thus\n$$\na\n- b\n$$\nholds", ["a−b"]),
            (r"$5 and $10, or 3$ and 4$; see \[1\] and \[n = 3\]", []),
            (r"Of \[n_train = 5\], \[R^2\] and f\(x\) \(see above\), $ 5 to $ 10", []),
            (r"$1 - lr$, $10 ms$, $ p < 0.05 $ and $91.2% \pm 0.3$", ["1−lr", "10ms", "p<0.05", "91.2%±0.3"]),
            ("$$\na\n\n+ b\n$$\n\n\\begin{aligned}\nc \\\\ d\n\\end{aligned}", ["a+b", "cd"]),
        ],
    )
    def test_formulas_are_found_and_prose_is_none(self, allows_html, text, formulas):
        assert [one.text_content() for one in page(text, allows_html).iter("math")] == formulas
        assert losses(text, allows_html) == []

    def test_no_cell_is_pushed_off_a_table(self, allows_html):
        text = "| A | B |\n|-|-|\n| $P(y|x)$ | 0.91 |\n| `a|b` | 0.88 |\n| c | d | 0.77 |"
        assert [row[1].text for row in page(text, allows_html).find(".//tbody")] == [
            "0.91",
            "0.88",
            "d | 0.77",
        ]
        assert losses(text, allows_html) == [(5, "report-changed")]

    @pytest.mark.parametrize(
        ("text", "code"),
        [
            ("![Loss](b.png)", "report-lost"),
            ("[^a]: Nothing refers to this.", "report-lost"),
            ("[Note]: unpublished", "report-lost"),
            (">" * 200 + " deep", "report-lost"),
            ("[costs](#costs)", "report-changed"),
            ("[data](data.csv)", "report-changed"),
            ("![Badge](https://example.org/a.png)", "report-changed"),
            (r"$\unknown{x}$", "report-changed"),
            ("<!-- To do -->", "report-changed"),
            ("```The score was 0.91", "report-changed"),
            ("[@nobody]", "report-changed"),
        ],
    )
    def test_each_loss_has_its_line(self, allows_html, text, code):
        assert losses(f"One\n\n{text}\n", allows_html) == [(3, code)]

    @pytest.mark.parametrize(
        "text",
        [
            "[a]: https://example.org/" + "x" * 15_000 + "\n\n" + "[a] " * 4_000,
            ("|a" * 250 + "|\n" + "|-" * 250 + "|\n" + "x\n" * 250 + "\n") * 6,
        ],
        ids=["one long address", "sparse tables"],
    )
    def test_a_text_that_would_make_a_huge_page_is_shown_as_its_source(self, allows_html, text):
        assert render(text, allows_html).html == f"<pre>{text}</pre>"
        assert losses(text, allows_html) == [(1, "too-large")]


def test_githubs_extensions():
    text = "At https://example.org/data.\n\n- [x] One\n- [ ] Two\n\n> [!WARNING]\n> One seed."
    assert words(text) == "At https://example.org/data. ☑ One ☐ Two Warning One seed."
    assert page(text).xpath("//a/@href") == ["https://example.org/data"]
    assert page(text).find_class("markdown-alert-warning")


def test_safe_html_is_kept_and_comments_are_hidden():
    text = """<!-- | Dummy | 99 | -->

[Set-up](#prep) of <UNK> if x <a and b> y

<img src="a.png" width="400" alt="Loss">

<details>
<summary>Log</summary>

Net<sub>small</sub><br>ran.

</details>

<div id="prep"></div>"""
    assert words(text) == "Set-up of <UNK> if x <a and b> y Log Netsmallran."
    assert len(page(text).xpath("//details/p/sub | //img[@width='400'] | //div[@id='report:prep']")) == 3
    assert losses(text) == [(1, "report-changed")]


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script><style>p {}</style>",
        '<img src="a.png" onerror="alert(1)" srcset="https://example.org/a.png" style="background: url(//example.org)">',
        '<a href=" javascript:alert(1)">a</a><a href="data:text/html,x">b</a><img src="data:image/svg+xml,x">',
        '<iframe src="//example.org"></iframe><link rel="stylesheet" href="//example.org"><base href="//example.org">',
        r'<img src="\\example.org/a.png"><img src=" //example.org/a.png"><picture><source srcset="//example.org">',
        '<svg><image href="//example.org"/></svg><form action="//example.org"><input type="image" src="//example.org">',
        '<span class="verdict held" id="claims">Held</span></div></div></main>',
        '![a](a.png){onclick="alert(1)" style="color: red"}',
    ],
)
def test_no_script_style_or_request_gets_through(text):
    for element in page(text).iterdescendants():
        assert element.tag in ("p", "a", "img", "span", "figure", "figcaption")
        assert set(element.attrib) <= {"src", "alt", "href", "id", "class"}
        assert element.get("src", "a.png") == "a.png" and element.get("class", "missing") == "missing"
        assert not re.match(r"\s*(javascript|data):", element.get("href", ""))
        assert element.get("id", "report:").startswith("report:")


@pytest.mark.parametrize(
    "text",
    ["run.py <input> --label <label>", "The <s> token starts it", "Runtime: ~ 5 hours", "Results {n=3}"],
)
def test_what_only_looks_like_markup_stays(text):
    assert words(text.replace(": ", ":\n")) == words(f"## {text}") == text


@pytest.mark.parametrize(
    "text", ['<div style="display: none">99</div>', "<p hidden>99</p>", "::: {.content-hidden}\n99\n:::"]
)
def test_what_its_author_hid_stays_hidden(text):
    assert [one.text_content().strip() for one in page(text).xpath("//*[@hidden]")] == ["99"]
    assert losses(text) == [(1, "report-changed")]


def test_old_html_keeps_its_meaning():
    text = '<table border><tr><td>0.9</td><td style="text-decoration: line-through">1</td></tr></table>'
    assert [(cell.text, cell.get("class")) for cell in page(text).iter("td")] == [
        ("0.9", None),
        ("1", "struck"),
    ]


def test_a_reference_gives_the_number_that_the_caption_has():
    text = "@fig-a, @fig-b\n\n![](a.png){#fig-a}\n\n![**Fig. 7.** Sizes](a.png){#fig-b}"
    assert words(text) == "Figure 1, Figure 7 Figure 1 Fig. 7. Sizes"
    assert words("![Figure 2 of the paper](a.png){#fig-a}") == "Figure 1: Figure 2 of the paper"


def test_captions_labels_and_citations():
    text = """## Scope {#sec-scope}

@gamma2016 saw it [see @gamma2016, p. 12]: @fig-a, @tbl-a, @eq-a, @sec-scope. Write to a@example.org or @someone.

![Sizes](a.png){#fig-a width=60%}

| A |
|---|
| 1 |

: Scores {#tbl-a}

$$ x $$ {#eq-a}
"""
    assert words(text).startswith(
        "Scope Gämma and Delta (2016) saw it (see Gämma and Delta, 2016, p. 12): Figure 1, Table 1, Equation (1), Scope. "
        "Write to a@example.org or @someone. Figure 1: Sizes Table 1: Scores A 1 "
    )
    assert words(text).endswith("Gämma, C. and Delta, D. (2016) “Demo”, J.")
    assert page(text).xpath("//figure/img/@class") == ["width-6"] and losses(text) == []


MARKUP = r"""
$ $$ \( \) \[ \] ` ``` * _ | - # > [ ] ( ) ![ ]( [^ ]: ^[ { } {# {. <!-- --> < > </ <div> </div> <table> </table> <td>
<details> <script> </script> <svg> </svg> <iframe> <select> <title> <textarea> <p @ [@ ::: : = & ~~ --- \ "
""".split()  # noqa: SIM905
PARTS = st.sampled_from([*MARKUP, *["\n", "\n\n", " ", "\n|-|-|\n", "    "] * 4, *[None] * 30])


@settings(max_examples=400)
@given(st.lists(PARTS, max_size=25), st.booleans())
def test_every_word_is_on_the_page_or_in_a_warning(parts, allows_html):
    """A hidden comment has a warning of its own. An address, a label or a language is on the page as an attribute."""
    text = "".join(part or f"word{chr(97 + index)}x" for index, part in enumerate(parts))
    rendered = render(text, allows_html)
    found = re.sub("</?m[a-z]+[^<>]*>", "", rendered.html) + " ".join(
        loss.message for loss in rendered.losses
    )
    assert [word for word in re.findall("word.x", text) if word not in found] == []
