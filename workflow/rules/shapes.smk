# The plane's scenarios under other balls: Lp from the cross to the square, and the elastic net.

from whyzero.studies.shapes.plan import shape_cases

shapes_plan = shape_cases(settings)


rule aggregate_shapes:
    input:
        tallies(shapes_plan),
    output:
        "results/shapes/zero_rates.csv",
        "results/shapes/near_zeros.csv",
        "results/shapes/points.csv",
        "results/shapes/predicted.csv",
    log:
        "results/logs/aggregate_shapes.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=script(
            "aggregate",
            summarise=of_study("shapes", "summarise", "rates"),
            cases=cases_of(shapes_plan),
        ),
    shell:
        RUN_JOB


rule illustrate_shapes:
    output:
        "results/shapes/thresholds.csv",
        "results/shapes/twins.csv",
    log:
        "results/logs/illustrate_shapes.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=script("tabulate", function=of_study("shapes", "illustrations", "all_tables")),
    shell:
        RUN_JOB


rule shapes:
    input:
        rules.aggregate_shapes.output,
        rules.illustrate_shapes.output,
        figures_of("shapes"),
