"""Under rules 2, the recorder keeps the spread of its seeds, and reads statistics, variations and tables."""

import json

import pytest
from scipy import stats

from tests.support.ledgers import PAPER, claim
from tests.support.recording import RULE, STEP, Recorded

SEEDS = {"fit": STEP | {"seeds": ["1", "2", "3"], "take": "mean"}}
GRID = [["Model", "A", "B"], ["small", "60.0", "70.0"], ["large", "80.0", "90.0"]]
TABLE = claim(published=None, table=GRID, check={"kind": "point", "abs": "0.5"})


def by_seed(*outputs):
    return f"case $1 in {' '.join(f'{seed}) printf {json.dumps(text)};;' for seed, text in enumerate(outputs, 1))} esac"


def finished(attempt):
    """The claim's row on the site, which must verify."""
    attempt.do("run", "--step", "fit", "--no-sandbox")
    attempt.do("finish")
    attempt.ledger.build()
    assert attempt.ledger.verify().code == 0
    return attempt.ledger.json("claims.json")["claims"][0]


def test_the_spread_of_seeds_is_kept_and_their_mean_is_shown_rounded(ledger_2):
    script = by_seed("error=0.2087", "error=0.191", "error=0.226417")
    row = finished(Recorded(ledger_2, script, claims=[claim(published="0.18")], steps=SEEDS))
    assert (row["comparison"], row["verdict"], row["observed_n"]) == ("missed", "undetermined", 3)
    assert row["observed_sd"] == pytest.approx(stats.tstd([0.2087, 0.191, 0.226417]))
    for page in (f"papers/{PAPER}/index.html", f"papers/{PAPER}/index.md", f"papers/{PAPER}/first/index.md"):
        assert "0.209 (SD 0.0177)" in ledger_2.text(page)
        assert "0.2087056667" not in ledger_2.text(page)


def test_a_direction_is_paired_by_seed(ledger_2):
    ours, theirs = [61.0, 71.1, 80.9], [60, 70, 80]
    script = by_seed(*(f"error={one} base={other}" for one, other in zip(ours, theirs, strict=True)))
    rule = RULE | {"baseline": {"from": "stdout", "regex": r"base=(\S+)"}}
    beats = claim(check={"kind": "direction", "better": "higher"})
    row = finished(Recorded(ledger_2, script, claims=[beats], steps=SEEDS, read={"error": rule}))
    paired = stats.ttest_rel(ours, theirs).confidence_interval()
    assert (row["verdict"], row["noise_low"] - 70) == ("held", pytest.approx(paired.low))


@pytest.mark.parametrize(
    ("output", "rule"),
    [
        ("error=0.50** (SE 0.1)", {"regex": "error=(.*)"}),
        ("error=0.50 se=0.1", {"se": {"regex": r"se=(\S+)"}}),
        ("error=0.50 [0.304, 0.696]", {"ci": {"from": "stdout", "regex": r"\[.*"}}),
        (
            "error=0.50 lo=0.304 hi=0.696",
            {"ci_low": {"regex": r"lo=(\S+)"}, "ci_high": {"regex": r"hi=(\S+)"}},
        ),
    ],
)
def test_a_statistic_is_read_with_its_value(ledger_2, output, rule):
    claims = [claim(check={"kind": "significance"})]
    row = finished(Recorded(ledger_2, f"echo '{output}'", claims=claims, read={"error": RULE | rule}))
    assert (row["verdict"], row["observed_se"]) == ("held", pytest.approx(0.1, abs=1e-4))


def test_a_run_that_shows_its_value_without_the_statistic_earns_no_second_try(ledger_2):
    rule = RULE | {"se": {"regex": r"se=(\S+)"}}
    attempt = Recorded(ledger_2, "echo error=0.9 stderr 0.1", read={"error": rule})
    attempt.cli("run", "--step", "fit", "--no-sandbox")
    attempt.code("echo error=0.5 se=0.1")
    attempt.cli("run", "--step", "fit", "--no-sandbox")
    (row,) = attempt.cli("status", "--json").json["claims"]
    assert (row["verdict"], "values seen: 0.9" in row["reason"]) == ("unsupported", True)
    attempt.plan(read={"error": RULE})
    assert "`se` is still read" in attempt.cli("amend", "--reason", "Made up").err
    attempt.plan(read={"error": RULE | {"se": {"regex": r"stderr (\S+)"}}})
    attempt.do("amend", "--reason", "Made up")
    assert attempt.cli("status", "--json").json["claims"][0]["verdict"] == "missed"


def test_variations_are_read_and_none_can_be_dropped(ledger_2):
    variations = [{"label": name, "regex": rf"{name}=(\S+)"} for name in ("near", "far", "broken", "absent")]
    rule = RULE | {"variations": variations}
    attempt = Recorded(ledger_2, "echo error=0.5 near=0.51 far=0.9 broken=nan", read={"error": rule})
    attempt.do("run", "--step", "fit", "--no-sandbox")
    attempt.plan(read={"error": RULE | {"variations": variations[:1]}})
    assert "the variation 'far' stays" in attempt.cli("amend", "--reason", "Made up").err
    attempt.plan(read={"error": rule})
    attempt.do("finish")
    assert (
        ledger_2.entry()["robustness"]["text"] == "held in 1 of 4 variations of the analysis, with 2 unclear"
    )
    assert ledger_2.verify().code == 0


def test_a_table_is_read_from_a_runs_csv_and_each_cell_has_its_own_noise(ledger_2):
    outputs = [
        f"name,time,b,a\nlarge,9,{b},80\nextra,9,1,1\nsmall,9,{c},60.{n}\n"
        for n, b, c in [(1, 91, 75), (2, 93, 75), (3, 95, 75.1)]
    ]
    rule = {"step": "fit", "from": "stdout", "table": True}
    row = finished(Recorded(ledger_2, by_seed(*outputs), claims=[TABLE], steps=SEEDS, read={"error": rule}))
    assert [(cell["observed_text"], cell["verdict"]) for cell in row["cells"]] == [
        ("60.2", "held"),
        ("75.03333333", "missed"),
        ("80", "held"),
        ("93", "undetermined"),
    ]


@pytest.mark.parametrize(
    ("claims", "rule", "said"),
    [([TABLE], RULE, "table: true"), (None, RULE | {"se": {"regex": "x"}}, "several seeds")],
)
def test_a_rule_that_could_never_yield_a_verdict_is_refused_before_the_seal(ledger_2, claims, rule, said):
    attempt = Recorded(ledger_2, claims=claims, steps=SEEDS, read={"error": rule}, seal=False)
    assert said in attempt.cli("seal").err


def answer(attempt):
    return attempt.cli("status", "--json").json["answer"]


@pytest.mark.parametrize(
    ("check", "output"),
    [
        ({"kind": "significance"}, "0.45 (SE 0.9), p = 0.62"),
        ({"kind": "point", "printed": True}, "0.50 (0.9)"),
    ],
)
def test_seeds_do_not_wash_out_the_statistics_that_each_prints(ledger_2, check, output):
    claims, read = [claim(published="0.50 (SE 0.1)", check=check)], {"error": RULE | {"regex": "error=(.*)"}}
    row = finished(Recorded(ledger_2, f"echo 'error={output}'", claims=claims, steps=SEEDS, read=read))
    assert row["verdict"] == "missed"


def test_a_number_that_lacks_what_its_check_needs_earns_no_second_try(ledger_2):
    claims, read = [claim(check={"kind": "significance"})], {"error": RULE | {"regex": "error=(.*)"}}
    attempt = Recorded(ledger_2, "echo error=-0.3", claims=claims, read=read)
    attempt.cli("run", "--step", "fit", "--no-sandbox")
    attempt.code("echo 'error=0.5 (SE 0.1)'")
    attempt.cli("run", "--step", "fit", "--no-sandbox")
    assert "values seen: -0.3" in attempt.cli("status", "--json").json["claims"][0]["reason"]


def test_an_amendment_can_neither_blank_a_variation_nor_change_a_verdict_unseen(ledger_2):
    mended = {"label": "Mended", "regex": r"fixed=(\S+)", "se": {"regex": r"se=(\S+)"}, "fixes_error": True}
    attempt = Recorded(
        ledger_2, "echo error=0.5 fixed=0.9 se=0.1", read={"error": RULE | {"variations": [mended]}}
    )
    attempt.do("run", "--step", "fit", "--no-sandbox")
    for regex, said in (
        ("nothing", "a mistake in the paper's code"),
        (RULE["regex"], "read by a later rule"),
    ):
        attempt.plan(read={"error": RULE | {"variations": [mended | {"regex": regex}]}})
        attempt.do("amend", "--reason", "Made up")
        assert said in answer(attempt)
    attempt.do("finish")
    ledger_2.build()
    assert (ledger_2.badge().endswith("result changed by a later rule"), ledger_2.verify().code) == (True, 0)


def test_one_odd_cell_hides_no_miss_of_the_others(ledger_2):
    rule = {"step": "fit", "from": "stdout", "table": True}
    script = "printf 'Model;A;B\\nsmall;1;2\\nlarge;3;OOM (40GB)\\n'"
    row = finished(Recorded(ledger_2, script, claims=[TABLE], read={"error": rule}))
    assert [cell["verdict"] for cell in row["cells"]] == ["missed", "missed", "missed", "untested"]


def test_a_logged_proportion_for_a_percentage_gets_a_warning(ledger_2):
    finished(Recorded(ledger_2, "echo error=0.765", claims=[claim(published="76.5")]))
    assert [(one["code"], one["severity"]) for one in ledger_2.problems()] == [("off-by-100", "warning")]


SIGNIFICANT = {"published": "0.50, p = .01", "check": {"kind": "significance"}}
WHOLE_LINE = {"error": RULE | {"regex": "error=(.*)"}}


@pytest.mark.parametrize(
    ("fields", "outputs", "kind", "verdict"),
    [
        (SIGNIFICANT, ["0.10, p > .05", "0.11, p > .05", "0.12, p > .05"], "reproduction", "missed"),
        (SIGNIFICANT, ["0.55, p = .004", "0.50, p = .01", "0.40, p = .051"], "reproduction", "undetermined"),
        (
            SIGNIFICANT | {"published": "r = 0.30, n = 100", "scale": "correlation"},
            ["0.05, n = 20", "0.06, n = 20", "0.055, n = 20"],
            "replication",
            "undetermined",
        ),
        (
            {"published": "2.76 (SE 1.36)", "check": {"kind": "point", "printed": True}},
            ["2.76 (SE 1.36)", "2.76 (SE 1.33)", "2.76 (SE 1.42)"],
            "reproduction",
            "undetermined",
        ),
    ],
)
def test_what_each_seed_says_of_its_precision_is_weighed(ledger_2, fields, outputs, kind, verdict):
    script = by_seed(*(f"error={output}" for output in outputs))
    attempt = Recorded(ledger_2, script, claims=[claim(**fields)], steps=SEEDS, read=WHOLE_LINE, kind=kind)
    assert finished(attempt)["verdict"] == verdict


def test_a_repair_that_loses_the_seeds_statistics_leaves_their_miss(ledger_2):
    attempt = Recorded(
        ledger_2, "echo 'error=0.11 (SE 0.9)'", claims=[claim(**SIGNIFICANT)], steps=SEEDS, read=WHOLE_LINE
    )
    attempt.do("run", "--step", "fit", "--no-sandbox")
    attempt.plan(steps=SEEDS, read={"error": RULE})
    attempt.do("amend", "--reason", "Made up")
    assert answer(attempt).startswith("Not in this attempt")


def test_a_repair_that_reads_another_number_than_the_one_seen_says_so(ledger_2):
    absent = {"se": {"regex": r"se=(\S+)"}}
    attempt = Recorded(ledger_2, "echo error=0.9 train=0.5 sem 0.1", read={"error": RULE | absent})
    attempt.cli("run", "--step", "fit", "--no-sandbox")
    attempt.plan(read={"error": RULE | {"regex": r"train=(\S+)", "se": {"regex": r"sem (\S+)"}}})
    attempt.do("amend", "--reason", "Made up")
    assert "read by a later rule" in answer(attempt)


def test_other_lines_of_output_do_not_hide_a_table(ledger_2):
    script = "printf 'Model,A,B\\nsmall,1,2\\nlarge,3,4\\ndone; took 3 s, bye\\n'"
    rule = {"step": "fit", "from": "stdout", "table": True}
    assert finished(Recorded(ledger_2, script, claims=[TABLE], read={"error": rule}))["verdict"] == "missed"
