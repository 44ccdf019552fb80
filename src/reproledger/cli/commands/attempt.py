"""The `attempt` commands, which record an attempt, and `audit`, which drafts leads from its event log."""

import contextlib
import functools
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from reproledger.cli.options import (
    CommandT,
    attempt_argument,
    attempter_options,
    json_option,
    root_option,
    run_options,
)
from reproledger.cli.printing import Console, print_json, say
from reproledger.errors import EXIT_INTERRUPTED, FetchError, LedgerError
from reproledger.folder.attempt_folder import AUDIT_LEADS_FILE
from reproledger.folder.layout import attempt_folder
from reproledger.folder.transactions import transaction
from reproledger.recorder import finishing, remarks, runs, sealing, starting
from reproledger.recorder.artifact import read_artifact, warn_of_files_outside_git
from reproledger.recorder.leads import draft_leads
from reproledger.recorder.recording import (
    Recording,
    locked_recording,
    read_recording,
    require_open,
    require_started,
    require_whole_evidence,
)
from reproledger.recorder.spool import recover
from reproledger.recorder.status import status_of
from reproledger.rules.v1.history import Run
from reproledger.rules.v1.labels import VERDICT_TERMS
from reproledger.rules.v1.phrases import counted_noun

Target = tuple[str, str]
_by_option = click.option("--by", metavar="ID", help="Who acts. Default: whoever started the attempt.")
_reason_option = click.option("--reason", required=True, metavar="TEXT", help="Why. It is published.")


def _common(function: CommandT) -> CommandT:
    return attempt_argument(root_option(json_option(function)))


def _conclude(console: Console, recording: Recording, made: Sequence[Run] = ()) -> int:
    """Print the status with the runs just made, and give the exit code."""
    failed = next((run for run in made if not run.clean), None)
    try:
        status = status_of(recording)
    except LedgerError:
        console.warn("what you asked for was logged; only the attempt's status cannot be worked out.")
        raise
    console.print_status(status, len(made), ok=failed is None)
    if failed and failed.ended and failed.ended.data["status"] == "interrupted":
        return EXIT_INTERRUPTED
    return 1 if failed else 0


@contextlib.contextmanager
def _locked_open_log(root: Path, target: Target, by: str | None, console: Console) -> Iterator[Recording]:
    with locked_recording(root, *target, console.warn, by) as recording:
        require_open(recording)
        recover(recording)
        yield recording


def _on_open_log(act: Callable[..., None]) -> Callable[..., int]:
    """For a command that runs nothing: `act` gets the recording in place of the options that all share."""

    @functools.wraps(act)
    def callback(root: Path, target: Target, as_json: bool, by: str | None, **arguments: Any) -> int:
        console = Console(as_json)
        with _locked_open_log(root, target, by, console) as recording:
            act(recording, **arguments)
            return _conclude(console, recording)

    return callback


@click.group("attempt")
def attempt_group() -> None:
    """Record an attempt: seal its plan, run its commands, and have its values read from their output.

    The usual order is start, seal, setup, run, finish. Every command ends by saying what to do next.
    """


@attempt_group.command()
@_common
@click.option("--by", metavar="ID", help="Your permanent id, such as `ada`.")
@attempter_options
@click.option(
    "--code", type=click.Choice(["authors", "third_party", "reimplemented"]), help="Whose code runs."
)
def start(root: Path, target: Target, as_json: bool, by: str | None, code: str | None, **about: Any) -> int:
    """Open the log and scaffold the artifact.

    Where there is no attempt.yaml yet, --by and --code are needed to make one.
    """
    console = Console(as_json)
    with locked_recording(root, *target, console.warn, by) as recording:
        with transaction(root) as edits:
            starting.start(recording, starting.Attempter(by, **about), code, edits)
        warn_of_files_outside_git(recording)
        return _conclude(console, recording)


@attempt_group.command()
@_common
@_by_option
@run_options
def setup(root: Path, target: Target, as_json: bool, by: str | None, **options: Any) -> int:
    """Run the plan's setup command, with the network on. It does not count as output seen."""
    console = Console(as_json)
    with _locked_open_log(root, target, by, console) as recording:
        made = runs.run_setup(recording, runs.RunOptions(console.show, **options))
        return _conclude(console, recording, [made] if made else [])


@attempt_group.command()
@_common
@_by_option
@click.option(
    "--earlier-results-known", "known", is_flag=True, help="You have seen results of an earlier re-run."
)
@click.option("--dry-run", is_flag=True, help="Show the plan's problems and warnings, and seal nothing.")
@_on_open_log
def seal(recording: Recording, known: bool, dry_run: bool) -> None:
    """Copy the claims, checks, plan and budget into the log. From then on the copy decides.

    Where site.yaml has `timestamping`, the seal is anchored too.
    """
    read_artifact(recording)
    if dry_run:
        sealing.warn_of_weak_terms(recording, sealing.written_terms(recording))
    else:
        sealing.seal(recording, known)
        sealing.anchor_if_possible(recording)
    warn_of_files_outside_git(recording)


@attempt_group.command()
@_common
@_by_option
@_reason_option
@_on_open_log
def amend(recording: Recording, reason: str) -> None:
    """Log a change to the sealed plan, after you have edited it.

    After the first scored run, steps and reading rules can be repaired, but no claim or check.
    """
    sealing.amend(recording, reason)
    sealing.anchor_if_possible(recording)


@attempt_group.command()
@_common
@_by_option
@_on_open_log
def anchor(recording: Recording) -> None:
    """Ask the ledger's timestamp authority again, if it was down at the seal."""
    sealing.anchor(recording)


@attempt_group.command()
@_common
@click.argument("words", metavar="[-- COMMAND...]", nargs=-1, type=click.UNPROCESSED)
@click.option("--step", metavar="NAME", help="The step of the plan to run and score.")
@click.option(
    "--seed",
    "seeds",
    multiple=True,
    metavar="SEED",
    help="Only this seed. Default: all that are still to do.",
)
@_by_option
@run_options
def run(
    root: Path,
    target: Target,
    as_json: bool,
    by: str | None,
    words: tuple[str, ...],
    step: str | None,
    seeds: tuple[str, ...],
    **options: Any,
) -> int:
    """Run a step, scored and with the network off; or explore with any command.

    For each step and seed, the first scored run that yields a value counts. Exits with 1 if the command fails.
    """
    if bool(step) == bool(words) or (seeds and not step):
        raise click.UsageError("give either --step NAME, with any --seed, or a command after `--`")
    console = Console(as_json)
    with _locked_open_log(root, target, by, console) as recording:
        how = runs.RunOptions(console.show, **options)
        made = (
            runs.run_step(recording, step, seeds, how)
            if step
            else [runs.run_exploring(recording, words, how)]
        )
        return _conclude(console, recording, made)


@attempt_group.command()
@_common
@click.argument("text", default="")
@click.option(
    "--file",
    "files",
    multiple=True,
    metavar="FILE",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Keep this file as evidence.",
)
@click.option(
    "--url", metavar="URL", help="Where the file is kept instead. Only its size and digest are logged."
)
@_by_option
@_on_open_log
def note(recording: Recording, text: str, files: tuple[Path, ...], url: str | None) -> None:
    """Add a note, a file or both to the log."""
    remarks.note(recording, text, files, url)


@attempt_group.command()
@_common
@click.argument("claim")
@_reason_option
@click.option("--blocked", is_flag=True, help=VERDICT_TERMS["blocked"].means)
@_by_option
@_on_open_log
def skip(recording: Recording, claim: str, reason: str, blocked: bool) -> None:
    """Say why a claim has no value. A skip can never hide one."""
    remarks.skip(recording, claim, reason, blocked)


@attempt_group.command()
@_common
@click.argument("claim")
@click.argument("judged", type=click.Choice(["held", "missed"]))
@_reason_option
@_by_option
@_on_open_log
def judge(recording: Recording, claim: str, judged: str, reason: str) -> None:
    """Judge a claim whose check is `judged`, such as a figure. The first judgement stands."""
    remarks.judge(recording, claim, judged, reason)


@attempt_group.command()
@_common
def status(root: Path, target: Target, as_json: bool) -> None:
    """Show every run, each claim's value so far, and what to do next."""
    console = Console(as_json)
    recording = read_recording(root, *target, console.warn)
    require_started(recording)
    if recording.history.open_run:
        # If the lock is free, the recorder was killed.
        with (
            contextlib.suppress(FetchError),
            locked_recording(root, *target, console.warn, wait=0) as recording,
        ):
            recover(recording)
    warn_of_files_outside_git(recording)
    console.print_status(status_of(recording), len(recording.history.runs))


@attempt_group.command()
@_common
@click.option(
    "--restore", is_flag=True, help="Put artifact/ back to the code that ran, if it was edited since."
)
@_by_option
def finish(root: Path, target: Target, as_json: bool, by: str | None, restore: bool) -> int:
    """Close the log for good, and draft report.md. A claim with no result is untested."""
    console = Console(as_json)
    with locked_recording(root, *target, console.warn, by) as recording:
        require_started(recording)
        recover(recording)
        finishing.finish(recording, restore)
        warn_of_files_outside_git(recording)
        return _conclude(console, recording)


@click.command("audit")
@attempt_argument
@root_option
@json_option
def audit_command(root: Path, target: Target, as_json: bool) -> None:
    """Draft leads for an auditor from an attempt's log, into audit.draft.yaml.

    It looks for a published or observed number in the scored code, a value from a file that the run did not
    write, code that changed between averaged runs, and runs that could have shown a result early.
    A lead changes no outcome.
    """
    recording = read_recording(root, *target, lambda text: say(f"warning: {text}", err=True))
    if not recording.history.events:
        raise LedgerError(f"{recording.name} has no log, and leads are drafted from a log")
    require_whole_evidence(recording)
    leads, file = draft_leads(recording), f"{attempt_folder(*target)}/{AUDIT_LEADS_FILE}"
    if as_json:
        print_json({"attempt": recording.name, "file": file, "leads": leads})
        return
    for lead in leads:
        say(f"event {lead.event}: {lead.kind}: {lead.evidence}")
    say(
        f"Wrote {counted_noun(len(leads), 'lead')} to {file}. A lead is not a finding, and having none is not a pass."
    )
