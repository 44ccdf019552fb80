"""The kinds of notice: those of edition 1, and one that accounts for a change to a paper's ids."""

from __future__ import annotations

from collections.abc import Mapping

from reproledger.rules.v1 import notices as v1

NOTICE_KINDS: Mapping[str, v1.NoticeRule] = {
    **v1.NOTICE_KINDS,
    # It concerns the paper, so it leaves the state of the attempt that carries it alone.
    "id_change": v1.NoticeRule(
        "Change of id",
        "A DOI or an arXiv id was dropped from the paper, or moved to it from another. No verdict changes.",
    ),
}
