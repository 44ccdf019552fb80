"""Say that two paper files are records of one paper, so that the next release judges them as one."""

from pathlib import Path

from reproledger.errors import UsageError
from reproledger.folder.document import read_document
from reproledger.folder.layout import PAPERS_FOLDER
from reproledger.folder.reading import text_to_edit, yaml_files
from reproledger.folder.yaml_edits import set_yaml_value
from reproledger.model.paper import Paper
from reproledger.model.problems import Problem, RecordError, did_you_mean
from reproledger.release.notice_target import Edits
from reproledger.release.releasing import history_lock
from reproledger.release.validation import validate_ledger


def merge_papers(root: Path, paper: str, into: str, reason: str) -> str:
    """Write `merged_into` into a paper's file, and return its path. If that leaves the ledger wrong, nothing is changed."""
    with history_lock(root):
        files = yaml_files(root, PAPERS_FOLDER, [])
        for name in (paper, into):
            if name not in files:
                raise UsageError(f"there is no paper {name!r}. {did_you_mean(name, files)}".strip())
        second, first = (read_document(Paper, root, files[name]).value for name in (paper, into))
        if paper == into:
            raise UsageError("a paper cannot be merged into itself")
        if second.merged_into:
            raise UsageError(f"{paper} is already merged into {second.merged_into.paper}")
        # A preprint and its article have two DOIs, but no paper has two arXiv ids.
        if first.arxiv and second.arxiv:
            raise UsageError(
                f"arXiv {second.arxiv} and arXiv {first.arxiv} are two papers, and a merge cannot be undone"
            )
        file, edits = files[paper], Edits(root)
        merge = {"paper": into, "reason": " ".join(reason.split())}
        text = set_yaml_value(text_to_edit((root / file).read_bytes(), file), ("merged_into",), merge)
        if text is None:
            message = "`merged_into` cannot be added to this file without changing what is there"
            raise RecordError([Problem(file, 1, "yaml", message, "Lay it out with one key on each line.")])
        try:
            edits.write(file, text)
            validate_ledger(root)
        except BaseException:
            edits.undo()
            raise
        return file
