"""Find a paper's file by any of the paper's ids."""

import contextlib
from collections.abc import Mapping
from pathlib import Path

from reproledger.folder.document import read_document
from reproledger.formats.paper_ids import lookup_key
from reproledger.model.identifiers import paper_id_for
from reproledger.model.paper import Paper
from reproledger.model.problems import RecordError


def find_paper(root: Path, files: Mapping[str, str], given: str) -> str | None:
    """Give the id of the paper that a file name, DOI, arXiv id or alias stands for. `files` is by paper id."""
    if given in files:
        return given
    key, file_name = lookup_key(given), paper_id_for(given)
    for paper_id, file in files.items():
        if paper_id.lower() == file_name:
            return paper_id
        with contextlib.suppress(RecordError):  # `check` reports it; it should not stop other work.
            if key in read_document(Paper, root, file).value.lookup_keys(paper_id):
                return paper_id
    return None
