"""`release.json`: the digest of each report and bundle, then of the data files."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import orjson

from reproledger.formats.addresses import MANIFEST_PATH
from reproledger.formats.site_files import ListedAttempt, ListedFile, ReleaseHead
from reproledger.model.compiled import CompiledAttempt, CompiledPaper
from reproledger.render.files import Output, json_array
from reproledger.rules.versions import LedgerFormat
from reproledger.version import __version__


class Listed(NamedTuple):
    """An output after it was written."""

    output: Output
    sha256: str
    size: int

    def described(self) -> ListedFile:
        """Describe the file as `release.json` lists it."""
        return {"path": self.output.path, "sha256": self.sha256, "bytes": self.size}


def _listed_attempt(attempt: CompiledAttempt, files: list[Listed]) -> ListedAttempt:
    log = attempt.record["log"]
    return {
        "paper": attempt.record["paper"],
        "attempt": attempt.id,
        "revision": attempt.latest.number,
        "log_head": log["head"] if log else None,
        "revisions": [
            {
                "revision": one.number,
                "sha256": one.digest,
                "log_index": one.released.index if one.released else None,
            }
            for one in attempt.revisions
        ],
        "files": [file.described() for file in files if file.output.attempt == attempt.id],
    }


def attempts_part(paper: CompiledPaper, files: list[Listed]) -> bytes:
    """Write one paper's items of the manifest's `attempts`."""
    return b",\n".join(orjson.dumps(_listed_attempt(attempt, files)) for attempt in paper.attempts)


def data_part(files: list[Listed]) -> bytes:
    """Write the items of the manifest's `files` for those files that are data."""
    return b",\n".join(orjson.dumps(file.described()) for file in files if file.output.is_data)


def manifest(
    ledger_format: LedgerFormat,
    attempts: Iterable[bytes],
    site_data: Iterable[bytes],
    paper_data: Iterable[bytes],
) -> Output:
    """Join ready-made parts into `release.json`."""

    def chunks() -> Iterator[bytes]:
        head: ReleaseHead = {
            "schema_version": ledger_format.number,
            "generator": f"reproledger {__version__}",
            "wording": ledger_format.edition.number,
        }
        yield orjson.dumps(head)[:-1] + b',"attempts":'
        yield from json_array(attempts)
        yield b',"files":'
        yield from json_array(chain(filter(None, site_data), paper_data))
        yield b"}\n"

    return Output(MANIFEST_PATH, chunks())
