"""The dimensions study's cases and figures, from its settings."""

from whyzero.pipeline.cases import Case, Plan
from whyzero.pipeline.drawings import Drawing, drawing
from whyzero.pipeline.settings import Settings
from whyzero.studies.dimensions.measure import Shares
from whyzero.studies.dimensions.sample import FAMILIES, FamilySource
from whyzero.studies.dimensions.settings import DimensionsSettings


def shares(settings: Settings) -> Plan[FamilySource]:
    own = settings.of(DimensionsSettings)
    return {
        f"dimensions/{family.name}": [
            Case(
                FamilySource(
                    settings.seed, family.name, size, own.fixed_budget, family.correlation
                ),
                Shares(own.relative_budget),
                family.trials,
            )
            for size in sorted(set(family.sizes))
        ]
        for family in own.families
    }


def figures(settings: Settings) -> dict[str, Drawing]:
    found = {
        "zero-shares": drawing("dimensions", "figures.zero_shares", "zero_shares"),
        "small-coefficients": drawing(
            "dimensions", "figures.small_coefficients", "coefficient_sizes", "smallest_l2"
        ),
    }
    names = [family.name for family in settings.of(DimensionsSettings).families]
    if uneven := [name for name in names if FAMILIES[name].curvatures_differ]:
        found["dropped-features"] = drawing(
            "dimensions", "figures.dropped_features", "dropped_by_half", "dropped_map", names=uneven
        )
    return found
