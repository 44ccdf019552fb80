import hashlib

import orjson
import pytest

from reproledger.formats.addresses import safe_path
from reproledger.render.site.data_files import LOOKUP
from reproledger.render.views import SectionInput
from tests.support.ledgers import PAPER, claim, tree
from tests.support.varied import DOI


def shard(ledger, key):
    return ledger.json(f"lookup/{hashlib.sha256(key.encode()).hexdigest()[:2]}.json")


@pytest.mark.parametrize("key", [PAPER, DOI, "demo seven"])
def test_each_id_leads_to_its_paper(varied, key):
    assert shard(varied, key)["ids"][key] == PAPER


@pytest.mark.parametrize("key", [PAPER, DOI, "demo seven"])
def test_each_id_has_the_answer_in_one_fetch(varied, key):
    answer, full = varied.json(f"id/{safe_path(key)}.json"), varied.json(f"papers/{PAPER}/index.json")
    for field in ("id", "title", "authors", "year", "url", "outcome", "answer", "assurance"):
        assert answer[field] == full[field]
    assert answer["qualifiers"][0] == full["qualifiers"][0]


def test_an_imported_answer_names_its_register(ledger):
    ledger.paper()
    ledger.attempt(source={"name": "Made-up Register", "verdict": "failed"}, results=None, by=None)
    ledger.build()
    answer = ledger.json(f"id/{PAPER}.json")
    assert (answer["registers"], answer["ai_agent"], answer["run_by"]) == (["Made-up Register"], False, None)


@pytest.mark.parametrize("own", ["id", f"id/{PAPER}.json", f"ID/{PAPER}.json/more.txt"])
def test_a_ledgers_own_file_wins_over_an_answer_until_it_is_taken_away(ledger_2, own):
    ledger_2.paper()
    ledger_2.attempt()
    ledger_2.build()
    file = ledger_2.write(f"site_src/static/{own}", "Our own words")
    assert [(one["code"], one["severity"]) for one in ledger_2.problems()] == [("address-taken", "warning")]
    ledger_2.build()
    assert ledger_2.text(own) == "Our own words"
    assert ledger_2.verify().out.startswith("Verified, except")
    file.unlink()
    ledger_2.build()
    assert ledger_2.json(f"id/{PAPER}.json")["outcome"] == "reproduced"


def test_an_empty_ledger_has_every_shard(ledger):
    shards = tree(ledger.build() / "lookup")
    assert shards == {f"{number:02x}.json": b'{"schema_version":1,"ids":{}}\n' for number in range(256)}


def test_a_draft_is_in_no_output(varied):
    assert [path for path, data in tree(varied.public).items() if b"embargoed" in data.lower()] == []


def test_a_paper_with_many_attempts_is_still_answered_in_two_small_fetches(ledger):
    ledger.paper(doi=DOI, claims=[claim(), *(claim(f"c{number}") for number in range(7))])
    for number in range(8):
        ledger.attempt(f"try-{number}")
    full = ledger.entry()
    path = shard(ledger, DOI)["brief"][PAPER]
    assert (ledger.public / path).stat().st_size < 30_000 < len(ledger.text(f"papers/{PAPER}/index.json"))
    brief = ledger.json(path)
    assert (brief["answer"], brief["attempts_total"]) == (full["answer"], 8)
    assert [item["code"] for item in brief["qualifiers"]] == ["untested", "never_sealed", "no_expert_review"]
    assert brief["qualifiers_total"] == 9


def test_a_small_paper_has_no_brief_form(varied):
    assert "brief" not in shard(varied, DOI)
    assert list(varied.public.glob("papers/*/index.brief.json")) == []


def test_about_names_the_digest_of_the_ledger(varied):
    about = varied.json("about.json")
    assert about["ledger_sha256"] == hashlib.sha256((varied.public / "ledger.json").read_bytes()).hexdigest()
    assert (about["name"], about["contact"]) == ("Made-up Ledger", "keepers@example.org")


def test_a_shard_stays_small_at_ten_thousand_papers():
    papers = [
        (f"3001.{number:05}", f"10.5555/journal-of-made-up-results.2030.{number}") for number in range(10_000)
    ]
    parts = [orjson.dumps([paper, [paper, doi], "ids", None]) for paper, doi in papers]
    shards = [output.content for output in LOOKUP.outputs(SectionInput(None, parts, {}))]
    assert sum(len(orjson.loads(content)["ids"]) for content in shards) == 20_000
    assert max(map(len, shards)) < 30_000


def test_a_format_1_answer_is_not_credited_to_someone_whom_it_overrules(ledger):
    ledger.site(format="1")
    ledger.paper()
    ledger.attempt(results={"error": "0.9"})
    source = {"name": "Made-up Register", "verdict": "reproduced"}
    ledger.attempt("imported", by=["checker-b"], date="2021", results=None, source=source)
    ledger.build()
    answer = ledger.json(f"id/{PAPER}.json")
    assert (answer["outcome"], answer["run_by"]) == ("could_not_reproduce", "Checker Alpha")
