# Whether the zeros are the right ones when there is noise.

from whyzero.studies.selection.plan import trials

selection_plan = trials(settings)


rule aggregate_selection:
    input:
        tallies(selection_plan),
    output:
        "results/selection/discoveries.csv",
        "results/selection/best.csv",
        "results/selection/predicted.csv",
        "results/selection/bound.csv",
        "results/selection/rules.csv",
    log:
        "results/logs/aggregate_selection.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=script(
            "aggregate",
            summarise=of_study("selection", "summarise", "tables"),
            cases=cases_of(selection_plan),
        ),
    shell:
        RUN_JOB


rule selection:
    input:
        rules.aggregate_selection.output,
        figures_of("selection"),
