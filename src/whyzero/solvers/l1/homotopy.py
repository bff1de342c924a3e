"""The L1 optimum, followed exactly as α falls from ‖Hw*‖∞ to where it is wanted.

Write c = Hw* − Hw. On the active set A, with signs s, optimality says c_A = αs. So as α falls by t,

    w_A rises by tv, where H_AA v = s,   and   c falls by ta, where a = Hv,

until an inactive |cⱼ| meets α and j enters, or an active wᵢ meets 0 and i leaves.

Ties are taken one at a time, lowest index first, in steps of length zero: that is Murty's rule for
the complementarity problem that a tie poses, and it cannot cycle. An event counts only if ignoring
it would violate optimality by more than rounding, so a column that depends on the active ones stays
out. Every threshold is relative to the column's own scale √Hⱼⱼ.
"""

import math

from whyzero.arrays import EPSILON, Floats
from whyzero.solvers.kernels.cholesky import solve_upper
from whyzero.solvers.kernels.compiling import kernel, kernel_part
from whyzero.solvers.kernels.products import add_scaled, multiply
from whyzero.solvers.l1.active_set import NEGLIGIBLE, State, enter, leave, new_state, write_weights
from whyzero.solvers.quadratic import Quadratic
from whyzero.solvers.work import Work

ROUNDING = 2e-14
# A second try raises H's diagonal by this share. That makes H safely definite, and moves the
# residual by no more than the same amount.
RESCUE_RIDGE = 1e-11


@kernel_part
def _next_entry(state: State, alpha: float, noise: float) -> tuple[int, float, float]:
    """The first inactive coefficient whose |c| meets α: its index, the step, and α there."""
    first, step, alpha_there = -1, alpha, 0.0
    for j in range(len(state.slope)):
        at_zero = state.correlation[j] - alpha * state.slope[j]
        sign = math.copysign(1.0, at_zero)
        gap, rate = max(alpha - sign * state.correlation[j], 0.0), 1 - sign * state.slope[j]
        material = min(abs(at_zero), alpha * rate) > noise * state.gate[j]
        if material & (gap <= step * rate * (1 + ROUNDING)):
            # Of the step and what is left of α, only the smaller is free of cancellation.
            if 2 * gap < alpha * rate:
                if gap / rate < step:
                    first, step = j, gap / rate
                    alpha_there = alpha - step
            elif abs(at_zero) / rate > alpha_there:
                first, alpha_there = j, abs(at_zero) / rate
                step = alpha - alpha_there
    return first, step, alpha_there


@kernel_part
def _next_exit(state: State, count: int, alpha: float, noise: float) -> tuple[int, float]:
    """The first active weight to meet 0: its place and the step."""
    first, step = -1, math.inf
    for i in range(count):
        held, rate = (
            max(state.signs[i] * state.weights[i], 0.0),
            -state.signs[i] * state.velocity[i],
        )
        if (alpha * rate - held) * state.roots[state.active[i]] > noise:
            own = held / rate
            if own < step or (own == step and state.active[i] < state.active[first]):
                first, step = i, own
    return first, step


@kernel_part
def _follow(
    matrix: Floats,
    form: int,
    neg_gradient: Floats,
    roots: Floats,
    ridge_share: float,
    ridge: float,
    budget: float,
    floor: float,
    state: State,
    alphas: Floats,
    knots: Floats,
) -> int:
    """Follow the path until ‖w‖₁ = budget or α = floor, for H + ridge_share·diag(H) + ridge·I.

    With one row in `knots` only the end is written, and with more every knot. Returns the number
    of rows written, or 0 if steps or rows ran out.
    """
    size, recording = len(neg_gradient), len(knots) > 1
    alpha = gradient_scale = 0.0
    for j in range(size):
        root = roots[j] * math.sqrt(1 + ridge_share)
        root = math.sqrt(root * root + ridge) if ridge else root
        state.roots[j], state.gate[j] = root, root if root > 0 else math.inf
        state.correlation[j], state.slope[j], knots[0, j] = neg_gradient[j], 0.0, 0.0
        alpha = max(alpha, abs(neg_gradient[j]))
        if root > 0:
            gradient_scale = max(gradient_scale, abs(neg_gradient[j]) / root)
    alphas[0] = max(alpha, floor)
    if alpha <= floor * (1 + 4 * EPSILON):
        alphas[0] = floor
        return 1

    count = knot = 0
    for _ in range(1000 + 100 * len(state.active)):
        solve_upper(state.factor, state.half_solved, state.velocity, count)
        multiply(matrix, form, state.active, state.velocity, count, state.slope, state.spare)
        extent, speed, norm, growth = gradient_scale, 0.0, 0.0, 0.0
        for i in range(count):
            j, weight, velocity = state.active[i], state.weights[i], state.velocity[i]
            state.slope[j] += (ridge_share * roots[j] ** 2 + ridge) * velocity
            extent += state.roots[j] * abs(weight)
            speed += state.roots[j] * abs(velocity)
            norm += state.signs[i] * weight
            growth += state.signs[i] * velocity
        scale = extent + alpha * speed

        entering, step, next_alpha = _next_entry(state, alpha, ROUNDING * scale)
        sign = math.copysign(1.0, state.correlation[entering] - alpha * state.slope[entering])
        place, exit_step = _next_exit(state, count, alpha, ROUNDING * scale)
        leaving = exit_step < step or (exit_step == step and state.active[place] < entering)
        if leaving:
            step, next_alpha = exit_step, alpha - exit_step
        finished = next_alpha <= floor
        if finished:
            step, next_alpha = alpha - floor, floor
        if count > 0 and norm + step * growth > budget:
            finished, step = True, max(budget - norm, 0.0) / growth
            next_alpha = max(alpha - step, next_alpha)

        add_scaled(state.weights, step, state.velocity, count)
        add_scaled(state.correlation, -step, state.slope, size)
        if leaving and not finished:
            leave(state, count, place)
            count -= 1
        if recording or finished:
            # A tie is one knot, unless the weights jump along a nearly flat direction.
            if recording and (step > NEGLIGIBLE * alpha or step * speed > 1e-10 * extent):
                knot += 1
                if knot == len(knots):
                    return 0
            alphas[knot] = next_alpha
            # A budget, however small beside α, must be spent in full.
            write_weights(state, count, next_alpha if budget == math.inf else 0.0, knots[knot])
        if finished:
            return knot + 1
        if not leaving:
            entered = enter(matrix, form, state, count, entering, sign, next_alpha, scale)
            # One that would set off against its own sign is there by rounding alone.
            count += entered and sign * state.half_solved[count] > 0
        alpha = next_alpha
    return 0


@kernel
def _follow_each(
    matrices: Floats,
    form: int,
    neg_gradients: Floats,
    roots: Floats,
    ridge_share: float,
    ridge_per_alpha: float,
    work: Work,
    state: State,
    alphas: Floats,
    knots: Floats,
) -> int:
    count = 0
    for n in range(len(neg_gradients)):
        if work.pending[n]:
            budget, floor = work.budget[n], work.floor[n]
            count = _follow(
                matrices[n],
                form,
                neg_gradients[n],
                roots[n],
                ridge_share,
                ridge_per_alpha * floor,
                budget,
                floor,
                state,
                alphas[n],
                knots[n],
            )
            if count == 0:
                alphas[n, 0] = math.nan
    return count


def follow_paths(
    losses: Quadratic,
    work: Work,
    ridge_share: float,
    alphas: Floats,
    knots: Floats,
    ridge_per_alpha: float = 0.0,
) -> int:
    """Follow each pending loss into its rows of `alphas` and `knots`. Returns the last count."""
    # No more coefficients can be active than the rank, which a ridge raises.
    rank = losses.matrix.shape[2]
    capacity = min(losses.dimension, 4 * rank + 16) if ridge_share or ridge_per_alpha else rank
    state = new_state(losses.dimension, capacity)
    return _follow_each(
        losses.matrix,
        losses.form,
        losses.neg_gradient,
        losses.roots,
        ridge_share,
        ridge_per_alpha,
        work,
        state,
        alphas,
        knots,
    )


def by_homotopy(
    losses: Quadratic, work: Work, ridge_share: float = 0.0, ridge_per_alpha: float = 0.0
) -> None:
    follow_paths(
        losses, work, ridge_share, work.alpha[:, None], work.weights[:, None], ridge_per_alpha
    )
