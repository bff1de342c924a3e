"""What the chapter on high dimensions says."""

from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from pandas import DataFrame

from whyzero.pipeline.settings import Settings
from whyzero.pipeline.table import first, groups, read_tables, records, where
from whyzero.solvers import L1, L2
from whyzero.studies.dimensions.sample import FAMILIES
from whyzero.studies.dimensions.settings import DimensionsSettings, FamilySettings

NEARLY_ALL = 0.99
SMALL = (
    0.02  # beside the trial's largest coefficient; the edge of a bin, to a quarter of a per cent
)


@dataclass(frozen=True)
class FamilyFacts:
    """At the family's largest dimension."""

    name: str
    correlation: float | None
    dimension: int
    fixed: float  # L1's share of zeros
    relative: float
    limit: float | None  # of `relative`, in theory
    small_l2: float  # L2's share of coefficients that are SMALL
    halves: tuple[float, float] | None  # L1's share of zeros in the flatter and the steeper half
    drops_the_flatter: bool  # by more than the intervals allow for


@dataclass(frozen=True)
class DimensionsFacts:
    own: DimensionsSettings
    families: list[FamilyFacts]
    largest: int
    shares_there: tuple[float, float]  # the least and the most, at the relative budget
    nearly_all_from: int | None  # the dimension from which NEARLY_ALL L1 optima have a zero
    has_formula: bool
    has_limits: bool
    fixed_share_grows: bool
    l1_zeros_everywhere: bool
    l2_coefficients: int
    l2_zeros: int
    smallest: SimpleNamespace  # the row with L2's lowest median
    smallest_shrinks: bool
    weak_against_equal: tuple[FamilyFacts, FamilyFacts] | None  # at one dimension over 2
    weak_gives_more_small: bool
    shares_move: bool  # with the dimension, by more than chance
    small: float = SMALL

    @property
    def tests_the_guess(self) -> bool:
        return self.largest > 2

    @property
    def uneven(self) -> list[FamilyFacts]:
        return [family for family in self.families if family.halves]

    @property
    def even(self) -> list[FamilyFacts]:
        return [family for family in self.families if not family.halves]

    @property
    def dropping_the_flatter(self) -> list[FamilyFacts]:
        return [family for family in self.families if family.drops_the_flatter]


def _family(family: FamilySettings, tables: dict[str, DataFrame]) -> FamilyFacts:
    there = {"family": family.name, "dimension": max(family.sizes)}
    fixed, relative = records(where(tables["zero_shares"], **there, penalty=L1.name))
    flatter, steeper = records(where(tables["dropped_by_half"], **there))
    sizes = where(tables["coefficient_sizes"], **there, penalty=L2.name)
    uneven = FAMILIES[family.name].curvatures_differ
    return FamilyFacts(
        name=family.name,
        correlation=family.correlation,
        dimension=max(family.sizes),
        fixed=fixed.zero_share,
        relative=relative.zero_share,
        limit=None if np.isnan(relative.zero_share_limit) else relative.zero_share_limit,
        small_l2=sizes.cumulative.iloc[np.argmin(abs(sizes.up_to - SMALL))],
        halves=(flatter.zero_share, steeper.zero_share) if uneven else None,
        drops_the_flatter=uneven and flatter.zero_share_low > steeper.zero_share_high,
    )


def _nearly_all_from(l1: DataFrame) -> int | None:
    last_short = max(l1.dimension[l1.any_zero_low < NEARLY_ALL], default=0)
    return min(l1.dimension[l1.dimension > last_short].tolist(), default=None)


def facts(settings: Settings, results: Path) -> DimensionsFacts:
    own = settings.of(DimensionsSettings)
    names = "zero_shares", "dropped_by_half", "coefficient_sizes", "smallest_l2"
    tables = read_tables(results / "dimensions" / f"{name}.csv" for name in names)
    l1, l2 = (where(tables["zero_shares"], penalty=penalty.name) for penalty in (L1, L2))
    families = {family.name: _family(family, tables) for family in own.families}
    largest = max(family.dimension for family in families.values())
    there = [family.relative for family in families.values() if family.dimension == largest]
    fixed = groups(where(l1, budget_kind="fixed"), "family").values()
    smallest = tables["smallest_l2"]
    weak, equal = families.get("weak-feature"), families.get("equal-importance")
    pair = (weak, equal) if weak and equal and weak.dimension == equal.dimension > 2 else None
    return DimensionsFacts(
        own=own,
        families=[*families.values()],
        largest=largest,
        shares_there=(min(there), max(there)),
        nearly_all_from=_nearly_all_from(l1),
        has_formula=bool(np.isfinite(l1.any_zero_predicted).any()),
        has_limits=bool(np.isfinite(l1.zero_share_limit).any()),
        fixed_share_grows=all(
            rows.zero_share_low.iloc[-1] > rows.zero_share_high[0] for rows in fixed
        ),
        l1_zeros_everywhere=bool((l1.zeros > 0).all()),
        l2_coefficients=sum(row.trials * row.dimension for row in records(l2)),
        l2_zeros=int(l2.zeros.sum()),
        smallest=first(smallest, median=smallest["median"].min()),
        smallest_shrinks=all(
            rows["median"].iloc[-1] < rows["median"][0]
            for rows in groups(smallest, "family").values()
        ),
        shares_move=any(rows.zero_share_low.max() > rows.zero_share_high.min() for rows in fixed),
        weak_against_equal=pair,
        weak_gives_more_small=bool(pair and pair[0].small_l2 > 1.5 * pair[1].small_l2),
    )
