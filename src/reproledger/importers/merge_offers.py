"""Offer the twins among an import's papers as a list of merges to confirm."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from reproledger.canonical import sha256_hex
from reproledger.compiler.twins import find_twins, imprint_of
from reproledger.folder.layout import STATE_FOLDER
from reproledger.folder.merge_list import MergePair, merge_list_text
from reproledger.folder.writing import state_folder, write_atomically
from reproledger.importers.matching import ExistingLedger, GatheredPaper
from reproledger.model.paper import Paper

_AUTHORS_NAMED = 6


@dataclass(frozen=True, slots=True)
class MergeOffer:
    """Two records that are likely to be of one paper. Nothing is merged until a person confirms it."""

    paper: str
    into: str
    paper_is: str
    """Its title, authors, venue, year and ids."""
    into_is: str


def _description(paper: Paper) -> str:
    authors = ", ".join(author.display for author in paper.authors[:_AUTHORS_NAMED])
    more = " and others" if paper.authors[_AUTHORS_NAMED:] else ""
    parts = (paper.title, authors + more, paper.venue, paper.year, paper.doi, paper.arxiv)
    return " | ".join(str(part) for part in parts if part)


def merge_offers(gathered: Sequence[GatheredPaper], existing: ExistingLedger) -> list[MergeOffer]:
    """Pair the import's papers with their twins, as the ledger will be after the import."""
    papers = {name: document.value for name, document in existing.papers.items()}
    for paper in gathered:
        imported, held = Paper.model_validate(paper.metadata), papers.get(paper.id, Paper())
        missing = {key: getattr(imported, key) for key in paper.metadata if not getattr(held, key)}
        papers[paper.id] = held.model_copy(update=missing)
    imprints = {name: imprint_of(name, paper) for name, paper in papers.items()}
    merged_into = {name: paper.merged_into.paper for name, paper in papers.items() if paper.merged_into}
    leaders, attempted = set(merged_into.values()), {paper.id for paper in gathered if paper.attempts}
    imported_ids = {merged_into.get(paper.id, paper.id) for paper in gathered}

    def claim_to_lead(name: str) -> tuple[bool, ...]:
        has_attempts = name in attempted or bool(existing.attempts(name))
        return name in leaders, has_attempts, imprints[name].has_doi, imprints[name].has_arxiv

    offers = []
    for twins in find_twins(imprints, merged_into):
        if imported_ids.isdisjoint(twins):
            continue
        into = max(twins, key=claim_to_lead)
        for name in twins:
            if name != into and name not in leaders:  # A record that leads others cannot be merged.
                offers.append(MergeOffer(name, into, _description(papers[name]), _description(papers[into])))
    return offers


def write_merge_list(root: Path, offers: Sequence[MergeOffer]) -> str:
    """Write the offers where git ignores them, and return the file's path in the ledger folder."""
    descriptions = {one.paper: one.paper_is for one in offers} | {one.into: one.into_is for one in offers}
    text = merge_list_text((MergePair(one.paper, one.into) for one in offers), descriptions)
    # Named for its content, so that a second import never puts back a line that someone has deleted.
    file = state_folder(root) / f"twins-{sha256_hex(text.encode())[:8]}.txt"
    if not file.exists():
        write_atomically(file, text)
    return f"{STATE_FOLDER}/{file.name}"
