"""The words and the colour of a paper's badge. It is drawn as in edition 1."""

from __future__ import annotations

from reproledger.rules.v1.badge import BadgeText
from reproledger.rules.v1.record import Outcome
from reproledger.rules.v2.answers import (
    WHICH_DATA,
    in_the_answer,
    sets_aside_a_failure,
    where_outranked,
    worth_telling,
)
from reproledger.rules.v2.counts import question_label, short_counts, source_names, verdict_counts
from reproledger.rules.v2.qualifiers import QUALIFIERS
from reproledger.rules.v2.questions import Question
from reproledger.rules.v2.standing import PooledStanding

# Each has a contrast of at least 4.5 to 1 with white text.
_AMBER, _GREY = "946500", "66707a"
_COLOURS: dict[Outcome, str] = {
    "reproduced": "1a7f4b",
    "held_so_far": "1f66b0",
    "partially_reproduced": _AMBER,
    "missed_so_far": _AMBER,
    "could_not_reproduce": "b3401f",
    "mixed": "7048a8",
}

NO_REPORT_BADGE = BadgeText("reproduction", "no report under this id", _GREY)
"""For an id that was dropped from a paper, and that no other has taken."""


def tone(standing: PooledStanding) -> Outcome:
    """Give the outcome whose colour the paper takes. Good news never hides the other question's bad news, or an error found."""
    is_good = standing.outcome in ("reproduced", "held_so_far")
    is_doubted = any(question.is_adverse for question in standing.questions[1:])
    is_doubted |= any(item["code"] == "error_found" for item in standing.qualifiers)
    return "partially_reproduced" if is_good and is_doubted else standing.outcome


def _question_words(question: Question, is_first: bool = True) -> str:
    label = question_label(question).lower()
    if question.basis == "imported":
        counts = verdict_counts(question) if question.is_finding else label
        opening = f"{label}: " if question.outcome == "mixed" else ""
        return f"{opening}{counts} (imported from {source_names(question)})"
    if not question.is_counted:
        return f"{label}: the attempt does not count"
    opening, counts = "so far" if question.outcome.endswith("_so_far") else label, short_counts(question)
    return f"{opening}: {counts}" if is_first else f"{label} ({counts})"


def badge_text(standing: PooledStanding) -> BadgeText:
    """Put on a badge both questions, every mark, and the weightiest other qualifier of the answer."""
    questions = standing.questions
    parts = [_question_words(questions[0]) if questions else "report withdrawn"]
    qualifiers = [QUALIFIERS[code] for code in in_the_answer(standing.qualifiers, questions)]
    parts += [
        f"{question.kind} {WHICH_DATA[question.kind]}: {_question_words(question, is_first=False)}"
        for question in questions[1:]
    ]
    for question in worth_telling(standing):
        parts.append(f"{where_outranked(question)}: {_question_words(question, is_first=False)}")
    parts += [standing.robustness.line] if standing.robustness else []
    sharper = {"finding_set_aside": "negative finding set aside"} if sets_aside_a_failure(standing) else {}
    parts += [sharper.get(qualifier.code, qualifier.label) for qualifier in qualifiers if qualifier.is_mark]
    parts += [qualifier.label for qualifier in qualifiers if not qualifier.is_mark][:1]
    label = questions[0].kind if questions else "reproduction"
    return BadgeText(label, "; ".join(parts), _COLOURS.get(tone(standing), _GREY))
