"""Add a notice to an attempt. If it would leave the ledger wrong, nothing is changed."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from reproledger.compiler.notices import notice_file, read_notices
from reproledger.errors import UsageError
from reproledger.folder.document import validate
from reproledger.folder.layout import NOTICES_FOLDER
from reproledger.folder.transactions import Transaction
from reproledger.folder.yaml_text import dump_yaml
from reproledger.model.notice import Notice
from reproledger.model.problems import Problem, RecordError, errors_among
from reproledger.release.corrections import (
    apply_correction,
    keep_replaceable_files,
    recorded_value,
    written_value,
)
from reproledger.release.notice_target import NoticeTarget
from reproledger.release.redactions import Removal, file_to_redact, remove_copies
from reproledger.rules.v2.corrections import CREDIT_FIELDS

_NUMBERED = re.compile(rf"{NOTICES_FOLDER}/([0-9]{{1,6}})-")


@dataclass(slots=True)
class AddedNotice:
    """A notice that was written, and what came with it."""

    file: str
    notice: Notice
    written: list[str] = field(default_factory=list)
    """Other files that were made or changed."""
    by_hand: list[str] = field(default_factory=list)
    removal: Removal | None = None
    problems: list[Problem] = field(default_factory=list)
    """What `check` still has to say of the paper."""


def _with_change(target: NoticeTarget, fields: dict[str, Any]) -> dict[str, Any]:
    """`new` may come from an edit that was made first, and `old` from the record."""
    if "claim" not in fields or "field" not in fields:
        raise UsageError("to correct a value, give --claim and --field")
    claim, name = fields["claim"], fields["field"]
    old = recorded_value(target, claim, name)
    new = " ".join(fields["new"].split()) or None if "new" in fields else written_value(target, claim, name)
    if fields.get("old", old) != old:
        raise UsageError(f"--old says {fields['old']!r}, but the record has {old!r}")
    if new == old:
        raise UsageError(f"the record already has {old!r} for `{name}`; give the right value with --new")
    return fields | {"old": old, "new": new}


def _completed(target: NoticeTarget, fields: dict[str, Any], edits: Transaction) -> Notice:
    if fields["kind"] == "correction" and fields.get("field") not in CREDIT_FIELDS:
        keep_replaceable_files(target, edits)
        if fields.keys() & {"field", "old", "new"}:
            fields = _with_change(target, fields)
    elif fields["kind"] == "redaction":
        if "file" not in fields:
            raise UsageError("a redaction needs --file, the path of a file in the attempt's folder")
        fields["file"], fields["sha256"] = file_to_redact(target, fields["file"])
    try:
        return validate(Notice, fields, "", "")
    except RecordError as error:
        raise UsageError("; ".join(problem.message for problem in error.problems)) from None


def _write(target: NoticeTarget, notice: Notice, edits: Transaction) -> AddedNotice:
    folder = target.scan()
    read_notices(folder, target.released)  # Or the new one could take the name of one that has gone.
    number = max((int(match[1]) for path in folder.files if (match := _NUMBERED.match(path))), default=0) + 1
    added = AddedNotice(folder.shown(notice_file(f"{number:04}-{notice.kind}")), notice)
    edits.write(added.file, dump_yaml(notice.model_dump(exclude_defaults=True)))
    if notice.claim and notice.field:
        added.by_hand += apply_correction(target, notice.claim, notice.field, notice.old, notice.new, edits)
    return added


def _refusal(added: AddedNotice, before: list[Problem]) -> list[Problem]:
    """List the errors, if the notice broke the paper. Earlier errors can hide others, so then only those in notices count."""
    # A command can refuse what `check` must let pass in a file under rules 1.
    own = [one for one in added.problems if (one.file, one.code) == (added.file, "bad-notice")]
    errors = set(errors_among(added.problems)) - set(before)
    if own or any(not errors_among(before) or problem.code == "bad-notice" for problem in errors):
        return [*{*errors_among(added.problems), *(replace(one, severity="error") for one in own)}]
    return []


def write_notice(edits: Transaction, paper: str, attempt: str, given: Mapping[str, object]) -> AddedNotice:
    """Check a notice and write it. `given` holds the fields of its file, with None for one that is left out."""
    target = NoticeTarget.find(edits.root, paper, attempt)
    before = target.problems()
    fields = {name: value for name, value in given.items() if value is not None}
    added = _write(target, _completed(target, fields, edits), edits)
    if added.notice.sha256:
        added.removal = remove_copies(target, str(added.notice.file), added.notice.sha256, edits)
    added.written = [path for path in edits.written if path != added.file]
    added.problems = target.problems()
    if refusal := _refusal(added, before):
        raise RecordError(refusal)
    return added
