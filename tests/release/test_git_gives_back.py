"""`release` freezes no file that a fresh clone would lack, or get with other bytes."""

import re

import pytest

from reproledger.release import git_checks
from tests.support.ledgers import PAPER, MadeUpLedger, cli
from tests.support.releases import ATTEMPT, FOLDER, commit, git, sources

CODE = f"{FOLDER}/artifact/fit.py"


@pytest.fixture
def tracked(finished):
    finished.write(CODE, "print(1)\r\n")
    commit(finished)
    return finished


def nested_repository(ledger):
    ledger.write(f"{FOLDER}/artifact/theirs/main.py", "pass")
    git(ledger.root / FOLDER / "artifact/theirs", "init", "-q")


def link(ledger):
    (ledger.root / FOLDER / "artifact/run.py").symlink_to("fit.py")


def link_cloned_as_text(ledger):
    link(ledger)
    commit(ledger)
    git(ledger.root, "config", "core.symlinks", "false")
    (ledger.root / FOLDER / "artifact/run.py").unlink()
    git(ledger.root, "checkout", "--", ".")


def converted_here(ledger):
    ledger.write(".gitattributes", "")
    git(ledger.root, "config", "core.autocrlf", "input")
    ledger.write(f"{FOLDER}/artifact/new.py", "print(2)\r\n")


def edited_unseen(ledger):
    git(ledger.root, "update-index", "--assume-unchanged", CODE)
    ledger.write(CODE, "print(3)\n")


def ignored_table(ledger):
    ledger.write(".gitignore", "*.csv\n")
    ledger.write(f"ledger/papers/{PAPER}/table.csv", "a,b\n")


@pytest.mark.parametrize(
    ("slip", "file"),
    [
        (
            lambda ledger: ledger.write(f"{FOLDER}/artifact/.gitattributes", "* text=auto\n"),
            "artifact/.gitattributes",
        ),
        (lambda ledger: ledger.write(f"{FOLDER}/artifact/.gitattributes", "*.py ident\n"), "artifact/fit.py"),
        (lambda ledger: ledger.write(".gitattributes", "* -text\n*.py filter=lfs\n"), "artifact/fit.py"),
        (nested_repository, "artifact/theirs"),
        (link, "artifact/run.py"),
        (link_cloned_as_text, "artifact/run.py"),
        (converted_here, "artifact/new.py"),
        (edited_unseen, "artifact/fit.py"),
        (lambda ledger: ledger.write(".gitignore", "record.json\n"), "first/record.json"),
        (lambda ledger: ledger.write(".gitignore", "log/\n"), "log/leaves.jsonl"),
        (ignored_table, "table.csv"),
        (
            lambda ledger: ledger.write(
                f"{FOLDER}/figures/a.png", "version https://git-lfs.github.com/spec/v1\n"
            ),
            "a.png",
        ),
    ],
)
def test_it_is_refused_by_name_and_nothing_is_frozen(tracked, slip, file):
    slip(tracked)
    before, ran = sources(tracked), tracked.cli("release", "--json")
    assert any(one["file"].endswith(file) and one["code"].startswith("git-") for one in ran.json["problems"])
    assert (ran.code, sources(tracked)) == (1, before)


def test_a_file_too_large_for_github_needs_the_maintainers_word(tracked, monkeypatch):
    monkeypatch.setattr(git_checks, "MAX_HOSTED_FILE_BYTES", 5)
    assert "GitHub refuses" in tracked.cli("release").err
    tracked.ok("release", "--as-is", ATTEMPT)


def test_what_passes_builds_from_a_clone_that_converts_all_it_may(tmp_path):
    ledger = MadeUpLedger(tmp_path / "repository" / "a ledger")
    git(ledger.root.parent, "init", "-q", "-b", "main")
    ledger.write(".gitattributes", "* text=auto eol=crlf\nreports/** -text\nledger/log/** -text\n")
    ledger.paper()
    ledger.attempt(report="One\r\nTwo\n")
    ledger.write(f"{FOLDER}/artifact/é [1] #2.py", "print(1)\n")
    assert ledger.ok("release").err == ""
    git(ledger.root, "add", "-A")
    git(ledger.root, "commit", "-q", "-m", "Release")
    git(
        tmp_path,
        "clone",
        "-q",
        "-c",
        "core.autocrlf=true",
        "-c",
        "core.symlinks=false",
        "repository",
        "clone",
    )
    assert cli("build", "--root", tmp_path / "clone/a ledger").code == 0


def test_a_release_for_another_address_is_refused(tracked):
    assert (
        "base_url: https://lab.example.org/ours/"
        in tracked.cli("release", "--site", "https://lab.example.org/ours").err
    )
    tracked.ok("release", "--site", "http://Example.org/lab/ledger")


def test_the_remedies_work_as_they_are_worded(tracked, tmp_path):
    tracked.write(".gitattributes", "*.py filter=strip\n")
    tracked.write(f"{FOLDER}/artifact/.gitattributes", "* text=auto\n")
    commit(tracked)
    remedy = tracked.cli("release", "--json").json["problems"][-1]["remedy"]
    *lines, _, last_command = re.findall("`(.+?)`", remedy)
    tracked.write(".gitattributes", "\n".join(["*.py filter=strip", *lines, ""]))
    (tracked.root / FOLDER / "artifact/.gitattributes").unlink()
    git(tracked.root, *last_command.split()[1:])
    git(tracked.root, "add", "--renormalize", ".")
    tracked.ok("release")
    commit(tracked)
    git(tmp_path, "clone", "-q", "-c", "core.autocrlf=true", tracked.root, "clone")
    assert cli("build", "--root", tmp_path / "clone").code == 0
