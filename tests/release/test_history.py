"""After release nothing changes silently."""

import shutil

import pytest

from tests.support.ledgers import CHECKER, PAPER, claim
from tests.support.releases import ATTEMPT, FOLDER, commit, errors, git, new_key, notice, release, sources


def removing(path):
    return lambda ledger: shutil.rmtree(file) if (file := ledger.root / path).is_dir() else file.unlink()


def editing(path, old, new):
    return lambda ledger: ledger.edit(path, old, new)


REPLY, LEAVES = f"{FOLDER}/notices/0001-reply.yaml", "ledger/log/leaves.jsonl"
SILENT_CHANGES = {
    "result": (editing(f"{FOLDER}/attempt.yaml", "0.51", "0.77"), "notice correction"),
    "date": (editing(f"{FOLDER}/attempt.yaml", "2026-03-09", "2026-03-10"), "supersedes"),
    "made a draft": (lambda ledger: ledger.attempt(draft=True), "notice withdrawal"),
    "report": (editing(f"{FOLDER}/report.md", "first", "second"), "notice correction"),
    "report gone": (removing(f"{FOLDER}/report.md"), "notice correction"),
    "file added": (lambda ledger: ledger.write(f"{FOLDER}/artifact/new.py", "pass"), "supersedes"),
    "record": (editing(f"{FOLDER}/record.json", "reproduced", "inconclusive"), "Restore"),
    "another record aside": (
        lambda ledger: ledger.write(f"{FOLDER}/revisions/1/record.json", "{}"),
        "Restore",
    ),
    "sums gone": (removing(f"{FOLDER}/SHA256SUMS"), "Restore"),
    "attempt gone": (removing(FOLDER), "notice withdrawal"),
    "attempt renamed": (
        lambda ledger: (ledger.root / FOLDER).rename(ledger.root / f"{FOLDER}-b"),
        "notice withdrawal",
    ),
    "paper gone": (removing(f"ledger/papers/{PAPER}.yaml"), "never renamed"),
    "notice": (editing(REPLY, "A made-up", "Another"), "further notice"),
    "notice gone": (removing(REPLY), "further notice"),
    "ledger id": (lambda ledger: ledger.site(ledger_id="other"), "permanent"),
    "log gone": (removing("ledger/log"), "Restore ledger/log/"),
    "leaf": (editing(LEAVES, "2026-05-01", "2026-05-02"), "contradict checkpoints/1"),
    "leaf dropped": (
        lambda ledger: ledger.write(LEAVES, sources(ledger)[LEAVES].splitlines(True)[0]),
        "1 are left",
    ),
    "line ends": (editing(LEAVES, "\n", "\r\n"), "CRLF"),
    "checkpoint gone": (removing("ledger/log/checkpoint"), "newest checkpoint"),
    "checkpoints gone": (removing("ledger/log/checkpoints"), "no checkpoint covers"),
    "keys gone": (removing("ledger/log/keys.json"), "gone"),
    "keys emptied": (lambda ledger: ledger.write("ledger/log/keys.json", '{"keys": []}'), "lists no key"),
    "signature gone": (
        lambda ledger: ledger.write(
            path := "ledger/log/checkpoints/1", sources(ledger)[path].partition(b"\n\n")[0] + b"\n"
        ),
        "not signed by",
    ),
    "journal": (lambda ledger: ledger.write("ledger/log/journal.json", '{"../x": ""}'), "not the journal"),
}


@pytest.fixture
def key(finished):
    """Two signed releases: the attempt, then a reply."""
    made = new_key(finished)
    release(finished, made)
    notice(finished, "reply")
    release(finished, made)
    return made


@pytest.mark.parametrize(("change", "advice"), SILENT_CHANGES.values(), ids=SILENT_CHANGES)
def test_a_silent_change_stops_check_build_and_release_with_advice(finished, key, change, advice):
    change(finished)
    for command in (["check"], ["build"], ["release", "--key", key.file]):
        ran = finished.cli(*command)
        assert (ran.code, advice in ran.err) == (1, True), ran.err


def test_a_cached_build_sees_a_silent_change_too(released):
    released.build()
    released.edit(f"{FOLDER}/report.md", "first", "other")
    assert released.cli("build").code == 1


def test_claims_collections_names_and_the_host_can_change_and_the_verdict_does_not(ledger):
    ledger.paper()
    ledger.write("ledger/collections/spring.yaml", {"name": "Spring"})
    ledger.attempt(collection="spring", results={"error": "0.80"})
    checkpoint, before = release(ledger), ledger.entry()
    bundle = (ledger.public / f"bundles/{ATTEMPT}.zip").read_bytes()
    ledger.paper(
        doi="10.5555/made-up.7",
        claims=[claim(published="0.80", check={"kind": "point", "abs": "9"}), claim("more")],
    )
    ledger.write("ledger/collections/spring.yaml", {"name": "Spring", "kind": "benchmark"})
    ledger.attempt(collection="spring", results={"error": "0.80"}, by=[CHECKER | {"name": "Checker Beta"}])
    ledger.site(base_url="https://example.net/")
    after = ledger.entry()
    assert (after["outcome"], after["answer"]) == ("could_not_reproduce", before["answer"])
    assert (after["doi"], after["attempts"][0]["by"][0]["name"]) == ("10.5555/made-up.7", "Checker Beta")
    assert (ledger.public / f"bundles/{ATTEMPT}.zip").read_bytes() == bundle
    assert release(ledger) == checkpoint
    ledger.paper(claims=[])
    assert ledger.entry()["answer"] == before["answer"]
    (ledger.root / "ledger/collections/spring.yaml").unlink()
    assert [one["code"] for one in errors(ledger)] == ["unknown-collection"]


def start_again(ledger):
    for path in ("ledger/log", f"{FOLDER}/record.json", f"{FOLDER}/SHA256SUMS"):
        removing(path)(ledger)


def rewrite(ledger, key):
    start_again(ledger)
    ledger.edit(f"{FOLDER}/attempt.yaml", "0.51", "0.77")
    release(ledger, key)


def drop(ledger, key):
    start_again(ledger)
    removing(REPLY)(ledger)
    release(ledger, key)


def fork(ledger, key):
    drop(ledger, key)
    ledger.attempt("second")
    ledger.attempt("third")
    release(ledger, key)


def swap_key(ledger, key):
    start_again(ledger)
    release(ledger, new_key(ledger, "other"))


def unsign(ledger, key):
    start_again(ledger)
    release(ledger)


@pytest.mark.parametrize(
    ("change", "finding"),
    [
        (rewrite, "rewritten"),
        (drop, "dropped"),
        (fork, "rewritten"),
        (swap_key, "no longer among"),
        (unsign, "no longer among"),
    ],
)
def test_a_keyholder_who_signs_another_history_is_caught_by_since(finished, key, tmp_path, change, finding):
    seen = shutil.copy(finished.root / "ledger/log/checkpoint", tmp_path / "seen")
    change(finished, key)
    assert finished.cli("check").code == 0
    for command in ("check", "release"):
        ran = finished.cli(command, "--since", seen)
        assert (ran.code, finding in ran.err) == (1, True), ran.err


def test_since_notices_that_an_earlier_checkpoint_has_lost_its_address(released, tmp_path):
    notice(released, "reply")
    release(released)
    seen = shutil.move(released.root / "ledger/log/checkpoints/1", tmp_path / "seen")
    assert [one["file"] for one in errors(released, "--since", seen)] == ["ledger/log/checkpoints/1"]


def test_release_refuses_to_sign_what_contradicts_a_committed_checkpoint(finished, key):
    commit(finished)
    start_again(finished)
    commit(finished)
    before, ran = sources(finished), finished.cli("release", "--key", key.file)
    assert (ran.code, "the checkpoint of commit" in ran.err) == (1, True)
    assert sources(finished) == before


def test_release_refuses_to_fork_what_the_remote_has(finished, tmp_path):
    commit(finished)
    git(tmp_path, "init", "-q", "--bare", "remote")
    git(finished.root, "remote", "add", "origin", tmp_path / "remote")
    release(finished)
    commit(finished)
    git(finished.root, "push", "-q", "origin", "main")
    git(finished.root, "reset", "-q", "--hard", "HEAD^")
    assert "Pull, or restore" in finished.cli("release").err


def test_since_lists_the_verdicts_that_would_change(released, tmp_path):
    seen = shutil.copy(released.root / "ledger/log/checkpoint", tmp_path / "seen")
    assert released.cli("check", "--since", seen).out.endswith("No verdict would change.\n")
    notice(released, "correction", "--claim", "error", "--field", "published", "--new", "0.90")
    released.attempt(
        "second", results={"error": "0.90"}, supersedes={"attempt": "first", "reason": "Wrong split"}
    )
    assert released.cli("check", "--since", seen).out.splitlines()[2:] == [
        f"- `{ATTEMPT}`: Reproduced -> Could not reproduce",
        f"- `{ATTEMPT}`: current -> superseded",
        f"- `{ATTEMPT}/error`: Held -> Missed",
        f"- `{PAPER}/second`: new -> Reproduced",
        f"- `{PAPER}#error`: published: 0.50 -> 0.90",
    ]
    release(released)
    notice(released, "withdrawal", attempt=f"{PAPER}/second")
    changes = released.cli("check", "--since", seen, "--json").json["changes"]
    assert changes[0] == {"id": PAPER, "what": "outcome", "before": "reproduced", "after": "withdrawn"}


def test_since_needs_a_real_checkpoint(released, tmp_path):
    (tmp_path / "empty").write_bytes(b"")
    assert released.cli("check", "--since", tmp_path / "empty").code == 2
    assert released.cli("check", "--since", tmp_path / "missing").code == 3
