"""Self-consistency for a discrete answer: the one that most samples give becomes round 0."""

import re
import unicodedata

from redraft.loop.history import judgement
from redraft.loop.strategies.context import Opening, Step, Work
from redraft.loop.strategies.voting import Ballot, count
from redraft.models import ModelError
from redraft.records import Round, Stop

_ANSWER = re.compile(
    r"(?:^|(?<=[.!?] ))[ *#>]*(?:final )?answer\**:\**\s*(.+)$", re.IGNORECASE | re.MULTILINE
)
_NUMBER = re.compile(r"(?<![\d.,])(?:[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d*|0)(?:\.\d+)?(?![.,]?\d)")
_LONGEST = 200


def majority_answer(work: Work) -> Opening:
    replies = yield from work.sample("answer", lambda: work.write(work.moves.task, "answer", sampled=True))
    ballots = [Ballot(reply, read_answer(reply)) for reply in replies]
    result = count(ballots, work.strategy.samples, lambda one, other: gist(one) == gist(other), str)
    if result is None:
        raise ModelError("No sample gave a short answer to vote on. For longer texts, use best-of-N.")
    answer, vote = result
    yield Step("Assessing v0")
    opening = work.open_with(work.moves.assess(Round(number=0, draft=answer, author="writer")), tally=vote)
    yield opening
    if vote.tie and not judgement(opening).error:
        return Stop(reason="needs_human", detail=f"{vote.outcome} v0 is only the first of the tied answers.")
    return None


def read_answer(reply: str) -> str | None:
    """Return what follows the last "Answer:", or the whole reply if that is one short line."""
    stated = _ANSWER.findall(reply)
    answer = str(stated[-1] if stated else reply).strip().strip("*`").strip()
    return answer if gist(answer) and len(answer) <= _LONGEST and "\n" not in answer else None


def gist(answer: str) -> str:
    """Remove what cannot change an answer's meaning. Signs, units and decimal points can, so they stay."""
    text = " ".join(unicodedata.normalize("NFC", answer).casefold().replace("−", "-").split())
    text = text.rstrip(".!。*`\"'”’ ").lstrip("*`\"'“‘ ")
    return _NUMBER.sub(lambda match: _normalise_number(match[0]), text)


def _normalise_number(written: str) -> str:
    digits = written.replace(",", "")
    return digits.rstrip("0").rstrip(".") if "." in digits else digits
