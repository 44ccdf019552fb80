"""What a schema cannot see: checks that make no sense, and results or rules that fit no claim."""

import re
from collections.abc import Iterator, Sequence

from reproledger.errors import RuleError
from reproledger.folder.document import Document
from reproledger.folder.yaml_text import Place
from reproledger.formats.paper_ids import lookup_key, parse_arxiv
from reproledger.model.attempt import Attempt
from reproledger.model.paper import Paper
from reproledger.model.problems import Problem, did_you_mean
from reproledger.rules.v1.checks import Published
from reproledger.rules.v1.numbers import parse_number
from reproledger.rules.v1.record import ClaimData
from reproledger.rules.v1.ruleset import Ruleset

_NUMBER_IN_PROSE = re.compile(r"[0-9]*\.?[0-9]+")


def _quote_lacks_number(claim: ClaimData, published: Published) -> bool:
    digits = _NUMBER_IN_PROSE.search((claim["published"] or "").replace(",", ""))
    if not claim["quote"] or not digits or published.number is None:
        return False
    quoted = _NUMBER_IN_PROSE.findall(f"{claim['quote']} {claim['quote'].replace(',', '')}")
    return parse_number(digits[0]).value not in {parse_number(text[:100]).value for text in quoted}


def _claim_problems(
    paper: Document[Paper], index: int, claim: ClaimData, rules: Ruleset
) -> Iterator[Problem]:
    at: Place = ("claims", index)
    checks = rules.checks_of(claim)
    stricter = [((*at, "stricter", number), check) for number, check in enumerate(checks.stricter)]
    for place, check in [((*at, "check"), checks.main), *stricter]:
        try:
            band = check.band if check else None
            published = checks.published.number
        except RuleError as error:
            where = (
                (*at, error.field)
                if error.field in ("published", "unit")
                else (*place, error.field or "kind")
            )
            yield paper.problem(where, "bad-check", f"claim {claim['id']!r}: {error}")
            return
        if band and published and not band.holds(published.value):
            message = f"claim {claim['id']!r}: the published value would itself miss this check"
            yield paper.problem(
                place, "check-excludes-published", message, "Look at its bounds again.", "warning"
            )
    kinds = {check.reads for check in checks.all}
    if claim["stricter"] and (claim["check"] is None or len(kinds) > 1):
        message = f"claim {claim['id']!r}: `stricter` needs a `check` that reads the same kind of result"
        yield paper.problem((*at, "stricter"), "bad-check", message)
    elif _quote_lacks_number(claim, checks.published):
        message = f"claim {claim['id']!r}: the quote does not hold the published value, {claim['published']}"
        yield paper.problem(
            (*at, "quote"), "quote-lacks-number", message, "Check both against the paper.", "warning"
        )


def paper_problems(
    paper_id: str, paper: Document[Paper], claims: Sequence[ClaimData], rules: Ruleset
) -> Iterator[Problem]:
    """Find the claims that repeat an id or whose checks make no sense, and a file name that contradicts `arxiv`."""
    seen = set()
    for index, claim in enumerate(claims):
        if claim["id"].lower() in seen:
            yield paper.problem(
                ("claims", index, "id"), "id-collision", f"a second claim has the id {claim['id']!r}"
            )
        seen.add(claim["id"].lower())
        yield from _claim_problems(paper, index, claim, rules)
    if paper.value.arxiv and lookup_key(paper_id) != paper.value.arxiv:
        try:
            message = (
                f"the file is named for arXiv {parse_arxiv(paper_id)}, but `arxiv` says {paper.value.arxiv}"
            )
        except ValueError:
            return
        yield paper.problem(("arxiv",), "bad-id", message, "One of the two has a typo.", "warning")


def attempt_problems(attempt: Document[Attempt], has_log: bool) -> Iterator[Problem]:
    """Find the problems of `attempt.yaml` on its own."""
    value = attempt.value
    examples = {"date": "2026-03-09", "by": "[{id: ada, name: Ada Example}]", "code": "authors"}
    for key, example in examples.items() if value.source is None else ():
        if not getattr(value, key):
            yield attempt.problem(
                (), "missing-key", f"`{key}` is missing", f"Add it, as in `{key}: {example}`."
            )
    if value.results and (has_log or value.steps or value.read):
        message = "with a plan or a log, nobody types a result"
        yield attempt.problem(
            ("results",), "typed-and-logged", message, "Remove `results`, or the plan and the log."
        )
    if value.source and (has_log or value.steps):
        yield attempt.problem(("source",), "typed-and-logged", "an imported attempt has no plan and no log")


def _unknown_claim(
    attempt: Document[Attempt], key: str, claim_id: str, claims: Sequence[ClaimData]
) -> Problem:
    remedy = did_you_mean(claim_id, [claim["id"] for claim in claims]) or "Add the claim to the paper's file."
    return attempt.problem((key, claim_id), "unknown-claim", f"the paper has no claim {claim_id!r}", remedy)


def result_problems(
    attempt: Document[Attempt], claims: Sequence[ClaimData], rules: Ruleset
) -> Iterator[Problem]:
    """Find the typed results that name no claim, or that its check cannot compare."""
    by_id, declared = {claim["id"]: claim for claim in claims}, attempt.value.declared()
    for claim_id, result in attempt.value.results.items():
        if claim_id not in by_id:
            yield _unknown_claim(attempt, "results", claim_id, claims)
            continue
        try:
            rules.judge_claim(by_id[claim_id], result.frozen(), declared)
        except RuleError as error:
            yield attempt.problem(
                ("results", claim_id, error.field or ""), "bad-result", f"{claim_id}: {error}"
            )


def plan_problems(
    attempt: Document[Attempt], claims: Sequence[ClaimData], rules: Ruleset
) -> Iterator[Problem]:
    """Find the reading rules that could never yield a verdict. They are cheapest to find before the seal."""
    by_id, steps = {claim["id"]: claim for claim in claims}, attempt.value.steps
    for claim_id, rule in attempt.value.read.items():
        if claim_id not in by_id:
            yield _unknown_claim(attempt, "read", claim_id, claims)
            continue
        at, checks = ("read", claim_id), rules.checks_of(by_id[claim_id])
        if rule.step not in steps:
            yield attempt.problem(
                (*at, "step"), "bad-plan", f"there is no step {rule.step!r}", did_you_mean(rule.step, steps)
            )
        elif checks.main is None or checks.main.reads == "opinion":
            yield attempt.problem(
                at, "bad-plan", f"claim {claim_id!r} has no check that a value could be read for"
            )
        elif any(check.needs_baseline for check in checks.all) and rule.baseline is None:
            yield attempt.problem(at, "bad-plan", f"the check of {claim_id!r} needs a `baseline` rule")
        elif checks.main.reads == "text" and len(steps[rule.step].seeds) > 1:
            yield attempt.problem(
                at, "bad-plan", f"{claim_id!r} is a text, which cannot be averaged over seeds"
            )
