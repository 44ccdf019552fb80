import contextlib
import socket
import subprocess
import time
import urllib.error
import urllib.request

import pytest

from tests.support.ledgers import BASE_URL, PAPER
from tests.support.serving import served
from tests.support.varied import DOI

CALLS = [
    ("check_paper", {"paper": f"https://doi.org/{DOI.upper()}"}),
    ("search_reports", {"query": "logged"}),
    ("get_report", {"paper": PAPER}),
    ("how_to_verify", {"paper": "logged"}),
    ("request_rerun", {"paper": "10.5555/unknown"}),
    ("check_references", {"text": f"{DOI}\n10.5555/unknown"}),
]


@contextlib.contextmanager
def http_server(start_python, location):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with start_python("-m", "reproledger_mcp", location, "--http", "--port", port) as process:
        try:
            while process.poll() is None:
                with contextlib.suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.05)
            yield f"http://127.0.0.1:{port}/mcp"
        finally:
            process.terminate()


def check_session(session):
    assert [tool["name"] for tool in session["tools"]] == [name for name, _ in CALLS]
    assert all(tool["annotations"]["read_only_hint"] and tool["output_schema"] for tool in session["tools"])
    checked, found, report, verifying, request, references = session["answers"]
    assert checked["paper"]["answer"].startswith("Yes, within a broad bound")
    assert [paper["outcome"] for paper in found["papers"]] == ["could_not_reproduce"]
    assert report["report"]["text"].endswith("It gave 2.15e-3.")
    assert f"{BASE_URL}bundles/logged/first.zip" in verifying["steps"][1]["command"]
    assert (request["sent"], request["contact"]) == (False, "keepers@example.org")
    assert [one["status"] for one in references["references"]] == ["listed", "not_listed"]


@pytest.fixture(params=["folder", "loopback site"])
def location(request, site):
    with served(site) if request.param == "loopback site" else contextlib.nullcontext(site) as place:
        yield place


def test_the_official_client_calls_every_tool_over_stdio(client, location):
    check_session(client(transport="stdio", location=location, calls=CALLS))


def test_the_official_client_calls_every_tool_over_http_and_a_foreign_page_cannot(
    client, start_python, location
):
    with http_server(start_python, location) as address:
        for mode in ("auto", "legacy"):
            check_session(client(transport="http", location=address, calls=CALLS, mode=mode))
        headers = {"Origin": "https://example.org", "Content-Type": "application/json"}
        with pytest.raises(urllib.error.HTTPError, match="403"):
            urllib.request.urlopen(urllib.request.Request(address, b"{}", headers))


def test_a_folder_without_a_site_is_refused_with_a_remedy(start_python, tmp_path):
    process = start_python("-m", "reproledger_mcp", tmp_path, stderr=subprocess.PIPE)
    message = process.communicate()[1]
    assert process.returncode == 2
    assert "run `reproledger build` first" in message
