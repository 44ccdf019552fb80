"""What a paper's page opens with in format 2, below the answer: what was and was not tested, and who did it."""

from collections.abc import Sequence
from typing import NamedTuple

from reproledger.formats.addresses import attempt_path
from reproledger.formats.brief_answers import answering_attempts
from reproledger.render.paper.attempts import Person, person
from reproledger.render.views import PaperView
from reproledger.rules.v1.claims import JudgedClaim
from reproledger.rules.v1.phrases import as_sentence, counted_noun
from reproledger.rules.v1.standing import AttemptStanding
from reproledger.rules.v2.answers import worth_telling
from reproledger.rules.v2.claims import assessment_of, cells_of
from reproledger.rules.v2.counts import excuses, grouped_claims, source_names
from reproledger.rules.v2.phrases import claim_name, listed, observed_words, result_against_published
from reproledger.rules.v2.qualifiers import distance
from reproledger.rules.v2.questions import ClaimResult, PooledClaim, Question
from reproledger.rules.v2.standing import PooledStanding

_MOST_NAMED = 4
_CODE = {
    "authors": "the authors’ code",
    "third_party": "someone else’s code",
    "reimplemented": "newly written code",
}
# For each group of claims: its heading, and the verdict or outcome whose colour it takes.
_HEADINGS = {
    "held": ("Held: the result passed its check", "held"),
    "in_part": ("Held in part: some cells of the table failed their check", "partially_reproduced"),
    "missed": ("Did not hold: the result failed its check", "missed"),
    "contested": ("Held in some attempts and not in others", "mixed"),
    "outnumbered": ("Undecided: more attempts differed than held", "untested"),
    "differed": ("Differed, but not in a fair test", "untested"),
    "within_noise": ("Differed, but by no more than noise", "undetermined"),
    "undetermined": ("Tested, but the test cannot tell", "undetermined"),
    "deviation": ("Tried only in a changed test, which does not count", "untested"),
    "blocked": ("Could not be run from the paper’s materials", "untested"),
    "unsupported": ("The run gave no value", "untested"),
    "untested": ("Not tested", "untested"),
}


class ClaimLine(NamedTuple):
    """One headline claim, and in few words how it fared."""

    text: str
    detail: str
    path: str
    """The place in the report that says more, from the site's root."""


class ClaimGroup(NamedTuple):
    """Headline claims that fared alike."""

    heading: str
    tone: str
    lines: list[ClaimLine]


class QuestionView(NamedTuple):
    """One question, as the top of a page shows it."""

    question: Question
    groups: list[ClaimGroup]
    by: list[Person]
    code: str
    """Whose code ran. It is empty if the attempts do not say."""
    sources: str
    paths: list[str]
    """The reports, oldest first."""


def _path(attempt: AttemptStanding) -> str:
    return attempt_path(attempt.record["paper"], attempt.id)


def _telling_result(group: str, claim: PooledClaim) -> ClaimResult:
    """The newest result that shows why the claim is in its group."""
    if decisive := claim.misses or (
        claim.holds if group == "held" else claim.differences or claim.undetermined
    ):
        return decisive[-1]
    return next((one for one in reversed(claim.results) if group in one.judged.result), claim.results[-1])


def _result_words(judged: JudgedClaim) -> str:
    if "judged" in judged.result:
        return f"in a judge’s opinion: {judged.result.get('reason')}"
    check, words = judged.checks.main, f"it gave {result_against_published(judged)}"
    if check and cells_of(judged):
        return f"{observed_words(judged)} (the check: {check.tolerance()})"
    if (assessment := assessment_of(judged)) and assessment.why:
        return f"{words}: {assessment.why}"
    is_far_hold = judged.verdict == "held" and distance(judged) > 1
    if check and check.band and (is_far_hold or judged.claim["published"] is None):
        return f"{words} (the check: {check.tolerance()})"
    return words


def _detail(group: str, claim: PooledClaim, result: ClaimResult) -> str:
    if not claim.tests and not claim.undetermined:
        reason = result.judged.result.get(group)
        return as_sentence(str(reason)) if reason else ""
    parts = [_result_words(result.judged)]
    if (tested := len(claim.tests) + len(claim.undetermined)) > 1:
        parts = [f"in one of them, {parts[0]}"]
        counts = {"held": claim.holds, "did not hold": claim.misses, "differed": claim.differences}
        counts["had no clear result"] = claim.undetermined
        tally = listed([f"{words} in {len(results)}" for words, results in counts.items() if results])
        parts.insert(0, f"of {tested} attempts, it {tally}")
    if group in ("differed", "outnumbered"):
        parts.append(
            f"that does not count against the paper because {listed([excuse.why for excuse in excuses(result)])}"
        )
    return " ".join(map(as_sentence, parts))


def _claim_groups(question: Question) -> list[ClaimGroup]:
    groups = []
    for group, claims in grouped_claims(question).items():
        lines = []
        for claim in claims:
            result = _telling_result(group, claim)
            text = claim.claim["text"] or as_sentence(claim_name(claim.claim)).removesuffix(".")
            lines.append(
                ClaimLine(
                    text, _detail(group, claim, result), f"{_path(result.attempt)}#claim-{result.judged.id}"
                )
            )
        groups.append(ClaimGroup(*_HEADINGS[group], lines))
    return groups


def _run_by(view: PaperView, attempts: Sequence[AttemptStanding]) -> list[Person]:
    """AI agents come first, so that a list that is cut short still names one."""
    names = {(one.record["paper"], one.id) for one in attempts}
    actors = {
        (actor.id, actor.kind): (actor, attempt.register is None)
        for paper in (view.paper, *view.paper.group)
        for attempt in paper.attempts
        if (paper.id, attempt.id) in names
        for actor in attempt.source.by
    }
    return [
        person(actor, view.site.config, has_page)
        for actor, has_page in sorted(actors.values(), key=lambda pair: pair[0].kind != "agent")
    ]


def name_with_role(who: Person) -> str:
    """Name a person, group or agent in plain text, so that an AI agent is never taken for a person."""
    return f"{who.name} ({who.role})" if who.role else who.name


def run_by_words(view: PaperView) -> str:
    """Say who ran the attempts that give a paper's answer. It is empty if nobody is named."""
    standing = view.paper.standing
    # A format 1 answer also mentions attempts that it overrules. Their authors did not give it.
    is_pooled = isinstance(standing, PooledStanding)
    people = _run_by(view, answering_attempts(standing) if is_pooled else list(standing.deciding))
    names = [name_with_role(one) for one in people[:_MOST_NAMED]]
    return listed([*names, *([counted_noun(rest, "other")] if (rest := len(people) - len(names)) else [])])


def question_views(view: PaperView) -> list[QuestionView] | None:
    """Prepare each question that a paper's answer speaks of. None in format 1."""
    if not isinstance(standing := view.paper.standing, PooledStanding):
        return None
    views = []
    for question in (*standing.questions, *worth_telling(standing)):
        codes = {attempt.record["declared"]["code"] for attempt in question.attempts}
        code = listed([words for name, words in _CODE.items() if name in codes])
        paths = [_path(attempt) for attempt in question.attempts]
        views.append(
            QuestionView(
                question,
                _claim_groups(question),
                _run_by(view, question.attempts),
                code,
                source_names(question),
                paths,
            )
        )
    return views
