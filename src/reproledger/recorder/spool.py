"""Keep a run's output on disk before it is shown, with all that is needed to end the run after a kill."""

import contextlib
import json
import os
import time
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypedDict

from reproledger.folder.layout import EVIDENCE_FOLDER
from reproledger.folder.writing import write_atomically
from reproledger.limits import MIB
from reproledger.recorder.budget import Meter
from reproledger.recorder.process import Launch, Output, ProcessExit, run_process
from reproledger.recorder.recording import Recording
from reproledger.recorder.scrubbing import Scrubber, is_unpublishable, scrubbed_chunks
from reproledger.recorder.work_folder import Stamp
from reproledger.rules.v1.event_shapes import Ref

_STREAMS = ("stdout", "stderr")
_LARGE_EVIDENCE_BYTES = 10 * MIB


class _RunState(TypedDict):
    began: float
    meter: dict[str, str]
    read: list[str]
    stamps: dict[str, Stamp]
    unlogged: dict[str, Stamp]


def _spool(recording: Recording, seq: int, name: str) -> Path:
    """Beside the evidence, not in the state folder, which may be deleted at any time."""
    return recording.folder / EVIDENCE_FOLDER / f".run-{seq}.{name}.tmp"


def begin_run(
    recording: Recording, data: dict[str, Any], meter: Meter, read: list[str], kept: list[str]
) -> None:
    """Make the spool, and then log the start, so that a logged run without a spool has lost its output."""
    work, seq = recording.work, len(recording.history.events)
    before: _RunState = {
        "began": time.time(),
        "meter": asdict(meter),
        "read": read,
        "stamps": {path: work.stamp(path) for path in (*read, *kept)},
        "unlogged": {path: work.stamp(path) for path in work.unlogged_code()},
    }
    write_atomically(_spool(recording, seq, "before"), json.dumps(before))
    for name in _STREAMS:
        write_atomically(_spool(recording, seq, name), b"")
    recording.event_log.append("run_started", data)


def spool_process(recording: Recording, launch: Launch, show: Output, counts: Counter[str]) -> ProcessExit:
    """Run the command, and pass its output through the scrubber to the spool and then to `show`."""
    seq = recording.history.runs[-1].started.seq
    scrubbers = {name: Scrubber(recording.private, counts) for name in _STREAMS}
    with contextlib.ExitStack() as stack:
        files = {name: stack.enter_context(open(_spool(recording, seq, name), "ab")) for name in _STREAMS}

        def write(name: str, data: bytes) -> None:
            if data:
                files[name].write(data)
                files[name].flush()
                show(name, data)

        # The file's time tells a later command how long a killed run had lasted.
        heartbeat = _spool(recording, seq, "before")
        ending = run_process(
            launch, lambda name, data: write(name, scrubbers[name].feed(data)), heartbeat.touch
        )
        for name in _STREAMS:
            write(name, scrubbers[name].flush())
    return ending


def _file_facts(recording: Recording, before: _RunState, counts: Counter[str]) -> dict[str, Any]:
    files: dict[str, Ref] = {}
    stale, withheld = [], []
    for path, stamp in before["stamps"].items():
        if (file := recording.work.file(path)) is None:
            continue
        if path not in before["read"] and is_unpublishable(recording.private, file):
            withheld.append(path)
            recording.warn(
                f"{path} was not kept: it holds private text, and a binary file cannot be scrubbed."
            )
            continue
        files[path] = recording.event_log.keep(scrubbed_chunks(recording.private, file, counts))
        if stamp == recording.work.stamp(path):
            stale.append(path)
            recording.warn(
                f"the run did not write {path}: it was there before. An audit will flag a value from it."
            )
    return {"files": files, "stale": sorted(stale), "withheld": sorted(withheld)}


def _seconds_text(seconds: float | None) -> str | None:
    return None if seconds is None else f"{seconds:.2f}"


def end_run(recording: Recording, ending: ProcessExit | None, counts: Counter[str]) -> None:
    """Keep the run's output and files as evidence, and log its end. `ending` is None if the recorder was stopped."""
    run, event_log = recording.history.runs[-1], recording.event_log
    paths = {name: _spool(recording, run.started.seq, name) for name in (*_STREAMS, "before")}
    data: dict[str, Any] = {"stdout": None, "stderr": None, "spent": None, "files": {}}
    if all(path.is_file() for path in paths.values()):
        before: _RunState = json.loads(paths["before"].read_bytes())
        ending = ending or ProcessExit(
            "interrupted", max(os.path.getmtime(paths["before"]) - before["began"], 0)
        )
        data |= {name: event_log.adopt(paths[name]) for name in _STREAMS}
        data |= _file_facts(recording, before, counts)
        data["spent"] = Meter(**before["meter"]).charge(ending.wall or 0)
        if run.kind != "exploring":
            recording.work.accept_changes(before["unlogged"], run.kind == "setup" and ending.exit_code == 0)
    else:
        ending = ProcessExit("interrupted", None)
    data |= {
        "run": run.started.seq,
        "status": ending.status,
        "exit_code": ending.exit_code,
        "wall_seconds": _seconds_text(ending.wall),
        "cpu_seconds": _seconds_text(ending.cpu),
        "peak_memory_bytes": ending.peak_memory_bytes,
        "scrubbed": dict(counts),
    }
    event_log.append("run_ended", data)
    _sweep(recording)
    size = sum(ref["bytes"] for ref in (data["stdout"], data["stderr"], *data["files"].values()) if ref)
    if size > _LARGE_EVIDENCE_BYTES:
        recording.warn(
            f"this run left {size // MIB} MiB of evidence, and all of it goes into git and the bundle."
        )


def _sweep(recording: Recording) -> None:
    folder = recording.folder
    for leftover in (*folder.glob(".log.jsonl.*.tmp"), *folder.glob(f"{EVIDENCE_FOLDER}/.*.tmp")):
        leftover.unlink()


def recover(recording: Recording) -> None:
    """End the run that a killed recorder left open. The caller holds the lock, so it is not running."""
    if run := recording.history.open_run:
        end_run(recording, None, Counter())
        recording.warn(f"the run at event {run.started.seq} was interrupted, and is now logged as such.")
    else:
        _sweep(recording)
