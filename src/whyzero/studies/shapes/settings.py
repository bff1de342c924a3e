"""The shapes study's settings and their limits. Its scenarios and budget are the plane's."""

import math
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, field_serializer, model_validator

from whyzero.pipeline.values import Number, Section, Trials, not_yes_or_no

MAX_BALLS = 40  # of each kind


def _infinity(value: object) -> object:
    """On a command line, YAML's .inf arrives as text."""
    return math.inf if str(value).lower() in (".inf", "∞") else not_yes_or_no(value)


Power = Annotated[float, BeforeValidator(_infinity), Field(ge=0)]


class ShapesSettings(Section):
    trials: Trials
    powers: Annotated[list[Power], Field(max_length=MAX_BALLS)]
    l1_ratios: Annotated[list[Annotated[Number, Field(ge=0, le=1)]], Field(max_length=MAX_BALLS)]

    @model_validator(mode="after")
    def _has_a_ball(self) -> Self:
        if not (self.powers or self.l1_ratios):
            raise ValueError("give at least one of powers and l1_ratios, or leave the study out")
        if any(0 < p < 1e-3 or 1e6 < p < math.inf for p in self.powers):
            raise ValueError("powers: each must be 0, .inf, or from 0.001 to 1,000,000")
        return self

    @field_serializer("powers", when_used="json")
    def _with_infinity(self, powers: list[float]) -> list[float | str]:
        """JSON, through which the settings are saved, has no such number."""
        return ["inf" if p == math.inf else p for p in powers]
