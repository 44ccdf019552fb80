"""Prepare a correction: keep the files that it may replace, find the old value, and write the new one in its place."""

import contextlib
import zipfile
from collections.abc import Iterator, Mapping
from typing import Any, cast

from reproledger.canonical import sha256_hex
from reproledger.compiler.notices import read_notices, redactions_among
from reproledger.compiler.revisions import read_revisions, released_digests, released_rules
from reproledger.errors import RuleError, UsageError
from reproledger.folder.attempt_folder import read_attempt
from reproledger.folder.document import read_document
from reproledger.folder.layout import OUTPUT_FOLDER, REVISIONS_FOLDER
from reproledger.folder.reading import text_to_edit
from reproledger.folder.transactions import Transaction
from reproledger.folder.yaml_edits import set_yaml_value
from reproledger.folder.yaml_text import Place, parse_yaml
from reproledger.formats.addresses import archive_path
from reproledger.git import Repository
from reproledger.model.paper import Paper
from reproledger.model.problems import did_you_mean
from reproledger.release.notice_target import NoticeTarget
from reproledger.rules.v1.corrections import CLAIM_CORRECTIONS, TYPED_RESULT_CORRECTIONS
from reproledger.rules.v2.corrections import place_of, side_of
from reproledger.rules.v2.members import is_correctable

_FIELDS_OF_RULES_2 = (
    " So are a statistic, as in published_se, and a cell or a variation, as in 'observed[ROW, COLUMN]'."
)


def _copies(target: NoticeTarget, path: str, revision: int) -> Iterator[bytes]:
    """Wherever a released file may still be found, the likeliest place first."""
    root, folder = target.root, target.scan()
    for place in (path, *(f"{REVISIONS_FOLDER}/{number}/{path}" for number in range(1, revision + 1))):
        if place in folder.files:
            yield folder.member(place).read()
    if repository := Repository.around(root):
        for spelling in dict.fromkeys((path, path.replace(".yaml", ".yml"))):
            yield from repository.versions(folder.shown(spelling))
    for basis in ("computed", "imported"):
        built = root / OUTPUT_FOLDER / archive_path(folder.paper, folder.id, revision, basis)
        with contextlib.suppress(OSError, KeyError, zipfile.BadZipFile), zipfile.ZipFile(built) as bundle:
            yield bundle.read(path)


def keep_replaceable_files(target: NoticeTarget, edits: Transaction) -> None:
    """Copy the released files that a correction may replace to `revisions/<n>/`, even if they have been edited since."""
    folder = target.scan()
    if not target.revisions:
        raise UsageError(f"{folder.name} is not released, so it needs no correction: edit it")
    number, redacted = len(target.revisions), redactions_among(read_notices(folder, target.released))
    rules = released_rules(folder)
    for path, digest in released_digests(folder, target.revisions[-1], number).items():
        if not is_correctable(path, rules) or digest in redacted:
            continue
        kept = f"{REVISIONS_FOLDER}/{number}/{path}"
        if kept in folder.files and folder.member(kept).sha256 == digest:
            continue
        content = next((copy for copy in _copies(target, path, number) if sha256_hex(copy) == digest), None)
        if content is None:
            message = "the released version of this file is not here, in git or in the built site"
            remedy = (
                f"Take it from the published bundle, save it as {folder.shown(kept)}, and run this again."
            )
            raise folder.refusal(path, "released-changed", message, remedy)
        edits.write(folder.shown(kept), content)


def recorded_value(target: NoticeTarget, claim_id: str, field: str) -> str | None:
    """Look up a claim's field in the record, after any corrections that await release."""
    folder = target.scan()
    notices = read_notices(folder, target.released)
    record = read_revisions(folder, target.released, notices)[-1].record
    claims = {claim["id"]: claim for claim in record["claims"]}
    if claim_id not in claims:
        raise UsageError(f"{folder.name} has no claim {claim_id!r}. {did_you_mean(claim_id, claims)}")
    typed = {} if record["log"] else record["results"].get(claim_id, {})
    values = cast(dict[str, str | None], {**typed, **claims[claim_id]})
    allowed = [name for name in (*CLAIM_CORRECTIONS, *TYPED_RESULT_CORRECTIONS) if name in values]
    if side := side_of(field):
        try:
            container, key = place_of(claims[claim_id] if side == "published" else typed, field)
        except RuleError as error:
            raise UsageError(str(error)) from None
        values[field], allowed = container[key], [field]
    if field not in allowed:
        raise UsageError(
            f"`{field}` cannot be corrected: a check, or a value read from a log, changes only by a superseding attempt. "
            + did_you_mean(field, allowed)
            + (_FIELDS_OF_RULES_2 if record["rules"] > 1 else "")
        )
    waiting = [
        one.source
        for one in notices
        if not one.released and (one.source.claim, one.source.field) == (claim_id, field)
    ]
    return waiting[-1].new if waiting else values[field]


def _locate_new_field(
    target: NoticeTarget, claim_id: str, field: str, side: str
) -> tuple[str, Place, str] | None:
    """A statistic, a cell or a variation. Only a plain key has a place: the rest is edited by hand."""
    holder: Mapping[str, Any]
    place: Place
    if side == "published":
        paper = read_document(Paper, target.root, target.paper.file)
        file, place, holder = paper.file, (), {}
        for index, claim in enumerate(paper.value.claims):
            if claim.id == claim_id:
                place, holder = ("claims", index), claim.frozen()
    else:
        attempt = read_attempt(target.scan())
        result = attempt.value.results.get(claim_id)
        file, place, holder = attempt.file, ("results", claim_id), result.frozen() if result else {}
    try:
        container, key = place_of(holder, field)
    except RuleError:
        return None
    return file, (*place, key) if container is holder else (), container[key]


def _locate_value(target: NoticeTarget, claim_id: str, field: str) -> tuple[str, Place, str | None] | None:
    """Find the file that states a claim's field: its name, the place in it, and the value there."""
    if side := side_of(field):
        return _locate_new_field(target, claim_id, field, side)
    if field in TYPED_RESULT_CORRECTIONS:
        attempt = read_attempt(target.scan())
        if claim_id not in attempt.value.results:
            return None
        is_bare = isinstance(parse_yaml(attempt.text, attempt.file)["results"][claim_id], str)
        place = ("results", claim_id) if is_bare and field == "observed" else ("results", claim_id, field)
        return attempt.file, place, getattr(attempt.value.results[claim_id], field)
    paper = read_document(Paper, target.root, target.paper.file)
    for index, claim in enumerate(paper.value.claims):
        if claim.id == claim_id:
            return paper.file, ("claims", index, field), getattr(claim, field)
    return None


def written_value(target: NoticeTarget, claim_id: str, field: str) -> str | None:
    """Look up a claim's field in the paper's file or in `attempt.yaml`."""
    found = _locate_value(target, claim_id, field)
    if found is None:
        raise UsageError("give the right value with --new")
    return found[2]


def apply_correction(
    target: NoticeTarget, claim_id: str, field: str, old: str | None, new: str | None, edits: Transaction
) -> Iterator[str]:
    """Put the new value where the old one stands. Yields what is left for the maintainer to do."""
    found = _locate_value(target, claim_id, field)
    if found is None or found[2] == new:
        return
    file, place, written = found
    data = (target.root / file).read_bytes()
    if place and written == old and (changed := set_yaml_value(text_to_edit(data, file), place, new)):
        edits.write(file, changed)
    elif side_of(field) == "observed":
        # A released result that differs from its record is an error, so this cannot be left for later.
        raise UsageError(
            f"first change {written!r} to {new!r} in {file} or its table's file, and then run this again"
        )
    else:
        yield f"{file} says {written!r} for this, and was left as it is: bring it into step by hand."
