"""The labelled drafts, and their split into groups to fit on and groups to report on."""

import json
from collections import defaultdict
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from redraft.records import Source, Task
from redraft.text.words import Span


class Example(NamedTuple):
    set: str
    group: str
    task: Task
    draft: str
    bad: bool
    spans: list[Span] | None
    """What people marked as wrong. None in a set that has no marks."""


def load(folder: Path) -> list[Example]:
    """Each JSON Lines file in the folder is one set, in the run format."""
    files = sorted(folder.glob("*.jsonl"))
    if not files:
        raise SystemExit(f"{folder} has no .jsonl files. Give the folder of labelled drafts.")
    lines = ((file.stem, line) for file in files for line in file.read_text(encoding="utf-8").split("\n"))
    return [_example(name, json.loads(line)) for name, line in lines if line.strip()]


def is_held_out(group: str) -> bool:
    return int(sha256(group.encode()).hexdigest(), 16) % 5 < 2


def split(examples: Iterable[Example]) -> tuple[list[Example], list[Example]]:
    """The drafts to fit on, and the held-out ones."""
    parts: tuple[list[Example], list[Example]] = ([], [])
    for example in examples:
        parts[is_held_out(example.group)].append(example)
    return parts


def by_set(examples: Iterable[Example]) -> dict[str, list[int]]:
    """The positions of each set's drafts."""
    positions = defaultdict(list)
    for position, example in enumerate(examples):
        positions[example.set].append(position)
    return dict(positions)


def folds(examples: list[Example], count: int = 5, seed: int = 0) -> list[int]:
    """A fold for each draft. A group stays together, and each set's groups are dealt out evenly."""
    groups = {(each.set, each.group) for each in examples}
    dealt = sorted(groups, key=lambda pair: (pair[0], sha256(f"{seed} {pair[1]}".encode()).digest()))
    fold = {pair: position % count for position, pair in enumerate(dealt)}
    return [fold[each.set, each.group] for each in examples]


def _example(name: str, row: dict) -> Example:
    first = row["rounds"][0]
    sources = tuple(Source(text=each) if isinstance(each, str) else Source(**each) for each in row["sources"])
    marked = row.get("meta", {}).get("spans")
    spans = None if marked is None else [(start, end) for start, end in marked]
    task = Task(prompt=row.get("task"), sources=sources)
    return Example(name, row["group"], task, first["draft"], first["labels"][0]["verdict"] == "fail", spans)
