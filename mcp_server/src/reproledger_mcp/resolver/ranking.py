"""Search by words: the papers that have a query's words, best first."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from reproledger_mcp.resolver.index import NAME_MARK, WORD_HEAD, Index, Vocabulary
from reproledger_mcp.resolver.words import has_digit, telling, year_of

# Each word costs the browser a file or more.
_MOST_WORDS = 8
_FEW_WORDS = 4
_MOST_RESPELLED = 2
_SHORTEST_WITH_TYPO = 4
# Whole numbers, so that Python and JavaScript break ties alike.
_NAME, _EXACT, _BEGUN, _NEAR, _SIDE_EXACT, _SIDE_BEGUN = 15, 10, 7, 5, 3, 2

Worths = dict[int, int]
"""What one word is worth to each paper that has it."""


class Ranked(NamedTuple):
    numbers: list[int]
    exact: bool
    """Whether the papers have every word as it was typed."""
    words: list[str]
    """The words that were searched for, after mending any typo."""


def _add(worths: Worths, numbers: Iterable[int], worth: int) -> None:
    for number in numbers:
        worths.setdefault(number, worth)


def _add_word(worths: Worths, vocabulary: Vocabulary, word: str, exact: int, begun: int) -> Worths:
    _add(worths, vocabulary.papers(word + NAME_MARK), _NAME)
    _add(worths, vocabulary.papers(word), exact)
    if len(word) >= WORD_HEAD:
        for other in vocabulary.starting(word):
            _add(worths, vocabulary.papers(other), begun)
    return worths


def _add_respellings(worths: Worths, vocabulary: Vocabulary, word: str) -> str:
    """Returns the commonest respelling. A number that is one digit off belongs to another paper."""
    others = vocabulary.respellings(word) if len(word) >= _SHORTEST_WITH_TYPO and not has_digit(word) else []
    for other in others:
        _add(worths, vocabulary.papers(other), _NEAR)
    return max(others, key=lambda other: len(vocabulary.papers(other)), default=word)


def _best_first(
    index: Index, required: list[Worths], needed: int, optional: Iterable[Worths] = ()
) -> list[int]:
    """Rank the papers that have at least so many of the required words. A rare word counts for more."""
    counts = Counter(number for worths in required for number in worths)
    scores = {number: 0 for number, count in counts.items() if count >= needed}
    for worths in (*required, *optional):
        rarity = (len(index.papers) // max(1, len(worths))).bit_length()
        for number in scores:
            scores[number] += worths.get(number, 0) * rarity
    return sorted(scores, key=lambda number: (-scores[number], number))


def with_any_two(index: Index, words: list[str]) -> list[int]:
    """Rank the papers that have two or more of the words in their titles and authors."""
    return _best_first(index, [_add_word({}, index.main_words, word, _EXACT, _BEGUN) for word in words], 2)


def by_words(index: Index, typed: list[str]) -> Ranked:
    """Find the papers with every word, or failing that with a typo, a year off by one, or most of the words."""
    words = [
        str(year_of(word) or word) for word in (telling(typed) or list(dict.fromkeys(typed)))[:_MOST_WORDS]
    ]
    worths = [_add_word({}, index.main_words, word, _EXACT, _BEGUN) for word in words]
    if len(words) <= _FEW_WORDS or not _best_first(index, worths, len(words)):
        rarest = sorted(
            (at for at, word in enumerate(words) if not year_of(word)), key=lambda at: len(worths[at])
        )
        for at in rarest[:_FEW_WORDS]:
            _add_word(worths[at], index.side_words, words[at], _SIDE_EXACT, _SIDE_BEGUN)
    if numbers := _best_first(index, worths, len(words)):
        return Ranked(numbers, True, words)

    # Words that no paper has are the likeliest typos. Among many words, the others find the paper.
    unknown = [at for at in range(len(words)) if not worths[at]]
    mistyped = (unknown or list(range(len(words))))[:_MOST_RESPELLED] if len(words) <= _FEW_WORDS else []
    for at, word in enumerate(words):
        if year := year_of(word):
            for other in (year - 1, year + 1):
                _add(worths[at], index.main_words.papers(str(other)), _NEAR)
        elif at in mistyped:
            respelled = _add_respellings(worths[at], index.main_words, word)
            words[at] = respelled if at in unknown else word
    if numbers := _best_first(index, worths, len(words)):
        return Ranked(numbers, False, words)

    # A year may be that of another version, and a very short word may be one that is still being typed.
    required: list[Worths] = []
    optional: list[Worths] = []
    for word, its in zip(words, worths, strict=True):
        (optional if year_of(word) or len(word) < WORD_HEAD else required).append(its)
    return Ranked(_best_first(index, required, (2 * len(required) + 2) // 3, optional), False, words)
