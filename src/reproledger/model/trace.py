"""`trace.json`: the steps of an imported run, as its source recorded them. Shown, never judged."""

from typing import Literal

from reproledger.model.fields import InputModel


class TraceStep(InputModel):
    """Something said, or a command with its result."""

    kind: Literal["message", "command", "final"]
    """What happened."""
    round: int | None = None
    """The turn it belongs to."""
    text: str | None = None
    """What was said."""
    reasoning: str | None = None
    """The agent's reasoning."""
    tool: str | None = None
    """The tool that was called."""
    command: str | None = None
    """The command or the arguments."""
    exit_code: int | None = None
    """Its exit code."""
    ok: bool | None = None
    """Whether the source says that it succeeded."""
    seconds: str | None = None
    """How long it took."""
    cost: str | None = None
    """What it cost, with the unit."""
    stdout: str | None = None
    """Its output."""
    stderr: str | None = None
    """Its error output."""
    truncated: bool = False
    """Whether the source cut the output short."""


class Trace(InputModel):
    """The steps of an imported run."""

    steps: list[TraceStep] = []
    """The attempter's steps, in order."""
    audit_steps: list[TraceStep] = []
    """The auditor's steps, in order."""
