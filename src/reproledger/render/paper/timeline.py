"""What an attempt did, in order: its event log as a timeline, or the steps that its source recorded.

An event log may hold fields and types that are not known here, so nothing is assumed of its data.
"""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from reproledger.model.fields import printable
from reproledger.model.trace import Trace, TraceStep
from reproledger.render.paper.evidence import Evidence, EvidenceViewer, Segment, excerpt, room_for_each
from reproledger.render.paper.linked_files import size_words
from reproledger.rules.v1.event_shapes import Terms
from reproledger.rules.v1.events import Event
from reproledger.rules.v1.history import History, Run, terms_in
from reproledger.rules.v1.phrases import counted_noun

_EVENT_TITLES = {
    "start": "Log opened",
    "plan": "Plan copied into the log, not sealed",
    "seal": "Plan sealed",
    "amend": "Plan amended",
    "anchor": "Timestamp from an outside authority",
    "note": "Note",
    "finish": "Log closed",
}
_RUN_TITLES = {"setup": "Setup", "exploring": "Exploring", "scored": "Scored run"}
_ENDINGS = {"interrupted": "Interrupted", "budget": "Stopped at the budget"}
_GIST_CHARS = 110
_STEP_TITLES = {"message": "Message", "command": "Command", "final": "Final answer"}


@dataclass(slots=True)
class TimelineItem:
    """One event, or one run from its start to its end."""

    seq: int
    kind: str
    """The event's type, or for a run its kind."""
    title: str
    time: str
    """The date is given only when it changes."""
    end_seq: int | None = None
    trouble: str | None = None
    facts: list[str] = field(default_factory=list)
    words: Evidence | None = None
    """The command, note or reason."""
    outputs: list[Evidence] = field(default_factory=list)


class StepView(NamedTuple):
    """One step of an imported trace."""

    kind: str
    title: str
    gist: str
    trouble: str | None
    facts: list[str]
    parts: list[tuple[str, list[Segment]]]
    is_cut: bool


def _mapping(value: object) -> dict[str, Any]:
    return value if type(value) is dict else {}


def _amount(value: object, words: str) -> list[str]:
    amount = _mapping(value)
    return [f"{words} {amount['amount']} {amount.get('unit', '')}"] if "amount" in amount else []


def _paths(value: object, words: str) -> list[str]:
    return [printable(f"{words}: {', '.join(map(str, value))}")] if type(value) is list and value else []


def _replacements(*events: dict[str, Any]) -> list[str]:
    counts = [f"{kind} ×{count}" for data in events for kind, count in _mapping(data.get("scrubbed")).items()]
    return _paths(counts, "replaced before hashing")


def _surroundings(started: dict[str, Any], ended: dict[str, Any]) -> list[str]:
    """Where a run was made, and what it could read."""
    facts = _paths(
        [f"{name} {value}" for name, value in _mapping(started.get("platform")).items()], "on another machine"
    )
    facts += [printable(f"{name}={value}") for name, value in _mapping(started.get("settings")).items()]
    facts += _paths(list(_mapping(started.get("inputs"))), "inputs")
    facts += _paths(ended.get("undeclared"), "could read undeclared files")
    facts += _paths(ended.get("shared_files"), "written while another run was under way")
    if type(libraries := started.get("libraries")) is int:
        facts.append(f"{counted_noun(libraries, 'further folder')} of libraries")
    if type(shown := started.get("shown")) is int:
        facts.append(f"could read {counted_noun(shown, 'undeclared path')}")
    return facts + (["only shows a file that no logged run wrote"] if started.get("shows_file") else [])


def _run_facts(run: Run) -> list[str]:
    started, ended = run.started.data, run.ended.data if run.ended else {}
    if started.get("handed_in"):
        said = ["run elsewhere: the command, the code and the machine are the attempter’s word"]
        said += ["a file was older than the seal"] if started.get("older_than_seal") else []
        return [*said, *_amount(ended.get("spent"), "said to have spent"), *_replacements(started, ended)]
    facts = ["exit code 0"] if run.clean else []
    facts += [
        f"{ended[key]} s{words}"
        for key, words in (("wall_seconds", ""), ("cpu_seconds", " CPU"))
        if ended.get(key)
    ]
    if type(memory := ended.get("peak_memory_bytes")) is int:
        facts.append(f"{size_words(memory)} memory")
    facts += _amount(ended.get("spent"), "spent")
    facts.append("sandboxed" if started.get("sandbox") is True else "no sandbox")
    if type(network := started.get("network")) is bool:
        facts.append("network on" if network else "network off")
    code = _mapping(started.get("code"))
    facts += [
        f"{words} {str(code[key])[:12]}"
        for key, words in (("digest", "code"), ("commit", "commit"))
        if code.get(key)
    ]
    facts += _paths(code.get("rewritten"), "changed by an earlier run")
    facts += _paths(ended.get("stale"), "not written by this run")
    facts += _paths(ended.get("withheld"), "withheld")
    return facts + _surroundings(started, ended) + _replacements(started, ended)


def _trouble(run: Run) -> str | None:
    if run.ended is None:
        return "Never ended"
    return (
        None
        if run.clean
        else _ENDINGS.get(run.ended.data["status"], f"Exit code {run.ended.data['exit_code']}")
    )


def _plan_changes(old: Terms, new: Terms) -> list[str]:
    def differing(before: dict[str, Any], after: dict[str, Any], noun: str) -> list[str]:
        return [
            f"changed {noun} {name}" for name in sorted(before | after) if before.get(name) != after.get(name)
        ]

    before, after = ({claim["id"]: claim for claim in terms["claims"]} for terms in (old, new))
    rest = (
        {
            "setup": terms["plan"].get("setup"),
            "budget": terms["plan"].get("budget"),
            "code": terms.get("code"),
            "kind": terms.get("kind"),
        }
        for terms in (old, new)
    )
    return [
        *differing(before, after, "claim"),
        *differing(old["plan"]["steps"], new["plan"]["steps"], "step"),
        *differing(old["plan"]["read"], new["plan"]["read"], "the rule for reading"),
        *differing(_mapping(old["plan"].get("inputs")), _mapping(new["plan"].get("inputs")), "the input"),
        *differing(next(rest), next(rest), "the"),
    ]


def _terms_facts(event: Event, history: History) -> list[str]:
    terms = terms_in(event)
    if event.type == "amend":
        return _plan_changes(terms_in(history.terms_events[history.terms_events.index(event) - 1]), terms)
    counts = [counted_noun(len(terms["claims"]), "claim"), counted_noun(len(terms["plan"]["steps"]), "step")]
    return [*counts, *_amount(terms["plan"].get("budget"), "budget"), f"event hash {event.hash[:12]}"]


def _event_facts(event: Event, history: History) -> list[str]:
    data = event.data
    match event.type:
        case "start":
            platform = [f"{name} {value}" for name, value in _mapping(data.get("platform")).items()]
            return [str(data["tool"]), *platform] if data.get("tool") else platform
        case "plan" | "seal" | "amend":
            return _terms_facts(event, history)
        case "skip" | "judge":
            return [str(data["reason"])]
        case "finish":
            return [*_amount(data.get("cost"), "total cost"), f"head {event.hash[:12]}"]
    return []


def _title(event: Event) -> str:
    data = event.data
    if event.type == "skip":
        return f"Claim {data['claim']} declared {data['verdict']}"
    if event.type == "judge":
        return f"Claim {data['claim']} judged {data['judged']} by {event.actor}"
    return _EVENT_TITLES.get(event.type, f"Event “{event.type}”")


def _kept_files(data: dict[str, Any], evidence: EvidenceViewer, run: int | None) -> list[Evidence | None]:
    return [
        evidence.view(printable(name), ref, run, quoted=False)
        for name, ref in _mapping(data.get("files")).items()
    ]


def _run_item(run: Run, time: str, evidence: EvidenceViewer, packages: object) -> TimelineItem:
    seq, ended = run.started.seq, run.ended.data if run.ended else {}
    title = (
        ("Handed in" if run.started.data.get("handed_in") else _RUN_TITLES[run.kind])
        + (f": {run.step}" if run.step else "")
        + (f", seed {run.seed}" if run.seed else "")
    )
    outputs = [
        evidence.view("Where it ran, in the attempter’s words", run.started.data.get("where")),
        evidence.view("Output", ended.get("stdout"), seq),
        evidence.view("Error output", ended.get("stderr"), seq),
    ]
    outputs += [
        *_kept_files(ended, evidence, seq),
        evidence.view("Installed packages", packages, quoted=False),
    ]
    command = evidence.view("Command", run.started.data.get("command"))
    end_seq = run.ended.seq if run.ended else None
    return TimelineItem(
        seq, run.kind, title, time, end_seq, _trouble(run), _run_facts(run), command, [*filter(None, outputs)]
    )


def _event_item(event: Event, time: str, evidence: EvidenceViewer, history: History) -> TimelineItem:
    data, kind = event.data, event.type if event.type in _EVENT_TITLES else "note"
    words = evidence.view("Note", data.get("text")) or evidence.view("Reason", data.get("reason"))
    outputs = [
        *_kept_files(data, evidence, None),
        evidence.view("Timestamp token", data.get("token"), quoted=False),
    ]
    facts = [*map(printable, _event_facts(event, history)), *_replacements(data)]
    return TimelineItem(
        event.seq, kind, printable(_title(event)), time, None, None, facts, words, [*filter(None, outputs)]
    )


def timeline(history: History, evidence: EvidenceViewer) -> list[TimelineItem]:
    """Turn an event log into the items of a timeline."""
    runs = {run.started.seq: run for run in history.runs}
    items, day, packages = [], None, None
    for event in history.events:
        if event.type == "run_ended":
            continue
        date, _, clock = printable(event.time).partition("T")
        time, day = clock[:8] if date == day else f"{date} {clock[:8]}", date
        if run := runs.get(event.seq):
            installed = event.data.get("packages")
            items.append(_run_item(run, time, evidence, installed if installed != packages else None))
            packages = installed or packages
        else:
            items.append(_event_item(event, time, evidence, history))
    return items


def _step_view(step: TraceStep, room: int) -> StepView:
    texts = {
        "Reasoning": step.reasoning,
        "Text": step.text,
        "Command": step.command,
        "Output": step.stdout,
        "Error output": step.stderr,
    }
    encoded = {name: text.encode(errors="replace") for name, text in texts.items() if text}
    excerpts = {name: excerpt([data], len(data), {}, room) for name, data in encoded.items()}
    gist = " ".join(printable((step.command or step.text or step.reasoning or "")[: 2 * _GIST_CHARS]).split())
    facts = [
        step.round is not None and f"round {step.round}",
        step.exit_code == 0 and "exit code 0",
        step.seconds and f"{step.seconds} s",
        step.cost and f"cost {step.cost}",
        step.truncated and "the source cut this output short",
    ]
    return StepView(
        step.kind,
        printable(step.tool or _STEP_TITLES[step.kind]),
        gist if len(gist) <= _GIST_CHARS else f"{gist[:_GIST_CHARS]}…",
        f"Exit code {step.exit_code}" if step.exit_code else "Failed" if step.ok is False else None,
        [printable(fact) for fact in facts if fact],
        [(name, shown.segments) for name, shown in excerpts.items()],
        not all(shown.is_whole for shown in excerpts.values()),
    )


def imported_steps(trace: Trace) -> list[tuple[str, list[StepView]]]:
    """List the attempter's steps and the auditor's, each group under its heading."""
    room = room_for_each(len(trace.steps) + len(trace.audit_steps))
    groups = {"The attempter’s steps": trace.steps, "The auditor’s steps": trace.audit_steps}
    return [(name, [_step_view(step, room) for step in steps]) for name, steps in groups.items() if steps]
