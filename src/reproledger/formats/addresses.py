"""The addresses that a verifier must know, relative to a site's root. Once released, they never change."""

from __future__ import annotations

import re

from reproledger.canonical import sha256_hex
from reproledger.limits import MAX_ID_CHARS
from reproledger.rules.v1.record import Basis

MANIFEST_PATH = "release.json"
BOARD_PATH = "wanted.json"

_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com[0-9]|lpt[0-9])(\..*)?", re.IGNORECASE)


def is_device_name(name: str) -> bool:
    """Tell whether Windows reserves a file name, such as `con` or `nul.txt`."""
    return bool(_WINDOWS_DEVICE.fullmatch(name))


def safe_path(key: str) -> str:
    """Turn any id into one path segment that is safe on every file system and in a URL.

    Lower case; `/` becomes `_`; any byte outside `a-z 0-9 . -` becomes `~` and two hex digits, as does a
    first or last character that some system would mistreat. A long result is cut and ends in a digest.
    """

    def escaped(text: str) -> str:
        return "".join(f"~{byte:02x}" for byte in text.encode())

    key = key.lower()
    path = re.sub(r"[^a-z0-9./-]+|\A[./-]|\.\Z", lambda match: escaped(match[0]), key).replace("/", "_")
    if is_device_name(path):
        path = escaped(path[0]) + path[1:]
    if path.endswith(".html"):
        path = f"{path[:-5]}{escaped('.')}html"
    if len(path) > MAX_ID_CHARS:
        path = f"{path[: MAX_ID_CHARS - 18]}~~{sha256_hex(key.encode())[:16]}"
    return path


def paper_path(paper: str) -> str:
    """Give the address of a paper's page."""
    return f"papers/{paper}/"


def paper_json_path(paper: str) -> str:
    """Give the address of all that is known of one paper."""
    return f"{paper_path(paper)}index.json"


def brief_json_path(paper: str) -> str:
    """Give the address of the answer alone, which only a paper with a large `index.json` has."""
    return f"{paper_path(paper)}index.brief.json"


def attempt_path(paper: str, attempt: str) -> str:
    """Give the address of an attempt's page."""
    return f"papers/{paper}/{attempt}/"


def badge_path(paper: str, extension: str) -> str:
    """Give the address of a paper's badge, as `svg` or `json`."""
    return f"badge/{paper}.{extension}"


def _revision_name(paper: str, attempt: str, revision: int) -> str:
    return f"{paper}/{attempt}" if revision == 1 else f"{paper}/{attempt}.r{revision}"


def archive_path(paper: str, attempt: str, revision: int, basis: Basis) -> str:
    """Give the address of a revision's zip. An imported attempt's has no evidence, and is not called a bundle."""
    return f"{'bundles' if basis == 'computed' else 'records'}/{_revision_name(paper, attempt, revision)}.zip"


def proof_path(paper: str, attempt: str, revision: int) -> str:
    """Give the address of the proof that a revision is in the release log."""
    return f"log/proofs/{_revision_name(paper, attempt, revision)}.tlog-proof"


def lookup_path(key: str) -> str:
    """Give the address of the one file in which a normalised id can be listed."""
    return f"lookup/{sha256_hex(key.encode())[:2]}.json"


def id_answer_path(key: str) -> str:
    """Give the address of the answer for a normalised id, which takes no hash to find."""
    return f"id/{safe_path(key)}.json"


def registration_path(name: str) -> str:
    """Give the address of a registration's page, by its `<paper>/<attempt>`."""
    return f"log/registered/{name}/"


def registered_plan_path(entry: int) -> str:
    """Give the address of the plan that an entry of the release log registers."""
    return f"log/registrations/{entry}.json"


def person_path(actor: str) -> str:
    """Give the address of a contributor's page. Ids that differ only by case share one."""
    return f"people/{actor.lower()}/"
