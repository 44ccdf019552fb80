import html

from hypothesis import given
from hypothesis import strategies as st

from reproledger.model.markdown_text import literal, literal_paragraph, placeholders, sparing_literal
from reproledger.render.markdown import phrase, prose

PIECES = [*"\\`*_[]()<>|$&~#!{}-+=.^ a1\n", "&amp;", "{{ a.observed }}", "1. ", "[a](b)"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


def shown(markup):
    assert "<" not in markup
    return html.unescape(str(markup)).split()


@given(TEXTS)
def test_text_within_a_line_is_shown_as_typed(text):
    assert shown(phrase(literal(text))) == text.split()


@given(TEXTS)
def test_a_paragraph_opens_no_block_and_holds_no_live_value(text):
    written = literal_paragraph(f"{text} end")
    assert shown(str(prose(written)).removeprefix("<p>").removesuffix("</p>\n")) == [*text.split(), "end"]
    assert list(placeholders(written)) == []


def test_text_for_agents_keeps_harmless_punctuation():
    assert sparing_literal("top_1 > 5% | Q&A *[x]*") == r"top_1 > 5% | Q&A \*&#91;x&#93;\*"
