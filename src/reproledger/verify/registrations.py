"""A site's registrations: that each plan is there as it was released, and that none has left the board without a trace."""

from __future__ import annotations

from collections.abc import Iterator

from reproledger.canonical import sha256_hex
from reproledger.errors import IntegrityError
from reproledger.formats.addresses import BOARD_PATH, registered_plan_path, registration_path
from reproledger.formats.board import BoardFile, registration_answer
from reproledger.formats.log_state import LogState
from reproledger.limits import MAX_JSON_BYTES
from reproledger.verify.faults import json_in, require_shape
from reproledger.verify.fetching import SiteFiles, fetch_bytes
from reproledger.verify.manifest import ManifestFile, listed_bytes
from reproledger.verify.prose import check_page


def _check_board(files: SiteFiles, listed: ManifestFile, log: LogState) -> None:
    board: BoardFile = require_shape(json_in(listed_bytes(files, listed), BOARD_PATH), BoardFile, BOARD_PATH)
    shown = {
        f"{paper['id']}/{one['attempt']}"
        for paper in board["papers"]
        for one in paper["registrations"]
        if paper["state"] == "under_way"
    }
    due = {name for name, one in log.registrations.items() if one.state == "under_way"}
    if due - shown:
        raise IntegrityError(
            f"{BOARD_PATH}: it leaves out {min(due - shown)}, which was registered and has no result"
        )
    if shown - due:
        raise IntegrityError(
            f"{BOARD_PATH}: the release log has no open registration of {min(shown - due):.200}"
        )


def check_registrations(
    files: SiteFiles, board: ManifestFile | None, log: LogState, is_log_known: bool
) -> Iterator[tuple[str, bool]]:
    """Check each plan, its page and the board. Yields each file for readers, and whether it could be compared."""
    for name, registration in log.registrations.items():
        path, page = registered_plan_path(registration.entry), f"{registration_path(name)}index.html"
        if sha256_hex(fetch_bytes(files, path, MAX_JSON_BYTES)) != registration.leaf["sha256"]:
            raise IntegrityError(f"{path}: this is not the plan that was registered for {name}")
        if is_log_known:
            # A theme may word it otherwise, but cannot leave it out.
            fetch_bytes(files, page, MAX_JSON_BYTES)
            yield page, check_page(files, page, registration_answer(registration))
    if is_log_known and board:
        _check_board(files, board, log)
    elif is_log_known and log.registrations:
        yield BOARD_PATH, False
