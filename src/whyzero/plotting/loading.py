"""Load seaborn quickly, in a process that is whyzero's own. A notebook's must stay whole."""

import sys

# seaborn takes these as optional, for density estimates and clustering, which no figure here has.
UNUSED = ("scipy.stats", "scipy.cluster")


def load_seaborn_alone() -> None:
    """It saves half a second, which is over a tenth of a job that draws."""
    hidden = [name for name in UNUSED if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        import seaborn  # noqa: F401
    finally:
        for name in hidden:
            del sys.modules[name]
