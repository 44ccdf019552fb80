"""The tamper matrix for bundles. Each case breaks one thing, makes the rest fit, and must be named."""

import copy
import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reproledger.canonical import canonical_json, sha256_hex
from reproledger.errors import FetchError, IntegrityError
from reproledger.verify.bundle import verify_bundle
from tests.support.forging import ForgedBundle
from tests.support.ledgers import PAPER
from tests.support.specimens import EVIDENCE, LOGGED, OUTPUT, TYPED

MEMBERS = [
    "record.json",
    "log.jsonl",
    "report.md",
    "audit.yaml",
    "rubric.json",
    EVIDENCE,
    "artifact/fit.py",
    "artifact/README.md",
    "figures/plot.svg",
]


def refused(bundle, words, **options):
    with pytest.raises(IntegrityError, match=re.escape(words)):
        verify_bundle(bytes(bundle), **options)


def changed(data):
    return bytes([data[0] ^ 1]) + data[1:]


def put(tree, path, value):
    *way, last = [int(step) if step.isdigit() else step for step in path.split(".")]
    for step in way:
        tree = tree[step]
    tree[last] = value


@pytest.mark.parametrize("path", MEMBERS)
def test_a_changed_byte_names_its_member(forged, path):
    forged.files[path] = changed(forged.files[path])
    refused(forged, f"{path}: its bytes contradict the digest in SHA256SUMS")


def test_a_changed_byte_in_the_list_names_it(forged):
    forged.files["SHA256SUMS"] = changed(forged.files["SHA256SUMS"])
    refused(forged, "SHA256SUMS")


@pytest.mark.parametrize(
    ("path", "words"),
    [
        (EVIDENCE, f"{EVIDENCE}: its bytes contradict the digest in the log"),
        ("artifact/fit.py", "artifact/fit.py: its bytes contradict the digest in the log"),
        ("report.md", "record.json: files.report.md says"),
        ("audit.yaml", "record.json: files.audit.yaml says"),
        ("rubric.json", "record.json: files.rubric.json says"),
        ("log.jsonl", "log.jsonl:1: not a valid event"),
        ("record.json", "record.json: not valid JSON"),
    ],
)
def test_a_changed_byte_is_caught_with_the_list_made_to_fit(forged, path, words):
    forged.files[path] = changed(forged.files[path])
    refused(forged.summed(), words)


@pytest.mark.parametrize("path", [*MEMBERS, "SHA256SUMS"])
def test_a_removed_member_is_named(forged, path):
    del forged.files[path]
    with pytest.raises(IntegrityError, match=f"^{re.escape(path)}: .*missing"):
        verify_bundle(bytes(forged))


@pytest.mark.parametrize("path", ["log.jsonl", "audit.yaml", "rubric.json", EVIDENCE, "artifact/fit.py"])
def test_a_removed_member_is_named_with_the_digests_made_to_fit(forged, path):
    del forged.files[path]
    refused(forged.fitted(), path)


@pytest.mark.parametrize(
    "path", ["extra.txt", "artifact/sitecustomize.py", f"evidence/{sha256_hex(b'added')}"]
)
def test_an_added_member_is_named_listed_or_not(forged, path):
    forged.files[path] = b"added"
    refused(forged, f"{path}: in the bundle, but not listed")
    refused(forged.fitted(), f"{path}: ")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda events: events.pop(2), "log.jsonl:3: event 3 stands where 2 belongs"),
        (lambda events: events.insert(1, events.pop(2)), "log.jsonl:2: event 2 stands where 1 belongs"),
        (lambda events: events.insert(3, events[2]), "log.jsonl:4: event 2 stands where 3 belongs"),
        (lambda events: events[2].update(actor="someone-else"), "log.jsonl:4: the chain is broken"),
        (lambda events: events[-1].update(actor="someone-else"), "record.json: log.head says"),
        (lambda events: events.pop(), "log.jsonl:5: no `finish` closes the log"),
    ],
    ids=["dropped", "reordered", "added", "edited", "last edited", "cut at a line"],
)
def test_a_disturbed_log_names_its_line(forged, change, words):
    change(forged.events)
    refused(forged.with_log().fitted(), words)


def test_a_log_cut_inside_a_line(forged):
    forged.files["log.jsonl"] = forged.files["log.jsonl"][:-20]
    refused(forged.fitted(), "log.jsonl:6: the log is cut short")


def test_nothing_follows_finish_even_in_a_whole_chain(forged):
    forged.events.append(copy.deepcopy(forged.event("note")))
    refused(forged.rechained().fitted(), "log.jsonl:7: the log was closed")


def test_a_report_that_names_another_head(forged):
    forged.files["report.md"] = forged.files["report.md"].replace(
        forged.record["log"]["head"].encode(), b"0" * 64
    )
    refused(forged.fitted(), "report.md: log_head says '0000")


@pytest.mark.parametrize(
    ("path", "value", "words"),
    [
        (
            "results.error.observed",
            "0.51",
            "results.error.observed says '0.51', but the evidence gives '0.70'",
        ),
        (
            "results.error.deviation",
            "Excused",
            "results.error.deviation says 'Excused', but the evidence gives nothing",
        ),
        ("claims.0.check.rel", "50%", "claims[0].check.rel says '50%', but the log has '5%'"),
        ("claims.0.published", "0.70", "claims[0].published says '0.70', but the log has '0.50'"),
        ("claims.0.headline", False, "claims[0].headline says False"),
        ("declared.code", "reimplemented", "declared.code says 'reimplemented'"),
        ("declared.kind", "replication", "declared.kind says 'replication'"),
        ("declared.budget.amount", "99", "declared.budget.amount says '99'"),
        ("declared.cost", None, "declared.cost says None"),
        ("paper", "3009.00009", "paper says '3009.00009'"),
        ("attempt", "second", "attempt says 'second'"),
        ("log.assurance", "anchored", "log.assurance says 'anchored', but the log gives 'sealed'"),
        ("log", None, "it leaves out log.jsonl"),
        ("audit", None, "it leaves out audit.yaml"),
        ("rubric.score", "1", "rubric.score says '1', but the leaves of rubric.json give '0.75'"),
        ("revision", 2, "every revision but the first names the one before it"),
        (
            "corrections",
            [dict.fromkeys(["claim", "field", "old", "new"]) | {"notice": "n"}],
            "every revision but the first",
        ),
    ],
)
def test_an_edited_input_is_named_with_verdicts_and_digests_made_to_fit(forged, path, value, words):
    put(forged.record, path, value)
    refused(forged.rejudged().fitted(), f"record.json: {words}")


@pytest.mark.parametrize(
    ("path", "value", "words"),
    [
        ("claims.0.verdict", "held", "claims[0].verdict says 'held', but the rules give 'missed'"),
        ("outcome", "reproduced", "outcome says 'reproduced', but the rules give 'could_not_reproduce'"),
        ("qualifiers", [], "qualifiers says []"),
        ("assurance", "anchored", "assurance says 'anchored'"),
        (
            "audit.verdict",
            "disqualified",
            "audit.verdict says 'disqualified', but the rules give 'reproduced'",
        ),
    ],
)
def test_an_edited_verdict_is_named_with_the_digests_made_to_fit(forged, path, value, words):
    put(forged.record["judgement"], path, value)
    refused(forged.fitted(), f"record.json: judgement.{words}")


@pytest.mark.parametrize(("field", "old", "new"), [("observed", "0.70", "0.51"), ("check", "5%", "50%")])
def test_a_correction_cannot_carry_a_logged_value_or_a_tolerance(forged, field, old, new):
    correction = {"notice": "n", "claim": "error", "field": field, "old": old, "new": new}
    forged.record |= {"revision": 2, "previous": "0" * 64, "corrections": [correction]}
    refused(forged.rejudged().fitted(), f"`{field}` cannot be corrected")


def test_a_value_edited_in_the_log_too_is_caught_by_the_evidence(forged):
    forged.event("finish")["data"]["results"]["error"]["observed"] = "0.51"
    forged.record["results"]["error"]["observed"] = "0.51"
    refused(forged.rechained().rejudged().fitted(), "log.jsonl:6: `finish` states another result for 'error'")


def test_a_log_rewritten_from_the_start_is_caught_by_its_head_alone(forged):
    head = forged.record["log"]["head"]
    assert verify_bundle(bytes(forged), head=head.upper()).head == head
    for claim in (forged.event("seal")["data"]["terms"]["claims"][0], forged.record["claims"][0]):
        claim["check"]["rel"] = "50%"
    forged.rechained().rejudged().fitted()
    assert verify_bundle(bytes(forged)).record["judgement"]["outcome"] == "reproduced"
    refused(forged, f"not the {head} that you gave", head=head)


def test_typed_results_cannot_pose_as_logged(specimen_site, forged):
    typed = ForgedBundle((specimen_site / TYPED).read_bytes())
    refused(typed, "this bundle has no log", head="0" * 64)
    typed.record["results"]["error"]["samples"] = forged.record["results"]["error"]["samples"]
    refused(typed.fitted(), "results.error claims to come from a log")
    typed.record["log"] = forged.record["log"]
    refused(typed.rejudged().fitted(), "it rests on log.jsonl, which the bundle lacks")


def redaction(data, **fields):
    notice = {
        "paper": PAPER,
        "attempt": "first",
        "id": "n",
        "kind": "redaction",
        "date": "2026-04-01",
        "reason": "Made up",
    }
    return canonical_json([notice | {"sha256": sha256_hex(data)} | fields])


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"kind": "reply"}, "must hold redactions"),
        ({"attempt": "other"}, "another attempt"),
        ({"reason": None}, "reason must be text"),
    ],
)
def test_only_a_redaction_of_this_attempt_accounts_for_a_file(forged, fields, words):
    forged.files["REDACTED.json"] = redaction(forged.files.pop(EVIDENCE), **fields)
    refused(forged, words)


def test_a_redaction_cannot_hide_the_log_or_name_what_is_there(forged):
    forged.files["REDACTED.json"] = redaction(OUTPUT)
    refused(forged, "REDACTED.json: it must hold redactions of files that are gone")
    forged.files["REDACTED.json"] = redaction(forged.files.pop("log.jsonl"))
    refused(forged, "log.jsonl: missing, and it can never be redacted")


def test_a_redaction_does_not_free_the_value_it_hides(forged):
    forged.record["results"]["error"]["observed"] = "0.51"
    forged.rejudged().fitted()
    forged.files["REDACTED.json"] = redaction(forged.files.pop(EVIDENCE))
    refused(forged, "results.error.observed says '0.51'")


def test_a_pattern_that_runs_too_long_is_refused(forged):
    slow = b"a" * 60 + b"!\n"
    del forged.files[EVIDENCE]
    forged.files[f"evidence/{sha256_hex(slow)}"] = slow
    forged.event("run_ended")["data"]["stdout"] = {"sha256": sha256_hex(slow), "bytes": len(slow)}
    forged.event("seal")["data"]["terms"]["plan"]["read"]["error"]["regex"] = "(a+)+$"
    refused(forged.rechained().fitted(), "log.jsonl: the pattern '(a+)+$' ran for over")


def places_in(tree):
    for key, item in tree.items() if isinstance(tree, dict) else enumerate(tree):
        yield tree, key
        if isinstance(item, dict | list):
            yield from places_in(item)


ODD_VALUES = [None, True, -1, 10**15, "", "x", "1e999", [], [[]], {}, {"kind": "point"}, ...]


@settings(max_examples=400)
@given(st.data())
def test_a_malformed_record_or_event_is_never_a_crash(specimen_site, data):
    forged = ForgedBundle((specimen_site / data.draw(st.sampled_from([LOGGED, TYPED]))).read_bytes())
    in_log = bool(forged.events) and data.draw(st.booleans())
    places = list(places_in(forged.events if in_log else forged.record))
    tree, key = places[data.draw(st.integers(0, len(places) - 1))]
    if (value := data.draw(st.sampled_from(ODD_VALUES))) is ...:
        del tree[key]
    else:
        tree[key] = copy.deepcopy(value)
    if in_log and all(isinstance(event, dict) for event in forged.events):
        forged.rechained().fitted()
    else:
        forged.files["record.json"] = json.dumps(forged.record).encode()
    try:
        passed = verify_bundle(bytes(forged.summed()))
    except (IntegrityError, FetchError):
        return
    assert passed.record["judgement"]["outcome"] == ("could_not_reproduce" if forged.events else "reproduced")
