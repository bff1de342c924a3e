"""A fitted table: its results, its model, and its folder."""

import io
import os
import tempfile
import warnings
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from whyzero.arrays import Floats
from whyzero.errors import Refusal
from whyzero.pipeline.files import NAMES, as_given, write_text
from whyzero.pipeline.settings import validated
from whyzero.tables.model import Model
from whyzero.tables.plan import RESULT_FILES
from whyzero.tables.predicting import Predictions, predict
from whyzero.tables.reading.frames import Frame, is_frame
from whyzero.tables.settings import ReadingSettings
from whyzero.tables.stored import FIT_FILES, read_results, undamaged

if TYPE_CHECKING:
    from pandas import DataFrame

    from whyzero.tables.page import TablePage

FRAME = "the DataFrame"  # in place of a file's name


def path_or_frame(table: object) -> "tuple[str, Frame | None]":
    if isinstance(table, str | os.PathLike):
        return str(Path(table).expanduser()), None
    if not is_frame(table):
        raise TypeError(f"give a DataFrame or a file's path, not {type(table).__name__}")
    return FRAME, table


class TableFit:
    """What `fit_table` and `load_fit` return. Printed, or in a notebook, it shows its verdicts."""

    def __init__(self, files: Mapping[str, str], folder: Path | None = None) -> None:
        """`folder` is where the files were stored, unless they are fresh."""
        self._files, self._folder = dict(files), folder
        self.model = Model.parse(files["model.json"], (folder or Path()) / "model.json")

    def _using(self, *names: str) -> AbstractContextManager[None]:
        return undamaged(self._files, self._folder, *names) if self._folder else nullcontext()

    def _frame(self, name: str) -> "DataFrame":
        import pandas as pd

        if name not in self._files:
            raise Refusal(f"the folder of this fit had no {name}")
        text = io.StringIO(self._files[name])
        with self._using(name):
            return pd.read_csv(
                text,
                converters=dict.fromkeys(NAMES, lambda cell: as_given(cell) or None),
                float_precision="round_trip",
            )

    @property
    def features(self) -> "DataFrame":
        """A verdict for each column, as in `features.csv`."""
        return self._frame("features.csv")

    @property
    def coefficients(self) -> "DataFrame":
        """In the table's own units, as in `coefficients.csv`."""
        return self._frame("coefficients.csv")

    @property
    def held_out(self) -> "DataFrame":
        """The error on unseen rows, as in `held_out.csv`."""
        return self._frame("held_out.csv")

    @property
    def classes(self) -> tuple[str, str] | None:
        """Of a yes/no target. Predictions are the probability of the second."""
        return self.model.classes

    def predictions(self, rows: object, penalty: str, **reading: Any) -> Predictions:
        path, frame = path_or_frame(rows)
        return predict(
            self.model, penalty, validated(ReadingSettings, reading).request(path), frame
        )

    def predict(
        self, rows: "Frame | str | os.PathLike[str]", penalty: str = "l1", **reading: Any
    ) -> Floats:
        """One prediction for each row. For a yes/no target, the positive class's probability.

        Empty cells, unseen levels and values far outside the fitted ones are counted in a warning.

        Parameters
        ----------
        rows
            A DataFrame or a file. Its columns may be in any order, and it needs no target.
        penalty
            "l1" or "l2": which of the two models to use.
        **reading
            `sheet`, `encoding`, `delimiter`, `decimal` or `dates`, as for `fit_table`.
        """
        found = self.predictions(rows, penalty, **reading)
        if found.notes:
            warnings.warn(" ".join(found.notes), stacklevel=2)
        return found.values

    def save(self, folder: "str | os.PathLike[str]") -> None:
        """Write the results, the model, the figures and the page, as `whyzero table` does.

        Parameters
        ----------
        folder
            It is made if need be. An earlier fit in it is replaced, and no other file is.
        """
        from whyzero.tables.figures import draw_all

        final = Path(folder).expanduser().resolve()
        final.mkdir(parents=True, exist_ok=True)
        # Built apart, so that a failure or Ctrl-C leaves the earlier results whole.
        with tempfile.TemporaryDirectory(prefix=".", dir=final) as apart:
            built = Path(apart, "tables", "fit")
            for name, text in self._files.items():
                write_text(built / name, text)
            beside = [final.parent.parent / name for name in ("report.html", "selection/rules.csv")]
            with self._using(*RESULT_FILES):
                if self._is_whole:
                    draw_all(Path(apart), built.name)
                    self._page.write(Path(apart), built.name, all(map(Path.is_file, beside)))
            paths = [*built.iterdir()]
            in_the_way = [name for name in FIT_FILES if (final / name).exists()]
            if in_the_way and not _holds_a_fit(final):
                raise Refusal(
                    f"{final} has a {in_the_way[0]} that is of no fit. Choose another folder."
                )
            # A fit that was loaded without its verdicts must not come to lie beside another's.
            if in_the_way and read_results(final).get("model.json") != self._files["model.json"]:
                for name in {*FIT_FILES} - {path.name for path in paths}:
                    (final / name).unlink(missing_ok=True)
            for path in paths:
                path.replace(final / path.name)

    @property
    def _is_whole(self) -> bool:
        return self._files.keys() >= {*RESULT_FILES}

    @cached_property
    def _page(self) -> "TablePage":
        from whyzero.tables.page import TablePage

        return TablePage(self._files)

    def __repr__(self) -> str:
        if not self._is_whole:
            return f"<A model of {self.model.target}>"
        with self._using(*RESULT_FILES):
            return "\n".join(self._page.lines())

    def _repr_html_(self) -> str | None:
        with self._using(*RESULT_FILES):
            return self._page.for_a_notebook() if self._is_whole else None


def _holds_a_fit(folder: Path) -> bool:
    files = read_results(folder)
    with suppress(Refusal):
        return bool(Model.parse(files.get("model.json", ""), folder))
    return files.keys() >= {"features.csv", "alphas.csv", "summary.json"}


def load_fit(folder: "str | os.PathLike[str]") -> TableFit:
    """A fit that `whyzero table`, the workflow or `save` wrote. Loading it runs no code.

    Parameters
    ----------
    folder
        The folder that holds `model.json`.
    """
    place = Path(folder).expanduser()
    place = place.parent if place.name == "model.json" else place
    if not (place / "model.json").is_file():
        if (place / "coefficients.csv").is_file():
            raise Refusal(
                f"{place} has results, but no model.json: whyzero 0.1 saved none. To make one, run "
                "`whyzero table FILE --target COLUMN` again, or the workflow if it made them."
            )
        raise Refusal(f"{place} is not the folder of a fit: it has no model.json.")
    return TableFit(read_results(place), place)
