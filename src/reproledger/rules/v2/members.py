"""The files that a bundle gains under rules 2: a report in another form, and what lies beside a report."""

from __future__ import annotations

from reproledger.rules.v1.members import CORRECTABLE_FILES, IMAGE_SUFFIXES

BESIDE_REPORT = "figures/beside-report/"
"""Where they are in a bundle. The verifier of version 1 would take a name outside its three folders for a fault."""
NOTEBOOK_FILE = f"{BESIDE_REPORT}report.ipynb"
PDF_FILE = f"{BESIDE_REPORT}report.pdf"


def is_correctable(path: str, rules: int) -> bool:
    """Tell whether a correction may replace or remove a file of a bundle. Under rules 2 it may add others too."""
    is_figure = path.startswith("figures/") or ("/" not in path and path.lower().endswith(IMAGE_SUFFIXES))
    return path in CORRECTABLE_FILES or (rules > 1 and is_figure)


def path_in_folder(path: str) -> str:
    """Give the place in an attempt's folder of a file of its bundle."""
    return path.removeprefix(BESIDE_REPORT)
