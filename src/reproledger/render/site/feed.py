"""The Atom feed: `feed.xml`, and for a big ledger its archives under `feed/` (RFC 5005, section 4).

An item leaves out the report's prose, so that editing a report leaves the feed alone. An archive holds one
month's items, or a part of them. New items come last, so a closed archive keeps its own.
"""

import datetime
import heapq
import uuid
from collections.abc import Iterable, Iterator
from html import escape
from itertools import groupby
from typing import Any, NamedTuple

import orjson

from reproledger.formats.rows import AttemptRow, PaperRow
from reproledger.limits import MAX_FEED_ENTRIES, MAX_RELEASE_ENTRIES
from reproledger.model.compiled import CompiledAttempt
from reproledger.model.dates import first_day
from reproledger.model.site import Site
from reproledger.render.files import Output
from reproledger.render.paper.citations import report_authors, report_title
from reproledger.render.qualifiers import said_once
from reproledger.render.views import PaperView, Section, SectionInput, SiteView
from reproledger.rules.v1.standing import AttemptStanding
from reproledger.rules.versions import Labels

_FEED_PATH = "feed.xml"
_RECENT = MAX_FEED_ENTRIES // 5
_HISTORY_NAMESPACE = "http://purl.org/syndication/history/1.0"
_ATOM_TYPE = "application/atom+xml"
# Atom requires a date even of an empty feed, and the clock would make two builds differ.
_NEVER_UPDATED = "1970"


class FeedItem(NamedTuple):
    """What the feed says of one attempt. Items sort in the order in which they entered the ledger."""

    entered: str
    """The day of release; until then, the date of publication."""
    unreleased: bool
    log_index: int
    id: str
    """`<paper>/<attempt>`."""
    published: str | None
    updated: str
    title: str
    url: str
    authors: list[str]
    answer: str
    html: str
    categories: list[str]
    notices: int = 0


class FeedDocument(NamedTuple):
    """The subscription feed, or one of its archives."""

    path: str
    items: list[FeedItem]
    links: dict[str, str | None]
    """Paths of other documents, by relation."""


class _ArchiveExtension:
    """Tells feedgen to label a document as an archive."""

    def extend_ns(self) -> dict[str, str]:
        return {"fh": _HISTORY_NAMESPACE}

    def extend_atom(self, feed: Any) -> Any:
        from feedgen.util import xml_elem

        xml_elem(f"{{{_HISTORY_NAMESPACE}}}archive", feed)
        return feed


def _html(paper: PaperRow, attempt: AttemptRow, labels: Labels) -> str:
    def listed(texts: list[str]) -> str:
        return f"<ul>{''.join(f'<li>{escape(text)}</li>' for text in texts)}</ul>" if texts else ""

    def paragraph(text: str) -> str:
        return f"<p>{escape(text)}</p>"

    assurance = labels.ASSURANCE_TERMS[attempt["assurance"]]
    notices = [
        f"{labels.NOTICE_TERMS[notice['kind']].label}, {notice['date']}: {notice['reason']}"
        for notice in attempt["notices"]
    ]
    differs = paper["answer"] != attempt["answer"]
    return "".join(
        [
            paragraph(attempt["answer"]),
            listed([qualifier["text"] for qualifier in said_once(attempt["qualifiers"], labels)]),
            paragraph(f"The paper as a whole — {paper['answer']}") if differs else "",
            paragraph(f"Assurance: {assurance.label.lower()}."),
            listed(notices),
            paragraph(
                f"Revision {attempt['revision']}. Published: {attempt['published_on'] or 'no date given'}."
            ),
        ]
    )


def _title(view: PaperView, attempt: CompiledAttempt, standing: AttemptStanding) -> str:
    """The outcome is left to the answer, which never comes without its qualifiers."""
    state = "draft" if attempt.draft else standing.status
    title = report_title(view.title, standing)
    return title if state == "current" else f"{state.capitalize()}: {title}"


def _feed_items(view: PaperView) -> Iterator[FeedItem]:
    """Atom needs a date, so an attempt that has none, of its own or from a release or a notice, gets no item."""
    for (attempt, standing), row in zip(
        view.paper.attempts_with_standing(), view.entry["attempts"], strict=True
    ):
        if not (updated := row["updated_on"]):
            continue
        released = attempt.revisions[0].released
        outcomes = [row.get("reading", row["outcome"])] if standing.status == "current" else []
        yield FeedItem(
            entered=released.leaf["date"] if released else row["published_on"] or row["notices"][0]["date"],
            unreleased=released is None,
            log_index=released.index if released else 0,
            id=f"{view.paper.id}/{attempt.id}",
            published=row["published_on"],
            updated=updated,
            title=_title(view, attempt, standing),
            url=row["url"],
            authors=[author.name for author in report_authors(attempt, view.site.config)],
            answer=row["answer"],
            html=_html(view.entry, row, view.site.labels),
            categories=[*outcomes, standing.status, standing.basis],
            notices=len(row["notices"]),
        )


def _month(item: FeedItem) -> str:
    return item.entered[:7]


def _filing_order(item: FeedItem) -> tuple[str, bool, FeedItem]:
    """Unreleased items can come and go, so they stand where they cannot displace a released one."""
    return _month(item), item.unreleased, item


def _recency(item: FeedItem) -> tuple[str, FeedItem]:
    return item.updated, item


def _newest_first(items: Iterable[FeedItem]) -> list[FeedItem]:
    return sorted({item.id: item for item in items}.values(), key=_recency, reverse=True)


def _batches(items: list[FeedItem]) -> Iterator[tuple[str, list[FeedItem]]]:
    for month, group in groupby(items, key=_month):
        members = list(group)
        for number, start in enumerate(range(0, len(members), MAX_FEED_ENTRIES), 1):
            yield f"feed/{month}.{number}.xml", members[start : start + MAX_FEED_ENTRIES]


def feed_documents(items: Iterable[FeedItem]) -> Iterator[FeedDocument]:
    """Share the items among the archives and the subscription feed, which comes last."""
    ordered = sorted(items, key=_filing_order)
    if len(ordered) <= MAX_FEED_ENTRIES:
        yield FeedDocument(_FEED_PATH, _newest_first(ordered), {})
        return
    *closed, (_, still_open) = _batches(ordered)
    paths = [None, *(path for path, _ in closed), None]
    for (path, members), before, after in zip(closed, paths, paths[2:], strict=False):
        links = {"current": _FEED_PATH, "prev-archive": before, "next-archive": after}
        yield FeedDocument(path, _newest_first(members), links)
    # Readers fetch an archive once, so a withdrawal must come round again, even behind a flood of new items.
    changed = (item for item in ordered if item.updated > item.entered or item.notices)
    recent = [
        *heapq.nlargest(_RECENT, ordered, key=_recency),
        *heapq.nlargest(_RECENT, changed, key=_recency),
    ]
    yield FeedDocument(_FEED_PATH, _newest_first([*still_open, *recent]), {"prev-archive": paths[-2]})


def _permanent_id(site: Site, name: str) -> str:
    return uuid.uuid5(uuid.NAMESPACE_URL, f"reproledger:{site.ledger_id or site.base_url}:{name}").urn


def _start_of(date: str) -> datetime.datetime:
    return datetime.datetime.combine(first_day(date), datetime.time(), datetime.UTC)


def _updated_at(item: FeedItem) -> datetime.datetime:
    """Records have days, not times. A second for each notice lets a reader see one that came on the same day."""
    return _start_of(item.updated) + datetime.timedelta(seconds=item.notices)


def _add_entry(feed: Any, site: Site, item: FeedItem) -> None:
    entry = feed.add_entry(order="append")
    entry.id(_permanent_id(site, item.id))
    entry.title(item.title)
    entry.link(href=item.url)
    entry.updated(_updated_at(item))
    if item.published and item.published.count("-") == 2:  # A year or a month must not pass for a day.
        entry.published(_start_of(item.published))
    entry.author([{"name": name} for name in item.authors])
    entry.summary(item.answer)
    entry.content(item.html, type="html")
    entry.category([{"term": term} for term in item.categories])


def _atom_xml(document: FeedDocument, site: Site) -> bytes:
    from feedgen.feed import FeedGenerator  # A rebuild may leave the feed alone.

    feed = FeedGenerator()
    feed.id(_permanent_id(site, ""))
    feed.title(site.name)
    feed.subtitle(site.description)
    feed.author(name=site.name)
    feed.language("en")
    feed.generator("reproledger")
    feed.updated(max(map(_updated_at, document.items), default=_start_of(_NEVER_UPDATED)))
    feed.link(href=site.base_url, rel="alternate", type="text/html")
    for relation, path in {"self": document.path, **document.links}.items():
        if path:
            feed.link(href=site.base_url + path, rel=relation, type=_ATOM_TYPE)
    if document.path != _FEED_PATH:
        feed.register_extension("history", _ArchiveExtension, rss=False)
    for item in document.items:
        _add_entry(feed, site, item)
    return bytes(feed.atom_str(pretty=True))


def _upgrade_item(site: SiteView, day: str) -> FeedItem:
    """Those who watch a ledger with a saved verifier hear here why it has stopped answering."""
    number = site.settings.format.number
    text = (
        "Papers are now judged claim by claim, and what was not tested no longer counts against them. No released "
        "bundle has changed. Replace any saved copy of verify.py: the new one accepts the checkpoints that you saved."
    )
    return FeedItem(
        entered=day,
        unreleased=False,
        log_index=MAX_RELEASE_ENTRIES,
        id=f"format {number}",
        published=day,
        updated=day,
        title=f"This ledger has moved to format {number}",
        url=site.url("verify/"),
        authors=[site.config.name],
        answer=text,
        html=f"<p>{text}</p>",
        categories=["upgrade"],
    )


def _feed_files(given: SectionInput) -> Iterator[Output]:
    items = [FeedItem(*fields) for paper in given.json_parts() for fields in paper]
    if day := given.site.settings.upgraded_on:
        items.append(_upgrade_item(given.site, day))
    for document in feed_documents(items):
        yield Output(document.path, _atom_xml(document, given.site.config))


FEED = Section(_feed_files, part=lambda view: orjson.dumps([tuple(item) for item in _feed_items(view)]))
