# Sampling and solving, one shard at a time, for every study that draws random losses.


rule sample:
    output:
        temp("results/shards/{shard}.npy"),
    log:
        "results/logs/sample/{shard}.log",
    wildcard_constraints:
        shard="(?!tables/).+",
    group:
        "shard"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(lambda wildcards: shards.memory_mb(wildcards.shard)),
        runtime=growing(lambda wildcards: shards.minutes(wildcards.shard)),
    params:
        job=script("sample", plan_of, shard_of),
    shell:
        "{params.job} --output {output:q} --log {log:q}"


rule solve:
    input:
        "results/shards/{shard}.npy",
    output:
        "results/shards/{shard}.json",
    log:
        "results/logs/solve/{shard}.log",
    benchmark:
        "results/logs/solve/{shard}.tsv"
    wildcard_constraints:
        shard="(?!tables/).+",
    # Ahead of any new sampling, so that only the shards in flight are on disk.
    priority: 10
    group:
        "shard"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(lambda wildcards: shards.memory_mb(wildcards.shard)),
        runtime=growing(lambda wildcards: shards.minutes(wildcards.shard)),
    params:
        job=script("solve"),
    shell:
        "{params.job} --input {input:q} --output {output:q} --log {log:q}"
