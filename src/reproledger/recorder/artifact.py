"""Check that `artifact/` is fit to publish, snapshot it at each scored run, and restore it from a snapshot."""

import shutil
from collections.abc import Iterator, Mapping
from typing import Any

from reproledger.canonical import canonical_json, sha256_hex
from reproledger.errors import LedgerError
from reproledger.folder.attempt_folder import AttemptFolder
from reproledger.folder.layout import ARTIFACT_FOLDER, SITE_FILE, attempt_folder
from reproledger.folder.reading import case_collisions, file_chunks
from reproledger.folder.transactions import Transaction
from reproledger.folder.writing import state_folder
from reproledger.formats.bundle import Member, format_sums, is_member_path
from reproledger.git import commit_holding, ignored_among
from reproledger.limits import MIB
from reproledger.model.artifact import artifact_components
from reproledger.model.problems import Problem, RecordError, errors_among
from reproledger.recorder.recording import Recording
from reproledger.recorder.scrubbing import private_matches
from reproledger.rules.v1.event_shapes import PlanData
from reproledger.rules.v1.history import Run
from reproledger.rules.v1.members import evidence_path, is_bundled, is_pinned_by_log
from reproledger.rules.v2.members import path_in_folder

_PREFIX = f"{ARTIFACT_FOLDER}/"
_LARGE_ARTIFACT_BYTES = 10 * MIB


def _file_problems(recording: Recording, folder: AttemptFolder, member: Member) -> Iterator[Problem]:
    file, line = folder.shown(member.path), 1
    if not is_member_path(member.path):
        yield Problem(file, 1, "bad-id", "this file's name cannot be unpacked on every system", "Rename it.")
    texts = [text for text in recording.private if text.certain and text.kind not in ("index", "host")]
    for chunk in member.chunks():
        for text, match in private_matches(texts, chunk):
            at = line + chunk.count(b"\n", 0, match.start())
            if text.kind == "secret":
                message = "this holds a secret, and the artifact is published as it is"
                yield Problem(
                    file, at, "private-text", message, "Take it out, and hand it in with --pass-env."
                )
            else:
                message = f"this names the {text.kind} folder, and the artifact is published as it is"
                yield Problem(file, at, "private-text", message, "Use a relative path.", "warning")
                break
        line += chunk.count(b"\n")


def read_artifact(recording: Recording) -> dict[str, Member]:
    """List the files by path inside `artifact/`, and refuse secrets: the code that ran cannot be scrubbed."""
    folder = recording.scan()
    paths = [path for path in folder.files if path.startswith(_PREFIX)]
    folder.require_room(paths)
    members = [folder.member(path) for path in paths]
    problems = [problem for member in members for problem in _file_problems(recording, folder, member)]
    problems += case_collisions(folder.shown("").rstrip("/"), [(item.path, item.path) for item in members])
    if errors_among(problems):
        raise RecordError(problems)
    for problem in problems:
        recording.warn_of(problem)
    if (size := sum(member.size for member in members)) > _LARGE_ARTIFACT_BYTES:
        recording.warn(f"artifact/ holds {size // MIB} MiB, all of it published. Let `setup` fetch the data.")
    return {member.path.removeprefix(_PREFIX): member for member in members}


def code_digests(artifact: Mapping[str, Member]) -> dict[str, str]:
    """Give the digest of each file of the artifact but its guides."""
    return {path: member.sha256 for path, member in artifact.items() if is_pinned_by_log(member.path)}


def setup_digest(recording: Recording, plan: PlanData) -> str:
    """Hash the setup command, the files that it names and the artifact's environment files."""
    folder, command = recording.scan(), plan["setup"] or []
    members = {path: folder.member(path) for path in folder.files if is_pinned_by_log(path)}
    paths = {
        path for part in artifact_components(members) if part.name == "environment" for path in part.files
    }
    paths |= members.keys() & {_PREFIX + word.removeprefix("./") for word in command}
    return sha256_hex(canonical_json([command, {path: members[path].sha256 for path in paths}]))


def needs_setup(recording: Recording, plan: PlanData) -> bool:
    """Tell whether the setup must run, as after an edit: the bundle must hold the one that made the environment."""
    return plan["setup"] is not None and not recording.work.is_set_up_by(setup_digest(recording, plan))


def code_digest(artifact: Mapping[str, Member]) -> str:
    """Give one digest of all the artifact's code."""
    return sha256_hex(format_sums(code_digests(artifact)))


def snapshot(recording: Recording, artifact: Mapping[str, Member]) -> dict[str, Any]:
    """Keep the artifact's code as evidence, and describe it for a scored run's event."""
    event_log, digests = recording.event_log, code_digests(artifact)
    return {
        "digest": code_digest(artifact),
        "commit": commit_holding(event_log.folder, ARTIFACT_FOLDER) if artifact else None,
        "files": {
            path: {"sha256": digest, "bytes": artifact[path].size}
            if (event_log.folder / evidence_path(digest)).exists()
            else event_log.keep(artifact[path].chunks())
            for path, digest in digests.items()
        },
        "rewritten": recording.work.rewritten(),
    }


def code_of(run: Run) -> dict[str, str]:
    """Give the digests in a run's snapshot, by path."""
    files = (run.started.data.get("code") or {}).get("files", {})
    return {path: ref["sha256"] for path, ref in files.items()}


def differing_paths(one: Mapping[str, str], other: Mapping[str, str]) -> list[str]:
    """List the paths that were added, removed or changed between two sets of digests."""
    return sorted(path for path in one.keys() | other.keys() if one.get(path) != other.get(path))


def restore_code(
    recording: Recording, now: Mapping[str, str], wanted: Mapping[str, str], edits: Transaction
) -> None:
    """Put back a snapshot. What stood in its place is copied aside first."""
    folder = recording.folder
    aside = state_folder(recording.root) / "set-aside" / recording.name
    paths = differing_paths(now, wanted)
    if not all(map(is_member_path, paths)):
        raise LedgerError("the log's snapshot names a file outside the artifact")
    for path in sorted(paths, key=wanted.__contains__):
        file = f"{attempt_folder(recording.paper, recording.id)}/{ARTIFACT_FOLDER}/{path}"
        if path in now:
            (aside / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(recording.root / file, aside / path)
            edits.move(file, None)
        if path in wanted:
            edits.write(file, file_chunks(str(folder / evidence_path(wanted[path]))))
    recording.warn(
        f"artifact/ was put back to the code that gave the results: {', '.join(paths)}. "
        f"The later versions are in {aside.relative_to(recording.root)}."
    )


def warn_of_files_outside_git(recording: Recording) -> None:
    """Warn of bundled files that git would leave out, which breaks the build in every other clone."""
    folder = recording.folder
    if ignored_among(recording.root, [SITE_FILE]):  # Git holds none of this ledger, as in a task's folder.
        return
    if ignored := ignored_among(folder, map(path_in_folder, filter(is_bundled, recording.scan().files))):
        more = f" and {len(ignored) - 5} more" if len(ignored) > 5 else ""
        recording.warn(
            f".gitignore keeps bundled files out of git: {', '.join(ignored[:5])}{more}. "
            f"Add them with `git add -f {folder.relative_to(recording.root)}`, or other clones cannot build."
        )
    for nested in sorted((folder / ARTIFACT_FOLDER).rglob(".git")):
        recording.warn(
            f"git will not commit the files beside {nested.relative_to(folder)}. Remove that .git."
        )
