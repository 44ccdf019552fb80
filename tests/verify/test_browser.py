"""The verify page, driven in a browser."""

from typing import NamedTuple

import pytest

from reproledger.formats.addresses import proof_path
from tests.support.forging import ForgedBundle
from tests.support.ledgers import PAPER, MadeUpLedger
from tests.support.releases import new_key, release
from tests.support.serving import served
from tests.support.specimens import (
    EVIDENCE,
    IMPORTED,
    LOGGED,
    OTHER_PAPER,
    TYPED,
    fill_with_specimens,
    redact_output,
)

PROOF = proof_path(PAPER, "first", 1)


class Served(NamedTuple):
    ledger: MadeUpLedger
    url: str
    key: str

    def read(self, path):
        return (self.ledger.public / path).read_bytes()


@pytest.fixture(scope="module")
def signed(tmp_path_factory):
    ledger = MadeUpLedger(tmp_path_factory.mktemp("signed") / "ledger")
    fill_with_specimens(ledger)
    ledger.notice("contacted")
    ledger.notice("reply")
    key = new_key(ledger)
    release(ledger, key)
    ledger.attempt("later", OTHER_PAPER)
    with served(ledger.build()) as url:
        yield Served(ledger, url, key.public)


@pytest.fixture(scope="module")
def tab(browser):
    tab = browser.new_page()
    tab.requests, tab.errors = [], []
    tab.on("request", lambda request: tab.requests.append(request))
    tab.on("pageerror", lambda error: tab.errors.append(str(error)))
    tab.on(
        "console",
        lambda message: "Content Security Policy" in message.text and tab.errors.append(message.text),
    )
    return tab


@pytest.fixture
def page(tab, signed):
    tab.goto(f"{signed.url}verify/")
    tab.requests.clear()
    yield tab
    tab.unroute_all()
    assert tab.errors == []
    assert {request.method for request in tab.requests} <= {"GET"}


def outcome(page):
    result = page.wait_for_selector("#result[data-state]:not([data-state=working])")
    return result.get_attribute("data-state"), result.inner_text()


def chosen(page, data, key=""):
    page.fill("#key", key)
    page.set_input_files(
        "input[type=file]", {"name": "bundle.zip", "mimeType": "application/zip", "buffer": bytes(data)}
    )
    return outcome(page)


@pytest.mark.parametrize("path", [LOGGED, TYPED, IMPORTED])
def test_a_good_bundle_passes_and_verdicts_are_left_to_the_script(page, signed, path):
    state, text = chosen(page, signed.read(path), signed.key)
    assert (state, "signed by the key you gave" in text, "verify.py’s job" in text) == ("passed", True, True)
    assert ("6 events" if path == LOGGED else "no event log") in text


def test_a_dropped_bundle_passes_and_the_sites_own_key_is_called_that(page, signed):
    files = page.evaluate_handle(
        "bytes => { const files = new DataTransfer(); files.items.add(new File([Uint8Array.from(bytes)], 'a.zip')); return files; }",
        list(signed.read(LOGGED)),
    )
    page.dispatch_event(".verify-drop", "drop", {"dataTransfer": files})
    state, text = outcome(page)
    assert (state, "taken from this site" in text) == ("passed", True)


def test_the_button_on_a_reports_page_checks_its_bundle(page, signed):
    page.goto(f"{signed.url}papers/{PAPER}/first/")
    page.locator("a[href*='verify/?bundle=']").first.click()
    state, text = outcome(page)
    assert (state, f"{PAPER}/first, revision 1" in text) == ("passed", True)


def with_file(forged, path, data):
    forged.files[path] = data
    return forged


def without_event(forged, position):
    del forged.events[position]
    return forged.with_log().fitted()


@pytest.mark.parametrize(
    ("tamper", "words"),
    [
        (lambda forged: bytes(forged).replace(b"fitting", b"cheated"), f"{EVIDENCE} is damaged"),
        (lambda forged: bytes(forged) + b"hidden", "belong to no file"),
        (lambda forged: b"Not a zip", "not a bundle"),
        (lambda forged: with_file(forged, EVIDENCE, b"error=0.51\n"), f"{EVIDENCE} contradicts its digest"),
        (lambda forged: with_file(forged, "<img src=x>", b""), "<img src=x> is not listed"),
        (
            lambda forged: with_file(forged, EVIDENCE, b"error=0.51\n").fitted(),
            "is not the file that log.jsonl names",
        ),
        (lambda forged: with_file(forged, "record.json", b"null").summed(), "does not name an attempt"),
        (
            lambda forged: with_file(forged, "report.md", b"No head").fitted(),
            "report.md does not name the head",
        ),
        (lambda forged: without_event(forged, 2), "breaks at line 3"),
        (lambda forged: without_event(forged, -1), "cut short"),
        (
            lambda forged: with_file(forged, "audit.yaml", b"score: 10").fitted(),
            "not the bundle that was released",
        ),
    ],
)
def test_a_tampered_bundle_fails_and_the_place_is_named(page, signed, tamper, words):
    state, text = chosen(page, tamper(ForgedBundle(signed.read(LOGGED))))
    assert (state, words in text) == ("failed", True), text


@pytest.mark.parametrize(
    ("line", "words"), [(3, "does not lead to the checkpoint"), (-2, "signature is false")]
)
def test_a_false_proof_or_signature_fails(page, signed, line, words):
    lines = signed.read(PROOF).split(b"\n")
    lines[line] = lines[line][:-20] + (b"A" if lines[line][-20:-19] != b"A" else b"B") + lines[line][-19:]
    page.route(f"**/{PROOF}", lambda route: route.fulfill(body=b"\n".join(lines)))
    state, text = chosen(page, signed.read(LOGGED))
    assert (state, words in text) == ("failed", True), text


def test_another_key_fails_and_a_mistyped_one_decides_nothing(page, signed):
    assert chosen(page, signed.read(LOGGED), new_key(signed.ledger, "other").public)[0] == "failed"
    assert chosen(page, signed.read(LOGGED), signed.key[:-1])[0] == "unknown"


def test_an_outage_is_not_called_tampering(page, signed):
    page.route(f"**/{PROOF}", lambda route: route.fulfill(status=503))
    assert chosen(page, signed.read(LOGGED))[0] == "unknown"


@pytest.mark.parametrize("path", [LOGGED, PROOF, "log/keys.json", f"papers/{PAPER}/index.json"])
def test_a_page_in_place_of_a_file_is_not_blamed_on_the_bundle(page, signed, path):
    page.route(f"{signed.url}{path}", lambda route: route.fulfill(body="\n<!doctype html><h1>Log in</h1>"))
    page.goto(f"{signed.url}verify/?bundle={LOGGED}")
    state, text = outcome(page)
    assert (state, f"A web page came in place of {path}" in text) == ("unknown", True)


def test_a_page_that_was_saved_as_a_bundle_decides_nothing(page):
    assert chosen(page, b"<html>Log in</html>")[0] == "unknown"


def test_a_bundle_that_no_longer_counts_gets_no_plain_pass(page, ledger):
    ledger.paper()
    for name in ("gone", "old", "mended"):
        ledger.attempt(name)
    release(ledger)
    ledger.attempt("new", supersedes={"attempt": "old", "reason": "A made-up reason"})
    ledger.notice("withdrawal", "gone")
    ledger.ok(
        *("notice", "correction", f"{PAPER}/mended", "--reason", "A slip"),
        *("--claim", "error", "--field", "where", "--new", "Table 3"),
    )
    release(ledger)
    with served(ledger.build()) as url:
        for name, due, words in (
            ("gone", "outdated", "was withdrawn"),
            ("old", "outdated", "superseded by “new”"),
            ("mended", "outdated", "replaced it with revision 2"),
            ("mended.r2", "passed", "has not been withdrawn"),
        ):
            page.goto(f"{url}verify/?bundle=bundles/{PAPER}/{name}.zip")
            state, text = outcome(page)
            assert (state, words in text) == (due, True), text


def test_an_unreleased_bundle_does_not_pass_for_a_released_one(page, signed):
    assert chosen(page, signed.read(f"bundles/{OTHER_PAPER}/later.zip"))[0] == "unreleased"


def test_a_redacted_bundle_of_an_unsigned_log_says_both(page, ledger):
    fill_with_specimens(ledger)
    release(ledger)
    redact_output(ledger)
    with served(ledger.build()) as url:
        page.goto(f"{url}verify/?bundle={LOGGED}")
        state, text = outcome(page)
    assert (state, f"not checkable: {EVIDENCE}" in text, "log is unsigned" in text) == (
        "redacted",
        True,
        True,
    )


@pytest.mark.parametrize(
    "link",
    [
        "{url}" + LOGGED,
        "/{url_path}" + LOGGED,
        "../" + LOGGED,
        "bundles/../../a.zip",
        "bundles/%252e%252e/a.zip",
    ],
)
def test_a_link_can_name_nothing_but_a_bundle_of_this_site(page, signed, link):
    page.goto(
        f"{signed.url}verify/?bundle="
        + link.format(url=signed.url, url_path=signed.url.removeprefix("http:/"))
    )
    assert outcome(page)[0] == "unknown"
    assert [request.url for request in page.requests if request.resource_type == "fetch"] == []


def test_an_address_that_holds_another_bundle_fails(page, signed):
    page.route(f"{signed.url}{LOGGED}", lambda route: route.fulfill(body=signed.read(TYPED)))
    page.goto(f"{signed.url}verify/?bundle={LOGGED}")
    assert outcome(page)[0] == "failed"
