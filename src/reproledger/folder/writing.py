"""Write files so that a kill or a full disk never leaves half of one, and take the locks that keep writers apart."""

import contextlib
import errno
import os
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from reproledger.errors import FetchError
from reproledger.folder.layout import STATE_FOLDER

Content = bytes | str | Iterable[bytes]
"""Text is written as UTF-8, with its line ends as they are on every system."""


def write_durably(file: Path, content: Content) -> None:
    """Write a file, and return once it is on the disk."""
    content = content.encode() if isinstance(content, str) else content
    with open(file, "wb") as stream:
        stream.writelines([content] if isinstance(content, bytes) else content)
        stream.flush()
        os.fsync(stream.fileno())


def move(source: Path, target: Path) -> None:
    """Put a file or a folder in another's place in one step, even if that lies on another file system."""
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        os.replace(source, target)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        beside = target.with_name(f".{target.name}.tmp")
        shutil.move(source, beside)
        os.replace(beside, target)


def write_atomically(file: Path, content: Content, partial: Path | None = None) -> None:
    """Replace a file in one step, by way of `partial`. By default that lies beside it, where a kill may leave it."""
    partial = partial or file.with_name(f".{file.name}.{os.getpid()}.tmp")
    try:
        partial.parent.mkdir(parents=True, exist_ok=True)
        write_durably(partial, content)
        move(partial, file)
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
    """Hold a lock that the system frees when its process dies."""
    import filelock  # Slow to import, and some commands take no lock.

    lock_file.parent.mkdir(parents=True, exist_ok=True)
    try:
        held = filelock.FileLock(lock_file).acquire(timeout=wait_seconds)
    except filelock.Timeout:
        raise FetchError(f"another process is {doing}; try again when it has finished") from None
    with held:
        yield
