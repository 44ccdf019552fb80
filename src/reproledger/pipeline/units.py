"""The units of work of a build. Each can run in any process, and is skipped if its receipt still holds."""

import contextlib
import traceback
from collections.abc import Callable, Collection, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass, field, replace
from functools import cached_property
from itertools import zip_longest
from pathlib import Path
from typing import Any

from reproledger.compiler.attempts import Scope
from reproledger.compiler.papers import LoadedPaper, load_paper
from reproledger.folder.layout import PAPERS_FOLDER, REPORTS_FOLDER, STATIC_FOLDER, TEMPLATES_FOLDER
from reproledger.folder.reading import file_chunks, walk_files
from reproledger.model.compiled import PaperListing, Settings
from reproledger.model.problems import Problem, RecordError
from reproledger.pipeline.cache import (
    InputFiles,
    Receipt,
    StoredParts,
    digest_of,
    open_receipt,
    part_digest,
    seal_receipt,
)
from reproledger.pipeline.staging import Staging
from reproledger.render.files import Output
from reproledger.render.manifest import Listed, attempts_part, data_part
from reproledger.render.outputs import PAPER_RENDERERS, SECTIONS
from reproledger.render.views import BoardView, PaperView, SectionInput, SiteView

ATTEMPTS_PART, DATA_PART = "manifest:attempts", "manifest:data"


@contextlib.contextmanager
def _template_problems(theme: Container[str]) -> Iterator[None]:
    """Report a mistake in an overridden template like any other: with its file and line."""
    try:
        yield
    except Exception as error:
        # Jinja rewrites tracebacks so that a template's frames carry its name and line.
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in theme]
        if not frames:
            raise
        file, line = f"{TEMPLATES_FOLDER}/{frames[-1].filename}", frames[-1].lineno or 1
        raise RecordError([Problem(file, line, "template", f"{type(error).__name__}: {error}")]) from error


@dataclass(frozen=True)
class Job:
    """What is the same for every unit."""

    root: Path
    settings: Settings
    theme: Mapping[str, bytes]
    scope: Scope
    staging: Staging
    key: str
    """A digest of the tool, the settings and the theme."""

    @cached_property
    def site(self) -> SiteView:
        return SiteView(self.settings, self.theme)


@dataclass(slots=True)
class UnitResult:
    """What a unit reports, whether it was made now or taken from the cache."""

    facts: dict[str, Any]
    receipt: bytes | None = None
    """None if the old receipt stands."""
    parts: dict[str, bytes] = field(default_factory=dict)
    written: int = 0


@dataclass(slots=True)
class _WrittenFiles:
    listed: list[Listed] = field(default_factory=list)
    files: list[tuple[str, int, int]] = field(default_factory=list)
    changed: int = 0

    def add(self, staging: Staging, outputs: Iterable[Output]) -> None:
        for output in outputs:
            listed, modified, changed = staging.write(output)
            self.listed.append(listed)
            self.files.append((output.path, listed.size, modified))
            self.changed += changed

    def result(self, key: str, stamp: str | None, facts: dict[str, Any]) -> UnitResult:
        sizes = [size for _, size, _ in self.files]
        facts |= {"files": len(sizes), "bytes": sum(sizes), "largest": max(sizes, default=0)}
        receipt: Receipt = {"key": key, "stamp": stamp, "files": self.files, "facts": facts}
        return UnitResult(facts, seal_receipt(receipt), written=self.changed)


@dataclass(frozen=True, slots=True)
class CacheMiss:
    """A unit that must be made again, and what its inputs were just before."""

    inputs: InputFiles
    state: str
    key: str = ""
    stamp: str | None = None

    def result(self, written: _WrittenFiles, facts: dict[str, Any]) -> UnitResult:
        """Report the unit once it has been made."""
        if (
            self.inputs.stamp()[0] != self.state
        ):  # Edited meanwhile: what was made may not be what was hashed.
            return written.result("", None, facts)
        return written.result(self.key, self.stamp, facts)


def _look_up(job: Job, inputs: InputFiles, salt: str, sealed: bytes | None) -> UnitResult | CacheMiss:
    """Take a unit from the cache if its inputs and its outputs are as they were."""
    old = open_receipt(sealed) if sealed else None
    usable = old if old and job.staging.still_published(old["files"]) else None
    state, reliable = inputs.stamp()
    stamp = digest_of(salt, state) if reliable else None
    if usable and stamp and usable["stamp"] == stamp:
        return UnitResult(usable["facts"])
    try:
        content = inputs.content_digest()
    except RecordError:
        return CacheMiss(inputs, state)  # Making it meets the same problem, and reports it with the others.
    if content is None:
        return CacheMiss(inputs, state, stamp=stamp)
    key = digest_of(salt, content)
    if usable and usable["key"] == key:
        return UnitResult(usable["facts"], seal_receipt({**usable, "stamp": stamp}))
    return CacheMiss(inputs, state, key, stamp)


def run_static(job: Job, sealed: bytes | None) -> UnitResult:
    """Copy the maintainer's static files."""
    unit = _look_up(job, InputFiles(job.root, [STATIC_FOLDER]), "", sealed)
    if isinstance(unit, UnitResult):
        return unit
    written, files = _WrittenFiles(), walk_files(job.root, STATIC_FOLDER)
    written.add(job.staging, (Output(path, file_chunks(entry.path)) for path, entry in files))
    return unit.result(written, {})


def run_keyed(
    job: Job, key: str, sealed: bytes | None, outputs: Callable[[], Iterable[Output]]
) -> UnitResult:
    """Make a unit again unless its key and its outputs are as they were."""
    old = open_receipt(sealed) if sealed else None
    if old and old["key"] == key and job.staging.still_published(old["files"]):
        return UnitResult(old["facts"])
    written = _WrittenFiles()
    with _template_problems(job.theme):
        written.add(job.staging, outputs())
    return written.result(key, None, {"data": data_part(written.listed).decode()})


def _is_in_the_way(own: str, path: str) -> bool:
    """Tell whether two files could not both be in a site, on any file system."""
    first, second = f"{own.lower()}/", f"{path.lower()}/"
    return first.startswith(second) or second.startswith(first)


def _giving_way(outputs: Iterable[Output], own: Collection[str]) -> Iterator[Output]:
    """Leave out the outputs whose place the maintainer's own files take."""
    return (output for output in outputs if not any(_is_in_the_way(path, output.path) for path in own))


def run_section(
    job: Job,
    parts: StoredParts,
    log_files: Mapping[str, bytes],
    replaced: frozenset[str],
    key: str,
    sealed: bytes | None,
) -> UnitResult:
    """Make one site-wide section. `replaced` names the maintainer's own files that take the place of any in their way."""

    def outputs() -> Iterable[Output]:
        made = SECTIONS[parts.section].outputs(SectionInput(job.site, parts, log_files))
        return _giving_way(made, replaced)

    return run_keyed(job, key, sealed, outputs)


def part_names() -> list[str]:
    """Name the parts that each paper gives to the site-wide files."""
    return [*(name for name, section in SECTIONS.items() if section.part), ATTEMPTS_PART, DATA_PART]


@dataclass(slots=True)
class _PaperInProgress:
    miss: CacheMiss
    loaded: LoadedPaper
    outputs: list[Output] = field(default_factory=list)
    parts: dict[str, bytes] = field(default_factory=lambda: dict.fromkeys(part_names(), b""))


def _render(job: Job, batch: Sequence[_PaperInProgress]) -> None:
    listed = [(work, PaperView(job.site, paper)) for work in batch if (paper := work.loaded.compiled)]
    for render in PAPER_RENDERERS if listed else ():
        for same_kind in zip_longest(*(render(view) for _, view in listed)):
            for (work, _), output in zip(listed, same_kind, strict=True):
                work.outputs += [output] if output else []
    for name, section in SECTIONS.items():
        if section.part:
            for work, view in listed:
                work.parts[name] = section.part(view)
        for work in batch:
            loaded = work.loaded
            if section.unreported_part and loaded.source and not loaded.compiled:
                work.parts[name] = section.unreported_part(
                    BoardView(job.site, loaded.listing.id, loaded.source, loaded.board)
                )


def _write(job: Job, work: _PaperInProgress) -> UnitResult:
    loaded, parts, written = work.loaded, work.parts, _WrittenFiles()
    written.add(job.staging, _giving_way(work.outputs, job.settings.own_addresses))
    if paper := loaded.compiled:
        parts |= {ATTEMPTS_PART: attempts_part(paper, written.listed), DATA_PART: data_part(written.listed)}
    facts = {
        "problems": [astuple(problem) for problem in loaded.problems],
        "ids": loaded.ids and tuple(loaded.ids),
        "attempts": len(paper.attempts) if paper else 0,
        "unpublished": len(loaded.unpublished),
        "parts": [part_digest(body).hex() if body else "" for body in parts.values()],
    }
    return replace(work.miss.result(written, facts), parts=parts)


def _paper_inputs(root: Path, listing: PaperListing) -> InputFiles:
    records = [record for one in (listing, *listing.twins) for record in (one, *one.group)]
    folders = [f"{REPORTS_FOLDER}/{one.id}" for one in records]
    folders += filter(
        lambda folder: (root / folder).is_dir(), (f"{PAPERS_FOLDER}/{one.id}" for one in records)
    )
    return InputFiles(root, folders, [one.file for one in records])


def run_papers(job: Job, batch: Sequence[tuple[PaperListing, bytes | None]]) -> list[UnitResult]:
    """Make a batch of papers, each given with its last receipt.

    Each step is taken for the whole batch before the next: the processor's caches then hold one step's code at a time.
    """
    units = [
        _look_up(job, _paper_inputs(job.root, listing), f"{job.key}{listing}", sealed)
        for listing, sealed in batch
    ]
    misses = [
        _PaperInProgress(unit, load_paper(job.root, listing, job.settings, job.scope))
        for unit, (listing, _) in zip(units, batch, strict=True)
        if isinstance(unit, CacheMiss)
    ]
    with _template_problems(job.theme):
        _render(job, misses)
    made = (_write(job, work) for work in misses)
    return [next(made) if isinstance(unit, CacheMiss) else unit for unit in units]
