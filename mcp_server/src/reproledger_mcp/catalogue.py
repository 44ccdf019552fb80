"""All of a ledger's papers in memory, for searching by words."""

import difflib
import json
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from reproledger_mcp.published import PaperFacts
from reproledger_mcp.results import PaperAnswer

_WORD = re.compile(r"[^\W_]+")
_UNACCENTED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_TYPO_LIKENESS = 0.8


def plain_words(text: str) -> list[str]:
    """In lower case, without accents or punctuation."""
    if not text.isascii():
        parts = unicodedata.normalize("NFKD", text.casefold())
        text = "".join(part for part in parts if not unicodedata.combining(part)).translate(_UNACCENTED)
    return _WORD.findall(text.lower())


def _needle(word: str) -> str:
    """A word matches the start of a word, or anywhere in a script that may be written without spaces."""
    return f" {word}" if word.isascii() else word


@dataclass(frozen=True, slots=True)
class Entry:
    title: str
    """Its plain words."""
    words: str
    """The plain words of its title, authors, venue and ids, each after a space."""
    facets: frozenset[str]
    facts: str
    """As JSON, which takes far less memory than a model."""
    attempts: int

    def answer(self) -> PaperAnswer:
        return PaperAnswer.of(PaperFacts.model_validate_json(self.facts), self.attempts)


def _facet(name: str, value: object) -> str:
    return f"{name}:{str(value).casefold()}"


def _compacted(item: dict[str, Any]) -> Entry | dict[str, Any]:
    """Each paper shrinks as soon as it is parsed, so the whole file is never held as objects."""
    if not isinstance(item.get("attempts"), list):
        return item
    names = [item.get(name) for name in ("title", "venue", "id", "arxiv", "doi")]
    names += [*item.get("authors", []), *item.get("aliases", [])]
    facets = [
        (name, item.get(name)) for name in ("outcome", "question", "assurance", "basis", "field", "year")
    ]
    facets += [("collection", attempt.get("collection")) for attempt in item["attempts"]]
    return Entry(
        title=" ".join(plain_words(item.get("title") or "")),
        words=" " + " ".join(plain_words(" ".join(filter(None, names)))),
        facets=frozenset(_facet(name, value) for name, value in facets if value is not None),
        facts=json.dumps({name: item[name] for name in PaperFacts.model_fields if name in item}),
        attempts=len(item["attempts"]),
    )


class Catalogue:
    def __init__(self, ledger_json: bytes) -> None:
        """Raises ValueError, TypeError, KeyError or AttributeError for a file of another shape."""
        self._entries: list[Entry] = json.loads(ledger_json, object_hook=_compacted)["papers"]
        if not all(isinstance(entry, Entry) for entry in self._entries):
            raise ValueError("not a list of papers")

    @cached_property
    def _vocabulary(self) -> list[str]:
        return sorted({word for entry in self._entries for word in entry.words.split() if word.isalpha()})

    def _mended(self, word: str) -> str:
        """Only words are mended: a number that is one digit off belongs to another paper."""
        if not word.isalpha() or any(known.startswith(word) for known in self._vocabulary):
            return word
        alike = [known for known in self._vocabulary if abs(len(known) - len(word)) <= 1]
        return next(iter(difflib.get_close_matches(word, alike, 1, _TYPO_LIKENESS)), word)

    def _matching(self, words: list[str], facets: set[str]) -> list[Entry]:
        entries = [entry for entry in self._entries if facets <= entry.facets]
        for needle in sorted(set(map(_needle, words)), key=len, reverse=True):
            entries = [entry for entry in entries if needle in entry.words]
        return entries

    def titled(self, title: str) -> list[Entry]:
        wanted = " ".join(plain_words(title))
        return [entry for entry in self._entries if entry.title == wanted] if wanted else []

    def search(self, query: str, filters: Mapping[str, object]) -> tuple[list[Entry], str]:
        """The papers that hold every word, best first, and the words after mending."""
        words = plain_words(query)
        facets = {_facet(name, value) for name, value in filters.items() if value is not None}
        if query.strip() and not words:
            return [], ""
        if not (entries := self._matching(words, facets)):
            words = [self._mended(word) for word in words]
            entries = self._matching(words, facets)
        phrase = " ".join(words)
        if phrase:
            entries.sort(key=lambda entry: (phrase not in entry.title, len(entry.title)))
        return entries, phrase
