import math
import tracemalloc

import cvxpy as cp
import numpy as np
import pytest

from whyzero import ElasticNet, Lp, Quadratic, solve
from whyzero.solvers.work import new_work

POWERS = [0.001, 0.05, 0.25, 0.5, 0.9, 0.999, 1.001, 1.1, 1.5, 4, 50, math.inf]


def any_form(form, rng):
    """The loss, with X and y that give it as ‖y − Xw‖² / 2n."""
    rows, size = {"wide": (8, 30), "plane": (5, 2), "large": (240, 120)}.get(form, (12, 6))
    X = rng.normal(size=(rows, size))
    if form == "diagonal":
        X = np.diag(rng.uniform(0, 3, size) * (np.arange(size) > 0))
    if form == "copies":
        X[:, 3:] = X[:, :3]
    centre = rng.uniform(-3, 3, size)
    y, hessian = X @ centre, X.T @ X / len(X)
    if form == "diagonal":
        return Quadratic.diagonal(hessian.diagonal(), centre), X, y
    is_regression = form in ("wide", "tall")
    return Quadratic.from_regression(X, y) if is_regression else Quadratic(hessian, centre), X, y


FORMS = ["plane", "dense", "large", "diagonal", "copies", "tall", "wide"]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("ratio", [0.05, 0.5, 0.95])
def test_the_elastic_net_agrees_with_cvxpy(form, ratio):
    loss, X, y = any_form(form, np.random.default_rng(FORMS.index(form)))
    w = cp.Variable(X.shape[1])
    misfit = cp.sum_squares(y - X @ w) / (2 * len(X))
    penalty = ratio * cp.norm1(w) + (1 - ratio) * cp.sum_squares(w) / 2
    for strength, problem in (
        ({"alpha": 0.4}, cp.Problem(cp.Minimize(misfit + 0.4 * penalty))),
        ({"budget": 1}, cp.Problem(cp.Minimize(misfit), [penalty <= (1 + ratio) / 2])),
        ({"alpha": 0}, cp.Problem(cp.Minimize(penalty), [X @ w == y])),
    ):
        problem.solve(solver="CLARABEL", tol_gap_abs=1e-10, tol_gap_rel=1e-10)
        found = solve(loss, ElasticNet(ratio), **strength)
        assert found.weights == pytest.approx(w.value, abs=2e-4), strength
        assert np.array_equal(found.weights == 0, np.abs(w.value) < 1e-5), strength
        again = solve(loss, ElasticNet(ratio), alpha=found.alpha)
        assert again.weights == pytest.approx(found.weights, abs=1e-8)


@pytest.mark.parametrize("form", FORMS)
def test_the_ends_of_both_families_are_l1_and_l2(form):
    loss, *_ = any_form(form, np.random.default_rng(1))

    def weights(penalty, **strength):
        return solve(loss, penalty, **strength).weights.tolist()

    for strength in ({"alpha": 0.3}, {"budget": 0.7}):
        assert weights(ElasticNet(1), **strength) == weights("l1", **strength)
        assert weights(ElasticNet(0), **strength) == weights("l2", **strength)
        assert weights(Lp(1), **strength) == weights("l1", **strength)
    assert weights(Lp(2), budget=0.7) == weights("l2", budget=0.7)
    assert weights(Lp(2), alpha=0.3) == weights("l2", alpha=0.6)


def test_a_wide_elastic_net_forms_no_square_matrix():
    rng = np.random.default_rng(0)
    loss = Quadratic.from_regression(rng.normal(size=(20, 6000)), rng.normal(size=20))
    solve(loss, ElasticNet(0.5), alpha=1)  # Compiling takes memory too.
    tracemalloc.start()
    found = [solve(loss, ElasticNet(0.001), **each) for each in ({"alpha": 0.1}, {"budget": 0.05})]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert min(np.count_nonzero(each.weights) for each in found) > 1000
    assert peak < 8 * 6000**2 / 20


def plane_losses(kind, count):
    rng = np.random.default_rng(len(kind))
    curvatures, r = rng.uniform(0.1, 10, (2, count)), rng.uniform(-0.9, 0.9, count)
    centres = rng.uniform(-4, 4, (count, 2))
    if kind == "valleys":
        r = np.sign(r) * (1 - 10 ** rng.uniform(-8, 0, count))
    if kind == "unlike scales":
        curvatures = 10 ** rng.uniform(-12, 12, (2, count))
        centres *= 10 ** rng.uniform(-8, 8, (count, 2))
    if kind == "ties":
        curvatures, centres, r = np.ceil(curvatures / 4), centres.round(), r.round() / 2
    c = r * np.sqrt(curvatures.prod(axis=0))
    return Quadratic(np.array([[curvatures[0], c], [c, curvatures[1]]]).T, centres)


KINDS = ["plain", "valleys", "unlike scales", "ties"]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.slow
def test_no_point_of_an_lp_ball_beats_the_answer(kind):
    losses = plane_losses(kind, 3000)
    ratios = np.r_[0, np.geomspace(1e-200, 1e-3, 1500), np.linspace(1e-3, 1, 1500)]
    for p in POWERS:
        major = 2 / (1 + ratios**p) ** (1 / p) if p < math.inf else np.full(len(ratios), 2)
        eighth = np.array([major, ratios * major])
        signs = np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])[:, :, None]
        rim = np.hstack([*signs * eighth, *signs * eighth[::-1]]).T
        found = solve(losses, Lp(p), budget=2).weights
        assert (Lp(p).size(np.where(np.abs(found) < 1e-307, 0, found)) < 2 + 1e-8).all()
        for hessian, centre, w in zip(losses.matrix[:60], losses.centre, found, strict=False):
            steps = np.vstack([w, rim]) - centre
            ours, *others = np.vecdot(steps @ hessian, steps)
            assert ours <= min(others) * (1 + 1e-6) + 1e-25, (p, hessian, centre)


@pytest.mark.parametrize("kind", KINDS)
def test_the_elastic_net_spends_any_budget(kind):
    losses, ball = plane_losses(kind, 200), ElasticNet(0.3)
    for budget in (0, 1e-12, 2):
        sizes = ball.size(solve(losses, ball, budget=budget).weights)
        assert sizes == pytest.approx(np.minimum(ball.size(losses.centre), budget), rel=1e-8, abs=0)


def test_the_cross_allows_one_weight_of_any_size():
    loss = Quadratic([[2, 1], [1, 8]], [9, 3])
    assert solve(loss, Lp(0), budget=0.1).weights.tolist() == [10.5, 0]
    assert solve(loss, Lp(0), budget=0).weights.tolist() == [0, 0]


def test_above_one_an_underflow_is_no_zero():
    loss = Quadratic.diagonal([1, 1], [9, -1e-3])
    for strength in ({"budget": 2}, {"alpha": 1}):
        assert -1e-300 < solve(loss, Lp(1.001), **strength).weights[1] < 0
    assert solve(Quadratic(np.eye(2), [9, 0]), Lp(1.5), budget=2).weights.tolist() == [2, 0]


@pytest.mark.parametrize("p", [0, *POWERS[:-1]])
def test_lp_by_alpha_against_a_fine_grid(p):
    rng = np.random.default_rng(0)
    curvatures, centres = rng.uniform(0, 3, 200), rng.uniform(-4, 4, 200)
    found = solve(Quadratic(np.diag(curvatures), centres), Lp(p), alpha=0.8).weights
    tried = np.vstack([found, np.linspace(0, centres, 4001)])
    values = curvatures * (tried - centres) ** 2 / 2 + 0.8 * np.abs(tried) ** p * (tried != 0)
    assert (values[0] <= values.min(axis=0) + 1e-12).all()
    assert (found == 0).any() == (p < 1)


def test_the_largest_weight_as_a_penalty_cuts_off_the_tops():
    loss = Quadratic.diagonal([1, 2, 1, 0], [5, -4, 1, 9])
    assert solve(loss, Lp(math.inf), alpha=4).weights.tolist() == [3, -3, 1, 0]


@pytest.mark.parametrize("p", [0, 0.5, 1.5, math.inf])
def test_the_certificate_rejects_a_wrong_answer(p):
    losses = Quadratic(np.tile([[2, 0.3], [0.3, 1]], (4, 1, 1)), np.tile([1.5, 2.5], (4, 1)))
    losses = Quadratic(losses.matrix, losses.centre / (2 if p == 0.5 else 1))
    for budget, alpha in ((2, 0), (math.inf, 0.1)):
        given = losses if alpha == 0 else Quadratic.diagonal(np.ones((4, 2)), losses.centre)
        work = new_work(given, np.full(4, budget, float), np.full(4, alpha, float))
        right = solve(given, Lp(p), **({"alpha": alpha} if alpha else {"budget": 2})).weights[0]
        work.weights[:] = right, right * (1 + 1e-6), -right, [0, 2]
        with np.errstate(all="ignore"):
            Lp(p).check(given, work, np.empty(4))
        assert work.pending.tolist() == [False, True, True, True]


@pytest.mark.parametrize(
    ("loss", "strength"),
    [
        (Quadratic(np.eye(3), [1, 2, 3]), {"budget": 1}),
        (Quadratic([[1, 1], [1, 1]], [1, 2]), {"budget": 1}),
        (Quadratic([[2, 1], [1, 2]], [1, 2]), {"alpha": 1}),
        (Quadratic.from_regression([[1, 2]], [1]), {"alpha": 1}),
    ],
)
def test_lp_says_what_it_can_solve(loss, strength):
    with pytest.raises(ValueError, match=r"two dimensions.*diagonal"):
        solve(loss, Lp(0.5), **strength)


@pytest.mark.parametrize("value", [-1, math.nan, "1", None, True])
@pytest.mark.parametrize("family", [Lp, ElasticNet])
def test_a_bad_parameter_is_refused(family, value):
    with pytest.raises(ValueError, match="must be a number from 0"):
        family(value)


@pytest.mark.parametrize("rows", [2, 50])
@pytest.mark.parametrize("scale", [1, 1e4, 1e6])
def test_the_elastic_net_shares_evenly_between_copies_of_any_scale(rows, scale):
    x, other = np.random.default_rng(0).normal(size=(2, rows))
    loss = Quadratic.from_regression(np.c_[scale * x, scale * x, other], x + other)
    for strength in ({"alpha": 1e-3}, {"alpha": 1e-9}, {"budget": 50}):
        first, second, _ = solve(loss, ElasticNet(0.5), **strength).weights
        assert first != 0 and first == pytest.approx(second, rel=1e-6, abs=0)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.slow
def test_a_wide_elastic_net_with_unlike_scales_and_nothing_binding(seed):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(30, 300)) * 10 ** rng.uniform(-3, 3, 300), rng.normal(size=30)
    found = solve(Quadratic.from_regression(X, y), ElasticNet(0.5), budget=1e6)
    assert X @ found.weights == pytest.approx(y, abs=1e-8)


def test_an_enormous_alpha_gives_a_weight_or_an_error():
    found = solve(Quadratic(np.eye(2), [3, 1]), Lp(3), alpha=1e308).weights
    assert found == pytest.approx([1e-154, 1e-154 / math.sqrt(3)], rel=1e-9, abs=0)
    with pytest.raises(ValueError, match="alpha over a curvature"):
        solve(Quadratic.diagonal([1e-300, 1], [3, 1]), Lp(3), alpha=1e10)
