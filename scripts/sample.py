"""Draw one shard's random losses."""

from whyzero.pipeline.cases import Shard
from whyzero.pipeline.job import Job, run
from whyzero.pipeline.shards import write_samples


def main(job: Job, shard: Shard) -> None:
    write_samples(shard, job.outputs[0])


if __name__ == "__main__":
    run(main)
