"""One ledger with a paper for each kind of notice, and drafts among them, looked at through every output."""

import csv
import io
import json
import re
from xml.etree import ElementTree

import pytest

from reproledger.rules.v1.labels import NOTICE_TERMS
from reproledger.rules.v1.notices import NOTICE_KINDS
from tests.support.ledgers import MadeUpLedger, claim, tree
from tests.support.logs import MadeUpLog
from tests.support.releases import notice, release

KINDS = tuple(NOTICE_KINDS)
ANSWERS = {"resolution": "dispute", "reinstatement": "withdrawal"}
OPTIONS = {
    "reply": ("--claim", "error", "--text", "Our own words"),
    "correction": ("--claim", "error", "--field", "published", "--new", "0.73"),
    "redaction": ("--file", "evidence/out.txt"),
}
# What a one-line surface gains, and what it loses.
IN_BRIEF = {
    "contacted": ("could not reproduce", "not contacted"),
    "reply": ("authors replied", "not contacted"),
    "dispute": ("disputed", "withdrawn"),
    "resolution": ("not contacted", "disputed"),
    "withdrawal": ("withdrawn", "could not reproduce"),
    "reinstatement": ("set aside", "withdrawn"),
    "correction": ("corrected", "withdrawn"),
    "redaction": ("redacted", "withdrawn"),
}
UNSEEN = "unseen"


def paper_of(kind):
    return f"made-up-{KINDS.index(kind)}"


def add_drafts(ledger):
    ledger.paper(UNSEEN, title=UNSEEN, doi=f"10.5555/{UNSEEN}", authors=[UNSEEN], claims=[claim(text=UNSEEN)])
    ledger.attempt(paper=UNSEEN, draft=True, collection="spring", report=UNSEEN)
    beside = paper_of("contacted")
    ledger.attempt(
        UNSEEN, beside, draft=True, by=[{"id": UNSEEN}], supersedes={"attempt": "first", "reason": UNSEEN}
    )
    ledger.notice("reply", UNSEEN, beside, reason=UNSEEN)
    MadeUpLog(ledger, f"{UNSEEN}-log", beside).seal().run(f"{UNSEEN} error=0.51\n")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    ledger = MadeUpLedger(tmp_path_factory.mktemp("surfaces"))
    ledger.write("ledger/collections/spring.yaml", {"name": "Spring"})
    for paper in map(paper_of, KINDS):
        ledger.paper(paper)
        ledger.attempt(paper=paper, results={"error": "0.90"}, collection="spring")
        ledger.write(f"reports/{paper}/first/evidence/out.txt", "Output\n")
    add_drafts(ledger)
    release(ledger)
    ledger.build()  # The next build must notice every change, through its cache.
    for kind in KINDS:
        attempt = f"{paper_of(kind)}/first"
        if kind in ANSWERS:
            notice(ledger, ANSWERS[kind], attempt=attempt)
        notice(ledger, kind, "--reason", f"Grounds for the {kind}", *OPTIONS.get(kind, ()), attempt=attempt)
    release(ledger, on="2026-06-01")
    ledger.build()
    return ledger


def csv_row(site, file, column, paper):
    [row] = [
        row for row in csv.DictReader(io.StringIO(site.text(file).lstrip("\ufeff"))) if row[column] == paper
    ]
    return row


def feed_entries(site, paper):
    entries = ElementTree.fromstring(site.text("feed.xml").encode()).iterfind("{*}entry")
    return " ".join(
        text for entry in entries if f"/{paper}/" in (text := ElementTree.tostring(entry, "unicode"))
    )


def listed(site, page, paper):
    """The words of the paper's row or item."""
    items = re.findall(r"<(?:tr|li data-paper).*?</(?:tr|li)>", site.text(page), re.DOTALL)
    item = next(one for one in items if f"papers/{paper}/" in one)
    return re.sub(r"<[^>]*>", " ", item)


@pytest.mark.parametrize("kind", KINDS)
def test_a_notice_shows_with_its_reason_wherever_there_is_room(site, kind):
    paper = paper_of(kind)
    pages = [site.text(f"papers/{paper}/{page}") for page in ("index.html", "index.md", "first/index.html")]
    [entry] = [one for one in site.json("ledger.json")["papers"] if one["id"] == paper]
    data = [
        json.dumps(entry),
        site.text(f"papers/{paper}/index.json"),
        csv_row(site, "ledger.csv", "id", paper)["notices"],
    ]
    for text in [*pages, *data, feed_entries(site, paper), site.text("llms-full.txt")]:
        assert f"Grounds for the {kind}" in text
    assert NOTICE_TERMS[kind].label.split("'")[-1] in pages[0]
    assert "2026-06-01" in feed_entries(site, paper)
    assert re.search(rf"Notice \d+-{kind}", site.text("log/index.html"))


@pytest.mark.parametrize("kind", KINDS)
def test_a_notice_changes_every_one_line_surface(site, kind):
    paper, (gained, lost) = paper_of(kind), IN_BRIEF[kind]
    [line] = [line for line in site.text("llms.txt").splitlines() if f"papers/{paper}/" in line]
    # The sentence on a finding that was set aside rightly names what it was, and what became of it.
    line = re.sub(r"The finding of attempt .*?\.", "", line)
    surfaces = {
        "badge": site.text(f"badge/{paper}.svg"),
        "shields": site.json(f"badge/{paper}.json")["message"],
        "llms.txt": line.replace("_", " "),
        "list": listed(site, "ledger/index.html", paper),
    }
    assert {
        name for name, text in surfaces.items() if gained not in text.lower() or lost in text.lower()
    } == set()


def test_a_withdrawn_attempt_keeps_its_addresses_and_looks_current_nowhere(site):
    paper = paper_of("withdrawal")
    assert (site.public / f"bundles/{paper}/first.zip").is_file()
    for page in (site.text(f"papers/{paper}/index.html"), site.text(f"papers/{paper}/first/index.html")):
        assert re.search(
            r'class="banner(?:(?!</(?:div|aside)>).)*Grounds for the withdrawal', page, re.DOTALL
        )
        assert "withdrawn" in re.search(r'ld\+json">(.*?)</script>', page, re.DOTALL)[1].lower()
    assert csv_row(site, "claims.csv", "paper", paper)["status"] == "withdrawn"
    assert [row["status"] for row in site.json("claims.json")["claims"] if row["paper"] == paper] == [
        "withdrawn"
    ]
    for page in ("bundles/index.html", "collections/spring/index.html"):
        assert "withdrawn" in listed(site, page, paper).lower()
    assert "withdrawn" in "".join(content.decode() for content in tree(site.public / "search/rows").values())


def test_a_correction_shows_old_beside_new_and_a_reply_its_words(site):
    assert re.search(
        r"0\.50.{0,120}0\.73", site.text(f"papers/{paper_of('correction')}/index.html"), re.DOTALL
    )
    assert "Our own words" in site.text(f"papers/{paper_of('reply')}/index.html")


def test_a_draft_is_in_no_file_and_no_name(site):
    files = tree(site.public)
    assert [path for path, content in files.items() if UNSEEN.encode() in content or UNSEEN in path] == []
    assert site.json(f"papers/{paper_of('contacted')}/index.json")["attempts"][0]["status"] == "current"
    assert site.cli("build", "--drafts", "--out", site.root / "preview").code == 0
    assert UNSEEN.encode() in tree(site.root / "preview")["ledger.json"]
