import pytest

from reproledger.canonical import sha256_hex
from reproledger.errors import FetchError
from reproledger.verify import archive
from reproledger.verify.bundle import verify_bundle
from tests.support.forging import ForgedBundle
from tests.support.ledgers import PAPER, cli
from tests.support.logs import MadeUpLog
from tests.support.specimens import (
    EVIDENCE,
    FOLDER,
    IMPORTED,
    LOGGED,
    OUTPUT,
    TYPED,
    fill_with_specimens,
    redact_output,
)


def gaps(bundle):
    return [(gap.kind, gap.claim) for gap in bundle.not_checkable]


def test_a_logged_bundle_gives_its_record_history_and_files(specimen_site):
    bundle = verify_bundle(specimen_site / LOGGED)
    assert (bundle.name, bundle.record["judgement"]["outcome"]) == (f"{PAPER}/first", "could_not_reproduce")
    assert bundle.history.terms["plan"]["steps"]["fit"]["command"] == ["python3", "fit.py"]
    assert bundle.open(EVIDENCE).read() == OUTPUT
    assert "1 value, read again from the evidence" in bundle.checked
    assert gaps(bundle) == [("audit", None)]


def test_what_cannot_be_recomputed_is_named(specimen_site):
    assert gaps(verify_bundle(specimen_site / TYPED)) == [("judged", "shape"), ("typed", None)]
    assert gaps(verify_bundle(specimen_site / IMPORTED)) == [("imported", None)]


def test_a_forger_who_changes_nothing_passes(forged):
    assert (
        verify_bundle(bytes(forged.rechained().rejudged().fitted())).record["results"]["error"]["observed"]
        == "0.70"
    )


def test_a_redacted_value_is_called_not_checkable_in_the_first_line(ledger):
    fill_with_specimens(ledger)
    redact_output(ledger)
    bundle = ledger.build() / LOGGED
    assert gaps(verify_bundle(bundle))[:2] == [("redacted", None), ("redacted", "error")]
    for target in (bundle, ledger.public):
        ran = cli("verify", target)
        assert ran.out.startswith("Verified, except for evidence that is not there: ")
        assert "the result for error is not checkable" in ran.out
        assert cli("verify", target, "--json").json["all_evidence_present"] is False


def test_evidence_kept_elsewhere_is_named_and_never_fetched(ledger):
    ledger.paper()
    log = MadeUpLog(ledger).seal().run()
    far = {"sha256": sha256_hex(b"weights"), "bytes": 7, "url": "https://example.org/weights"}
    log.add("note", text=log.evidence("A made-up note"), files={"weights": far}).finish()
    (gap,) = verify_bundle(ledger.build() / LOGGED).not_checkable
    assert (gap.kind, gap.text) == (
        "kept_elsewhere",
        f"a file named at log.jsonl:5 is kept at {far['url']}, which was not fetched",
    )


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig", "cp1252"])
def test_a_report_names_its_head_in_any_encoding_that_the_build_takes(ledger, encoding):
    ledger.paper()
    MadeUpLog(ledger).seal().run().finish("Café.\n")
    report = ledger.root / FOLDER / "report.md"
    report.write_bytes(report.read_text(encoding="utf-8").replace("\n", "\r\n").encode(encoding))
    assert any("the report names" in line for line in verify_bundle(ledger.build() / LOGGED).checked)


def test_a_large_bundle_stays_on_disk_and_is_held_to_its_digests(specimen_site, tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "HELD_IN_MEMORY", 0)
    file = tmp_path / "large.zip"
    file.write_bytes((specimen_site / LOGGED).read_bytes())
    bundle = verify_bundle(file)
    assert bundle.open(EVIDENCE).read() == OUTPUT
    file.write_bytes(file.read_bytes().replace(b"fitting", b"cheated"))
    with pytest.raises(FetchError, match="changed while"):
        bundle.members[EVIDENCE].read()


def test_the_command_prints_the_recomputed_verdicts(specimen_site):
    found = cli("verify", specimen_site / LOGGED, "--json").json
    assert (found["ok"], found["outcome"], found["assurance"]) == (True, "could_not_reproduce", "sealed")
    assert (found["audit"], found["rubric"]["score"]) == ({"score": 9, "verdict": "reproduced"}, "0.75")
    text = cli("verify", specimen_site / LOGGED).out
    assert "error: missed (published 0.50, observed 0.70)" in text
    assert "rewritten from the start" in text
    assert "authors_not_contacted" not in text


@pytest.mark.parametrize(
    "options",
    [
        ["--head", "abc"],
        ["--head", ""],
        ["--key", ""],
        ["--key", "name+00+AA"],
        ["--save-checkpoint", "x"],
        ["--require-released"],
    ],
)
def test_an_option_that_cannot_be_used_is_never_skipped(specimen_site, options):
    assert cli("verify", specimen_site / LOGGED, *options).code == 2


def test_a_file_that_cannot_be_read_is_not_called_tampered(tmp_path):
    assert cli("verify", tmp_path / "absent.zip").code == 3
    assert cli("verify", tmp_path).code == 3
    with pytest.raises(FetchError):
        verify_bundle(tmp_path / "absent.zip")


@pytest.mark.parametrize("field", ["format", "rules"])
def test_a_newer_record_is_not_called_tampered(forged, field):
    forged.record[field] = 2
    with pytest.raises(FetchError, match="newer verifier"):
        verify_bundle(bytes(forged.fitted()))


def test_a_strangers_text_cannot_pose_as_a_line_or_drive_the_terminal(specimen_site, tmp_path):
    forged = ForgedBundle((specimen_site / TYPED).read_bytes())
    forged.record["attempt"] = "x\n\nChecked:\n  - the signature\x1b[2J"
    (tmp_path / "b.zip").write_bytes(bytes(forged.fitted()))
    out = cli("verify", tmp_path / "b.zip").out
    assert out.splitlines().count("Checked:") == 1
    assert "\x1b" not in out
