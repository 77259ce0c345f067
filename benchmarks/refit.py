"""Two refits, and two bad candidates, replayed on each public grounding set with the checks critic.

Run it with `python -m benchmarks.refit GROUNDING`, where GROUNDING holds the sets in the run format.
"""

import argparse
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from redraft.records import Rubric
from redraft.records.rubric import Thresholds
from redraft.records.versions import VersionComparison
from redraft.rubrics import DEFAULT_RUBRIC
from redraft.tuning.wording import format_points
from services.importing.imports import import_file
from services.rubrics import trials, versions
from services.workspace import Workspace

BY = "benchmark"
GUESS = 0.8


def candidates(
    file: Path, folder: Path, critic: str = "checks"
) -> Iterator[tuple[str, Rubric, VersionComparison | None]]:
    """There is no comparison where the refit proposes no change."""
    workspace = Workspace(folder)
    with file.open("rb") as rows:
        trial = trials.Trial(DEFAULT_RUBRIC, import_file(workspace, rows, file.name).batches[0], critic)
    current = versions.resolve(workspace, DEFAULT_RUBRIC)[0]
    tried = {
        "refit": trials.propose(workspace, trial, "refit", BY).rubric,
        "pass at 1": current.changed(thresholds=Thresholds(pass_at=1, fail_under=1)),
        "no figures check": current.changed(checks=[each for each in current.checks if each != "figures"]),
    }

    def replayed(rubric: Rubric, against: Rubric) -> VersionComparison | None:
        version = versions.save(workspace, rubric, BY).id
        return None if rubric == against else trials.replay(workspace, trial, version, BY).result

    for name, rubric in tried.items():
        yield name, rubric, replayed(rubric, current)
    # The critic's own thresholds were fitted on these sets, so also start from a mark that was only guessed.
    guessed = current.changed(thresholds=Thresholds(pass_at=GUESS, fail_under=GUESS))
    versions.release(workspace, DEFAULT_RUBRIC, versions.save(workspace, guessed, BY).id, BY, "A guess.")
    refitted = trials.propose(workspace, trial, "refit", BY).rubric
    yield f"refit from {GUESS}", refitted, replayed(refitted, guessed)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--critic", default="checks")
    given = parser.parse_args()
    if not (files := sorted(given.folder.glob("*.jsonl"))):
        parser.error(f"{given.folder} holds no .jsonl file")
    print("| Set | Candidate | Held out | In use | Candidate | Unknown | Change | Outcome |")
    print("| --- " * 8 + "|")
    wrongly_recommended = False
    for file in files:
        with tempfile.TemporaryDirectory() as folder:
            for name, rubric, result in candidates(file, Path(folder), given.critic):
                print(f"| {' | '.join([file.stem, *_cells(name, rubric, result)])} |", flush=True)
                wrongly_recommended |= not name.startswith("refit") and bool(
                    result and result.outcome == "recommended"
                )
    return int(wrongly_recommended)


def _cells(name: str, rubric: Rubric, result: VersionComparison | None) -> list[str]:
    if name.startswith("refit") and result:
        bounds = rubric.thresholds
        mark = f"fail under {bounds.fail_under:g}, pass at {bounds.pass_at:g}, " if bounds else ""
        name = f"{name}: {mark}severity {rubric.limits.min_severity}"
    if result is None or result.gain is None:
        return [name, *[""] * 5, result.outcome if result else "no change proposed"]
    sides = (result.current, result.candidate)
    return [
        name,
        str(result.fails + result.passes),
        *(f"{side.balanced.value:.1%}" if side.balanced else "" for side in sides),
        " to ".join(str(side.unknown) for side in sides),
        format_points(result.gain).replace(" points", "").replace("95% interval ", ""),
        result.outcome.replace("_", " "),
    ]


if __name__ == "__main__":
    sys.exit(main())
