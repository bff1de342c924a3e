"""Draw one table's figures, and their versions for phones."""

from whyzero.pipeline.files import write_json
from whyzero.pipeline.job import Job, run
from whyzero.plotting.loading import load_seaborn_alone
from whyzero.tables.plan import table_figures


def main(job: Job) -> None:
    load_seaborn_alone()
    from whyzero.report.redrawing import for_a_page
    from whyzero.tables.figures import draw_all

    name = job.outputs[0].parent.name
    draw_all(job.results, name)
    write_json(job.outputs[-1], for_a_page(table_figures(name), job.results, job.sources))


if __name__ == "__main__":
    run(main)
