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
from whyzero.pipeline.fingerprints import file_fingerprint


def _hash(path: Path) -> str | None:
    return file_fingerprint(path) if path.is_file() else None


def _load(receipt: Path) -> dict[str, Any]:
    """One that is lost or damaged vouches for nothing."""
    try:
        signed = json.loads(receipt.read_bytes())
        return {
            key: kind(signed[key]) for key, kind in (("job", str), ("read", dict), ("wrote", dict))
        }
    except (OSError, ValueError, KeyError, TypeError):
        return {"job": "", "read": {}, "wrote": {}}


class Receipts:
    def __init__(self, results: Path) -> None:
        self.results = results

    def _name(self, path: Path) -> str:
        inside = path.is_relative_to(self.results)
        return str(path.relative_to(self.results) if inside else path.resolve())

    def _receipt(self, outputs: Sequence[Path]) -> Path:
        return self.results / "receipts" / f"{self._name(outputs[0])}.json"

    def hashes(self, paths: Iterable[Path]) -> dict[str, str | None]:
        """Shards are left out. They are named by their contents, and may be deleted."""
        shards = self.results / "shards"
        return {self._name(path): _hash(path) for path in paths if not path.is_relative_to(shards)}

    def sign(self, job: str, read: dict[str, str | None], outputs: Sequence[Path]) -> None:
        write_json(
            self._receipt(outputs), {"job": job, "read": read, "wrote": self.hashes(outputs)}
        )

    def hold(self, job: str, outputs: Sequence[Path]) -> bool:
        signed = _load(self._receipt(outputs))
        return (
            signed["job"] == job
            and signed["wrote"] == self.hashes(outputs)
            and all(_hash(self.results / name) == seen for name, seen in signed["read"].items())
        )

    def remove_all_but(self, wanted: Collection[Path]) -> None:
        """Of the files that are still as a job wrote them. A user's tables always stay."""
        kept = {self._name(path) for path in wanted}
        for receipt in sorted(self.results.glob("receipts/**/*.json")):
            wrote = _load(receipt)["wrote"]
            names = map(os.path.normpath, wrote)
            if kept & wrote.keys() or any(
                name.startswith(("tables/", "../", "/")) for name in names
            ):
                continue
            for name, written in wrote.items():
                if _hash(self.results / name) == written:
                    (self.results / name).unlink(missing_ok=True)
            receipt.unlink()
