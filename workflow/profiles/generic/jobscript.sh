#!/bin/sh
# properties = {properties}
# Snakemake fills in the single braces. This job's output goes to results/logs/cluster/ID.log.
[ -z "$PBS_O_WORKDIR" ] || cd "$PBS_O_WORKDIR" || exit 1
id=${{PBS_JOBID:-${{JOB_ID:-$SLURM_JOB_ID}}}}
mkdir -p results/logs/cluster
exec >"results/logs/cluster/${{id%%.*}}.log" 2>&1
# Libraries reserve address space for every core of the node, which SGE's h_vmem counts.
export OPENBLAS_NUM_THREADS=1 MALLOC_ARENA_MAX=1 ARROW_DEFAULT_MEMORY_POOL=system
({exec_job})
status=$?
printf '\nexit status %s\n' "$status"
exit "$status"
