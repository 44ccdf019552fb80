"""From a query or one reference to the papers that it names, best first."""

from itertools import chain
from typing import Literal, NamedTuple

from reproledger_mcp.resolver.citation import Citation
from reproledger_mcp.resolver.comparison import LISTED, Match, by_description, by_id
from reproledger_mcp.resolver.ids import lookup_key
from reproledger_mcp.resolver.index import TITLE_HEAD, Index
from reproledger_mcp.resolver.ranking import Ranked, by_words, with_any_two
from reproledger_mcp.resolver.words import has_digit, telling

Status = Literal["listed", "possible", "not_listed"]

_MOST_CHARS = 20_000
_MOST_MENTIONS = 8
_MOST_LINES = 8
_MOST_PHRASES = 80
_MOST_BY_TITLE = 8
_MOST_BY_WORDS = 3
_WORDS_OF_A_TITLE = 5
_MOST_WORDS_OF_A_NAME = 4


class Found(NamedTuple):
    status: Status
    reason: str
    """A code for how the first paper was matched, or for the doubt about it."""
    numbers: list[int]
    """Best first. Only the first is meant by `listed`; the rest are further results of a search."""
    exact: bool = False
    """False when the papers only come near."""
    words: tuple[str, ...] = ()


def _by_ids(index: Index, citation: Citation) -> Found | None:
    is_stub: dict[int, bool] = {}
    for mention in citation.mentions[:_MOST_MENTIONS]:
        key = next((key for key in mention.keys if key in index.ids), "")
        for number in sorted(index.ids.get(key, ())):
            is_stub.setdefault(number, key in mention.stubs)
    if len(is_stub) != 1:
        return Found("possible", "several", list(is_stub)) if is_stub else None
    (number,) = is_stub
    matches = [by_id(citation, record, is_stub[number]) for record in index.records[number]]
    best = max(matches, key=lambda match: match.grade)
    return (
        Found("listed", "id", [number], True)
        if best.grade >= LISTED
        else Found("possible", best.reason, [number])
    )


def _with_title_begun(index: Index, citation: Citation) -> list[int]:
    """List the papers whose titles start as a phrase of the citation does: whole titles first, then the longest."""
    shared: dict[int, tuple[bool, int]] = {}
    for start, end in citation.phrases()[-_MOST_PHRASES:]:
        letters, phrase = "".join(citation.words[start:]), "".join(citation.words[start:end])
        for title, number in index.titles.get(letters[:TITLE_HEAD], ()):
            length = 0
            while length < len(title) and title[length] == letters[length : length + 1]:
                length += 1
            if length >= min(len(phrase), len(title)):
                shared[number] = max(shared.get(number, (False, 0)), (length == len(title), length))
    return sorted(shared, key=lambda number: (shared[number], -number), reverse=True)[:_MOST_BY_TITLE]


def _key_words(citation: Citation) -> list[str]:
    """Choose the first name and some words of the longest phrase, which is likely to be the title."""
    phrases = [telling(citation.words[start:end]) for start, end in citation.phrases()]
    longest = max(phrases, key=len, default=[])
    words = [*(phrases[0][-1:] if phrases else []), *longest, *chain(*phrases)]
    return [word for word in dict.fromkeys(words) if not has_digit(word)][: 1 + _WORDS_OF_A_TITLE]


def _by_author_and_year(index: Index, citation: Citation) -> list[int]:
    """List the papers with the first name and year of a reference that has no phrase as long as a title."""
    sizes = [len(telling(citation.words[start:end])) for start, end in citation.phrases()]
    if not citation.years or max(sizes, default=0) > _MOST_WORDS_OF_A_NAME:
        return []
    return with_any_two(index, [*_key_words(citation)[:1], str(citation.years[0])])[:_MOST_BY_WORDS]


def _graded(index: Index, citation: Citation, numbers: list[int]) -> list[tuple[int, Match]]:
    graded = []
    for number in dict.fromkeys(numbers):
        matches = [by_description(citation, record) for record in index.records[number]]
        if (best := max(matches, key=lambda match: match.grade)).grade:
            graded.append((number, best))
    return sorted(graded, key=lambda pair: -pair[1].grade)


def _candidates(index: Index, citation: Citation) -> tuple[list[int], Ranked]:
    """Choose the papers to compare the citation with, reading no more of the index than it takes."""
    ranked = Ranked([], False, citation.words)
    is_short = not citation.is_reference and not citation.is_described
    if is_short and (ranked := by_words(index, citation.words)).exact:
        return ranked.numbers[:_MOST_BY_WORDS], ranked
    numbers = _with_title_begun(index, citation)
    if any(match.grade >= LISTED for _, match in _graded(index, citation, numbers)):
        return numbers, ranked
    numbers += [] if is_short else _by_author_and_year(index, citation)
    if citation.is_reference:
        return numbers + with_any_two(index, _key_words(citation))[:_MOST_BY_WORDS], ranked
    ranked = ranked if is_short else by_words(index, citation.words)
    return numbers + ranked.numbers[:_MOST_BY_WORDS], ranked


def _by_description(index: Index, citation: Citation) -> Found:
    candidates, ranked = _candidates(index, citation)
    graded, words = _graded(index, citation, candidates), tuple(ranked.words)
    if graded and (best := graded[0][1]).grade >= LISTED:
        # A namesake must not win only because its record has no venue to disagree with.
        equals = [
            number for number, match in graded if match.grade == best.grade or match.reason == "other_venue"
        ]
        numbers = list(dict.fromkeys(equals + (ranked.numbers if ranked.exact else [])))
        if len(equals) > 1:
            return Found("possible", "several", numbers, True, words)
        return Found("listed", best.reason, numbers, True, words)
    if ranked.exact:
        graded = [(number, match) for number, match in graded if number in ranked.numbers]
    numbers = list(dict.fromkeys([number for number, _ in graded] + ranked.numbers))
    if not numbers:
        return Found("not_listed", "none", [], False, words)
    return Found("possible", graded[0][1].reason if graded else "words", numbers, ranked.exact, words)


def _as_one_reference(index: Index, text: str, citation: Citation) -> Found:
    if len(known := list(index.ids.get(lookup_key(text), ()))) == 1:
        # An alias or the ledger's own id can also be a word to search for.
        ranked = Ranked([], False, []) if citation.mentions else by_words(index, citation.words)
        return Found(
            "listed", "id", list(dict.fromkeys(known + (ranked.numbers if ranked.exact else []))), True
        )
    if found := _by_ids(index, citation):
        if found.status == "listed":
            return found
        described = _by_description(index, citation).numbers
        return found._replace(numbers=list(dict.fromkeys(described + found.numbers)))
    found = _by_description(index, citation)
    is_only_address = {mention.kind for mention in citation.mentions} == {
        "address"
    } and not citation.is_described
    return found._replace(reason="address") if is_only_address and not found.numbers else found


def _by_lines(index: Index, text: str) -> list[int]:
    """List the paper that each line names by itself. A list of bare titles can look like one wrapped title."""
    lines = [_by_description(index, Citation(line)) for line in text.split("\n")[:_MOST_LINES]]
    return list(dict.fromkeys(found.numbers[0] for found in lines if found.status == "listed"))


def find(index: Index, text: str) -> Found:
    """Resolve a query or one reference. An id never matches nearly: that would be another paper."""
    text = text[:_MOST_CHARS]
    citation = Citation(text, index.base_url)
    found = _as_one_reference(index, text, citation)
    if found.status == "listed" and citation.is_joined:
        return Found("possible", "joined", found.numbers)
    may_be_list = not found.numbers and "\n" in text and not citation.is_reference
    if may_be_list and (numbers := _by_lines(index, text)):
        return Found("possible", "joined", numbers)
    return found
