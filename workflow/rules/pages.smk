# What the report's rules read and write, for one language.

from whyzero.pipeline.phrases import edition
from whyzero.tables.plan import table_figures


def drawn_from(*figures):
    tables = [f"results/{table}" for figure in figures for table in figure.tables]
    languages = {figure.language for figure in figures} - {ENGLISH}
    return [*tables, *(str(SOURCES / language / "phrases.yaml") for language in languages)]


def on_the_page(language, *studies):
    """By their paths inside `results/`, with no suffix."""
    found = {
        f"figures/{name}": figure
        for name, figure in FIGURES.items()
        if figure.study in studies and figure.language == language
    }
    of_tables = table_figures(*SHOWN_TABLES) if "tables" in studies else {}
    return found | {stem: figure._replace(language=language) for stem, figure in of_tables.items()}


def redrawn(language):
    return [
        f"results/pages/{language}/{study}.json" for study in SHOWN if on_the_page(language, study)
    ]


def pages_of(language):
    return [f"results/{edition(page, language)}" for page in ("report", "handout")]


def writing(language):
    """`language` is a function of the wildcards."""
    return script(
        "write_report",
        sources=SOURCES,
        settings=settings,
        language=language,
        facts={study: of_study(study, "facts", "facts") for study in SHOWN},
        figures=lambda wildcards: on_the_page(language(wildcards), *SHOWN),
    )
