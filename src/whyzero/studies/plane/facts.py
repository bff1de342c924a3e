"""What the first screen and the experiment's chapter say."""

from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Literal

from pandas import DataFrame

from whyzero.pipeline.settings import Settings
from whyzero.pipeline.table import read_tables, records, where
from whyzero.solvers import L2
from whyzero.studies.plane.findings import SMALL_DIST, Findings, findings
from whyzero.studies.plane.measure import NEAR_MISSES
from whyzero.studies.plane.plan import SCENARIOS_IN_A_FIGURE
from whyzero.studies.plane.published import TRIALS as PUBLISHED_TRIALS
from whyzero.studies.plane.settings import PlaneSettings

TABLES = (
    "zero_rates",
    "predicted",
    "published",
    "rejections",
    "dist",
    "near_misses",
    "points",
    "grid_refinement",
    "budget_sweep",
    "alpha_sweep",
)
MAX_IN_THE_ANSWER = 3
MANY = 0.1  # of the trials


@dataclass(frozen=True)
class Comparisons:
    """With the published figures, for one way of counting."""

    count: int
    passed: int

    @property
    def all_pass(self) -> bool:
        return self.passed == self.count


@dataclass(frozen=True)
class PlaneFacts:
    own: PlaneSettings
    scenarios: list[Findings]
    drawn: list[Findings]  # those in the report's own figures
    further_pages: list[int]  # of each summary figure, for the other scenarios
    in_the_post: list[Findings]
    leading: list[Findings]  # those that the answer quotes
    others: list[Findings]  # those drawn that it does not
    published: list[SimpleNamespace]
    on_grid: Comparisons
    by_cut_off: Comparisons
    post_on_grid: Comparisons
    post_fits_both: bool
    l2_trials: int
    l2_zeros: int
    real_l2_zeros: list[Findings]
    rounded_l2_zeros: int
    l2_bound: float | None  # from simulation alone, where it saw no zero
    fading: Findings | None  # the one with the most false zeros of L2 that a finer grid removes
    lasting: list[Findings]  # those with many that even the finest grid counts
    is_long_enough: bool  # to test a published figure
    grid_ends: tuple[int, int]
    near_miss_dist: float
    l2_misses_more: list[Findings]
    l2_always_misses_more: bool
    l2_story: Literal["real", "near", "none"]
    several_grids: bool
    some_small_l2: bool
    some_apart: bool
    first_has_ends: bool
    falling_with_budget: list[Findings]  # of those drawn, here and below
    all_fall_with_budget: bool
    all_rise_with_alpha: bool
    penalised_l2_zeros: list[Findings]
    sweep_trials: int
    small_dist: float = SMALL_DIST


def _comparisons(rows: DataFrame) -> Comparisons:
    return Comparisons(len(rows), int(rows.reproduced.sum()))


def facts(settings: Settings, results: Path) -> PlaneFacts:
    own = settings.of(PlaneSettings)
    tables = read_tables(results / "plane" / f"{name}.csv" for name in TABLES)
    found = [findings(scenario, own.budget, tables) for scenario in own.drawn_scenarios()]
    published, post = tables["published"], where(tables["published"], source="post")
    in_the_post = [each for each in found if each.published and not each.published_by_parr]
    l2_zeros = sum(each.exact.l2.zeros for each in found)
    real = [each for each in found if each.l2_zeros_are_real]
    grids = tables["grid_refinement"].grid_points
    fading = [each for each in found if each.l2_fades]
    drawn = found[:SCENARIOS_IN_A_FIGURE]
    counted = where(tables["zero_rates"], penalty=L2.name).zeros.any()
    leading = (in_the_post or found)[:MAX_IN_THE_ANSWER]
    return PlaneFacts(
        own=own,
        scenarios=found,
        drawn=drawn,
        further_pages=[*range(2, (len(found) - 1) // SCENARIOS_IN_A_FIGURE + 2)],
        in_the_post=in_the_post,
        leading=leading,
        others=[each for each in drawn if not any(each is first for first in leading)],
        published=records(published),
        on_grid=_comparisons(where(published, method="grid")),
        by_cut_off=_comparisons(where(published, method="threshold")),
        post_on_grid=_comparisons(where(post, method="grid")),
        post_fits_both=len(set(post.method)) > 1 and bool(post.reproduced.all()),
        l2_trials=own.trials * len(found),
        l2_zeros=l2_zeros,
        real_l2_zeros=real,
        rounded_l2_zeros=l2_zeros - sum(each.exact.l2.zeros for each in real),
        l2_bound=None if l2_zeros else found[0].exact.l2.high,
        fading=max(fading, key=lambda each: each.grid.l2 - each.exact.l2.rate, default=None),
        lasting=[
            each
            for each in found
            if each.refinement.l2[1] - each.exact.l2.high > MANY and not each.l2_fades
        ],
        is_long_enough=own.trials >= PUBLISHED_TRIALS,
        grid_ends=(grids.min(), grids.max()),
        near_miss_dist=NEAR_MISSES[-1] * own.budget**2,
        l2_misses_more=[each for each in found if each.l2_misses_more],
        l2_always_misses_more=all(each.l2_misses_more for each in found),
        l2_story="real" if real else "near" if counted else "none",
        several_grids=grids.min() < grids.max(),
        some_small_l2=any(each.small_l2 > 0 for each in drawn),
        some_apart=any(each.agreement == "apart" for each in found),
        first_has_ends=all(values.has_ends for values in found[0].scenario.centre),
        falling_with_budget=[each for each in drawn if each.falls_with_budget],
        all_fall_with_budget=all(each.falls_with_budget for each in drawn),
        all_rise_with_alpha=all(each.rises_with_alpha for each in drawn),
        penalised_l2_zeros=[each for each in drawn if each.penalised_l2_zeros],
        sweep_trials=min(own.trials, own.sweep.trials),
    )
