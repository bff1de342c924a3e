# The published experiment in two dimensions, counted on a grid, by cut-off and exactly.


rule aggregate_rates:
    input:
        tallies("plane.plan.rates"),
    output:
        "results/plane/zero_rates.csv",
        "results/plane/rejections.csv",
        "results/plane/dist.csv",
        "results/plane/near_misses.csv",
    log:
        "results/logs/aggregate_rates.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=script("aggregate", "plane.plan.rates", "plane.summarise.rates"),
    shell:
        "{params.job} --output {output:q} --log {log:q}"


rule aggregate_sweeps:
    input:
        tallies("plane.plan.sweeps"),
    output:
        "results/plane/points.csv",
        "results/plane/grid_refinement.csv",
        "results/plane/budget_sweep.csv",
        "results/plane/alpha_sweep.csv",
    log:
        "results/logs/aggregate_sweeps.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=script("aggregate", "plane.plan.sweeps", "plane.summarise.sweeps"),
    shell:
        "{params.job} --output {output:q} --log {log:q}"


rule compare_published:
    input:
        "results/plane/zero_rates.csv",
    output:
        "results/plane/published.csv",
    log:
        "results/logs/compare_published.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=script("tabulate", "plane.plan.counting", "plane.published.compare"),
    shell:
        "{params.job} --input {input:q} --output {output:q} --log {log:q}"


rule predict_plane:
    output:
        "results/plane/predicted.csv",
    log:
        "results/logs/predict_plane.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=script("tabulate", "plane.plan.setting", "plane.theory.predictions"),
    shell:
        "{params.job} --output {output:q} --log {log:q}"


rule plane:
    input:
        rules.aggregate_rates.output,
        rules.aggregate_sweeps.output,
        rules.compare_published.output,
        rules.predict_plane.output,
        figures_of("plane"),
