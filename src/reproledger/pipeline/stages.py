"""The stages of one build: papers, site-wide sections, the manifest, and what is stale."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain

from reproledger.compiler.ids import PaperIds, problems_between_papers
from reproledger.folder.layout import PAGES_FOLDER, STATIC_FOLDER
from reproledger.folder.reading import require_inside, walk_files
from reproledger.folder.release_log import read_log_files
from reproledger.formats.addresses import MANIFEST_PATH
from reproledger.formats.log_state import LogState
from reproledger.model.compiled import PaperListing
from reproledger.model.problems import Problem, RecordError
from reproledger.pipeline.cache import Cache, StoredParts, digest_of, open_receipt
from reproledger.pipeline.staging import unclaimed_files
from reproledger.pipeline.twin_search import run_imprints, with_twins
from reproledger.pipeline.units import (
    ATTEMPTS_PART,
    DATA_PART,
    Job,
    UnitResult,
    part_names,
    run_keyed,
    run_papers,
    run_section,
    run_static,
)
from reproledger.render.manifest import manifest
from reproledger.render.outputs import SECTIONS
from reproledger.workers import Workers

Progress = Callable[[str, int, int], None]
"""Told the stage, how much of it is done, and how much there is."""

_STATIC, _MANIFEST, _IMPRINTS, _PAPER = "static", "manifest", "imprints", "paper:"
_REPLACEABLE = frozenset(("robots.txt", "_headers", "CITATION.cff", "assets/icon.svg"))
_LARGEST_BATCH = 32
_TOTALS = ("files", "bytes", "attempts", "unpublished")


@dataclass
class Stages:
    """One build under way. Call `papers`, `sections`, `manifest` and `stale_files`, in that order."""

    job: Job
    cache: Cache
    workers: Workers
    progress: Progress
    totals: Counter[str] = field(default_factory=Counter)
    _seen: set[str] = field(default_factory=set)
    _dropped: set[str] = field(default_factory=set)
    _has_new_paths: bool = False
    _part_digests: dict[str, str] = field(default_factory=dict)
    _site_data: list[bytes] = field(default_factory=list)

    def _paths(self, name: str) -> set[str]:
        sealed = self.cache.receipts.get(name)
        return {path for path, _, _ in open_receipt(sealed)["files"]} if sealed else set()

    def _take(self, name: str, result: UnitResult) -> None:
        self._seen.add(name)
        for total in _TOTALS:
            self.totals[total] += result.facts.get(total, 0)
        self.totals["largest"] = max(self.totals["largest"], result.facts["largest"])
        self.totals["written"] += result.written
        if result.receipt:
            before = self._paths(name)
            self.cache.put(name, result.receipt)
            after = self._paths(name) if before else None
            self._dropped |= before - (after or set())
            self._has_new_paths |= after != before

    def papers(self, listings: Sequence[PaperListing], log: LogState) -> list[Problem]:
        """Make every paper, and return the problems found."""
        imprints = run_imprints(self.job, self.workers, listings, self.cache.receipts.get(_IMPRINTS))
        self._take(_IMPRINTS, imprints)
        listings = with_twins(listings, imprints)
        names, problems, ids = part_names(), [], []
        digests = [hashlib.sha256() for _ in names]
        with_receipts = [(listing, self.cache.receipts.get(_PAPER + listing.id)) for listing in listings]
        size = max(8, min(_LARGEST_BATCH, len(listings) // 16))
        batches = [(with_receipts[start : start + size],) for start in range(0, len(listings), size)]
        results = chain.from_iterable(self.workers.map(run_papers, batches))
        for count, (listing, result) in enumerate(zip(listings, results, strict=True), 1):
            self._take(_PAPER + listing.id, result)
            self.cache.put_parts(listing.id, result.parts.items())
            self.totals["papers"] += bool(result.facts["attempts"])
            problems += [Problem(*fields) for fields in result.facts["problems"]]
            ids += [PaperIds(*result.facts["ids"])] if result.facts["ids"] else []
            for digest, part in zip(digests, result.facts["parts"], strict=True):
                digest.update(bytes.fromhex(part))
            self.progress("Papers", count, len(listings))
        for name in [
            name for name in self.cache.receipts.keys() - self._seen if str(name).startswith(_PAPER)
        ]:
            self.cache.put_parts(name.removeprefix(_PAPER), [(section, b"") for section in names])
            self._forget(name)
        self.cache.commit()
        self._part_digests = {name: digest.hexdigest() for name, digest in zip(names, digests, strict=True)}
        return [*problems, *problems_between_papers(self.job.root, ids, log)]

    def _forget(self, name: str) -> None:
        self._dropped |= self._paths(name)
        self.cache.remove(name)

    def _parts(self, name: str) -> StoredParts:
        return StoredParts(self.cache.file, name, self._part_digests.get(name, hashlib.sha256().hexdigest()))

    def sections(self) -> None:
        """Make the site-wide files from the papers' parts, and copy the static files."""
        job, receipts = self.job, self.cache.receipts
        require_inside(job.root, STATIC_FOLDER)
        static = {path for path, _ in walk_files(job.root, STATIC_FOLDER)}
        log_files = read_log_files(job.root)
        log_key = [(path, hashlib.sha256(data).digest()) for path, data in log_files.items()]
        calls = []
        for name, section in SECTIONS.items():
            parts = self._parts(name)
            replaced = frozenset(job.settings.own_addresses) if section.gives_way else _REPLACEABLE & static
            key = digest_of(job.key, parts.digest, log_key, sorted(replaced))
            calls.append((parts, log_files, replaced, key, receipts.get(name)))
        finished = []
        for name, result in zip(SECTIONS, self.workers.map(run_section, calls), strict=True):
            finished.append((name, result))
            self.progress("Site-wide files", len(finished), len(calls))
        for name, result in finished:  # Only now: workers were reading the cache.
            self._take(name, result)
            self._site_data.append(result.facts["data"].encode())
        self._refuse_collisions(static)
        self._take(_STATIC, run_static(job, receipts.get(_STATIC)))
        self.cache.commit()

    def _refuse_collisions(self, static: set[str]) -> None:
        """The maintainer's files and pages must not take an address of the ledger's own."""
        own = {path.partition("/")[0].lower() for path in static} | {
            page.slug.lower() for page in self.job.settings.pages
        }
        if not own or (not self._has_new_paths and static == self._paths(_STATIC)):
            return
        made = Counter(
            path.lower() for path in self._claimed(but=_STATIC) if path.partition("/")[0].lower() in own
        )
        made[MANIFEST_PATH] += 1
        folders = (
            {path[: slash.start()] for path in made for slash in re.finditer("/", path)} if static else set()
        )
        clashes = [
            f"{STATIC_FOLDER}/{path}"
            for path in static
            if path.lower() in folders or made[path.lower()] or made[path.lower().rpartition("/")[0]]
        ]
        pages = (page.slug for page in self.job.settings.pages)
        clashes += [f"{PAGES_FOLDER}/{slug}.md" for slug in pages if made[f"{slug.lower()}/index.html"] > 1]
        if clashes:
            message = "the ledger has a file of its own at this address"
            raise RecordError(
                Problem(file, 1, "address-taken", message, "Rename this one.") for file in clashes
            )

    def manifest(self) -> None:
        """Make `release.json` from the digests of the rest."""
        attempts, paper_data = self._parts(ATTEMPTS_PART), self._parts(DATA_PART)
        key = digest_of(self.job.key, attempts.digest, paper_data.digest, self._site_data)
        sealed = self.cache.receipts.get(_MANIFEST)
        self._take(
            _MANIFEST,
            run_keyed(
                self.job,
                key,
                sealed,
                lambda: [manifest(self.job.settings.format, attempts, self._site_data, paper_data)],
            ),
        )
        for name in self.cache.receipts.keys() - self._seen:
            self._forget(name)
        self.cache.commit()

    def _claimed(self, but: str | None = None) -> Iterator[str]:
        return (path for name in self._seen - {but} for path in self._paths(name))

    def stale_files(self) -> list[str]:
        """List the files of the previous site that this one does not have."""
        staging = self.job.staging
        if not staging.compare or (self.cache.was_settled and not self._dropped):
            return []
        claimed = set(self._claimed())
        return sorted(
            self._dropped - claimed if self.cache.was_settled else unclaimed_files(staging.out, claimed)
        )
