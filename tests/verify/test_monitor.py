"""A site against its release log, a key, and a checkpoint seen earlier."""

import dataclasses
import shutil
import subprocess
import sys

import pytest

from reproledger.formats.addresses import proof_path
from reproledger.tlog.checkpoints import parse_checkpoint
from reproledger.tlog.notes import NoteSignature
from reproledger.verify.bundle import verify_bundle
from tests.support.forging import ForgedBundle, ForgedSite
from tests.support.ledgers import PAPER, MadeUpLedger, Ran, cli
from tests.support.releases import Key, new_key, release
from tests.support.specimens import LOGGED, OTHER_PAPER, TYPED, fill_with_specimens, redact_output

PROOF = proof_path(PAPER, "first", 1)
CORRECTED = f"bundles/{PAPER}/first.r2.zip"


@dataclasses.dataclass
class Watched:
    """A signed ledger, whose first checkpoint a reader has kept."""

    ledger: MadeUpLedger
    key: Key

    def __post_init__(self):
        self.site, self.seen = ForgedSite(self.ledger.public), self.ledger.root.parent / "seen.checkpoint"

    def publish(self):
        release(self.ledger, self.key, on="2026-06-01")
        self.ledger.build()

    def start_again(self):
        """Throw the log away, as a maintainer who wants another history would."""
        shutil.rmtree(self.ledger.root / "ledger/log")
        for name in ("SHA256SUMS", "record.json"):
            for file in self.ledger.root.glob(f"reports/*/*/{name}"):
                file.unlink()

    def verify(self, *options):
        return cli("verify", self.ledger.public, *options)

    def monitor(self):
        return self.verify("--key", self.key.public, "--since", self.seen, "--save-checkpoint", self.seen)


@pytest.fixture(scope="module")
def first_release(tmp_path_factory):
    ledger = MadeUpLedger(tmp_path_factory.mktemp("watched") / "ledger")
    fill_with_specimens(ledger)
    ledger.notice("dispute")
    watched = Watched(ledger, new_key(ledger))
    release(ledger, watched.key)
    ledger.build()
    assert watched.verify("--save-checkpoint", watched.seen).code == 0
    return watched


@pytest.fixture
def watched(first_release, tmp_path):
    shutil.copytree(
        first_release.ledger.root.parent, tmp_path, dirs_exist_ok=True, copy_function=shutil.copyfile
    )
    return Watched(MadeUpLedger(tmp_path / "ledger"), first_release.key)


def failed(ran, words):
    assert (ran.code, words in ran.err) == (1, True), ran.out + ran.err


def correct(watched):
    watched.ledger.edit(f"ledger/papers/{PAPER}.yaml", "0.50", "0.69")
    watched.ledger.notice("correction", claim="error", field="published", old="0.50", new="0.69")
    watched.publish()


def test_honest_growth_passes_and_the_checkpoint_moves_on(watched):
    correct(watched)
    redact_output(watched.ledger)
    watched.ledger.attempt("second")
    watched.publish()
    ran = watched.monitor()
    assert ran.code == 0, ran.err
    assert "only grown since your checkpoint, from 4 to 8 entries" in ran.out
    assert "the checkpoint's signature, by the key you gave" in ran.out
    assert watched.seen.read_bytes() == watched.site.read("log/checkpoint")


def test_a_replaced_report_and_a_rubric_can_be_redacted_and_the_rest_verifies(watched):
    watched.ledger.edit(f"reports/{PAPER}/first/report.md", "A made-up report.", "A kinder report.")
    notice = ["notice", "correction", f"{PAPER}/first", "--reason", "Made up"]
    assert watched.ledger.cli(*notice).code == 0
    release(watched.ledger, watched.key, on="2999-01-01")
    for file in ("revisions/1/report.md", "rubric.json"):
        assert watched.ledger.cli("notice", "redaction", *notice[2:], "--file", file).code == 0
    watched.ledger.build()
    ran = watched.monitor()
    assert (ran.code, "rubric.json was redacted, so its scores were not recomputed" in ran.out) == (
        0,
        True,
    ), ran.err


def rewrite(watched):
    watched.start_again()
    watched.ledger.edit(f"reports/{OTHER_PAPER}/typed/attempt.yaml", "0.51", "0.90")


def drop(watched):
    watched.start_again()
    shutil.rmtree(watched.ledger.root / "reports" / OTHER_PAPER)


def fork(watched):
    """The reader is shown one continuation, and the world another that is longer."""
    shown = MadeUpLedger(shutil.copytree(watched.ledger.root, watched.ledger.root.parent / "shown"))
    shown.notice("withdrawal")
    watched.seen.write_bytes(release(shown, watched.key))
    watched.ledger.notice("resolution")
    watched.ledger.attempt("second")


@pytest.mark.parametrize(
    ("deed", "words"), [(rewrite, "was rewritten"), (drop, "was dropped"), (fork, "was rewritten")]
)
def test_a_maintainer_who_holds_the_key_is_caught_by_since(watched, deed, words):
    deed(watched)
    release(watched.ledger, watched.key)
    watched.ledger.build()
    assert watched.verify("--key", watched.key.public).code == 0
    seen, ran = watched.seen.read_bytes(), watched.monitor()
    failed(ran, f"history {words}")
    for checkpoint in (seen, watched.site.read("log/checkpoint")):
        assert checkpoint.decode().splitlines()[2] in ran.err
    assert watched.seen.read_bytes() == seen


def test_a_log_cannot_just_vanish(watched):
    watched.start_again()
    watched.ledger.build()
    failed(watched.verify("--since", watched.seen), "is now gone")
    failed(watched.verify("--key", watched.key.public), "no release log")


def test_a_key_from_the_site_is_reported_as_just_that(first_release):
    assert f"a key taken from the site itself: {first_release.key.public}" in first_release.verify().out
    assert (
        "the key that signed your earlier checkpoint"
        in first_release.verify("--since", first_release.seen).out
    )


@pytest.mark.parametrize("signed", [True, False])
def test_the_same_history_under_another_key_or_none_is_refused(watched, signed):
    watched.start_again()
    release(watched.ledger, new_key(watched.ledger, "other") if signed else None)
    watched.ledger.build()
    assert ("The log is unsigned" in watched.verify().out) != signed
    failed(watched.verify("--key", watched.key.public), "not signed by" if signed else "it is unsigned")
    failed(watched.verify("--since", watched.seen), "no longer among the site's keys")


def test_a_handover_is_followed_and_a_lost_key_is_not(watched):
    second, third = new_key(watched.ledger, "second"), new_key(watched.ledger, "third")
    assert (
        watched.ledger.cli(
            "release", "--key", second.file, "--old-key", watched.key.file, "--reason", "Routine"
        ).code
        == 0
    )
    watched.ledger.build()
    assert f"by {second.public}, to which the key you gave handed over" in watched.monitor().out
    watched.ledger.notice("resolution")
    assert watched.ledger.cli("release", "--key", third.file, "--lost-key", "--reason", "Lost").code == 0
    watched.ledger.build()
    failed(watched.monitor(), "confirm the new key")
    assert watched.verify("--key", third.public, "--since", watched.seen).code == 0


def test_a_signature_that_someone_added_is_not_saved_for_next_time(watched):
    genuine = watched.site.read("log/checkpoint")
    note = parse_checkpoint(genuine).note
    added = dataclasses.replace(
        note, signatures=(NoteSignature("stranger", b"1234", bytes(64)), *note.signatures)
    )
    for file in [watched.ledger.public / "log/checkpoint", *watched.ledger.public.glob("log/proofs/*/*")]:
        watched.site.replace(
            file.relative_to(watched.ledger.public).as_posix(), genuine.decode(), bytes(added).decode()
        )
    assert watched.monitor().code == 0
    assert watched.seen.read_bytes() == genuine


@pytest.mark.parametrize(
    ("path", "at", "words"),
    [
        ("log/checkpoint", -10, "log/checkpoint: the signature"),
        ("log/tile/entries/000.p/4", 20, "log/tile/entries/: the entries do not give the root"),
        ("log/tile/0/000.p/4", 20, "log/tile/0/000.p/4: these are not the hashes"),
        (PROOF, 50, f"{PROOF}: the proof does not lead"),
    ],
)
def test_a_changed_file_of_the_log_is_named(watched, path, at, words):
    data = bytearray(watched.site.read(path))
    data[at] = ord("A") if data[at] != ord("A") else ord("B")
    watched.site.write(path, bytes(data))
    failed(watched.verify(), words)


def with_log_of(original, watched):
    """Build a site from other sources, and put the genuine log into it."""
    watched.ledger.build()
    shutil.copytree(original.ledger.public / "log", watched.ledger.public / "log", dirs_exist_ok=True)
    for file in (watched.ledger.public / "log").glob("*.json"):
        watched.site.write(f"log/{file.name}", file.read_bytes())
    return watched.verify("--key", watched.key.public)


def test_a_released_paper_cannot_be_left_out_or_swapped_under_the_genuine_log(first_release, watched):
    rewrite(watched)
    release(watched.ledger, watched.key)
    failed(
        with_log_of(first_release, watched), f"revision 1 of {OTHER_PAPER}/typed: the log's entry.sha256 says"
    )
    shutil.rmtree(watched.ledger.public)
    drop(watched)
    failed(with_log_of(first_release, watched), f"{OTHER_PAPER}, released as entry")


def test_a_released_attempt_cannot_be_left_out_of_its_paper(first_release, watched):
    drop(watched)
    watched.ledger.attempt("other", OTHER_PAPER)
    failed(with_log_of(first_release, watched), f"{OTHER_PAPER}/typed, released as entry")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda notices: notices.clear(), "was left out"),
        (lambda notices: notices[0].update(reason="Milder"), "was changed"),
    ],
)
def test_a_released_notice_cannot_be_left_out_or_changed(watched, change, words):
    watched.site.edit("ledger.json", lambda ledger: change(ledger["papers"][0]["attempts"][0]["notices"]))
    failed(watched.verify(), words)


def test_a_released_revision_cannot_be_left_out(watched):
    correct(watched)

    def forget(manifest):
        manifest["attempts"][0]["revisions"].pop()
        manifest["attempts"][0]["revision"] = 1

    watched.site.edit("release.json", forget)
    failed(watched.verify(), f"revision 2 of {PAPER}/first was released, and is left out")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda later: later.record.update(previous="0" * 64), "record.json: previous says '000"),
        (lambda later: later.record.update(benchmark=True), "record.json: benchmark says True"),
        (
            lambda later: later.record["declared"].update(date="2020"),
            "record.json: declared.date says '2020'",
        ),
        (lambda later: later.record["audit"].update(score=2), "record.json: audit.score says 2"),
        (
            lambda later: later.files.update({"artifact/README.md": b"Other"}),
            "SHA256SUMS: artifact/README.md says",
        ),
    ],
)
def test_a_later_revision_differs_by_its_corrections_alone(corrected_site, tmp_path, change, words):
    site = ForgedSite(shutil.copytree(corrected_site, tmp_path / "site", copy_function=shutil.copyfile))
    later = ForgedBundle(site.read(CORRECTED))
    change(later)
    site.put_bundle(CORRECTED, later.rejudged().fitted())
    failed(cli("verify", site.folder), f"{CORRECTED}: {words}")


@pytest.fixture(scope="module")
def corrected_site(first_release, tmp_path_factory):
    folder = tmp_path_factory.mktemp("corrected")
    shutil.copytree(first_release.ledger.root.parent, folder, dirs_exist_ok=True)
    watched = Watched(MadeUpLedger(folder / "ledger"), first_release.key)
    correct(watched)
    assert cli("verify", watched.ledger.public / CORRECTED, "--json").json["outcome"] == "reproduced"
    return watched.ledger.public


def test_what_is_not_released_is_named_and_can_be_forbidden(watched):
    assert watched.verify("--require-released").code == 0
    watched.ledger.notice("withdrawal")
    watched.ledger.build()
    ran = watched.monitor()
    assert ran.out.startswith("Verified, except for what is not yet released: ")
    assert f"{PAPER}/first: the withdrawal notice 0002-withdrawal is not released" in ran.out
    failed(watched.verify("--require-released"), "0002-withdrawal is on the site, but not in the release log")


def test_a_head_is_looked_for_among_the_sites_attempts(first_release):
    head = verify_bundle(first_release.ledger.public / LOGGED).head
    assert f"is that of {PAPER}/first" in first_release.verify("--head", head).out
    failed(first_release.verify("--head", "0" * 64), "no attempt has the log head")


def test_a_lost_or_damaged_checkpoint_file_never_starts_afresh(first_release, tmp_path):
    assert first_release.verify("--since", tmp_path / "absent").code == 3
    (tmp_path / "empty").touch()
    assert first_release.verify("--since", tmp_path / "empty").code == 2


def test_a_lone_bundle_is_checked_against_its_proof_by_a_stock_python(first_release, tmp_path):
    public, key = first_release.ledger.public, first_release.key.public

    def verify(bundle, key):
        command = [
            sys.executable,
            "-I",
            "-S",
            public / "verify/verify.py",
            bundle,
            "--proof",
            public / PROOF,
            "--key",
            key,
        ]
        ran = subprocess.run(command, capture_output=True, text=True)
        return Ran(ran.returncode, ran.stdout, ran.stderr)

    assert "the checkpoint's signature, by the key you gave" in verify(public / LOGGED, key).out
    failed(verify(public / LOGGED, new_key(MadeUpLedger(tmp_path / "ledger")).public), "not signed by")
    failed(verify(public / TYPED, key), "the log's entry.id says")
    forged = ForgedBundle((public / LOGGED).read_bytes())
    forged.files["report.md"] += b"An added sentence."
    (tmp_path / "forged.zip").write_bytes(bytes(forged.fitted()))
    failed(verify(tmp_path / "forged.zip", key), "the log's entry.sha256 says")
    assert "No signature was checked" in cli("verify", public / LOGGED, "--proof", public / PROOF).out
    assert cli("verify", public / LOGGED, "--key", key).code == 2
