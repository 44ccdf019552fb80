import re

from reproledger.formats.addresses import safe_path
from reproledger.render.schemas import INPUT_FORMATS, OUTPUT_FORMATS, csv_tables, field_tables
from tests.support.ledgers import REPOSITORY, tree

MANUAL = "".join(
    (REPOSITORY / f"docs/{page}.md").read_text(encoding="utf-8") for page in ("outputs", "fields")
)


def section(heading):
    return re.split(r"\n#+ ", MANUAL.partition(f"# {heading}\n")[2])[0]


def test_every_output_field_is_documented():
    tables = [*field_tables(*(item.model for item in OUTPUT_FORMATS)), *csv_tables()]
    rows = [(table.name, row.name) for table in tables for row in table.rows]
    assert [(table, name) for table, name in rows if f"`{name}`" not in section(table)] == []


def test_every_schema_is_documented():
    assert [
        item.name for item in (*INPUT_FORMATS, *OUTPUT_FORMATS) if f"`{item.name}`" not in section("Schemas")
    ] == []


def test_every_path_of_the_site_is_documented(varied):
    cells = re.findall(r"^\| (`.*?`) \|", section("Paths"), re.MULTILINE)
    paths = [re.sub("/$", "/index.html", path) for path in re.findall("`(.+?)`", " ".join(cells))]
    known = re.compile(
        "|".join(re.sub("<.+?>", "[^/]+", re.escape(path)).replace(r"\*", ".+") for path in paths)
    )
    assert [path for path in tree(varied.public) if not known.fullmatch(path)] == ["about/index.html"]


def test_the_examples_of_safe_paths_are_right():
    examples = dict(re.findall(r"\| `(\S+)` \| `(\S+)` \|$", section("Ids"), re.MULTILINE))
    assert len(examples) == 5
    assert {key: safe_path(key) for key in examples} == examples
