"""What holds under edition 2 after every step of a random history of attempts, corrections and notices."""

import random

from reproledger.formats.rows import attempt_verdict, paper_verdict
from tests.support.standings import AUDITS, EDITION_2, RESULTS, colour, weighed

CLAIMS = ("alpha", "beta", "gamma")
WORDS = [*RESULTS, "held", "held", "fair_miss"]
REJECTED = ("not_reproduced", "unverifiable", "disqualified")


def new_attempt(chance, attempts):
    attempt = {"id": f"attempt-{len(attempts)}", "rules": chance.choice([1, 2]), "notices": [], "earlier": []}
    attempt["kind"] = chance.choice(["reproduction", "reproduction", "replication"])
    if attempts and chance.random() < 0.3:
        attempt["supersedes"] = chance.choice(attempts)["id"]
    if chance.random() < 0.2:
        return attempt | {
            "verdict": chance.choice(["yes", "no", "mixed", "uninformative", None]),
            "audit": None,
        }
    named = chance.sample(CLAIMS, chance.randint(1, 3))
    return attempt | {
        "claims": {claim: chance.choice(WORDS) for claim in named},
        "lesser": [claim for claim in named if chance.random() < 0.25],
        "audit": chance.choice(list(AUDITS)) if chance.random() < 0.2 else None,
        "benchmark": chance.random() < 0.1,
    }


def step(chance, attempts):
    if not attempts or chance.random() < 0.45:
        return attempts.append(new_attempt(chance, attempts))
    attempt = chance.choice(attempts)
    if chance.random() < 0.35:
        return attempt["notices"].append("reinstatement" if len(attempt["notices"]) % 2 else "withdrawal")
    attempt["earlier"].append({key: attempt[key] for key in ("claims", "audit") if key in attempt})
    if "claims" in attempt and chance.random() < 0.6:
        attempt["claims"] = attempt["claims"] | {chance.choice(list(attempt["claims"])): chance.choice(WORDS)}
    else:
        attempt["audit"] = chance.choice(list(AUDITS))
    return None


def counting(attempts):
    """What counts today, worked out from the design and not by the rules' code."""
    superseded, pooled = {attempt.get("supersedes") for attempt in attempts}, []
    for attempt in attempts:
        headlines = {claim for claim in attempt.get("claims", {}) if claim not in attempt["lesser"]}
        succeeded = {attempt["claims"][claim] for claim in headlines} == {"held"} and attempt[
            "audit"
        ] != "partial"
        is_current = attempt["id"] not in superseded and len(attempt["notices"]) % 2 == 0
        if is_current and attempt["audit"] not in REJECTED and (succeeded or not attempt.get("benchmark")):
            pooled.append((attempt, headlines))
    headlines = {(attempt["kind"], claim) for attempt, own in pooled for claim in own}
    found = set()
    for attempt, _ in pooled:
        if attempt.get("verdict") in ("yes", "no", "mixed"):
            found.add((attempt["kind"], None, attempt["verdict"]))
        for claim, word in attempt.get("claims", {}).items():
            if word in ("held", "fair_miss") and (attempt["kind"], claim) in headlines:
                found.add((attempt["kind"], claim, word))
    return found


def published(pairs):
    standing = EDITION_2.standing(pairs, retracted=False)
    rows = [attempt_verdict(attempt, EDITION_2) for attempt in standing.attempts]
    return paper_verdict(standing, EDITION_2), rows, EDITION_2.badge_text(standing)


def test_every_step_of_a_random_history():
    colours, marks = set(), set()
    for seed in range(120):
        chance, attempts, ever, was_marked = random.Random(seed), [], set(), False
        for _ in range(7):
            step(chance, attempts)
            pairs, now = weighed(attempts), counting(attempts)
            standing, (row, rows, badge) = EDITION_2.standing(pairs, False), published(pairs)
            ever |= now
            is_marked = "finding set aside" in badge.message
            if colour(standing) in ("amber", "red", "purple"):
                assert any(word in ("fair_miss", "no", "mixed") for *_, word in now), attempts
            assert is_marked or not (was_marked or ever - now), attempts
            assert published(chance.sample(pairs, len(pairs))) == (row, rows, badge), attempts
            sentences = [item["text"] for one in (row, *rows) for item in one["qualifiers"]]
            assert not any(claim in text for claim in CLAIMS for text in (row["answer"], *sentences)), (
                attempts
            )
            was_marked = is_marked
            colours.add(colour(standing))
            marks.add(is_marked)
    assert (len(colours), len(marks)) == (6, 2)
