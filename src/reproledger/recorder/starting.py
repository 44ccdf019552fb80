"""Start an attempt: write its files, and the first event of its log."""

from dataclasses import dataclass
from datetime import UTC, datetime

from reproledger.compiler.format_2 import newer_keys
from reproledger.compiler.lint import attempt_problems
from reproledger.errors import LedgerError, UsageError
from reproledger.folder.document import parse_document
from reproledger.folder.layout import ARTIFACT_FOLDER, attempt_folder, find_yaml
from reproledger.folder.transactions import Transaction
from reproledger.folder.yaml_text import dump_yaml
from reproledger.model.artifact import COMPONENT_LABELS, SCAFFOLDS, artifact_components
from reproledger.model.attempt import Attempt
from reproledger.model.problems import RecordError, errors_among
from reproledger.recorder.machine import describe_platform
from reproledger.recorder.recording import Recording
from reproledger.rules.v1.members import SUMS_FILE
from reproledger.rules.v1.ruleset import Ruleset
from reproledger.version import __version__

_PLAN_EXAMPLE = """
# The plan. Fill it in, then seal it.
# setup: [sh, setup.sh]
# budget: 30 minutes
# steps:
#   fit: {{command: [python3, experiments/fit.py]}}
# read:
#   {claim}: {{step: fit, from: stdout, regex: '{claim}=(\\S+)'}}
"""


@dataclass(frozen=True, slots=True)
class Attempter:
    """Who makes an attempt, as given on the command line."""

    id: str | None
    name: str | None = None
    agent: bool = False
    model: str | None = None

    def opening_fields(self) -> dict[str, object]:
        """Give the `date` and `by` of a new attempt.yaml."""
        kind = "agent" if self.agent or self.model else "person"
        actor = {"id": self.id, "name": self.name, "kind": kind, "model": self.model}
        return {
            "date": f"{datetime.now(UTC):%Y-%m-%d}",
            "by": [{key: value for key, value in actor.items() if value}],
        }


def _write_scaffolds(recording: Recording, edits: Transaction) -> None:
    folder = recording.scan()
    members = {path: folder.member(path) for path in folder.files if path.startswith(f"{ARTIFACT_FOLDER}/")}
    present = {component.name for component in artifact_components(members) if component.files}
    for component, (path, text) in zip(COMPONENT_LABELS, SCAFFOLDS.items(), strict=True):
        file = folder.shown(f"{ARTIFACT_FOLDER}/{path}")
        if component not in present and not (recording.root / file).exists():
            edits.write(file, text)


def open_log(recording: Recording, rules: Ruleset, edits: Transaction | None = None) -> None:
    """Write the first event of an attempt whose attempt.yaml is in place. It fixes the rules for good."""
    recording.event_log.history = rules.replay([])
    recording.event_log.actor = recording.event_log.actor or recording.attempt_document().value.by[0].id
    facts = {"format": rules.version, "tool": f"reproledger {__version__}", "platform": describe_platform()}
    recording.event_log.append("start", {"paper": recording.paper, "attempt": recording.id, **facts}, edits)


def start(recording: Recording, attempter: Attempter, code: str | None, edits: Transaction) -> None:
    """Write attempt.yaml if it is missing, scaffold the artifact and open the event log."""
    if recording.history.events:
        raise LedgerError(
            f"{recording.name} has already been started. See `reproledger attempt status {recording.name}`."
        )
    if (recording.folder / SUMS_FILE).exists():
        raise LedgerError(f"{recording.name} has been released. Record this as a new attempt.")
    claims = recording.paper_document().value.claims
    file = f"{attempt_folder(recording.paper, recording.id)}/attempt.yaml"
    if find_yaml(recording.root, file) is None:
        if attempter.id is None or code is None:
            raise UsageError(f"there is no {file} yet: give --by ID and --code, and it will be made")
        text = dump_yaml({**attempter.opening_fields(), "code": code})
        text += _PLAN_EXAMPLE.format(claim=claims[0].id if claims else "error")
        parse_document(Attempt, text.encode(), file)
        edits.write(file, text)
    elif attempter.name or attempter.agent or attempter.model or code:
        recording.warn(
            f"{file} is already there and was left as it is; --name, --agent, --model and --code were not used."
        )
    attempt = recording.attempt_document()
    if problems := errors_among(
        [*attempt_problems(attempt, has_log=True), *newer_keys(attempt, recording.rules)]
    ):
        raise RecordError(problems)
    _write_scaffolds(recording, edits)
    open_log(recording, recording.rules, edits)
