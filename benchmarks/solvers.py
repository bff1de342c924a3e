"""CPU time per problem on `correlated` losses at a relative budget of 0.2."""

import cvxpy as cp
import numpy as np
from scipy.optimize import minimize
from sklearn.linear_model import ElasticNet, Lasso, lars_path_gram
from timing import micro, print_table, race, ratio

import whyzero

# dimension: losses in our batch, and how many times faster L1 and L2 must be
SIZES = {2: (25_000, 500, 1.5), 10: (5000, 300, 5), 100: (100, 50, 15), 500: (8, 10, 15)}


def agree(ours, theirs, tolerance):
    assert np.abs(ours[: len(theirs)] - theirs).max() < tolerance * np.abs(ours).max()


def measure(size, count, l1_target, l2_target):
    rng = np.random.default_rng(size)
    features, centres = (
        rng.standard_normal((count, 2 * size, size)),
        rng.uniform(-10, 10, (count, size)),
    )
    grams = features.transpose(0, 2, 1) @ features
    hessians = grams / (2 * size)
    losses, few = whyzero.Quadratic(hessians, centres), range(min(count, 50))
    l1_budgets, l2_budgets = (0.2 * np.linalg.norm(centres, order, axis=1) for order in (1, 2))
    alphas, pulls = (
        whyzero.solve(losses, "l1", budget=l1_budgets).alpha,
        np.matvec(hessians, centres),
    )
    columns, targets = [np.asfortranarray(features[i]) for i in few], np.matvec(features, centres)

    def lars(i):
        options = {"n_samples": 1, "method": "lasso", "return_path": False, "max_iter": 10 * size}
        return lars_path_gram(pulls[i], hessians[i], alpha_min=alphas[i], **options)[2]

    def descent(i):
        model = Lasso(alphas[i], precompute=grams[i], fit_intercept=False, tol=1e-10, copy_X=False)
        return model.fit(columns[i], targets[i], check_input=False).coef_

    def elastic_descent(i):
        options = {"fit_intercept": False, "tol": 1e-10, "copy_X": False}
        model = ElasticNet(alphas[i], l1_ratio=0.5, precompute=grams[i], **options)
        return model.fit(columns[i], targets[i], check_input=False).coef_

    def cvxpy(order, budget):
        w = cp.Variable(size)
        objective = cp.quad_form(w, hessians[0], assume_PSD=True) / 2 - pulls[0] @ w
        cp.Problem(cp.Minimize(objective), [cp.norm(w, order) <= budget]).solve(solver="CLARABEL")
        return w.value[None]

    (l1, l2, penalised, eigh, by_lars, by_descent), answers = race(
        lambda: whyzero.solve(losses, "l1", budget=l1_budgets),
        lambda: whyzero.solve(losses, "l2", budget=l2_budgets),
        lambda: whyzero.solve(losses, "l1", alpha=alphas),
        lambda: np.linalg.eigh(hessians),
        lambda: np.array([lars(i) for i in few]),
        lambda: np.array([descent(i) for i in few]),
    )
    (elastic, by_elastic_descent), mixed = race(
        lambda: whyzero.solve(losses, whyzero.ElasticNet(0.5), alpha=alphas),
        lambda: np.array([elastic_descent(i) for i in few]),
    )
    agree(mixed[0].weights, mixed[1], 1e-6)
    elastic, by_elastic_descent = elastic / count, by_elastic_descent / len(few)
    convex_times, convex = race(
        lambda: cvxpy(1, l1_budgets[0]), lambda: cvxpy(2, l2_budgets[0]), rounds=2
    )
    values, vectors = answers[3]
    along = np.vecmat(pulls, vectors) / (values + answers[1].alpha[:, None])
    agree(answers[1].weights, np.matvec(vectors, along), 1e-9)
    agree(answers[0].weights, answers[4], 1e-6)
    agree(answers[2].weights, answers[5], 1e-6)
    for ours, theirs in zip(answers[:2], convex, strict=True):
        agree(ours.weights, theirs, 1e-3)

    l1, l2, penalised, eigh = (each / count for each in (l1, l2, penalised, eigh))
    by_lars, by_descent = by_lars / len(few), by_descent / len(few)
    return {
        "L1 by budget, µs": micro(l1),
        "`lars_path_gram`, µs": micro(by_lars),
        "L1 against it (target)": ratio(f"L1, d = {size}", by_lars / l1, l1_target),
        "L1 by alpha, µs": micro(penalised),
        "`Lasso`, µs": micro(by_descent),
        "L1 against `Lasso` (target)": ratio(f"Lasso, d = {size}", by_descent / penalised, 1),
        "elastic net by alpha, µs": micro(elastic),
        "`ElasticNet`, µs": micro(by_elastic_descent),
        "elastic net against it (target)": ratio(
            f"elastic net, d = {size}", by_elastic_descent / elastic, 1 if size > 100 else 2
        ),
        "L2 by budget, µs": micro(l2),
        "`eigh`, µs": micro(eigh),
        "L2 against it (target)": ratio(f"L2, d = {size}", eigh / l2, l2_target),
        "CVXPY, L1, µs": micro(convex_times[0]),
        "CVXPY, L2, µs": micro(convex_times[1]),
    }


def on_an_lp_ball(p, count=20_000, few=50):
    """SLSQP is given both gradients, and starts at the centre drawn in to the ball."""
    rng, ball = np.random.default_rng(0), whyzero.Lp(p)
    features, centres = rng.standard_normal((count, 4, 2)), rng.uniform(-10, 10, (count, 2))
    hessians, budgets = features.mT @ features / 4, 0.2 * ball.size(centres)
    losses = whyzero.Quadratic(hessians, centres)

    def slsqp(hessian, centre, budget):
        def loss(w):
            return (w - centre) @ hessian @ (w - centre) / 2, hessian @ (w - centre)

        limit = {
            "type": "ineq",
            "fun": lambda w: budget**p - (np.abs(w) ** p).sum(),
            "jac": lambda w: -p * np.sign(w) * (np.abs(w) + 1e-300) ** (p - 1),
        }
        return minimize(loss, 0.2 * centre, jac=True, constraints=limit, tol=1e-10).x

    (ours, theirs), (found, local) = race(
        lambda: whyzero.solve(losses, ball, budget=budgets).weights,
        lambda: np.array([*map(slsqp, hessians[:few], centres, budgets)]),
        rounds=3,
    )
    same = np.abs(found[:few] - local).max(axis=1) < 1e-3
    assert p < 1 or same.mean() > 0.8
    speed = ratio(f"Lp, p = {p}", theirs / few / (ours / count), 100)
    return [p, micro(ours / count), micro(theirs / few), speed, f"{same.mean():.0%}"]


def run():
    columns = [measure(size, *rest) for size, rest in SIZES.items()]
    print_table(["d", *SIZES], [[row, *(column[row] for column in columns)] for row in columns[0]])
    header = ["p", "Lp by budget, µs", "SLSQP, µs", "ratio (target)", "SLSQP finds the optimum"]
    print_table(header, map(on_an_lp_ball, (0.5, 0.9, 1.5, 4)))
