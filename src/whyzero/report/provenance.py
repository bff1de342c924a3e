"""The versions that made a page."""

import platform
from importlib import metadata

PACKAGES = (
    "whyzero",
    "snakemake",
    "numpy",
    "scipy",
    "numba",
    "sympy",
    "matplotlib",
    "seaborn",
)


def versions() -> dict[str, str]:
    return {"Python": platform.python_version()} | {
        name: metadata.version(name) for name in PACKAGES
    }
