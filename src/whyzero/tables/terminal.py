"""A table's verdicts, as lines for the terminal."""

from collections.abc import Iterator

from whyzero.tables.facts import Feature, TableFacts

MOST_LISTED = 20
VERDICTS = ("kept", "unstable", "dropped", "interchangeable", "excluded")


def _described(row: Feature) -> str:
    detail = f"copy of {row.copy_of}; together {row.joint_verdict}" if row.copy_of else row.reason
    return f"{row.name} ({detail or f'zero in {row.zero_frequency:.0%}'})"


def _lines(facts: TableFacts) -> Iterator[str]:
    about = facts.about
    yield (
        f"{about['file']}: predicting {about['target']} from {about['rows']:,} rows, "
        f"with L1 at alpha = {facts.alphas.l1.alpha:.4g}"
    )
    yield from about["notes"]
    if about["no_signal"]:
        yield "Validation found no signal: no L1 model predicts clearly better than the plain mean."
    yield ""
    for verdict in VERDICTS:
        rows = facts.by_verdict[verdict]
        for row in rows[:MOST_LISTED]:
            yield f"  {verdict:<16} {_described(row)}"
        if len(rows) > MOST_LISTED:
            yield f"  {verdict:<16} and {len(rows) - MOST_LISTED:,} more, in features.csv"
    yield ""
    yield "Percentages are of random halves of the rows, not p-values."
    yield "Dropped does not mean irrelevant."


def verdict_lines(facts: TableFacts) -> list[str]:
    # A name may hold escape codes, which a terminal would obey.
    return [
        "".join(letter if letter.isprintable() else "?" for letter in line)
        for line in _lines(facts)
    ]
