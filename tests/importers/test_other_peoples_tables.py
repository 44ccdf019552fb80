"""A register's table is read as it was published: nothing is lost in silence, and one flaw costs one warning."""

import io

import openpyxl
import pytest

from tests.support.importing import (
    SHEET,
    import_table,
    imported,
    outcomes,
    put,
    record,
    refused,
    refused_table,
    statuses,
    warnings,
)

SOURCE = ("--source-name", "Demo Register")


def mapped(ledger, sheet, mapping):
    return import_table(ledger, sheet, "--mapping", put(ledger, "map.yaml", mapping), *SOURCE)


@pytest.mark.parametrize("word", ["Null", "NA", "-", "#N/A", "X", ""])
def test_a_word_that_the_mapping_names_is_not_an_empty_cell(ledger, word):
    mapping = f"""
    columns: {{paper: Id, source_id: Id, verdict: Finding}}
    missing: [X]
    values: {{verdict: {{Positive: replicated, "{word}": not replicated}}}}"""
    mapped(ledger, f"Id,title,Finding\na,A,Positive\nb,B,{word}\n", mapping)
    assert outcomes(ledger) == {"a": "reproduced", "b": "could_not_reproduce"}


def test_such_a_word_also_counts_in_only_and_in_a_text(ledger):
    mapping = """
    only: {Finding: "Null"}
    columns: {paper: Id, source_id: Id, wording: "Found: {Finding}"}"""
    assert statuses(mapped(ledger, "Id,Finding\na,Positive\nb,Null\n", mapping)) == ["skipped", "added"]
    assert record(ledger, "reports/b/*/attempt.yaml")["source"]["wording"] == "Found: Null"


def test_a_verdict_of_null_that_no_mapping_names_gets_a_warning(ledger):
    report = import_table(ledger, "paper,verdict\na,Null\nb,NA\n", *SOURCE)
    assert warnings(report) == "the verdict 'Null' was taken for an empty cell"


TWO_ROW_HEADER = ",,Plain,,Pooled,\nEffect,Old,New,N,New,N\nDemo effect,0.50,0.40,10,0.45,20\n"


@pytest.mark.parametrize(
    "columns",
    [
        "title: Effect, published: Old, observed: column E, wording: column F",
        "title: Effect, published: Old, observed: column 5, wording: '{column f}'",
        "title: Effect, published: Old, observed: Pooled / New, wording: Pooled / N",
        "title: column A, published: column B, observed: column E, wording: column F",
    ],
)
def test_a_column_is_chosen_by_position_or_by_its_heading(ledger, columns):
    assert statuses(mapped(ledger, TWO_ROW_HEADER, f"columns: {{{columns}}}")) == ["skipped", "added"]
    attempt = record(ledger, "reports/*/*/attempt.yaml")
    assert (attempt["results"], attempt["source"]["wording"]) == ({"main": "0.45"}, "20")


@pytest.mark.parametrize(("name", "said"), [("New", "`column 3` or `column 5`"), ("column G", "no column")])
def test_a_column_that_is_not_one_column_is_refused(ledger, name, said):
    mapping = put(ledger, "map.yaml", f"columns: {{title: Effect, observed: {name}}}")
    assert said in refused_table(ledger, TWO_ROW_HEADER, "--mapping", mapping)[0][1]


def test_the_first_filled_of_several_columns_is_taken(ledger):
    sheet = "Id,Final,First\na,failed,replicated\nb,NA,replicated\n"
    mapped(ledger, sheet, "columns: {paper: Id, verdict: [Final, First]}")
    assert outcomes(ledger) == {"a": "could_not_reproduce", "b": "reproduced"}


def test_summaries_are_skipped_and_doubtful_rows_get_a_warning(ledger):
    rows = [
        "Mean reversion in prices",
        "Demo effect",
        "",
        "Mean (known effects only)",
        "Median",
        "Share that held",
    ]
    sheet = "title,published,observed\n" + "".join(f"{text},1,2\n" if text else ",,\n" for text in rows)
    report = import_table(ledger, sheet, *SOURCE)
    assert statuses(report) == ["added", "added", "skipped", "skipped", "added"]
    assert [item["line"] for item in report["problems"]] == [7]


def test_a_result_called_median_is_no_summary(ledger):
    sheet = "claim,published,observed\nmedian,1,2\n"
    assert statuses(import_table(ledger, sheet, "--paper", "10.5555/a", *SOURCE)) == ["added"]


@pytest.mark.parametrize("column", ["doi", "arxiv", "url", "code_url", "source_url", "year", "date"])
def test_a_faulty_detail_of_a_register_is_left_out(ledger, column):
    report = import_table(ledger, f"title,source_id,verdict,{column}\nT,1,failed,alpha_thesis\n", *SOURCE)
    assert [(item["line"], item["remedy"]) for item in report["problems"]] == [(2, "It was left out.")]
    assert list(outcomes(ledger).values()) == ["could_not_reproduce"]


def test_a_faulty_doi_among_ones_own_results_is_an_error(ledger):
    assert "not a DOI" in refused_table(ledger, "doi,title\nalpha_thesis,T\n")[0][1]


def test_columns_that_hold_only_a_format_do_not_count(ledger):
    book = openpyxl.Workbook()
    for number, cells in enumerate([["title", "verdict"], ["T", "failed"]], 1):
        book.active.append(cells)
        book.active[f"AMJ{number}"].number_format = "0.00"
    book.save(saved := io.BytesIO())
    assert statuses(import_table(ledger, saved.getvalue(), *SOURCE)) == ["added"]
    assert statuses(import_table(ledger, f"title,verdict{',' * 2000}\nT,failed\n", *SOURCE)) == ["unchanged"]


@pytest.mark.parametrize(
    "rows",
    [
        'a,"One,yes\nb,Two,yes\nc,Three",no\n',
        'a,"One,yes\nc,Three",no\n',
        'a,One,"yes\nb,Two,yes\nc,Three,no"\n',
        'a,"One,yes\nb,Two,yes\nc,Three,no"\n',
    ],
)
@pytest.mark.parametrize("delimiter", [",", ", ", ";", "\t"])
def test_stray_quotation_marks_do_not_merge_rows(ledger, rows, delimiter):
    [(line, text)] = refused_table(ledger, f"paper,title,verdict\n{rows}".replace(",", delimiter), *SOURCE)
    assert line == 2 and "quotation mark joins" in text


def test_a_cell_of_prose_may_have_several_lines(ledger):
    import_table(ledger, 'paper,wording,verdict\na,"Well, no\nand, so",failed\n', *SOURCE)
    assert record(ledger, "reports/a/*/attempt.yaml")["source"]["wording"] == "Well, no\nand, so"


@pytest.mark.parametrize(("encoding", "name"), [("cp1250", "Łucja Przykład"), ("mac-roman", "Zoé Müster")])
@pytest.mark.parametrize(
    ("importer", "text"),
    [
        ("table", "paper,title,authors\np,T,{}\n"),
        ("bibtex", "@misc{{p, title={{T}},\n author={{{{{}}}}}}}"),
        ("flora", "doi_o,title_o,doi_r,url_r,outcome,type,author_o\n,T,10.5555/r,,failed,replication,{}\n"),
    ],
)
def test_an_encoding_is_named_or_warned_about(ledger, importer, text, encoding, name):
    file = put(ledger, "input", text.format(name).encode(encoding))
    [warning] = imported(ledger, importer, file, "--dry-run")["problems"]
    sample = name.split()[0].encode(encoding).decode("cp1252")
    assert (warning["line"], warning["message"]) == (
        2,
        f"this file is not Unicode and was read as cp1252, which gives {sample!r}",
    )
    assert imported(ledger, importer, file, "--encoding", encoding)["problems"] == []
    assert record(ledger, "ledger/papers/*")["authors"] in ([name], [{"group": name}])


def test_a_wrong_encoding_is_refused(ledger):
    file = put(ledger, "sheet.csv", SHEET.encode("cp1252"))
    assert refused(ledger, "table", file, "--encoding", "utf-8")[0][0] == 4
    assert ledger.cli("import", "table", file, "--encoding", "base64").code == 2


def test_stray_quotation_marks_do_not_merge_the_rows_of_a_printed_table(ledger_2):
    table = 'Model,A,B\n"One,1,2\nTwo,3,4\nThree",5,6\n'
    [(line, text)] = refused_table(ledger_2, table, "--wide", "--paper", "10.5555/a")
    assert line == 2 and "joins lines 2 to 4" in text


def test_a_study_is_no_summary_whatever_it_is_called(ledger):
    sheet = "where,title,source_id,claim,verdict\n,Count,1,a,failed\nOverall,,2,b,failed\n"
    assert statuses(import_table(ledger, sheet, "--title", "T", *SOURCE)) == ["added", "added"]


@pytest.mark.parametrize("second", [",", "oops,T"])
def test_a_row_without_its_id_does_not_leave_the_others_to_decide(ledger, second):
    sheet = f"doi,title,source_id,claim,verdict\n10.5555/a,T,1,x,replicated\n{second},1,y,failed\n"
    [(line, text)] = refused_table(ledger, sheet, *SOURCE)
    assert line == 3 and "belong with line 2" in text


@pytest.mark.parametrize(("column", "ends"), [("paper", ("", "")), ("title", ("#ch1", "#ch2"))])
def test_a_books_link_does_not_join_its_chapters(ledger, column, ends):
    rows = "".join(
        f"{name},https://example.org/doi/10.5555/u{end},failed\n"
        for name, end in zip("ab", ends, strict=True)
    )
    assert import_table(ledger, f"{column},url,verdict\n{rows}", *SOURCE)["papers_added"] == 2


@pytest.mark.parametrize(
    ("sheet", "columns", "warning"),
    [
        (
            "paper,Final,First\na,Null,replicated\n",
            "{verdict: [Final, First]}",
            "'Null' was taken for an empty",
        ),
        ("a,failed\nb,failed\n", "{paper: column A, verdict: column B}", "'a', was taken for the header"),
        ('paper,title,verdict\na,"One, two,yes\nc,Three",no\n', "{}", "joins lines 2 to 3"),
        ("paper,authors\na,Bo Beta et al.\n", "{}", "cut short"),
    ],
)
def test_what_may_be_lost_gets_a_warning(ledger, sheet, columns, warning):
    mapping = put(ledger, "mapping.yaml", f"columns: {columns}\n")
    problems = import_table(ledger, sheet, "--mapping", mapping, *SOURCE)["problems"]
    assert [warning in one["message"] for one in problems] == [True]


def test_statistics_on_several_lines_are_one_cell(ledger):
    sheet = 'paper,wording,verdict\na,"t(1,20)=2\nF(1,30)=3",failed\n'
    assert import_table(ledger, sheet, *SOURCE)["problems"] == []
