from reproledger.canonical import sha256_hex
from reproledger.formats.bundle import Member
from reproledger.model.artifact import GUIDE_FILE, SCAFFOLDS, ambiguity_table, artifact_components


def members(files):
    return {f"artifact/{path}": Member.of(f"artifact/{path}", text.encode()) for path, text in files.items()}


def present(files):
    return {item.name: list(item.files) for item in artifact_components(members(files)) if item.files}


def test_untouched_scaffolds_count_as_nothing():
    assert present(SCAFFOLDS | {"LICENSE": "MIT", "src/__init__.py": ""}) == {}
    assert ambiguity_table(members(SCAFFOLDS)) is None


def test_the_scaffolds_keep_their_bytes_so_that_released_ones_stay_recognisable():
    assert sha256_hex("".join(SCAFFOLDS.values()).encode())[:16] == "82fed006cf6a0956"


def test_each_file_counts_for_one_component():
    written = {"setup.sh": "pip", "fit.py": "x", "src/run.py": "x", "experiments/a.sh": "x", GUIDE_FILE: "x"}
    assert present(SCAFFOLDS | written) == {
        "code": ["artifact/fit.py", "artifact/src/run.py"],
        "environment": ["artifact/setup.sh"],
        "launchers": ["artifact/experiments/a.sh"],
        "guide": [f"artifact/{GUIDE_FILE}"],
    }


def test_the_ambiguity_table_is_told_from_other_tables_and_from_code():
    guide = (
        "# Guide\n| a | b |\n|---|---|\n| 1 | 2 |\n\n## Ambiguities\n```\n| x |\n|---|\n| y |\n```\n"
        "| id | gap | fix |\n|:--|---|--:|\n| A1 | `a\\|b` is open | took a | extra |\n| A2 | short\n"
    )
    table = ambiguity_table(members({GUIDE_FILE: guide}))
    assert table.header == ("id", "gap", "fix")
    assert table.rows == (("A1", "`a|b` is open", "took a"), ("A2", "short", ""))


def test_a_sentence_right_under_the_ambiguity_table_is_no_row():
    guide = "| id | resolution |\n|---|---|\n| A1 | took a |\nNothing else was open.\n"
    assert ambiguity_table(members({GUIDE_FILE: guide})).rows == (("A1", "took a"),)
