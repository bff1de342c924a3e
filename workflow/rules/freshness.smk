# Never stale: every rule above gets one more input function, which reruns its stale jobs.

RESULTS = Path(rules.report.output[0]).parent

for each in workflow.rules:
    job = each.params.get("job")
    if isinstance(job, Step) and not job.is_watched:
        each.set_input(watch(each, RESULTS))
