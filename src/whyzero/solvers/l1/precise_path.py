"""The path of homotopy.py in arbitrary precision, where no threshold has to allow for rounding.

On an active set A with signs s, the weights are w_A = u − αv, where H_AA u = Hw*_A and H_AA v = s.
So each weight and each correlation is a straight line in α, and the next knot is the highest α at
which one of them reaches its limit. Ties go to the lowest index, one at a time.
"""

from decimal import Decimal

import numpy as np

from whyzero.solvers.arbitrary_precision import (
    Decimals,
    PreciseLoss,
    PrecisePoint,
    as_decimals,
    negligible,
)

ZERO = Decimal(0)


class _ActiveSet:
    def __init__(self, loss: PreciseLoss) -> None:
        self.loss = loss
        self.members: list[int] = []
        self.signs = as_decimals(np.zeros(len(loss.neg_gradient)))
        self.inverse = as_decimals(np.zeros((0, 0)))  # of H_AA

    def spread(self, side: Decimals) -> Decimals:
        """H_AA⁻¹ side_A, with zeros for the other coefficients."""
        solved = as_decimals(np.zeros(len(side)))
        solved[self.members] = self.inverse @ side[self.members]
        return np.asarray(solved)

    def add(self, j: int, sign: int) -> None:
        column = self.loss.times(as_decimals(np.arange(len(self.signs)) == j))
        along = np.append(-self.spread(column)[self.members], as_decimals([1]))
        self.members.append(j)
        grown = as_decimals(np.zeros((len(along), len(along))))
        grown[:-1, :-1] = self.inverse
        self.inverse = grown + np.outer(along, along / (along @ column[self.members]))
        self.signs[j] = Decimal(sign)

    def remove(self, j: int) -> None:
        place = self.members.index(j)
        column = self.inverse[:, place]
        shrunk = self.inverse - np.outer(column, column / column[place])
        self.inverse = np.delete(np.delete(shrunk, place, 0), place, 1)
        self.members.remove(j)
        self.signs[j] = ZERO


def precise_knots(
    loss: PreciseLoss, budget: float, floor: float | Decimal, most_active: float = np.inf
) -> list[PrecisePoint]:
    """Every knot, down to where the budget is spent or α reaches the floor.

    It stops short once over `most_active` weights are non-zero.
    """
    active, tiny = _ActiveSet(loss), negligible()
    alpha = max(abs(loss.neg_gradient).max(), Decimal(floor))
    least_alpha = tiny * alpha
    knots = [PrecisePoint(alpha, active.signs.copy())]
    for _ in range(1000 + 100 * len(loss.neg_gradient)):
        at_zero, velocity = active.spread(loss.neg_gradient), active.spread(active.signs)
        correlation, slope = loss.neg_gradient - loss.times(at_zero), loss.times(velocity)
        end, due = Decimal(floor), None
        if active.members and budget < np.inf:
            end = max(end, (active.signs @ at_zero - Decimal(budget)) / (active.signs @ velocity))
        for j, sign in enumerate(active.signs):
            if sign:  # It leaves where its weight is 0, if it is heading there.
                top, rate = -sign * at_zero[j], -sign * velocity[j]
                heading = rate * loss.curvatures[j] > tiny
            else:  # It enters where its correlation is ±α.
                top, rate = abs(correlation[j]), 1 - np.sign(correlation[j]) * slope[j]
                heading = rate > tiny
            if heading and top / rate > max(end * (1 + tiny), least_alpha):
                end, due = top / rate, j
        weights = at_zero - end * velocity
        weights[abs(weights) <= tiny * abs(at_zero).max()] = ZERO
        if end < alpha * (1 - tiny):
            knots.append(PrecisePoint(end, weights))
        if due is None or len(active.members) > most_active:
            break
        alpha = min(alpha, end)
        if active.signs[due]:
            active.remove(due)
        else:
            active.add(due, np.sign(correlation[due]))
    return knots
