"""Credit, archives, and mending an ordinary slip before or after a release."""

import json
import shutil
import zipfile

import feedparser
import pytest

from reproledger.canonical import sha256_hex
from reproledger.errors import IntegrityError
from reproledger.verify.bundle import check_succession, verify_bundle
from tests.support.ledgers import PAPER, cli, tree
from tests.support.releases import ATTEMPT, FOLDER, errors, new_key, notice, release, sources

PNG = b"\x89PNG\r\n\x1a\n"
REPLY = "Write to gamma.private@example.org for the data."


def publish(ledger):
    ledger.ok("release")
    ledger.build()
    ran = ledger.verify("--require-released")
    assert ran.code == 0, ran.err


def test_credit_reaches_the_pages_the_data_and_the_citation(ledger_2):
    ledger_2.paper()
    ledger_2.attempt()
    ledger_2.ok(
        "credit", ATTEMPT, "--title", "Once More", "--abstract", "We <did> it again.", "--licence", "CC0-1.0"
    )
    ledger_2.ok(
        "credit", ATTEMPT, "--by", "checker-a", "--affiliation", "Made-up University", "--role", "Software"
    )
    publish(ledger_2)
    ledger_2.ok(
        "credit", ATTEMPT, "--doi", "https://doi.org/10.5555/Deposit.1", "--code-url", "https://example.org/c"
    )
    assert ledger_2.ok("release").out == "Nothing to release.\n"
    (row,) = ledger_2.entry()["attempts"]
    assert (row["doi"], row["by"][0]["roles"], row["revision"]) == ("10.5555/deposit.1", ["Software"], 1)
    assert "We &lt;did&gt; it again." in ledger_2.text(f"papers/{PAPER}/index.html")
    assert "doi = {10.5555/deposit.1}" in ledger_2.text(f"papers/{ATTEMPT}/index.html")
    person = ledger_2.text("people/checker-a/index.html")
    assert all(words in person for words in ("Once More", "Made-up University", "Software"))
    assert ledger_2.json("search/people.json")["results"][0]["words"] == ["checker", "alpha"]


def test_an_abstract_changes_only_by_a_correction(released_2):
    assert "give a --reason" in released_2.cli("credit", ATTEMPT, "--abstract", "Late words").err
    released_2.ok("credit", ATTEMPT, "--abstract", "Late words", "--reason", "It had none")
    publish(released_2)
    assert "report corrected" in released_2.badge()
    released_2.edit(f"{FOLDER}/attempt.yaml", "Late", "Other")
    assert [one["code"] for one in errors(released_2)] == ["released-changed"]


@pytest.mark.parametrize(("option", "field"), [("--by", "by"), ("--reviewer", "reviewed_by")])
def test_adding_someone_makes_a_revision_and_no_mark(released_2, option, field):
    released_2.site(format="2", publish="released")
    answer, badge = released_2.entry()["answer"], released_2.badge()
    released_2.ok("credit", ATTEMPT, option, "dee", "--reason", "Left out")
    assert "dee" not in [one["id"] for one in released_2.entry()["attempts"][0].get(field, [])]
    assert released_2.verify().code == 0
    publish(released_2)
    entry = released_2.entry()
    assert (entry["answer"], released_2.badge(), entry["attempts"][0][field][-1]["id"]) == (
        answer,
        badge,
        "dee",
    )


def test_adding_someone_lets_nothing_else_change(released_2, monkeypatch):
    released_2.ok("credit", ATTEMPT, "--by", "dee", "--reason", "Left out")
    released_2.edit(f"{FOLDER}/report.md", "made-up", "better")
    assert released_2.cli("check").code == 1
    released_2.edit(f"{FOLDER}/report.md", "better", "made-up")
    publish(released_2)
    first, second = (
        verify_bundle(released_2.public / f"bundles/{ATTEMPT}{name}.zip") for name in ("", ".r2")
    )
    monkeypatch.setitem(second.digests, "report.md", "0" * 64)
    with pytest.raises(IntegrityError, match=r"report\.md"):
        check_succession(first, second)


def test_a_record_of_rules_1_gains_nobody_but_may_gain_a_doi(ledger):
    ledger.paper()
    ledger.attempt()
    release(ledger)
    before = sources(ledger)
    assert "rules 1 cannot gain" in ledger.cli("credit", ATTEMPT, "--by", "dee", "--reason", "Left out").err
    assert sources(ledger) == before
    ledger.ok("credit", ATTEMPT, "--doi", "10.5555/deposit.1")


def test_a_correction_replaces_a_figure_and_adds_a_file_and_the_old_bundle_stays(released_2):
    first = (released_2.build() / f"bundles/{ATTEMPT}.zip").read_bytes()
    released_2.write(f"{FOLDER}/figures/loss.png", PNG + b"second")
    released_2.write(f"{FOLDER}/artifact/fit.py", "print(1)")
    assert "notice correction" in errors(released_2)[0]["remedy"]
    notice(released_2, "correction")
    publish(released_2)
    assert (released_2.public / f"bundles/{ATTEMPT}.zip").read_bytes() == first
    with zipfile.ZipFile(released_2.public / f"bundles/{ATTEMPT}.r2.zip") as second:
        assert (second.read("figures/loss.png"), second.read("artifact/fit.py")) == (
            PNG + b"second",
            b"print(1)",
        )
    notice(released_2, "correction")
    released_2.write(f"{FOLDER}/artifact/fit.py", "print(2)")
    assert released_2.cli("check").code == 1


def test_a_replys_text_can_be_redacted_and_no_other_way_removed(released_2):
    assert "e-mail address" in notice(released_2, "reply", "--text", REPLY).err
    publish(released_2)
    badge, digest = released_2.badge(), released_2.entry()["attempts"][0]["notices"][0]["text_sha256"]
    file = f"{FOLDER}/notices/0001-reply.yaml"
    released_2.edit(file, f"text: {REPLY}", f"text_sha256: {digest}")
    assert "no redaction accounts" in errors(released_2)[0]["message"]
    released_2.edit(file, f"text_sha256: {digest}", f"text: {REPLY}")
    notice(released_2, "redaction", "--file", "notices/0001-reply.yaml")
    publish(released_2)
    assert [
        path
        for path, content in tree(released_2.root).items()
        if b"gamma.private" in content and "builds/" not in path
    ] == []
    assert released_2.badge() == badge
    assert "evidence_redacted" not in released_2.text("ledger.json")


def test_a_site_cannot_reword_a_reply(released_2):
    notice(released_2, "reply", "--text", "We disagree.")
    publish(released_2)
    released_2.edit("public/ledger.json", "We disagree.", "We do agree.")
    manifest = released_2.json("release.json")
    listed = next(one for one in manifest["files"] if one["path"] == "ledger.json")
    listed["sha256"] = sha256_hex((released_2.public / "ledger.json").read_bytes())
    released_2.write("public/release.json", json.dumps(manifest))
    ran = released_2.verify()
    assert (ran.code, "the text of" in ran.err) == (1, True)


@pytest.mark.parametrize("number", ["1", "2"])
@pytest.mark.parametrize(
    ("earlier", "last", "said"),
    [
        ([], ("contacted", "--date", "2020-01-01"), "before its attempt"),
        ([("reply", "--text", "No.")], ("reply", "--text", "No."), "repeats 0001-reply"),
        ([("dispute",), ("resolution",)], ("resolution",), "no open dispute"),
    ],
)
def test_a_pointless_notice_is_refused(ledger, number, earlier, last, said):
    ledger.site(format=number)
    ledger.paper()
    ledger.attempt()
    for one in earlier:
        notice(ledger, *one)
    before = sources(ledger)
    assert said in ledger.cli("notice", last[0], ATTEMPT, "--reason", "Again", *last[1:]).err
    assert sources(ledger) == before


def test_a_contact_before_the_attempt_starts_no_wait_in_format_1_either(ledger):
    ledger.site(policy={"wait_days": "14"})
    ledger.paper()
    ledger.attempt(results={"error": "0.9"})
    ledger.notice("contacted", date="2020-01-01")
    assert [one["awaits"] for one in ledger.ok("release", "--json").json["held"]] == ["contact"]


def test_a_notice_on_the_day_of_its_attempt_moves_the_feed(ledger):
    ledger.paper()
    ledger.attempt()
    before = feedparser.parse(ledger.build() / "feed.xml").entries[0].updated
    ledger.notice("dispute", date="2026-03-09")
    assert feedparser.parse(ledger.build() / "feed.xml").entries[0].updated > before


def test_one_report_is_archived_with_its_proof_its_figure_and_its_metadata(released_2, tmp_path):
    key, file = new_key(released_2), tmp_path / "report.zip"
    release(released_2, key)
    released_2.ok("archive", file, "--report", ATTEMPT)
    first = file.read_bytes()
    released_2.ok("archive", file, "--report", ATTEMPT)
    assert file.read_bytes() == first
    assert [cli("verify", file, "--key", one.public).code for one in (key, new_key(released_2, "other"))] == [
        0,
        1,
    ]
    with zipfile.ZipFile(file) as archive:
        archive.extractall(folder := tmp_path / "unpacked")
    (figure,) = (folder / "files").iterdir()
    assert f'src="files/{figure.name}"' in (folder / "report.html").read_text()
    metadata = json.loads((folder / ".zenodo.json").read_bytes())
    assert metadata["creators"] == [{"name": "Checker Alpha"}]
    assert metadata["related_identifiers"][0] == {"relation": "reviews", "identifier": "10.5555/made.up"}
    assert cli("verify", folder).code == 0
    (folder / "bundle.zip").write_bytes((folder / "bundle.zip").read_bytes().replace(b"0.51", b"0.50"))
    assert cli("verify", folder).code == 1


def test_an_archive_holds_only_what_is_released_and_overwrites_nothing_else(released_2, tmp_path):
    released_2.attempt("not-yet")
    file = tmp_path / "ledger.zip"
    assert "Zenodo would choose one" in released_2.ok("archive", file).err
    with zipfile.ZipFile(file) as archive:
        assert not any(b"not-yet" in archive.read(name) for name in archive.namelist())
    assert released_2.cli("archive", file, "--report", f"{PAPER}/not-yet").code == 2
    (tmp_path / "thesis.pdf").write_text("Mine")
    assert released_2.cli("archive", tmp_path / "thesis.pdf").code == 2
    file.write_bytes(file.read_bytes()[:-500])
    assert cli("verify", file).code == 1


def test_renaming_follows_every_reference_and_stops_at_a_release(ledger_2):
    ledger_2.paper("typo")
    ledger_2.paper("other", distinct_from="typo")
    ledger_2.write(
        "ledger/collections/spring.yaml",
        {"name": "Spring", "papers": ["other", {"id": "typo", "tier": "run"}]},
    )
    ledger_2.attempt(paper="typo")
    ledger_2.attempt(
        "second", "typo", supersedes={"attempt": "first", "reason": "Better"}, rerun_of="typo/first"
    )
    assert "exists already" in ledger_2.cli("rename", "typo", "Other").err
    ledger_2.ok("rename", "typo", "right")
    ledger_2.ok("rename", "right/first", "ada")
    assert not any(b"typo" in content or "typo" in path for path, content in sources(ledger_2).items())
    publish(ledger_2)
    _, second = ledger_2.entry("right")["attempts"]
    assert (second["supersedes"], second["rerun_of"]) == ("ada", "right/ada")
    assert [ledger_2.cli("rename", name, "late").code for name in ("right", "right/ada")] == [2, 2]


def test_a_finished_log_is_renamed_without_being_rewritten(ledger_2):
    ledger_2.paper()
    ledger_2.attempt(results=None, steps={"fit": {"command": ["true"]}})
    ledger_2.ok("attempt", "start", ATTEMPT)
    assert "finish it first" in ledger_2.cli("rename", ATTEMPT, "ada").err
    ledger_2.ok("attempt", "finish", ATTEMPT)
    log = (ledger_2.root / FOLDER / "log.jsonl").read_bytes()
    ledger_2.ok("rename", ATTEMPT, "ada")
    publish(ledger_2)
    assert (ledger_2.root / f"reports/{PAPER}/ada/log.jsonl").read_bytes() == log
    shutil.copytree(ledger_2.root / f"reports/{PAPER}/ada", copy := ledger_2.root / f"reports/{PAPER}/twice")
    for name in ("record.json", "SHA256SUMS"):
        (copy / name).unlink()
    assert "has this very log" in errors(ledger_2)[0]["message"]
    assert f"{ATTEMPT}, and renamed" in ledger_2.text(f"papers/{PAPER}/ada/index.html")


def test_two_authors_can_give_the_same_reply(released_2):
    for author in ("gamma", "delta"):
        notice(released_2, "reply", "--by", author, "--text", "We agree.")
    assert len(released_2.entry()["attempts"][0]["notices"]) == 2
