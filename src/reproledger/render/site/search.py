"""`search/`: an inverted index in small files, of which a search fetches a few. `assets/search/` reads it.

Papers are numbered by the length of their titles, so that of two equal matches the shorter title comes first.
Every file names that numbering, and the browser refuses to mix files of two builds.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

from reproledger.canonical import sha256_hex
from reproledger.model.spelling import words_of
from reproledger.render.files import Output, json_bytes
from reproledger.render.site.listed_papers import ORDERS, Facet, ListedPaper

_ROWS_PER_FILE = 10
_PAPERS_PER_SHARD = 40
# None of these divides 255 or 256, so every byte of a key moves its shard.
_SHARD_COUNTS = (1, 7, 13, 31, 61, 127, 251, 509, 1021, 2039, 4093, 8191)
# A word is filed by its first letters. To be found despite a typo there, it is also named under the rest.
_WORD_HEAD = 3
_TITLE_HEAD = 12
_Files = Iterator[tuple[str, dict[str, Any]]]


def shard_of(key: str, shards: int) -> int:
    """Choose the file that holds a key. `assets/search/words.js` must do the same."""
    return int.from_bytes(key.encode()) % shards


def _gaps(numbers: list[int]) -> list[int]:
    """A rising list as its first number and the differences after it, which are shorter to write."""
    return [after - before for before, after in pairwise([0, *numbers])]


def _word_files(papers: Sequence[ListedPaper], shards: int) -> _Files:
    places = defaultdict(list)
    for number, paper in enumerate(papers):
        for word in {*paper.title_words.split(), *paper.author_words.split(), *paper.facets["year"]}:
            places[word].append(number)
    files: list[dict[str, Any]] = [{"words": {}, "tails": []} for _ in range(shards)]
    for word in sorted(places):
        files[shard_of(word[:_WORD_HEAD], shards)]["words"][word] = _gaps(places[word])
        if len(word) > _WORD_HEAD:
            files[shard_of(word[_WORD_HEAD:], shards)]["tails"].append(word)
    return ((f"words/{shard}", file) for shard, file in enumerate(files))


def _name_files(papers: Sequence[ListedPaper], shards: int) -> _Files:
    """Ids, and whole titles with their first authors and years."""
    files: list[dict[str, Any]] = [{"ids": {}, "titles": []} for _ in range(shards)]
    for number, paper in enumerate(papers):
        for key in paper.keys:
            files[shard_of(key, shards)]["ids"][key] = number
        if title := paper.title_words.replace(" ", ""):
            cited_as = (title, paper.first_author, "".join(paper.facets["year"]), number)
            files[shard_of(title[:_TITLE_HEAD], shards)]["titles"].append(cited_as)
    return ((f"names/{shard}", file) for shard, file in enumerate(files))


def _list_files(
    papers: Sequence[ListedPaper], latest_first: Sequence[ListedPaper], facets: list[Facet]
) -> _Files:
    numbers = {paper.id: number for number, paper in enumerate(papers)}
    for file, start in enumerate(range(0, len(papers), _ROWS_PER_FILE)):
        yield f"rows/{file}", {"rows": [paper.html for paper in papers[start : start + _ROWS_PER_FILE]]}
    for name, order in ORDERS.items():
        yield f"orders/{name}", {"papers": [numbers[paper.id] for paper in order.of(latest_first)]}
    for facet in facets:
        values = [
            (item.value, item.label, _gaps(sorted(numbers[paper.id] for paper in item.papers)))
            for item in facet.values
        ]
        spellings = [(other, item.value) for item in facet.values for other in item.other_spellings]
        yield f"facets/{facet.name}", {"values": values} | ({"spellings": spellings} if spellings else {})


def search_files(latest_first: Sequence[ListedPaper], facets: list[Facet]) -> Iterator[Output]:
    """Make every file of the search index."""
    papers = sorted(latest_first, key=lambda paper: (len(paper.title_words), paper.id))
    shards = min(_SHARD_COUNTS, key=lambda count: abs(count - len(papers) / _PAPERS_PER_SHARD))
    numbering = sha256_hex("\n".join(paper.id for paper in papers).encode())[:12]
    index = {
        "papers": len(papers),
        "shards": shards,
        "rowsPerFile": _ROWS_PER_FILE,
        "wordHead": _WORD_HEAD,
        "titleHead": _TITLE_HEAD,
        "facets": [facet.name for facet in facets],
    }
    for files in (
        [("index", index)],
        _word_files(papers, shards),
        _name_files(papers, shards),
        _list_files(papers, latest_first, facets),
    ):
        for name, content in files:
            yield Output(f"search/{name}.json", json_bytes({"numbering": numbering, **content}))


def other_results(name: str, results: Iterable[tuple[Sequence[str], str, Sequence[str], str]]) -> Output:
    """Make the one file for results that are no reports. Each is its ids, its title, its other words and its HTML."""
    items = [
        {
            "keys": keys,
            "title": "".join(words_of(title)),
            "words": words_of(" ".join([title, *others])),
            "html": str(html).strip(),
        }
        for keys, title, others, html in results
    ]
    return Output(f"search/{name}.json", json_bytes({"results": items}))
