"""Where the L1 optimum is not unique, pick one that column order and rounding cannot sway."""

from typing import NamedTuple

import numpy as np

from whyzero.arrays import Floats, Ints
from whyzero.pipeline.seeding import stream
from whyzero.solvers.grids.path import GridPath
from whyzero.solvers.kernels.products import DENSE
from whyzero.solvers.penalty import Blend
from whyzero.solvers.quadratic import Quadratic

COPY_TOLERANCE = 1e-7
TIE, NEAR = 1e-9, 1e-6
CLEARLY_CURVED = 1e-4  # a least eigenvalue that rules out ties and copies
MAX_DECOMPOSED = 40  # terms. With many more, H's eigenvalues are dear.


class Copies(NamedTuple):
    leaders: Ints  # for each term, the first that it equals up to scale and shift
    signs: Floats  # −1 where it runs against that one


def random_directions(size: int) -> Floats:
    return stream(0, "copies").standard_normal((4, size))


def copies_in(loss: Quadratic) -> Copies:
    return find_copies(loss.times(random_directions(loss.dimension)))


def find_copies(marks: Floats) -> Copies:
    """From the terms' projections on a few random directions, which copies share up to sign."""
    signs = np.where(marks[0] < 0, -1.0, 1.0)
    order = np.argsort(marks[0] * signs, kind="stable")
    gaps = np.abs(np.diff((marks * signs)[:, order], axis=1)).max(axis=0)
    starts = np.r_[True, gaps > COPY_TOLERANCE * np.abs(marks).mean()]
    leaders = np.empty_like(order)
    leaders[order] = np.minimum.reduceat(order, np.flatnonzero(starts))[starts.cumsum() - 1]
    return Copies(leaders, signs * signs[leaders])


def share_evenly(coef: Floats, copies: Copies) -> Floats:
    """Split each coefficient equally between a term and its copies, in place."""
    leaders, sizes = copies.leaders, np.bincount(copies.leaders)
    is_used = np.bincount(leaders, coef.any(axis=0)) > 0
    if len(terms := np.flatnonzero((is_used & (sizes > 1))[leaders])):
        terms = terms[leaders[terms].argsort(kind="stable")]
        families, starts = np.unique(leaders[terms], return_index=True)
        shares = np.add.reduceat(coef[:, terms] * copies.signs[terms], starts, 1) / sizes[families]
        coef[:, terms] = shares.repeat(sizes[families], axis=1) * copies.signs[terms] + 0.0
    return coef


def centre_classes(coef: Floats, penalty: Blend, alphas: Floats) -> None:
    """In place. A number that is added to a term in all classes changes no probability.

    Under L1 with an even count of classes, all shifts between the middle two tie. As in glmnet,
    the one halfway is taken. With no penalty, the coefficients add up to 0, as they do under L2.
    """
    used = np.flatnonzero(coef.any(axis=(0, 1)))
    own, is_plain = coef[..., used], (alphas == 0) | (penalty.l1_ratio == 0)
    own[is_plain] -= own[is_plain].mean(axis=1, keepdims=True)
    if penalty.l1_ratio == 1:
        own[~is_plain] -= np.median(own[~is_plain], axis=1, keepdims=True)
    coef[..., used] = own


def _dependent_terms(hessian: Floats) -> Ints:
    """Those that are part of some exact dependence. Among rare flags they are a few of many."""
    from scipy.linalg import lapack  # Slow to import, and seldom needed.

    # H is symmetric, and its transpose is laid out as LAPACK wants it.
    factor, order, rank, _ = lapack.dpstrf(hessian.T, tol=TIE * hessian.diagonal().max(), lower=1)
    if rank == len(order):
        return np.empty(0, np.int64)
    # Each term beyond the rank, as a mix of those within it.
    mixes = lapack.dtrtrs(factor[:, :rank], factor[rank:].T, lower=1, trans=1, lda=len(order))[0]
    is_mixed_in = np.abs(mixes[:rank]).max(axis=1) > COPY_TOLERANCE
    return np.sort(np.r_[order[:rank][is_mixed_in], order[rank:]] - 1).astype(np.int64)


def _shortest(hessian: Floats, sizes: Floats) -> Floats:
    """The u ≥ 0 of least length with Hu = H·sizes."""
    values, vectors = np.linalg.eigh(hessian)
    fixed = vectors.T[values > TIE * values[-1]]
    if len(fixed) == len(sizes) or not sizes.any():
        return sizes
    from scipy.optimize import nnls  # Slow to import, and seldom needed.

    # A slight ridge finds which are non-zero; the shortest solution on those is then exact.
    rough = nnls(
        np.vstack([fixed, 1e-5 * np.eye(len(sizes))]),
        np.r_[fixed @ sizes, 0 * sizes],
        maxiter=100 * len(sizes),
    )[0]
    support, exact = rough > 1e-7 * rough.max(), np.zeros_like(sizes)
    exact[support] = np.linalg.lstsq(fixed[:, support], fixed @ sizes, rcond=TIE)[0]
    return (
        exact
        if exact.min() >= 0 and np.abs(fixed @ (exact - sizes)).max() < 1e-12 * sizes.max()
        else sizes
    )


def _has_no_ties(loss: Quadratic) -> bool:
    """Where that is quick to see."""
    if loss.form != DENSE or not 1 < loss.dimension <= MAX_DECOMPOSED:
        return loss.dimension < 2
    return bool(np.linalg.eigvalsh(loss.matrix[0])[0] > CLEARLY_CURVED)


def settle_among(loss: Quadratic, alphas: Floats, path: GridPath, slack: float) -> Floats:
    """Of all optima at each alpha, the shortest over distinct terms, shared evenly among copies.

    Optima differ only on terms whose gradient is at ±α, and only where those are dependent, as
    yes/no columns often are in a few rows. The gradients are good to `slack`, or better.
    """
    coef, correlations = path
    if _has_no_ties(loss):
        return coef
    copies = copies_in(loss)
    distinct = copies.leaders == np.arange(loss.dimension)
    tied = (
        np.abs(correlations) >= (alphas * (1 - TIE) - np.minimum(slack, NEAR * alphas))[:, None]
    ) & distinct
    counts = np.count_nonzero(coef, axis=1)
    rows = np.flatnonzero((tied.sum(axis=1) > counts) & (counts > 0) & (alphas > 0))
    ever_tied = np.flatnonzero(tied[rows].any(axis=0))
    among_tied = loss.block(ever_tied)
    for row in rows:
        places = np.flatnonzero(tied[row, ever_tied])
        pooled = np.bincount(copies.leaders, coef[row] * copies.signs, loss.dimension)
        if np.count_nonzero(pooled[ever_tied[places]]) < np.count_nonzero(pooled):
            continue
        places = places[_dependent_terms(among_tied.take(places, 0).take(places, 1))]
        if len(terms := ever_tied[places]):
            signs = np.sign(correlations[row, terms])
            hessian = among_tied[np.ix_(places, places)] * np.outer(signs, signs)
            pooled[terms] = signs * _shortest(hessian, signs * pooled[terms])
            coef[row] = pooled
    return share_evenly(coef, copies)


def near_the_kink(alphas: Floats, path: GridPath, deviation: float) -> Ints:
    """The terms that could be part of a tie, in any class. `deviation` is the target's."""
    (coef, gradients), size = path, path.weights.shape[-1]
    limits = alphas - NEAR * deviation
    is_near = ((limits <= gradients.T) | (-limits >= gradients.T)).T | (coef != 0)
    return np.flatnonzero(is_near.reshape(-1, size).any(axis=0))


def settle_ties(loss: Quadratic, alphas: Floats, path: GridPath) -> Floats:
    """For least squares."""
    if _has_no_ties(loss):
        return path.weights
    coef, near = path.weights, near_the_kink(alphas, path, loss.gradient_terms.max())
    own = GridPath(coef[:, near], path.neg_gradients[:, near])
    coef[:, near] = settle_among(loss.on_terms(near), alphas, own, 0.0)
    return coef
