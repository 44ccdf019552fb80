import json
import zipfile

import pytest

from reproledger.folder.yaml_edits import set_yaml_value
from tests.support.ledgers import PAPER, MadeUpLedger, claim, cli
from tests.support.logs import MadeUpLog
from tests.support.releases import ATTEMPT, FOLDER, commit, errors, git, notice, release, sources

REPORT, PAPER_FILE = f"{FOLDER}/report.md", f"ledger/papers/{PAPER}.yaml"
PUBLISHED = ("--claim", "error", "--field", "published")


def bundles(ledger):
    return {file.name: file.read_bytes() for file in (ledger.build() / "bundles" / PAPER).glob("*.zip")}


def record(ledger):
    return json.loads((ledger.root / FOLDER / "record.json").read_bytes())


def test_after_two_corrections_a_fresh_clone_rebuilds_every_revision_byte_for_byte(ledger, tmp_path):
    ledger.paper()
    MadeUpLog(ledger).seal().run().finish("The first wording,\r\nwith Windows line ends.\r\n")
    release(ledger)
    first = bundles(ledger)
    notice(ledger, "correction")
    ledger.edit(REPORT, "first", "second")
    release(ledger)
    notice(ledger, "correction", *PUBLISHED, "--new", "0.90")
    release(ledger)
    commit(ledger)
    git(tmp_path, "-c", "core.autocrlf=true", "clone", "-q", "--depth=1", ledger.root.as_uri(), "clone")
    rebuilt = bundles(MadeUpLedger(tmp_path / "clone"))
    assert sorted(rebuilt) == ["first.r2.zip", "first.r3.zip", "first.zip"]
    assert rebuilt["first.zip"] == first["first.zip"]
    assert rebuilt == bundles(ledger)
    assert cli("verify", tmp_path / "clone/public").code == 0


def test_a_corrected_value_is_judged_again_and_the_paper_keeps_in_step(released):
    released.edit(PAPER_FILE, "published: 0.50", "published: 0.50  # from the table")
    added = notice(released, "correction", *PUBLISHED, "--new", "0.90", "--json").json["notice"]
    assert (added["old"], added["new"]) == ("0.50", "0.90")
    assert b"published: 0.90  # from the table" in sources(released)[PAPER_FILE]
    release(released)
    assert (record(released)["revision"], record(released)["judgement"]["outcome"]) == (
        2,
        "could_not_reproduce",
    )
    assert (
        json.loads(sources(released)[f"{FOLDER}/revisions/1/record.json"])["judgement"]["outcome"]
        == "reproduced"
    )
    assert released.problems() == []


def test_a_value_that_was_edited_first_needs_no_new_and_corrections_can_follow_each_other(released):
    released.edit(f"{FOLDER}/attempt.yaml", "0.51", "0.77")
    notice(released, "correction", "--claim", "error", "--field", "observed")
    notice(released, "correction", "--claim", "error", "--field", "observed", "--new", "0.49")
    release(released)
    assert [(one["old"], one["new"]) for one in record(released)["corrections"]] == [
        ("0.51", "0.77"),
        ("0.77", "0.49"),
    ]
    assert b"error: 0.49" in sources(released)[f"{FOLDER}/attempt.yaml"]


@pytest.mark.parametrize("keep", [commit, MadeUpLedger.build])
def test_a_report_that_was_edited_first_is_recovered_by_its_digest(released, keep):
    keep(released)
    released.write(REPORT, "The second wording.\n")
    if keep is commit:
        commit(released)
    notice(released, "correction")
    assert sources(released)[f"{FOLDER}/revisions/1/report.md"] == b"The first wording.\n"
    assert released.problems() == []


def test_a_report_that_cannot_be_recovered_stops_the_correction(released):
    released.write(REPORT, "The second wording.\n")
    before, ran = sources(released), released.cli("notice", "correction", ATTEMPT, "--reason", "x")
    assert (ran.code, "Take it from the published bundle" in ran.err, sources(released)) == (1, True, before)


def test_a_late_audit_makes_a_new_revision(released):
    released.write(
        f"{FOLDER}/audit.yaml", {"auditor": {"id": "auditor-b"}, "score": "1", "execution_verified": "false"}
    )
    assert "notice correction" in errors(released)[0]["remedy"]
    notice(released, "correction")
    release(released)
    assert record(released)["judgement"]["outcome"] == "not_verified"
    released.build()
    with zipfile.ZipFile(released.public / f"bundles/{ATTEMPT}.zip") as first:
        assert "audit.yaml" not in first.namelist()


def test_one_correction_does_not_excuse_later_edits_or_the_loss_of_the_old_report(released):
    notice(released, "correction")
    assert "changes nothing yet" in released.cli("check").err
    released.edit(REPORT, "first", "second")
    release(released)
    released.edit(REPORT, "second", "third")
    assert [one["file"] for one in errors(released)] == [REPORT]
    released.edit(REPORT, "third", "second")
    (released.root / FOLDER / "revisions/1/report.md").unlink()
    assert [one["file"] for one in errors(released)] == [f"{FOLDER}/revisions/1/report.md"]


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (("--claim", "eror", "--field", "published", "--new", "1"), "Did you mean `error`"),
        (("--claim", "error", "--field", "check", "--new", "1"), "superseding attempt"),
        (("--claim", "error", "--field", "source", "--new", "tertiary"), "primary or secondary"),
        ((*PUBLISHED, "--new", "about a half"), "about a half"),
        ((*PUBLISHED, "--new", "0.50"), "already has"),
        ((*PUBLISHED, "--new", "0.6", "--old", "0.4"), "the record has '0.50'"),
        (("--new", "0.6"), "--claim and --field"),
    ],
)
def test_a_wrong_correction_changes_nothing(released, options, complaint):
    before, ran = sources(released), released.cli("notice", "correction", ATTEMPT, "--reason", "x", *options)
    assert (ran.code in (1, 2), complaint in ran.err, sources(released)) == (True, True, before), ran.err


def test_a_logged_value_and_an_unreleased_attempt_cannot_be_corrected(ledger):
    ledger.paper()
    MadeUpLog(ledger).seal().run().finish()
    command = (
        "notice",
        "correction",
        ATTEMPT,
        "--reason",
        "x",
        "--claim",
        "error",
        "--field",
        "observed",
        "--new",
        "0.5",
    )
    assert "not released" in ledger.cli(*command).err
    release(ledger)
    assert "read from a log" in ledger.cli(*command).err


def test_a_paper_that_says_something_else_is_left_alone(released):
    released.paper(claims=[claim(published="0.70")])
    assert "bring it into step by hand" in notice(released, "correction", *PUBLISHED, "--new", "0.90").out
    assert b"0.70" in sources(released)[PAPER_FILE]


@pytest.mark.parametrize(
    ("text", "value", "expected"),
    [
        ("é: {b: 1, c: 2} # note\n", "v1, Table: 2", 'é: {b: "v1, Table: 2", c: 2} # note\n'),
        ("é: {c: 2}\n", "5%", "é: {b: 5%, c: 2}\n"),
        ("é:\n  c: 2\n  d: 3\n", "-1.5", "é:\n  c: 2\n  b: -1.5\n  d: 3\n"),
        ("é:\n  b: >\n    long\n    text\n  c: 2\n", "null", 'é:\n  b: "null"\n  c: 2\n'),
        ("é:\n  b:\n  c: 2\n", "x", "é:\n  b: x\n  c: 2\n"),
        ("é:\n  b: 1\n", None, "é:\n  b: null\n"),
        ("é: 1\n", "x", None),
    ],
)
def test_one_value_is_set_and_the_rest_of_the_file_is_kept(text, value, expected):
    assert set_yaml_value(text, ("é", "b"), value) == expected


def test_a_correction_by_hand_asks_for_the_papers_file_and_not_for_its_own_undoing(released):
    released.notice("correction", claim="error", field="published", old="0.50", new="0.90")
    [problem] = released.problems()
    assert problem["remedy"] == "A correction has replaced this value: write the new one here too."


@pytest.mark.parametrize(
    "change",
    [
        {"field": "source", "old": "primary", "new": "Secondary source"},
        {"field": "published", "old": "0.50", "new": "0.50"},
    ],
)
def test_a_correction_by_hand_is_held_to_the_commands_rules(released, change):
    released.notice("correction", claim="error", **change)
    assert [one["file"] for one in errors(released)] == [f"{FOLDER}/notices/0001-correction.yaml"]


def test_a_claim_found_to_be_second_hand_points_to_a_correction(released):
    released.paper(claims=[claim(source="secondary")])
    [problem] = released.problems()
    assert problem["severity"] == "warning"
    assert "--claim error --field source" in problem["remedy"]


def test_an_edit_after_a_correction_is_reported_in_the_file_that_was_edited(released):
    notice(released, "correction", *PUBLISHED, "--new", "0.90")
    release(released)
    released.edit(REPORT, "first", "second")
    assert [one["file"] for one in errors(released)] == [REPORT]


def test_a_correction_of_the_prose_by_hand_is_told_where_the_old_report_goes(released):
    released.notice("correction")
    released.edit(REPORT, "first", "second")
    [problem] = errors(released)
    assert problem["file"] == f"{FOLDER}/revisions/1/report.md"
    released.write(problem["file"], "The first wording.\n")
    assert released.problems() == []
