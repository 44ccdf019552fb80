import dataclasses

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from reproledger.errors import IntegrityError
from reproledger.release.signing import signed, verifier_key
from reproledger.tlog.checkpoints import check_continues, parse_checkpoint, unsigned_checkpoint
from reproledger.tlog.keys import (
    KeyPeriod,
    follow_handovers,
    format_key_periods,
    handover_text,
    parse_key_periods,
)
from reproledger.tlog.notes import SignedNote, parse_verifier_key
from reproledger.tlog.proofs import InclusionProof, parse_inclusion_proof
from reproledger.tlog.tiles import entry_tiles, hash_tiles, read_tiled_entries, tile_path
from reproledger.tlog.tree import MerkleTree

ORIGIN = "example.org/log"
ENTRIES = [b"entry %d" % number for number in range(600)]
TREE = MerkleTree(ENTRIES)
PRIVATE = [Ed25519PrivateKey.generate() for _ in range(3)]
KEYS = [verifier_key(private, ORIGIN) for private in PRIVATE]
UNSIGNED = unsigned_checkpoint(ORIGIN, 600, TREE.root())
SIGNED = dataclasses.replace(UNSIGNED, note=signed(UNSIGNED.note, PRIVATE[0], ORIGIN))


@pytest.mark.parametrize("checkpoint", [UNSIGNED, SIGNED])
def test_checkpoints_and_proofs_read_back_as_written(checkpoint):
    assert parse_checkpoint(bytes(checkpoint.note)) == checkpoint
    proof = InclusionProof(7, TREE.prove_inclusion(7), checkpoint, ENTRIES[7])
    assert parse_inclusion_proof(bytes(proof)) == proof
    assert bytes(proof).startswith(b"c2sp.org/tlog-proof@v1\nextra ZW50cnkgNw==\nindex 7\n")
    proof.check(ENTRIES[7])
    with pytest.raises(IntegrityError):
        proof.check(ENTRIES[8])


def test_an_unknown_key_has_not_signed_and_a_false_signature_is_an_error():
    assert [SIGNED.note.is_signed_by(key) for key in KEYS] == [True, False, False]
    with pytest.raises(IntegrityError, match="does not match"):
        parse_checkpoint(bytes(SIGNED.note).replace(b"\n600\n", b"\n599\n")).note.is_signed_by(KEYS[0])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b"\n", b"\r\n"),
        (b"\n600\n", b"\n0600\n"),
        (b"\n600\n", b"\n-1\n"),
        ("—".encode(), b"-"),
        (b"=\n\n", b"\n\n"),
        (b"example", b"\xff"),
    ],
)
def test_a_malformed_checkpoint_is_refused(old, new):
    with pytest.raises(IntegrityError):
        parse_checkpoint(bytes(SIGNED.note).replace(old, new))


def test_a_cut_proof_never_passes_for_a_signed_one():
    whole = bytes(InclusionProof(7, TREE.prove_inclusion(7), SIGNED))
    for end in set(range(len(whole))) - {whole.rindex(b"\n\n") + 1}:
        with pytest.raises(IntegrityError):
            parse_inclusion_proof(whole[:end])


def test_a_verifier_key_reads_back_and_a_mistyped_one_is_refused():
    assert parse_verifier_key(f" {KEYS[0]}\n") == KEYS[0]
    for text in ("", "a+b", f"x{KEYS[0]}", str(KEYS[0])[:-4]):
        with pytest.raises(ValueError, match="verifier key"):
            parse_verifier_key(text)


def test_a_checkpoint_of_another_log_is_not_continued():
    check_continues(unsigned_checkpoint(ORIGIN, 5, TREE.root(5)), ORIGIN, TREE)
    with pytest.raises(IntegrityError, match="other"):
        check_continues(UNSIGNED, "other", TREE)


def test_tiles_have_their_addresses_and_every_checkpoint_keeps_its_partial_ones():
    assert tile_path(0, 1234067) == "tile/0/x001/x234/067"
    assert tile_path("entries", 1000, 3) == "tile/entries/x001/000.p/3"
    assert {path: len(tile) // 32 for path, tile in hash_tiles(TREE, [3, 256, 600])} == {
        "tile/0/000.p/3": 3,
        "tile/0/000": 256,
        "tile/0/001": 256,
        "tile/0/002.p/88": 88,
        "tile/1/000.p/1": 1,
        "tile/1/000.p/2": 2,
    }
    tiles = dict(entry_tiles(ENTRIES, [3, 256, 600]))
    for size in (3, 256, 600):
        assert list(read_tiled_entries(tiles.get, size)) == ENTRIES[:size]
    for spoil in (lambda tile: tile[:-1], lambda tile: tile + b"\0", lambda tile: b""):
        with pytest.raises(IntegrityError):
            list(read_tiled_entries(lambda path, spoil=spoil: spoil(tiles[path]), 3))


def period(number, by=None, naming=None):
    text = handover_text(KEYS[number if naming is None else naming], 600, TREE.root())
    return KeyPeriod(
        KEYS[number],
        600,
        "2026-05-01",
        None,
        None if by is None else signed(SignedNote(text), PRIVATE[by], ORIGIN),
    )


def test_trust_follows_handovers_and_stops_at_a_lost_key():
    chain = [period(0), period(1, by=0), period(2, by=1)]
    assert parse_key_periods(format_key_periods(chain)) == chain
    assert follow_handovers(KEYS[0], chain, TREE) == KEYS[2]
    assert follow_handovers(KEYS[0], [period(0), period(1), period(2, by=1)], TREE) == KEYS[0]


def test_a_handover_holds_only_from_the_old_key_to_the_named_one_in_this_history():
    cases = [
        (period(1, by=1), TREE),
        (period(1, by=0, naming=2), TREE),
        (period(1, by=0), MerkleTree(ENTRIES[::-1])),
    ]
    for second, tree in cases:
        with pytest.raises(IntegrityError, match="handover"):
            follow_handovers(KEYS[0], [period(0), second], tree)
