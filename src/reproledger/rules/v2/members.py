"""The files that a bundle gains under rules 2: a report in another form, and what lies beside a report."""

from __future__ import annotations

from reproledger.rules.v1.members import CORRECTABLE_FILES

BESIDE_REPORT = "figures/beside-report/"
"""Where they are in a bundle. The verifier of version 1 would take a name outside its three folders for a fault."""
NOTEBOOK_FILE = f"{BESIDE_REPORT}report.ipynb"
PDF_FILE = f"{BESIDE_REPORT}report.pdf"


def is_correctable(path: str, rules: int = 2) -> bool:
    """Tell whether a correction may add, replace or remove a file of a bundle."""
    return path in CORRECTABLE_FILES or (rules > 1 and path.startswith(BESIDE_REPORT))


def path_in_folder(path: str) -> str:
    """Give the place in an attempt's folder of a file of its bundle."""
    return path.removeprefix(BESIDE_REPORT)
