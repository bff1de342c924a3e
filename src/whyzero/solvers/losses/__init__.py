"""The losses of one row, as functions of its linear predictor η. Each has a file of its own."""

from whyzero.solvers.losses.logistic import LogisticLoss
from whyzero.solvers.losses.loss import Loss
from whyzero.solvers.losses.multinomial import MultinomialLoss
from whyzero.solvers.losses.poisson import PoissonLoss
from whyzero.solvers.losses.squared import SquaredLoss

LOSSES: dict[str, Loss] = {
    "squared": SquaredLoss(),
    "logistic": LogisticLoss(),
    "poisson": PoissonLoss(),
    "multinomial": MultinomialLoss(),
}

__all__ = ["LOSSES", "Loss"]
