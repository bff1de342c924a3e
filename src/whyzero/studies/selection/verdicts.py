"""What `whyzero table` makes of the same problems, with its default options."""

from dataclasses import dataclass

import numpy as np

from whyzero.arrays import Arrays
from whyzero.pipeline.tally import Tally
from whyzero.studies.selection.measure import discoveries
from whyzero.studies.selection.sample import NoisySource

RULES = ("validation minimum", "one standard error", "kept")


@dataclass(frozen=True)
class ByTheTableCommand:
    folds: int
    repeats: int

    def __call__(self, source: NoisySource, drawn: Arrays) -> Tally:
        """True features and false ones, under each rule."""
        # The table's reader is too slow to import for planning.
        from whyzero.tables.choosing import Choice
        from whyzero.tables.design import Design
        from whyzero.tables.request import Method

        tally = {}
        for number, matrix, target, truth in zip(*drawn, strict=True):
            method = Method(self.folds, self.repeats)
            choice = Choice(Design.of_arrays(matrix, target), method, source.seed, with_l2=False)
            curve = choice.curves[choice.sparse]
            weights = choice.fit.at(choice.sparse, np.array([curve.minimum, curve.chosen])).weights
            kept = [row["verdict"] == "kept" for row in choice.features]
            tally[f"{number:.0f}"] = np.array(discoveries(np.vstack([weights != 0, kept]), truth))
        return tally
