# The published experiment in two dimensions, counted on a grid, by cut-off and exactly.

from whyzero.studies.plane.plan import rates, sweeps

plane = settings.sections["plane"]
rates_plan, sweeps_plan = rates(settings), sweeps(settings)


rule aggregate_rates:
    input:
        tallies(rates_plan),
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
        job=script(
            "aggregate",
            summarise=of_study("plane", "summarise", "rates"),
            cases=cases_of(rates_plan),
        ),
    shell:
        RUN_JOB


rule aggregate_sweeps:
    input:
        tallies(sweeps_plan),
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
        job=script(
            "aggregate",
            summarise=of_study("plane", "summarise", "sweeps"),
            cases=cases_of(sweeps_plan),
        ),
    shell:
        RUN_JOB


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
        job=script(
            "tabulate",
            function=of_study("plane", "published", "compare"),
            scenarios=plane.drawn_scenarios(),
            budget=plane.budget,
            grid_points=plane.grid_points,
            threshold=plane.threshold,
        ),
    shell:
        RUN_JOB


rule predict_plane:
    output:
        "results/plane/predicted.csv",
    log:
        "results/logs/predict_plane.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=script(
            "tabulate",
            function=of_study("plane", "theory", "predictions"),
            scenarios=plane.drawn_scenarios(),
            budget=plane.budget,
        ),
    shell:
        RUN_JOB


rule plane:
    input:
        rules.aggregate_rates.output,
        rules.aggregate_sweeps.output,
        rules.compare_published.output,
        rules.predict_plane.output,
        figures_of("plane"),
