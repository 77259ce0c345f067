"""Joins the partial runs that share an id into one run."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from redraft.exchange.importing.columns.named_scores import NAMED
from redraft.exchange.importing.columns.partial_runs import PartialRun
from redraft.exchange.rows import Data, Row, RowError


class JoinedRun(NamedTuple):
    """A run in the run format, or else the faults of its rows. A run is never stored in part."""

    rows: Sequence[Row]
    run: Data | None = None
    faults: Sequence[tuple[Row, RowError]] = ()
    origins: Sequence[Row] = ()
    """The row that each round came from."""
    repeats: int = 0
    """How many of its rows said just what an earlier one had."""

    def without_cells(self) -> "JoinedRun":
        """Return it with only the numbers of its rows, which is all that a message needs."""
        rows, origins = ([Row(row.number, None) for row in each] for each in (self.rows, self.origins))
        return self._replace(rows=rows, origins=origins)


def join_partial_runs(pieces: Sequence[PartialRun]) -> JoinedRun:
    """Return the run that the partial runs make together, or else their faults."""
    rows = [piece.row for piece in pieces]
    faults = [(piece.row, piece.fault) for piece in pieces if piece.fault]
    if faults:
        return JoinedRun(rows, faults=faults)
    run: Data = {}
    rounds: dict[int, Data] = {}
    origins: dict[int, Row] = {}
    distinct = list({_describe(each): each for each in reversed(pieces)}.values()) if pieces[1:] else pieces
    _move_raters_columns(distinct)
    for piece in sorted(distinct, key=lambda each: (each.number or 0, each.row.number)):
        try:
            _add_partial_run(piece, run, rounds)
        except RowError as error:
            faults.append((piece.row, error))
        origins |= dict.fromkeys(rounds.keys() - origins.keys(), piece.row)
    if faults:
        return JoinedRun(rows, faults=faults)
    numbers = sorted(rounds)
    run["rounds"] = [rounds[number] | {"round": number} for number in numbers]
    return JoinedRun(
        rows, run, origins=[origins[number] for number in numbers], repeats=len(pieces) - len(distinct)
    )


def _describe(piece: PartialRun) -> str:
    return json.dumps((piece.number, piece.run, piece.rounds), sort_keys=True)


def _move_raters_columns(pieces: Sequence[PartialRun]) -> None:
    """Where each row is one person's rating, move the columns that differ among them to their labels."""
    if len(pieces) < 2 or not all(each.is_one_rating and each.number is None for each in pieces):
        return
    metas = [each.run.get("meta", {}) for each in pieces]
    varying = {key for meta in metas for key in meta if any(each.get(key) != meta[key] for each in metas)}
    comments = [each.rounds[-1].get("critique") for each in pieces]
    for piece, meta in zip(pieces, metas, strict=True):
        label, round_ = piece.rounds[-1]["labels"][0], piece.rounds[-1]
        if own := {key: meta.pop(key) for key in list(meta) if key in varying}:
            label["meta"] = own
        # The critic said one thing. What differs from rater to rater is theirs.
        if len(set(comments)) > 1:
            label["note"] = round_.pop("critique", None)
    for name in ("score", NAMED):
        if len({each.rounds[-1].get(name) for each in pieces}) > 1:
            for round_ in (each.rounds[-1] for each in pieces if name in each.rounds[-1]):
                label, value = round_["labels"][0], round_.pop(name)
                label |= {"score": value} if name == "score" else {}


def _add_partial_run(piece: PartialRun, run: Data, rounds: dict[int, Data]) -> None:
    start = piece.number or 0
    is_rated_again = "labels" in (piece.rounds or [{}])[-1] and rounds.get(0, {}).get(
        "draft"
    ) == piece.rounds[0].get("draft")
    if piece.number is None and run and not is_rated_again:
        # With no round numbers, a row goes on from the last only if its draft is that row's revision.
        start = max(rounds, default=0)
        continues = piece.rounds and rounds.get(start) == {"draft": piece.rounds[0].get("draft")}
        if not (start and continues):
            raise RowError(
                f'an earlier row has the id "{run["id"]}" and other content. '
                "Give each its own id, or map a column of round numbers"
            )
    for name, value in piece.run.items():
        if value in (None, []):
            continue
        if name == "meta" and is_rated_again:
            run[name] = run.get(name, {}) | value
        elif name in ("task", "sources", "context") and run.get(name, value) != value:
            if piece.rounds:  # A loop often logs each round's own prompt.
                piece.rounds[0]["meta"] = piece.rounds[0].get("meta", {}) | {name: value}
        else:
            run[name] = value
    if piece.number is not None and not piece.rounds:
        raise RowError("draft: is missing. Give each round the text that was judged")
    number = start - 1
    for step in piece.rounds:
        number = start + step.pop("round") if "round" in step else number + 1
        _add_round(step, number, rounds)


def _add_round(step: Data, number: int, rounds: dict[int, Data]) -> None:
    revision, known = step.pop("revision", None), rounds.get(number, {})
    round_ = known | step
    if "draft" not in round_:
        raise RowError("draft: is missing, beside a critique, verdict, score or revision. Give its text")
    # Rows may repeat a round, one for each reviewer.
    if any(known[name] != step[name] for name in known.keys() & step.keys() - {"labels", "meta"}):
        raise RowError(
            f"round {number} of this run is already given, or revised, with other content. "
            "Give it another number, or the run another id"
        )
    if "labels" in known and "labels" in step:
        round_["labels"] = [*known["labels"], *step["labels"]]
    rounds[number] = round_
    if revision and revision.strip():
        rounds.setdefault(number + 1, {"draft": revision})
