"""Merge a config into the defaults, validate it, and say what is wrong in a line for each key."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, TypeVar, cast

import yaml
from pydantic import Field, ValidationError, create_model
from pydantic_core import ErrorDetails

from whyzero.errors import Refusal
from whyzero.pipeline.files import parse_yaml
from whyzero.pipeline.functions import known_studies, of_study
from whyzero.pipeline.phrases import ENGLISH, LANGUAGES
from whyzero.pipeline.values import ListOfOne, Number, Section, Seed, one_of

Own = TypeVar("Own", bound=Section)
MAX_LINES = 6


def _line(error: ErrorDetails, under: str) -> str:
    key = under + "".join(
        f"[{part}]" if isinstance(part, int) else f".{part}" for part in error["loc"]
    )
    kind, given, context = error["type"], error["input"], error.get("ctx", {})
    if kind == "value_error":
        cause = str(context["error"])
    elif kind == "missing":
        cause = "is missing"
    elif kind == "less_than_equal":
        cause = f"{given} is over the limit of {context['le']:,.12g}"
    elif kind == "model_type":
        cause = f"should be a mapping of keys to values; got {given!r:.80}"
    else:
        rule = error["msg"].removeprefix("Input ").replace(" after validation", "")
        cause = f"{rule}; got {given!r:.80}"
    return f"  {key.lstrip('.')}: {cause}" if key else f"  {cause}"


def validated(kind: type[Own], given: object, under: str = "") -> Own:
    try:
        return kind.model_validate(given)
    except ValidationError as invalid:
        lines = [_line(error, under) for error in invalid.errors()[:MAX_LINES]]
        raise Refusal("\n".join(["The settings are not valid:", *lines])) from None


def _class_of(study: str) -> Any:
    return of_study(study, "settings", f"{study.capitalize()}Settings").load()


class Sections(Mapping[str, Section]):
    """By study. One that is not validated yet is when it is first asked for."""

    def __init__(self, given: dict[str, object]) -> None:
        self._given = given

    def __getitem__(self, study: str) -> Section:
        section = self._given[study]
        if not isinstance(section, Section):
            section = self._given[study] = validated(_class_of(study), section, study)
        return section

    def __iter__(self) -> Iterator[str]:
        return iter(self._given)

    def __len__(self) -> int:
        return len(self._given)

    def __repr__(self) -> str:
        return repr(dict(self))  # for fingerprints


@dataclass(frozen=True)
class Settings:
    seed: int
    studies: list[str]  # in the order of the report's chapters
    languages: list[str]  # English first, since it is always built
    shard_mb: float
    sections: Sections

    def of(self, kind: type[Own]) -> Own:
        return cast(Own, self.sections[kind.__name__.removesuffix("Settings").lower()])

    def _values(self, **options: Any) -> dict[str, object]:
        shared = {key: getattr(self, key) for key in ("seed", "studies", "languages", "shard_mb")}
        return shared | {
            study: section.model_dump(exclude_none=True, **options)
            for study, section in self.sections.items()
        }

    def as_config(self) -> str:
        """YAML that repeats the run."""
        values = self._values(mode="json")
        return yaml.safe_dump(values, sort_keys=False, default_flow_style=None, allow_unicode=True)

    def as_changes_to(self, defaults: Mapping[str, Any]) -> str:
        """One line of YAML, which repeats the run when it is laid over the defaults."""
        changes = _changes(defaults, self._values(exclude_unset=True))
        text = yaml.safe_dump(
            changes, sort_keys=False, default_flow_style=True, allow_unicode=True, width=sys.maxsize
        )
        return text.strip()


def read_defaults(root: Path) -> dict[str, Any]:
    return dict(parse_yaml((root / "config" / "config.yaml").read_bytes()))


def parse_config(text: str) -> dict[str, Any]:
    with suppress(yaml.YAMLError):
        if isinstance(config := parse_yaml(text), dict):
            return config
    raise Refusal(f"A config is a YAML mapping, such as '{{seed: 2}}'; got {text!r:.80}")


def _changes(default: object, given: object) -> object:
    """The least that `_merged` needs to arrive at `given`."""
    if not (isinstance(default, Mapping) and isinstance(given, Mapping)):
        return given
    differing = [key for key in given if given[key] != default.get(key)]
    return {key: _changes(default.get(key), given[key]) for key in differing}


def _merged(default: object, given: object) -> object:
    if not (isinstance(default, Mapping) and isinstance(given, Mapping)):
        return given
    return {**default, **{key: _merged(default.get(key), value) for key, value in given.items()}}


def load_settings(
    defaults: Mapping[str, Any], config: Mapping[str, object], lazily: bool = False
) -> Settings:
    """Each key of the defaults that names a study is read by the Settings class of its package.

    A job loads them `lazily`, and so imports and validates only the sections that it reads.
    """
    known = known_studies()
    sections: dict[str, Any] = {
        study: Any if lazily else _class_of(study) for study in known if study in defaults
    }
    model = create_model(
        "Config",
        __base__=Section,
        seed=Seed,
        studies=Annotated[list[Annotated[str, one_of(known)]], ListOfOne, Field(min_length=1)],
        languages=Annotated[
            list[Annotated[str, one_of(LANGUAGES)]], ListOfOne, Field(min_length=1)
        ],
        shard_mb=Annotated[Number, Field(gt=0, le=100_000)],
        **sections,
    )
    valid = dict(validated(model, _merged(defaults, config)))
    order = [*defaults["studies"], *known]
    studies = sorted(set(valid["studies"]), key=order.index)
    own = {study: valid[study] for study in sorted(sections, key=order.index)}
    languages = [each for each in LANGUAGES if each == ENGLISH or each in valid["languages"]]
    return Settings(valid["seed"], studies, languages, valid["shard_mb"], Sections(own))
