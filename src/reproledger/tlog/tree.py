"""The Merkle tree of RFC 6962: roots, and proofs of inclusion and consistency."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Sequence

from reproledger.errors import IntegrityError

EMPTY_ROOT = hashlib.sha256().digest()


def leaf_hash(entry: bytes) -> bytes:
    """Hash an entry. The prefix differs from a node's, so that no entry can pose as a subtree."""
    return hashlib.sha256(b"\x00" + entry).digest()


def node_hash(left: bytes, right: bytes) -> bytes:
    """Hash two subtrees into their parent."""
    return hashlib.sha256(b"\x01" + left + right).digest()


def _split_point(start: int, end: int) -> int:
    """The left part is the largest power of two that leaves something on the right."""
    return start + (1 << (end - start - 1).bit_length() - 1)


class MerkleTree:
    """The tree over a log's entries. It answers for the whole log and for every earlier size of it."""

    def __init__(self, entries: Iterable[bytes]) -> None:
        level = [leaf_hash(entry) for entry in entries]
        self.size = len(level)
        self._levels = [level]
        while len(level) > 1:
            level = [node_hash(level[at], level[at + 1]) for at in range(0, len(level) - 1, 2)]
            self._levels.append(level)
        self._ragged: dict[tuple[int, int], bytes] = {}

    def hashes_at(self, height: int) -> Sequence[bytes]:
        """List the roots of the complete subtrees of 2**height leaves."""
        return self._levels[height]

    def _span(self, start: int, end: int) -> bytes:
        height = (end - start).bit_length() - 1
        if end - start == 1 << height:
            return self._levels[height][start >> height]
        if (start, end) not in self._ragged:
            middle = _split_point(start, end)
            self._ragged[start, end] = node_hash(self._span(start, middle), self._span(middle, end))
        return self._ragged[start, end]

    def _known(self, size: int | None) -> int:
        if size is not None and not 0 <= size <= self.size:
            raise ValueError(f"a tree of {self.size} leaves never had {size}")
        return self.size if size is None else size

    def root(self, size: int | None = None) -> bytes:
        """Compute the root that the log had at some size."""
        size = self._known(size)
        return self._span(0, size) if size else EMPTY_ROOT

    def prove_inclusion(self, index: int, size: int | None = None) -> list[bytes]:
        """List a leaf's siblings, from the leaf upward."""
        start, end, proof = 0, self._known(size), []
        if not 0 <= index < end:
            raise ValueError(f"a tree of {end} leaves has no leaf {index}")
        while end - start > 1:
            middle = _split_point(start, end)
            proof.append(self._span(middle, end) if index < middle else self._span(start, middle))
            start, end = (start, middle) if index < middle else (middle, end)
        return proof[::-1]

    def prove_consistency(self, old_size: int, size: int | None = None) -> list[bytes]:
        """List the hashes which show that the log at one size begins with the log at an earlier one."""
        start, end, proof = 0, self._known(size), []
        if not 0 <= old_size <= end:
            raise ValueError(f"a tree of {end} leaves never had {old_size}")
        while old_size and end != old_size:
            middle = _split_point(start, end)
            proof.append(self._span(middle, end) if old_size <= middle else self._span(start, middle))
            start, end = (start, middle) if old_size <= middle else (middle, end)
        if start:
            proof.append(self._span(start, end))
        return proof[::-1]


def check_inclusion(entry: bytes, index: int, size: int, proof: Sequence[bytes], root: bytes) -> None:
    """Raises IntegrityError unless the entry is leaf `index` of the tree with this size and root."""
    if not 0 <= index < size:
        raise IntegrityError(f"a log of {size} entries has no entry {index}")
    # The index and the size alone fix the path from the root, so the proof cannot choose its own sides.
    start, end, sibling_is_left = 0, size, []
    while end - start > 1:
        middle = _split_point(start, end)
        sibling_is_left.append(index >= middle)
        start, end = (start, middle) if index < middle else (middle, end)
    reached = leaf_hash(entry)
    for sibling, is_left in zip(proof, reversed(sibling_is_left)):
        reached = node_hash(sibling, reached) if is_left else node_hash(reached, sibling)
    if len(proof) != len(sibling_is_left) or reached != root:
        raise IntegrityError(f"the proof does not lead from entry {index} to the checkpoint's root")


def check_consistency(old_size: int, old_root: bytes, size: int, root: bytes, proof: Sequence[bytes]) -> None:
    """Raises IntegrityError unless the old tree is the beginning of the new one."""
    if old_size > size:
        raise IntegrityError(f"the log had {old_size} entries and now has {size}: history was dropped")
    rewritten = IntegrityError(
        f"the log's first {old_size} entries are not what they were: history was rewritten"
    )
    if old_size <= 0:
        if old_size or proof or old_root != EMPTY_ROOT or (size == 0 and root != EMPTY_ROOT):
            raise rewritten
        return
    # Walk down to the last subtree that lay wholly in the old tree. From there, the siblings on the left rebuild the
    # old root, and all of them rebuild the new one: so the same leaves lie under both.
    start, end, sibling_is_left = 0, size, []
    while end != old_size:
        middle = _split_point(start, end)
        sibling_is_left.append(old_size > middle)
        start, end = (start, middle) if old_size <= middle else (middle, end)
    # If that subtree is the old tree itself, the proof leaves it out.
    hashes = list(proof) if start else [old_root, *proof]
    if len(hashes) != len(sibling_is_left) + 1:
        raise rewritten
    old = new = hashes[0]
    for sibling, is_left in zip(hashes[1:], reversed(sibling_is_left)):
        old = node_hash(sibling, old) if is_left else old
        new = node_hash(sibling, new) if is_left else node_hash(new, sibling)
    if old != old_root or new != root:
        raise rewritten
