"""How a result with a fixed name is known to be stale, whatever the files' dates say.

A job signs a receipt: the fingerprint of its code and settings, and the hash of each file that it
read or wrote. Its results are fresh while all of that still holds. The receipts are also the only
record of which files the workflow may remove.
"""

import json
import os
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Any

from whyzero.pipeline.files import write_json
from whyzero.pipeline.fingerprints import file_fingerprint, fingerprint

RESULTS = Path("results")
FILE_LISTS = ("read", "wrote", "left")


def _hash(path: Path) -> str | None:
    if path.is_dir():
        files = sorted(path.glob("**/[!.]*.*"))
        return fingerprint([(file.relative_to(path).as_posix(), _hash(file)) for file in files])
    return file_fingerprint(path) if path.is_file() else None


def _load(receipt: Path) -> dict[str, Any]:
    """One that is lost or damaged vouches for nothing."""
    try:
        signed = {"left": {}} | json.loads(receipt.read_bytes())  # Version 0.2 had no such key.
        return {"job": str(signed["job"]), **{key: dict(signed[key]) for key in FILE_LISTS}}
    except (OSError, ValueError, KeyError, TypeError):
        return {"job": "", **{key: {} for key in FILE_LISTS}}


class Receipts:
    def __init__(self, results: Path) -> None:
        self.results = results

    def _name(self, path: Path) -> str:
        inside = path.is_relative_to(self.results)
        return str(path.relative_to(self.results) if inside else path.resolve())

    def _receipt(self, outputs: Sequence[Path]) -> Path:
        return self.results / "receipts" / f"{self._name(outputs[0])}.json"

    def cover(self, outputs: Sequence[Path]) -> bool:
        """Shards need no receipt. They are named by their contents, and may be deleted."""
        return outputs[0].is_relative_to(self.results) and not self._is_shard(outputs[0])

    def _is_shard(self, path: Path) -> bool:
        return path.is_relative_to(self.results / "shards")

    def hashes(self, paths: Iterable[Path]) -> dict[str, str | None]:
        return {self._name(path): _hash(path) for path in paths if not self._is_shard(path)}

    def sign(self, job: str, read: dict[str, str | None], outputs: Sequence[Path]) -> None:
        """Files that the job no longer writes stay on record, so that they can be removed."""
        receipt, wrote = self._receipt(outputs), self.hashes(outputs)
        before = _load(receipt)
        earlier = before["left"] | before["wrote"]
        left = {name: written for name, written in earlier.items() if name not in wrote}
        write_json(receipt, {"job": job, "read": read, "wrote": wrote, "left": left})

    def hold(self, job: str, inputs: Iterable[Path], outputs: Sequence[Path]) -> bool:
        """`inputs` are files that the job must have read. It may have read more."""
        signed = _load(self._receipt(outputs))
        return (
            signed["job"] == job
            and signed["wrote"] == self.hashes(outputs)
            and all(self._name(path) in signed["read"] or self._is_shard(path) for path in inputs)
            and all(_hash(self.results / name) == seen for name, seen in signed["read"].items())
        )

    def _remove(self, files: dict[str, str]) -> None:
        for name, written in files.items():
            if _hash(self.results / name) == written:
                (self.results / name).unlink(missing_ok=True)

    def remove_all_but(self, wanted: Collection[Path]) -> None:
        """Of the files that are still as a job wrote them. A user's tables always stay."""
        kept = {self._name(path) for path in wanted}
        for receipt in sorted(self.results.glob("receipts/**/*.json")):
            signed = _load(receipt)
            names = map(os.path.normpath, signed["wrote"] | signed["left"])
            if any(name.startswith(("tables/", "../", "/")) for name in names):
                continue
            self._remove({name: each for name, each in signed["left"].items() if name not in kept})
            if not kept & signed["wrote"].keys():
                self._remove(signed["wrote"])
                receipt.unlink()
