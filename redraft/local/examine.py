"""Takes a draft's claims past the model, and keeps with each what its risk is fitted to."""

from collections.abc import Sequence
from typing import NamedTuple

from redraft.checks.calibration import chance_faulted
from redraft.checks.reading import in_english
from redraft.checks.support import Weighed, weighed
from redraft.local.claims import Statement
from redraft.local.features import paired, wording
from redraft.local.reading import Pair, Reader, Reading, log_odds
from redraft.records import Passage, Task
from redraft.text.spans import overlap

_TOO_SHORT_TO_TELL = 4


class Examined(NamedTuple):
    statement: Statement
    passage: Passage | None
    """The closest of those that the model read."""
    pair: Pair
    checked: Weighed | None
    """What the checks made of its sentence."""
    signals: dict[str, float]
    reading: Reading | None = None
    unread: str | None = None
    """Why there is no reading."""


def prepared(task: Task, draft: str) -> list[Examined]:
    """All that needs no model."""
    index, claims = paired(task, draft)
    readable, sentences = index.is_english and in_english(draft), iter(weighed(task, draft))
    sentence, found = next(sentences, None), []
    for claim in claims:
        span, text = claim.statement.span, claim.statement.text
        while sentence and sentence.statement.end <= span[0]:
            sentence = next(sentences, None)
        checked = sentence if sentence and overlap(sentence.statement[:2], span) else None
        signals = wording(index, claim, task.prompt or "")
        signals["checks"] = log_odds(chance_faulted(task, checked) if checked else 0.02)
        english = readable and (len(text.split()) < _TOO_SHORT_TO_TELL or in_english(text))
        passage = index.facts[claim.closest[0]].passage if claim.closest else None
        unread = None if english else "The local model reads only English."
        found.append(Examined(claim.statement, passage, claim.pair, checked, signals, unread=unread))
    return found


def examined(claims: Sequence[Examined], reader: Reader, most: int) -> list[Examined]:
    """Of more than `most` claims, those that the checks like least are read."""
    order = sorted((each for each in claims if not each.unread), key=lambda each: -each.signals["checks"])
    pairs = list(dict.fromkeys(each.pair for each in order))[:most]
    readings = dict(zip(pairs, reader.read(pairs), strict=True))
    return [_with(each, readings.get(each.pair)) for each in claims]


def _with(claim: Examined, reading: Reading | None) -> Examined:
    if reading is None:
        return claim._replace(unread=claim.unread or "It is past the rubric's limit on claims.")
    read = {"unsupported": -log_odds(reading.supports), "contradicted": log_odds(reading.contradicts)}
    return claim._replace(reading=reading, signals=claim.signals | read)
