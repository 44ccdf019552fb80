"""What tests need from outside `.venv`: programs, the second environment, and other people's data."""

import os
import shutil
from pathlib import Path

import pytest

from tests.support.ledgers import REPOSITORY

# Whoever has cloned the repository and runs make has these, so `make test` may use them.
_EVERYDAY_PROGRAMS = ("bash", "git")

test_is_marked = False
"""Whether the running test is marked `outside`. conftest.py sets it."""


def require(present, what):
    """Skip the test if something is absent, or under CI=true fail it."""
    if not present:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"needs {what}")
    return present


def require_marker(what):
    if not test_is_marked:
        pytest.fail(f"this test needs {what}, so mark it with @pytest.mark.outside")


def program(name) -> str:
    """Find a program on the PATH or among those that .ci/run installs."""
    if name not in _EVERYDAY_PROGRAMS:
        require_marker(name)
    search = os.pathsep.join([os.environ.get("PATH", ""), str(REPOSITORY / ".tools/conda/bin"), "/usr/sbin"])
    return require(shutil.which(name, path=search), f"the program {name}; .ci/run installs it")


def judges_python() -> Path:
    """Find the second environment: frictionless, a current jsonschema, llms-txt and the MCP SDK."""
    require_marker("the second environment")
    python = REPOSITORY / ".tools/judges/bin/python"
    require(python.exists(), "the second environment; `make test-all` installs it")
    return python


def node_module(name) -> Path:
    """Find an npm package of tests/judges."""
    program("node")
    folder = REPOSITORY / "tests/judges/node_modules" / name
    require(folder.exists(), f"the npm package {name}; .ci/run installs it")
    return folder


def public_data(path) -> Path:
    """Find a file of another register, or skip the test. No installer can supply these, so CI skips too."""
    file = Path(os.environ.get("REPROLEDGER_TEST_DATA", REPOSITORY.parent / "shared/data"), path)
    if not file.exists():
        pytest.skip(f"needs {path} under $REPROLEDGER_TEST_DATA; see docs/testing.md")
    return file
