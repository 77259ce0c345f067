"""A draft's claims, each with the source passage that is likeliest to bear it out."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache

from redraft.checks.markers import numbers, read_markers
from redraft.checks.silence import ABSTENTION
from redraft.records import Passage, Task
from redraft.records.assessment import Claim
from redraft.text.sentences import sentence_spans
from redraft.text.words import Span, count_words, terms_and_numbers

_TURN = re.compile(r";\s|,\s(?:but|yet|although|though)\s")


def claims_in(task: Task, draft: str, size: int) -> list[Claim]:
    """One for each sentence, all still `unknown`. A passage has at most `size` characters."""
    index = _index(tuple(source.text for source in task.sources), size)
    claims = []
    for start, end in _claim_spans(draft):
        text = draft[start:end]
        if count_words(text):
            claim = Claim(text=text, start=start, end=end, verdict="unknown")
            cited = {number for _, number in citations(task, text)}
            # No passage can bear out an admission that the sources are silent.
            exempt = {"verdict": "no_claim", "note": "It says that something is not known."}
            found = exempt if ABSTENTION.search(text) else {"passage": index.best(text, cited)}
            claims.append(claim.model_copy(update=found))
    return claims


def _claim_spans(draft: str) -> Iterator[Span]:
    """An admission is not verified, so a clause that is joined to one stands as a claim of its own."""
    for start, end in sentence_spans(draft):
        if ABSTENTION.search(draft, start, end):
            for turn in _TURN.finditer(draft, start, end):
                yield start, turn.start()
                start = turn.end()
        yield start, end


def citations(task: Task, text: str) -> list[tuple[Span, int]]:
    """Each with its source's number, whether it was cited by number or by id."""
    ids = {source.id.casefold(): [at] for at, source in enumerate(task.sources, 1) if source.id}
    return [
        ((marker.start, marker.end), number)
        for marker in read_markers(text, ids)
        for name in marker.names
        for number in ids.get(name.casefold()) or numbers(name) or ()
    ]


class _Index:
    def __init__(self, texts: Sequence[str], size: int) -> None:
        self._passages: list[Passage] = []
        self._holders: dict[str, list[int]] = {}
        for number, text in enumerate(texts, 1):
            for start, end in _windows(text, size):
                for key in terms_and_numbers(text[start:end]):
                    self._holders.setdefault(key, []).append(len(self._passages))
                self._passages.append(Passage(source=number, start=start, end=end))

    def best(self, claim: str, cited: set[int]) -> Passage | None:
        """Rare words count for more. A claim that cites sources is held to those."""
        scores: Counter[int] = Counter()
        for key in terms_and_numbers(claim):
            holders = self._holders.get(key, ())
            for position in holders:
                scores[position] += round(100 * math.log(1 + len(self._passages) / len(holders)))
        everywhere = range(len(self._passages))
        allowed = [at for at in everywhere if self._passages[at].source in cited] or everywhere
        return self._passages[max(allowed, key=scores.__getitem__)] if allowed else None


_index = lru_cache(maxsize=16)(_Index)


def _windows(text: str, size: int) -> Iterator[Span]:
    """Runs of whole sentences that overlap by about half, so that neighbours are together in one."""
    pieces = [
        (at, min(at + size, end)) for start, end in sentence_spans(text) for at in range(start, end, size)
    ]
    first = 0
    while first < len(pieces):
        start, last = pieces[first][0], first
        while last + 1 < len(pieces) and pieces[last + 1][1] - start <= size:
            last += 1
        yield start, pieces[last][1]
        if last + 1 == len(pieces):
            return
        first = max(first + 1, (first + last + 1) // 2)
