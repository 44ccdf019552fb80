import re
import subprocess
import threading
import urllib.error
import urllib.request

import pytest

from reproledger.pipeline.preview import PreviewServer
from tests.support.ledgers import PAPER, start_cli


@pytest.fixture
def preview(ledger):
    ledger.paper()
    ledger.attempt()
    with start_cli(
        "serve",
        "--root",
        ledger.root,
        "--port",
        0,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    ) as server:
        try:
            yield next(match[1] for line in server.stdout if (match := re.match(r"Serving at (\S+)", line)))
        finally:
            server.kill()


def test_an_open_page_follows_edits_shows_errors_and_recovers(ledger, preview, browser):
    page = browser.new_page()
    page.set_default_timeout(90_000)
    page.goto(f"{preview}papers/{PAPER}/")
    ledger.paper(title="An Edited Title")
    page.get_by_role("heading", name="An Edited Title").wait_for()
    ledger.paper(year="<b>soon</b>")
    page.get_by_text("'<b>soon</b>' is not a whole number").wait_for()
    ledger.paper(title="A Mended Title")
    page.get_by_role("heading", name="A Mended Title").wait_for()
    assert not ledger.public.exists()


def test_an_error_page_does_not_outlive_a_restart(tmp_path, browser):
    (tmp_path / "index.html").write_text("<body><h1>Mended</h1></body>")
    page, port = browser.new_page(), 0
    page.set_default_timeout(90_000)
    for error, heading in (("A made-up error", "The ledger does not build"), (None, "Mended")):
        with PreviewServer(tmp_path, port) as server:
            server.announce(error)
            threading.Thread(target=server.serve_forever, daemon=True).start()
            if error:
                page.goto(server.url)
            page.get_by_role("heading", name=heading).wait_for()
            port = server.server_port
            server.shutdown()
    assert page.locator("pre").count() == 0


def test_the_preview_answers_only_to_its_own_name(preview):
    assert preview.startswith("http://127.0.0.1:")
    with pytest.raises(urllib.error.HTTPError, match="421"):
        urllib.request.urlopen(urllib.request.Request(preview, headers={"Host": "elsewhere.example"}))
