"""Which records are taken for twins. Every paper here is made up."""

import pytest

from reproledger.compiler.twins import find_twins, imprint_of
from reproledger.model.paper import Paper

LONG = "Made-up capacity for counting predicts the growth of imaginary ferns"
AUTHORS = ["Ada Example", "Bo van Test", "Cy Sample"]


def twins(*records, merged_into=None):
    imprints = {}
    for name, fields in zip("abcdefghij", records, strict=False):
        paper = Paper.model_validate({"title": LONG, "authors": AUTHORS, "year": "2030"} | fields)
        imprints[name] = imprint_of(name, paper)
    return find_twins(imprints, merged_into or {})


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"title": LONG.upper() + "."}, {"doi": "10.5555/a"}),
        ({"authors": ["AB Example", "B van Test", "C S_mple"]}, {}),
        ({"authors": ["Example, A.", "Test B", "Sample, C"], "title": "Ferns"}, {"title": "Ferns"}),
        ({"authors": ["Example et al."]}, {}),
        ({"authors": []}, {}),
        ({"arxiv": "3001.00001", "year": "2028"}, {"doi": "10.5555/a"}),
        ({"title": "Odd ferns"}, {"title": "Odd Ferns: A made-up study"}),
        ({"title": "Do ferns count?"}, {"title": "Do ferns count? A made-up study"}),
        ({"title": LONG.replace("capacity", "capability")}, {}),
    ],
)
def test_records_of_one_paper_are_twins(one, other):
    assert twins(one, other) == twins(other, one) == [["a", "b"]]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"title": None}, {"title": None}),
        ({"title": "Editorial", "authors": []}, {"title": "Editorial", "authors": []}),
        ({"title": "Editorial", "year": "2031"}, {"title": "Editorial"}),
        ({"title": "Editorial", "venue": "Ferns"}, {"title": "Editorial", "venue": "Mosses"}),
        ({"title": "Editorial", "doi": "10.5555/a"}, {"title": "Editorial", "doi": "10.5555/b"}),
        ({"title": "Ferns", "authors": ["Ada Example"]}, {"title": "Ferns", "authors": ["Bo Example"]}),
        (
            {"title": "Introduction to the special issue", "authors": []},
            {"title": "Introduction to the special issue"},
        ),
        ({"authors": ["Di Other", "Ada Example"]}, {}),
        ({"year": "2040"}, {}),
        ({"arxiv": "3001.00001"}, {"arxiv": "3001.00002"}),
        ({"distinct_from": ["a", "b"]}, {}),
        ({"title": "Odd ferns"}, {"title": "Odd ferns: A made-up study", "authors": AUTHORS[:2]}),
        ({"title": "Odd ferns: One study"}, {"title": "Odd ferns: Another study"}),
        ({"title": f"{LONG}: Correction to Example et al."}, {}),
        *(
            ({"title": f"{LONG}: {more}"}, {})
            for more in ("Part II", "Experiment 2", "Errata", "A reanalysis")
        ),
        ({"title": f"{LONG} in Austria"}, {"title": f"{LONG} in Australia"}),
        ({"title": f"{LONG} C++"}, {"title": f"{LONG} C#"}),
        ({"authors": ["Ada Example"], "doi": "10.5555/a"}, {"doi": "10.5555/b"}),
        ({"title": f"{LONG} increases"}, {"title": f"{LONG} decreases"}),
        ({"title": f"{LONG} in 20301"}, {"title": f"{LONG} in 20302"}),
    ],
)
def test_different_papers_are_not(one, other):
    assert twins(one, other) == twins(other, one) == []


def test_a_record_that_could_be_either_of_two_papers_has_no_twin():
    assert twins({"title": "Ferns"}, {"title": "Ferns: One study"}, {"title": "Ferns: Another study"}) == []
    assert twins({"authors": []}, {}, {"authors": ["Di Other"]}) == []


def test_a_title_that_many_share_is_common():
    assert twins(*[{}] * 3) == [["a", "b", "c"]]
    assert twins(*[{}] * 7) == []


def test_merged_records_count_as_the_one_that_leads():
    assert twins({}, {}, merged_into={"a": "b"}) == []
    assert twins({}, {"title": "Another title"}, {}, merged_into={"a": "b"}) == [["b", "c"]]
