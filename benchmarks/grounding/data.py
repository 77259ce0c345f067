"""The labelled drafts: one set for each JSON Lines file, in the run format."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from hashlib import sha256
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from redraft.records import Source, Task
from redraft.text.words import Span


class Example(NamedTuple):
    id: str
    set: str
    group: str
    task: Task
    draft: str
    bad: bool
    spans: list[Span] | None
    """What people marked as wrong. None in a set that has no marks."""


def load(folders: Sequence[Path]) -> list[Example]:
    """Return the drafts of every set in the folders."""
    files = [file for folder in folders for file in sorted(folder.glob("*.jsonl"))]
    if not files:
        raise SystemExit("There are no .jsonl files there. Give the folders of labelled drafts.")
    lines = ((file.stem, line) for file in files for line in file.read_text(encoding="utf-8").split("\n"))
    return [_example(name, json.loads(line)) for name, line in lines if line.strip()]


def is_held_out(group: str) -> bool:
    """Return whether the group is among the two fifths that no rule of the checks is written from."""
    return int(sha256(group.encode()).hexdigest(), 16) % 5 < 2


def sample(examples: Sequence[Example], most: int | None) -> list[Example]:
    """Return at most `most` drafts of each set, good and bad in turn, always the same ones."""
    chosen = set()
    for positions in by_set(examples).values():
        positions.sort(key=lambda at: sha256(examples[at].id.encode()).digest())
        turns = zip_longest(*([at for at in positions if examples[at].bad == bad] for bad in (False, True)))
        chosen.update([at for turn in turns for at in turn if at is not None][:most])
    return [examples[at] for at in sorted(chosen)]


def by_set(examples: Iterable[Example]) -> dict[str, list[int]]:
    """Return the positions of each set's drafts."""
    positions = defaultdict(list)
    for position, example in enumerate(examples):
        positions[example.set].append(position)
    return dict(positions)


def _example(name: str, row: dict) -> Example:
    first = row["rounds"][0]
    sources = tuple(Source(text=each) if isinstance(each, str) else Source(**each) for each in row["sources"])
    marked = row.get("meta", {}).get("spans")
    spans = None if marked is None else [(start, end) for start, end in marked]
    task, bad = Task(prompt=row.get("task"), sources=sources), first["labels"][0]["verdict"] == "fail"
    return Example(row["id"], name, row["group"], task, first["draft"], bad, spans)
