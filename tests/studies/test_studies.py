"""The numbers of a real, small run, against values worked out independently."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pandas import DataFrame
from scipy.special import expit
from scipy.stats import binomtest
from workflow_runs import QUICK

from whyzero.claims import claim_ids
from whyzero.pipeline.tally import mean_share, wilson
from whyzero.studies.dimensions.measure import Shares
from whyzero.studies.dimensions.sample import FamilySource
from whyzero.studies.plane.published import PUBLISHED, compare
from whyzero.studies.recovery.summarise import half_success
from whyzero.studies.recovery.theory import recoverable_share

# Per cent of zeros for L1 and L2, by grid, threshold and exact; each holds to 0.05.
POPULATION = {
    "equal-importance": [(73.72, 5.27), (74.41, 5.23), (72.59, 0)],
    "weak-feature": [(81.50, 44.82), (82.00, 44.67), (80.698, 0)],
    "isotropic": [(66.67, 3.24), (67.51, 3.23), (65.306, 0)],
}


def table(workflow, name):
    return pd.read_csv(workflow.folder / "results" / f"{name}.csv")


def near(per_cent, trials, rounding=0.05):
    """Five standard errors, and the reference's own rounding."""
    share = per_cent / 100
    return pytest.approx(
        share, abs=5 * math.sqrt(share * (1 - share) / trials) + rounding / 100 * (share > 0)
    )


def test_all_eighteen_rates(quick):
    rates = table(quick, "plane/zero_rates")
    assert len(rates) == 18
    for row in rates.itertuples():
        expected = POPULATION[row.scenario][["grid", "threshold", "exact"].index(row.method)][
            row.penalty == "l2"
        ]
        assert row.trials == 60_000
        assert row.rate == near(expected, row.trials)
        interval = binomtest(row.zeros, row.trials).proportion_ci(method="wilson")
        assert (row.low, row.high) == pytest.approx(interval, abs=1e-10)


def test_what_else_the_plane_tallies(quick):
    draws = table(quick, "plane/rejections").set_index(["scenario", "penalty"])
    assert (draws.not_definite / draws.draws)["equal-importance", "l1"] == near(2.1, 60_000)
    assert (draws.inside_ball / draws.draws)["isotropic", "l2"] == near(math.pi, 60_000)
    dist = table(quick, "plane/dist").set_index(["scenario", "penalty", "up_to"]).cumulative
    assert dist["weak-feature", "l2", 0.01] == near(4.22, 60_000)
    assert dist["weak-feature", "l1", 0] == near(80.698, 60_000)
    grids = (
        table(quick, "plane/grid_refinement").set_index(["scenario", "penalty", "grid_points"]).rate
    )
    assert [grids["weak-feature", "l2", points] for points in (10, 100)] == [
        near(64.7, 5000),
        near(13.4, 5000),
    ]
    sweep = (
        table(quick, "plane/budget_sweep")
        .query("method == 'exact' and penalty == 'l1'")
        .set_index(["scenario", "budget"])
    )
    assert [sweep.rate["equal-importance", budget] for budget in (1, 3)] == [
        near(85.7, 5000),
        near(60.5, 5000),
    ]
    predicted = table(quick, "plane/predicted").rate
    assert predicted.tolist() == [
        pytest.approx(0.7259, abs=5e-5),
        0.80698007,
        pytest.approx(32 / 49),
    ]


def test_zero_shares(quick):
    shares = table(quick, "dimensions/zero_shares")
    assert not shares.query("penalty == 'l2'").zeros.any()
    l1 = shares.query("penalty == 'l1'").set_index(["family", "budget_kind", "dimension"])
    assert l1.any_zero_rate["isotropic", "fixed", 3] == near(100 * 1419 / 1498, 2000)
    for key, per_cent in {
        ("isotropic", "fixed", 2): 32.65,
        ("isotropic", "fixed", 100): 93.3,
        ("isotropic", "relative", 3): 42.1,
        ("isotropic", "relative", 100): 54.9,
        ("correlated", "relative", 2): 38.3,
        ("correlated", "relative", 10): 61.3,
    }.items():
        row = l1.loc[key]
        assert row.zero_share == pytest.approx(
            per_cent / 100, abs=1.25 * (row.zero_share_high - row.zero_share_low) + 0.001
        )


def test_l1_drops_the_weak_half():
    source = FamilySource(1, "weak-feature", 10, 2.0)
    tally = Shares(0.2)(source, source.draw(0, 2000))
    assert mean_share(tally["flatter"])[0] > 0.95 > 0.5 > mean_share(tally["steeper"])[0]


def test_recovery(quick):
    assert [recoverable_share(ratio) for ratio in (0.25, 0.5, 0.75)] == pytest.approx(
        [0.2674, 0.3857, 0.5337], abs=5e-5
    )
    cells = table(quick, "recovery/diagram")
    assert not cells.query("penalty == 'l2'").successes.any()
    cells = cells.query("penalty == 'l1'")
    assert cells.query("measurement_ratio > 0.6 and sparsity_ratio < 0.2").rate.min() == 1
    assert cells.query("0.2 < measurement_ratio < 0.6 and sparsity_ratio > 0.8").rate.max() == 0
    assert table(quick, "recovery/transition").observed.is_monotonic_increasing


def test_all_claims_hold_and_a_second_run_does_nothing(quick):
    claims = table(quick, "claims/claims")
    assert claims.claim.tolist() == claim_ids()
    assert claims.passed.all()
    assert "Nothing to be done" in quick.run(QUICK, "--dry-run")
    assert not [*quick.folder.glob("results/shards/**/*.npy")]


def test_the_logistic_fit_finds_the_crossing():
    shares, trials = np.linspace(0, 1, 51), np.full(51, 10**6)
    successes = (trials * expit(-30 * (shares - 0.37))).round().astype(int)
    assert half_success(shares, trials, successes)[0] == pytest.approx(0.37, abs=1e-5)
    assert math.isnan(half_success(shares, trials, trials * (shares < 0.5))[0])


def test_a_share_takes_the_trial_as_its_unit():
    all_or_nothing = np.r_[500, np.zeros(99, int), 500]
    assert mean_share(all_or_nothing)[1:] == pytest.approx(wilson(0.5, 1000), abs=1e-4)
    rng = np.random.default_rng(0)
    runs = [
        mean_share(np.bincount(rng.binomial(20, rng.beta(2, 2, 300)), minlength=21))
        for _ in range(1000)
    ]
    assert np.mean([low < 0.5 < high for _, low, high in runs]) == pytest.approx(0.95, abs=0.03)


def test_a_published_figure_keeps_to_its_settings_and_can_fail():
    equal = next(iter(PUBLISHED))

    def verdicts(zeros=738_000, scenario=equal, budget=2, points=25, threshold=0.13):
        cells = [(p, m, zeros, 10**6, 0, "") for p in ("l1", "l2") for m in ("grid", "threshold")]
        names = "penalty", "method", "zeros", "trials", "rate", "scenario"
        rates = DataFrame(cells, columns=names)
        rows = compare(rates, [scenario], budget, points, threshold)["published"].rows
        return [
            (row["method"], row["reproduced"])
            for row in rows
            if (row["source"], row["penalty"]) == ("post", "l1")
        ]

    assert verdicts() == [("grid", True), ("threshold", True)]
    assert verdicts(zeros=710_000, points=50) == [("threshold", False)]
    assert verdicts(zeros=770_000, threshold=0.1) == [("grid", False)]
    assert verdicts(budget=3) == verdicts(scenario=replace(equal, swap=0.5)) == []
