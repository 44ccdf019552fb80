"""Prove, before a release, that a fresh clone will get back every byte that it freezes."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from reproledger.folder.attempt_folder import AttemptFolder, read_attempt
from reproledger.folder.layout import (
    COLLECTIONS_FOLDER,
    EVIDENCE_FOLDER,
    LOG_FOLDER,
    NOTICES_FOLDER,
    PAPERS_FOLDER,
    REPORTS_FOLDER,
    REVISIONS_FOLDER,
    SITE_FILE,
    find_yaml,
    yaml_stem,
)
from reproledger.folder.reading import walk_files, yaml_files
from reproledger.formats.bundle import parse_sums
from reproledger.formats.leaves import EntryId
from reproledger.git import Repository
from reproledger.limits import MAX_HOSTED_FILE_BYTES, MIB
from reproledger.model.problems import Problem
from reproledger.release.pending import PendingEntry
from reproledger.rules.v1.members import SUMS_FILE

_LFS_POINTER = b"version https://git-lfs.github.com/spec/v1"
_CONVERSIONS = ("text", "eol", "crlf", "filter", "ident", "working-tree-encoding")
_LINK_MODE, _SUBMODULE_MODE = "120000", "160000"
_KEEP_BYTES = (
    f"End the ledger's .gitattributes with `{REPORTS_FOLDER}/** -text -filter -ident -working-tree-encoding` and "
    f"`{LOG_FOLDER}/** -text`, and run `git add --renormalize .`"
)


def files_to_keep(root: Path, pending: Sequence[PendingEntry]) -> dict[str, str]:
    """List the files that these entries freeze for the first time, present or still to be written, each with its attempt."""
    found = {}
    for item in pending:
        name, aside = EntryId.of(item.leaf), f"{REVISIONS_FOLDER}/{item.leaf['revision'] - 1}/"
        folder = AttemptFolder.scan(root, name.paper, name.attempt)
        digests = parse_sums(item.frozen[SUMS_FILE]) if item.frozen else {}
        before = parse_sums(folder.member(SUMS_FILE).read()) if SUMS_FILE in folder.files else {}
        for path, on_disk in folder.files.items():
            is_new = path in digests and digests[path] != before.get(path)
            if (
                is_new
                or (item.frozen and path.startswith(aside))
                or yaml_stem(path) == f"{NOTICES_FOLDER}/{name.notice}"
            ):
                found[Path(on_disk).relative_to(root).as_posix()] = folder.name
        for path in item.frozen:
            found[folder.shown(path)] = folder.name
            if before:
                found[folder.shown(aside + path)] = folder.name
    return found


def _sources(root: Path, attempts: Collection[str]) -> Iterator[str]:
    """The files that a build reads as text, so that only their presence matters."""
    yield from filter(lambda path: (root / path).exists(), (".gitattributes", SITE_FILE))
    yield from yaml_files(root, COLLECTIONS_FOLDER, []).values()
    for paper, _, attempt in (name.partition("/") for name in attempts):
        folder, tables = AttemptFolder.scan(root, paper, attempt), f"{PAPERS_FOLDER}/{paper}"
        read_attempt(folder)
        yield from map(folder.shown, (folder.attempt_file(), *folder.tables))
        yield find_yaml(root, f"{tables}.yaml") or tables
        yield from (f"{tables}/{path}" for path, _ in walk_files(root, tables))


def _problem(path: str, reason: str, remedy: str) -> Problem:
    return Problem(path, 1, "git-loses", f"{reason}, so a clone could not rebuild what is released", remedy)


def lfs_pointers(root: Path, files: Collection[str]) -> Iterator[Problem]:
    """Find the files that only stand for ones in Git LFS. A run's own output may look like one."""
    for path in files:
        if (root / path).is_file() and f"/{EVIDENCE_FOLDER}/" not in path:
            with open(root / path, "rb") as stream:
                if stream.read(len(_LFS_POINTER)) == _LFS_POINTER:
                    message = "this is a Git LFS pointer, and not the file that it stands for"
                    remedy = "Put the file itself here, outside LFS. If a log names the pointer, redact it."
                    yield Problem(path, 1, "git-loses", message, remedy)


def _not_plain(root: Path, path: str, index: Mapping[str, tuple[str, str]]) -> Problem | None:
    """Find a link or another repository on the way to a file."""
    for place in (Path(path), *Path(path).parents[:-1]):
        name = place.as_posix()
        mode = index.get(name, ("", ""))[0]
        if (root / place).is_symlink() or mode == _LINK_MODE:
            remedy = "Put a copy in its place, and `git rm --cached` the link."
            return _problem(
                name, "this is a link, which git on some systems turns into a line of text", remedy
            )
        if (root / place / ".git").exists() or mode == _SUBMODULE_MODE:
            remedy = "Remove its .git, `git rm --cached` the folder if it is tracked, and add its files."
            return _problem(
                name, "git takes this folder for a repository of its own, and leaves out its files", remedy
            )
    return None


def _conversion(attributes: Mapping[str, str]) -> str | None:
    """Name an attribute by which git changes a file's bytes, here or on another system."""
    moot = ("eol", "crlf") if attributes.get("text") == "unset" else ()
    return next((name for name, value in attributes.items() if value != "unset" and name not in moot), None)


def _altered(
    repository: Repository, paths: Sequence[str], index: Mapping[str, tuple[str, str]]
) -> Iterator[Problem]:
    """Set each file's bytes against what git would store, or has stored and will not look at again."""
    raw, stored = (repository.object_ids(paths, as_stored) for as_stored in (False, True))
    unstaged = repository.unstaged()
    for path, as_it_is, as_stored in zip(paths, raw, stored, strict=True):
        if as_stored != as_it_is:
            yield _problem(path, "git would rewrite this file's line ends", f"{_KEEP_BYTES}.")
        elif path in index and path not in unstaged and index[path][1] != as_it_is:
            remedy = "Store it afresh with `git add --renormalize`."
            yield _problem(
                path, "git holds other bytes for this file, and does not see the difference", remedy
            )


def git_problems(
    repository: Repository,
    files: Mapping[str, str],
    log_files: Collection[str],
    planned: Collection[str],
    as_they_are: Collection[str],
) -> Iterator[Problem]:
    """Find the files that a clone would lack, or get with other bytes.

    `files` are as `files_to_keep` gives them, and `planned` names the attempts that are being registered.
    """
    root, index, paths = repository.root, repository.index(), []
    for path in (*files, *(f"{LOG_FOLDER}/{name}" for name in log_files)):
        if problem := _not_plain(root, path, index):
            yield problem
        else:
            paths.append(path)
    sources = (
        path for path in _sources(root, {*files.values(), *planned}) if not _not_plain(root, path, index)
    )
    for path in repository.ignored({*paths, *sources}):
        message = "git ignores this file, so a clone could not rebuild what is released"
        yield Problem(
            path,
            1,
            "git-ignored",
            message,
            "Mend the rule that `git check-ignore -v` names, or use `git add --force`.",
        )
    attributes, present, told = repository.attributes(paths, _CONVERSIONS), [], set()
    for path in paths:
        if name := _conversion(attributes[path]):
            remedy = (
                f"{_KEEP_BYTES}. If the attempt has a .gitattributes of its own, remove that or, if it is released or "
                "logged, redact it; then run `git add --all`."
            )
            if (files.get(path), name) not in told:
                yield _problem(
                    path,
                    f"the attribute `{name}` lets git change this file's bytes, and perhaps others'",
                    remedy,
                )
            told.add((files.get(path), name))
        elif path in files and (root / path).is_file():
            present.append(path)
    yield from _altered(repository, present, index)
    for path in present:
        if (root / path).stat().st_size > MAX_HOSTED_FILE_BYTES and files[path] not in as_they_are:
            remedy = f"Keep it elsewhere, by URL and digest. If your host takes it, release with `--as-is {files[path]}`."
            yield _problem(path, f"GitHub refuses a file over {MAX_HOSTED_FILE_BYTES // MIB} MiB", remedy)
    if any("text" not in attributes[path] for path in paths):
        yield Problem(
            ".gitattributes",
            1,
            "line-ends",
            "git may rewrite line ends in hashed files",
            f"{_KEEP_BYTES}.",
            "warning",
        )
