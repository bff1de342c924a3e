"""Exact minimisers of losses under a penalty, each checked before it is returned."""

from whyzero.errors import SolverError
from whyzero.solvers.elastic.penalty import ElasticNet
from whyzero.solvers.glm.problem import Glm, Logistic
from whyzero.solvers.grids.path import glm_path, grid_path
from whyzero.solvers.l1.path import L1Path, l1_path
from whyzero.solvers.l1.penalty import L1
from whyzero.solvers.l2.path import l2_path
from whyzero.solvers.l2.penalty import L2
from whyzero.solvers.lp.penalty import Lp
from whyzero.solvers.optimum import Solution, solve
from whyzero.solvers.penalties import COMPARED, as_penalty
from whyzero.solvers.penalty import Penalty
from whyzero.solvers.quadratic import Quadratic

__all__ = [
    "COMPARED",
    "L1",
    "L2",
    "ElasticNet",
    "Glm",
    "L1Path",
    "Logistic",
    "Lp",
    "Penalty",
    "Quadratic",
    "Solution",
    "SolverError",
    "as_penalty",
    "glm_path",
    "grid_path",
    "l1_path",
    "l2_path",
    "solve",
]
