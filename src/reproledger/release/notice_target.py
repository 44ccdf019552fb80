"""Read the attempt that a notice is about, even while its files have errors."""

from dataclasses import dataclass
from pathlib import Path

from reproledger.compiler.attempts import Scope
from reproledger.compiler.ledger import list_papers
from reproledger.compiler.papers import load_paper
from reproledger.compiler.settings import read_settings
from reproledger.errors import UsageError
from reproledger.folder.attempt_folder import AttemptFolder, require_attempt
from reproledger.folder.release_log import read_release_log
from reproledger.formats.leaves import LogEntry
from reproledger.model.compiled import PaperListing, Settings
from reproledger.model.problems import Problem, did_you_mean


@dataclass(frozen=True, slots=True)
class NoticeTarget:
    """The attempt that a notice is about."""

    root: Path
    settings: Settings
    paper: PaperListing
    attempt: str

    @classmethod
    def find(cls, root: Path, paper: str, attempt: str) -> "NoticeTarget":
        """Look up the attempt. Raises UsageError if there is none."""
        # Errors elsewhere in the ledger must not hold up a withdrawal or a redaction.
        papers = {item.id: item for item in list_papers(root, read_release_log(root), [])}
        if paper not in papers:
            raise UsageError(f"there is no paper {paper!r}. {did_you_mean(paper, papers)}".strip())
        require_attempt(root, paper, attempt)
        return cls(root, read_settings(root, []), papers[paper], attempt)

    @property
    def released(self) -> list[LogEntry]:
        """The attempt's entries in the release log, notices included."""
        return [item for item in self.paper.released if item.id.attempt == self.attempt]

    @property
    def revisions(self) -> list[LogEntry]:
        return [item for item in self.released if item.is_revision]

    def scan(self) -> AttemptFolder:
        """List the attempt's files afresh."""
        return AttemptFolder.scan(self.root, self.paper.id, self.attempt)

    def problems(self) -> list[Problem]:
        """Load the whole paper afresh and list its problems."""
        return load_paper(self.root, self.paper, self.settings, Scope.DRAFTS).problems
