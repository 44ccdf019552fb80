"""Log the output of runs that were made elsewhere, so that the sealed rules read it. Nothing here needs a Unix."""

import codecs
import shlex
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction
from pathlib import Path
from typing import Any

from reproledger.compiler.format_2 import UPGRADE
from reproledger.errors import LedgerError, UsageError
from reproledger.folder.reading import decode_text, read_limited
from reproledger.folder.transactions import transaction
from reproledger.limits import MAX_BUNDLE_BYTES
from reproledger.model.fields import printable
from reproledger.recorder.advice import warn_of_failed_readings
from reproledger.recorder.artifact import read_artifact, snapshot
from reproledger.recorder.budget import Meter
from reproledger.recorder.recording import Recording
from reproledger.recorder.runs import files_of_step, require_seeds, warn_of_values_that_stand
from reproledger.recorder.scrubbing import is_unpublishable, scrubbed_chunks
from reproledger.recorder.sealing import require_sealed_plan
from reproledger.recorder.status import outputs_read
from reproledger.rules.v1.event_shapes import PlanData, Ref
from reproledger.rules.v1.history import Run, seeds_of, with_seed

_STREAMS = ("stdout", "stderr")
_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_CLOCKS_DIFFER_SECONDS = 300


@dataclass(frozen=True, slots=True)
class HandIn:
    """What the attempter says of runs that were made elsewhere."""

    step: str
    files: Sequence[str]
    """Each is a path, or `NAME=PATH` where NAME is what the plan calls that output."""
    seed: str | None = None
    where: str | None = None
    exit_code: int = 0
    spent: Fraction | None = None


def _named_files(given: Sequence[str]) -> Iterator[tuple[str | None, Path]]:
    for text in given:
        name, equals, path = text.partition("=")
        found = (name, Path(path)) if equals and not Path(text).exists() else (None, Path(text))
        if not found[1].is_file():
            raise UsageError(f"there is no file {found[1]}")
        yield found


def _file_for(output: str, files: Sequence[tuple[str | None, Path]]) -> Path | None:
    """The file that was given this name, or else the one whose path ends in it, or else the one that is called alike."""
    unnamed = [path for name, path in files if name is None]
    matches = (
        [path for name, path in files if name == output]
        or [path for path in unnamed if f"/{path.as_posix()}".endswith(f"/{output}")]
        or [path for path in unnamed if path.name == output.rpartition("/")[2] and "/" not in path.as_posix()]
    )
    if len(matches) > 1:
        raise UsageError(f"several files could be {output}. Give one, as {output}=FILE, for each --seed.")
    return matches[0] if matches else None


def _outputs_by_seed(plan: PlanData, order: HandIn) -> dict[str | None, dict[str, Path]]:
    """Sort the files among the step's seeds. A file that the plan does not name is kept with each."""
    files, sources = list(_named_files(order.files)), outputs_read(plan, order.step)
    seeds = [order.seed] if order.seed else seeds_of(plan["steps"][order.step])
    if len(seeds) > 1 and not (sources and all("{seed}" in source for source in sources)):
        raise UsageError(
            f"the output of step {order.step!r} does not tell its seeds apart. Hand in each with --seed."
        )
    outputs: dict[str | None, dict[str, Path]] = {}
    for seed in seeds:
        read, kept = files_of_step(plan, order.step, seed)
        found = {name: path for name in (*_STREAMS, *read, *kept) if (path := _file_for(name, files))}
        if len(seeds) == 1 or found.keys() & read:
            outputs[seed] = found
    used = {path for found in outputs.values() for path in found.values()}
    others = [(name, path) for name, path in files if path not in used]
    for seed, found in (outputs or {seeds[0]: {}}).items():
        missing = sorted({with_seed(source, seed) for source in sources} - found.keys())
        # With one output to go and one file without a name, there is nothing to mix up.
        if len(seeds) == len(missing) == len(others) == 1 and others[0][0] is None:
            found[missing.pop()] = others.pop()[1]
        if missing and not (order.exit_code and outputs):
            raise UsageError(
                f"the rules read {', '.join(missing)}. Give each as NAME=FILE, as in {missing[0]}=FILE."
            )
        for name, path in others:
            if (name or path.name) in found:
                raise UsageError(f"two files are called {name or path.name}. Give one as NAME=FILE.")
            found[name or path.name] = path
    return outputs


def _keep(recording: Recording, file: Path, counts: Counter[str]) -> Ref:
    with open(file, "rb") as stream:
        is_marked = stream.read(len(codecs.BOM_UTF8)).startswith(_BYTE_ORDER_MARKS)
    if is_marked:  # As PowerShell saves output. Neither the scrubber nor a reading rule could read it so.
        text = decode_text(read_limited(file, str(file), MAX_BUNDLE_BYTES))
        return recording.event_log.keep_text(recording.scrub(text, counts))
    if is_unpublishable(recording.private, file):
        raise LedgerError(f"{file} holds private text, and a binary file cannot be scrubbed")
    return recording.event_log.keep(scrubbed_chunks(recording.private, file, counts))


def _start_of(
    recording: Recording, plan: PlanData, order: HandIn, seed: str | None, files: Mapping[str, Path]
) -> dict[str, Any]:
    event_log, counts, seal = recording.event_log, Counter[str](), recording.history.seal
    assert seal is not None
    command = shlex.join(with_seed(word, seed) for word in plan["steps"][order.step]["command"])
    data: dict[str, Any] = {"kind": "scored", "step": order.step, "seed": seed, "handed_in": True}
    data |= {
        "command": event_log.keep_text(f"{command}\n"),
        "code": snapshot(recording, read_artifact(recording)),
    }
    if order.where:
        data["where"] = event_log.keep_text(recording.scrub(order.where, counts))
    sealed_at = datetime.fromisoformat(seal.time).timestamp()
    for name in sorted(with_seed(source, seed) for source in outputs_read(plan, order.step)):
        if name in files and files[name].stat().st_mtime < sealed_at - _CLOCKS_DIFFER_SECONDS:
            data["older_than_seal"] = True
            recording.warn(
                f"{files[name]} is older than the seal, so the answer will say that output came before the checks."
            )
    return data | {"sandbox": False, "network": True, "scrubbed": dict(counts)}


def _end_of(recording: Recording, plan: PlanData, order: HandIn, files: Mapping[str, Path]) -> dict[str, Any]:
    counts = Counter[str]()
    refs = {
        printable(recording.scrub(name, counts)): _keep(recording, file, counts)
        for name, file in files.items()
    }
    streams = {name: refs.pop(name, None) for name in _STREAMS}
    spent = None if order.spent is None else Meter.of(plan["budget"], None, order.spent).charge(0)
    ending = {"status": "exited", "exit_code": order.exit_code, "spent": spent}
    return {**ending, **streams, "files": refs, "scrubbed": dict(counts)}


def hand_in(recording: Recording, order: HandIn) -> list[Run]:
    """Log a scored run for each seed whose output is among the files: all of them, or none."""
    if recording.rules.version == 1:
        raise LedgerError(f"handing in needs an attempt that was started in format 2. {UPGRADE}")
    if not recording.history.seal:
        raise LedgerError(
            f"seal the plan first, and before the runs are made: `reproledger attempt seal {recording.name}`."
        )
    plan = require_sealed_plan(recording)["plan"]
    require_seeds(plan, order.step, [order.seed] if order.seed else [])
    if order.spent is not None and plan["budget"] is None:
        raise UsageError("--spent is in the unit of the budget, and this attempt has no `budget`")
    outputs = _outputs_by_seed(plan, order)
    warn_of_values_that_stand(recording, plan, order.step, list(outputs))
    events = [
        (_start_of(recording, plan, order, seed, files), _end_of(recording, plan, order, files))
        for seed, files in outputs.items()
    ]
    with transaction(recording.root) as edits:
        for start, end in events:
            started = recording.event_log.append("run_started", start, edits)
            recording.event_log.append("run_ended", {**end, "run": started.seq}, edits)
    warn_of_failed_readings(recording, order.step)
    return recording.history.runs[-len(events) :]
