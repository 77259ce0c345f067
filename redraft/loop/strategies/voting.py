"""Counts the votes among samples, grouping those that agree."""

from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, TypeVar

from redraft.records.sampling import Choice, Tally

T = TypeVar("T")


class Ballot(NamedTuple, Generic[T]):
    """One sample's reply, and the answer read from it."""

    reply: str
    value: T | None
    """The answer, or None if none could be read, which spoils the ballot."""


def count_ballots(
    ballots: Sequence[Ballot[T]], wanted: int, agree: Callable[[T, T], bool], shown: Callable[[T], str]
) -> tuple[T, Tally] | None:
    """Return the leading answer and the tally, or None if every ballot is spoiled."""
    groups: list[tuple[T, list[str]]] = []
    for reply, value in ballots:
        if value is None:
            continue
        if replies := next((replies for first, replies in groups if agree(first, value)), None):
            replies.append(reply)
        else:
            groups.append((value, [reply]))
    if not groups:
        return None
    groups.sort(key=lambda group: -len(group[1]))
    votes = [len(replies) for _, replies in groups]
    spoiled = tuple(reply for reply, value in ballots if value is None)
    notes = [
        _describe_vote(votes, len(ballots)),
        f"{len(spoiled)} could not be read." if spoiled else "",
        f"The budget allowed {len(ballots)} of the {wanted} samples." if len(ballots) < wanted else "",
    ]
    return groups[0][0], Tally(
        choices=tuple(Choice(answer=shown(value), replies=tuple(replies)) for value, replies in groups),
        spoiled=spoiled,
        tie=votes.count(votes[0]) > 1,
        outcome=" ".join(filter(None, notes)),
    )


def _describe_vote(votes: list[int], cast: int) -> str:
    most, leaders = votes[0], votes.count(votes[0])
    if leaders > 1:
        return f"The vote is tied {leaders} ways, at {most} of {cast} samples each."
    if most * 2 > cast:
        return f"{most} of {cast} samples agree."
    return f"{most} of {cast} samples agree: the most, but not a majority."
