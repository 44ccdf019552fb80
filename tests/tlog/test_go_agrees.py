"""Go's sumdb/note and sumdb/tlog as an outside judge of the formats."""

import itertools
import os
import subprocess
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from reproledger.release.signing import signed, verifier_key
from reproledger.tlog.checkpoints import parse_checkpoint, unsigned_checkpoint
from reproledger.tlog.notes import to_base64
from reproledger.tlog.proofs import InclusionProof
from reproledger.tlog.tiles import entry_tiles, hash_tiles
from reproledger.tlog.tree import MerkleTree
from tests.support.ledgers import PAPER, REPOSITORY
from tests.support.outside import program, require
from tests.support.releases import new_key, release

SIZES = [1, 2, 3, 255, 256, 257, 65_535, 65_536, 65_537]
DEBIAN_GO_PATH = Path("/usr/share/gocode")


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    require((DEBIAN_GO_PATH / "src/golang.org/x/mod").is_dir(), "Debian's golang-golang-x-mod-dev")
    folder = tmp_path_factory.mktemp("go")
    settings = {
        "GO111MODULE": "off",
        "GOPATH": str(DEBIAN_GO_PATH),
        "GOCACHE": str(folder / "cache"),
        "GOFLAGS": "",
    }
    source = REPOSITORY / "tests/judges/sumdb/main.go"
    subprocess.run(
        [program("go"), "build", "-o", folder / "sumdb", source], env=os.environ | settings, check=True
    )

    def answers(log, key, claims):
        ran = subprocess.run(
            [folder / "sumdb", log, str(key)],
            input="\n".join(claims),
            text=True,
            capture_output=True,
            check=True,
        )
        return ran.stdout.splitlines()

    return answers


def test_go_accepts_keys_checkpoints_proofs_and_tiles_around_every_tile_boundary(judge, tmp_path):
    origin, private = "example.org/log", Ed25519PrivateKey.generate()
    entries = [b"entry %d" % number for number in range(SIZES[-1])]
    tree, key = MerkleTree(entries), verifier_key(private, origin)
    files = dict([*hash_tiles(tree, SIZES), *entry_tiles(entries, SIZES)])
    true, false = [f"tiles {size}" for size in SIZES], []
    for size in SIZES:
        note = files[f"checkpoints/{size}"] = bytes(
            signed(unsigned_checkpoint(origin, size, tree.root(size)).note, private, origin)
        )
        for index in {0, size // 2, size - 1}:
            name = f"proofs/{size}-{index}"
            files[name] = bytes(
                InclusionProof(index, tree.prove_inclusion(index, size), parse_checkpoint(note))
            )
            true.append(f"included {name} {to_base64(entries[index])}")
            false.append(f"included {name} {to_base64(b'a wrong leaf')}")
    for old, new in itertools.combinations(SIZES, 2):
        proof = [to_base64(one) for one in tree.prove_consistency(old, new)]
        true.append(f"consistent {old} {new} {' '.join(proof)}")
        false.append(f"consistent {old} {new} {' '.join([to_base64(bytes(32)), *proof[1:]])}")
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    assert judge(tmp_path, key, true) == ["ok"] * len(true)
    assert judge(tmp_path, key, false) == ["invalid transparency proof"] * len(false)
    stranger = verifier_key(Ed25519PrivateKey.generate(), origin)
    assert judge(tmp_path, stranger, ["tiles 1"]) == ["note has no verifiable signatures"]
    (tmp_path / "tile/entries/000.p/1").write_bytes(b"\0\1x")
    assert judge(tmp_path, key, ["tiles 1"]) == ["an entry does not match its hash"]


def test_go_accepts_a_built_site_with_the_key_that_keygen_printed(judge, ledger):
    key = new_key(ledger)
    ledger.paper()
    for attempt in ("first", "second", "third"):
        ledger.attempt(attempt)
        release(ledger, key)
    entries = (ledger.root / "ledger/log/leaves.jsonl").read_bytes().splitlines()
    included = [f"included proofs/{PAPER}/second.tlog-proof {to_base64(entry)}" for entry in entries[1:]]
    answers = judge(ledger.build() / "log", key.public, ["tiles 1", "tiles 2", "tiles 3", *included])
    assert answers == ["ok", "ok", "ok", "ok", "invalid transparency proof"]
