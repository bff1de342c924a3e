"""Draw one shard's random losses."""

from whyzero.pipeline.cases import Shard
from whyzero.pipeline.job import Job
from whyzero.pipeline.shards import write_samples


def main(job: Job, shard: Shard) -> None:
    write_samples(shard, job.outputs[0])
