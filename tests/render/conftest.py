import json
import subprocess
from pathlib import Path

import pytest

from tests.support.outside import judges_python
from tests.support.varied import varied_ledger


@pytest.fixture(scope="session")
def varied(tmp_path_factory):
    """Built once. Do not change it."""
    ledger = varied_ledger(tmp_path_factory.mktemp("varied"))
    ledger.build()
    return ledger


@pytest.fixture(scope="session")
def judge():
    """Call a function of outside_judges.py in the second environment."""
    command = [judges_python(), Path(__file__).with_name("outside_judges.py")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def call(*name_and_arguments):
            print(json.dumps(name_and_arguments, default=str), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield call
