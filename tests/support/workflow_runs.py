"""Run the real workflow in a temporary folder."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from collections import Counter
from pathlib import Path

import yaml
from reference import ROOT

BIN = Path(sys.executable).parent
QUICK = ROOT / "config" / "quick.yaml"
RATES = "results/plane/zero_rates.csv"
ROUND = {"name": "round", "a": 1, "b": 1}
TINY = {"studies": ["plane"], "plane": {"trials": 2000, "scenarios": [ROUND]}}


def environment(**more):
    return os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}", **more}


def command(words, folder, ok=True, env=None, **options):
    """Its output and its errors, as one text."""
    done = subprocess.run(
        [*map(str, words)],
        cwd=folder,
        env=env or environment(),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=900,
        **options,
    )
    assert (done.returncode == 0) == ok, done.stdout[-6000:]
    return done.stdout


class Workflow:
    def __init__(self, folder, source=ROOT):
        self.folder, self.source = folder, source
        folder.mkdir(parents=True, exist_ok=True)
        self.env = environment() if source == ROOT else environment(PYTHONPATH=str(source / "src"))

    @classmethod
    def editable(cls, folder):
        """On a copy of the project, with its compiled kernels, which the test may edit."""
        for name in ("src", "scripts", "workflow", "profiles", "config", "report", "resources"):
            shutil.copytree(ROOT / name, folder / "project" / name)
        for name in ("Snakefile", "environment.yml"):
            shutil.copy2(ROOT / name, folder / "project")
        return cls(folder / "work", folder / "project")

    def edit(self, name, old, new):
        """Keeps the file's date, as unpacking an archive can, so that only its contents tell."""
        file = self.source / name
        before, text = file.stat(), file.read_text()
        assert old in text and len(old) != len(new), "Python's own cache goes by date and size"
        file.write_text(text.replace(old, new))
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))

    def words(self, config, *options):
        if isinstance(config, dict):
            (self.folder / "mine.yaml").write_text(yaml.safe_dump(config))
            config = "mine.yaml"
        cores = [] if {"--cores", "--profile"} & {*options} else ["--cores", "2"]
        return [
            "snakemake",
            "-s",
            self.source / "Snakefile",
            *options,
            *cores,
            "--configfile",
            config,
        ]

    def run(self, config, *options, ok=True, **more):
        return command(self.words(config, *options), self.folder, ok, self.env, **more)

    def jobs(self, config, *options):
        """How many jobs of each rule run."""
        table = re.search(
            r"^Job stats:\n.*\n-.*\n((?:.+\n)+?)total", self.run(config, *options), re.MULTILINE
        )
        return Counter(
            {rule: int(n) for rule, n in map(str.split, table[1].splitlines())} if table else {}
        )

    def tables(self):
        results = self.folder / "results"
        return {
            str(file.relative_to(results)): file.read_bytes() for file in results.rglob("*.csv")
        }


def changed(config, **plane):
    return config | {"plane": config["plane"] | plane}


def spaced_environment(folder):
    """The Python of an environment with a space in its path, which borrows this one's packages."""
    home = folder / "my environment"
    venv.create(home, symlinks=True)
    [packages] = home.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(f"{ROOT / 'src'}\n{sysconfig.get_path('purelib')}\n")
    return home / "bin" / "python"
