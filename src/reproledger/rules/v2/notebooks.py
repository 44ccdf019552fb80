"""Read a value from what one cell of a Jupyter notebook printed. The reasons given here are frozen, like those in `results`."""

from __future__ import annotations

import io
import json
from collections.abc import Mapping
from typing import IO, Any, cast

from reproledger.rules.v1.event_shapes import LocatorData
from reproledger.rules.v1.history import Run
from reproledger.rules.v1.reading import NoValueError, _after_gap, _json_children, _whole_text
from reproledger.rules.v1.record import Sample
from reproledger.rules.v1.results import EvidenceOpener, _sample


def _printed_by(cell: Mapping[str, Any]) -> str:
    """Its standard output and the plain text of its results, in order."""
    printed = ""
    for output in cell.get("outputs", []):
        if output["output_type"] == "stream":
            printed += "".join(output["text"]) if output["name"] == "stdout" else ""
        elif "text/plain" in output.get("data", {}):
            printed += "\n" if printed and not printed.endswith("\n") else ""
            printed += "".join(output["data"]["text/plain"]) + "\n"
    return printed


def _cell_index(cells: list[Any], name: str) -> int:
    found = [
        index
        for index, cell in enumerate(cells)
        if name == cell.get("id") or name in cell.get("metadata", {}).get("tags", [])
    ]
    found = found or [index for index in range(len(cells)) if name == str(index + 1)]
    if len(found) != 1:
        raise NoValueError(f"the notebook has {len(found)} cells called {name!r}")
    return found[0]


class CellOutput:
    """Opens a notebook among the evidence as if it were the output of one of its cells."""

    def __init__(self, open_evidence: EvidenceOpener, source: str, cell: str) -> None:
        self._open_evidence, self._source, self._cell = open_evidence, source, cell
        self._text, self._index = "", 0

    def __call__(self, sha256: str) -> IO[bytes] | None:
        if (stream := self._open_evidence(sha256)) is None:
            return None
        try:
            with stream:
                self._text = _whole_text(stream)
            # As text, since Pythons differ in how long an integer may be.
            cells = json.loads(self._text, parse_int=str)["cells"]
            self._index = _cell_index(cells, self._cell)
            return io.BytesIO(_printed_by(cells[self._index]).encode(errors="replace"))
        except NoValueError as error:
            raise NoValueError(f"in {self._source}, {error}") from None
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise NoValueError(f"{self._source} is not a notebook") from None

    def line_of(self, value: str) -> int:
        """Find a value's line in the notebook's file, for a page to show."""
        text, start = self._text, _after_gap(self._text, 0)
        for step in ("cells", str(self._index), "outputs"):
            start = dict(_json_children(text, start)).get(step, start)
        return text.count("\n", 0, max(text.find(value, start), start)) + 1


def read_sample(
    run: Run, locator: Mapping[str, Any], open_evidence: EvidenceOpener, cut_short: bool
) -> Sample:
    """Read the value that a locator points at in a run's output. Raises NoValueError."""
    if "cell" not in locator:
        return _sample(run, cast(LocatorData, locator), open_evidence, cut_short)
    cell = CellOutput(open_evidence, locator["from"], locator["cell"])
    sample = _sample(run, cast(LocatorData, locator), cell, cut_short)
    return {**sample, "line": cell.line_of(sample["value"])}
