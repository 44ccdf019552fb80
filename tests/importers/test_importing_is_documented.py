import dataclasses
import re

import pytest

from reproledger.cli.commands.import_ import import_group
from reproledger.importers.registers.table_columns import COLUMNS, OTHER_SPELLINGS, TableMapping
from reproledger.importers.report import ImportReport
from tests.support.importing import import_table, outcomes, put
from tests.support.ledgers import REPOSITORY

PAGE = (REPOSITORY / "docs/importing.md").read_text(encoding="utf-8")


def section(title):
    return PAGE.partition(f"\n## {title}\n")[2].partition("\n## ")[0]


@pytest.mark.parametrize(
    ("title", "names"),
    [
        ("Columns", [*COLUMNS, *OTHER_SPELLINGS]),
        ("Mapping files", TableMapping.model_fields),
        ("The report", [field.name for field in dataclasses.fields(ImportReport)]),
    ],
)
def test_every_name_is_in_its_section(title, names):
    assert [name for name in names if f"`{name}`" not in section(title)] == []


def test_every_importer_and_option_is_described():
    options = {
        option
        for importer in import_group.commands.values()
        for param in importer.params
        for option in param.opts
    }
    wanted = [
        *(f"import {name}" for name in import_group.commands),
        *(f"`{name}" for name in options if name.startswith("--")),
    ]
    assert [name for name in wanted if not re.search(rf"{name}(?![\w-])", PAGE)] == []


def test_the_example_sheet_imports(ledger):
    import_table(ledger, re.search(r"```csv\n(.*?)```", PAGE, re.DOTALL)[1])
    assert list(outcomes(ledger).values()) == ["reproduced"]


def test_the_example_mapping_imports(ledger):
    mapping = put(ledger, "map.yaml", re.search(r"```yaml\n(.*?)```", PAGE, re.DOTALL)[1])
    import_table(
        ledger,
        "Study,Original DOI,r (O),r (R),Outcome,p (R),Finished\n7,10.5555/a,0.4,0.1,0,0.3,1\n",
        "--mapping",
        mapping,
    )
    assert list(outcomes(ledger).values()) == ["could_not_reproduce"]
