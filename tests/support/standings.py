"""Papers judged by edition 2, from attempts written as in the published vectors."""

from reproledger.rules.v2.judge import latest_of
from reproledger.rules.versions import RULES_2, ruleset_of
from tests.support.records import HELD, MISSED, audit, frozen_claim, notice, record

EDITION_2 = RULES_2.edition
COLOURS = {
    "1a7f4b": "green",
    "1f66b0": "blue",
    "946500": "amber",
    "b3401f": "red",
    "7048a8": "purple",
    "66707a": "grey",
}
RESULTS = {
    "held": HELD,
    "fair_miss": MISSED,
    "unfair_miss": MISSED,
    "deviation_held": HELD | {"deviation": "fewer seeds"},
    "deviation_missed": MISSED | {"deviation": "fewer seeds"},
    "untested": {"untested": "budget"},
    "blocked": {"blocked": "no data"},
    "unsupported": {"unsupported": "no output"},
}
AUDITS = {
    None: None,
    "reproduced": audit(9),
    "partial": audit(6),
    "not_reproduced": audit(3),
    "unverifiable": audit(9, False),
    "disqualified": audit(0),
}


def revision(attempt, name):
    """Judge one revision of an attempt."""
    results = {claim: RESULTS[word] for claim, word in attempt.get("claims", {}).items()}
    results |= {claim: {"verdict": words} for claim, words in attempt.get("claim_verdicts", {}).items()}
    claims = [
        frozen_claim(
            claim,
            text=f"Made-up result number {sum(claim.encode())}",
            headline=claim not in attempt.get("lesser", ()),
            where=None if attempt.get("claims", {}).get(claim) == "unfair_miss" else "Table 1",
        )
        for claim in results
    ]
    declared = {key: attempt[key] for key in ("kind", "supersedes", "rerun_of", "code") if key in attempt}
    if "verdict" in attempt or "claim_verdicts" in attempt:
        declared["source"] = {"name": "Made-up Register", "verdict": attempt.get("verdict")}
    options = {"benchmark": attempt.get("benchmark", False), "audit": AUDITS[attempt.get("audit")]}
    made = record(results, claims, name, rules=attempt.get("rules", 2), **options, **declared)
    return ruleset_of(made).judge(made)


def weighed(attempts):
    """`earlier` holds what each earlier revision had otherwise, oldest first."""
    pairs = []
    for number, attempt in enumerate(attempts):
        name = attempt.get("id", f"attempt-{number:02}")
        revisions = [revision(attempt | changes, name) for changes in (*attempt.get("earlier", ()), {})]
        pairs.append((latest_of(revisions), [notice(kind) for kind in attempt.get("notices", ())]))
    return pairs


def paper(*attempts, retracted=False):
    return EDITION_2.standing(weighed(attempts), retracted)


def colour(standing):
    return COLOURS[EDITION_2.badge_text(standing).colour]


def codes(standing):
    return {item["code"] for item in standing.qualifiers}
