"""What a later release may add is not known (3), never right (0). A real fault beside it is still wrong (1)."""

import subprocess
import sys

import pytest

from bench import fuzz_targets
from reproledger.formats import leaves
from reproledger.verify import bundle as bundle_verifier
from tests.support.forging import ForgedBundle, ForgedSite
from tests.support.ledgers import PAPER, cli
from tests.support.releases import new_key, release
from tests.support.specimens import LOGGED, OTHER_PAPER, TYPED, fill_with_specimens

PAPER_FILES = ("ledger.json", "ledger.csv", f"papers/{PAPER}/index.json")


def answer(target, *options):
    ran = cli("verify", target, *options)
    assert "the verifier itself" not in ran.err
    assert ran.code != 3 or "newer" in ran.err, ran.err
    return ran.code


def answer_to_bundle(bundle, folder):
    (folder / "bundle.zip").write_bytes(bytes(bundle))
    return answer(folder / "bundle.zip")


def with_later_qualifier(bundle):
    bundle.record["judgement"]["qualifiers"].append({"code": "made_up_later", "claim": None})
    return bundle.fitted()


@pytest.mark.parametrize("key", ["rules", "format"])
def test_a_bundle_of_a_later_version_is_still_held_to_its_digests(forged, tmp_path, key):
    forged.record |= {key: 99, "judgement": "of a later shape"}
    forged.files["later.txt"] = b"A file that later rules may bundle"
    assert answer_to_bundle(forged.fitted(), tmp_path) == 3
    forged.files["report.md"] += b"An edit"
    assert answer_to_bundle(forged, tmp_path) == 1


def test_a_bundle_with_a_later_qualifier_is_still_judged(forged, tmp_path):
    assert answer_to_bundle(with_later_qualifier(forged), tmp_path) == 3
    forged.record["judgement"]["outcome"] = "reproduced"
    assert answer_to_bundle(forged.fitted(), tmp_path) == 1


def later_rules(site):
    bundle = ForgedBundle(site.read(LOGGED))
    bundle.record["rules"] = 99
    site.put_bundle(LOGGED, bundle.fitted())


def later_frozen_qualifier(site):
    site.put_bundle(LOGGED, with_later_qualifier(ForgedBundle(site.read(LOGGED))))


def later_notice_kind(site):
    for path in PAPER_FILES:
        site.replace(path, *(("first: reply", "first: later") if ".csv" in path else ('"reply"', '"later"')))


def edit_paper(site, change):
    """Change the paper's row in both of the JSON files that hold it."""
    site.edit("ledger.json", lambda ledger: change(ledger["papers"][0]))
    site.edit(f"papers/{PAPER}/index.json", change)


def later_qualifier(site):
    qualifier = {"code": "later", "claim": None, "text": "Made up."}
    edit_paper(site, lambda paper: paper["attempts"][0]["qualifiers"].append(qualifier))


def later_data_file(site):
    site.replace("ledger.json", '"schema_version":1', '"schema_version":99')


def later_edition(site):
    """It may weigh attempts in another way."""
    site.edit("release.json", lambda manifest: manifest.update(wording=99))
    site.replace("ledger.csv", "could_not_reproduce,computed", "inconclusive,computed")
    edit_paper(site, lambda paper: paper.update(outcome="inconclusive"))


LATER = [
    later_rules,
    later_frozen_qualifier,
    later_notice_kind,
    later_qualifier,
    later_data_file,
    later_edition,
]


def fault_in_another_paper(site):
    bundle = ForgedBundle(site.read(TYPED))
    bundle.record["results"]["error"]["observed"] = "0.9"
    site.put_bundle(TYPED, bundle.fitted())


def fault_in_the_same_paper(site):
    edit_paper(site, lambda paper: paper["attempts"][0].update(outcome="reproduced"))


@pytest.mark.parametrize("fault", [fault_in_another_paper, fault_in_the_same_paper])
@pytest.mark.parametrize("later", LATER)
def test_a_site_from_a_later_release_is_not_known_until_a_fault_makes_it_wrong(site, later, fault):
    later(site)
    assert answer(site.folder) == 3
    fault(site)
    cannot_be_judged = (later, fault) == (later_rules, fault_in_the_same_paper)
    assert answer(site.folder) == (3 if cannot_be_judged else 1)


def test_an_unknown_code_that_no_answer_rests_on_does_not_excuse_a_wrong_badge(site):
    edit_paper(site, lambda paper: paper["attempts"][0]["by"][0].update(kind="later"))
    assert answer(site.folder) == 3
    site.replace(f"badge/{PAPER}.svg", "could not reproduce", "reproduced")
    assert answer(site.folder) == 1


def test_an_unknown_code_in_an_attempt_does_not_excuse_its_papers_outcome(site):
    edit_paper(site, lambda paper: paper["attempts"][0].update(outcome="later"))
    assert answer(site.folder) == 3
    site.replace("ledger.csv", "could_not_reproduce,computed", "mixed,computed")
    edit_paper(site, lambda paper: paper.update(outcome="mixed"))
    assert answer(site.folder) == 1


def test_a_row_that_is_no_object_is_wrong(site):
    site.edit("claims.json", lambda claims: claims["claims"].insert(0, PAPER))
    assert answer(site.folder) == 1


def test_a_scored_run_without_its_step_is_wrong(forged, tmp_path):
    del forged.event("run_started")["data"]["step"]
    assert answer_to_bundle(forged.rechained().fitted(), tmp_path) == 1


@pytest.fixture
def signed(ledger, tmp_path):
    """A released site, and the options of a reader who has its key and its checkpoint."""
    fill_with_specimens(ledger)
    key = new_key(ledger)
    (tmp_path / "seen").write_bytes(release(ledger, key))
    site, options = ForgedSite(ledger.build()), ("--key", key.public, "--since", tmp_path / "seen")
    assert answer(site.folder, *options) == 0
    return site, options


def test_a_host_cannot_switch_the_check_of_sentences_off(signed):
    site, options = signed
    for path in PAPER_FILES:
        site.replace(path, "Not in this attempt:", "Yes:")
    site.replace(f"badge/{PAPER}.svg", "could not reproduce", "reproduced")
    assert answer(site.folder, *options) == 1
    for wording, code in ((2, 1), (99, 3), (0, 3), (None, 1), ("1", 1)):
        site.edit("release.json", lambda manifest, wording=wording: manifest.update(wording=wording))
        assert answer(site.folder, *options) == code, wording


def test_a_later_manifest_hides_neither_a_wrong_key_nor_a_changed_bundle(signed, ledger):
    site, options = signed
    site.edit("release.json", lambda manifest: manifest.update(schema_version=99))
    assert answer(site.folder, *options) == 3
    assert answer(site.folder, "--key", new_key(ledger, "other").public) == 1
    bundle = ForgedBundle(site.read(TYPED))
    bundle.record["results"]["error"]["observed"] = "0.9"
    site.put_bundle(TYPED, bundle.rejudged().fitted())
    assert answer(site.folder, *options) == 1


def test_a_later_leaf_is_not_known(ledger, monkeypatch):
    fill_with_specimens(ledger)
    with monkeypatch.context() as later:
        later.setattr(leaves, "LEAF_VERSION", 99)
        release(ledger)
        site = ForgedSite(ledger.build())
    assert answer(site.folder) == 3
    site.replace(f"papers/{OTHER_PAPER}/index.json", '"reproduced"', '"mixed"')
    assert answer(site.folder) == 1


@pytest.fixture(params=[KeyError, TypeError, ValueError, ZeroDivisionError])
def crash(request, monkeypatch):
    """Make the verifier crash on every bundle."""

    def fail(*arguments):
        raise request.param("a made-up bug")

    monkeypatch.setattr(bundle_verifier, "check_record", fail)
    return request.param


def test_a_crash_is_never_called_tampering(specimen_site, crash):
    for target in (specimen_site, specimen_site / LOGGED):
        ran = cli("verify", target, "--jobs", "1")
        assert (ran.code, "a made-up bug" in ran.err) == (3, True)


@pytest.mark.parametrize("target", [fuzz_targets.bundle, fuzz_targets.record])
def test_a_crash_fails_the_fuzz_targets(target, crash):
    with pytest.raises(crash):
        target(fuzz_targets.TARGETS[target]()[0])


@pytest.mark.parametrize(
    "place", ["def judge_audit(", "    score, verified = "], ids=["on import", "in the rules"]
)
def test_a_crash_of_the_one_file_is_never_called_tampering(site, place):
    indent = place.removesuffix(place.lstrip())
    site.replace("verify/verify.py", f"\n{place}", f"\n{indent}raise KeyError\n{place}")
    for target in (site.folder, site.folder / LOGGED):
        command = [sys.executable, "-I", "-S", site.folder / "verify/verify.py", target]
        ran = subprocess.run(command, capture_output=True, text=True)
        assert (ran.returncode, "a fault in the verifier itself" in ran.stderr) == (3, True)
