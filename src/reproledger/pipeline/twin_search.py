"""Tell each paper's listing of its twins before any page is made, reading only the paper files that changed."""

from collections.abc import Sequence
from dataclasses import replace

from reproledger.compiler.twins import Imprint, find_twins, imprint_of
from reproledger.folder.document import read_document
from reproledger.model.compiled import PaperListing
from reproledger.model.paper import Paper
from reproledger.model.problems import RecordError
from reproledger.pipeline.cache import InputFiles, open_receipt, seal_receipt
from reproledger.pipeline.units import Job, UnitResult
from reproledger.workers import Workers

_PAPERS_PER_BATCH = 64


def _read_imprint(job: Job, paper: str, file: str) -> Imprint | None:
    try:
        return imprint_of(paper, read_document(Paper, job.root, file).value)
    except RecordError:
        return None  # Making the paper meets the same problem, and reports it.


def run_imprints(
    job: Job, workers: Workers, listings: Sequence[PaperListing], sealed: bytes | None
) -> UnitResult:
    """Gather every paper's imprint, each with the stamp of the file that it was read from."""
    old = open_receipt(sealed) if sealed else None
    known = old["facts"]["imprints"] if old and old["key"] == job.key else {}
    imprints, changed, stamps = {}, [], []
    for listing in listings:
        stamp, reliable = InputFiles(job.root, (), [listing.file]).stamp()
        if reliable and listing.id in known and known[listing.id][0] == stamp:
            imprints[listing.id] = known[listing.id]
        else:
            changed.append((listing.id, listing.file))
            stamps.append(stamp if reliable else None)
    read = workers.map(_read_imprint, changed, _PAPERS_PER_BATCH) if changed else ()
    for (paper, _), new_stamp, imprint in zip(changed, stamps, read, strict=True):
        if imprint:
            imprints[paper] = [new_stamp, list(imprint)]
    facts = {"imprints": imprints, "largest": 0}
    if imprints == known:
        return UnitResult(facts)
    return UnitResult(facts, seal_receipt({"key": job.key, "stamp": None, "files": [], "facts": facts}))


def with_twins(listings: Sequence[PaperListing], gathered: UnitResult) -> list[PaperListing]:
    """Add its twins to each listing. They are then among its inputs, as the records that it is merged with are."""
    imprints = {paper: Imprint(*fields) for paper, (_, fields) in gathered.facts["imprints"].items()}
    by_id = {listing.id: listing for listing in listings}
    merged_into = {listing.id: listing.merge["into"] for listing in listings if listing.merge}
    linked = dict(by_id)
    for twins in find_twins(imprints, merged_into):
        for paper in twins:
            others = tuple(by_id[twin] for twin in twins if twin != paper)
            for record in (by_id[paper], *by_id[paper].group):
                linked[record.id] = replace(by_id[record.id], twins=others)
    return list(linked.values())
