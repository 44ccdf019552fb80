"""Compare titles, names and venues without their differences of spelling."""

import html
import re
import unicodedata

_ASCII_WORD = re.compile(r"[a-z0-9]+")
# Chinese and Japanese are written without spaces, so each character is a word.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"(?=\w)[{_UNSPACED}]|[^\W_{_UNSPACED}]+")
# Letters that Unicode does not take apart into a plain letter and an accent.
_PLAIN_LETTERS = str.maketrans(
    {"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "ı": "i", "ς": "σ"}
)
SIGNS_AS_WORDS = str.maketrans({"&": " and ", "+": " plus ", "#": " sharp "})


def words_of(text: str) -> list[str]:
    """Split text into the words that search compares. `assets/search/words.js` must do the same."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    parts = unicodedata.normalize("NFKD", text).lower()
    bare = "".join(char for char in parts if char < "\u0300" or unicodedata.category(char)[0] != "M")
    return _WORD.findall(bare.translate(_PLAIN_LETTERS))


def venue_key(venue: str) -> str:
    """Reduce a venue to what its spellings share. Case, accents, punctuation, `&` and a leading `The` do not count."""
    words = words_of(html.unescape(venue).translate(SIGNS_AS_WORDS))
    return "".join(words[1:] if words[:1] == ["the"] else words) or venue
