"""What a build reports."""

from dataclasses import dataclass
from pathlib import Path

from reproledger.folder.layout import SITE_FILE
from reproledger.limits import MIB
from reproledger.model.problems import Problem

_NEAR = 0.9


@dataclass(frozen=True, slots=True)
class BuildResult:
    """What a build made."""

    out: Path
    papers: int
    attempts: int
    unpublished: int
    """Drafts and unfinished attempts, and unreleased ones where site.yaml keeps those off."""
    files: int
    bytes: int
    written: int
    """Files that are new or changed."""
    removed: int
    warnings: tuple[Problem, ...]
    seconds: dict[str, float]
    """By stage."""


def host_warnings(files: int, size: int, largest: int) -> list[Problem]:
    """Warn a little before a common host's limit is reached."""
    limits = [
        (files, 20_000, f"the site has {files:,} files; Cloudflare Pages takes 20,000 free and 100,000 paid"),
        (size, 1000 * MIB, f"the site is {size // MIB:,} MiB; GitHub Pages takes 1 GB"),
        (
            largest,
            25 * MIB,
            f"the largest file is {largest // MIB:,} MiB; Cloudflare Pages takes 25 MiB a file",
        ),
    ]
    remedy = "An object store has no such limit."
    return [
        Problem(SITE_FILE, 1, "host-limit", text, remedy, "warning")
        for value, limit, text in limits
        if value > _NEAR * limit
    ]
