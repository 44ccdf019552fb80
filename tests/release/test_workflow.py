"""The workflow that `init` writes: linted, and its shell steps run against a local remote and a loopback site."""

import os
import shutil
import subprocess
import sys

import pytest
import yaml

from tests.support.ledgers import PAPER, REPOSITORY, cli
from tests.support.outside import program
from tests.support.releases import ATTEMPT, GIT_ENVIRONMENT, commit, git, new_key, notice
from tests.support.serving import served

WORKFLOW = REPOSITORY / "src/reproledger/scaffold/files/pages.yml"
JOBS = yaml.safe_load(WORKFLOW.read_bytes())["jobs"]


@pytest.mark.outside
def test_the_workflow_that_init_writes_passes_actionlint(tmp_path):
    assert cli("init", tmp_path / "new").code == 0
    command = [program("actionlint"), tmp_path / "new/.github/workflows/pages.yml"]
    ran = subprocess.run(command, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout


def test_a_pull_request_never_gets_the_key_or_the_right_to_write():
    assert "secrets." not in yaml.safe_dump(JOBS["check"])
    assert "permissions" not in JOBS["check"]


def shell(script, folder, **settings):
    command = [program("bash"), "--noprofile", "--norc", "-eo", "pipefail", "-c", script]
    return subprocess.run(
        command, cwd=folder, env=os.environ | GIT_ENVIRONMENT | settings, capture_output=True, text=True
    )


@pytest.mark.parametrize("job", JOBS)
def test_without_an_install_source_nothing_is_installed(job, tmp_path):
    [install] = [step["run"] for step in JOBS[job]["steps"] if "pip install" in step.get("run", "")]
    ran = shell(install, tmp_path, REPROLEDGER_SOURCE="")
    assert (ran.returncode != 0, "REPROLEDGER_SOURCE: set this repository variable" in ran.stderr) == (
        True,
        True,
    )


def run_job(job, folder, **settings):
    """Every shell step but the install, up to the first that fails. Gives that one's result, and the summary."""
    temporary = folder.parent / "runner"
    shutil.rmtree(temporary, ignore_errors=True)
    temporary.mkdir()
    settings |= {
        "RUNNER_TEMP": str(temporary),
        "GITHUB_STEP_SUMMARY": str(temporary / "summary"),
        "PYTHONPATH": str(REPOSITORY / "src"),
    }
    (temporary / "summary").touch()
    for script in (
        step["run"] for step in JOBS[job]["steps"] if "pip install" not in step.get("run", "pip install")
    ):
        ran = shell(
            f'reproledger() {{ "{sys.executable}" -m reproledger "$@"; }}\n{script}', folder, **settings
        )
        if ran.returncode:
            break
    return ran, (temporary / "summary").read_text()


@pytest.mark.outside
def test_main_releases_pushes_and_builds_and_refuses_to_contradict_the_published_site(finished, tmp_path):
    program("curl")
    key, site = new_key(finished), tmp_path / "site"
    commit(finished)
    git(tmp_path, "clone", "-q", "--bare", finished.root, "remote")
    git(tmp_path, "clone", "-q", "remote", "checkout")
    site.mkdir()
    with served(site) as url:
        settings = {"SITE": url, "REPROLEDGER_SIGNING_KEY": key.file.read_text()}
        ran, summary = run_job("publish", tmp_path / "checkout", **settings)
        assert (ran.returncode, f"signed by {key.public}" in summary) == (0, True), ran.stderr
        shutil.copytree(tmp_path / "checkout/public/log", site / "log")
        assert git(tmp_path / "remote", "show", "main:ledger/log/checkpoint") == (
            site / "log/checkpoint"
        ).read_text(encoding="utf-8")
        # The maintainer's own copy never had that release: as after a forced push.
        ran, _ = run_job("publish", finished.root, **settings)
        assert (ran.returncode, "history was dropped" in ran.stderr) == (1, True)


def test_a_pull_request_is_told_which_verdicts_would_change_and_cannot_touch_the_log(released):
    commit(released)
    git(released.root, "checkout", "-q", "-b", "topic")
    notice(released, "withdrawal")
    commit(released)
    git(released.root, "checkout", "-q", "--detach", "main")
    git(released.root, "merge", "-q", "--no-ff", "-m", "A made-up merge", "topic")
    ran, summary = run_job("check", released.root)
    assert ran.returncode == 0, ran.stderr
    assert (
        f"- `{PAPER}`: Reproduced -> Withdrawn\n" in summary
        and f"- {ATTEMPT}/0001-withdrawal: Withdrawal\n" in summary
    )
    released.edit("ledger/log/leaves.jsonl", "2026-05-01", "2026-05-02")
    commit(released)
    assert "only a release on main may write" in run_job("check", released.root)[0].stdout
