"""Over the web, "tampered" (1) and "could not fetch" (3) are never confused."""

import contextlib
from http.server import BaseHTTPRequestHandler
from urllib.parse import unquote

import pytest

from reproledger.verify import fetching
from tests.support.ledgers import PAPER, cli, tree
from tests.support.serving import answering
from tests.support.specimens import LOGGED, fill_with_specimens

BADGE = f"badge/{PAPER}.svg"


class Host:
    """A made-up host. `answers` replaces the reply for a path: a function that gives status, headers and body."""

    def __init__(self, files):
        self.files, self.answers, self.asked = files, {}, []

    def reply(self, address):
        self.asked.append(address)
        path = unquote(address).removeprefix("/site/")
        if path in self.answers:
            return self.answers[path]()
        return (200, {}, self.files[path]) if path in self.files else (404, {}, b"")

    @contextlib.contextmanager
    def serving(self):
        host = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                status, headers, body = host.reply(self.path)
                self.send_response(status)
                for name, value in ({"Content-Length": len(body)} | headers).items():
                    self.send_header(name, value)
                self.end_headers()
                with contextlib.suppress(ConnectionError):
                    self.wfile.write(body)

            def log_message(self, *arguments):
                pass

        with answering(Handler) as address:
            self.url = f"{address}/site/"
            yield self


@pytest.fixture
def host(specimen_site, monkeypatch):
    monkeypatch.setattr("reproledger.verify.site._SETTLING_SECONDS", 0)
    with Host(tree(specimen_site)).serving() as host:
        yield host


def test_a_served_site_and_a_served_bundle_pass(host):
    assert cli("verify", host.url.rstrip("/"), "--json").json["papers"] == 3
    assert cli("verify", host.url + LOGGED, "--json").json["outcome"] == "could_not_reproduce"


def test_large_files_are_spooled_to_disk(host, monkeypatch):
    monkeypatch.setattr(fetching, "HELD_IN_MEMORY", 2000)
    assert cli("verify", host.url, "--json").json["claims"] == 3


def test_a_changed_or_withheld_file_is_tampering(host):
    host.files[BADGE] += b" "
    del host.files[LOGGED]
    ran = cli("verify", host.url)
    assert (ran.code, ran.err) == (1, f"error: {LOGGED}: the site has no such file\n")


def test_a_file_that_never_ends_is_cut_off(host):
    host.files[BADGE] = bytes(3_000_000)
    ran = cli("verify", host.url)
    assert (ran.code, f"{BADGE}: longer than" in ran.err) == (1, True)


@pytest.mark.parametrize("path", ["release.json", "ledger.json", LOGGED])
@pytest.mark.parametrize(
    "answer", [(503, {}, b""), (403, {}, b""), (429, {}, b""), (200, {"Content-Length": 999}, b'{"sch')]
)
def test_an_outage_or_a_broken_transfer_is_not_tampering(host, path, answer):
    host.answers[path] = lambda: answer
    ran = cli("verify", host.url)
    assert (ran.code, "could not fetch" in ran.err) == (3, True)


@pytest.mark.parametrize("answer", [(404, {}, b""), (200, {}, b"<html>Sign in to the network</html>")])
def test_an_address_that_is_no_ledger_is_not_tampering(host, answer):
    host.answers["release.json"] = lambda: answer
    assert cli("verify", host.url).code == 3
    assert cli("verify", f"{host.url}bundles/none.zip").code == 3


def test_a_host_that_hangs_up_is_not_tampering(host):
    def hang_up():
        raise ConnectionResetError

    host.answers[LOGGED] = hang_up
    assert cli("verify", host.url).code == 3


def test_an_outage_does_not_hide_a_fault_already_found(host):
    host.files[BADGE] += b" "
    host.answers["verify/verify.py"] = lambda: (503, {}, b"")
    assert cli("verify", host.url).code == 1


@pytest.mark.parametrize("manifest_lags", [False, True])
def test_a_site_redeployed_in_mid_check_is_not_tampering(host, ledger, manifest_lags):
    fill_with_specimens(ledger)
    ledger.notice("withdrawal")
    newer = tree(ledger.build())

    def deploy():
        if manifest_lags:  # As when one cache in front of the host is ahead of the others, once.
            del host.answers["ledger.json"]
        else:
            host.files = newer
        return 200, {}, newer["ledger.json"]

    host.answers["ledger.json"] = deploy
    ran = cli("verify", host.url)
    assert (ran.code, "changed while it was being checked" in ran.err) == (3, True)
    assert cli("verify", host.url).code == 0


def test_a_redirect_is_followed_only_within_the_site(host):
    host.files["moved.svg"] = host.files[BADGE]
    host.answers[BADGE] = lambda: (302, {"Location": "/site/moved.svg"}, b"")
    assert cli("verify", host.url).code == 0
    with Host({}).serving() as other:
        for location in (
            f"{other.url}moved.svg",
            "/elsewhere/moved.svg",
            "/site/%2e%2e/moved.svg",
            f"{host.url}../moved.svg",
        ):
            host.answers[BADGE] = lambda location=location: (302, {"Location": location}, b"")
            host.asked.clear()
            ran = cli("verify", host.url)
            assert (ran.code, "outside the site" in ran.err) == (3, True)
            assert not [address for address in host.asked + other.asked if "moved" in address]


def test_only_web_addresses_are_fetched(specimen_site):
    assert cli("verify", specimen_site.as_uri()).code == 2
