"""The plane study's settings and their limits."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from whyzero.pipeline.values import Budget, Number, Section, Trials, Whole
from whyzero.scenarios.scenario import MIN_ACCEPTANCE, Scenario, acceptance
from whyzero.scenarios.settings import ScenarioSettings
from whyzero.solvers import COMPARED

GridPoints = Annotated[Whole, Field(ge=3, le=10_000)]


class SweepSettings(Section):
    trials: Trials
    budgets: list[Budget]
    grid_points: list[GridPoints]
    alphas: Annotated[list[Annotated[Number, Field(gt=0, le=1e24)]], Field(max_length=100)]


class PlaneSettings(Section):
    trials: Trials
    budget: Budget
    grid_points: GridPoints
    threshold: Annotated[Number, Field(gt=0)]
    sweep: SweepSettings
    scenarios: Annotated[list[ScenarioSettings], Field(min_length=1, max_length=100)]

    def drawn_scenarios(self) -> list[Scenario]:
        return [each.scenario() for each in self.scenarios]

    @model_validator(mode="after")
    def _scenarios_accept_draws(self) -> Self:
        for scenario in self.drawn_scenarios():
            for penalty in COMPARED:
                definite, accepted = acceptance(scenario, penalty, self.budget)
                if accepted < MIN_ACCEPTANCE:
                    cause = (
                        "a, b and c rarely give a > 0 and 4ab > c², so the loss has no minimum"
                        if definite**2 <= accepted or definite < MIN_ACCEPTANCE
                        else f"its centre is nearly always within the budget of {self.budget:g}"
                    )
                    raise ValueError(
                        f"scenarios: {scenario.name!r} accepts {accepted:.2%} of its draws, under "
                        f"the limit of {MIN_ACCEPTANCE:.1%}: {cause}"
                    )
        return self
