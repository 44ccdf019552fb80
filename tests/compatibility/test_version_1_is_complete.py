"""The fixture holds everything that version 1 can freeze, so that comparing with it leaves nothing out."""

import json
import zipfile

import pytest

CHECK_KINDS = "point threshold range ratio direction magnitude reference exact judged"
VERDICTS = "held missed blocked untested unsupported unchecked"
OUTCOMES = """reproduced partially_reproduced could_not_reproduce mixed could_not_run not_verified inconclusive
    disqualified no_verdict withdrawn"""
ASSURANCE_LEVELS = "external reported legacy sealed anchored"
AUDIT_VERDICTS = "reproduced partial not_reproduced unverifiable disqualified"
NOTICE_KINDS = "contacted reply dispute resolution withdrawal reinstatement correction redaction"
FROZEN_QUALIFIERS = """stale_output sign_only broad_bound registered_after_output read_after_output stricter_missed
    audit_lowered run_failed judged deviation blocked unsupported untested secondary_source no_locator not_authors_code
    corrected plan_amended repeated_runs earlier_results_known never_sealed no_sandbox no_expert_review"""
LATER_QUALIFIERS = (
    "paper_retracted disputed finding_set_aside evidence_redacted author_replied authors_not_contacted"
)
REASONS = {
    "the run left no absent.txt",
    "in large.json, JSON and CSV are read only up to 32 MiB",
    "in bad.json, it is not valid JSON",
    "in double.json, it is not valid JSON",
    "in good.json, /nested is not a number, a text or a list of those",
    "in twice.csv, it has 0 columns named 'f2'",
    "in twice.csv, it has 2 columns named 'f1'",
    "in bad.csv, it is not valid CSV",
    "in stdout, the run did not end cleanly, so its last value is not known",
    "in two.txt, the rule matches several times and does not say which; add `match`",
    "in stderr, the rule matches nothing",
    "the value in long.txt is over 2000 characters long",
    "what was read is not a finite number in the claim's unit",
    "the seeds were read by rules that differ in unit or baseline (values seen: 0.51, 0.52)",
    "the output of an interrupted run was lost",
    "a run was interrupted after it had shown a value (values seen: 0.9)",
    "only 2 of 3 seeds were run (values seen: 0.9, 0.8)",
    "its step was not run",
    "The third made-up split is missing (values seen: 0.9, 0.8)",
}


@pytest.fixture(scope="module")
def papers(version_1_site):
    return json.loads((version_1_site / "ledger.json").read_bytes())["papers"]


@pytest.fixture(scope="module")
def attempts(papers):
    return [attempt for paper in papers for attempt in paper["attempts"]]


@pytest.fixture(scope="module")
def records(version_1_site):
    found = []
    for path in version_1_site.glob("*/*/*.zip"):
        with zipfile.ZipFile(path) as bundle:
            name = min((name for name in bundle.namelist() if name.endswith("record.json")), key=len)
            found.append(json.loads(bundle.read(name)))
    return found


def values(items, key):
    return {item[key] for item in items} - {None}


def test_every_check_kind_both_holds_and_misses_and_every_verdict_is_given(version_1_site):
    claims = json.loads((version_1_site / "claims.json").read_bytes())["claims"]
    assert values(claims, "verdict") == set(VERDICTS.split())
    for verdict in ("held", "missed"):
        kinds = {claim["kind"] for claim in claims if claim["verdict"] == verdict}
        assert kinds == set(CHECK_KINDS.split())


def test_every_outcome_assurance_level_audit_verdict_and_status_occurs(papers, attempts):
    assert values(papers + attempts, "outcome") == set(OUTCOMES.split())
    assert values(attempts, "assurance") == set(ASSURANCE_LEVELS.split())
    assert values(attempts, "audit_verdict") == set(AUDIT_VERDICTS.split())
    assert values(attempts, "status") == {"current", "superseded", "withdrawn"}


def test_every_qualifier_occurs(papers, attempts, records):
    frozen = [qualifier for record in records for qualifier in record["judgement"]["qualifiers"]]
    shown = [qualifier for item in papers + attempts for qualifier in item["qualifiers"]]
    assert values(frozen, "code") >= set(FROZEN_QUALIFIERS.split())
    assert values(shown, "code") == {*FROZEN_QUALIFIERS.split(), *LATER_QUALIFIERS.split()}


def test_every_notice_kind_occurs(attempts):
    notices = [notice for attempt in attempts for notice in attempt["notices"]]
    assert values(notices, "kind") == set(NOTICE_KINDS.split())


def test_every_reason_is_frozen_in_a_record(records):
    results = [result for record in records if record["log"] for result in record["results"].values()]
    reasons = {
        result.get(verdict) for result in results for verdict in ("unsupported", "untested", "blocked")
    }
    assert reasons - {None} == REASONS


def test_it_is_all_released_and_has_rubrics_benchmarks_imports_and_revisions(attempts, records):
    assert values(attempts, "released") == {True}
    assert values(attempts, "rubric_score")
    assert values(records, "revision") == {1, 2, 3}
    kinds = {(record["judgement"]["basis"], record["benchmark"]) for record in records}
    assert kinds == {("computed", False), ("computed", True), ("imported", False), ("imported", True)}
