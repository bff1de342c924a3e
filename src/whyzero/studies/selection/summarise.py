"""The selection study's tables."""

from collections.abc import Iterator

import numpy as np

from whyzero.arrays import Floats
from whyzero.pipeline.cases import Totals
from whyzero.pipeline.files import Row, Sheet
from whyzero.pipeline.tally import Tally, mean_and_interval, share_of_totals
from whyzero.studies.selection.measure import AlongThePath
from whyzero.studies.selection.sample import NoisySource
from whyzero.studies.selection.theory import Setting, best_alpha, least_false_share, state_evolution
from whyzero.studies.selection.verdicts import RULES

BEST = "best alpha"


def _by_column(tally: Tally) -> Floats:
    """By alpha or rule, then by what was measured, then by trial."""
    return np.array([tally[str(number)] for number in range(len(tally))], dtype=np.float64).T


def _observed(source: NoisySource, true: Floats, false: Floats) -> dict[str, object]:
    ones = np.ones(len(true))
    shares = {
        "zero_share": share_of_totals(source.dimension - true - false, source.dimension * ones),
        "found_share": share_of_totals(true, source.non_zeros * ones),
        "false_share": share_of_totals(false, true + false),
    }
    columns: dict[str, object] = {"trials": len(true), "non_zeros": np.mean(true + false)}
    for name, (share, low, high) in shares.items():
        columns |= {name: share, f"{name}_low": low, f"{name}_high": high}
    return columns


def _predicted(source: NoisySource, alpha: float) -> Row:
    shares = state_evolution(Setting.of(source), alpha)
    return {f"predicted_{name}": value for name, value in shares._asdict().items()}


def _discoveries(source: NoisySource, alpha: float, measured: Floats) -> Row:
    true, false, errors = measured
    error, low, high = mean_and_interval(errors)
    return {
        "design": source.name,
        "alpha": alpha,
        **_observed(source, true, false),
        "squared_error": error,
        "squared_error_low": max(low, 0.0),
        "squared_error_high": high,
        **_predicted(source, alpha),
    }


def _rules(source: NoisySource, at_best: Floats, verdicts: Tally) -> Iterator[Row]:
    """All on the problems that the table command was given."""
    by_rule = {
        BEST: at_best[:2, : len(verdicts)],
        **dict(zip(RULES, _by_column(verdicts), strict=True)),
    }
    for rule, (true, false) in by_rule.items():
        yield {"design": source.name, "rule": rule, **_observed(source, true, false)}


def _curve(source: NoisySource, alphas: tuple[float, ...]) -> Iterator[Row]:
    best = best_alpha(Setting.of(source))
    ends = min(*alphas, best / 2), max(*alphas, 2 * best, 2 + 4 * source.noise)
    for alpha in np.geomspace(*ends, 50).tolist():
        yield {"design": source.name, "alpha": alpha, **_predicted(source, alpha)}


def _bound(source: NoisySource) -> Iterator[Row]:
    for found in (np.arange(1, 51) / 50).tolist():
        least = least_false_share(Setting.of(source), found)
        yield {"design": source.name, "found_share": found, "least_false_share": least}


def tables(totals: Totals[NoisySource]) -> dict[str, Sheet]:
    verdicts = {
        case.source: tally for case, tally in totals if not isinstance(case.measure, AlongThePath)
    }
    rows: dict[str, list[Row]] = {
        name: [] for name in ("discoveries", "best", "predicted", "bound", "rules")
    }
    for case, tally in totals:
        if isinstance(case.measure, AlongThePath):
            source, alphas, (*along, at_best) = case.source, case.measure.alphas, _by_column(tally)
            rows["discoveries"] += (
                _discoveries(source, *each) for each in zip(alphas, along, strict=True)
            )
            rows["best"].append(_discoveries(source, best_alpha(Setting.of(source)), at_best))
            rows["predicted"] += _curve(source, alphas)
            rows["bound"] += _bound(source)
            rows["rules"] += _rules(source, at_best, verdicts[source]) if source in verdicts else ()
    heads = ("design", "rule", "found_share", "false_share")
    return {name: Sheet(each, 10, () if each else heads) for name, each in rows.items()}
