"""Name a study's code without importing it, so that planning a run stays quick."""

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from whyzero.errors import Refusal

PACKAGE = Path(__file__).parents[1]
# A wheel carries the workflow; an editable install finds it in the checkout.
WORKFLOW = PACKAGE / "shipped" if (PACKAGE / "shipped").is_dir() else PACKAGE.parents[1]
# These two work as studies do, and are libraries in their own right.
OUTSIDE_STUDIES = ("claims", "tables")
IN_EVERY_REPORT = "explorer"


@dataclass(frozen=True)
class Function:
    """A job that is given one is stale once that module, or anything it imports, is edited."""

    module: str
    name: str

    def load(self) -> Any:
        return getattr(import_module(self.module), self.name)


def known_studies() -> list[str]:
    found = {path.parent.name for path in PACKAGE.glob("studies/*/__init__.py")}
    return sorted({*found, *OUTSIDE_STUDIES} - {IN_EVERY_REPORT})


def of_study(study: str, module: str, name: str) -> Function:
    package = study if study in OUTSIDE_STUDIES else f"studies.{study}"
    return Function(f"whyzero.{package}.{module}", name)


def by_name(dotted: str) -> Function:
    """From its study, module and name, as in `plane.plan.rates`."""
    study, _, rest = dotted.partition(".")
    module, _, name = rest.rpartition(".")
    if not module:
        raise Refusal(f"{dotted!r} should name a study, a module and a function.")
    return of_study(study, module, name)
