"""A ledger's papers, indexed in memory as the site's `search/` files index them for the browser."""

import bisect
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from reproledger_mcp.resolver.comparison import MOST_AUTHORS, Record
from reproledger_mcp.resolver.ids import address_key, lookup_key
from reproledger_mcp.resolver.words import one_typo_apart, title_words, words_of

WORD_HEAD = 3
TITLE_HEAD = 8
NAME_MARK = "!"
"""Follows a word that is a paper's name, which counts for more than the same word elsewhere."""


class Indexed(NamedTuple):
    """What is indexed of one item of `ledger.json`."""

    id: str
    leader: str
    """Its own id, unless it is merged into another paper."""
    record: Record
    main_words: str
    side_words: str


def indexed(item: Mapping[str, Any]) -> Indexed:
    """Take what is indexed from an item of `ledger.json`."""
    title, short_name, venue = (item.get(name) or "" for name in ("title", "short_name", "venue"))
    authors, year = item.get("authors", []), item.get("year")
    given = [
        text for text in (item["id"], item.get("arxiv"), item.get("doi"), *item.get("aliases", [])) if text
    ]
    ids = [lookup_key(text) for text in given]
    ids += [address_key(text) for text in (*ids, item.get("paper_url") or "") if text.startswith("http")]
    side = [venue, *given]
    for attempt in item["attempts"]:
        source = attempt.get("source") or {}
        side += [source.get("wording") or "", source.get("fields", {}).get("report_title", "")]
    names = words_of(" ".join([short_name, *re.findall(r"^\S+(?=[:,] )", title)]))
    main = words_of(" ".join([title, *authors, str(year or "")]))
    return Indexed(
        item["id"],
        item.get("merged_into") or item["id"],
        Record(title, short_name, authors[:MOST_AUTHORS], year, venue, ids),
        " ".join([*main, *names, *(name + NAME_MARK for name in names)]),
        " ".join(words_of(" ".join(side))),
    )


class Vocabulary:
    """Words, each with the papers that have it."""

    def __init__(self, texts: Iterable[tuple[int, str]]) -> None:
        self._papers: dict[str, list[int]] = defaultdict(list)
        for number, text in texts:
            for word in set(text.split()):
                self._papers[word].append(number)
        self._words = sorted(self._papers)

    def papers(self, word: str) -> list[int]:
        return self._papers.get(word, [])

    def starting(self, start: str) -> list[str]:
        first, last = (bisect.bisect_left(self._words, start + end) for end in ("", "\U0010ffff"))
        return self._words[first:last]

    def respellings(self, word: str) -> list[str]:
        """List the words one typo away. Like the browser, it finds a very short word only by its start."""
        near = (other for other in self._words if len(other) > WORD_HEAD or word.startswith(other))
        return [other for other in near if one_typo_apart(word, other) and not other.endswith(NAME_MARK)]


class Index:
    """Papers are numbered by the length of their titles, so that of two equal matches the shorter comes first."""

    def __init__(
        self, items: list[Indexed], base_url: str, claims: Callable[[], Iterable[tuple[str, str]]]
    ) -> None:
        """`claims` gives each claim's paper and text. It is called only once a search needs them."""
        self.base_url, self._items, self._claims = base_url, items, claims
        leaders = [item for item in items if item.leader == item.id]
        leaders.sort(key=lambda item: (len(" ".join(words_of(item.record.title))), item.id))
        self.papers = [item.id for item in leaders]
        numbers = {paper: number for number, paper in enumerate(self.papers)}
        self._numbers = {item.id: numbers[item.leader] for item in items}
        self.records: list[list[Record]] = [[] for _ in leaders]
        self.ids: dict[str, set[int]] = defaultdict(set)
        self.titles: dict[str, list[tuple[str, int]]] = defaultdict(list)
        for item in sorted(items, key=lambda item: (item.leader != item.id, item.id)):
            number, title = self._numbers[item.id], "".join(title_words(item.record.title))
            self.records[number].append(item.record)
            self.titles[title[:TITLE_HEAD]].append((title, number))
            for key in item.record.ids:
                self.ids[key].add(number)

    @cached_property
    def main_words(self) -> Vocabulary:
        """The words of titles, short names, authors and years."""
        return Vocabulary((self._numbers[item.id], item.main_words) for item in self._items)

    @cached_property
    def side_words(self) -> Vocabulary:
        """The words of venues, ids, claims and registers' summaries."""
        texts = {item.id: [item.side_words] for item in self._items}
        for paper, text in self._claims():
            texts.get(paper, []).extend(words_of(text))
        return Vocabulary((self._numbers[paper], " ".join(own)) for paper, own in texts.items())
