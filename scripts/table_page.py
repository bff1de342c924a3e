"""Write one table's own page."""

from whyzero.pipeline.job import Job, run
from whyzero.tables.page import TablePage
from whyzero.tables.stored import Stored


def main(job: Job, has_selection: bool) -> None:
    folder = job.outputs[0].parent
    TablePage(Stored(folder).result(), job.sources).write(job.results, folder.name, has_selection)


if __name__ == "__main__":
    run(main)
