"""Merges a run that is imported again into the stored one, which someone may have judged."""

from typing import get_args

from redraft.exchange.rows import RowError
from redraft.records import UNRECORDED, Assessment, Round, Run, Stop, StopReason
from redraft.records.base import MAX_ROUNDS
from redraft.records.job import RESUMABLE

_REMEDY = "Use another batch, or another id"
_ENDED = frozenset(get_args(StopReason)).difference(RESUMABLE)


def fill_from_stored(stored: Run, incoming: Run) -> Run:
    """Return the incoming run, with what its rounds omit taken from the stored run, not from defaults."""
    rounds = {round_.number: round_ for round_ in stored.rounds}
    for round_ in incoming.rounds:
        given = {name: getattr(round_, name) for name in round_.model_fields_set}
        if known := rounds.get(round_.number):
            given |= {"parent": known.parent, "meta": round_.meta | known.meta}
        elif "parent" not in given:
            kept = (number for number, each in rounds.items() if each.kept and number < round_.number)
            given["parent"] = max(kept, default=None)
        rounds[round_.number] = (known or round_).model_copy(update=given)
    return incoming.model_copy(update={"rounds": tuple(rounds[each.number] for each in incoming.rounds)})


def extend_stored_run(stored: Run, incoming: Run) -> Run:
    """Return the stored run with new rounds and missing assessments added.

    Raise RowError on a conflict.
    """
    if not stored.task.is_same_as(incoming.task):
        raise RowError(f'run "{stored.id}" is already stored with another task or other sources. {_REMEDY}')
    rounds = {round_.number: round_ for round_ in stored.rounds}
    for round_ in incoming.rounds:
        rounds[round_.number] = _merge_round(stored.id, rounds.get(round_.number, round_), round_)
    if len(rounds) > max(MAX_ROUNDS, len(stored.rounds)):
        raise RowError(f"rounds: a run may have {MAX_ROUNDS} rounds, and this makes {len(rounds)}. Split it")
    return stored.model_copy(
        update={
            "rounds": tuple(rounds[number] for number in sorted(rounds)),
            "critic": incoming.critic if stored.critic is None else stored.critic,
            "time": stored.time or incoming.time,
            "stop": _merge_stop(stored, incoming),
            "execution": stored.execution if stored.rounds else incoming.execution or stored.execution,
            "meta": incoming.meta | stored.meta,
        }
    )


def _merge_round(run: str, known: Round, incoming: Round) -> Round:
    if known.draft != incoming.draft:
        raise RowError(f'run "{run}" already has another draft as round {known.number}. {_REMEDY}')
    if known.assessment and incoming.assessment:
        if not _is_same(known.assessment, incoming.assessment):
            raise RowError(f'run "{run}" has another assessment of round {known.number}. {_REMEDY}')
        if known.kept != incoming.kept:
            was = "kept" if known.kept else "rejected"
            raise RowError(f'run "{run}" already has round {known.number} as {was}. {_REMEDY}')
    round_ = known if known.assessment else incoming
    return round_.with_replays(known.replays).with_replays(incoming.replays)


def _is_same(known: Assessment, incoming: Assessment) -> bool:
    """Return whether they agree, but for criteria that format 1 kept in meta, and a score among them."""
    if incoming.criteria and not known.criteria:
        incoming = incoming.model_copy(
            update={"criteria": ()} | ({"score": None} if known.score is None else {})
        )
    return known == incoming


def _merge_stop(stored: Run, incoming: Run) -> Stop | None:
    stored_last, incoming_last = (run.rounds[-1].number if run.rounds else -1 for run in (stored, incoming))
    reason = incoming.stop and incoming.stop.reason
    # Such a row was written before the run ended, as an earlier export was.
    ended = stored.stop and (reason is None or (stored.stop.reason in _ENDED and reason in RESUMABLE))
    stale = incoming_last < stored_last or (incoming_last == stored_last and stored.rounds and ended)
    return stored.stop if stale or reason == UNRECORDED else incoming.stop
