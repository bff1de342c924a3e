# How many coefficients are zero as the dimension grows, and which.

from whyzero.studies.dimensions.plan import shares

shares_plan = shares(settings)


rule aggregate_dimensions:
    input:
        tallies(shares_plan),
    output:
        "results/dimensions/zero_shares.csv",
        "results/dimensions/coefficient_sizes.csv",
        "results/dimensions/smallest_l2.csv",
        "results/dimensions/dropped_by_half.csv",
        "results/dimensions/dropped_map.csv",
    log:
        "results/logs/aggregate_dimensions.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=script(
            "aggregate",
            summarise=of_study("dimensions", "summarise", "shares"),
            cases=cases_of(shares_plan),
        ),
    shell:
        RUN_JOB


rule dimensions:
    input:
        rules.aggregate_dimensions.output,
        figures_of("dimensions"),
