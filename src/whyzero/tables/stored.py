"""The files of a fit's folder: reading them, and telling when one is not as it was saved."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from whyzero.errors import Refusal
from whyzero.pipeline.fingerprints import fingerprint
from whyzero.tables.plan import FIGURES, RESULT_FILES

FIT_FILES = (*RESULT_FILES, *(f"{name}.svg" for name in FIGURES), "report.html")


def read_results(folder: Path) -> dict[str, str]:
    paths = (folder / name for name in RESULT_FILES)
    return {path.name: path.read_text("utf-8-sig", "replace") for path in paths if path.is_file()}


def seals(files: Mapping[str, str]) -> dict[str, str]:
    """For `summary.json`. They take no notice of how a system ends its lines."""
    return {name: fingerprint(text.splitlines()) for name, text in files.items()}


@contextmanager
def undamaged(files: Mapping[str, str], folder: object, *names: str) -> Iterator[None]:
    """Round the use of these stored files. Older folders have no seals, and may fail in any way."""
    advice = "Predictions need only model.json. To get the rest back, fit the table again."
    try:
        sealed = json.loads(files.get("summary.json", "{}")).get("files", {})
        present = {name: files[name] for name in (*names, "model.json") if name in files}
        for name, seal in seals(present).items():
            if sealed.get(name, seal) != seal:
                raise Refusal(
                    f"{folder}: {name} is damaged, edited or of another fit than summary.json. "
                    + advice
                )
        yield
    except (Refusal, OSError):
        raise
    except Exception as error:
        raise Refusal(f"{folder}: a result file is damaged ({error!r:.200}). {advice}") from error
