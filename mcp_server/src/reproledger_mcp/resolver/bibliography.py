"""A pasted bibliography as separate references.

Text from a PDF keeps no sign of where a reference ends. So a line starts a new one where the last one can end and a
list of authors begins, and the patterns below describe those two things in the usual styles.
"""

import re
import unicodedata
from itertools import pairwise
from typing import NamedTuple

from reproledger_mcp.resolver.citation import APA_OPENING, LABEL, PAGE_FURNITURE, tidy, without_label
from reproledger_mcp.resolver.exports import (
    BIBTEX_START,
    CSL_START,
    RIS_START,
    UnreadableError,
    bibtex_entry,
    csl_references,
    ris_entry,
    without_latex,
)
from reproledger_mcp.resolver.ids import standard_id

_MOST_LINES = 20_000
_LINES_OF_AUTHORS = 100
_CHARS_READ = 5000
_CHARS_OF_AN_ENDING = 200
_SHORTEST_WRAPPED_LINE = 25

# These patterns read a line's outline, in which every letter is an ASCII one.
_PARTICLE = r"(?:(?:v[ao]n|d[aeiou]|de[lnr]|d[ao]s|della|te[nr]?|l[ae]|[ae]l|bin|zu|op|'t)[ -]|d')"
_WORD = r"[A-Z](?:[A-Za-z']|- ?(?=[A-Za-z]))*(?![A-Za-z'-])"
_NAME_PIECE = rf"(?:{_PARTICLE}|(?:-?[A-Z]\.|-[a-z]\.|(?:Jr|St|Th)\.|{_WORD}|and\b|et al\b\.?|&|\.\.\.|\. \. \.)[,;]? ?)"
_NAMES = rf"(?:{_PARTICLE}{{0,2}}(?=[A-Z]){_NAME_PIECE}+|[-_]{{3,}})"
_ANY_NAMES = r"(?:(?:[a-z]{2,6}[ -]){0,2}[A-Z]|[a-z]{2,}, [a-z]\.)(?:[^.\d\"]|(?<=\b[A-Z])\.|(?<=\b(?:Jr|St|Th|al))\.)+"
_FAMILY = rf"{_PARTICLE}{{0,2}}{_WORD}(?: {_PARTICLE}{{0,2}}{_WORD}){{0,2}}"
_DATE = r"(?:(?:1[5-9]|20)\d\d[a-z]?|n\.d\.|[Ii]n press|[Ff]orthcoming)"
_TITLE = r"(?!doi|DOI|http|[Vv]ol\b|pp?\.|\d+[-:(,]\d)\S"
_URL_OR_DOI = r"(?:https?:|www\.|10\.\d{4,9}/)"


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.ASCII)


_ONLY_NAMES = _pattern(rf"^{_NAMES}\.?$")
_ONLY_NAMES_AND_DATE = _pattern(rf"^{_NAMES}\(?{_DATE}\)?[.,;]?$")
# APA, Harvard, ACL and Chicago's author-date.
_NAMES_THEN_DATE = _pattern(
    rf"^(?:{_NAMES}\.? ?(?:\(Eds?\.\)\.? )?(?:\({_DATE}[^()]{{0,20}}\)[.,:]?|(?<=[.,] ){_DATE}[.,])"
    rf"|{_ANY_NAMES}\. \({_DATE}\)\.) {_TITLE}"
)
# Vancouver, IEEE, MLA and Chicago's notes.
_NAMES_THEN_TITLE = _pattern(rf"^{_NAMES}(?:[.:] |(?<=[.,] ))(?!\d){_TITLE}")
_ODD_NAMES_THEN_MORE = _pattern(rf"^{_ANY_NAMES}(?:(?:[.,] {_DATE}\.| \({_DATE}\)) {_TITLE}|[.,] \")")
_NAME_WITH_INITIALS = _pattern(
    rf"^(?:{_FAMILY}, [A-Z]\.|{_FAMILY} [A-Z]{{1,3}}[,.] (?:[A-Z]|{_PARTICLE})|(?:[A-Z]\.[ -]?){{1,3}}{_FAMILY}(?:, [A-Z\"]| and | et al))"
)
_HAS_DATE = _pattern(rf"\b{_DATE}(?!\d)")
_CAN_END = _pattern(rf"(?:[.)\]\d]|\.\"|{_URL_OR_DOI}\S+)$")
_CANNOT_END = _pattern(
    r"(?:[-,;:&(]|\b(?:and|of|the|in|In|for|on|to|with|from|v[ao]n|de[nr]?|pp\.|[Vv]ol\.|doi\.)|/10\.)$"
)
_LOOKS_FINISHED = _pattern(rf"(?:\d ?-+ ?\w?\d+|\d\(\d+\)|[,;] {_DATE}|{_URL_OR_DOI}(?: ?\S){{1,100}})\.?$")
_TRAILER = _pattern(
    r"^(?:[^A-Z\"]|(?:DOI|URL|PMID|PMCID|ISBN|ISSN|Epub|Retrieved|Available|Accessed|Publisher)\b)"
)
_ENDS_WITH_LINK = _pattern(rf"(?:{_URL_OR_DOI}\S*|\d{{4}}\.\d{{4,5}}\S*)$")
_STARTS_WITH_LINK = _pattern(
    rf"^(?:(?:doi|DOI|arXiv|arxiv):? ?)?(?:{_URL_OR_DOI}|\d{{4}}\.\d{{4,5}}\b|[a-z-]+/\d{{7}})"
)
_HOLDS_DOI = _pattern(r"\b10\.\d{4,9}/")
_NUMBER = _pattern(r"^(\d{1,4})[.)](?: |$)")
_ODD_NUMBER = _pattern(rf"^(\d{{1,3}})[.) ](?=[A-Z]|{_PARTICLE})")
_END_BEFORE_APA = _pattern(rf"(\d[-–]\d{{1,6}}\.?|{_URL_OR_DOI}\S{{1,200}}) +(?={APA_OPENING})")
_MARGIN_NUMBER = _pattern(r"^(\d{1,5})(?: |$)")


def _outline(line: str) -> str:
    """Give a line with ASCII letters, quotes and dashes only."""
    if line.isascii():
        return line
    line = re.sub(
        "[“”„«»]", '"', re.sub("[‘’]", "'", re.sub("[‐-—−]", "-", re.sub(" ?[¨´ˇ˜¸˘˚˙ˆ]", "", line)))
    )
    outline = ""
    for char in unicodedata.normalize("NFKD", line):
        kind = unicodedata.category(char)
        if char.isascii() or kind[0] not in "LM":
            outline += char
        elif kind[0] == "L":
            outline += "x" if kind == "Ll" else "X"
    return outline


def _without_margin_numbers(lines: list[str]) -> list[str]:
    """Drop the line numbers of a manuscript under review, which count up through most lines."""
    numbers = [int(found[1]) for line in lines if (found := _MARGIN_NUMBER.match(line))]
    steps = sum(after == before + 1 for before, after in pairwise(numbers))
    if steps < 3 or 3 * steps < sum(map(bool, lines)):
        return lines
    rest = [_MARGIN_NUMBER.sub("", line) for line in lines]
    return [text for text, line in zip(rest, lines, strict=True) if text or not line]


def _with_usual_numbers(outlines: list[str]) -> list[str]:
    """Write `1.Name` and `1 Name` as `1. Name`, where the list also has the number before or after."""
    numbers = {int(found[1]) for line in outlines if (found := _ODD_NUMBER.match(line))}

    def usual(found: re.Match[str]) -> str:
        return f"{found[1]}. " if numbers & {int(found[1]) - 1, int(found[1]) + 1} else found[0]

    return [_ODD_NUMBER.sub(usual, line) for line in outlines]


def _has_date_or_quote(text: str) -> bool:
    """Whether a text opens with names, however odd, and then a date or a quoted title."""
    return bool(_NAMES_THEN_DATE.match(text) or _ODD_NAMES_THEN_MORE.match(text))


def _authors_go_on(text: str, ahead: str) -> bool:
    """A heading or a short title also looks like names, but has no initials, commas or `and`."""
    if not _ONLY_NAMES.match(text) or not re.search(r"[,.]| and\b|\b[A-Z]{1,3}\b", text):
        return False
    joined = f"{text} {ahead}"[:_CHARS_READ]
    return bool(_NAMES_THEN_DATE.match(joined) or _NAMES_THEN_TITLE.match(joined))


class _SoFar(NamedTuple):
    """What a reference holds up to the end of a line."""

    text: str
    is_labelled: bool
    has_date_first: bool
    can_end: bool
    is_complete: bool
    """It can end here, and has a date and a title."""
    has_place: bool
    """It ends in pages, a year or a link."""

    @property
    def is_finished(self) -> bool:
        return self.is_complete and self.has_place


def _authors_begin(so_far: _SoFar, line: str, ahead: str) -> bool:
    """Whether the next reference's authors start at this line. The surer its end, the odder they may look."""
    has_initials = bool(_NAME_WITH_INITIALS.match(ahead))
    if _NAMES_THEN_DATE.match(ahead) and (has_initials or so_far.is_complete or so_far.has_place):
        return True
    is_trailer = line[0].isupper() and _TRAILER.match(line)
    if so_far.is_complete and _NAMES_THEN_TITLE.match(ahead) and not is_trailer:
        # Where the date comes first, what follows a title also looks like names: it is the journal.
        is_unlike_journal = has_initials and (so_far.is_finished or not so_far.has_date_first)
        if is_unlike_journal or not (so_far.has_date_first or so_far.is_labelled):
            return True
    is_full_of_names = line.count(",") >= 3 and _ONLY_NAMES.match(line)
    return so_far.is_finished and bool(is_full_of_names or _ODD_NAMES_THEN_MORE.match(ahead))


class _Reference:
    """One reference so far: its lines, and their outlines."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.first = self.last = self.opening = self.ending = ""
        self.width = 0
        self.has_date = self.spans_blank_line = False

    def add(self, line: str, outline: str) -> None:
        self.lines.append(line)
        self.first, self.last = self.first or outline, outline
        self.opening = f"{self.opening} {outline}".strip()[:_CHARS_READ]
        self.ending = f"{self.ending} {outline}"[-_CHARS_OF_AN_ENDING:]
        self.has_date = self.has_date or bool(_HAS_DATE.search(outline))
        self.width = max(self.width, len(outline))

    def ends_before(self, line: str, ahead: str, after_blank: bool) -> bool:
        """Decide whether `line` starts another reference. `ahead` is that line with the next few."""
        text = without_label(self.opening)
        is_open = bool(_CANNOT_END.search(self.ending))
        can_end = bool(_CAN_END.search(self.ending)) and not is_open
        if LABEL.match(line) and self._is_label(line, ahead, can_end):
            return True
        if _ONLY_NAMES_AND_DATE.match(text) and _ONLY_NAMES_AND_DATE.match(line):
            return True
        if is_open:
            # A column may have been cut short.
            is_name = line[0].isupper() and "," in line
            return after_blank and self.has_date and is_name and _has_date_or_quote(ahead)
        if not text or (not self.has_date and _authors_go_on(text, ahead)):
            return False
        has_date_first = bool(_NAMES_THEN_DATE.match(f"{text} X"))
        lacks_title = has_date_first and not _NAMES_THEN_DATE.match(text)
        so_far = _SoFar(
            text,
            is_labelled=text != self.opening,
            has_date_first=has_date_first,
            can_end=can_end,
            is_complete=can_end and self.has_date and not lacks_title,
            has_place=can_end and bool(_LOOKS_FINISHED.search(self.ending)),
        )
        is_set_apart = after_blank and not self.spans_blank_line
        return _authors_begin(so_far, line, ahead) or self._layout_ends(so_far, line, ahead, is_set_apart)

    def _layout_ends(self, so_far: _SoFar, line: str, ahead: str, is_set_apart: bool) -> bool:
        """Decide for a line that starts with no authors, such as a link or a bare title."""
        text, is_one_line = so_far.text, self.first == self.last
        has_authors = (
            so_far.has_date_first or _NAMES_THEN_TITLE.match(text) or _ODD_NAMES_THEN_MORE.match(text)
        )
        if _STARTS_WITH_LINK.match(line):
            is_second = _STARTS_WITH_LINK.match(text) or (_HOLDS_DOI.search(text) and _HOLDS_DOI.search(line))
            takes_link = (has_authors or self.last.endswith(".")) and not is_second
            return not takes_link or (is_set_apart and so_far.is_finished)
        if not has_authors and not so_far.is_labelled:
            if is_set_apart and (so_far.can_end or is_one_line):
                return True
            is_among_names = "," in text and _has_date_or_quote(f"{text} {ahead}"[:_CHARS_READ])
            return not (is_among_names or self._wraps(line))
        if not so_far.is_complete or re.match("[0-9]", line):
            return False
        if is_set_apart:
            return so_far.is_finished or not _LOOKS_FINISHED.search(line[-_CHARS_OF_AN_ENDING:])
        # Had the line been wrapped, the next word would have fitted on it.
        is_short = 5 * (len(self.last) + len(line.partition(" ")[0])) < 3 * self.width
        is_plain = not so_far.is_labelled and not _TRAILER.match(line)
        return is_plain and (is_short or (is_one_line and so_far.is_finished))

    def _is_label(self, line: str, ahead: str, can_end: bool) -> bool:
        """A number at a line's start may be a page or a year, so it must count on or stand before names."""
        number, own = _NUMBER.match(line), _NUMBER.match(self.opening)
        if number and own and int(number[1]) == int(own[1]) + 1 and not self.last.endswith("-"):
            return True
        is_alike = not number and line[0] == self.opening[0] and (can_end or line[0] == "-")
        is_first = bool(re.match(r"1[.)] |\(1\)|- |\[", line)) and not re.search("[.,]", self.opening)
        if is_alike or is_first or re.match(r"\[\d{1,3}\]|[*•·]", line):
            return True
        rest = without_label(ahead)
        has_names = bool(_NAMES_THEN_DATE.match(rest) or _NAME_WITH_INITIALS.match(rest))
        return can_end and has_names and bool(without_label(line)) and not _HAS_DATE.match(line)

    def _wraps(self, line: str) -> bool:
        """Whether a line carries on a text without authors, such as a title or a DOI."""
        if _ENDS_WITH_LINK.search(self.ending):
            return " " not in line and not re.fullmatch("[A-Za-z]{2,}", line)
        goes_on = not line[0].isupper() or bool(
            _LOOKS_FINISHED.search(line[-_CHARS_OF_AN_ENDING:]) and not _NAMES_THEN_TITLE.match(line)
        )
        return goes_on and len(self.last) >= _SHORTEST_WRAPPED_LINE


def _plain_references(text: str) -> list[str]:
    if "\\" in text:
        text = without_latex(re.sub(r"\\(?:begin|end)\{thebibliography\}(?: ?\{[^}]{0,50}\})?", "", text))
    tokens = re.split(r"[,;]?\s", tidy(text))
    if all(map(standard_id, tokens)):
        return tokens
    # Some viewers copy a whole list as one line.
    text = re.sub(r"(?<=[.0-9]) (?=\[[0-9]+\] [A-Z])", "\n", text)
    text = _END_BEFORE_APA.sub("\\1\n", text)
    lines = _without_margin_numbers([tidy(line) for line in text.split("\n")])
    kept = [(line, at > 0 and not lines[at - 1]) for at, line in enumerate(lines) if line]
    if len(kept) > _MOST_LINES:
        raise UnreadableError(f"This text has over {_MOST_LINES:,} lines. Check it in parts.")
    outlines = ["" if PAGE_FURNITURE.match(line) else _outline(line) for line, _ in kept]
    outlines = _with_usual_numbers(outlines)
    references = [_Reference()]
    for at, (line, after_blank) in enumerate(kept):
        last = references[-1]
        if not outlines[at]:
            # It stays in the text, and neither it nor the space around it ends a reference.
            last.lines.append(line)
            last.spans_blank_line = True
            continue
        ahead = " ".join(filter(None, outlines[at : at + _LINES_OF_AUTHORS]))[:_CHARS_READ]
        if last.first and last.ends_before(outlines[at], ahead, after_blank):
            references.append(_Reference())
        elif after_blank and last.first:
            last.spans_blank_line = True
        references[-1].add(line, outlines[at])
    return ["\n".join(reference.lines) for reference in references if reference.lines]


def split_references(text: str) -> list[str]:
    """Cut a pasted list or an exported file into references. Raises UnreadableError."""
    text = re.sub("\r\n?|[\v\f\x85\u2028\u2029]", "\n", text.replace("\ufeff", ""))
    text = re.sub(r"[^\S\n]", " ", text)
    text = re.sub(r"(?m)^```[a-z]* *$", "", text)  # Text from a chat comes in a Markdown fence.
    if CSL_START.match(text):
        return csl_references(text)
    starts = [(found.start(), bibtex_entry) for found in BIBTEX_START.finditer(text)]
    starts += [(found.start(), ris_entry) for found in RIS_START.finditer(text)]
    if not starts:
        return _plain_references(text)
    starts.sort(key=lambda start: start[0])
    ends = [start for start, _ in starts[1:]] + [len(text)]
    pieces = [("", text[: starts[0][0]])]
    pieces += [read(text[start:end]) for (start, read), end in zip(starts, ends, strict=True)]
    references = []
    for reference, after in pieces:
        references += [reference] if reference else []
        references += _plain_references(re.sub(r"(?m)^[ \t]*%.*", "", after))
    return references
