"""Write one table's own page."""

from whyzero.pipeline.files import read_json
from whyzero.pipeline.job import Job, run
from whyzero.tables.page import TablePage
from whyzero.tables.stored import Stored


def main(job: Job, has_selection: bool) -> None:
    folder, images = job.outputs[0].parent, read_json(job.inputs[0])
    page = TablePage(Stored(folder).result(), job.sources)
    page.write(job.results, folder.name, has_selection, images)


if __name__ == "__main__":
    run(main)
