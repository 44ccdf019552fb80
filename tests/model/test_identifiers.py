import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reproledger.formats.addresses import safe_path
from reproledger.formats.paper_ids import lookup_key, parse_arxiv
from reproledger.model.dates import parse_date
from reproledger.model.identifiers import parse_orcid, slug_fault


@pytest.mark.parametrize(
    ("spelling", "key"),
    [
        (" ARXIV:3001.01230V2 ", "3001.01230"),
        ("https://arxiv.org/pdf/3001.01230v3.pdf", "3001.01230"),
        ("https://doi.org/10.48550/arXiv.3001.01230", "3001.01230"),
        ("arXiv:3001.01230 [cs.LG]", "3001.01230"),
        ("math.ST/3001001v2", "math/3001001"),
        ("https://doi.org/10.5555/DEMO.7", "10.5555/demo.7"),
        ("doi: 10.5555%2Fdemo.7.", "10.5555/demo.7"),
        ("http://dx.doi.org/10.5555/(X)1<2::a>3;4-5", "10.5555/(x)1<2::a>3;4-5"),
        ("My  Alias", "my alias"),
    ],
)
def test_every_usual_spelling_has_one_key(spelling, key):
    assert lookup_key(spelling) == key


def test_an_arxiv_id_that_lost_its_zero_is_refused_by_name():
    with pytest.raises(ValueError, match="dropped a final zero"):
        parse_arxiv("3001.0123")


def test_an_orcid_is_checked():
    assert parse_orcid("https://orcid.org/0000-0002-1825-0097") == "0000-0002-1825-0097"
    with pytest.raises(ValueError, match="check digit"):
        parse_orcid("0000-0002-1825-0098")


@given(st.text(min_size=1, max_size=150) | st.sampled_from(["con", "..", "a.html", "_a", "/a", "a."]))
def test_any_id_gets_a_path_that_could_be_a_papers_own(key):
    assert slug_fault(safe_path(key)) is None
    assert re.fullmatch(r"[a-z0-9._~-]+", safe_path(key))


@given(st.lists(st.text("a_/~5f.", min_size=1, max_size=5), min_size=2, max_size=20, unique=True))
def test_different_ids_get_different_paths(keys):
    assert len({safe_path(key) for key in keys}) == len(keys)


@pytest.mark.parametrize(
    "spelling",
    [
        "2026-03-19",
        "2026/3/19",
        "19.03.2026",
        "3/19/26",
        "19 March 2026",
        "Mar 19th, 2026",
        "19-Mar-26",
        "2026-03-19T15:01:00+02:00",
        "Thu, 19 Mar 2026",
        "20260319",
    ],
)
def test_a_date_in_any_clear_spelling(spelling):
    assert parse_date(spelling) == "2026-03-19"


def test_a_date_keeps_its_precision():
    assert [parse_date(text) for text in ("2024", "2024-3", "March 2024")] == ["2024", "2024-03", "2024-03"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("01/02/2024", "2024-02-01 or 2024-01-02"), ("2026-02-30", "not a date"), ("31-dec", "not a date")],
)
def test_an_unclear_date_is_refused(text, cause):
    with pytest.raises(ValueError, match=cause):
        parse_date(text)
