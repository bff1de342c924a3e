"""Train one run's network under each penalty, and count what is left of it."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from whyzero.arrays import Arrays, Floats
from whyzero.pipeline.tally import Tally
from whyzero.studies.networks.sample import RunSource
from whyzero.studies.networks.theory import best_network
from whyzero.studies.networks.training import Network, checkpoints, objective, take_steps

# A unit is live if its |uv| is over that share of the largest, and over that size.
LIVE_SHARE, LIVE_SIZE = 1e-3, 1e-6
KINK_GAP = 0.02  # between two kinks that count apart


def live_kinks(net: Network) -> Floats:
    """Where each live unit turns on, in rising order."""
    sizes = np.abs(net.u * net.v)
    is_live = sizes > max(LIVE_SHARE * sizes.max(), LIVE_SIZE)
    return np.sort(-net.b[is_live] / net.u[is_live])


def distinct_kinks(net: Network, x: Floats) -> Floats:
    """Those that bend the curve: a unit that turns on beyond the rows is straight on them."""
    kinks = live_kinks(net)
    kinks = kinks[(x.min() + KINK_GAP < kinks) & (kinks < x.max() - KINK_GAP)]
    clusters = np.split(kinks, np.flatnonzero(np.diff(kinks) > KINK_GAP) + 1)
    return np.array([each.mean() for each in clusters if len(each)])


@dataclass(frozen=True)
class Trainings:
    """A tally here is one run's own, so its entries need not be whole numbers."""

    alphas: tuple[float, ...]
    steps: int

    @property
    def penalties(self) -> list[tuple[str, float]]:
        return [
            ("none", 0.0),
            *((method, alpha) for method in ("l1", "l2") for alpha in self.alphas),
        ]

    def __call__(self, source: RunSource, drawn: Arrays) -> Tally:
        x, y, start = drawn
        bests = [best_network(x, y, alpha) for alpha in self.alphas]
        nets, objectives, sizes = [], [], []
        for method, alpha in self.penalties:
            u, b, v = start.copy()
            net, strengths = (
                Network(u, b, v, np.zeros(1)),
                (alpha * (method == "l1"), alpha * (method == "l2")),
            )
            for first, last in pairwise([0, *checkpoints(self.steps).tolist()]):
                take_steps(net, x, y, *strengths, first, last, self.steps)
                objectives.append(objective(net, x, y, *strengths))
                sizes.append(np.abs(net.u * net.v))
            nets.append(np.concatenate(net))
        return {
            "points": np.array([x, y]),
            "networks": np.array(nets),
            "objectives": np.reshape(objectives, (len(nets), -1)),
            "sizes": np.reshape(sizes if source.run == 0 else [], (len(nets), -1)),
            "optima": np.array([best.objective for best in bests]),
            "best fits": np.array([best.fitted for best in bests]),
            "non-zeros": np.array([best.non_zeros for best in bests]),
        }
