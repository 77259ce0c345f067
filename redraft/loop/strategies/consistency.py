"""Self-consistency for a discrete answer: the one that most samples give becomes round 0."""

import re
import unicodedata

from redraft.loop.history import assessment_of
from redraft.loop.strategies.context import FirstDraftEvents, StatusNote, StrategyContext
from redraft.loop.strategies.voting import Ballot, count_ballots
from redraft.models import ModelError
from redraft.records import Round, Stop

_ANSWER = re.compile(
    r"(?:^|(?<=[.!?] ))[ *#>]*(?:final )?answer\**:\**\s*(.+)$", re.IGNORECASE | re.MULTILINE
)
_NUMBER = re.compile(r"(?<![\d.,])(?:[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d*|0)(?:\.\d+)?(?![.,]?\d)")
_LONGEST = 200


def majority_answer(context: StrategyContext) -> FirstDraftEvents:
    replies = yield from context.sample(
        "answer", lambda: context.write(context.loop_steps.task, "answer", sampled=True)
    )
    ballots = [Ballot(reply, read_answer(reply)) for reply in replies]
    result = count_ballots(
        ballots,
        context.strategy.samples,
        lambda one, other: normalise_answer(one) == normalise_answer(other),
        str,
    )
    if result is None:
        raise ModelError("No sample gave a short answer to vote on. For longer texts, use best-of-N.")
    answer, vote = result
    yield StatusNote("Assessing v0")
    opening = context.add_first_round(
        context.loop_steps.assess(Round(number=0, draft=answer, author="writer")), tally=vote
    )
    yield opening
    if vote.tie and not assessment_of(opening).error:
        return Stop(reason="needs_human", detail=f"{vote.outcome} v0 is only the first of the tied answers.")
    return None


def read_answer(reply: str) -> str | None:
    """Return what follows the last "Answer:", or the whole reply if that is one short line."""
    stated = _ANSWER.findall(reply)
    answer = str(stated[-1] if stated else reply).strip().strip("*`").strip()
    return answer if normalise_answer(answer) and len(answer) <= _LONGEST and "\n" not in answer else None


def normalise_answer(answer: str) -> str:
    """Remove what cannot change an answer's meaning. Signs, units and decimal points can, so they stay."""
    text = " ".join(unicodedata.normalize("NFC", answer).casefold().replace("−", "-").split())
    text = text.rstrip(".!。*`\"'”’ ").lstrip("*`\"'“‘ ")
    return _NUMBER.sub(lambda match: _normalise_number(match[0]), text)


def _normalise_number(written: str) -> str:
    digits = written.replace(",", "")
    return digits.rstrip("0").rstrip(".") if "." in digits else digits
