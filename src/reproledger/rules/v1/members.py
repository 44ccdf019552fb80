"""The files of a bundle: their names, which of them its log vouches for, and how a report names its log."""

from __future__ import annotations

import re

from reproledger.rules.v1.events import refs_in
from reproledger.rules.v1.history import History

SUMS_FILE = "SHA256SUMS"
RECORD_FILE = "record.json"
LOG_FILE = "log.jsonl"
REPORT_FILE = "report.md"
AUDIT_FILE = "audit.yaml"
RUBRIC_FILE = "rubric.json"
REFERENCE_RUBRIC_FILE = "rubric.reference.json"
TRACE_FILE = "trace.json"
REDACTIONS_FILE = "REDACTED.json"
"""In a bundle with redactions only, and not in the list: the notices that account for missing members."""

CORRECTABLE_FILES = (REPORT_FILE, AUDIT_FILE, RUBRIC_FILE, REFERENCE_RUBRIC_FILE)
UNREDACTABLE_FILES = (SUMS_FILE, RECORD_FILE, LOG_FILE)


IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg")
_BUNDLED_FILES = (*CORRECTABLE_FILES, LOG_FILE, TRACE_FILE)
_BUNDLED_FOLDERS = ("artifact/", "evidence/", "figures/")


_FRONT_MATTER = re.compile(r"\A\ufeff?---[ \t]*\r?\n(.*?\n)??---[ \t]*(?:\r?\n|\Z)", re.DOTALL)
_HEAD_LINE = re.compile(r"""^log_head:[ \t]*["']?([0-9a-f]{64})["']?[ \t]*\r?$""", re.MULTILINE)


def evidence_path(sha256: str) -> str:
    """Give the path in a bundle of a piece of evidence."""
    return f"evidence/{sha256}"


def is_bundled(path: str) -> bool:
    """Tell whether a file of an attempt's folder goes into its bundle."""
    is_image = "/" not in path and path.lower().endswith(IMAGE_SUFFIXES)
    return path in _BUNDLED_FILES or path.startswith(_BUNDLED_FOLDERS) or is_image


def is_pinned_by_log(path: str) -> bool:
    """Tell whether `finish` records a file's digest: all of the artifact but its guides, which may still be written up."""
    return path.startswith("artifact/") and not path.lower().endswith(".md")


def pinned_digests(history: History) -> dict[str, str]:
    """Collect the digest that the log states for each piece of evidence kept here, and for the artifact."""
    refs = [ref for event in history.events for ref in refs_in(event) if "url" not in ref]
    artifact = history.finish.data.get("artifact", {}) if history.finish else {}
    return {evidence_path(ref["sha256"]): ref["sha256"] for ref in refs} | {
        f"artifact/{path}": digest for path, digest in artifact.items()
    }


def split_front_matter(markdown: str) -> tuple[str, str]:
    """Split Markdown into the text between its opening `---` lines, and the rest."""
    match = _FRONT_MATTER.match(markdown)
    return (match[1] or "", markdown[match.end() :]) if match else ("", markdown)


def named_log_head(report: str) -> str | None:
    """Find the `log_head` in a report's front matter."""
    heads = _HEAD_LINE.findall(split_front_matter(report)[0])
    return heads[0] if len(heads) == 1 else None
