"""Find what a ledger holds, and compile all of it into memory."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from reproledger.compiler.attempts import Scope
from reproledger.compiler.papers import LoadedPaper, PaperListing, load_paper
from reproledger.compiler.settings import read_settings
from reproledger.folder.layout import PAPERS_FOLDER, REPORTS_FOLDER, UNFINISHED_IMPORT_FILE
from reproledger.folder.reading import decode_text, entries, require_inside, yaml_files
from reproledger.folder.release_log import read_release_log
from reproledger.folder.yaml_text import line_of
from reproledger.formats.addresses import safe_path
from reproledger.formats.leaves import LogEntry
from reproledger.model.compiled import CompiledPaper, Settings
from reproledger.model.problems import Problem, RecordError, did_you_mean, errors_among


def read_log_entries(root: Path) -> Sequence[LogEntry]:
    """Read the entries of the release log. Raises RecordError."""
    return read_release_log(root).released


def list_papers(root: Path, released: Iterable[LogEntry], problems: list[Problem]) -> list[PaperListing]:
    """List every paper by id, from file names and the release log alone."""
    files = yaml_files(root, PAPERS_FOLDER, problems)
    if (root / UNFINISHED_IMPORT_FILE).exists():
        message, remedy = (
            "an import has not finished",
            "If it was interrupted, run it again: this file names it.",
        )
        problems.append(Problem(UNFINISHED_IMPORT_FILE, 1, "import-unfinished", message, remedy))
    by_paper: dict[str, list[LogEntry]] = defaultdict(list)
    for item in released:
        by_paper[item.id.paper].append(item)
    for paper in by_paper.keys() - files.keys():
        message = f"paper {paper!r} has been released, and its file is gone"
        remedy = (
            "Restore it: a released id is never renamed or removed. Add other ids under `aliases`; "
            "to take an attempt back, use `reproledger notice withdrawal`."
        )
        problems.append(Problem(f"{PAPERS_FOLDER}/{paper}.yaml", 1, "released-removed", message, remedy))
    require_inside(root, REPORTS_FOLDER)
    for entry in entries(root, REPORTS_FOLDER):
        if entry.name not in files and entry.is_dir() and not entry.name.startswith("."):
            remedy = (
                f"{did_you_mean(entry.name, files)} To add it: `reproledger new paper {entry.name}`.".strip()
            )
            message = f"there is no {PAPERS_FOLDER}/{entry.name}.yaml for these reports"
            problems.append(Problem(f"{REPORTS_FOLDER}/{entry.name}", 1, "unknown-paper", message, remedy))
    return [PaperListing(paper, files[paper], tuple(by_paper.get(paper, ()))) for paper in sorted(files)]


@dataclass(frozen=True, slots=True)
class Ledger:
    """A whole ledger, compiled."""

    settings: Settings
    loaded: tuple[LoadedPaper, ...]
    """Every paper file, with or without a published attempt."""
    warnings: tuple[Problem, ...]

    @property
    def papers(self) -> dict[str, CompiledPaper]:
        return {item.listing.id: item.compiled for item in self.loaded if item.compiled}


def published_scope(settings: Settings, drafts: bool = False) -> Scope:
    """Decide which attempts the site shows."""
    if drafts:
        return Scope.DRAFTS
    if settings.site.publish == "released":
        return Scope.RELEASED
    return Scope.CLEARED if settings.site.policy.applies else Scope.FINISHED


def shared_id_problems(
    root: Path, keys_by_file: Iterable[tuple[str, Mapping[str, str]]]
) -> Iterator[Problem]:
    """Given each paper's file and look-up keys, find the ids or addresses that two papers lay claim to."""
    owners: dict[str, str] = {}
    for file, keys in keys_by_file:
        for key, field in keys.items():
            first = owners.setdefault(key, file)
            if first == file and field != "id":
                first = owners.setdefault(safe_path(key), file)
            if first != file:
                line = line_of(decode_text((root / file).read_bytes()), (field,))
                remedy = "If they are one paper, keep one file and list its other ids under `aliases`."
                yield Problem(file, line, "id-collision", f"the id {key} also belongs to {first}", remedy)


def load_ledger(root: Path, scope: Scope | None = None) -> Ledger:
    """Compile every paper. Raises RecordError with every problem. The default scope is what the site would publish."""
    problems: list[Problem] = []
    listings = list_papers(root, read_log_entries(root), problems)
    settings = read_settings(root, problems, {listing.id for listing in listings})
    loaded = [load_paper(root, listing, settings, scope or published_scope(settings)) for listing in listings]
    problems += (problem for item in loaded for problem in item.problems)
    keys = ((item.listing.file, item.source.lookup_keys(item.listing.id)) for item in loaded if item.source)
    problems += shared_id_problems(root, keys)
    if errors_among(problems):
        raise RecordError(problems)
    return Ledger(settings, tuple(loaded), tuple(sorted(set(problems))))
