import json
import subprocess
from xml.etree import ElementTree

import pytest

from reproledger.rules.v1.badge import BadgeText, badge_svg
from reproledger.rules.v1.labels import OUTCOME_TERMS, QUALIFIER_TERMS
from tests.support.ledgers import PAPER
from tests.support.outside import node_module

SVG = "{http://www.w3.org/2000/svg}"
SHIELDS_WIDTHS = """
import {makeBadge} from 'badge-maker';
import {readFileSync} from 'node:fs';
const widthOf = ([label, message]) => Number(makeBadge({label, message}).match(/width="([0-9.]+)"/)[1]);
console.log(JSON.stringify(JSON.parse(readFileSync(0)).map(widthOf)));
"""


@pytest.mark.outside
def test_every_badge_is_as_wide_as_that_of_shields():
    texts = [
        BadgeText(label, f"{outcome.label.lower()}{counts}, {qualifier.label}", "66707a")
        for label, counts in (
            ("reproduction", " (7/128 held)"),
            ("replication", " (imported)"),
            ("reproduction", ""),
        )
        for outcome in OUTCOME_TERMS.values()
        for qualifier in QUALIFIER_TERMS.values()
    ]
    command, folder = (
        ["node", "--input-type=module", "-e", SHIELDS_WIDTHS],
        node_module("badge-maker").parents[1],
    )
    theirs = json.loads(subprocess.check_output(command, input=json.dumps(texts), cwd=folder, text=True))
    ours = [int(ElementTree.fromstring(badge_svg(text)).get("width")) for text in texts]
    assert max(abs(a - b) for a, b in zip(ours, theirs, strict=True)) <= 2


def test_a_badge_gives_its_weightiest_qualifier_to_eyes_and_to_screen_readers(varied):
    message = "reproduced (1/1 held), broad bound"
    endpoint = {"schemaVersion": 1, "label": "reproduction", "message": message, "color": "62761b"}
    assert varied.json(f"badge/{PAPER}.json") == endpoint
    svg = ElementTree.fromstring(varied.text(f"badge/{PAPER}.svg"))
    assert (svg.get("role"), svg.findtext(f"{SVG}title")) == ("img", f"reproduction: {message}")
    assert [text.text for text in svg.iter(f"{SVG}text")] == ["reproduction", message]


def test_a_badge_says_withdrawn_mixed_and_imported(varied):
    messages = [varied.json(f"badge/{paper}.json")["message"] for paper in ("gone", "torn", "undated")]
    assert [message.partition(",")[0] for message in messages] == [
        "withdrawn",
        "mixed",
        "reproduced (imported)",
    ]


def test_a_badge_is_found_by_every_id_and_is_listed_in_the_manifest(varied):
    listed = {file["path"] for file in varied.json("release.json")["files"]}
    for path in ("badge/10.5555_demo.7.svg", "badge/10.5555_demo.7.json", "badge/demo~20seven.svg"):
        assert varied.text(path) == varied.text(f"badge/{PAPER}.{path.rpartition('.')[2]}")
        assert path in listed


def test_no_two_badges_differ_only_in_case(ledger):
    ledger.paper("Gamma2030", aliases=["gamma2030"])
    ledger.attempt(paper="Gamma2030")
    assert [file.name for file in ledger.build().glob("badge/*.svg")] == ["Gamma2030.svg"]
