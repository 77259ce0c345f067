"""Lists the fields that differ between two versions of a rubric."""

import difflib
from collections.abc import Iterator
from typing import Any, NamedTuple

from redraft.records import Rubric


class Difference(NamedTuple):
    field: str
    old: str | None
    new: str | None


def list_settings(rubric: Rubric) -> dict[str, str]:
    """Return the value of each field that has one, as text, by its dotted path."""
    return dict(_flatten(rubric.model_dump(mode="json"), ""))


def diff_rubrics(old: Rubric, new: Rubric) -> list[Difference]:
    before, after = list_settings(old), list_settings(new)
    found = [Difference(name, before.get(name), after.get(name)) for name in before | after]
    orders = [", ".join(c.name for c in each.criteria) for each in (old, new)]
    if sorted(orders[0].split(", ")) == sorted(orders[1].split(", ")):
        found.append(Difference("order of criteria", *orders))
    return [each for each in found if each.old != each.new]


def _flatten(value: Any, path: str) -> Iterator[tuple[str, str]]:
    """Yield each field's dotted path and its value as text.

    Criteria and members go by name, so that adding one does not show the rest as changed.
    """
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _flatten(item, f"{path}.{key}".lstrip("."))
    elif isinstance(value, list) and value and isinstance(value[0], dict):
        for number, item in enumerate(value, 1):
            yield from _flatten(item, f"{path}.{item.pop('name', number)}")
    elif isinstance(value, list):
        yield from _flatten(", ".join(map(str, value)), path)
    elif value not in (None, ""):
        yield path, str(value).lower() if isinstance(value, bool) else str(value)


def diff_prompts(old: str, new: str) -> str:
    return "\n".join(difflib.unified_diff(old.splitlines(), new.splitlines(), "before", "after", lineterm=""))
