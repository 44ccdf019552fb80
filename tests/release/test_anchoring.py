import json

from reproledger.rules.v1.assurance import anchor_message
from reproledger.timestamps import parse_roots, request_timestamp, verify_timestamp
from tests.support.authority import MadeUpAuthority
from tests.support.logs import MadeUpLog
from tests.support.releases import FOLDER, errors, notice, release, sources


def anchored(ledger, authority, covering=None):
    authority.trusted_by(ledger)
    ledger.paper()
    log = MadeUpLog(ledger).seal()
    seal = log.history.events[-1].hash
    token = request_timestamp(authority.url, anchor_message(covering or seal), parse_roots(authority.roots))
    log.add("anchor", event=seal, token=log.evidence(token)).run().finish()


def test_anchored_needs_a_token_that_the_maintainers_roots_verify(ledger, authority, tmp_path):
    anchored(ledger, authority)
    assert ledger.entry()["assurance"] == "anchored"
    other = MadeUpAuthority(tmp_path / "other").roots
    ledger.write("site_src/tsa-roots.pem", other)
    assert ledger.cli("build").code == 1
    assert [(one["file"], one["line"], one["code"]) for one in errors(ledger)] == [
        (f"{FOLDER}/log.jsonl", 3, "bad-anchor")
    ]
    for both in (other + authority.roots, authority.roots + other):
        ledger.write("site_src/tsa-roots.pem", both)
        assert errors(ledger) == []
    ledger.site()
    assert "trusts no authority" in errors(ledger)[0]["message"]


def test_a_token_for_something_else_anchors_nothing(ledger, authority):
    anchored(ledger, authority, covering="0" * 64)
    assert [one["code"] for one in errors(ledger)] == ["bad-anchor"]


def test_a_released_attempt_stays_anchored_without_its_authority(ledger, authority):
    anchored(ledger, authority)
    release(ledger)
    ledger.site()
    notice(ledger, "correction", "--claim", "error", "--field", "where", "--new", "Table 3")
    release(ledger)
    assert json.loads(sources(ledger)[f"{FOLDER}/record.json"])["judgement"]["assurance"] == "anchored"
    assert errors(ledger) == []


def test_an_authority_that_is_down_loses_nothing_and_is_asked_again(finished, authority):
    authority.trusted_by(finished)
    authority.down = True
    first = finished.cli("release", "--json").json
    assert (first["size"], [one["code"] for one in first["problems"]]) == (1, ["no-timestamp"])
    authority.down = False
    assert "is timestamped" in finished.cli("release").out
    before = sources(finished)
    finished.cli("release")
    assert sources(finished) == before
    token = finished.build() / finished.json("log/index.json")["checkpoints"][0]["timestamp"]
    verify_timestamp(token.read_bytes(), first["checkpoint"].encode(), parse_roots(authority.roots))


def test_missing_or_wrong_roots_are_reported(ledger):
    ledger.site(timestamping={"url": "https://example.org/tsa", "roots": "roots.pem"})
    assert [one["code"] for one in errors(ledger)] == ["missing-file"]
    ledger.write("roots.pem", "Not a certificate")
    assert [one["file"] for one in errors(ledger)] == ["roots.pem"]
