"""Find twins: records that are likely to be of one paper, though they share no id.

A title alone never makes twins unless it is long. Where a record could be either of two papers, it is neither's twin.
"""

import difflib
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations, product
from typing import NamedTuple

from reproledger.formats.paper_ids import is_arxiv_key, registered_ids
from reproledger.model.markup import without_html
from reproledger.model.paper import Paper
from reproledger.model.people import Author
from reproledger.model.spelling import SIGNS_AS_WORDS, venue_key, words_of

_WORDS_OF_A_BARE_TITLE = 3
_WORDS_OF_A_TELLING_TITLE = 5
_WORDS_OF_A_LONG_TITLE = 8
_YEARS_FROM_PREPRINT_TO_ARTICLE = 3
# A title that more records share is a common one. This also bounds the pairs to compare.
_MOST_RECORDS_OF_A_PAPER = 6
_SAME_START = 4
_LEAST_LIKENESS = 0.75
_SUBTITLE_START = re.compile(r"[:?!.]\s|\s[-–]\s|—")
_INITIALS = re.compile(r"(?:[A-Z][.-]*){1,3}")
_NO_NAME = re.compile(r"\b(?:et al|others|Jr|Sr|Anonymous|Unknown)\b\.?")
# A subtitle with one of these words names another work, often by the same authors in the same year.
_OTHER_WORK = re.compile(
    r"\b(?:addendum|comment(?:ary|s)?|corrections?|corrigend\w+|errat\w+|rejoinder|replications?|repl(?:y|ies)"
    r"|response to|reproduction|re ?analysis|follow up|retraction|revisited|supplement\w*|part|ii|iii|iv"
    r"|(?:study|experiment|volume|vol) (?:\d+|one|two|three))\b|^\d\b|\bresponse$"
)


class Imprint(NamedTuple):
    """What a paper's file says of which paper it is, without the differences of spelling."""

    title: str
    main_title: str
    """The title up to its subtitle."""
    families: str
    """The last word of each author's family name."""
    initials: str
    """One letter for each author, or `?`."""
    year: int | None
    venue: str
    has_doi: bool
    has_arxiv: bool
    distinct_from: Sequence[str]


def _family_and_initial(author: Author) -> tuple[str, str]:
    family, given = author.family or author.group or "", author.given or ""
    if author.name:
        family, comma, given = _NO_NAME.sub("", author.name).strip(" ,").partition(",")
        if not comma:
            given, _, family = family.rpartition(" ")
        if given and _INITIALS.fullmatch(family):  # As in `Example AB`.
            family, given = given, family
    return "".join(words_of(family)[-1:]), "".join(words_of(given))[:1] or "?"


def imprint_of(paper_id: str, paper: Paper) -> Imprint:
    """Reduce a paper's file to what twins are found by."""
    title = without_html(paper.title or "").translate(
        SIGNS_AS_WORDS
    )  # One register keeps markup that another drops.
    ids = registered_ids(paper.lookup_keys(paper_id))
    names = [name for name in map(_family_and_initial, paper.authors) if name[0]]
    return Imprint(
        title=" ".join(words_of(title)),
        main_title=" ".join(words_of(_SUBTITLE_START.split(title)[0])),
        families=" ".join(family for family, _ in names),
        initials="".join(initial for _, initial in names),
        year=paper.year,
        venue=venue_key(paper.venue or ""),
        has_doi=not all(map(is_arxiv_key, ids)),
        has_arxiv=any(map(is_arxiv_key, ids)),
        distinct_from=paper.distinct_from,
    )


def _shared_authors(one: Imprint, other: Imprint) -> int:
    initials = defaultdict(set)
    for family, initial in zip(other.families.split(), other.initials, strict=True):
        initials[family].add(initial)
    shared = 0
    for family, initial in zip(one.families.split(), one.initials, strict=True):
        if family in initials and (initial == "?" or initials[family] & {initial, "?"}):
            shared += 1
    return shared


def _agree_apart_from_title(one: Imprint, other: Imprint) -> bool:
    """Tell whether two records give the same authors and year, and at most one DOI between them."""
    # Registers get venues wrong, so another venue parts two records only if the title says little.
    is_bare = min(len(one.title.split()), len(other.title.split())) <= _WORDS_OF_A_BARE_TITLE
    if is_bare and one.venue and other.venue and one.venue != other.venue:
        return False
    return (
        one.families == other.families
        and 0 < _shared_authors(one, other) == len(one.initials)
        and one.year is not None
        and one.year == other.year
        and not (one.has_doi and other.has_doi)
    )


def _lacks_only_subtitle(short: Imprint, full: Imprint) -> bool:
    subtitle = full.title.removeprefix(full.main_title).strip()
    return short.title == full.main_title and not _OTHER_WORK.search(subtitle)


def _differ_by_a_slip(one: Imprint, other: Imprint) -> bool:
    """Tell whether two long titles differ in one word only, and only a little."""
    ours, theirs = one.title.split(), other.title.split()
    if len(ours) != len(theirs) or len(ours) < _WORDS_OF_A_LONG_TITLE:
        return False
    differing = [pair for pair in zip(ours, theirs, strict=True) if pair[0] != pair[1]]
    if len(differing) != 1:
        return False
    word, slip = differing[0]
    if re.search(rf"\b(?:in|from|across) {re.escape(word)}\b", one.title):  # Austria is not Australia.
        return False
    # Opposites mostly differ at the start, as `increases` and `decreases` do.
    starts_alike = word[:_SAME_START] == slip[:_SAME_START]
    return (
        starts_alike
        and (word + slip).isalpha()
        and difflib.SequenceMatcher(None, word, slip).ratio() >= _LEAST_LIKENESS
    )


def _shared_title_suffices(one: Imprint, other: Imprint) -> bool:
    words = min(len(one.title.split()), len(other.title.split()))
    if words < _WORDS_OF_A_TELLING_TITLE:
        return _agree_apart_from_title(one, other)
    years_apart = abs(one.year - other.year) if one.year and other.year else 0
    if one.has_doi and other.has_doi and one.families != other.families:
        return False
    if fewest_authors := min(len(one.initials), len(other.initials)):
        shared = min(_shared_authors(one, other), _shared_authors(other, one))
        return shared * 2 > fewest_authors and years_apart <= _YEARS_FROM_PREPRINT_TO_ARTICLE
    return words >= _WORDS_OF_A_LONG_TITLE and years_apart <= 1 and not (one.has_doi and other.has_doi)


def _look_alike(one: Imprint, other: Imprint) -> bool:
    if one.title.replace(" ", "") == other.title.replace(" ", ""):
        return _shared_title_suffices(one, other)
    return _agree_apart_from_title(one, other) and (
        _lacks_only_subtitle(one, other) or _lacks_only_subtitle(other, one) or _differ_by_a_slip(one, other)
    )


def _candidates(imprints: Mapping[str, Imprint]) -> set[tuple[str, str]]:
    """List the pairs that share a title, or else their authors, their year and the start of their titles."""
    alike: dict[object, list[str]] = defaultdict(list)
    for paper, imprint in sorted(imprints.items()):
        if letters := imprint.title.replace(" ", ""):
            alike[letters].append(paper)
            alike[imprint.families, imprint.year, letters[:_SAME_START]].append(paper)
    few = (papers for papers in alike.values() if 1 < len(papers) <= _MOST_RECORDS_OF_A_PAPER)
    return {pair for papers in few for pair in combinations(papers, 2)}


def _known_to_differ(ours: Sequence[str], theirs: Sequence[str], imprints: Mapping[str, Imprint]) -> bool:
    for one, other in product(ours, theirs):
        if imprints[one].has_arxiv and imprints[other].has_arxiv:
            return True
        if other in imprints[one].distinct_from or one in imprints[other].distinct_from:
            return True
    return False


def find_twins(imprints: Mapping[str, Imprint], merged_into: Mapping[str, str]) -> list[list[str]]:
    """List each set of twins, by id. Records that are merged already count as the one that leads them."""
    records = defaultdict(list)
    for paper in imprints:
        records[merged_into.get(paper, paper)].append(paper)
    matches: dict[str, set[str]] = defaultdict(set)
    for pair in _candidates(imprints):
        one, other = (merged_into.get(paper, paper) for paper in pair)
        if one == other or one not in imprints or other not in imprints:
            continue
        if _look_alike(imprints[pair[0]], imprints[pair[1]]) and not _known_to_differ(
            records[one], records[other], imprints
        ):
            matches[one] |= {one, other}
            matches[other] |= {one, other}
    # Each must match all the others and nothing else, or one of them could be either of two papers.
    return [
        sorted(twins)
        for paper, twins in sorted(matches.items())
        if paper == min(twins) and all(matches[twin] == twins for twin in twins)
    ]
