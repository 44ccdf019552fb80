"""What is wrong with a ledger, where, and what to do about it."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from reproledger.errors import LedgerError


@dataclass(frozen=True, slots=True, order=True)
class Problem:
    """One thing that is wrong, with its place and its remedy."""

    file: str
    """Relative to the ledger, with forward slashes."""
    line: int
    code: str
    message: str
    remedy: str = ""
    severity: Literal["error", "warning"] = "error"

    def __str__(self) -> str:
        label = "warning: " if self.severity == "warning" else ""
        return f"{self.file}:{self.line}: {label}{self.message}" + (f". {self.remedy}" if self.remedy else "")


def errors_among(problems: Iterable[Problem]) -> list[Problem]:
    """Keep the problems that are not mere warnings."""
    return [problem for problem in problems if problem.severity == "error"]


class RecordError(LedgerError):
    """Files of the ledger are wrong, and their author can fix them. It carries every problem found."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = sorted(set(problems))
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


def nearest(word: str, choices: Iterable[str]) -> str | None:
    """Find the choice that a word is most likely a typo of."""
    options = {choice.lower(): choice for choice in choices}
    near = difflib.get_close_matches(word.lower(), options, n=1, cutoff=0.65)
    return options[near[0]] if near else None


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """Write a remedy that names the nearest choice or, failing one, lists them all if they are few."""
    options = sorted(choices)
    near = nearest(word, options)
    listing = f"Allowed: {', '.join(options)}." if 0 < len(options) <= (10 if near else 30) else ""
    return f"Did you mean `{near}`? {listing}".strip() if near else listing
