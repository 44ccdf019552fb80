"""A ledger released in format 1, whose private keys are gone. If a test here fails, mend the code, never the fixture."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest

import reproledger

FIXTURE = Path(__file__).parents[1] / "fixtures/format-1"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The built site, inside a copy of the ledger folder."""
    root = shutil.copytree(FIXTURE, tmp_path_factory.mktemp("format-1") / "ledger")
    return reproledger.build(root).out


def inputs(root):
    files = (file for file in root.rglob("*") if file.is_file())
    made = (".reproledger", "public")
    return {file: file.read_bytes() for file in files if file.relative_to(root).parts[0] not in made}


def test_its_bundles_tiles_and_proofs_keep_their_addresses_and_bytes(site):
    pinned = {line[66:]: line[:64] for line in (FIXTURE / "published.sha256").read_text().splitlines()}
    assert sum(path.endswith(".zip") for path in pinned) == 7
    assert {path: hashlib.sha256((site / path).read_bytes()).hexdigest() for path in pinned} == pinned


def test_its_verdicts_stand(site):
    found = {
        paper["id"].removeprefix("made-up-"): (
            paper["outcome"],
            paper["assurance"],
            paper["qualifiers"][0]["code"] if paper["qualifiers"] else None,
        )
        for paper in json.loads((site / "ledger.json").read_bytes())["papers"]
    }
    assert found == {
        "corrected": ("reproduced", "reported", "corrected"),
        "imported": ("reproduced", "external", None),
        "logged": ("reproduced", "anchored", "no_expert_review"),
        "redacted": ("reproduced", "anchored", "evidence_redacted"),
        "typed": ("reproduced", "reported", "broad_bound"),
        "withdrawn": ("withdrawn", None, "finding_set_aside"),
    }


def test_it_verifies_from_its_first_key_and_first_checkpoint(site, command):
    trust = ("--key", FIXTURE / "first-key.txt", "--tsa-roots", FIXTURE / "site_src/tsa-roots.pem")
    command("verify", site, *trust, "--since", FIXTURE / "ledger/log/checkpoints/2")


def test_it_has_no_problem_and_nothing_left_to_release(site, command):
    root = site.parent
    before, ran = inputs(root), command("release", "--dry-run", "--root", root)
    assert (ran.stdout, ran.stderr, inputs(root)) == ("Nothing to release.\n", "", before)
