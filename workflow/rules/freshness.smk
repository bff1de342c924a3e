# Never stale: every rule above gets one more input function, which reruns its stale jobs.

rerun_stale_jobs(workflow, results=Path(rules.report.output[0]).parent)
