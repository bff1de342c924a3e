"""The worked examples that the theory chapters draw, as tables."""

from collections.abc import Iterator

import numpy as np

from whyzero.arrays import Floats
from whyzero.claims.descent import adam, iterate, shrink
from whyzero.claims.instances import Problem, simulated_any_zero
from whyzero.claims.logistic_sparsity import model_under_penalty
from whyzero.pipeline.files import Row, Sheet
from whyzero.pipeline.seeding import stream
from whyzero.scenarios.cones import unequal_scales_rate, zero_probability
from whyzero.scenarios.scenario import square
from whyzero.solvers import COMPARED, L1, L2, Quadratic, l1_path, l2_path, solve

TILTED = Problem(np.array([[2.2, -1.6], [-1.6, 1.8]]), np.array([1.0, 3.0]), 1.0)
UNEVEN = Problem(np.diag([10.0, 0.3]), np.array([3.0, 3.0]), 0.5)


def _with_loss(problem: Problem, **columns: object) -> Row:
    (a, c), (_, b) = problem.hessian
    return columns | {
        "a": a / 2,
        "b": b / 2,
        "c": c,
        "w0": problem.centre[0],
        "h0": problem.centre[1],
    }


def shrinkage() -> Iterator[Row]:
    values, vectors = np.linalg.eigh(TILTED.hessian)
    for alpha in np.geomspace(0.001, 1000, 121):
        found = TILTED.solve(L2, alpha=alpha)
        flat, steep = (found @ vectors) / (TILTED.centre @ vectors)
        yield _with_loss(
            TILTED,
            alpha=alpha,
            w=found[0],
            h=found[1],
            flat_factor=flat,
            steep_factor=steep,
            flat=values[0],
            steep=values[1],
        )


def thresholding() -> Iterator[Row]:
    centres = np.linspace(-3, 3, 121)
    loss = Quadratic.diagonal(np.ones_like(centres), centres)
    l1, l2 = (solve(loss, penalty, alpha=1).weights for penalty in COMPARED)
    for centre, soft, scaled in zip(centres, l1, l2, strict=True):
        yield {"centre": centre, "curvature": 1, "alpha": 1, "l1": soft, "l2": scaled}


def priors(observation: float = 0.5) -> Iterator[Row]:
    w = np.linspace(-12, 12, 24_001)
    for penalty, log_prior in zip(COMPARED, (-np.abs(w), -(w**2) / 2), strict=True):
        prior, posterior = (
            d / np.trapezoid(d, w)
            for d in np.exp([log_prior, log_prior - (observation - w) ** 2 / 2])
        )
        mode = Problem(np.eye(1), np.array([observation]), 1).solve(penalty)[0]
        summary = {"observation": observation, "mode": mode, "mean": np.trapezoid(w * posterior, w)}
        for i in np.flatnonzero(np.abs(w) <= 3)[::20]:
            yield {
                "penalty": penalty.name,
                "w": w[i],
                "prior": prior[i],
                "posterior": posterior[i],
                **summary,
            }


def generalisation(seed: int, rows: int = 60, size: int = 40, tables: int = 200) -> Iterator[Row]:
    """Features and noise are standard Gaussians, so the error on new rows is 1 + ‖ŵ − truth‖²."""
    rng, alphas = stream(seed, "generalisation"), np.geomspace(1e-3, 10, 41)
    for name, non_zeros in (("sparse", 4), ("dense", size)):
        truth = np.where(np.arange(size) < non_zeros, 2 / np.sqrt(non_zeros), 0)
        errors = np.zeros((2, 2, len(alphas)))
        for _ in range(tables):
            features = rng.standard_normal((rows, size))
            target = features @ truth + rng.standard_normal(rows)
            loss = Quadratic.from_regression(features, target)
            paths = np.array([l1_path(loss).at(alphas), l2_path(loss, alphas)])
            errors[:, 0] += ((paths @ features.T - target) ** 2).mean(axis=2) / tables
            errors[:, 1] += (1 + ((paths - truth) ** 2).sum(axis=2)) / tables
        design = {
            "truth": name,
            "non_zeros": non_zeros,
            "features": size,
            "rows": rows,
            "tables": tables,
        }
        for penalty, (trains, tests) in zip(COMPARED, errors, strict=True):
            for alpha, train, test in zip(alphas, trains, tests, strict=True):
                yield {
                    **design,
                    "penalty": penalty.name,
                    "alpha": alpha,
                    "training_error": train,
                    "test_error": test,
                }


def cones(budget: float = 2.0, half_width: float = 10.0) -> Iterator[Row]:
    """The second and third each differ from the first in one number."""
    for a, b, c in ((1, 1, 0), (1, 1, 1), (2, 1, 0)):
        hessian = np.array([[2.0 * a, c], [c, 2.0 * b]])
        probability = zero_probability(hessian[None], square(half_width), budget)[0]
        yield {
            "a": a,
            "b": b,
            "c": c,
            "budget": budget,
            "half_width": half_width,
            "l1_probability": probability,
        }


def scales(seed: int, budget: float = 2.0, half_width: float = 10.0) -> Iterator[Row]:
    """Theory at every point, and exact solves at every fifth."""
    rng, ceiling = stream(seed, "scales"), unequal_scales_rate(0, budget, half_width)
    correlations, half = np.linspace(-0.9, 0.9, 31), np.sqrt(0.5)
    sweeps = {
        "ratio": [(r, np.diag([1, r])) for r in np.geomspace(1, 0.001, 46)],
        "correlation": [(r, np.array([[1, r], [r, 1]])) for r in correlations],
        "both": [(r, np.array([[1, r * half], [r * half, 0.5]])) for r in correlations],
    }
    for varied, points in sweeps.items():
        for place, (value, hessian) in enumerate(points):
            trials = 0 if place % 5 else 100_000
            yield {
                "varied": varied,
                "value": value,
                "budget": budget,
                "half_width": half_width,
                "predicted": zero_probability(hessian[None], square(half_width), budget)[0],
                "ceiling": ceiling,
                "trials": trials,
                "rate": simulated_any_zero(rng, trials, hessian, budget, half_width)
                if trials
                else np.nan,
            }


def one_weight(alpha: float = 1.0, rate: float = 0.14) -> Iterator[Row]:
    steps = {
        ("weight decay", L2): lambda w: w - rate * alpha * w,
        ("subgradient", L1): lambda w: w - rate * alpha * np.sign(w),
        ("proximal", L1): lambda w: shrink(w, rate * alpha),
    }
    for (method, penalty), step in steps.items():
        for count, (weight,) in enumerate(iterate(step, np.array([1.05]), 30)):
            yield {
                "method": method,
                "alpha": alpha,
                "rate": rate,
                "step": count,
                "weight": weight,
                "penalty": penalty.name,
            }


def early_stopping() -> Iterator[Row]:
    values, vectors = np.linalg.eigh(TILTED.hessian)
    for time in np.geomspace(1e-3, 1e3, 121):
        flow = vectors @ (-np.expm1(-time * values) * (TILTED.centre @ vectors))
        ridge = TILTED.solve(L2, alpha=1 / time)
        yield _with_loss(
            TILTED,
            time=time,
            flow_w=flow[0],
            flow_h=flow[1],
            ridge_w=ridge[0],
            ridge_h=ridge[1],
            time_by_curvature=time * values[0],
            ratio=(flow @ vectors[:, 0]) / (ridge @ vectors[:, 0]),
        )


def adam_runs(rate: float = 0.01, count: int = 30_000) -> Iterator[Row]:
    ridge: Floats = UNEVEN.solve(L2)
    for method, decoupled in (("L2 term", False), ("weight decay", True)):
        trail = adam(UNEVEN.gradient, np.zeros(2), rate, UNEVEN.alpha, decoupled, count)
        for step in np.unique(np.geomspace(1, count, 200).round().astype(int)):
            for curvature, weight, target in zip(
                np.diag(UNEVEN.hessian), trail[step], ridge, strict=True
            ):
                yield {
                    "method": method,
                    "alpha": UNEVEN.alpha,
                    "step": step,
                    "curvature": curvature,
                    "weight": weight,
                    "ridge": target,
                    "centre": UNEVEN.centre[0],
                }


def all_tables(seed: int) -> dict[str, Sheet]:
    fixed = (
        shrinkage,
        thresholding,
        priors,
        cones,
        one_weight,
        early_stopping,
        adam_runs,
    )
    tables = {table.__name__: table() for table in fixed}
    tables |= {
        "generalisation": generalisation(seed),
        "scales": scales(seed),
        "model_under_penalty": model_under_penalty(seed),
    }
    return {name: Sheet(rows, digits=6) for name, rows in tables.items()}
