import contextlib
import datetime
import subprocess
import time

import pytest
from cryptography.hazmat.primitives.serialization import Encoding, pkcs7

from reproledger.errors import FetchError, IntegrityError, UntrustedAuthorityError
from reproledger.formats.der import der_value_at
from reproledger.timestamps import parse_roots, request_timestamp, verify_timestamp
from tests.support.authority import MadeUpAuthority
from tests.support.outside import public_data


def test_a_token_gives_its_time_and_openssl_agrees(authority):
    roots, before = parse_roots(authority.roots * 2), f"{datetime.datetime.now(datetime.UTC):%FT%TZ}"
    token = request_timestamp(authority.url, b"message", roots)
    assert before <= verify_timestamp(token, b"message", roots) <= f"{authority.expires:%FT%TZ}"
    (authority.folder / "token").write_bytes(token)
    (authority.folder / "message").write_bytes(b"message")
    command = [authority.openssl, "ts", "-verify", "-in", "token", "-data", "message", "-CAfile", "roots.pem"]
    assert subprocess.run(command, cwd=authority.folder, capture_output=True).returncode == 0


def test_a_token_holds_only_for_its_message_and_its_roots(authority, tmp_path):
    roots, others = parse_roots(authority.roots), parse_roots(MadeUpAuthority(tmp_path / "other").roots)
    token = request_timestamp(authority.url, b"message", roots)
    for given in [
        (token, b"other", roots),
        (token, b"message", others),
        (token[:-1], b"message", roots),
        (b"", b"", roots),
    ]:
        with pytest.raises(IntegrityError):
            verify_timestamp(*given)
    with pytest.raises(FetchError, match="does not verify"):
        request_timestamp(authority.url, b"message", others)


def test_a_damaged_token_never_gives_another_time_or_a_crash(authority):
    roots = parse_roots(authority.roots)
    token = request_timestamp(authority.url, b"message", roots)
    stated = verify_timestamp(token, b"message", roots)
    for at in range(len(token)):
        with contextlib.suppress(IntegrityError):
            assert (
                verify_timestamp(token[:at] + bytes([token[at] ^ 1]) + token[at + 1 :], b"message", roots)
                == stated
            )


@pytest.mark.outside
def test_a_token_outlives_its_certificates(tmp_path):
    with MadeUpAuthority(tmp_path, datetime.timedelta(seconds=4)).serving() as authority:
        token = request_timestamp(authority.url, b"message", parse_roots(authority.roots))
    while datetime.datetime.now(datetime.UTC) <= authority.expires + datetime.timedelta(seconds=1):
        time.sleep(0.1)
    assert verify_timestamp(token, b"message", parse_roots(authority.roots)) <= f"{authority.expires:%FT%TZ}"


def test_an_authority_that_is_down_or_replays_an_old_answer_gives_nothing(authority, monkeypatch):
    roots = parse_roots(authority.roots)
    old = request_timestamp(authority.url, b"message", roots)
    monkeypatch.setattr(authority, "reply", lambda query: old)
    with pytest.raises(FetchError, match="Nonce"):
        request_timestamp(authority.url, b"message", roots)
    authority.down = True
    with pytest.raises(FetchError, match="Service Unavailable"):
        request_timestamp(authority.url, b"message", roots)


def test_roots_must_be_certificates():
    with pytest.raises(ValueError, match="PEM"):
        parse_roots(b"nothing")


def test_a_root_can_be_der(authority):
    (root,) = parse_roots(authority.roots)
    assert parse_roots(root.public_bytes(Encoding.DER)) == [root]


def test_only_a_broken_chain_is_blamed_on_the_roots(authority, tmp_path):
    roots, others = parse_roots(authority.roots), parse_roots(MadeUpAuthority(tmp_path / "other").roots)
    token = request_timestamp(authority.url, b"message", roots)
    with pytest.raises(UntrustedAuthorityError, match="trusted roots"):
        verify_timestamp(token, b"message", others)
    for reply, message, said in [
        (token, b"other", "Mismatch"),
        (token[:-1] + bytes([token[-1] ^ 1]), b"message", "does not verify"),
        (b"<html>Busy</html>", b"message", "cannot be read"),
        (bytes.fromhex("30053003020102"), b"message", "did not grant"),
    ]:
        with pytest.raises(IntegrityError, match=said) as raised:
            verify_timestamp(reply, message, roots)
        assert "roots" not in str(raised.value)


def own_roots(reply):
    """The certificates of a reply that have signed themselves."""
    token = der_value_at(reply, (0, 1))
    certificates = pkcs7.load_der_pkcs7_certificates(reply[token.start : token.end])
    return [one for one in certificates if one.subject == one.issuer]


@pytest.mark.filterwarnings("ignore:PKCS#7 certificates could not be parsed as DER")
def test_real_replies_with_unsorted_certificates_are_read():
    freetsa = public_data("more/timestamps/freetsa.tsr").read_bytes()
    assert verify_timestamp(freetsa, b"test", own_roots(freetsa)) == "2024-04-09T05:29:39Z"
    with pytest.raises(UntrustedAuthorityError):
        verify_timestamp(public_data("more/timestamps/digicert.tsr").read_bytes(), b"", own_roots(freetsa))
