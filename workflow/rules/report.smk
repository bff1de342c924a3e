# The figures, and the report: one HTML file with a chapter for each study in the settings.

import re

from whyzero.tables.plan import table_figures

SHOWN = [IN_EVERY_REPORT, *settings.studies]
SHOWN_TABLES = [*tables] if "tables" in SHOWN else []
EVERYTHING = [getattr(rules, study).input for study in SHOWN]


rule draw:
    input:
        lambda wildcards: [f"results/{table}" for table in figure_of(wildcards).tables],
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


rule report:
    input:
        EVERYTHING,
        REPORT_SOURCES,
    output:
        "results/report.html",
        "results/settings.yaml",
    log:
        "results/logs/report.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=script(
            "write_report",
            sources=SOURCES,
            settings=settings,
            facts={study: of_study(study, "facts", "facts") for study in SHOWN},
            figures={
                f"figures/{name}": figure
                for name, figure in FIGURES.items()
                if figure.study in SHOWN
            }
            | table_figures(*SHOWN_TABLES),
        ),
    shell:
        RUN_JOB
