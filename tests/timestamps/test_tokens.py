import contextlib
import datetime
import subprocess
import time

import pytest

from reproledger.errors import FetchError, IntegrityError
from reproledger.timestamps import parse_roots, request_timestamp, verify_timestamp
from tests.support.authority import MadeUpAuthority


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
