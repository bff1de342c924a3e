# Whether L1's zeros are the right ones: the Donoho–Tanner diagram.

from whyzero.studies.recovery.plan import diagram, transition

diagram_plan, transition_plan = diagram(settings), transition(settings)


rule aggregate_diagram:
    input:
        tallies(diagram_plan),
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
        job=script(
            "aggregate",
            summarise=of_study("recovery", "summarise", "diagram"),
            cases=cases_of(diagram_plan),
        ),
    shell:
        RUN_JOB


rule aggregate_transition:
    input:
        tallies(transition_plan),
    output:
        "results/recovery/transition.csv",
    log:
        "results/logs/aggregate_transition.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=script(
            "aggregate",
            summarise=of_study("recovery", "summarise", "transition"),
            cases=cases_of(transition_plan),
        ),
    shell:
        RUN_JOB


rule recovery:
    input:
        rules.aggregate_diagram.output,
        rules.aggregate_transition.output,
        figures_of("recovery"),
