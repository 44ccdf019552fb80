from xml.etree import ElementTree

import feedparser
import pytest

from reproledger.render.site import feed as site_feed
from reproledger.render.site.feed import FeedItem
from tests.support.ledgers import BASE_URL
from tests.support.releases import release
from tests.support.varied import HOSTILE_TITLE, imported

ATOM = "{http://www.w3.org/2005/Atom}"


def parsed(ledger, path="feed.xml"):
    """The feed, after checking it for all that RFC 4287 requires."""
    data = (ledger.public / path).read_bytes()
    root = ElementTree.fromstring(data)
    for element in (root, *root.iter(f"{ATOM}entry")):
        assert [len(element.findall(ATOM + name)) for name in ("id", "title", "updated")] == [1, 1, 1]
        assert element.findtext(f"{ATOM}author/{ATOM}name")
        links = element.findall(f"{ATOM}link")
        assert sum(link.get("rel", "alternate") == "alternate" for link in links) == 1
        assert all(link.get("href").startswith("https://") for link in links)
    feed = feedparser.parse(data)
    assert (feed.bozo, feed.version) == (False, "atom10")
    return feed


def entries(ledger):
    return {
        entry.link.removeprefix(f"{BASE_URL}papers/").strip("/"): entry for entry in parsed(ledger).entries
    }


def links(feed):
    return {link.rel: link.href.removeprefix(BASE_URL) for link in feed.feed.links}


def test_each_dated_report_has_one_entry_and_an_undated_import_has_none(varied):
    reports = ["3001.01230/first", "gone/first", "hostile/first", "logged/first", "torn/first", "torn/second"]
    assert sorted(entries(varied)) == reports
    assert len({entry.id for entry in parsed(varied).entries}) == 6


def test_hostile_text_stays_text_and_the_attempters_are_the_authors(varied):
    entry = entries(varied)["hostile/first"]
    assert entry.title == f"Reproduction report on “{HOSTILE_TITLE}”"
    assert [author.name for author in entry.authors] == ["Checker Alpha", "Search and Rescue Lab"]
    assert "&lt;b&gt;We&lt;/b&gt; disagree" in entry.content[0].value


def test_a_withdrawal_shows_with_its_date_and_reason(varied):
    entry = entries(varied)["gone/first"]
    assert entry.title.startswith("Withdrawn: ")
    assert (entry.published[:10], entry.updated[:10]) == ("2026-02-01", "2026-04-01")
    assert "Withdrawal, 2026-04-01: Wrong split" in entry.content[0].value
    assert [tag.term for tag in entry.tags] == ["withdrawn", "computed"]


def test_an_entry_says_when_other_attempts_disagree_and_a_year_is_not_given_as_a_day(varied):
    entry = entries(varied)["torn/first"]
    assert "Attempts disagree" in entry.content[0].value
    assert "published" not in entry
    assert "Published: 2025." in entry.content[0].value


def test_a_report_that_was_held_back_is_dated_by_its_publication(ledger):
    ledger.paper()
    ledger.attempt(date="2026-04-01", published_on="2026-05-01")
    ledger.build()
    [entry] = parsed(ledger).entries
    assert entry.published == entry.updated == "2026-05-01T00:00:00+00:00"


def test_a_release_dates_an_entry_and_a_backdated_notice_still_reaches_subscribers(ledger):
    ledger.paper()
    ledger.attempt()
    release(ledger, on="2026-05-01")
    ledger.notice("reply", date="2026-04-01")
    release(ledger, on="2026-06-01")
    ledger.build()
    [entry] = parsed(ledger).entries
    assert (entry.published[:10], entry.updated[:10]) == ("2026-05-01", "2026-06-01")


def test_an_undated_import_enters_the_feed_with_its_first_notice(ledger):
    ledger.paper("undated", claims=None)
    imported(ledger, "undated")
    ledger.build()
    assert parsed(ledger).entries == []
    ledger.notice("dispute", paper="undated")
    ledger.build()
    [entry] = parsed(ledger).entries
    assert (entry.updated[:10], "published" in entry, entry.author) == (
        "2026-04-01",
        False,
        "Made-up Register",
    )


def test_ids_survive_a_move_and_a_new_name(ledger):
    ledger.paper()
    ledger.attempt()
    ledger.build()
    before = parsed(ledger)
    ledger.site(name="Renamed", base_url="https://example.net/")
    ledger.build()
    after = parsed(ledger)
    assert (after.feed.id, after.entries[0].id) == (before.feed.id, before.entries[0].id)
    assert after.entries[0].link.startswith("https://example.net/")


@pytest.fixture
def small_pages(monkeypatch):
    monkeypatch.setattr(site_feed, "MAX_FEED_ENTRIES", 2)
    monkeypatch.setattr(site_feed, "_RECENT", 1)


@pytest.mark.usefixtures("small_pages")
def test_a_big_feed_is_archived_and_a_closed_archive_keeps_its_bytes(ledger):
    ledger.paper()
    for number, date in enumerate(["2026-01-05", "2026-01-06", "2026-01-07", "2026-02-01", "2026-03-01"]):
        ledger.attempt(f"try-{number}", date=date)
    ledger.build()
    walked, seen, path = [], [], "feed.xml"
    while path:
        feed = parsed(ledger, path)
        assert (
            ("fh_archive" in feed.feed) == (links(feed).get("current") == "feed.xml") == (path != "feed.xml")
        )
        walked.append(links(feed)["self"])
        seen += [entry.link.split("/")[-2] for entry in feed.entries]
        path = links(feed).get("prev-archive")
    assert walked == ["feed.xml", "feed/2026-02.1.xml", "feed/2026-01.2.xml", "feed/2026-01.1.xml"]
    assert seen == ["try-4", "try-3", "try-2", "try-1", "try-0"]
    assert links(parsed(ledger, "feed/2026-01.1.xml"))["next-archive"] == "feed/2026-01.2.xml"

    closed = [ledger.text(path) for path in walked[2:]]
    ledger.paper("another")
    ledger.attempt(paper="another", date="2026-04-01")
    ledger.build()
    assert [ledger.text(path) for path in walked[2:]] == closed


def test_a_change_to_an_archived_entry_reaches_subscribers_behind_a_flood():
    def item(name, entered, updated):
        return FeedItem(entered, True, 0, name, entered, updated, "", "", [], "", "", [])

    flood = [item(f"new/{number}", "2026-06-01", "2026-06-01") for number in range(1200)]
    *archives, subscription = site_feed.feed_documents(
        [item("old/first", "2025-01-01", "2026-05-01"), *flood]
    )
    assert [len(archive.items) for archive in archives] == [1, 500, 500]
    assert (len(subscription.items), subscription.items[-1].id) == (201, "old/first")


def test_an_unreleased_entry_never_moves_a_released_one_to_another_archive():
    def first_archive(*extra):
        released = [
            FeedItem("2026-06-05", False, index, f"p/{index}", None, "2026-06-05", "", "", [], "", "", [])
            for index in range(501)
        ]
        return next(site_feed.feed_documents([*released, *extra])).items

    early = FeedItem("2026-06-01", True, 0, "p/early", None, "2026-06-01", "", "", [], "", "", [])
    assert first_archive(early) == first_archive()
