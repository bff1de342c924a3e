"""Random streams that depend on the seed, a name and a block, and on nothing else."""

import hashlib

import numpy as np

BLOCK_BYTES = 1_000_000


def stream(seed: int, name: str, block: int = 0) -> np.random.Generator:
    digest = hashlib.sha256(f"{seed} {block} {name}".encode()).digest()
    return np.random.Generator(np.random.SFC64(int.from_bytes(digest)))


def block_trials(bytes_per_trial: int) -> int:
    """How many trials share a stream. It is fixed by the kind of trial, never by a setting."""
    return max(1, BLOCK_BYTES // bytes_per_trial)
