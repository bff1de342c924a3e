"""What kind of target a column is: a number, or a yes or no."""

import re

import numpy as np

from whyzero.arrays import Floats, Ints
from whyzero.errors import Refusal
from whyzero.tables.encoding.terms import is_constant
from whyzero.tables.limits import OUTER_FOLDS
from whyzero.tables.reading.columns import Category, Quantity, level_key
from whyzero.tables.reading.grid import loose
from whyzero.tables.reading.spelling import Spelling
from whyzero.tables.request import Request

Classes = tuple[str, str]  # the negative one, and the positive one
MIN_ROWS_OF_A_CLASS = 8
NO = re.compile(
    r"(n|no|non|none|not|nein|nee|nej|нет|false|falsch|faux|neg|negative|absent|low|0)([\W_].*)?|[-–否不无非未没假].*"
)
YES = re.compile(r"y|yes|true|ja|oui|s[ií]|да|pos|positive|1|是|真")


def _is_a_no(label: str, other: str) -> bool:
    word, rival = loose(label), loose(other)
    return bool(NO.fullmatch(word)) or word in (
        prefix + rival for prefix in ("no", "non", "not", "un")
    )


def _is_named(label: str, wanted: str) -> bool:
    """YAML makes True of a bare yes, and False of a no."""
    words = {"True": YES, "False": NO}.get(wanted)
    return level_key(label) == level_key(wanted) or bool(words and words.fullmatch(loose(label)))


def _in_order(name: str, labels: list[str], positive: str | None) -> Classes:
    """A word for no comes first. Failing that they stay in order, as in R and scikit-learn."""
    first, second = labels
    if positive is None:
        turned = _is_a_no(second, first) and not _is_a_no(first, second)
    elif (turned := _is_named(first, positive)) == _is_named(second, positive):
        raise Refusal(
            f"the target {name!r} has the classes {first!r} and {second!r}, not {positive!r}"
        )
    return (second, first) if turned else (first, second)


def _labels(
    name: str, content: Quantity | Category, loss: str | None
) -> tuple[list[str], Ints] | None:
    """The two classes in order, and each row's. None for a target that is a quantity."""
    if isinstance(content, Category):
        spelled = {loose(level): level for level in reversed(content.levels)}
        keys = sorted(spelled)
        if len(keys) > 2:
            examples = ", ".join(f"{spelled[key]!r:.40}" for key in keys[:4])
            raise Refusal(
                f"the target {name!r} holds text with {len(keys):,} classes ({examples}"
                f"{', …' if keys[4:] else ''}). It must be a number, or have just two"
            )
        codes = np.array([keys.index(loose(level)) for level in content.levels])
        return [spelled[key] for key in keys], codes[content.codes]
    values, codes = np.unique(content.values, return_inverse=True)
    if loss == "logistic" and len(values) > 2:
        examples = ", ".join(f"{value:.12g}" for value in values[:4]) + ", …" * (len(values) > 4)
        raise Refusal(
            f"the target {name!r} has {len(values):,} values ({examples}), "
            "and a logistic loss needs two"
        )
    are_digits = content.kind == "number" and np.isin(values, np.arange(-1, 10)).all()
    if loss == "logistic" or (loss is None and len(values) == 2 and are_digits):
        return [f"{value:.15g}" for value in values], codes
    return None


def read_target(
    name: str, content: Quantity | Category, request: Request
) -> tuple[Quantity, Classes | None, str]:
    """Its values, with 0 and 1 for two classes; those classes; and the name of its loss."""
    if (found := _labels(name, content, request.loss)) is None:
        if request.positive is not None:
            raise Refusal(f"positive names a class, but the target {name!r} is fitted as a number")
        assert isinstance(content, Quantity)
        if is_constant(content.values):
            raise Refusal(f"the target {name!r} is constant, so there is nothing to predict")
        return content, None, "squared"
    labels, codes = found
    if len(labels) < 2:
        raise Refusal(
            f"the target {name!r} is constant: it is {labels[0]!r:.40} wherever it is not empty "
            "or NA. If those rows are a class, give it a name"
        )
    if isinstance(content, Quantity) and request.positive is None:
        classes = labels[0], labels[1]
    else:
        classes = _in_order(name, labels, request.positive)
    values = (codes == labels.index(classes[1])).astype(np.float64)
    return Quantity(Spelling("number"), values), classes, request.loss or "logistic"


def check_classes(
    name: str, classes: Classes, values: Floats, groups: Ints, fold_ids: Ints | None
) -> None:
    """Every fold and every half needs some of each."""
    for code, label in enumerate(classes):
        own = groups[values == code]
        if fold_ids is not None and not np.ptp(fold_ids[values == code]):
            raise Refusal(f"all rows with {name} = {label} are in one fold, so it cannot be tested")
        for count, least, unit in (
            (len(own), MIN_ROWS_OF_A_CLASS, "rows"),
            (len(np.unique(own)), OUTER_FOLDS, "groups"),
        ):
            if count < least:
                raise Refusal(
                    f"too few {unit} have {name} = {label}: {count}, and a yes/no target needs "
                    f"{least} of each class. To fit least squares all the same, set loss to squared"
                )
