"""The `upgrade` command."""

import dataclasses
from collections.abc import Iterator
from pathlib import Path

import click

from reproledger.cli.options import json_option, root_option
from reproledger.cli.printing import print_json, say
from reproledger.folder.layout import SITE_FILE
from reproledger.release.upgrading import ChangedAnswer, Upgrade, upgrade
from reproledger.rules.v1.phrases import counted_noun
from reproledger.rules.versions import NEWEST_FORMAT


def _change_lines(change: ChangedAnswer) -> Iterator[str]:
    before, after = change.before, change.after
    moves = f"{before.outcome if before else 'not shown'} -> {after.outcome}"
    yield f"- {change.paper}: " + (
        f"stays {after.outcome}" if before and before.outcome == after.outcome else moves
    )
    if before:
        yield f"    was: {before.answer}"
    yield f"    now: {after.answer}"
    for name in change.new_misses:
        yield f"    warning: a miss in {name} starts to count. Tell the authors before you release the upgrade."


def _moves(change: ChangedAnswer) -> bool:
    return bool(change.new_misses) or change.before is None or change.before.outcome != change.after.outcome


def _lines(done: Upgrade, dry_run: bool) -> Iterator[str]:
    # Changed outcomes come last, where a long list leaves them in view.
    for change in sorted(done.changes, key=_moves):
        yield from _change_lines(change)
    if done.changes:
        moved = sum(map(_moves, done.changes))
        yield f"{counted_noun(moved, 'paper')} changed in substance, and {len(done.changes) - moved:,} only reworded."
    if done.was == NEWEST_FORMAT:
        yield f"{SITE_FILE} already says format {NEWEST_FORMAT}."
    else:
        yield f"{'Would set' if dry_run else 'Set'} `format: {NEWEST_FORMAT}` in {SITE_FILE}. No released bundle changes."
    if done.awaits_release:
        yield (
            "The site changes when the next release logs the upgrade, and there is then no way back. "
            "Until then, `reproledger serve --drafts` previews it."
        )
    if done.awaits_release or done.was < NEWEST_FORMAT:
        yield "Readers must replace any saved copy of verify.py. The new one accepts the checkpoints that they saved."


@click.command("upgrade")
@root_option
@click.option("--dry-run", is_flag=True, help="List what would change, and write nothing.")
@json_option
def upgrade_command(root: Path, dry_run: bool, as_json: bool) -> None:
    """Move the ledger to the newest format, and list each answer that changes."""
    done = upgrade(root, dry_run)
    if as_json:
        print_json({"dry_run": dry_run, "format": NEWEST_FORMAT, **dataclasses.asdict(done)})
    else:
        say("\n".join(_lines(done, dry_run)))
