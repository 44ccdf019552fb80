"""Find the file or the notice's text that a redaction names, delete its copies, and look for it elsewhere."""

import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from reproledger.compiler.event_logs import logged_digests, read_history
from reproledger.compiler.notices import notice_file, read_notices, redactions_among
from reproledger.compiler.revisions import released_digests, released_rules
from reproledger.errors import UsageError
from reproledger.folder.attempt_folder import AttemptFolder
from reproledger.folder.layout import NOTICES_FOLDER, REPORTS_FOLDER, REVISIONS_FOLDER, yaml_stem
from reproledger.folder.transactions import Transaction
from reproledger.folder.yaml_edits import YamlFile
from reproledger.limits import MIB
from reproledger.model.problems import did_you_mean
from reproledger.release.notice_target import NoticeTarget
from reproledger.rules.v1.members import UNREDACTABLE_FILES
from reproledger.rules.v2.members import BESIDE_REPORT, is_correctable

_IN_REVISION = re.compile(rf"{REVISIONS_FOLDER}/([0-9]{{1,9}})/(.+)")
_LONG_WORD = re.compile(rb"[\w+-]{16,}")
_DIGEST = re.compile(rb"[0-9a-f]{64}")
_SEARCHED_FOLDERS = (REPORTS_FOLDER, "ledger", "site_src")
_LEAST_LINE_BYTES, _LEAST_FILE_BYTES, _SEARCHED_BYTES = 24, 8, 8 * MIB


@dataclass(frozen=True, slots=True)
class Removal:
    """What a redaction deleted, and where its text may remain."""

    deleted: list[str]
    also_in: list[str] | None
    """Files that hold the whole text, a token-like word of it or, in the same attempt, a line. None if the text was gone."""


def _text_to_redact(target: NoticeTarget, name: str) -> tuple[str, str]:
    notices = {one.id: one for one in read_notices(target.scan(), target.released)}
    name = yaml_stem(name) or name
    if name not in notices:
        raise UsageError(f"there is no notice {name!r}. {did_you_mean(name, notices)}".strip())
    notice = notices[name]
    if not notice.released:
        raise UsageError(f"{name} is not released, so it needs no redaction: edit or delete it")
    if not notice.source.text:
        raise UsageError(f"{name} has no text, and the rest of a released notice cannot be redacted")
    if "text_sha256" not in notice.frozen:
        raise UsageError(
            f"{name} was released in format 1, whose log holds the text itself, so it cannot be redacted"
        )
    return notice_file(name), notice.frozen["text_sha256"]


def file_to_redact(target: NoticeTarget, given: str) -> tuple[str, str]:
    """Find a file's path in the bundle, and the digest recorded for it. It may be gone or edited already."""
    folder, revisions = target.scan(), target.revisions
    path = given.replace("\\", "/").rpartition(folder.shown(""))[2].removeprefix("./")
    number = len(revisions)
    if path.startswith(f"{NOTICES_FOLDER}/"):
        return _text_to_redact(target, path.partition("/")[2])
    if (earlier := _IN_REVISION.fullmatch(path)) and 1 <= int(earlier[1]) <= number:
        number, path = int(earlier[1]), earlier[2]
    if path in UNREDACTABLE_FILES:
        raise UsageError(f"{path} cannot be redacted: the verdict could no longer be checked at all")
    if revisions:
        digests = released_digests(folder, revisions[number - 1], len(revisions))
    else:
        history = read_history(folder)
        digests = logged_digests(folder, history) if history else {}
    if path not in digests and BESIDE_REPORT + path in (*digests, *folder.files):
        path = BESIDE_REPORT + path
    if path not in digests:
        if path in folder.files and (not revisions or is_correctable(path, released_rules(folder))):
            raise UsageError(
                f"{path} is neither released nor named by a log, so it needs no redaction: edit or delete it"
            )
        raise UsageError(
            f"{folder.name} has no file {path!r} in its bundle. {did_you_mean(path, digests)}".strip()
        )
    if done := redactions_among(read_notices(folder, target.released)).get(digests[path]):
        raise UsageError(f"{path} is redacted already, by {done.id}; delete any copy of it that is left")
    return path, digests[path]


def _token_like_words(text: bytes) -> set[bytes]:
    """Those that could be a token or a password: long, with letters and digits, and not one of our digests."""
    words = set(_LONG_WORD.findall(text))
    return {
        word
        for word in words
        if re.search(rb"[0-9]", word) and re.search(rb"[A-Za-z]", word) and not _DIGEST.fullmatch(word)
    }


@dataclass(frozen=True, slots=True)
class _Traces:
    whole: bytes | None
    words: set[bytes]
    lines: set[bytes]

    @classmethod
    def of(cls, text: bytes) -> "_Traces":
        lines = {line for line in map(bytes.strip, text.splitlines()) if len(line) >= _LEAST_LINE_BYTES}
        return cls(
            text.strip() if len(text.strip()) >= _LEAST_FILE_BYTES else None, _token_like_words(text), lines
        )

    def are_in(self, file: Path, by_line: bool) -> bool:
        with open(file, "rb") as stream:
            for start in iter(partial(stream.read, _SEARCHED_BYTES), b""):
                block = start + stream.readline(MIB)
                if (
                    (self.whole and self.whole in block)
                    or (self.words and not self.words.isdisjoint(_LONG_WORD.findall(block)))
                    or (by_line and not self.lines.isdisjoint(map(bytes.strip, block.splitlines())))
                ):
                    return True
        return False


def _remove_texts(
    target: NoticeTarget, folder: AttemptFolder, digest: str, edits: Transaction
) -> bytes | None:
    """Take a text out of each released notice that has it, and give it."""
    text = None
    for notice in read_notices(folder, target.released):
        if notice.source.text and notice.frozen.get("text_sha256") == digest:
            path = next(one for one in folder.files if yaml_stem(one) == f"{NOTICES_FOLDER}/{notice.id}")
            edited, text = YamlFile(target.root, folder.shown(path)), notice.source.text.encode()
            edited.remove("text")
            edited.set(("text_sha256",), digest)
            edits.write(edited.file, edited.content)
    return text


def remove_copies(target: NoticeTarget, named: str, digest: str, edits: Transaction) -> Removal:
    """Delete the attempt's files, or the notices' texts, that have this digest. Search the ledger folder for what they held."""
    folder = target.scan()
    is_of_a_notice = named.startswith(f"{NOTICES_FOLDER}/")
    text = _remove_texts(target, folder, digest, edits) if is_of_a_notice else None
    copies = [
        Path(on_disk)
        for path, on_disk in folder.files.items()
        if not is_of_a_notice and not folder.is_too_large(path) and folder.member(path).sha256 == digest
    ]
    if copies:
        with open(copies[0], "rb") as stream:
            text = stream.read(_SEARCHED_BYTES)
    if text is None:
        return Removal([], None)
    traces, deleted = _Traces.of(text), [file.relative_to(target.root).as_posix() for file in copies]
    for path in deleted:
        edits.move(path, None)
    # Editors' backups too, which the ledger's own listing skips.
    root, own = target.root, target.root / folder.shown("")
    files = (
        file
        for top in _SEARCHED_FOLDERS
        for file in (root / top).rglob("*")
        if file.is_file() and not file.is_symlink()
    )
    also_in = sorted(
        file.relative_to(root).as_posix()
        for file in files
        if traces.are_in(file, by_line=file.is_relative_to(own))
    )
    return Removal(deleted, also_in)
