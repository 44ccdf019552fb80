"""A register's verdicts: which of them a record gives, and what several add up to."""

from __future__ import annotations

from collections.abc import Iterable
from typing import cast

from reproledger.errors import RuleError
from reproledger.rules.v1.imported import SOURCE_VERDICTS, imported_outcome
from reproledger.rules.v1.record import Inputs, Outcome
from reproledger.rules.v2.record import Record2, SourceVerdict

YES, PARTLY, NO = "reproduced", "partially_reproduced", "could_not_reproduce"
ANY_YES = (YES, "held_so_far")
"""The second is a yes to which an audit gave only partial credit."""

# FLoRA words a reproduction as `<computation>, <robustness>`. Only the first part decides.
_COMPUTATION_WORDS: dict[str, Outcome] = {
    "computationally reproducible": "reproduced",
    "computationally successful": "reproduced",
    "computational issues": "inconclusive",
    "technical failure": "could_not_run",
    "not checked": "no_verdict",
    "computation not checked": "no_verdict",
}
ROBUSTNESS_WORDS = {
    "robust": "robust to other analyses",
    "robustness challenges": "not robust to every other analysis",
    "not checked": None,
    "robustness not checked": None,
}
"""What may follow the comma, with what it adds to the robustness line."""
_NEWER_WORDS: dict[str, Outcome] = {
    "cannot be determined": "no_verdict",
    "descriptive": "no_verdict",
    **_COMPUTATION_WORDS,
    **{
        f"{computation}, {robustness}": outcome
        for computation, outcome in _COMPUTATION_WORDS.items()
        for robustness in ROBUSTNESS_WORDS
    },
}


def plain_words(verdict: str) -> str:
    """Reduce a register's verdict to its one spelling."""
    return " ".join(verdict.lower().replace("_", " ").split())


def source_outcome(verdict: str) -> Outcome:
    """Look up the outcome for a register's words. What they say of robustness goes into that line instead."""
    return _NEWER_WORDS.get(plain_words(verdict)) or imported_outcome(verdict)


def needs_rules_2(verdict: str | None) -> bool:
    """Tell whether these rules know a register's words, and rules 1 does not."""
    words = plain_words(verdict or "")
    return words in _NEWER_WORDS and not any(words in known for known in SOURCE_VERDICTS.values())


def source_verdicts_2() -> dict[Outcome, tuple[str, ...]]:
    """List the words that give each outcome, without the robustness part that may follow some."""
    known = [words for spellings in SOURCE_VERDICTS.values() for words in spellings] + list(_NEWER_WORDS)
    return {
        outcome: tuple(words for words in known if ", " not in words and source_outcome(words) == outcome)
        for outcome in SOURCE_VERDICTS
    }


def verdicts_in(inputs: Inputs) -> list[SourceVerdict]:
    """List the verdicts that decide an imported attempt: those on its claims or, failing any, the one on the paper."""
    if inputs["rules"] == 1:
        source = inputs["declared"]["source"]
        words = source["verdict"] if source else None
        return [{"claim": None, "words": words, "outcome": imported_outcome(words)}] if words else []
    verdicts = cast(Record2, inputs).get("source_verdicts", [])
    on_claims = [verdict for verdict in verdicts if verdict["claim"]]
    if not on_claims:
        return verdicts
    if any(verdict["claim"] is None and verdict["outcome"] != "no_verdict" for verdict in verdicts):
        return on_claims
    # With no verdict on the whole paper, a headline claim without one is still open.
    headlines = {claim["id"] for claim in inputs["claims"] if claim["headline"]}
    for claim in sorted(headlines - {verdict["claim"] for verdict in on_claims}):
        on_claims.append({"claim": claim, "words": "", "outcome": "no_verdict"})
    return on_claims


def combined_outcome(verdicts: Iterable[SourceVerdict]) -> Outcome:
    """Add up verdicts that do not contradict each other."""
    by_claim: dict[str | None, set[Outcome]] = {}
    for verdict in verdicts:
        by_claim.setdefault(verdict["claim"], set()).add(verdict["outcome"])
    outcomes = {outcome for said in by_claim.values() for outcome in said}
    has_yes = not outcomes.isdisjoint(ANY_YES)
    if PARTLY in outcomes or (has_yes and NO in outcomes):
        return PARTLY
    if NO in outcomes:
        failed = [claim for claim, said in by_claim.items() if NO in said]
        return NO if None in failed or 2 * len(failed) >= len(by_claim) else "missed_so_far"
    if has_yes:
        # A yes on the whole paper covers every claim. Otherwise a claim without one is still open.
        is_whole = YES in by_claim.get(None, ()) or all(YES in said for said in by_claim.values())
        return YES if is_whole else "held_so_far"
    outcomes.discard("no_verdict")
    return "inconclusive" if len(outcomes) > 1 else next(iter(outcomes), "no_verdict")


def require_sound_verdicts(record: Record2) -> None:
    """Raise RuleError unless a record's verdicts fit its source, its claims and each other."""
    source, verdicts = record["declared"]["source"], record.get("source_verdicts", [])
    subjects = [verdict["claim"] for verdict in verdicts]
    on_paper = next((verdict for verdict in verdicts if verdict["claim"] is None), None)
    if source is None and verdicts:
        raise RuleError("only an imported attempt has a `verdict`; any other is computed from its results")
    if len(set(subjects)) < len(subjects) or not set(subjects) <= {None, *record["results"]}:
        raise RuleError("a source gives one verdict on the paper, and one on each of its results")
    if source and source["verdict"] != (on_paper and on_paper["words"]):
        raise RuleError("the source's verdict on the paper is not the one that was frozen")
    for verdict in verdicts:
        words, outcome = plain_words(verdict["words"]), verdict["outcome"]
        # The table of words may grow outside the rules, but a plain yes or no can never be read otherwise.
        plain = [code for code in (YES, NO) if words in SOURCE_VERDICTS[code]]
        if outcome not in (plain or SOURCE_VERDICTS):
            raise RuleError(f"the verdict {verdict['words']!r} cannot give the outcome {outcome}")
    deciding = verdicts_in(record)
    allowed = {combined_outcome(deciding), "no_verdict", *(verdict["outcome"] for verdict in deciding)}
    if on_paper and on_paper["outcome"] not in allowed:
        raise RuleError(
            f"the source's verdict, {on_paper['words']!r}, contradicts its verdicts on the claims; "
            "keep it in `wording` instead"
        )
