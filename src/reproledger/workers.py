"""Run independent tasks on every core, with results in order and few of them in memory."""

from __future__ import annotations

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import islice
from typing import Any, TypeVar

from reproledger.errors import FetchError

ResultT = TypeVar("ResultT")

_MOST_PROCESSES = 61  # Windows can wait on no more.
_shared: Any = None


def usable_cores() -> int:
    """Count the cores that this process may use."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_PROCESSES)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _start_worker(shared: object) -> None:
    global _shared
    _shared = shared
    # Tasks make many short-lived objects and few cycles, so the collector's usual pace only costs time.
    gc.freeze()
    gc.set_threshold(50_000)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent hears Ctrl-C, and winds the pool down.
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _run_batch(task: Callable[..., ResultT], batch: Sequence[tuple[Any, ...]]) -> list[ResultT]:
    return [task(_shared, *arguments) for arguments in batch]


class Workers:
    """A pool of processes that calls each task as `task(shared, *arguments)`. With one, all runs in this process."""

    def __init__(self, shared: object, processes: int) -> None:
        self._shared, self._ahead = shared, 8 * processes
        self._pool = (
            ProcessPoolExecutor(processes, initializer=_start_worker, initargs=(shared,))
            if processes > 1
            else None
        )

    def map(
        self, task: Callable[..., ResultT], calls: Iterable[tuple[Any, ...]], batch_size: int = 1
    ) -> Iterator[ResultT]:
        """Call the task once for each tuple of arguments, and yield the results in order."""
        if self._pool is None:
            yield from (task(self._shared, *arguments) for arguments in calls)
            return
        pending: deque[Future[list[ResultT]]] = deque()
        remaining = iter(calls)
        try:
            while batch := list(islice(remaining, batch_size)):
                pending.append(self._pool.submit(_run_batch, task, batch))
                if len(pending) > self._ahead:
                    yield from pending.popleft().result()
            while pending:
                yield from pending.popleft().result()
        except BrokenProcessPool:
            raise FetchError("a worker process died; the machine may be out of memory") from None

    def close(self) -> None:
        """Stop the processes, dropping tasks that have not begun."""
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
