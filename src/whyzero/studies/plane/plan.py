"""The plane study's cases and figures, from its settings."""

from dataclasses import replace

from whyzero.pipeline.cases import Case, Plan
from whyzero.pipeline.drawings import Drawing, drawing
from whyzero.pipeline.settings import Settings
from whyzero.scenarios.scenario import MIN_ACCEPTANCE, PlaneSource, acceptance
from whyzero.solvers import COMPARED
from whyzero.studies.plane.measure import Penalised, Points, Refinement, Zeros
from whyzero.studies.plane.settings import PlaneSettings

SCATTER_TRIALS = 5000
SCENARIOS_IN_A_FIGURE = 6


def rates(settings: Settings) -> Plan[PlaneSource]:
    plane = settings.of(PlaneSettings)
    zeros = Zeros(plane.grid_points, plane.threshold)
    return {
        f"plane/{scenario.name}": [
            Case(PlaneSource(settings.seed, scenario, COMPARED, plane.budget), zeros, plane.trials)
        ]
        for scenario in plane.drawn_scenarios()
    }


def sweeps(settings: Settings) -> Plan[PlaneSource]:
    plane = settings.of(PlaneSettings)
    trials, ways = min(plane.trials, plane.sweep.trials), (plane.grid_points, plane.threshold)
    refinement = Refinement(tuple(sorted({*plane.sweep.grid_points, plane.grid_points})))
    penalised = Penalised(tuple(sorted(set(plane.sweep.alphas))))
    plan: Plan[PlaneSource] = {}
    for scenario in plane.drawn_scenarios():
        source = PlaneSource(settings.seed, scenario, COMPARED, plane.budget)
        cases = plan[f"plane/{scenario.name}/sweeps"] = [
            Case(source, Points(*ways), min(plane.trials, SCATTER_TRIALS)),
            Case(source, refinement, trials),
        ]
        for budget in sorted({*plane.sweep.budgets, plane.budget}):
            fit = tuple(p for p in COMPARED if acceptance(scenario, p, budget)[1] >= MIN_ACCEPTANCE)
            if fit:
                cases.append(
                    Case(replace(source, penalties=fit, budget=budget), Zeros(*ways), trials)
                )
        if penalised.alphas:
            cases.append(Case(replace(source, budget=None), penalised, trials))
    return plan


def setting(settings: Settings) -> dict[str, object]:
    """All that the theory depends on."""
    plane = settings.of(PlaneSettings)
    return {"scenarios": plane.drawn_scenarios(), "budget": plane.budget}


def counting(settings: Settings) -> dict[str, object]:
    """All that has to match for a published rate to apply."""
    plane = settings.of(PlaneSettings)
    return setting(settings) | {"grid_points": plane.grid_points, "threshold": plane.threshold}


def _summaries(plane: PlaneSettings, names: list[str]) -> dict[str, Drawing]:
    def of(function: str, *tables: str, **given: object) -> Drawing:
        return drawing("plane", f"figures.rates.{function}", *tables, names=names, **given)

    ways = {"grid_points": plane.grid_points, "threshold": plane.threshold}
    found = {
        "zero-rates": of("zero_rates", "zero_rates", "published", "predicted"),
        "false-zeros": of("false_zeros", "grid_refinement", "dist", **ways),
        "dist": of("dist", "dist", threshold=plane.threshold, budget=plane.budget),
        "budget-sweep": of("budget_sweep", "budget_sweep"),
    }
    return found | ({"alpha-sweep": of("alpha_sweep", "alpha_sweep")} if plane.sweep.alphas else {})


def figures(settings: Settings) -> dict[str, Drawing]:
    plane = settings.of(PlaneSettings)
    scenarios, budget = plane.drawn_scenarios(), plane.budget
    found = {
        "loss-surface": drawing("plane", "figures.geometry.loss_surface", "explorer/example"),
        "allowed-centres": drawing(
            "plane",
            "figures.geometry.allowed_centres",
            "rejections",
            scenario=scenarios[0],
            budget=budget,
        ),
    }
    for penalty in COMPARED:
        found[f"close-up-{penalty.name}"] = drawing(
            "plane", "figures.geometry.close_up", "explorer/example", penalty=penalty
        )
    for scenario in scenarios:
        found[f"scatter-{scenario.name}"] = drawing(
            "plane", "figures.scatter.scatter", "points", name=scenario.name, budget=budget
        )
    for page, start in enumerate(range(0, len(scenarios), SCENARIOS_IN_A_FIGURE), 1):
        names = [scenario.name for scenario in scenarios[start : start + SCENARIOS_IN_A_FIGURE]]
        for name, summary in _summaries(plane, names).items():
            found[f"{name}-{page}" if page > 1 else name] = summary
    return found
