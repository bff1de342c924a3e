# Every derivation, checked, and the examples of the theory chapters.

from whyzero.claims.plan import EXAMPLES


# One job for all, since most claims take less time to check than SymPy takes to start.
rule check_claims:
    output:
        "results/claims/claims.csv",
        "results/claims/checks.csv",
    log:
        "results/logs/check_claims.log",
    benchmark:
        "results/logs/check_claims.tsv"
    # Early, so that it runs beside other work, and a failure stops the run soon.
    priority: 15
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=script("check_claims"),
    shell:
        "{params.job} --output {output:q} --log {log:q}"


# Apart from the rule above, because Snakemake deletes the outputs of a job that fails.
rule gate_claims:
    input:
        rules.check_claims.output,
    output:
        "results/claims/held.txt",
    log:
        "results/logs/gate_claims.log",
    retries: 0
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=script("gate_claims"),
    shell:
        "{params.job} --input {input:q} --output {output:q} --log {log:q}"


rule illustrate:
    output:
        expand("results/claims/{example}.csv", example=EXAMPLES),
    log:
        "results/logs/illustrate.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=script("tabulate", "claims.plan.examples", "claims.illustrations.all_tables"),
    shell:
        "{params.job} --output {output:q} --log {log:q}"


rule claims:
    input:
        rules.check_claims.output,
        rules.gate_claims.output,
        rules.illustrate.output,
        figures_of("claims"),
