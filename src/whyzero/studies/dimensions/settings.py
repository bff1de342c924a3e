"""The dimensions study's settings and their limits."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from whyzero.pipeline.values import Budget, Number, Section, Share, Trials, Whole, one_of
from whyzero.scenarios.scenario import MIN_ACCEPTANCE
from whyzero.studies.dimensions.sample import FAMILIES, FamilySource

CHAIN_CORRELATION = 0.8


class FamilySettings(Section):
    name: Annotated[str, one_of(FAMILIES)]
    sizes: list[Annotated[Whole, Field(ge=2)]] = Field(
        [2, 3, 10, 100], min_length=1, max_length=100
    )
    trials: Trials = 2000
    correlation: Annotated[Number, Field(ge=-0.999, le=0.999)] | None = None

    @model_validator(mode="before")
    @classmethod
    def _a_chain_has_a_correlation(cls, given: object) -> object:
        if (
            isinstance(given, dict)
            and given.get("name") == "chain"
            and given.get("correlation") is None
        ):
            return given | {"correlation": CHAIN_CORRELATION}
        return given

    @model_validator(mode="after")
    def _suits_the_family(self) -> Self:
        if max(self.sizes) > (limit := FAMILIES[self.name].largest_dimension):
            raise ValueError(
                f"sizes: {max(self.sizes):,} is over the limit of {limit:,} for {self.name}"
            )
        if self.name != "chain" and self.correlation is not None:
            raise ValueError(f"correlation: only the family 'chain' has one, not {self.name!r}")
        return self


class DimensionsSettings(Section):
    fixed_budget: Budget
    relative_budget: Share
    families: Annotated[list[FamilySettings], Field(min_length=1)]

    @model_validator(mode="after")
    def _centres_fall_outside(self) -> Self:
        size = min(size for family in self.families for size in family.sizes)
        if (
            FamilySource(0, self.families[0].name, size, self.fixed_budget).acceptance()
            < MIN_ACCEPTANCE
        ):
            raise ValueError(
                f"fixed_budget: almost no centre in {size} dimensions lies outside a ball of "
                f"{self.fixed_budget:g}"
            )
        return self
