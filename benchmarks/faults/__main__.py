"""Prints a JSON line of counts for each fault, and exits 1 if any that should be 0 is not."""

import argparse
import json
import shutil
import sys
import tempfile
from pathlib import Path
from random import Random

from benchmarks.faults import disk
from benchmarks.faults.kills import kills
from benchmarks.faults.writers import writers

HARM = (
    "lost",
    "doubled",
    "damaged",
    "broken_imports",
    "wrong_batches",
    "unanswered",
    "unreadable",
    "unexplained",
    "never_arrived",
)


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.faults", description=__doc__)
    parser.add_argument("--kills", type=int, default=500)
    parser.add_argument("--each", type=int, default=50, help="decisions of its own for each of 32 threads")
    parser.add_argument("--outages", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--small-disk", type=Path, help="a file system of 4 to 64 MB to fill, such as a tmpfs"
    )
    given = parser.parse_args()
    if given.small_disk and shutil.disk_usage(given.small_disk).total > disk.SMALL_DISK:
        parser.error(f"{given.small_disk} is larger than 64 MB, and will not be filled")
    random, harmed = Random(given.seed), False
    with tempfile.TemporaryDirectory() as name, tempfile.TemporaryDirectory(dir=given.small_disk) as small:
        folder, full = Path(name), disk.filled_disk if given.small_disk else disk.size_limit
        folder.chmod(0o755)
        faults = {
            "kills": lambda: kills(folder, given.kills, random),
            "writers": lambda: writers(folder / "writers", given.each),
            "full_disk": lambda: disk.outages(Path(small) / "full", full, given.outages, random),
            "read_only": lambda: disk.outages(folder / "read-only", disk.read_only, given.outages, random),
        }
        for fault, strike in faults.items():
            figures = strike()
            print(json.dumps({"fault": fault, **figures}), flush=True)
            harmed |= any(figures[each] for each in HARM)
    sys.exit(harmed)


main()
