"""Build a ledger's site."""

import contextlib
import os
import shutil
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from reproledger.compiler.attempts import Scope
from reproledger.compiler.ledger import list_papers, published_scope
from reproledger.compiler.settings import read_settings, read_theme
from reproledger.errors import FetchError
from reproledger.folder.layout import (
    OUTPUT_FOLDER,
    PAGES_FOLDER,
    STATE_FOLDER,
    STATIC_FOLDER,
    TEMPLATES_FOLDER,
)
from reproledger.folder.reading import entries, require_inside
from reproledger.folder.release_log import read_release_log
from reproledger.folder.transactions import ledger_lock
from reproledger.folder.writing import state_folder
from reproledger.formats.log_state import LogState
from reproledger.model.compiled import PaperListing
from reproledger.model.problems import Problem, RecordError, errors_among
from reproledger.pipeline.cache import Cache, DamagedCacheError, digest_of, tool_fingerprint
from reproledger.pipeline.result import BuildResult, host_warnings
from reproledger.pipeline.stages import Progress, Stages
from reproledger.pipeline.staging import (
    INNER_STAGING,
    OWNER_MARK,
    Staging,
    publish,
    remove_files,
    require_own_folder,
)
from reproledger.pipeline.units import Job
from reproledger.workers import Workers, usable_cores

_PAPERS_PER_PROCESS = 30


@contextlib.contextmanager
def _scratch_folder(root: Path, out: Path) -> Iterator[Path]:
    """Where the cache of builds into `out` lives."""
    require_inside(root, STATE_FOLDER)
    if not os.access(root, os.W_OK):
        with tempfile.TemporaryDirectory() as temporary:
            yield Path(temporary)
        return
    name = digest_of(str(out.relative_to(root) if out.is_relative_to(root) else out))[:16]
    scratch = state_folder(root) / "builds" / name
    scratch.mkdir(parents=True, exist_ok=True)
    yield scratch


@contextlib.contextmanager
def _staging(scratch: Path, out: Path) -> Iterator[Staging]:
    # Files are moved by renaming, which works only within one file system.
    nearest = next(folder for folder in (out, *out.parents) if folder.exists())
    folder = scratch / "staging" if nearest.stat().st_dev == scratch.stat().st_dev else out / INNER_STAGING
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True, exist_ok=True)
    try:
        yield Staging(str(folder), str(out), compare=(out / OWNER_MARK).exists())
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _run(
    job: Job,
    listings: list[PaperListing],
    log: LogState,
    problems: list[Problem],
    cache_file: Path,
    processes: int,
    progress: Progress,
) -> BuildResult:
    times = {"": time.perf_counter()}
    with (
        contextlib.closing(Cache(cache_file)) as cache,
        contextlib.closing(Workers(job, processes)) as workers,
    ):
        stages = Stages(job, cache, workers, progress)
        problems = problems + stages.papers(listings, log)
        if errors_among(problems):
            raise RecordError(problems)
        times["papers"] = time.perf_counter()
        stages.sections()
        times["sections"] = time.perf_counter()
        stages.manifest()
        times["manifest"] = time.perf_counter()
        out, stale = Path(job.staging.out), stages.stale_files()
        # Stale files go first: where case is ignored, one of them may be a new file's other spelling.
        remove_files(out, stale)
        publish(job.staging)
        cache.settle()
        times["publish"] = time.perf_counter()
    totals, starts = stages.totals, list(times.values())
    return BuildResult(
        out=out,
        papers=totals["papers"],
        attempts=totals["attempts"],
        unpublished=totals["unpublished"],
        files=totals["files"],
        bytes=totals["bytes"],
        written=totals["written"],
        removed=len(stale),
        warnings=(
            *sorted(set(problems)),
            *host_warnings(totals["files"], totals["bytes"], totals["largest"]),
        ),
        seconds={
            stage: round(times[stage] - start, 3)
            for stage, start in zip(list(times)[1:], starts, strict=False)
        },
    )


def build_site(
    root: Path,
    out: Path | None = None,
    *,
    base_url: str | None = None,
    drafts: bool = False,
    cache: bool = True,
    processes: int | None = None,
    progress: Progress = lambda stage, done, total: None,
    scratch: Path | None = None,
    scope: Scope | None = None,
) -> BuildResult:
    """Build the site into `out`. Raises RecordError with every problem found, and then leaves the previous site as it was."""
    root = root.resolve()
    if out is None:
        require_inside(root, OUTPUT_FOLDER)
    out = (out or root / OUTPUT_FOLDER).resolve()
    with (
        ledger_lock(root, writes=not scratch and os.access(root, os.W_OK)),
        contextlib.nullcontext(scratch) if scratch else _scratch_folder(root, out) as scratch,
    ):
        require_own_folder(root, out)
        problems: list[Problem] = []
        log = read_release_log(root)
        listings = list_papers(root, log, problems)
        settings = read_settings(root, problems, {listing.id for listing in listings}, base_url)
        settings, theme = settings if drafts else settings.as_published(), read_theme(root)
        shown, cache_file = scope or published_scope(settings, drafts), scratch / "cache.sqlite"
        key = digest_of(tool_fingerprint(), settings, sorted(theme.items()), shown)
        processes = processes or max(1, min(usable_cores(), len(listings) // _PAPERS_PER_PROCESS))

        def run(fresh: bool) -> BuildResult:
            for file in scratch.glob("cache.*") if fresh else ():
                shutil.rmtree(file) if file.is_dir() else file.unlink()
            with _staging(scratch, out) as staging:
                return _run(
                    Job(root, settings, theme, shown, staging, key),
                    listings,
                    log.state,
                    problems,
                    cache_file,
                    processes,
                    progress,
                )

        if cache:
            with contextlib.suppress(DamagedCacheError, sqlite3.Error, UnicodeDecodeError):
                return run(fresh=False)
        try:
            return run(fresh=True)
        except (DamagedCacheError, sqlite3.Error) as error:
            raise FetchError(
                f"the build cache in {scratch} cannot be written ({error}); is the disk full?"
            ) from None


def try_build(root: Path) -> None:
    """Build into a temporary folder, to find what shows only then: a broken template, an address that is taken.

    Only the maintainer's own files can cause these, so without any it does nothing.
    """
    folders = (TEMPLATES_FOLDER, STATIC_FOLDER, PAGES_FOLDER)
    for folder in folders:
        require_inside(root, folder)
    if any(entry.name != "index.md" for folder in folders for entry in entries(root, folder)):
        with tempfile.TemporaryDirectory() as scratch:
            build_site(root, Path(scratch) / "site", scratch=Path(scratch))
