"""Which of a row's qualifiers a page or a list shows, and in how many words."""

from collections import Counter
from collections.abc import Sequence

from reproledger.formats.rows import AttemptSummary, PaperRow, PaperVerdict, QualifierRow, first_of_each_code
from reproledger.rules.versions import Labels

_NOTICE_CODES = (
    "paper_retracted",
    "disputed",
    "finding_set_aside",
    "corrected",
    "evidence_redacted",
    "author_replied",
    "id_changed",
    "open_claim_dropped",
    "records_merged",
)


def said_once(qualifiers: Sequence[QualifierRow], labels: Labels) -> list[QualifierRow]:
    """Join the ranked qualifiers of each code into one. Each claim's own sentence stands beside that claim."""
    if not qualifiers or "rank" not in qualifiers[0]:
        return list(qualifiers)
    counts = Counter(item["code"] for item in qualifiers)
    joined: list[QualifierRow] = []
    for item in first_of_each_code(qualifiers):
        if (count := counts[item["code"]]) > 1:
            means = labels.QUALIFIER_TERMS[item["code"]].means
            joined.append({**item, "claim": None, "text": f"{means.removesuffix('.')} ({count} times)."})
        else:
            joined.append(item)
    return joined


def shown_qualifiers(entry: PaperVerdict | AttemptSummary, labels: Labels) -> list[str]:
    """Choose the labels that a table shows beside an outcome: the weightiest qualifier, and those of notices.

    Where qualifiers are ranked, one that is not in the answer is too slight to stand there alone.
    """
    qualifiers = entry["qualifiers"]
    weightiest = [item["code"] for item in qualifiers if item.get("rank", "answer") == "answer"][:1]
    shown = dict.fromkeys(
        [*weightiest, *(item["code"] for item in qualifiers if item["code"] in _NOTICE_CODES)]
    )
    return [labels.QUALIFIER_TERMS[code].label for code in shown]


def listed_qualifiers(entry: PaperRow, labels: Labels) -> list[str]:
    """Choose the labels that a list shows under a paper's answer."""
    terms = labels.QUALIFIER_TERMS
    if "questions" in entry:  # The answer says the rest, and these come from every attempt.
        return [
            terms[item["code"]].label
            for item in first_of_each_code(entry["qualifiers"])
            if item["code"] in _NOTICE_CODES
        ]
    shown = shown_qualifiers(entry, labels)
    # A notice on an attempt that does not decide the outcome is named too, as being about that attempt.
    whose = (
        ""
        if len(entry["attempts"]) == 1
        else "another attempt: "
        if entry["lead_attempt"]
        else "an attempt: "
    )
    for attempt in entry["attempts"]:
        if attempt["id"] != entry["lead_attempt"]:
            its = [
                terms[item["code"]].label for item in attempt["qualifiers"] if item["code"] in _NOTICE_CODES
            ]
            shown += [whose + label for label in its if label not in shown]
    return list(dict.fromkeys(shown))
