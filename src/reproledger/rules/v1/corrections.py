"""What a correction may change in a frozen record. A check and `headline` are not on the list."""

from __future__ import annotations

from collections.abc import Iterable
from typing import cast

from reproledger.errors import RuleError
from reproledger.rules.v1.record import ClaimData, CorrectionData, ResultData

CLAIM_CORRECTIONS = ("published", "unit", "where", "source", "quote", "text")
TYPED_RESULT_CORRECTIONS = ("observed", "baseline")


def apply_corrections(
    claims: list[ClaimData],
    typed_results: dict[str, ResultData] | None,
    corrections: Iterable[CorrectionData],
) -> tuple[list[ClaimData], dict[str, ResultData]]:
    """Return corrected copies of the claims and the typed results.

    Pass None for results that were read from evidence: those cannot be retyped.
    """
    new_claims = {claim["id"]: claim.copy() for claim in claims}
    new_results = {claim_id: result.copy() for claim_id, result in (typed_results or {}).items()}
    for correction in corrections:
        claim_id, field = correction["claim"], correction["field"]
        if field is None:
            continue
        if claim_id not in new_claims:
            raise RuleError(f"this attempt has no claim {claim_id!r}", "claim")
        if field in CLAIM_CORRECTIONS:
            target = cast("dict[str, str | None]", new_claims[claim_id])
        elif field in TYPED_RESULT_CORRECTIONS and field in new_results.get(claim_id, {}):
            target = cast("dict[str, str | None]", new_results[claim_id])
        else:
            raise RuleError(
                f"`{field}` cannot be corrected here; a correction changes a claim's "
                f"{', '.join(CLAIM_CORRECTIONS)}, or a value that was typed by hand. Supersede the attempt instead",
                "field",
            )
        if target[field] != correction["old"]:
            raise RuleError(f"`old` says {correction['old']!r}, but the record has {target[field]!r}", "old")
        target[field] = correction["new"]
    return list(new_claims.values()), new_results
