"""FLoRA, CODECHECK, PaperBench and BibLaTeX as they are written today, on made-up files."""

import json

import pytest

from tests.support.importing import imported, outcomes, put, record, refused, statuses, warnings

FLORA = "doi_o,title_o,doi_r,url_r,outcome,type\n"
REPRODUCTION = '10.5555/a,T,10.5555/r,NA,"computationally reproducible, robust",reproduction\n'
REPLICATION = "10.5555/a,T,10.5555/r,NA,failed,replication\n"


def import_flora(ledger, *rows):
    return imported(ledger, "flora", put(ledger, "flora.csv", FLORA + "".join(rows)))


def test_floras_first_part_gives_the_outcome_and_its_second_the_robustness_line(ledger_2):
    computations = {
        "computationally reproducible": "reproduced",
        "computationally successful": "reproduced",
        "computational issues": "inconclusive",
        "technical failure": "could_not_run",
        "not checked": "no_verdict",
    }
    lines = {
        "robust": "robust to other analyses, according to FLoRA",
        "robustness challenges": "not robust to every other analysis, according to FLoRA",
        "not checked": None,
        "robustness not checked": None,
    }
    pairs = [(first, second) for first in computations for second in lines]
    rows = (f'10.5555/{n},T{n},10.5555/r,,"{", ".join(pair)}",reproduction\n' for n, pair in enumerate(pairs))
    assert import_flora(ledger_2, *rows)["problems"] == []
    ledger_2.build()
    for number, (first, second) in enumerate(pairs):
        entry = ledger_2.json(f"papers/10.5555_{number}/index.json")
        assert (entry["outcome"], entry.get("robustness", {}).get("text")) == (
            computations[first],
            lines[second],
        )
    assert ledger_2.verify().code == 0


def test_format_1_takes_floras_new_words_after_an_upgrade(ledger):
    [warning] = import_flora(ledger, REPRODUCTION)["problems"]
    assert "reproledger upgrade" in warning["remedy"] and outcomes(ledger) == {"10.5555_a": "no_verdict"}
    assert ledger.cli("upgrade").code == 0
    assert import_flora(ledger, REPRODUCTION)["attempts_added"] == 0
    assert outcomes(ledger) == {"10.5555_a": "reproduced"}


def test_a_released_attempt_gains_no_verdict(ledger):
    import_flora(ledger, REPRODUCTION)
    assert (ledger.cli("release").code, ledger.cli("upgrade").code) == (0, 0)
    report = import_flora(ledger, REPRODUCTION)
    assert (statuses(report), report["files"]) == (["differs"], [])


def test_new_words_typed_in_format_1_name_the_upgrade(ledger):
    import_flora(ledger, REPLICATION)
    [file] = ledger.root.glob("reports/*/*/attempt.yaml")
    ledger.edit(file, "verdict: failed", "verdict: technical failure, robust")
    ran = ledger.cli("check")
    assert ran.code == 1 and "reproledger upgrade" in ran.out + ran.err


@pytest.mark.parametrize("earlier", [REPRODUCTION, REPLICATION])
def test_one_report_can_be_a_reproduction_and_a_replication(ledger_2, earlier):
    import_flora(ledger_2, earlier)
    assert import_flora(ledger_2, REPRODUCTION, REPLICATION)["attempts_added"] == 1
    for rows in ([REPLICATION, REPRODUCTION], [REPLICATION], [REPRODUCTION]):
        assert set(statuses(import_flora(ledger_2, *rows))) == {"unchanged"}
    found = {item["kind"]: item["outcome"] for item in ledger_2.entry("10.5555_a")["attempts"]}
    assert found == {"reproduction": "reproduced", "replication": "could_not_reproduce"}


def test_floras_flawed_rows_are_skipped_and_none_of_two_outcomes_is_preferred(ledger):
    rows = ["10.5555/b,B,10.5555/r,,failed,other\n", "10.5555/c,C,10.5555/r,,failed,replication\n"]
    report = import_flora(ledger, REPLICATION, REPLICATION.replace("failed", "successful"), *rows)
    assert [item["line"] for item in report["problems"]] == [2, 3, 4]
    assert list(outcomes(ledger)) == ["10.5555_c"]


def test_a_register_with_nothing_but_flaws_is_refused(ledger):
    assert (
        refused(ledger, "flora", put(ledger, "a.csv", FLORA + REPLICATION.replace("replication", "x")))[0][0]
        == 2
    )


CERTIFICATE = """\
%YAML 1.1
---
manifest: [{comment: It prints its results.}, {file: a.pdf}]
paper:
  title: T
  reference: https://doi.org/10.5555/preprint
  reference-other: [https://doi.org/10.5555/final, https://arxiv.org/abs/3001.01230]
certificate: 2030-001
"""


def test_a_certificate_keeps_its_other_references_and_a_comment_without_a_file(ledger):
    put(ledger, "all/b/codecheck.yml", "certificate: [")
    report = imported(ledger, "codecheck", put(ledger, "all/a/codecheck.yml", CERTIFICATE).parents[1])
    assert statuses(report) == ["added", "skipped"]
    assert record(ledger, "ledger/papers/10.5555_preprint.yaml") == {
        "title": "T",
        "arxiv": "3001.01230",
        "doi": "10.5555/preprint",
        "aliases": ["10.5555/final"],
    }
    fields = record(ledger, "reports/*/*/attempt.yaml")["source"]["fields"]
    assert fields == {"manifest": "It prints its results.\na.pdf"}


def test_a_certificate_joins_the_paper_that_another_reference_names(ledger):
    ledger.write("ledger/papers/final.yaml", "title: T\ndoi: 10.5555/final\n")
    assert (
        imported(ledger, "codecheck", put(ledger, "codecheck.yml", CERTIFICATE))["rows"][0]["paper"]
        == "final"
    )


@pytest.mark.parametrize(
    ("name", "text", "licence"),
    [
        ("LICENSE", "GNU GENERAL PUBLIC LICENSE\n  Version 3, 29 June 2007", "GPL-3.0"),
        ("COPYING", "GNU LESSER GENERAL PUBLIC LICENSE\n Version 2.1, February 1999", "LGPL-2.1"),
        ("LICENCE.md", "Attribution-ShareAlike 4.0 International", "CC-BY-SA-4.0"),
        (
            "license.txt",
            "Redistribution and use in source and binary forms ... to endorse or promote",
            "BSD-3-Clause",
        ),
        ("LICENSE", "CC0 1.0 Universal, or Apache License, Version 2.0", None),
    ],
)
def test_a_certificate_has_the_licence_beside_it(ledger, name, text, licence):
    put(ledger, name, text)
    imported(ledger, "codecheck", put(ledger, "codecheck.yml", CERTIFICATE))
    assert record(ledger, "reports/*/*/attempt.yaml")["source"].get("licence") == licence


RUN = "demo_00000000-0000-0000-0000-000000000001"


def judged(*scores, name=None):
    leaves = [{"id": name or f"n{at}", "weight": 1, "score": score} for at, score in enumerate(scores)]
    return {"graded_task_tree": {"id": "root", "weight": 1, "sub_tasks": leaves}}


@pytest.mark.parametrize("has_grade", [True, False])
def test_a_run_folder_is_one_attempt_with_its_date_and_duration(ledger, has_grade):
    metadata = {"run_id": RUN, "time_start": 1743156000.0, "runtime_in_seconds": 3600.0}
    runs = put(ledger, f"runs/group/{RUN}/metadata.json", json.dumps(metadata)).parents[2]
    for hour, output in enumerate([judged(0, 0), judged(1, 0)]):
        put(ledger, f"runs/group/{RUN}/submissions/T{hour}/a_grader_output_0.json", json.dumps(output))
    if has_grade:
        result = {"paper_id": "demo", "run_id": RUN, "agent_output": None, "judge_output": judged(1, 0)}
        put(ledger, f"runs/group/{RUN}/grade.json", json.dumps({"paperbench_result": result}))
    assert imported(ledger, "paperbench", runs)["problems"] == []
    [attempt] = ledger.entry("paperbench-demo")["attempts"]
    assert (attempt["date"], attempt["cost"]["amount"], attempt["rubric_score"]) == ("2025-03-28", 3600, 0.5)


def test_a_grading_imported_without_its_run_is_found_again(ledger):
    text = json.dumps(judged(1, 0))
    imported(ledger, "paperbench", put(ledger, "grader_output.json", text), "--paper", "paperbench-demo")
    in_run = put(ledger, f"{RUN}/submissions/T0/a_grader_output_0.json", text)
    assert imported(ledger, "paperbench", in_run)["attempts_added"] == 0


def test_nodes_that_share_an_id_are_all_scored(ledger):
    file = put(ledger, "grader_output.json", json.dumps(judged(1, 0, 0, 0, name="same")))
    assert "share an id: 'same'" in warnings(imported(ledger, "paperbench", file, "--paper", "demo"))
    assert ledger.entry("demo")["attempts"][0]["rubric_score"] == 0.25


def import_entry(ledger, fields, more=""):
    report = imported(ledger, "bibtex", put(ledger, "a.bib", f"@article{{a, {fields}}}\n{more}"))
    return record(ledger, "ledger/papers/*"), warnings(report)


def test_biblatex_names_in_parts_and_a_list_that_is_cut_short(ledger):
    names = "family=Test, given=Bo, prefix=van der, useprefix=true and Made-up Consortium and others"
    paper, said = import_entry(ledger, f"title={{T}}, author={{{names}}}")
    assert paper["authors"] == [{"family": "van der Test", "given": "Bo"}, {"group": "Made-up Consortium"}]
    assert "cut short" in said


def test_a_subtitle_is_kept_and_a_crossref_gives_the_year_and_venue(ledger):
    volume = "@proceedings{Vol, title={Demo Meeting}, year={2017}, doi={10.5555/volume}}"
    paper, said = import_entry(ledger, "title={One}, subtitle={Two}, crossref={vol}", volume)
    assert (paper, said) == ({"title": "One: Two", "year": "2017", "venue": "Demo Meeting"}, "")


@pytest.mark.parametrize(
    ("fields", "year", "said"),
    [
        ("stray text\n year={2030}", "2030", "'stray text' before `year`"),
        ("% a comment\n year={2030}", "2030", ""),
        ("% year={1999},\n year={2030}", "2030", ""),
        ("note={N}\n year={2030}", None, "`note` runs into `year`"),
        ("year={2030} stray", None, "stray text"),
        ("crossref={absent}", None, "not in this file"),
        (r"subtitle={\demo{} again}", None, r"\demo"),
    ],
)
def test_no_field_of_an_entry_is_lost_in_silence(ledger, fields, year, said):
    paper, warned = import_entry(ledger, f"title={{T}},\n {fields}")
    assert paper.get("year") == year and said in warned and bool(warned) == bool(said)


@pytest.mark.parametrize(
    ("fields", "arxiv"),
    [
        ("note={arXiv:3001.01230 [cs]}", "3001.01230"),
        (r"howpublished={\url{https://arxiv.org/abs/3001.01230}}", "3001.01230"),
        ("journal={CoRR}, volume={abs/3001.01230}", "3001.01230"),
        ("note={A reply to arXiv:3001.01230}", None),
    ],
)
def test_an_entrys_id_is_found_in_its_usual_places(ledger, fields, arxiv):
    assert import_entry(ledger, f"title={{T}}, {fields}")[0].get("arxiv") == arxiv
