"""Files as people save them give the clean file's result."""

import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reproledger.folder.yaml_text import dump_yaml, parse_yaml
from tests.support.ledgers import PAPER, start_cli
from tests.support.releases import release

PAPER_FILE = f"ledger/papers/{PAPER}.yaml"
CLEAN = f"""\
title: Über “made-up” things
arxiv: {PAPER}
claims:
  - id: error
    headline: true
    published: 0.50
    check: {{kind: point, rel: 5%}}
"""
SAVED = {
    "bom": CLEAN.encode("utf-8-sig"),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "utf-16": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "cp1252": CLEAN.encode("cp1252"),
    "decomposed": CLEAN.replace("Ü", "U\u0308").encode(),
    "Yes": CLEAN.replace("true", "Yes").encode(),
    "TRUE": CLEAN.replace("true", "TRUE").encode(),
    "non-breaking spaces": CLEAN.replace(" ", "\u00a0").encode(),
    "capital keyword": CLEAN.replace("point", "Point").encode(),
    "document marks": f"---\n{CLEAN}...\n".encode(),
    "empty keys": f"{CLEAN}doi:\nauthors:\n".encode(),
}


@pytest.fixture
def clean(ledger):
    ledger.write(PAPER_FILE, CLEAN)
    ledger.attempt()
    entry = ledger.entry()
    assert (entry["title"], entry["arxiv"], entry["claims"][0]["published_text"]) == (
        "Über “made-up” things",
        PAPER,
        "0.50",
    )
    return entry


def test_every_way_of_saving(ledger, clean):
    for way, content in SAVED.items():
        ledger.write(PAPER_FILE, content)
        assert ledger.entry() == clean, way


def test_the_short_suffix_and_litter(ledger, clean):
    folder = f"reports/{PAPER}/first"
    bundle = (ledger.public / f"bundles/{PAPER}/first.zip").read_bytes()
    for file in (PAPER_FILE, f"{folder}/attempt.yaml", "site_src/site.yaml"):
        (ledger.root / file).rename((ledger.root / file).with_suffix(".yml"))
    for place in (
        "ledger/papers",
        "reports",
        f"reports/{PAPER}",
        folder,
        f"{folder}/artifact",
        "site_src/pages",
    ):
        for name in (
            ".DS_Store",
            "Thumbs.db",
            "._x.yaml",
            "x.yaml~",
            ".x.yaml.swp",
            "~$x.md",
            "__pycache__/x.pyc",
        ):
            ledger.write(f"{place}/{name}", b"\x00\x01")
    assert ledger.problems() == []
    assert ledger.entry() == clean
    assert (ledger.public / f"bundles/{PAPER}/first.zip").read_bytes() == bundle


texts = st.text(max_size=12) | st.sampled_from(
    ["null", "~", "0.50", "1e3", "-", "no", "2026-03-09", "a: b", "1:30"]
)


@given(
    st.recursive(
        texts,
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
        max_leaves=8,
    )
)
def test_what_is_written_reads_back_as_the_same_texts(value):
    assert parse_yaml(dump_yaml({"key": value}), "made-up.yaml") == {"key": value}


def test_an_empty_report_is_read_without_a_word(ledger):
    ledger.site(format="2")
    ledger.paper()
    ledger.attempt(report="")
    check = start_cli("check", "--root", ledger.root, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    assert (check.communicate()[1], check.returncode) == (b"", 0)


def test_a_file_is_not_rewritten_if_some_of_its_bytes_would_be_lost(ledger):
    file = ledger.paper()
    ledger.attempt()
    release(ledger)
    damaged = file.read_bytes() + "# “Müller” in UTF-8, then cp1252: ".encode() + b"caf\xe9\n"
    file.write_bytes(damaged)
    change = ("--claim", "error", "--field", "where", "--new", "Table 3")
    ran = ledger.cli("notice", "correction", f"{PAPER}/first", "--reason", "A made-up slip", *change)
    assert (ran.code, file.read_bytes()) == (1, damaged)
    assert f"{PAPER}.yaml:1: this is not wholly in UTF-8" in ran.err
