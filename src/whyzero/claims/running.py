"""Run one claim. A failure is a result, so that the evidence outlives it."""

import math
from dataclasses import asdict
from importlib import import_module

from whyzero.claims import module_of
from whyzero.claims.evidence import Evidence
from whyzero.pipeline.files import Row
from whyzero.pipeline.seeding import stream


def run_claim(claim: str, seed: int, **statement: object) -> list[Row]:
    found: list[Evidence] = []
    try:
        found.extend(
            import_module(module_of(claim)).check(stream(seed, f"claim {claim}"), **statement)
        )
        if not found:
            raise ValueError("the claim checks nothing")
    except Exception as error:
        found.append(Evidence("error", f"{type(error).__name__}: {error}", 0, math.nan, 0))
    return [{"claim": claim, **asdict(each), "passed": each.passed} for each in found]
