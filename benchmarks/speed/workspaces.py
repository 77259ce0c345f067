"""Generated files and workspaces, kept between runs of the benchmark."""

import compileall
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.speed import runs
from tests.browser.harness import ROOT

BATCH = "runs"


class Import(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def run_import(home: Path, file: Path, *options: str) -> Import:
    command = [sys.executable, "-m", "redraft", "import", str(file), *options]
    environment = os.environ | {"REDRAFT_HOME": str(home)}
    started = time.monotonic()
    process = subprocess.Popen(command, cwd=ROOT, env=environment, stdout=subprocess.DEVNULL)
    _, status, used = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{file} could not be imported.")
    return Import(time.monotonic() - started, used.ru_utime + used.ru_stime, used.ru_maxrss * 1024 / 1e6)


class Workspaces:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()
        self.folder.mkdir(parents=True, exist_ok=True)
        # As pip does on installing. Where Python may not write bytecode, each start would compile them.
        for package in ("cli", "components", "redraft", "services", "storage", "web"):
            compileall.compile_dir(ROOT / package, quiet=1)

    def emptied(self, name: str) -> Path:
        path = self.folder / name
        shutil.rmtree(path, ignore_errors=True)
        return path

    def import_anew(self, size: int) -> Import:
        file = self.folder / f"{size}.jsonl"
        if not file.exists():
            runs.write(file, runs.ordinary(size))
        home = self.emptied("importing")
        os.sync()  # Or the import's own syncs would wait for these files.
        result = run_import(home, file, "--batch", BATCH)
        home.rename(self.emptied(f"workspace-{size}"))
        return result

    def copy(self, size: int) -> Path:
        """Free of earlier measurements' decisions. Links are safe, since no file is written in place."""
        kept = self.folder / f"workspace-{size}"
        if not kept.exists():
            self.import_anew(size)
        return self.linked_copy(kept)

    def linked_copy(self, home: Path) -> Path:
        return shutil.copytree(home, self.emptied("in-use"), copy_function=os.link)

    def with_runs(self, own: Iterator[runs.Data], name: str) -> Path:
        runs.write(file := self.folder / f"{name}.jsonl", own)
        run_import(home := self.emptied(name), file, "--batch", BATCH)
        return home

    def with_long_drafts(self, count: int) -> Path:
        """Each has a batch to itself, `long-0` and so on, so that the desk cannot fetch it ahead."""
        home, file = self.copy(1000), self.folder / "long.jsonl"
        runs.write(file, (run | {"batch": run["id"]} for run in runs.long(count)))
        run_import(home, file)
        return home

    def for_baseline(self, count: int) -> Path:
        home = self.emptied("baseline")
        home.mkdir()
        runs.write(home / "runs.jsonl", runs.ordinary(count))
        return home
