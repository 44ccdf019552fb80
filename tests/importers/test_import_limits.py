import csv
import gzip
import io
import zipfile

import openpyxl
import pytest

from reproledger import limits
from reproledger.rules.v1.limits import MAX_CLAIMS
from tests.support.importing import (
    SHEET,
    import_table,
    put,
    refused,
    refused_table,
)


def workbook_with(rows="", prologue=""):
    openpyxl.Workbook().save(empty := io.BytesIO())
    namespace = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    sheet = f'{prologue}<worksheet xmlns="{namespace}"><sheetData>{rows}</sheetData></worksheet>'
    with (
        zipfile.ZipFile(empty) as old,
        zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new,
    ):
        for name in old.namelist():
            new.writestr(name, sheet if name.endswith("sheet1.xml") else old.read(name))
    return saved.getvalue()


TOO_MUCH = {
    "rows": ("table", lambda: "doi,title\n" + "a,b\n" * (limits.MAX_IMPORT_ROWS + 1), "rows"),
    "columns": ("table", lambda: "doi,title" + ",x" * limits.MAX_IMPORT_COLUMNS, "columns"),
    "cells": ("table", lambda: "doi,title\n" + "," * (limits.MAX_IMPORT_CELLS + 1), "cells"),
    "claims": (
        "table",
        lambda: "paper,claim\n" + "".join(f"a,c{n}\n" for n in range(MAX_CLAIMS + 1)),
        "claims",
    ),
    "gzip": ("reclaim", lambda: gzip.compress(bytes(limits.MAX_JSON_BYTES + 1), 1), "MiB"),
    "cut gzip": ("reclaim", lambda: gzip.compress(b"{}")[:-9], "damaged"),
    "values": ("reclaim", lambda: '{"runs": [' + "[]," * limits.MAX_IMPORT_JSON_VALUES + "[]]}", "values"),
    "nesting": ("paperbench", lambda: "[" * 200_000, "nested too deeply"),
    "entries": ("bibtex", lambda: "@a{b,}" * (limits.MAX_IMPORT_ROWS + 1), "entries"),
    "unpacked workbook": ("table", lambda: workbook_with(" " * limits.MAX_WORKBOOK_BYTES), "unpacks to over"),
    "workbook entities": (
        "table",
        lambda: workbook_with(prologue='<!DOCTYPE w [<!ENTITY a "b">]>'),
        "entities",
    ),
    "far row": (
        "table",
        lambda: workbook_with('<row r="999999999"><c r="A999999999"><v>1</v></c></row>'),
        "rows",
    ),
    "far column": (
        "table",
        lambda: workbook_with(
            "".join(f'<row r="{n}"><c r="XFD{n}"><v>1</v></c></row>' for n in range(1, 999))
        ),
        "columns",
    ),
}


@pytest.mark.parametrize("name", TOO_MUCH)
def test_input_past_a_limit_is_refused(ledger, name):
    importer, content, said = TOO_MUCH[name]
    [(_, text)] = refused(ledger, importer, put(ledger, "input", content()))
    assert said in text


@pytest.mark.parametrize("importer", ["table", "bibtex", "flora", "codecheck", "reclaim", "paperbench"])
def test_an_absent_file_and_a_wrong_one_have_their_own_exit_codes(ledger, importer):
    assert ledger.cli("import", importer, ledger.root / "absent").code == 3
    for content in ("", "[1, 2]", '{"a": 1}', b"\x89PNG\x00"):
        assert refused(ledger, importer, put(ledger, "wrong", content))


def test_an_import_reads_a_long_cell_and_leaves_the_csv_limit_as_it_was(ledger):
    """The limit holds for the whole process, where it would also change what is read from evidence."""
    original = csv.field_size_limit(20)
    try:
        sheet = SHEET.replace("A Made-up Paper", "A Made-up Paper with a Longer Title")
        assert import_table(ledger, sheet)["papers_added"] == 2
        assert csv.field_size_limit() == 20
        assert "is not closed" in refused_table(ledger, f'{sheet}"open')[0][1]
        assert csv.field_size_limit() == 20
    finally:
        csv.field_size_limit(original)
