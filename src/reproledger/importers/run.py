"""The one entry point: take a batch through matching, changes, staging and the report."""

from dataclasses import replace
from pathlib import Path

from reproledger.folder.transactions import ledger_lock
from reproledger.importers.applying import (
    stage_and_check,
    staging_folder,
    write_into_ledger,
)
from reproledger.importers.batch import Batch
from reproledger.importers.changes import Changes, reconcile_collections, reconcile_paper
from reproledger.importers.matching import gather, read_existing
from reproledger.importers.merge_offers import write_merge_list
from reproledger.importers.report import ImportReport, make_report
from reproledger.model.problems import RecordError, errors_among


def run_import(root: Path, batch: Batch, dry_run: bool = False) -> ImportReport:
    """Add a batch to the ledger folder, and report what became of each row.

    Raises RecordError with every problem, each at its line of the input, having changed nothing.
    """
    with ledger_lock(root, writes=not dry_run), staging_folder(root, dry_run) as stage:
        existing, changes = read_existing(root), Changes(root)
        papers = gather(batch, existing)
        for paper in papers:
            with batch.collecting_errors():
                reconcile_paper(paper, existing, changes, batch)
        reconcile_collections(papers, existing, changes, batch)
        batch.problems += stage_and_check(changes, existing, stage)
        if errors_among(batch.problems):
            raise RecordError(batch.problems)
        report = make_report(batch, papers, existing, changes, dry_run)
        if not dry_run:
            if report.twins:
                report = replace(report, twins_file=write_merge_list(root, report.twins))
            first_file = Path(batch.rows[0].file).name if batch.rows else ""
            write_into_ledger(changes, f"reproledger import {batch.importer} {first_file}".strip())
    return report
