"""These tests use only the public API, the command line and plain files, so that no change of structure touches them."""

import os
import subprocess
import sys

import pytest


@pytest.fixture(scope="session")
def command(pytestconfig):
    """Run `reproledger` in a process of its own, and return what it printed. It must succeed."""

    def run(*arguments):
        ran = subprocess.run(
            [sys.executable, "-m", "reproledger", *map(str, arguments)],
            env=os.environ | {"PYTHONPATH": str(pytestconfig.rootpath / "src")},
            capture_output=True,
            encoding="utf-8",
        )
        assert ran.returncode == 0, ran.stdout + ran.stderr
        return ran

    return run
