# Whether L1's zeros are the right ones: the Donoho–Tanner diagram.


rule aggregate_diagram:
    input:
        tallies("recovery.plan.diagram"),
    output:
        "results/recovery/diagram.csv",
        "results/recovery/cells.csv",
        "results/recovery/curve.csv",
    log:
        "results/logs/aggregate_diagram.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=script("aggregate", "recovery.plan.diagram", "recovery.summarise.diagram"),
    shell:
        "{params.job} --output {output:q} --log {log:q}"


rule aggregate_transition:
    input:
        tallies("recovery.plan.transition"),
    output:
        "results/recovery/transition.csv",
    log:
        "results/logs/aggregate_transition.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=script("aggregate", "recovery.plan.transition", "recovery.summarise.transition"),
    shell:
        "{params.job} --output {output:q} --log {log:q}"


rule recovery:
    input:
        rules.aggregate_diagram.output,
        rules.aggregate_transition.output,
        figures_of("recovery"),
