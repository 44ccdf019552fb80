"""What a build may and may not do to the folder it writes."""

import hashlib
import os
import shutil
import subprocess

import pytest

from reproledger.pipeline.result import host_warnings
from tests.support.ledgers import PAPER, REPOSITORY, start_cli, tree
from tests.support.logs import MadeUpLog


@pytest.fixture
def filled(ledger):
    ledger.paper(doi="10.5555/demo.7", venue="Venue A")
    ledger.attempt(report="## İstanbul\n\nIt was {{ error.observed }}, and $x^2$.\n")
    ledger.paper("other", title="Ötherwise")
    MadeUpLog(ledger, paper="other").seal().run().finish()
    return ledger


@pytest.mark.slow
def test_two_builds_give_the_same_bytes_in_any_folder_zone_and_locale(filled, tmp_path):
    elsewhere = shutil.copytree(filled.root, tmp_path / "änother place", copy_function=shutil.copy)
    for root, env in (
        (filled.root, {"TZ": "Pacific/Kiritimati", "LC_ALL": "C", "PYTHONHASHSEED": "1", "PYTHONUTF8": "0"}),
        (elsewhere, {"TZ": "America/Adak", "LC_ALL": "C.UTF-8", "PYTHONHASHSEED": "2"}),
    ):
        assert start_cli("build", "--root", root, env=env, stdout=subprocess.DEVNULL).wait() == 0
    assert tree(filled.public) == tree(elsewhere / "public")


@pytest.mark.slow
def test_workers_that_start_afresh_give_the_same_bytes(filled, tmp_path):
    alone = tree(filled.build())
    (tmp_path / "sitecustomize.py").write_text(
        "import multiprocessing\nmultiprocessing.set_start_method('spawn')\n"
    )
    env = {"PYTHONPATH": f"{REPOSITORY / 'src'}:{tmp_path}"}
    assert (
        start_cli("build", "--root", filled.root, "--jobs", 2, "--out", tmp_path / "two", env=env).wait() == 0
    )
    assert tree(tmp_path / "two") == alone


def test_a_failed_build_leaves_the_previous_site_whole(filled):
    before = tree(filled.build())
    filled.attempt(results={"error": "0.9"})
    filled.paper("other", year="soon")
    assert filled.cli("build").code == 1
    assert tree(filled.public) == before


def test_a_broken_template_is_named_and_leaves_the_site_whole(filled):
    before = tree(filled.build())
    filled.write("templates/base.html", "<html>\n{{ site.nmae }}")
    ran = filled.cli("build")
    assert (ran.code, ran.err.partition(" ")[0]) == (1, "templates/base.html:2:")
    assert tree(filled.public) == before


@pytest.mark.parametrize("out", ["mine", ".", "..", "reports/x", "mine/thesis.tex"])
def test_a_folder_that_no_build_made_is_never_emptied(filled, out):
    thesis = filled.write("mine/thesis.tex", "precious")
    assert filled.cli("build", "--out", filled.root / out).code == 2
    assert list(thesis.parent.iterdir()) == [thesis]


def test_unchanged_files_are_not_rewritten_even_without_a_cache(filled):
    bundle = filled.build() / "bundles/other/first.zip"
    before = bundle.stat()
    filled.attempt(results={"error": "0.9"})
    assert filled.cli("build", "--json").json["written"] > 0
    assert filled.cli("build", "--json", "--no-cache").json["written"] == 0
    assert (bundle.stat().st_ino, bundle.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


def test_an_edit_that_keeps_size_and_time_is_still_seen(filled):
    file = filled.root / f"reports/{PAPER}/first/attempt.yaml"
    assert filled.entry()["outcome"] == "reproduced"
    before = file.stat()
    file.write_text(file.read_text().replace("0.51", "0.91"))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert filled.entry()["outcome"] == "could_not_reproduce"


def test_outputs_that_were_edited_or_removed_are_put_back(filled):
    before = tree(filled.build())
    (filled.public / "ledger.json").write_text("{}")
    shutil.rmtree(filled.public / "papers/other")
    assert tree(filled.build()) == before


@pytest.mark.parametrize(
    "path",
    [
        "static/ledger.json",
        "static/Release.json",
        f"static/papers/{PAPER}/index.json",
        "static/bundles",
        "static/ledger.json/x",
        "pages/methods.md",
    ],
)
def test_the_maintainers_files_cannot_take_an_address_of_the_ledger(filled, path):
    before = tree(filled.build())
    filled.write(f"site_src/{path}", "mine")
    for _ in range(2):
        ran = filled.cli("build")
        assert (ran.code, ran.err.partition(":")[0]) == (1, f"site_src/{path}")
    assert tree(filled.public) == before


def test_static_files_are_copied_and_may_replace_robots(filled):
    for path in ("robots.txt", "CNAME", ".well-known/security.txt"):
        filled.write(f"site_src/static/{path}", "mine")
        assert (filled.build() / path).read_text() == "mine"
    (filled.root / "site_src/static/robots.txt").unlink()
    assert "Sitemap:" in (filled.build() / "robots.txt").read_text()


def test_every_digest_in_the_manifest_matches_its_file(filled):
    filled.build()
    manifest = filled.json("release.json")
    listed = [file for attempt in manifest["attempts"] for file in attempt["files"]] + manifest["files"]
    assert {"ledger.json", "claims.csv", f"bundles/{PAPER}/first.zip", "badge/other.svg"} <= {
        file["path"] for file in listed
    }
    for file in listed:
        content = (filled.public / file["path"]).read_bytes()
        assert (hashlib.sha256(content).hexdigest(), len(content)) == (file["sha256"], file["bytes"])


def test_a_site_near_a_hosts_limit_is_warned_of():
    assert host_warnings(1000, 10**6, 10**6) == []
    assert ["Cloudflare" in warning.message for warning in host_warnings(19_000, 10**6, 10**6)] == [True]
