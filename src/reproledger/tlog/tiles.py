"""A log as static files of 256 hashes or entries each (c2sp.org/tlog-tiles)."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence

from reproledger.errors import IntegrityError
from reproledger.tlog.tree import MerkleTree

TILE_HEIGHT = 8
TILE_WIDTH = 1 << TILE_HEIGHT
_ENTRY_LEVEL = "entries"


def tile_path(level: int | str, index: int, width: int = TILE_WIDTH) -> str:
    """Give a tile's path, relative to the log's folder."""
    *groups, last = f"{index:,}".split(",")
    name = "".join(f"x{group:0>3}/" for group in groups) + f"{last:0>3}"
    return f"tile/{level}/{name}" if width == TILE_WIDTH else f"tile/{level}/{name}.p/{width}"


def _tile_spans(counts: Iterable[int]) -> list[tuple[int, int]]:
    """The (index, width) of each tile that a level needs at any of these lengths."""
    lengths = set(counts)
    full = [(index, TILE_WIDTH) for index in range(max(lengths, default=0) // TILE_WIDTH)]
    return sorted({*full, *(divmod(length, TILE_WIDTH) for length in lengths if length % TILE_WIDTH)})


def hash_tiles(tree: MerkleTree, sizes: Sequence[int]) -> Iterator[tuple[str, bytes]]:
    """Yield the path and bytes of every hash tile that a checkpoint of one of these sizes needs."""
    for level, height in enumerate(range(0, max(sizes, default=0).bit_length(), TILE_HEIGHT)):
        hashes = tree.hashes_at(height)
        for index, width in _tile_spans(size >> height for size in sizes):
            start = index * TILE_WIDTH
            yield tile_path(level, index, width), b"".join(hashes[start : start + width])


def entry_tiles(entries: Sequence[bytes], sizes: Sequence[int]) -> Iterator[tuple[str, bytes]]:
    """Yield the path and bytes of every tile of entries that a checkpoint of one of these sizes needs."""
    for index, width in _tile_spans(sizes):
        held = entries[index * TILE_WIDTH : index * TILE_WIDTH + width]
        yield (
            tile_path(_ENTRY_LEVEL, index, width),
            b"".join(len(one).to_bytes(2, "big") + one for one in held),
        )


def read_tiled_entries(read_tile: Callable[[str], bytes], size: int) -> Iterator[bytes]:
    """Read a log's entries from its tiles. They have yet to be compared with its root. Raises IntegrityError."""
    for start in range(0, size, TILE_WIDTH):
        width = min(TILE_WIDTH, size - start)
        path = tile_path(_ENTRY_LEVEL, start // TILE_WIDTH, width)
        tile, at, entries = read_tile(path), 0, []
        for _ in range(width):
            end = at + 2 + int.from_bytes(tile[at : at + 2], "big")
            entries.append(tile[at + 2 : end])
            at = end
        if at != len(tile):
            raise IntegrityError(f"{path} does not hold exactly {width} entries")
        yield from entries
