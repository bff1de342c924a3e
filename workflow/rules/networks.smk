# Whether a penalty removes the units of a small network.

from whyzero.studies.networks.plan import runs

networks_plan = runs(settings)


rule aggregate_networks:
    input:
        tallies(networks_plan),
    output:
        "results/networks/units.csv",
        "results/networks/counts.csv",
        "results/networks/training.csv",
        "results/networks/curves.csv",
        "results/networks/kinks.csv",
        "results/networks/sizes.csv",
    log:
        "results/logs/aggregate_networks.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=script(
            "aggregate",
            summarise=of_study("networks", "summarise", "tables"),
            cases=cases_of(networks_plan),
        ),
    shell:
        RUN_JOB


rule networks:
    input:
        rules.aggregate_networks.output,
        figures_of("networks"),
