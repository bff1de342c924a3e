"""What the chapter on networks says."""

from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from pandas import DataFrame

from whyzero.pipeline.settings import Settings
from whyzero.pipeline.table import groups, read_table, where
from whyzero.studies.networks.measure import KINK_GAP, LIVE_SHARE, LIVE_SIZE
from whyzero.studies.networks.sample import NOISE, TRUE_KINKS
from whyzero.studies.networks.settings import NetworksSettings
from whyzero.studies.networks.training import STEP

CLOSE, ROUNDING = 0.01, 1e-9  # to the optimum, as shares of it


@dataclass(frozen=True)
class Counts:
    """Means over the runs."""

    exact_zeros: float
    live_units: float
    kinks: float
    removes_units: bool  # in every run, beside the same run with no penalty
    removes_some: bool  # in any run
    merges_units: bool  # whether in every run some live units share a kink or have none


@dataclass(frozen=True)
class NetworksFacts:
    own: NetworksSettings
    at_shown_alpha: dict[str, Counts]
    decay_runs: int
    close_runs: int
    runs_below: int
    largest_excess: float
    decay_zeros: int  # in all runs
    has_too_few_units: bool  # for some run's lasso
    fixed: SimpleNamespace


def _counts(rows: DataFrame, plain: DataFrame) -> Counts:
    return Counts(
        exact_zeros=rows.exact_zeros.mean(),
        live_units=rows.live_units.mean(),
        kinks=rows.kinks.mean(),
        removes_units=bool((rows.live_units < plain.live_units).all()),
        removes_some=bool((rows.live_units < plain.live_units).any()),
        merges_units=bool((rows.live_units > rows.kinks + 2).all()),
    )


def facts(settings: Settings, results: Path) -> NetworksFacts:
    own, units = settings.of(NetworksSettings), read_table(results / "networks" / "units.csv")
    shown = units[np.isclose(units.alpha, own.shown_alpha, rtol=1e-10, atol=0) | (units.alpha == 0)]
    plain, decay = where(units, method="none"), where(units, method="l2")
    excess = decay.objective / decay.optimum - 1
    return NetworksFacts(
        own=own,
        at_shown_alpha={
            method: _counts(rows, plain) for method, rows in groups(shown, "method").items()
        },
        decay_runs=len(decay),
        close_runs=int((np.abs(excess) <= CLOSE).sum()),
        runs_below=int((excess < -ROUNDING).sum()),
        largest_excess=max(excess.max(), 0.0),
        decay_zeros=int(decay.exact_zeros.sum()),
        has_too_few_units=bool((decay.lasso_non_zeros > own.units).any()),
        fixed=SimpleNamespace(
            close=CLOSE,
            kink_gap=KINK_GAP,
            live_share=LIVE_SHARE,
            live_size=LIVE_SIZE,
            noise=NOISE,
            step=STEP,
            true_kinks=len(TRUE_KINKS),
        ),
    )
