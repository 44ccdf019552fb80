"""Ledgers of version 1, upgraded to format 2, and what version 1's own programs make of them."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import reproledger

REPOSITORY = Path(__file__).parents[2]
OLD_VERIFIER = REPOSITORY / "tests/fixtures/version-1/verify.py"
AMBER = {"0706.1062", "1810.08473", "1910.01108", "1910.03225", "dehejia-wahba-1999", "liu-2008"}


def exit_code(verifier, *arguments):
    return subprocess.run([sys.executable, "-I", "-S", verifier, *arguments], capture_output=True).returncode


def files(site, pattern):
    return {file.relative_to(site): file.read_bytes() for file in site.glob(pattern)}


@pytest.fixture(scope="module")
def own(tmp_path_factory, command):
    """This repository's ledger as it is built now, and as it is built after an upgrade."""
    root = tmp_path_factory.mktemp("own") / "ledger"
    for folder in ("site_src", "ledger", "reports"):
        shutil.copytree(REPOSITORY / folder, root / folder)
    before = reproledger.build(root, root.parent / "before").out
    command("upgrade", "--root", root)
    command("release", "--root", root)
    return before, reproledger.build(root).out


def test_the_amber_papers_of_this_ledger_have_held_so_far_and_no_bundle_changes(own):
    old, new = (
        {one["id"]: one for one in json.loads((site / "ledger.json").read_bytes())["papers"]} for site in own
    )
    assert {name for name in old if old[name]["outcome"] == "partially_reproduced"} == AMBER
    assert {name: new[name]["outcome"] for name in new} == {
        name: "held_so_far" if name in AMBER else "reproduced" for name in old
    }
    assert new["breiman-2001"]["answer"] == "Yes: 4 of 4 headline claims held."
    assert files(own[0], "bundles/*/*.zip") == files(own[1], "bundles/*/*.zip")
    assert (len(old), exit_code(own[1] / "verify/verify.py", own[1])) == (12, 0)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["reply", "correction"])
def test_a_reply_or_a_correction_changes_each_of_its_badges(own, tmp_path, command, kind):
    root = shutil.copytree(own[1].parent, tmp_path / "ledger")
    for attempt in root.glob("reports/*/*/"):
        command(
            "notice", kind, f"{attempt.parent.name}/{attempt.name}", "--reason", "Made up", "--root", root
        )
    before, after = files(own[1], "badge/*.svg"), files(reproledger.build(root).out, "badge/*.svg")
    assert len(before) >= 12 and [path for path in before if before[path] == after[path]] == []


@pytest.fixture(scope="module")
def upgraded(version_1_ledger, version_1_programs, tmp_path_factory, command):
    """Version 1's ledger of every case, with its templates as overrides and one new attempt, released in format 2."""
    root = shutil.copytree(version_1_ledger, tmp_path_factory.mktemp("upgraded") / "ledger")
    shutil.copytree(version_1_programs / "templates", root / "templates", dirs_exist_ok=True)
    command("upgrade", "--root", root)
    command("new", "attempt", "made-up-anchored/second", "--root", root)
    attempt = root / "reports/made-up-anchored/second/attempt.yaml"
    attempt.write_text("date: 2026-03-09\nby: [{id: checker-a}]\ncode: authors\n")
    key = root.parent / "key.pem"
    command("keygen", key, "--root", root)
    command("release", "--root", root, "--key", key, "--lost-key", "--reason", "The fixture keeps no key")
    return reproledger.build(root).out


@pytest.mark.slow
def test_every_case_of_version_1_keeps_its_bytes_and_its_outcome_and_verifies(version_1_site, upgraded):
    assert files(version_1_site, "*/*/*.zip").items() < files(upgraded, "*/*/*.zip").items()
    old, new = (
        {(paper["id"], one["id"]): one["outcome"] for paper in papers for one in paper["attempts"]}
        for papers in (
            json.loads((site / "ledger.json").read_bytes())["papers"] for site in (version_1_site, upgraded)
        )
    )
    assert old.items() < new.items()
    assert exit_code(upgraded / "verify/verify.py", upgraded) == 0


@pytest.mark.slow
def test_the_old_verifier_never_calls_it_wrong(upgraded):
    bundles, proofs = upgraded / "bundles/made-up-anchored", upgraded / "log/proofs/made-up-anchored"
    assert exit_code(OLD_VERIFIER, upgraded) == 3
    assert [
        exit_code(OLD_VERIFIER, bundles / f"{name}.zip", "--proof", proofs / f"{name}.tlog-proof")
        for name in ("first", "second")
    ] == [0, 3]
