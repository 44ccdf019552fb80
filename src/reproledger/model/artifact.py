"""An attempt's `artifact/`: its four components, their scaffolds, and the guide's table of ambiguities."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from reproledger.canonical import sha256_hex
from reproledger.formats.bundle import Member
from reproledger.limits import MAX_MARKDOWN_BYTES
from reproledger.model.fields import printable

ComponentName = Literal["code", "environment", "launchers", "guide"]

COMPONENT_LABELS: dict[ComponentName, str] = {
    "code": "Code",
    "environment": "Environment",
    "launchers": "Launchers",
    "guide": "Guide",
}
GUIDE_FILE = "reproduction_guideline.md"

# A scaffold is recognised by its bytes, also in released bundles: these texts can never be reworded.
SCAFFOLDS = {
    "src/README.md": "Put the code here: the authors' own, repaired where needed, with its licence.\n",
    "setup.sh": """\
#!/bin/sh
# Prepare the work folder: install pinned packages, fetch data. Only this command and exploring have the network.
# A .venv made here comes first on the PATH of every later command.
set -eu
# python3 -m venv .venv
# .venv/bin/pip install -r requirements.txt
""",
    "experiments/README.md": "Put one launcher here for each step of the plan. It prints or writes the values to read.\n",
    GUIDE_FILE: """\
# Reproduction guide

Say how to run this artifact, and why each choice was made.

## Ambiguities

One row for each place where the paper leaves something open, or differs from its code.

| id | type | location | gap | resolution | sensitivity | claims |
|---|---|---|---|---|---|---|

## Changes to the authors' code

Keep apart fixes that make it run, fixes that change its results, and conveniences.
""",
}
_SCAFFOLD_DIGESTS = frozenset(sha256_hex(text.encode()) for text in ("", *SCAFFOLDS.values()))

_PREFIX = "artifact/"
_PATTERNS: dict[ComponentName, str] = {
    "guide": r"(reproduction_guideline|guide|readme|change_?log)\.md",
    "environment": r"setup/.+|setup\.(sh|r)|install\.(sh|r)|dockerfile|containerfile|pyproject\.toml"
    r"|(requirements|constraints)[^/]*\.(txt|in)|environment\.ya?ml|[^/]+\.(lock|nix)|(project|manifest)\.toml",
    "launchers": r"experiments/.+|makefile|(run|launch)[^/]*",
    "code": r"(?!(.*/)?(licen[cs]e|copying|notice|\.git)[^/]*$|.*\.md$).+",
}


@dataclass(frozen=True, slots=True)
class Component:
    """One of an artifact's four components."""

    name: ComponentName
    label: str
    files: tuple[str, ...]
    """Paths in the bundle. With none, the component is absent."""


@dataclass(frozen=True, slots=True)
class AmbiguityTable:
    """The guide's table of ambiguities. Each cell is inline Markdown, and each row is as long as the header."""

    file: str
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


def is_scaffold(sha256: str) -> bool:
    """Say whether a file is empty, or still as `attempt start` wrote it."""
    return sha256 in _SCAFFOLD_DIGESTS


def _component_of(path: str) -> ComponentName | None:
    return next((name for name, pattern in _PATTERNS.items() if re.fullmatch(pattern, path.lower())), None)


def artifact_components(members: Mapping[str, Member]) -> list[Component]:
    """Sort a revision's artifact files into the four components, leaving out scaffolds."""
    files: dict[ComponentName, list[str]] = {name: [] for name in COMPONENT_LABELS}
    for path in sorted(path for path in members if path.startswith(_PREFIX)):
        if not is_scaffold(members[path].sha256) and (name := _component_of(path.removeprefix(_PREFIX))):
            files[name].append(path)
    return [Component(name, label, tuple(files[name])) for name, label in COMPONENT_LABELS.items()]


def _tables(markdown: str) -> Iterator[tuple[str, list[tuple[str, ...]]]]:
    """Yield the rows of each table, header first, with the heading that it stands under."""
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode

    heading, lines = "", re.split(r"\r\n?|\n", markdown)
    for node in SyntaxTreeNode(MarkdownIt("js-default").disable("inline").parse(markdown)).walk():
        if node.type == "heading":
            heading = node.children[0].content
        elif node.type == "table":
            rows = []
            for row in (row for part in node.children for row in part.children):
                if row.map and "|" not in lines[row.map[0]]:
                    break  # To Markdown, a sentence right under a table is one more row.
                rows.append(tuple(cell.children[0].content for cell in row.children))
            yield heading, rows


def ambiguity_table(members: Mapping[str, Member]) -> AmbiguityTable | None:
    """Find the guide's first table with rows that has a `resolution` column, or a heading on ambiguities."""
    guides = next(item.files for item in artifact_components(members) if item.name == "guide")
    for path in sorted(guides, key=lambda path: path != _PREFIX + GUIDE_FILE):
        if members[path].size > MAX_MARKDOWN_BYTES:
            continue
        for heading, (header, *rows) in _tables(printable(members[path].read().decode(errors="replace"))):
            if rows and ("ambiguit" in heading.lower() or "resolution" in map(str.lower, header)):
                return AmbiguityTable(path, header, tuple(rows))
    return None
