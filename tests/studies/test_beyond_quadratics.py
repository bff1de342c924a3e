"""The studies of noisy selection and of networks, and the logistic loss's quadratic model."""

import numpy as np
import pandas as pd
import pytest
from configs import load
from pages import words_of
from workflow_runs import Workflow

import whyzero
from whyzero.errors import Refusal
from whyzero.pipeline.tally import share_of_totals
from whyzero.studies.networks.measure import Trainings, distinct_kinks, live_kinks
from whyzero.studies.networks.sample import RunSource
from whyzero.studies.networks.training import STEP, Network, objective, take_steps
from whyzero.studies.selection.measure import AlongThePath
from whyzero.studies.selection.sample import NoisySource
from whyzero.studies.selection.theory import Setting, least_false_share, state_evolution
from whyzero.studies.selection.verdicts import ByTheTableCommand

SQUARE, WIDE = Setting(1, 0.2, 0.25), Setting(0.5, 0.1, 0.25)


@pytest.mark.parametrize(
    ("setting", "alpha", "shares"),
    [
        (SQUARE, 1, (0.9029, 0.4099, 0.1560, 0.1602)),
        (SQUARE, 0.25, (0.6071, 0.9484, 0.5173, 0.0679)),
        (WIDE, 0.5, (0.8461, 0.7438, 0.5168, 0.0586)),
        (WIDE, 0.1, (0.6214, 0.9234, 0.7561, 0.0538)),
    ],
)
def test_state_evolution(setting, alpha, shares):
    assert state_evolution(setting, alpha) == pytest.approx(shares, abs=6e-5)


def test_the_bound_that_no_signal_beats():
    found = [least_false_share(setting, u) for setting in (SQUARE, WIDE) for u in (0.5, 0.8, 1)]
    assert found == pytest.approx([0.0209, 0.0984, 0.1577, 0.0459, 0.1998, 0.3045], abs=6e-5)


@pytest.mark.parametrize("seed", range(6))
def test_simulation_meets_state_evolution_above_the_bound(seed):
    rng = np.random.default_rng(seed)
    rows, non_zeros, noise = rng.integers(150, 700), rng.integers(30, 200), [0, 0.1, 1][seed % 3]
    source, alphas = NoisySource(seed, "any", 400, rows, non_zeros, noise), (0.8, 0.2)
    tally = AlongThePath(alphas)(source, source.draw(0, 16))
    for alpha, (true, false, error) in zip(
        alphas, np.mean([*tally.values()], axis=0).T, strict=False
    ):
        predicted = state_evolution(Setting.of(source), alpha)
        seen = 1 - (true + false) / 400, true / non_zeros, false / (true + false)
        assert seen == pytest.approx(predicted[:3], abs=0.05)
        assert error == pytest.approx(predicted.squared_error, rel=0.15)
        assert not predicted.false_share < least_false_share(
            Setting.of(source), predicted.found_share
        )


def test_the_kept_rule_is_that_of_the_table_command():
    source = NoisySource(1, "any", 30, 120, 6, 0.2)
    drawn = _, [X], [y], [truth] = source.draw(0, 1)
    table = pd.DataFrame(X, columns=[f"x{j:02}" for j in range(30)]).assign(y=y)
    kept = whyzero.fit_table(table, "y").features.verdict == "kept"
    counted = ByTheTableCommand(5, 5)(source, drawn)["0"][:, -1]
    assert counted.tolist() == [sum(kept & (truth != 0)), sum(kept & (truth == 0))] and kept.any()


def test_an_interval_for_a_share_of_totals_covers_it():
    rng, covered = np.random.default_rng(0), 0
    for _ in range(1000):
        wholes = rng.integers(5, 60, 8)
        _, low, high = share_of_totals(rng.binomial(wholes, rng.beta(6, 14, 8)), wholes)
        covered += low < 0.3 < high
    assert 925 < covered < 980


def test_a_step_follows_the_gradient_by_finite_differences():
    x, y, start = RunSource(0, 7, 15, 0).draw(0, 1)
    weights = np.append(start, 0.3)

    def network(values):
        return Network(*values[:-1].reshape(3, -1), values[-1:])

    slopes = [
        (
            objective(network(weights + nudge), x, y, 0, 0)
            - objective(network(weights - nudge), x, y, 0, 0)
        )
        / 2e-7
        for nudge in 1e-7 * np.eye(len(weights))
    ]
    moved = weights.copy()
    take_steps(network(moved), x, y, 0.0, 0.0, 0, 1, 100)
    assert (weights - moved) / STEP == pytest.approx(slopes, abs=1e-7)


@pytest.mark.parametrize("run", range(3))
def test_weight_decay_reaches_the_lasso_and_only_l1_gives_exact_zeros(run):
    source = RunSource(5, 50, 40, run)
    tally = Trainings((0.5, 0.02, 0.005), 200_000)(source, source.draw(0, 1))
    excess = tally["objectives"][-3:] / tally["optima"][:, None] - 1
    assert excess.min() > -1e-12 and excess[:, -1].max() < 0.01
    zeros = (tally["networks"] == 0).sum(axis=1)
    assert (zeros[1:4] > 80).all() and not zeros[[0, 4, 5, 6]].any()


def test_units_that_merge_die_or_do_not_bend_are_counted_as_such():
    kinks, heights = np.array([0, 0.01, 1, 0.5, -9]), np.array([1, 1, 1, 1e-4, 1])
    net = Network(np.ones(5), -kinks, heights, np.zeros(1))
    assert live_kinks(net).tolist() == [-9, 0, 0.01, 1]
    assert distinct_kinks(net, np.array([-2, 2])).tolist() == [0.005, 1]
    assert len(live_kinks(net._replace(v=1e-100 * heights))) == 0


def test_the_quadratic_model_of_a_logistic_loss(quick):
    table = pd.read_csv(quick.folder / "results/claims/model_under_penalty.csv").query(
        "correlation == 0"
    )
    found = table.pivot(index="loss", columns="alpha", values="non_zeros")[
        [0.001, 0.005, 0.01, 0.02, 0.05, 0.1]
    ]
    expected = [
        [9.7, 8.7, 7.7, 6.2, 4.45, 3.05],
        [9.7, 8.5, 6.8, 4.1, 0.1, 0],
        [9.7, 8.7, 7.7, 6.25, 4.4, 3.2],
    ]
    # The reference holds to 0.1, and ours to about 0.12.
    assert found.to_numpy() == pytest.approx(np.array(expected), abs=0.22)


@pytest.mark.workflow
def test_odd_settings_get_their_own_conclusions(tmp_path):
    designs = [
        {"name": "007", "dimension": 20, "rows": 400, "non_zeros": 18, "noise": 0, "trials": 3},
        {
            "name": "hopeless",
            "dimension": 60,
            "rows": 10,
            "non_zeros": 40,
            "noise": 10,
            "trials": 1,
        },
        {"name": "third", "dimension": 2, "rows": 10, "non_zeros": 1, "trials": 2},
    ]
    config = {
        "studies": ["selection", "networks"],
        "selection": {"alphas": [1000], "table_trials": 1, "designs": designs},
        "networks": {"units": 1, "rows": 10, "runs": 1, "steps": 100, "alphas": [1e-6]},
    }
    Workflow(tmp_path).run(config)
    text, _ = words_of(tmp_path / "results/report.html")
    for said in (
        "Not all of them.",
        "depends on the design",
        "neither penalty removes any",
        "0 of the 1 trainings",
    ):
        assert said in text
    for wrong in ("over half", "removes them too", "Training reaches it", "smaller share", "nan"):
        assert wrong not in text


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ("networks: {alphas: [0]}", "networks.alphas"),
        ("networks: {units: 1000, rows: 1000, steps: 1e7}", "over the limit"),
        (
            "selection: {designs: [{name: a, dimension: 5, rows: 50, non_zeros: 5}]}",
            "under dimension",
        ),
        (
            "selection: {designs: [{name: a, dimension: 5000, rows: 5000, non_zeros: 5}]}",
            "over the limit",
        ),
        ("languages: [fr]", "choose from en, zh"),
    ],
)
def test_limits(config, cause):
    with pytest.raises(Refusal, match=cause):
        load(config)
