import shutil

import pytest

from reproledger.canonical import sha256_hex
from reproledger.rules.v1.assurance import anchor_message
from reproledger.timestamps import parse_roots, request_timestamp
from tests.support.authority import MadeUpAuthority
from tests.support.forging import ForgedBundle, ForgedSite
from tests.support.ledgers import MadeUpLedger, cli
from tests.support.logs import MadeUpLog
from tests.support.releases import release
from tests.support.specimens import LOGGED

pytestmark = pytest.mark.outside


@pytest.fixture(scope="module")
def anchored(tmp_path_factory):
    """The site, the authority, and a genuine token on something else."""
    folder = tmp_path_factory.mktemp("anchored")
    ledger = MadeUpLedger(folder / "ledger")
    with MadeUpAuthority(folder / "authority").serving() as authority:
        authority.trusted_by(ledger)
        ledger.paper()
        log, roots = MadeUpLog(ledger).seal(), parse_roots(authority.roots)
        token = request_timestamp(authority.url, anchor_message(log.history.seal.hash), roots)
        log.add("anchor", event=log.history.seal.hash, token=log.evidence(token)).run().finish()
        release(ledger)
        return ledger.build(), authority, request_timestamp(authority.url, b"something else", roots)


@pytest.mark.parametrize("target", [LOGGED, ""])
def test_who_signed_a_timestamp_is_checked_only_against_the_readers_roots(anchored, tmp_path, target):
    site, authority, _ = anchored
    assert "not checked against any authority" in cli("verify", site / target).out
    trusting = cli("verify", site / target, "--tsa-roots", authority.roots_file, "--jobs", 2)
    assert ("your roots" in trusting.out, "not checked against" in trusting.out) == (True, False)
    doubting = cli("verify", site / target, "--tsa-roots", MadeUpAuthority(tmp_path).roots_file)
    assert (doubting.code, "does not verify against the trusted roots" in doubting.err) == (1, True)


def test_roots_that_are_no_certificates_are_wrong_usage(anchored):
    assert cli("verify", anchored[0], "--tsa-roots", anchored[0] / "ledger.csv").code == 2


@pytest.mark.parametrize("length", [None, 100, 0])
def test_a_token_must_cover_the_seal_even_with_no_roots(anchored, tmp_path, length):
    forged, token = ForgedBundle((anchored[0] / LOGGED).read_bytes()), anchored[2][:length]
    del forged.files[f"evidence/{forged.event('anchor')['data']['token']['sha256']}"]
    forged.files[f"evidence/{sha256_hex(token)}"] = token
    forged.event("anchor")["data"]["token"] = {"sha256": sha256_hex(token), "bytes": len(token)}
    (tmp_path / "forged.zip").write_bytes(bytes(forged.rechained().fitted()))
    ran = cli("verify", tmp_path / "forged.zip")
    assert (ran.code, "log.jsonl:3: the token is not a timestamp on" in ran.err) == (1, True)


def test_a_token_must_cover_its_checkpoint(anchored, tmp_path):
    site = ForgedSite(shutil.copytree(anchored[0], tmp_path / "site"))
    site.write("log/timestamps/1.tsr", anchored[2])
    assert "log/timestamps/1.tsr: the token is not a timestamp on" in cli("verify", site.folder).err
