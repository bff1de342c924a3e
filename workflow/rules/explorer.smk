# The example loss, which every report opens with.


rule solve_example:
    output:
        "results/explorer/example.csv",
    log:
        "results/logs/solve_example.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=script("tabulate", function=of_study("explorer", "summarise", "example")),
    shell:
        RUN_JOB


rule explorer:
    input:
        rules.solve_example.output,
        figures_of("explorer"),
