"""Warn of text that is accepted but not as its writer meant: cut short by `#`, or holding git's conflict markers."""

import os
from collections.abc import Iterator, Sequence

from reproledger.compiler.notices import notice_file
from reproledger.folder.attempt_folder import AttemptFolder
from reproledger.folder.layout import YAML_SUFFIXES
from reproledger.folder.reading import decode_text
from reproledger.folder.yaml_text import cut_values
from reproledger.limits import MAX_JSON_BYTES
from reproledger.model.compiled import CompiledAttempt
from reproledger.model.conflicts import conflict_in
from reproledger.model.problems import Problem
from reproledger.rules.v1.members import AUDIT_FILE, REPORT_FILE


def slips_in(text: str, file: str) -> Iterator[Problem]:
    """Find the slips in a file that has been read without an error."""
    if conflict := conflict_in(text, file):
        yield Problem(file, conflict.line, "merge-conflict", conflict.message, conflict.remedy, "warning")
    if file.endswith(YAML_SUFFIXES):
        yield from cut_values(text, file)


def _text_of(folder: AttemptFolder, path: str) -> str:
    if path not in folder.files or os.path.getsize(folder.files[path]) > MAX_JSON_BYTES:
        return ""
    return decode_text(folder.member(path).read())


def attempt_slips(folder: AttemptFolder, attempt: CompiledAttempt) -> Iterator[Problem]:
    """Find the slips in those of an attempt's files that can still be edited."""
    paths = [notice_file(notice.id) for notice in attempt.notices if not notice.released]
    if not attempt.latest.released:
        paths += [path for path in (REPORT_FILE, AUDIT_FILE) if path in attempt.latest.members]
    if not attempt.revisions[0].released:
        paths.append(folder.attempt_file())
    for path in paths:
        yield from slips_in(_text_of(folder, path), folder.shown(path))


def naming_conflicts(folder: AttemptFolder, problems: Sequence[Problem]) -> Iterator[Problem]:
    """Put a merge conflict in place of the error that it caused in one of an attempt's files."""
    for problem in problems:
        path = problem.file.removeprefix(folder.shown(""))
        text = _text_of(folder, path) if problem.code in ("json", "bad-log") else ""
        yield conflict_in(text, problem.file, problem.code) or problem
