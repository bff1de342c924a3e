"""The networks study's cases and figures, from its settings."""

from whyzero.pipeline.cases import Case, Plan
from whyzero.pipeline.drawings import Drawing, drawing
from whyzero.pipeline.settings import Settings
from whyzero.studies.networks.measure import Trainings
from whyzero.studies.networks.sample import RunSource
from whyzero.studies.networks.settings import NetworksSettings

CELLS_IN_A_MEGABYTE = 10**8  # units × rows × steps that take as long as a megabyte of samples


def runs(settings: Settings) -> Plan[RunSource]:
    own = settings.of(NetworksSettings)
    measure = Trainings(tuple(sorted(set(own.alphas), reverse=True)), own.steps)
    work = (
        len(measure.penalties)
        * (own.units + 10)
        * (own.rows + 10)
        * own.steps
        / CELLS_IN_A_MEGABYTE
    )
    sources = (RunSource(settings.seed, own.units, own.rows, run) for run in range(own.runs))
    return {"networks/runs": [Case(source, measure, 1, work_mb=work) for source in sources]}


def figures(settings: Settings) -> dict[str, Drawing]:
    alpha = settings.of(NetworksSettings).shown_alpha
    return {
        "network-curves": drawing(
            "networks", "figures.network_curves", "curves", "kinks", alpha=alpha
        ),
        "network-sizes": drawing("networks", "figures.network_sizes", "sizes", alpha=alpha),
        "network-counts": drawing("networks", "figures.network_counts", "counts"),
        "network-optimum": drawing("networks", "figures.network_optimum", "training"),
    }
