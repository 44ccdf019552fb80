"""Read an input file, or find inputs in a folder, within the limits."""

import gzip
import io
import os
import re
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path

from reproledger.errors import FetchError
from reproledger.folder.reading import is_litter, text_and_encoding, too_large
from reproledger.limits import MAX_IMPORT_BYTES, MAX_IMPORT_FILES, MAX_IMPORT_ROWS
from reproledger.model.problems import Problem, RecordError


def refusal(file: str, line: int, message: str, remedy: str = "", code: str = "bad-input") -> RecordError:
    """Make the error that refuses an input file at a line."""
    return RecordError([Problem(file, line, code, message, remedy)])


def too_many(file: str, what: str = "rows", limit: int = MAX_IMPORT_ROWS) -> RecordError:
    """Make the error for an input that is past a limit."""
    return refusal(file, 1, f"this holds over {limit:,} {what}", "Import it in parts.", "too-large")


def read_input(path: Path, limit: int = MAX_IMPORT_BYTES) -> bytes:
    """Read a file of limited size, and unpack it if it is gzipped."""
    with open(path, "rb") as stream:
        data = stream.read(limit + 1)
    if data.startswith(b"\x1f\x8b") and len(data) <= limit:
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limit + 1)
        except (gzip.BadGzipFile, EOFError, zlib.error):
            raise refusal(path.as_posix(), 1, "this gzip file is damaged", "Fetch it again.") from None
    if len(data) > limit:
        raise too_large(path.as_posix(), limit)
    return data


def known_encoding(name: str) -> str:
    """Return the name of a text encoding, or raise ValueError."""
    try:
        "a".encode(name)
    except (LookupError, UnicodeError):
        raise ValueError(f"{name!r} is not an encoding, such as cp1250, mac-roman or shift-jis") from None
    return name


def decode_input(data: bytes, file: str, encoding: str | None, problems: list[Problem]) -> str:
    """Turn an input into text. If it is not Unicode and no encoding is named, add a warning to `problems`."""
    if encoding:
        try:
            return re.sub(r"\r\n?", "\n", data.decode(encoding)).removeprefix("\ufeff")
        except UnicodeError as error:
            line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
            raise refusal(
                file, line, f"this is not in {encoding}", "Correct --encoding.", "encoding"
            ) from None
    text, used = text_and_encoding(data)
    is_unicode = used.startswith("utf") and ("\ufffd" not in text or "\ufffd".encode(used) in data)
    if not is_unicode and (word := re.search(r"\w{0,20}[^\x00-\x7f][^\s,;|\"{}]{0,20}", text)):
        name = used.replace("windows-", "cp")
        message = f"this file is not Unicode and was read as {name}, which gives {word[0]!r}"
        remedy = "If that is garbled, undo the import and name the encoding, as in --encoding cp1250."
        problems.append(
            Problem(file, text.count("\n", 0, word.start()) + 1, "encoding", message, remedy, "warning")
        )
    return text


def find_inputs(paths: Iterable[Path], wanted: Callable[[Path], bool], what: str) -> list[Path]:
    """List each file that is named, and the wanted files under each folder, in a fixed order."""
    inputs: list[Path] = []
    for path in paths:
        found = [] if path.is_dir() else [path]
        for folder, folders, names in os.walk(path):
            folders[:] = [name for name in folders if not is_litter(name) and not name.startswith(".")]
            found += filter(wanted, (Path(folder, name) for name in names if not is_litter(name)))
            if len(found) > MAX_IMPORT_FILES:
                raise too_many(path.as_posix(), "files", MAX_IMPORT_FILES)
        if not found:
            raise FetchError(f"{path} holds no {what}")
        inputs += sorted(found, key=Path.as_posix)
    return list(dict.fromkeys(inputs))
