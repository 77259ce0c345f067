"""Picks out a run's small imported fields, by which runs are filtered and compared."""

from collections.abc import Iterator
from itertools import islice

from redraft.records.base import Meta
from redraft.records.run import Run

MAX_FIELDS = 16
MAX_FIELD_LENGTH = 80
_SAID_ELSEWHERE = ("scores", "timestamp")


def small_fields(run: Run) -> dict[str, str]:
    """Return the short texts, numbers and flags in its meta, and in the objects directly inside that."""
    if not (run.meta or (run.rounds and run.rounds[-1].meta)):
        return {}
    last = run.rounds[-1] if run.rounds else None
    # With a row for each round, a row's other columns are the round's.
    meta = (
        {
            key: each
            for key, each in last.meta.items()
            if key != "observation_id" and not isinstance(each, dict)
        }
        if last
        else {}
    )
    scored = (
        {each.criterion.casefold() for each in last.assessment.criteria}
        if last and last.assessment
        else set()
    )
    kept = {
        key: each
        for key, each in (meta | run.meta).items()
        if key not in _SAID_ELSEWHERE
        and key.replace("_", " ").casefold() not in scored
        and key.casefold() not in scored
    }
    return dict(islice(_list_fields(kept, ""), MAX_FIELDS))


def _list_fields(meta: Meta, path: str) -> Iterator[tuple[str, str]]:
    for key, value in meta.items():
        if isinstance(value, dict) and not path:
            yield from _list_fields(value, f"{key}.")
        elif isinstance(value, str | int | float):
            text = str(value).lower() if isinstance(value, bool) else str(value).strip()
            if text and max(len(text), len(key)) <= MAX_FIELD_LENGTH and "\n" not in text:
                yield path + key, text
