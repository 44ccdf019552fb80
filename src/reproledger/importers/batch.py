"""What a register yields: its input as rows, each holding the keys of our own paper and attempt files."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeVar

from pydantic import BaseModel

from reproledger.errors import RuleError
from reproledger.folder.document import validate
from reproledger.model.problems import Problem, RecordError
from reproledger.rules.v2.imported import source_outcome

Data = dict[str, Any]
ParsedT = TypeVar("ParsedT")
ModelT = TypeVar("ModelT", bound=BaseModel)


def given(**fields: Any) -> Data:
    """Return the fields that have a value."""
    return {key: value for key, value in fields.items() if value not in (None, "", [], {})}


@dataclass(eq=False, slots=True)
class Row:
    """One row, entry or file of the input. Matching and reconciling fill in what became of it."""

    file: str
    line: int
    paper: Data = field(default_factory=dict)
    """Keys of a paper's file."""
    paper_id: str | None = None
    """An id for the paper, apart from its `arxiv` and `doi`."""
    former_ids: list[str] | None = None
    """The paper's ids as version 1 read them, if that can differ. Empty where it went by the title."""
    attempt: Data | None = None
    """Keys of attempt.yaml. Rows with the same paper and `attempt_id` make one attempt."""
    attempt_id: str | None = None
    attempt_id_is_made_up: bool = False
    """From its source's id, or from its date and who ran it, so it changes when either is mended."""
    former_attempt_id: str | None = None
    """The attempt's id as version 1 made it, if that can differ."""
    shares_source_id: bool = False
    """With an attempt of the other kind: one report can both reproduce and replicate a paper."""
    attachments: Data = field(default_factory=dict)
    """Further files of the attempt by name, as data."""
    named_claim: str | None = None
    """The id of a claim that the row names, to which its source's verdict may belong."""
    member_of: str | None = None
    """The collection whose set of papers holds this one."""
    tier: str | None = None
    skipped: str | None = None
    """Why the row is left out."""
    added: bool = False
    differences: list[str] = field(default_factory=list)
    """Where the ledger says something else, and stays as it is."""

    @property
    def source_name(self) -> str | None:
        return self.attempt["source"]["name"] if self.attempt and "source" in self.attempt else None

    def problem(
        self, code: str, message: str, remedy: str = "", severity: Literal["error", "warning"] = "error"
    ) -> Problem:
        """Make a problem that points at this row."""
        return Problem(self.file, self.line, code, message, remedy, severity)


@dataclass(slots=True)
class Batch:
    """All that one importer read: its rows, its collections and the problems found so far."""

    importer: str
    rows: list[Row] = field(default_factory=list)
    collections: dict[str, Data] = field(default_factory=dict)
    """Keys of each collection's file, by id, without `papers`."""
    problems: list[Problem] = field(default_factory=list)
    has_whole_entries: bool = False
    """Each row is a whole entry of someone else's register, so that leaving one out cannot alter another."""
    _flaws: set[Problem] = field(default_factory=set)

    def add_row(self, file: str, line: int, skipped: str | None = None) -> Row:
        """Start a row at this line of the input, and return it to be filled in."""
        self.rows.append(row := Row(file, line, skipped=skipped))
        return row

    def add_skipped(self, file: str, reasons: Iterable[tuple[int, str]]) -> None:
        """Account for lines that hold no data, each given with the reason."""
        for line, reason in reasons:
            self.add_row(file, line, reason)

    def rows_in_use(self) -> list[Row]:
        """List the rows that are not skipped."""
        return [row for row in self.rows if not row.skipped]

    def refuse(self, row: Row, message: str, remedy: str = "", code: str = "bad-value") -> None:
        """Skip a row with an error, which stops the import once every other row has been looked at."""
        self._skip(row, [row.problem(code, message, remedy)])

    def _skip(self, row: Row, problems: list[Problem]) -> None:
        self.problems += problems
        self._flaws.update(problems)
        row.skipped = problems[0].message

    def excuse_flawed_entries(self) -> None:
        """Turn the errors of a register's skipped entries into warnings, unless no entry is left."""
        if not self.has_whole_entries or not self.rows_in_use():
            return
        for index, problem in enumerate(self.problems):
            if problem in self._flaws:
                remedy = f"The entry was skipped. {problem.remedy}".strip()
                self.problems[index] = replace(problem, severity="warning", remedy=remedy)

    def warn(self, row: Row, message: str, remedy: str = "") -> None:
        """Report something about a row that does not stop the import."""
        self.problems.append(row.problem("import", message, remedy, "warning"))

    @contextlib.contextmanager
    def collecting_errors(self, row: Row | None = None) -> Iterator[None]:
        """Keep the problems of a RecordError and carry on, without the row that raised it."""
        try:
            yield
        except RecordError as error:
            if row:
                self._skip(row, error.problems)
            else:
                self.problems += error.problems

    def optional(self, row: Row, parse: Callable[[str], ParsedT], text: str | None) -> ParsedT | None:
        """Parse a detail of someone else's register. A faulty one is reported and left out, never repaired."""
        try:
            return parse(text) if text else None
        except ValueError as error:
            self.warn(row, str(error), "It was left out.")
            return None


def source_verdict(words: str, row: Row, batch: Batch) -> str | None:
    """Return a register's verdict if the rules know its words. New words give a warning, never a guess."""
    try:
        source_outcome(words or "no verdict")
    except RuleError:
        batch.warn(row, f"{words!r} is not in the table of source verdicts", "The attempt has no verdict.")
        return None
    return words or None


def validate_at(model: type[ModelT], data: Any, file: str, line: int) -> ModelT:
    """Read data as a model, or raise RecordError at this line of the input."""
    try:
        return validate(model, data, file, "")
    except RecordError as error:
        raise RecordError(replace(problem, line=line) for problem in error.problems) from None


def given_keys(model: BaseModel) -> Data:
    """Turn a model back into data, with only the keys that were given."""
    return model.model_dump(exclude_unset=True, exclude_none=True)
