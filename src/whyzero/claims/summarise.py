"""The evidence as tables: a row for each check, and one for each claim."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from whyzero.pipeline.files import Row, Sheet


def _claim_row(checks: Sequence[Mapping[str, Any]]) -> Row:
    return {
        "claim": checks[0]["claim"],
        "passed": all(check["passed"] for check in checks),
        "methods": " ".join(dict.fromkeys(check["method"] for check in checks)),
        "instances": sum(check["instances"] for check in checks),
        "worst_error": np.max([float(check["worst_error"]) for check in checks]),
        "checked": "; ".join(check["checked"] for check in checks),
    }


def evidence_tables(claims: Sequence[Sequence[Mapping[str, Any]]]) -> dict[str, Sheet]:
    checks = [check for claim in claims for check in claim]
    return {"claims": Sheet(map(_claim_row, claims), digits=3), "checks": Sheet(checks, digits=3)}
