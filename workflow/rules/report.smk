# The figures, and in each language a report and a handout, with a chapter for each study.

import re

SHOWN = [IN_EVERY_REPORT, *settings.studies]
SHOWN_TABLES = [*tables] if "tables" in SHOWN else []
EVERYTHING = [getattr(rules, study).input for study in SHOWN]
TRANSLATIONS = [language for language in settings.languages if language != ENGLISH]


wildcard_constraints:
    language="|".join(LANGUAGES),


rule draw:
    input:
        lambda wildcards: drawn_from(figure_of(wildcards)),
    output:
        report(
            "results/figures/{figure}.png",
            caption="../../report/en/provenance/figure.rst",
            category=lambda wildcards: figure_of(wildcards).study,
            labels={"figure": "{figure}"},
        ),
        "results/figures/{figure}.svg",
        "results/figures/{figure}.pdf",
    log:
        "results/logs/draw/{figure}.log",
    wildcard_constraints:
        figure="|".join(map(re.escape, FIGURES)),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=script("draw", figure=figure_of),
        description=lambda wildcards, output: describe(SOURCES, figure_of(wildcards)),
    shell:
        RUN_JOB


rule figures:
    input:
        figures_of(*SHOWN),
        expand(rules.draw_table.output, table=SHOWN_TABLES),


rule draw_for_pages:
    input:
        lambda wildcards: drawn_from(*on_the_page(wildcards.language, wildcards.study).values()),
    output:
        "results/pages/{language}/{study}.json",
    log:
        "results/logs/draw_for_pages/{language}/{study}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=script(
            "draw_for_pages",
            figures=lambda wildcards: on_the_page(wildcards.language, wildcards.study),
            sources=SOURCES,
        ),
    shell:
        RUN_JOB


rule translate:
    input:
        EVERYTHING,
        REPORT_SOURCES,
        lambda wildcards: [
            f"results/{stem}.svg" for stem in on_the_page(wildcards.language, *SHOWN)
        ],
        lambda wildcards: redrawn(wildcards.language),
    output:
        "results/report.{language}.html",
        "results/handout.{language}.html",
    log:
        "results/logs/translate/{language}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=writing(lambda wildcards: wildcards.language),
    shell:
        RUN_JOB


rule report:
    input:
        EVERYTHING,
        REPORT_SOURCES,
        [redrawn(language) for language in settings.languages],
        [pages_of(language) for language in TRANSLATIONS],
    output:
        pages_of(ENGLISH),
        "results/settings.yaml",
    log:
        "results/logs/report.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=writing(lambda wildcards: ENGLISH),
    shell:
        RUN_JOB
