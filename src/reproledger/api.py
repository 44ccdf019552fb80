"""The public functions. Each imports what it needs when called, so that importing the package stays quick."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from reproledger.folder.layout import require_root
from reproledger.model.problems import Problem
from reproledger.pipeline.result import BuildResult


@dataclass(frozen=True, slots=True)
class Ledger:
    """A ledger folder, read and judged."""

    name: str
    base_url: str
    papers: list[dict[str, Any]]
    """The items of `ledger.json`."""
    claims: list[dict[str, Any]]
    """The items of `claims.json`."""
    warnings: tuple[Problem, ...]


@dataclass(frozen=True, slots=True)
class Verification:
    """What a bundle was found to hold."""

    paper: str
    attempt: str
    revision: int
    outcome: str
    assurance: str
    log_head: str | None
    record: Mapping[str, Any]
    """`record.json`."""
    checked: tuple[str, ...]
    not_checkable: tuple[str, ...]


def load_ledger(root: str | os.PathLike[str]) -> Ledger:
    """Read and judge a ledger folder, writing nothing. Raises RecordError with every problem."""
    from reproledger.compiler.ledger import load_ledger as load
    from reproledger.folder.transactions import ledger_lock
    from reproledger.formats.claim_rows import claim_rows
    from reproledger.render.paper.data import paper_row

    with ledger_lock(folder := require_root(Path(root)), writes=False):
        ledger = load(folder)
    site, papers = ledger.settings.site, ledger.papers.values()
    claims = [
        dict(row) for paper in papers for attempt in paper.standing.attempts for row in claim_rows(attempt)
    ]
    rows = [dict(paper_row(paper, ledger.settings)) for paper in papers]
    return Ledger(site.name, site.base_url, rows, claims, ledger.warnings)


def build(
    root: str | os.PathLike[str],
    out: str | os.PathLike[str] | None = None,
    *,
    base_url: str | None = None,
    drafts: bool = False,
    cache: bool = True,
    jobs: int = 1,
) -> BuildResult:
    """Build a ledger folder into its site. With `jobs` above 1, call it under `if __name__ == "__main__":`."""
    from reproledger.pipeline.build import build_site

    folder = None if out is None else Path(out)
    return build_site(
        require_root(Path(root)), folder, base_url=base_url, drafts=drafts, cache=cache, processes=jobs
    )


def verify_bundle(bundle: str | os.PathLike[str] | bytes, *, head: str | None = None) -> Verification:
    """Recompute a bundle's verdicts. Raises IntegrityError if it is wrong, FetchError if it cannot be read."""
    from reproledger.verify.bundle import verify_bundle as verify

    verified = verify(bundle if isinstance(bundle, bytes) else Path(bundle), head=head)
    record, judgement = verified.record, verified.record["judgement"]
    return Verification(
        paper=record["paper"],
        attempt=record["attempt"],
        revision=record["revision"],
        outcome=judgement["outcome"],
        assurance=judgement["assurance"],
        log_head=verified.head,
        record=record,
        checked=verified.checked,
        not_checkable=tuple(gap.text for gap in verified.not_checkable),
    )
