"""The shape of `collections/<collection>/index.json`. The docstrings are published as the field reference."""

from __future__ import annotations

from typing import Literal, NotRequired, TypedDict

from reproledger.formats.rows import AttemptKind, AttemptSummary, Tier
from reproledger.formats.site_files import Versioned
from reproledger.rules.v1.record import AuditVerdict, Basis


class Rate(TypedDict):
    """A share, with its denominator and its 95% Wilson score interval."""

    count: int
    """The numerator."""
    of: int
    """The denominator."""
    rate: float | None
    """From 0 to 1; null when the denominator is 0."""
    low: float | None
    """The interval's lower end."""
    high: float | None
    """The interval's upper end."""


class Spending(TypedDict):
    """What the runs were granted and what they spent, in one unit."""

    unit: str
    """The unit, as the runs write it."""
    budget: float | None
    """The sum of the budgets; null if no run states one."""
    runs_with_budget: int
    """The number of runs in that sum."""
    cost: float | None
    """The sum of the costs; null if no run states one."""
    runs_with_cost: int
    """The number of runs in that sum."""
    mean_cost: float | None
    """`cost` over `runs_with_cost`."""


class FlagCount(TypedDict):
    """How often auditors raised one kind of flag."""

    kind: str
    """The kind of fault."""
    low: int
    """Flags of low severity."""
    med: int
    """Flags of medium severity."""
    high: int
    """Flags of high severity, which disqualify a run."""


class SelfReportCount(TypedDict):
    """The audited runs that said one thing of themselves and got one verdict."""

    self_report: str
    """The attempter's own verdict, in its own words."""
    audit_verdict: AuditVerdict
    """The audit's verdict."""
    runs: int
    """The number of runs."""


class Figures(TypedDict):
    """What is counted over a set of runs."""

    runs: int
    """The number of current runs, repeats included."""
    outcomes: dict[str, int]
    """Runs by outcome or, in format 2, by `reading`. An outcome that no run has is left out."""
    reproduced_of_graded_runs: Rate
    """Reproduced runs, of those whose outcome is not `no_verdict`."""
    reproduced_of_papers: Rate | None
    """Papers with a reproduced run, of all in the set (or tier), attempted or not; null if no run is graded."""
    audited_runs: int
    """The number of runs with an audit."""
    audit_verdicts: dict[str, int]
    """Audited runs by the verdict that follows from score and flags."""
    score_counts: list[int]
    """Audited runs by score after any cap: eleven counts, for 0 to 10."""
    mean_score: float | None
    """The mean of those scores."""
    rubric_runs: int
    """The number of runs with a graded rubric."""
    mean_rubric_score: float | None
    """The mean of their scores, from 0 to 1."""
    modes: dict[str, int]
    """Runs by how they turned out, in the auditors' words; commonest first."""
    flags: list[FlagCount]
    """The audits' flags, commonest kind first."""
    self_reports: list[SelfReportCount]
    """The attempters' own verdicts against the audits'."""
    spending: list[Spending]
    """Budget and cost, one item for each unit."""


class CollectionTotal(Figures):
    """The figures for all current runs of one basis."""

    basis: Basis
    """Computed and imported verdicts are never added up."""


class CollectionGroup(CollectionTotal):
    """The figures for one attempter in one tier, under one condition. Tiers hold different papers."""

    tier: Tier | None
    """The runs' tier."""
    attempter: str | None
    """The ids of those who ran them, joined by `+`."""
    attempter_name: str | None
    """Their names."""
    condition: str | None
    """The runs' condition."""


class ComparedCondition(Figures):
    """The figures for one condition's graded runs on the shared papers."""

    condition: str
    """The condition."""
    attempters: list[str]
    """Who made these runs."""


class ConditionComparison(TypedDict):
    """Two conditions, on the papers that have a graded run under both."""

    basis: Basis
    """The basis of the runs compared."""
    shared_papers: int
    """The number of such papers."""
    conditions: list[ComparedCondition]
    """The two conditions."""


class PaperInSet(TypedDict):
    """A paper of a collection's set, attempted or not."""

    id: str
    """Its id in this ledger."""
    title: str | None
    """Its title; null if none is given, or if it has no published attempt."""
    tier: Tier | None
    """The tier that the collection gives it."""
    url: str | None
    """Its page on this site; null if it has no published attempt."""


class RunFlag(TypedDict):
    """A fault that a run's auditor found."""

    kind: str
    """The kind of fault."""
    severity: Literal["low", "med", "high"]
    """One `high` flag disqualifies the run."""


class RunName(TypedDict):
    """Which attempt is meant, and whose it is."""

    paper: str
    """The paper's id."""
    attempt: str
    """The attempt's id."""
    attempter: str | None
    """The ids of those who ran it, joined by `+`."""
    attempter_name: str | None
    """Their names."""
    url: str
    """The report's page on this site. Cite this."""


class CollectionRun(RunName, AttemptSummary):
    """An attempt that names the collection. `ledger.json` has the rest of its fields."""

    mode: str | None
    """How it turned out, in the auditor's words."""
    flags: list[RunFlag]
    """The audit's flags."""
    scored_by_model: NotRequired[list[Literal["audit", "rubric"]]]
    """Which of its scores are an AI agent's judgement, if any is."""
    kind: NotRequired[AttemptKind]
    """A reproduction uses the paper's data; a replication tests the claim anew."""
    register: NotRequired[str | None]
    """The name of the register that it was imported from."""


class CriterionCount(TypedDict):
    """How a collection's replications fare by one criterion. An effect that lacks what it needs is left out."""

    criterion: str
    """`sign`, `significance`, `within_band`, `consistent`, or `source` for the verdicts of the register."""
    label: str
    """The same in words. It may be reworded."""
    held: int
    """The number that meet it."""
    missed: int
    """The number that fail it."""
    undetermined: int
    """The number for which it cannot tell."""


class CollectionFile(Versioned):
    """A campaign or a benchmark: its figures, its papers and every run."""

    id: str
    """Its permanent id."""
    name: str
    """Its name."""
    kind: Literal["campaign", "benchmark"]
    """In a benchmark the attempter is on trial, not the paper."""
    description: str | None
    """What it is, as Markdown."""
    credit: str | None
    """Who made it."""
    licence: str | None
    """The licence of its data."""
    tiers: dict[str, str]
    """What each tier means here."""
    url: str
    """Its page on this site."""
    source_url: str | None
    """Its own site."""
    totals: list[CollectionTotal]
    """One item for each basis that has a current run. It adds up both questions and all registers; `runs` tells them apart."""
    groups: list[CollectionGroup]
    """One item for each basis, tier, attempter and condition."""
    comparisons: list[ConditionComparison]
    """One item for each two of the eight commonest conditions."""
    papers: list[PaperInSet]
    """The whole set: the papers that the collection lists, and any other that has a run."""
    runs: list[CollectionRun]
    """Every run, with repeats and those withdrawn or superseded."""
    criteria: NotRequired[list[CriterionCount]]
    """Format 2: present if its replications give effects, on a `scale` or with `effect` or a statistical check."""
