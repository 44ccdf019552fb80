"""Find what only format 2 can hold, so that a ledger in format 1 can be told to upgrade."""

from collections.abc import Iterator

from reproledger.folder.attempt_folder import AttemptFolder
from reproledger.folder.document import Document
from reproledger.model.attempt import Attempt
from reproledger.model.problems import Problem
from reproledger.rules.v1.members import LOG_FILE
from reproledger.rules.v1.ruleset import Ruleset

UPGRADE = "Run `reproledger upgrade`; with --dry-run it only shows what would change."


def newer_keys(attempt: Document[Attempt], rules: Ruleset) -> Iterator[Problem]:
    """Find the keys of `attempt.yaml` that these rules do not know."""
    for index, code in enumerate(attempt.value.caveats):
        if code not in rules.qualifiers:
            message = f"`{code}` needs rules 2, and this attempt is under rules {rules.version}"
            yield attempt.problem(("caveats", index), "needs-format-2", message, UPGRADE)
    for claim, result in attempt.value.results.items():
        if result.verdict and rules.version == 1:
            message = "a source's verdict on a single claim needs format 2"
            yield attempt.problem(("results", claim, "verdict"), "needs-format-2", message, UPGRADE)


def newer_log(folder: AttemptFolder) -> Problem:
    """Make the problem of an event log that was started under rules 2."""
    message = "this attempt was recorded under rules 2, and the ledger is in format 1"
    return Problem(folder.shown(LOG_FILE), 1, "needs-format-2", message, UPGRADE)
