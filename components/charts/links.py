"""Where a mark leads. A link travels to the browser and back as its mark's `customdata`."""

import json
from typing import Literal, NamedTuple


class Link(NamedTuple):
    page: Literal["runs", "review"]
    query: dict[str, str]


def to_runs(**filters: object) -> str:
    return json.dumps(Link("runs", {name: str(value) for name, value in filters.items()}))


def to_draft(batch: str, run: str, round_: int) -> str:
    return json.dumps(Link("review", {"batch": batch, "run": run, "round": str(round_)}))


def read_link(data: str) -> Link:
    return Link(*json.loads(data))
