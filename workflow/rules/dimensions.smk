# How many coefficients are zero as the dimension grows, and which.


rule aggregate_dimensions:
    input:
        tallies("dimensions.plan.shares"),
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
        job=script("aggregate", "dimensions.plan.shares", "dimensions.summarise.shares"),
    shell:
        "{params.job} --output {output:q} --log {log:q}"


rule dimensions:
    input:
        rules.aggregate_dimensions.output,
        figures_of("dimensions"),
