"""`whyzero table`: the steps of the workflow's table rules, in one process."""

import re
import tempfile
from collections.abc import Mapping
from pathlib import Path

from whyzero.pipeline.fingerprints import fingerprint
from whyzero.pipeline.settings import load_settings, read_defaults
from whyzero.tables.analysis import Analysis
from whyzero.tables.design import read_design
from whyzero.tables.figures import draw_all
from whyzero.tables.page import terminal_lines, write_page
from whyzero.tables.settings import TablesSettings
from whyzero.tables.validation import Method


def table_name(file: Path, target: str, sheet: str | None) -> str:
    """Readable, and different for every file, sheet and target, so none overwrites another."""
    words = re.sub(r"[\W_]+", "-", f"{file.stem[:24]} {target.strip()[:20]}".lower()[:50])
    identity = fingerprint(str(file.resolve()), " ".join(target.split()), sheet)
    return f"{words.strip('-') or 'table'}-{identity[:8]}"


def analyse_to_folder(root: Path, config: Mapping[str, object], cores: int) -> list[str]:
    """For a config with one table. Returns the lines for the terminal."""
    defaults = read_defaults(root)
    needed = {key: defaults[key] for key in ("seed", "studies", "shard_mb", "tables")}
    settings = load_settings(needed, config)
    own = settings.of(TablesSettings)
    [file] = own.files
    design = read_design(file.request(root / "resources"), own.folds)

    folder = Path("results", "tables", file.name).resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    # Built apart, so that a failure or Ctrl-C leaves the earlier results whole.
    with tempfile.TemporaryDirectory(prefix=".", dir=folder.parent) as apart:
        built = Path(apart, "tables", file.name)
        Analysis(design, Method(own.folds, own.repeats, file.alpha, cores), settings.seed).write(
            built
        )
        draw_all(Path(apart), file.name)
        write_page(root / "report", Path(apart), file.name)
        folder.mkdir(exist_ok=True)
        for path in [*built.iterdir()]:
            path.replace(folder / path.name)
    lines = terminal_lines(root / "report", Path("results"), file.name)
    return [*lines, f"The page is {folder / 'report.html'}"]
