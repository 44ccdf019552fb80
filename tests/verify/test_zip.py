import io
import zipfile

import pytest

from reproledger.errors import IntegrityError
from reproledger.formats.bundle import Member, bundle_chunks
from reproledger.limits import MAX_BUNDLE_MEMBERS, MAX_JSON_BYTES, MAX_ZIP_BYTES
from reproledger.verify.archive import read_archive
from reproledger.verify.bundle import verify_bundle


def zipped(*paths):
    return b"".join(bundle_chunks(Member.of(path, b"content") for path in paths))


def test_no_byte_of_a_zip_can_change_or_go_unnoticed():
    data = zipped("a.txt", "b/c.txt")
    assert {path: member.read() for path, member in read_archive(data).members.items()} == {
        "a.txt": b"content",
        "b/c.txt": b"content",
    }
    for at in range(len(data)):
        for altered in (
            data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :],
            data[:at],
            data[:at] + b"\0" + data[at:],
        ):
            with pytest.raises(IntegrityError):
                read_archive(altered)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (zipped("a") + b"hidden", "bytes that belong to no member"),
        (zipped("a") + zipped("b"), "bytes that belong to no member"),
        (b"#!/bin/sh\n" + zipped("a"), "not a bundle"),
        (zipped("a", "a"), "a: repeated"),
        (zipped("../a"), "not a safe path"),
        (zipped("/a"), "not a safe path"),
        (zipped("a\\b"), "not a safe path"),
        (zipped("a").replace(b"content", b"CONTENT"), "a: its bytes contradict the zip's own checksum"),
    ],
    ids=["appended", "second zip", "prepended", "repeated", "parent", "absolute", "backslash", "changed"],
)
def test_a_zip_that_readers_could_disagree_on_is_refused(data, words):
    with pytest.raises(IntegrityError, match=words):
        read_archive(data)


def test_a_compressed_member_is_refused_without_being_inflated():
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("record.json", bytes(1_000_000))
    with pytest.raises(IntegrityError, match=r"record\.json: compressed"):
        read_archive(stream.getvalue())


def test_a_zip_past_the_limits_is_refused(tmp_path, forged):
    with open(tmp_path / "huge.zip", "wb") as stream:
        stream.truncate(MAX_ZIP_BYTES + 1)
    with pytest.raises(IntegrityError, match="too large"):
        verify_bundle(tmp_path / "huge.zip")
    with pytest.raises(IntegrityError, match=f"at most {MAX_BUNDLE_MEMBERS} files"):
        verify_bundle(zipped(*map(str, range(MAX_BUNDLE_MEMBERS + 4))))
    forged.files["record.json"] += b" " * MAX_JSON_BYTES
    with pytest.raises(IntegrityError, match=r"record\.json: too large"):
        verify_bundle(bytes(forged.summed()))
    forged.files["record.json"] = b"[" * 100_000
    with pytest.raises(IntegrityError, match="nested too deeply"):
        verify_bundle(bytes(forged.summed()))
