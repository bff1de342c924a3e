# The example losses that every report opens with, and the handout's exercises.


rule solve_example:
    output:
        "results/explorer/example.csv",
        "results/explorer/solid.csv",
        "results/explorer/exercises.csv",
    log:
        "results/logs/solve_example.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=script("tabulate", "explorer.plan.examples", "explorer.summarise.tables"),
    shell:
        "{params.job} --output {output:q} --log {log:q}"


rule explorer:
    input:
        rules.solve_example.output,
        figures_of("explorer"),
