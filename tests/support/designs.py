"""Read and analyse a table, without the rest of `fit_table`."""

import numpy as np
import pandas as pd

from whyzero.models.validation import Tuning
from whyzero.tables.analysis import Analysis
from whyzero.tables.encoding.building import read_design
from whyzero.tables.request import Request
from whyzero.tables.summarising import feature_rows


def design_of(table, target="y", **options):
    """Of a path or a frame."""
    path, frame = ("t", table) if isinstance(table, pd.DataFrame) else (str(table), None)
    return read_design(Request(path=path, target=target, **options), 5, frame)


def of_arrays(X, y):
    return design_of(pd.DataFrame(np.asarray(X)).add_prefix("x").assign(y=y), outliers="keep")


def analyse(table, target="y", alpha=None, seed=1, **options):
    return Analysis(design_of(table, target, **options), Tuning(5, 5, alpha), seed)


def features(analysis):
    return {row.feature: row for row in feature_rows(analysis)}
