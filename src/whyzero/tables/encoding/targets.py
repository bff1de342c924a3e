"""What kind of target a column is: a number, a count, a yes or no, or one of several classes."""

import re
from typing import NamedTuple

import numpy as np

from whyzero.arrays import Flags, Floats, Ints
from whyzero.errors import Refusal
from whyzero.tables.encoding.terms import is_constant
from whyzero.tables.limits import FEW_LEVELS, MAX_CLASSES, MIN_ROWS_OF_A_CLASS, OUTER_FOLDS
from whyzero.tables.notes import first_few, note, quoted
from whyzero.tables.reading.amounts import refuse_any
from whyzero.tables.reading.columns import Category, Quantity, level_key
from whyzero.tables.reading.grid import Grid, loose, tidy
from whyzero.tables.reading.rows import YES
from whyzero.tables.reading.spelling import Kind

Classes = tuple[str, ...]  # Of two, the second is the positive one.
SAME_RATE = 1e-9  # a difference that is only rounding, as a share of the rate
NO = re.compile(
    r"(n|no|non|none|not|nein|nee|nej|нет|false|falsch|faux|neg|negative|absent|low|0)([\W_].*)?|[-–否不无非未没假].*"
)


class Target(NamedTuple):
    values: Floats  # or the places of the classes
    loss: str
    classes: Classes | None = None
    kind: Kind = "number"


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


def _examples(labels: list[str]) -> str:
    return ", ".join(labels[:4]) + ", …" * (len(labels) > 4)


def _check_class_count(name: str, labels: list[str], rows: int, loss: str | None) -> None:
    count, examples = len(labels), _examples([*map(quoted, labels[:5])])
    if count > FEW_LEVELS and 3 * count > rows:
        raise Refusal(
            f"the target {name!r} looks like free text or an identifier, not like classes: it has "
            f"{count:,} different values in {rows:,} rows ({examples})"
        )
    if count > MAX_CLASSES:
        raise Refusal(
            f"the target {name!r} has {count:,} classes ({examples}), over the limit of "
            f"{MAX_CLASSES}. Merge the rare ones"
        )
    if count > 2 and loss not in (None, "multinomial"):
        raise Refusal(
            f"the target {name!r} holds text with {count} classes ({examples}), "
            f"so its loss is multinomial, not {loss}"
        )


def with_classes_settled(
    name: str, content: Quantity | Category, loss: str | None, exposure: str | None
) -> Quantity | Category:
    """Letter case makes no class. Under the multinomial loss, each number is one."""
    if isinstance(content, Category):
        spelled = {loose(level): level for level in reversed(content.levels)}
        places = {key: place for place, key in enumerate(sorted(spelled))}
        labels = [spelled[key] for key in places]
        if exposure and len(labels) > 2:
            raise Refusal(
                f"the target {name!r} is read as {len(labels):,} classes "
                f"({_examples([*map(quoted, labels[:5])])}), so it cannot have an exposure, which "
                f"needs a count, an amount or a yes or no. Without that option, {exposure!r} "
                "is a feature"
            )
        _check_class_count(name, labels, len(content.codes), loss)
        codes = np.array([places[loose(level)] for level in content.levels])
        return Category(labels, codes[content.codes])
    if loss != "multinomial":
        return content
    values, codes = np.unique(content.values, return_inverse=True)
    if content.kind != "number":
        raise Refusal(
            f"the target {name!r} holds {content.kind}s. For classes, list it under categories"
        )
    if len(values) > MAX_CLASSES:
        raise Refusal(
            f"the target {name!r} has {len(values):,} different numbers, and a multinomial loss "
            f"takes at most {MAX_CLASSES} classes. For an amount, set no loss"
        )
    return Category([f"{value:.15g}" for value in values], codes)


def _labels(name: str, content: Quantity | Category, loss: str | None) -> Category | None:
    """None for a target that is a quantity."""
    if isinstance(content, Category):
        return content
    values, codes = np.unique(content.values, return_inverse=True)
    if loss == "logistic" and len(values) > 2:
        examples = _examples([f"{value:.12g}" for value in values[:5]])
        raise Refusal(
            f"the target {name!r} has {len(values):,} values ({examples}), "
            "and a logistic loss needs two"
        )
    are_digits = content.kind == "number" and np.isin(values, np.arange(-1, 10)).all()
    if loss == "logistic" or (loss is None and len(values) == 2 and are_digits):
        return Category([f"{value:.15g}" for value in values], codes)
    return None


def _as_a_number(name: str, content: Quantity, loss: str | None, grid: Grid) -> Target:
    values = content.values
    if is_constant(values):
        raise Refusal(f"the target {name!r} is constant, so there is nothing to predict")
    if loss == "poisson":
        if content.kind == "date":
            raise Refusal(f"the target {name!r} holds dates, and a Poisson loss needs amounts")
        refuse_any(
            grid,
            name,
            values < 0,
            "the target is {}, and under a Poisson loss it cannot be negative",
        )
    elif loss is None and content.kind == "number" and not (values % 1).any():
        distinct = np.unique(values)
        if 2 < len(distinct) <= min(FEW_LEVELS, len(values) / MIN_ROWS_OF_A_CLASS):
            spelled = first_few(f"{value:.15g}" for value in distinct)
            grid.notes.append(
                note("could_be_codes", column=name, count=len(distinct), codes=spelled)
            )
    return Target(values.copy(), loss or "squared", kind=content.kind)


def read_target(
    name: str, content: Quantity | Category, loss: str | None, positive: str | None, grid: Grid
) -> Target:
    """`loss` is the one that was asked for, if any."""
    if (found := _labels(name, content, loss)) is None:
        if positive is not None:
            raise Refusal(f"positive names a class, but the target {name!r} is fitted as a number")
        assert isinstance(content, Quantity)
        return _as_a_number(name, content, loss, grid)
    if len(labels := found.levels) < 2:
        raise Refusal(
            f"the target {name!r} is constant: it is {labels[0]!r:.40} wherever it is not empty "
            "or NA. If those rows are a class, give it a name"
        )
    if len(labels) > 2:
        if positive is not None:
            raise Refusal(
                f"positive names one of two classes, but the target {name!r} has {len(labels)}"
            )
        return Target(found.codes.astype(np.float64), "multinomial", tuple(labels))
    is_in_order = isinstance(content, Quantity) and positive is None
    classes = tuple(labels) if is_in_order else _in_order(name, labels, positive)
    values = (found.codes == labels.index(classes[1])).astype(np.float64)
    if loss == "poisson":  # Whether an event happened in the time of exposure, for example.
        grid.notes.append(note("counted_class", column=name, one=classes[1], zero=classes[0]))
        return Target(values, loss)
    return Target(values, "squared" if loss == "squared" else "logistic", classes)


def check_rates(name: str, target: Target, exposure: str, sizes: Floats) -> None:
    rates = target.values / sizes
    if np.ptp(rates) <= SAME_RATE * rates.max():
        raise Refusal(
            f"the target {name!r} is {rates[0]:.6g} times {exposure!r} in every row, "
            "so there is nothing to predict"
        )


def _needed_rows(name: str, target: Target) -> tuple[dict[str, Flags], str]:
    """The kinds of row that no fit can do without, and the end of a message that one is rare."""
    if target.loss == "poisson":
        return {f"{name} above 0": target.values > 0}, "a Poisson loss needs {}"
    classes = enumerate(target.classes or () if target.loss != "squared" else ())
    rows = {f"{name} = {tidy(label):.60}": target.values == code for code, label in classes}
    if target.loss == "logistic":
        advice = "To fit least squares all the same, set loss to squared"
        return rows, f"a yes/no target needs {{}} of each class. {advice}"
    advice = "Merge a rare class with another, or empty its cells to leave those rows out"
    return rows, f"validation needs {{}} of each class. {advice}"


def check_testable(name: str, target: Target, groups: Ints, fold_ids: Ints | None) -> None:
    """Every fold and every half needs some of each class, or some counts that are not 0."""
    needed, ending = _needed_rows(name, target)
    for unit, least, count in (
        ("rows", MIN_ROWS_OF_A_CLASS, np.count_nonzero),
        ("groups", OUTER_FOLDS, lambda rows: len(np.unique(groups[rows]))),
    ):
        if rare := [f"{kind}: {n}" for kind, rows in needed.items() if (n := count(rows)) < least]:
            raise Refusal(f"too few {unit} have {first_few(rare)}, and {ending.format(least)}")
    for kind, rows in needed.items():
        if fold_ids is not None and not np.ptp(fold_ids[rows]):
            raise Refusal(f"all rows with {kind} are in one fold, so it cannot be tested")
