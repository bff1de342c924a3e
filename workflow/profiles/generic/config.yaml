# snakemake --profile workflow/profiles/generic
# The submit command is for PBS and Torque. docs/clusters.md has the one for SGE.
__use_yte__: true
__definitions__:
  - import shlex, sys
executor: cluster-generic
cluster-generic-submit-cmd: >-
  mkdir -p results/logs/cluster && qsub -V -j oe -o results/logs/cluster/scheduler-{jobid}.log
  -l nodes=1:ppn={threads} -l mem={resources.mem_mb}mb
  -l walltime=$(({resources.runtime} / 60)):$(({resources.runtime} % 60)):00
# The job script records how each job ended, and the status command reads that.
jobscript: jobscript.sh
cluster-generic-status-cmd: ?shlex.quote(sys.executable) + " -P -m whyzero.pipeline.queue_status"
cluster-generic-cancel-cmd: qdel
max-status-checks-per-second: 2
jobs: 100 # in flight at once; the samples on disk stay under this times shard_mb
local-cores: 2 # for aggregating, drawing and the claims, which stay on the submitting node
retries: 2 # each with more memory and time
latency-wait: 60
