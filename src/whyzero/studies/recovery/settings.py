"""The recovery study's settings and their limits."""

from typing import Annotated

from pydantic import Field

from whyzero.pipeline.values import Section, Share, Trials, Whole


class RecoverySettings(Section):
    dimension: Annotated[Whole, Field(ge=4, le=2000)]
    resolution: Annotated[Whole, Field(ge=2, le=200)]
    trials: Trials
    transition_ratios: Annotated[list[Share], Field(min_length=1, max_length=100)]
    transition_trials: Trials
