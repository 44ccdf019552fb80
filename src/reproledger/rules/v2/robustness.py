"""The robustness line: how a paper's claims fared when the analysis was varied. It never changes an outcome."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from reproledger.rules.v1.claims import JudgedRecord
from reproledger.rules.v1.phrases import counted_noun
from reproledger.rules.v2.claims import variations_of
from reproledger.rules.v2.imported import ROBUSTNESS_WORDS, plain_words, verdicts_in
from reproledger.rules.v2.judge import is_pooled
from reproledger.rules.v2.phrases import listed

_WORST_FIRST = ("missed", "undetermined", "unsupported", "held")


@dataclass(frozen=True)
class Robustness:
    """What the variations of some attempts add up to."""

    held: int
    missed: int
    undetermined: int
    """With those for which a run gave no value."""
    reported: tuple[tuple[str, str], ...]
    """What registers say of it, each with the register's name."""

    @property
    def line(self) -> str:
        """The same in words: `held in 7 of 9 variations`."""
        parts, total = [], self.held + self.missed + self.undetermined
        if total:
            unclear = f", with {self.undetermined} unclear" if self.undetermined else ""
            parts.append(
                f"held in {self.held} of {counted_noun(total, 'variation')} of the analysis{unclear}"
            )
        for words in dict.fromkeys(words for words, _ in self.reported):
            parts.append(
                f"{words}, according to {listed([name for said, name in self.reported if said == words])}"
            )
        return "; ".join(parts)


def robustness_of(attempts: Iterable[JudgedRecord]) -> Robustness | None:
    """Add up the attempts that count. A variation that several of them ran counts once, by its worst verdict."""
    verdicts: dict[tuple[str, str, str], set[str]] = {}
    reported = set()
    for attempt in filter(is_pooled, attempts):
        declared = attempt.record["declared"]
        for judged in attempt.claims.values():
            for data, variation in variations_of(judged):
                if variation.verdict in _WORST_FIRST and "deviation" not in judged.result:
                    verdicts.setdefault((declared["kind"], judged.id, data["label"]), set()).add(
                        variation.verdict
                    )
        for verdict in verdicts_in(attempt.record):
            words = ROBUSTNESS_WORDS.get(plain_words(verdict["words"]).partition(", ")[2])
            if words and declared["source"]:
                reported.add((words, declared["source"]["name"]))
    if not verdicts and not reported:
        return None
    worst = Counter(min(said, key=_WORST_FIRST.index) for said in verdicts.values())
    unclear = worst["undetermined"] + worst["unsupported"]
    return Robustness(worst["held"], worst["missed"], unclear, tuple(sorted(reported)))
