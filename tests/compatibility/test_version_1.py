"""This version agrees with version 1, in both directions. If a test here fails, mend the code, never the fixture."""

import csv
import html
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import reproledger

FIXTURE = Path(__file__).parents[1] / "fixtures/version-1"
WORDING = json.loads((FIXTURE / "wording.json").read_bytes())
KEY = ("--key", FIXTURE / "first-key.txt")
BUNDLES = "*/*/*.zip"

# Runs a verifier once for each bundle. One process for each would take ten times as long.
FOR_EACH_BUNDLE = """
import sys
verifier, *bundles = sys.argv[1:]
program = compile(open(verifier, "rb").read(), verifier, "exec")
for bundle in bundles:
    sys.argv = [verifier, bundle]
    try:
        exec(program, {"__name__": "__main__", "__file__": verifier})
    except SystemExit as stop:
        if stop.code:
            raise
"""


@pytest.fixture(scope="module")
def rebuilt(version_1_ledger, tmp_path_factory):
    """The site that this version builds from version 1's ledger folder."""
    return reproledger.build(
        shutil.copytree(version_1_ledger, tmp_path_factory.mktemp("rebuilt") / "ledger")
    ).out


def paths(site, *patterns):
    found = {file.relative_to(site) for pattern in patterns for file in site.glob(pattern) if file.is_file()}
    assert found
    return sorted(found)


def without_additions(new, old):
    """Return `new` without the keys that `old` lacks, at any depth."""
    if isinstance(new, dict) and isinstance(old, dict):
        return {key: without_additions(value, old[key]) for key, value in new.items() if key in old}
    if isinstance(new, list) and isinstance(old, list) and len(new) == len(old):
        return [without_additions(*pair) for pair in zip(new, old, strict=True)]
    return new


def assert_keeps_every_value(new, old, path):
    # As text, because in Python True equals 1.
    kept, pinned = (json.dumps(data, indent=1, sort_keys=True) for data in (without_additions(new, old), old))
    for line, pinned_line in zip(kept.splitlines(), pinned.splitlines(), strict=True):
        assert line == pinned_line, path


def stock_python(*arguments):
    ran = subprocess.run([sys.executable, "-I", "-S", *map(str, arguments)], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout


def assert_passes_site(verifier, site):
    assert stock_python(verifier, site, *KEY).startswith("Verified")


def assert_passes_bundles(verifier, site):
    lines = stock_python("-c", FOR_EACH_BUNDLE, verifier, *site.glob(BUNDLES)).splitlines()
    assert sum(line.startswith("Verified") for line in lines) == 62


@pytest.mark.parametrize(
    "patterns",
    [
        [BUNDLES],
        ["badge/*.svg", "badge/*.json"],
        [
            "log/checkpoint",
            "log/keys.json",
            "log/checkpoints/*",
            "log/timestamps/*",
            "log/tile/**/*",
            "log/proofs/*/*",
        ],
    ],
    ids=["bundles", "badges", "release log"],
)
def test_these_keep_their_addresses_and_bytes(version_1_site, rebuilt, patterns):
    pinned = paths(version_1_site, *patterns)
    assert paths(rebuilt, *patterns) == pinned
    assert [
        path for path in pinned if (rebuilt / path).read_bytes() != (version_1_site / path).read_bytes()
    ] == []


@pytest.mark.parametrize(
    "pattern",
    [
        "ledger.json",
        "claims.json",
        "lookup/*.json",
        "papers/*/index.json",
        "collections/*/index.json",
        "log/index.json",
    ],
)
def test_every_json_field_keeps_its_value(version_1_site, rebuilt, pattern):
    for path in paths(version_1_site, pattern):
        new, old = (json.loads((site / path).read_bytes()) for site in (rebuilt, version_1_site))
        assert_keeps_every_value(new, old, path)


@pytest.mark.parametrize("path", ["ledger.csv", "claims.csv"])
def test_every_csv_column_keeps_its_values(version_1_site, rebuilt, path):
    def rows(site):
        with (site / path).open(encoding="utf-8", newline="") as stream:
            return list(csv.DictReader(stream))

    assert_keeps_every_value(rows(rebuilt), rows(version_1_site), path)


def test_the_wording_is_still_edition_1(rebuilt):
    assert json.loads((rebuilt / "release.json").read_bytes())["wording"] == WORDING["edition"] == 1
    pages = ("methods/index.html", "stats/index.html", "llms.txt")
    shown = html.unescape("".join((rebuilt / page).read_text(encoding="utf-8") for page in pages))
    for table in ("OUTCOME", "VERDICT", "BASIS", "ASSURANCE", "CHECK", "NOTICE", "QUALIFIER"):
        assert [text for term in WORDING[table].values() for text in term if text not in shown] == [], table


def test_each_word_of_a_register_keeps_its_outcome(tmp_path):
    pinned = {
        words: outcome for outcome, spellings in WORDING["SOURCE_VERDICTS"].items() for words in spellings
    }
    files = {
        "site_src/site.yaml": "name: Made-up Ledger\nbase_url: https://example.org/\n",
        "ledger/papers/made-up.yaml": "title: A Made-up Paper\n",
    }
    for number, words in enumerate(pinned):
        files[f"reports/made-up/row-{number:02}/attempt.yaml"] = (
            f"source:\n  name: Made-up\n  verdict: {words}\n"
        )
    for path, text in files.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(text)
    (paper,) = reproledger.load_ledger(tmp_path).papers
    assert {attempt["source"]["verdict"]: attempt["outcome"] for attempt in paper["attempts"]} == pinned


def test_the_ledger_has_no_problem_and_nothing_left_to_release(rebuilt, command):
    assert command("release", "--dry-run", "--root", rebuilt.parent).stdout == "Nothing to release.\n"


def test_the_kept_verifier_is_the_one_that_version_1_published(version_1_site):
    assert (FIXTURE / "verify.py").read_bytes() == (version_1_site / "verify/verify.py").read_bytes()


def test_the_old_verifier_passes_the_new_site(rebuilt):
    assert_passes_site(FIXTURE / "verify.py", rebuilt)


def test_the_old_verifier_passes_each_new_bundle(rebuilt):
    assert_passes_bundles(FIXTURE / "verify.py", rebuilt)


def test_the_new_verifier_passes_the_old_site(version_1_site, rebuilt):
    assert_passes_site(rebuilt / "verify/verify.py", version_1_site)


def test_the_new_verifier_passes_each_old_bundle(version_1_site, rebuilt):
    assert_passes_bundles(rebuilt / "verify/verify.py", version_1_site)


def test_the_command_passes_the_old_site_and_an_old_bundle_with_its_proof(
    version_1_ledger, version_1_site, command
):
    trust = (*KEY, "--tsa-roots", version_1_ledger / "site_src/tsa-roots.pem")
    command("verify", version_1_site, *trust, "--since", version_1_site / "log/checkpoints/57")
    proof = version_1_site / "log/proofs/made-up-anchored/first.tlog-proof"
    command("verify", version_1_site / "bundles/made-up-anchored/first.zip", "--proof", proof, *trust)


def test_the_api_passes_each_old_bundle(version_1_site):
    for path in paths(version_1_site, BUNDLES):
        assert reproledger.verify_bundle(version_1_site / path).paper == path.parent.name
