"""Three real tables for each loss, from scikit-learn's own files.

Run as a script, this has R's glmnet fit them, and writes `data/glmnet/real.json`.
"""

import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from sklearn import datasets

ANSWERS = Path(__file__).parents[1] / "data/glmnet/real.json"
ALPHA, PREDICTED = 0.02, slice(None, None, 97)
FAMILIES = {"squared": "gaussian", "logistic": "binomial"}
FIT = """suppressMessages(library(glmnet)); given <- commandArgs(TRUE)
rows <- as.matrix(read.csv(given[1], header = FALSE)); X <- rows[, -(1:2)]
fit <- glmnet(X, rows[, 1], given[2], rows[, 2], thresh = 1e-20, maxit = 1e8,
              lambda = as.numeric(given[3]) * c(8, 4, 2, 1))
cat(sprintf("%.10g", t(drop(predict(fit, X, as.numeric(given[3]), type = "response")))))"""


def _one_from_the_others(X, column):
    return np.delete(X, column, axis=1), X[:, column]


def real_problems():
    """By loss and table: X, y and some weights."""
    diabetes = datasets.load_diabetes(return_X_y=True, scaled=False)
    wine, cancer, iris, digits = (
        getattr(datasets, f"load_{name}")(return_X_y=True)
        for name in ("wine", "breast_cancer", "iris", "digits")
    )
    problems = {
        "squared diabetes": diabetes,
        "squared wine": _one_from_the_others(wine[0], 0),
        "squared cancer": _one_from_the_others(cancer[0], 1),
        "logistic diabetes": (diabetes[0], 1 * (diabetes[1] > 140)),
        "logistic wine": (wine[0], 1 * (wine[1] == 1)),
        "logistic cancer": cancer,
        "poisson diabetes": diabetes,
        "poisson wine": _one_from_the_others(wine[0], 4),
        "poisson digits": _one_from_the_others(digits[0], 36),
        "multinomial iris": iris,
        "multinomial wine": wine,
        "multinomial digits": digits,
    }
    return {name: (X, y, 1 + np.arange(len(y)) % 7 / 2) for name, (X, y) in problems.items()}


def _by_glmnet(loss, X, y, weights):
    with tempfile.NamedTemporaryFile() as rows, tempfile.NamedTemporaryFile("w") as script:
        np.savetxt(rows.name, np.column_stack([y, weights, X]), delimiter=",")
        Path(script.name).write_text(FIT)
        words = ["Rscript", script.name, rows.name, FAMILIES.get(loss, loss), str(ALPHA)]
        found = np.array(subprocess.check_output(words).split(), float)
    return found.reshape(len(y), -1)[PREDICTED].ravel().tolist()


if __name__ == "__main__":
    answers = {
        name: [_by_glmnet(name.split()[0], X, y, each) for each in (np.ones(len(y)), weights)]
        for name, (X, y, weights) in real_problems().items()
    }
    ANSWERS.write_text(json.dumps(answers) + "\n")
