"""The recovery study's cases and figure, from its settings."""

from collections.abc import Iterable

from whyzero.pipeline.cases import Case, Plan
from whyzero.pipeline.drawings import Drawing, drawing
from whyzero.pipeline.settings import Settings
from whyzero.studies.recovery.measure import Successes
from whyzero.studies.recovery.sample import RecoverySource
from whyzero.studies.recovery.settings import RecoverySettings

TRANSITION_STRATA = 50


def _cases(
    settings: Settings, ratios: Iterable[float], strata: int, trials: int
) -> list[Case[RecoverySource]]:
    size = settings.of(RecoverySettings).dimension
    counts = sorted({min(max(round(ratio * size), 1), size - 1) for ratio in ratios})
    return [
        Case(RecoverySource(settings.seed, size, m, strata), Successes(), trials) for m in counts
    ]


def diagram(settings: Settings) -> Plan[RecoverySource]:
    own = settings.of(RecoverySettings)
    ratios = [(column + 0.5) / own.resolution for column in range(own.resolution)]
    return {
        "recovery/diagram": _cases(settings, ratios, own.resolution, own.resolution * own.trials)
    }


def transition(settings: Settings) -> Plan[RecoverySource]:
    own = settings.of(RecoverySettings)
    cases = _cases(settings, own.transition_ratios, TRANSITION_STRATA, own.transition_trials)
    return {"recovery/transition": cases}


def figures(settings: Settings) -> dict[str, Drawing]:
    return {"recovery": drawing("recovery", "figures.recovery", "cells", "curve", "transition")}
