"""The networks study's settings and their limits."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from whyzero.pipeline.values import Number, Section, Whole

MAX_WORK = 10**12  # units × rows × steps, which is some minutes for one network


class NetworksSettings(Section):
    units: Annotated[Whole, Field(ge=1, le=1000)]
    rows: Annotated[Whole, Field(ge=10, le=1000)]
    runs: Annotated[Whole, Field(ge=1, le=1000)]
    steps: Annotated[Whole, Field(ge=100, le=10**8)]
    alphas: Annotated[
        list[Annotated[Number, Field(ge=1e-6, le=10)]], Field(min_length=1, max_length=20)
    ]

    @model_validator(mode="after")
    def _affordable(self) -> Self:
        if self.units * self.rows * self.steps > MAX_WORK:
            raise ValueError(f"units × rows × steps is over the limit of {MAX_WORK:,}")
        return self

    @property
    def shown_alpha(self) -> float:
        """The middle one, for the figures of a single alpha."""
        falling = sorted(set(self.alphas), reverse=True)
        return falling[len(falling) // 2]
