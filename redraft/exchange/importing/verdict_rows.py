"""Reads a critic's verdicts on drafts that are stored already, which rows name by their run's id."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from redraft.exchange.importing.columns.column_layout import ColumnLayout, flatten_row, layout_of
from redraft.exchange.importing.columns.partial_runs import normalise_id, parse_round_number, parse_text
from redraft.exchange.importing.columns.value_parsing import ValueParser
from redraft.exchange.importing.mapping import Mapping
from redraft.exchange.rows import Data, Row, RowError
from redraft.records import Assessment
from redraft.records.base import MAX_DRAFT


class Verdict(NamedTuple):
    run: str
    round: int | None
    """None means the final draft."""
    assessment: Assessment
    draft: str | None


def read_verdicts(row: Row, mapping: Mapping, meanings: ValueParser) -> Iterator[Verdict]:
    """Yield the row's verdict, or that of each of its rounds. An empty one is missing, and no verdict."""
    if row.fault:
        raise row.fault
    rounds = row.data.get("rounds")
    if isinstance(rounds, list) and all(isinstance(each, dict) for each in rounds):
        numbered = [{"round": at} if len(rounds) > 1 else {} for at in range(len(rounds))]
        rows = [
            number | each | {"id": row.data.get("id")} for number, each in zip(numbered, rounds, strict=True)
        ]
    else:
        rows = [row.data]
    yield from filter(None, (_read_verdict(each, mapping, meanings) for each in rows))


@lru_cache(maxsize=64)
def _layout(paths: tuple[str, ...], plain: tuple[str, ...], mapping: str) -> ColumnLayout:
    return layout_of(paths, plain, Mapping.model_validate_json(mapping))


def _read_verdict(data: Data, mapping: Mapping, meanings: ValueParser) -> Verdict | None:
    flat = flatten_row(data, mapping)
    layout = _layout(tuple(flat), tuple(data), mapping.model_dump_json())
    columns = layout.single | layout.steps[0][1]
    given = {name: flat[column] for name, column in columns.items() if flat[column] is not None}
    if not isinstance(run := normalise_id(given.get("id")), str):
        raise RowError("id: is missing. Give each row the id of its run")
    if not columns.keys() & {"verdict", "score"}:
        raise RowError("has no verdict or score. Name its column with --map verdict=COLUMN")
    verdict = meanings.verdict(given["verdict"], columns["verdict"]) if "verdict" in given else None
    score = meanings.score(given["score"], columns["score"]) if "score" in given else None
    critique, draft = (
        parse_text(given[each], columns[each]) if each in given else None for each in ("critique", "draft")
    )
    if len(critique or "") > MAX_DRAFT:
        raise RowError(f"critique: may have {MAX_DRAFT:,} characters. Shorten it")
    if verdict is None and score is None:
        return None
    number = parse_round_number(given["round"], columns["round"]) if "round" in given else None
    assessment = Assessment.model_validate({"verdict": verdict, "score": score, "critique": critique})
    return Verdict(run, number, assessment, draft)
