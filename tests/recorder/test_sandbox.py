import os
import socket
import sys

import pytest

from reproledger.recorder import runs
from tests.support.recording import RULE, Recorded, require_sandbox


@pytest.fixture
def home(tmp_path, monkeypatch):
    folder = tmp_path / "home"
    (folder / ".tool/bin").mkdir(parents=True)
    (folder / "diary").write_text("private")
    (folder / ".tool/credentials").write_text("private")
    (folder / ".tool/bin/made-up-tool").write_text("#!/bin/sh\necho tool works\n")
    (folder / ".tool/bin/made-up-tool").chmod(0o755)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("PATH", f"{folder}/.tool/bin:{os.environ['PATH']}")
    return folder


@pytest.mark.outside
def test_home_and_ledger_are_hidden_but_tools_on_the_path_work(ledger, home):
    require_sandbox()
    attempt = Recorded(ledger)
    script = f"cat {home}/diary {home}/.tool/credentials {attempt.folder}/log.jsonl; made-up-tool"
    attempt.do("run", "--", "sh", "-c", script)
    assert attempt.output() == "tool works\n"
    attempt.do("run", "--show", home / "diary", "--", "cat", home / "diary")
    assert attempt.output() == "private"


@pytest.mark.outside
def test_only_the_work_folder_keeps_what_is_written(ledger, home):
    require_sandbox()
    attempt = Recorded(ledger)
    attempt.do(
        "run", "--", "sh", "-c", f"touch ../beside {home}/.tool/bin/new {ledger.root}/new; touch inside"
    )
    assert (attempt.work / "inside").exists()
    assert not any(
        path.exists()
        for path in (attempt.work.parent / "beside", home / ".tool/bin/new", ledger.root / "new")
    )


@pytest.mark.outside
def test_setup_has_the_network_and_a_scored_run_has_not(ledger):
    require_sandbox()
    with socket.create_server(("127.0.0.1", 0)) as server:
        reach = f"import socket; print(socket.socket().connect_ex({server.getsockname()}) == 0)"
        command = [os.path.basename(sys.executable), "-c", reach]
        attempt = Recorded(ledger, setup=command, steps={"fit": {"command": command}})
        attempt.do("setup")
        assert attempt.output() == "True\n"
        attempt.run()
        assert attempt.output() == "False\n"


def test_a_link_out_of_the_work_folder_is_not_read_as_output(ledger, home):
    (home / "diary").write_text("error=0.5\n")
    attempt = Recorded(ledger, f"ln -s {home}/diary out.txt", read={"error": RULE | {"from": "out.txt"}})
    assert attempt.run()["claims"][0]["reason"] == "the run left no out.txt"


def test_a_link_in_the_work_folder_does_not_lead_the_artifact_out(ledger, home):
    attempt = Recorded(ledger, files={"lib/diary": "code"})
    attempt.do("run", "--", "sh", "-c", f"rm -r lib; ln -s {home} lib")
    attempt.run()
    assert ((home / "diary").read_text(), (attempt.work / "lib/diary").read_text()) == ("private", "code\n")


def test_without_bubblewrap_it_runs_and_says_so(ledger, monkeypatch):
    monkeypatch.setattr(runs, "sandbox_fault", lambda: "bubblewrap (bwrap) is not installed")
    status = Recorded(ledger).run()
    assert "NO SANDBOX: bubblewrap" in status["warnings"][0]
    assert status["claims"][0]["verdict"] == "held"
    assert "no_sandbox" in [item["code"] for item in status["qualifiers"]]


def test_a_missing_program_is_a_failed_run(ledger):
    attempt = Recorded(ledger)
    assert attempt.do("run", "--no-sandbox", "--", "made-up-missing", code=1)["runs"][0]["exit_code"] == 127
