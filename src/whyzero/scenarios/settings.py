"""A scenario, as a config spells it."""

from typing import Annotated, Any

from pydantic import Field, PlainSerializer, PlainValidator, TypeAdapter, ValidationError

from whyzero.pipeline.values import Name, Number, Section, suggestion
from whyzero.scenarios.distributions import Distribution, Kind, constant
from whyzero.scenarios.scenario import Centre, Scenario, square

KINDS: dict[str, Kind] = {
    "uniform": "uniform",
    "normal": "normal",
    "laplace": "laplace",
    "loguniform": "loguniform",
    "log-uniform": "loguniform",
    "log_uniform": "loguniform",
}
SPREADS = {"normal": "deviation", "laplace": "scale"}
Parameter = Annotated[Number, Field(ge=-1e12, le=1e12)]
ONE, TWO = TypeAdapter(Parameter), TypeAdapter(tuple[Parameter, Parameter])


def _distribution(value: Any) -> Distribution:
    try:
        if not isinstance(value, dict) or len(value) != 1:
            return constant(ONE.validate_python(value))
        [(word, numbers)] = value.items()
        if word == "constant":
            return constant(ONE.validate_python(numbers))
        if word not in KINDS:
            raise ValueError(f"unknown distribution {word!r}; {suggestion(word, KINDS)}")
        kind, (first, second) = KINDS[word], TWO.validate_python(numbers)
    except ValidationError:
        raise ValueError(
            "should be a number, {uniform: [low, high]}, {loguniform: [low, high]}, "
            "{normal: [mean, deviation]} or {laplace: [mean, scale]}, "
            f"with numbers up to 1e12; got {value!r}"
        ) from None
    if (spread := SPREADS.get(kind)) and second <= 0:
        raise ValueError(f"the {spread} in {kind}: [mean, {spread}] must be over 0, not {second:g}")
    if not spread and first >= second:
        raise ValueError(f"the range [{first:g}, {second:g}] is empty: low must be less than high")
    if kind == "loguniform" and first <= 0:
        raise ValueError(f"a log-uniform range must lie above 0, not start at {first:g}")
    return Distribution(kind, first, second)


def _centre(value: Any) -> Centre:
    if not (isinstance(value, dict) and value.keys() & {"w", "h", "w0", "h0"}):
        return Centre(_distribution(value), _distribution(value))
    if value.keys() != {"w", "h"}:
        raise ValueError(
            f"should be one distribution, or one each as {{w: …, h: …}}; got {value!r}"
        )
    return Centre(_distribution(value["w"]), _distribution(value["h"]))


def _as_written(value: Distribution) -> object:
    return value.first if value.is_constant else {value.kind: [value.first, value.second]}


def _centre_as_written(centre: Centre) -> object:
    w, h = map(_as_written, centre)
    return w if w == h else {"w": w, "h": h}


Random = Annotated[Distribution, PlainValidator(_distribution), PlainSerializer(_as_written)]


class ScenarioSettings(Section):
    name: Name
    a: Random
    b: Random
    c: Random = constant(0)
    swap: Annotated[Number, Field(ge=0, le=1)] = 0.0
    centre: Annotated[Centre, PlainValidator(_centre), PlainSerializer(_centre_as_written)] = (
        square(10)
    )

    def scenario(self) -> Scenario:
        return Scenario(**dict(self))
