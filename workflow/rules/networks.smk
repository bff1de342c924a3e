# Whether a penalty removes the units of a small network.


rule aggregate_networks:
    input:
        tallies("networks.plan.runs"),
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
        job=script("aggregate", "networks.plan.runs", "networks.summarise.tables"),
    shell:
        "{params.job} --output {output:q} --log {log:q}"


rule networks:
    input:
        rules.aggregate_networks.output,
        figures_of("networks"),
