"""Write into a ledger so that a kill or a full disk never leaves half a file."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from reproledger.errors import FetchError
from reproledger.folder.layout import STATE_FOLDER


def write_atomically(file: Path, content: bytes | str) -> None:
    """Replace a file in one step. Text is written as UTF-8 with LF line ends on every system."""
    file.parent.mkdir(parents=True, exist_ok=True)
    partial = file.with_name(f".{file.name}.{os.getpid()}.tmp")  # Litter to every reader of the ledger.
    try:
        with open(partial, "wb") as stream:
            stream.write(content.encode() if isinstance(content, str) else content)
            stream.flush()
            os.fsync(stream.fileno())
        os.replace(partial, file)
    finally:
        partial.unlink(missing_ok=True)


def state_folder(root: Path) -> Path:
    """Make the ledger's scratch folder, which tells git to ignore it."""
    folder = root / STATE_FOLDER
    if not (folder / ".gitignore").exists():
        write_atomically(folder / ".gitignore", "*\n")
    return folder


@contextlib.contextmanager
def exclusive(lock_file: Path, doing: str, wait_seconds: float = 0) -> Iterator[None]:
    """Hold a lock that the system frees when its process dies. A negative wait has no end."""
    import filelock  # Slow to import, and most commands take no lock.

    lock_file.parent.mkdir(parents=True, exist_ok=True)
    try:
        held = filelock.FileLock(lock_file).acquire(timeout=wait_seconds)
    except filelock.Timeout:
        raise FetchError(f"another process is {doing}; try again when it has finished") from None
    with held:
        yield
