"""Find what a ledger holds, and compile all of it into memory."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from reproledger.compiler.attempts import Scope
from reproledger.compiler.ids import problems_between_papers
from reproledger.compiler.papers import LoadedPaper, load_paper
from reproledger.compiler.settings import read_settings
from reproledger.folder.layout import PAPERS_FOLDER, REPORTS_FOLDER, UNFINISHED_IMPORT_FILE
from reproledger.folder.reading import entries, require_inside, yaml_files
from reproledger.folder.release_log import read_release_log
from reproledger.formats.leaves import LogEntry
from reproledger.model.compiled import CompiledPaper, PaperListing, ReleasedPlan, Settings
from reproledger.model.problems import Problem, RecordError, did_you_mean, errors_among
from reproledger.model.release_log import ReleaseLog


def list_papers(root: Path, log: ReleaseLog, problems: list[Problem]) -> list[PaperListing]:
    """List every paper by id, from file names and the release log alone."""
    files = yaml_files(root, PAPERS_FOLDER, problems)
    if (root / UNFINISHED_IMPORT_FILE).exists():
        message, remedy = (
            "an import has not finished",
            "If it was interrupted, run it again: this file names it.",
        )
        problems.append(Problem(UNFINISHED_IMPORT_FILE, 1, "import-unfinished", message, remedy))
    by_paper: dict[str, list[LogEntry]] = defaultdict(list)
    for item in log.released:
        by_paper[item.id.paper].append(item)
    plans: dict[str, list[ReleasedPlan]] = defaultdict(list)
    for name, logged in log.state.registrations.items():
        plans[name.partition("/")[0]].append(ReleasedPlan(logged, log.registered_plan(logged.entry)))
    for paper in {*by_paper, *plans} - files.keys():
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

    def listing(paper: str, group: Iterable[str] = ()) -> PaperListing:
        released, others = (
            tuple(by_paper.get(paper, ())),
            tuple(listing(one) for one in group if one in files),
        )
        return PaperListing(
            paper,
            files[paper],
            released,
            log.state.latest_ids(paper),
            log.state.merges.get(paper),
            others,
            plans=tuple(plans.get(paper, ())),
        )

    return [listing(paper, log.state.group_of(paper)) for paper in sorted(files)]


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
    return (
        Scope.CLEARED
        if settings.site.policy.applies or settings.site.policy.require_review
        else Scope.FINISHED
    )


def load_ledger(root: Path, scope: Scope | None = None) -> Ledger:
    """Compile every paper. Raises RecordError with every problem. The default scope is what the site would publish."""
    problems: list[Problem] = []
    log = read_release_log(root)
    listings = list_papers(root, log, problems)
    settings = read_settings(root, problems, {listing.id for listing in listings})
    settings = settings if scope else settings.as_published()
    loaded = [load_paper(root, listing, settings, scope or published_scope(settings)) for listing in listings]
    problems += (problem for item in loaded for problem in item.problems)
    problems += problems_between_papers(root, [item.ids for item in loaded if item.ids], log.state)
    if errors_among(problems):
        raise RecordError(problems)
    return Ledger(settings, tuple(loaded), tuple(sorted(set(problems))))
