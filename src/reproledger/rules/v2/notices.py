"""The kinds of notice in edition 2, and the digest by which a notice's text is logged and redacted."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from dataclasses import replace

from reproledger.rules.v1 import notices as v1
from reproledger.rules.v1.record import NoticeData


def text_digest(text: str) -> str:
    """Compute a notice's `text_sha256`."""
    return hashlib.sha256(text.encode()).hexdigest()


def redacts_a_text(notice: NoticeData) -> bool:
    """Tell whether a notice takes out the text of another notice, and not a file of the bundle."""
    return notice["kind"] == "redaction" and notice.get("file", "").startswith("notices/")


def _after_redaction(state: v1.NoticeState, notice: NoticeData) -> v1.NoticeState:
    return state if redacts_a_text(notice) else v1.NOTICE_KINDS["redaction"].effect(state, notice)


NOTICE_KINDS: Mapping[str, v1.NoticeRule] = {
    **v1.NOTICE_KINDS,
    "redaction": replace(
        v1.NOTICE_KINDS["redaction"],
        means="A file left every bundle, or a notice lost its text. The digest and the verdict stay.",
        effect=_after_redaction,
    ),
    # It concerns the paper, so it leaves the state of the attempt that carries it alone.
    "id_change": v1.NoticeRule(
        "Change of id",
        "A DOI or an arXiv id was dropped from the paper, or moved to it from another. No verdict changes.",
    ),
    # It stands in place of a result, so it makes no sense among the notices on one.
    "abandonment": v1.NoticeRule(
        "Abandonment",
        "A registered attempt was given up. Its plan and the reason stay public, and it has no verdict.",
        refusal=lambda state, notice: "only a released registration with no released result can be abandoned",
    ),
}
