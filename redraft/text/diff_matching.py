"""Matches the tokens, and then the paragraphs, of two texts."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Indel, Levenshtein

from redraft.text.sentences import paragraph_spans
from redraft.text.words import FUNCTION_WORDS, Span, is_word, token_spans

# Indel keeps a bit for each pair of tokens. Past 75 MB of them, Levenshtein's slower search needs none.
_MOST_PAIRS = 600_000_000
_LEAST_SHARED = 0.3


class Change(NamedTuple):
    """A stretch of the old text and the stretch of the new one that takes its place."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int


class Tokens:
    """A text split into tokens, with the paragraph that each is in."""

    def __init__(self, text: str, paragraphs: Sequence[Span] | None = None) -> None:
        self.text = text
        self.spans: list[Span] = []
        self.paragraphs: list[Span] = []
        """Each paragraph's range of tokens."""
        self.paragraph_of: list[int] = []
        for start, end in paragraph_spans(text) if paragraphs is None else paragraphs:
            spans = token_spans(text, start, end)
            self.paragraph_of += [len(self.paragraphs)] * len(spans)
            self.paragraphs.append((len(self.spans), len(self.spans) + len(spans)))
            self.spans += spans
        self.words = [text[start:end] for start, end in self.spans]

    def extent(self, first: int, last: int) -> Span:
        """Return the character span of the tokens from `first` up to, but excluding, `last`."""
        return self.spans[first][0], self.spans[last - 1][1]


def common_runs(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int, int]]:
    """Return each run of shared tokens, as its position in both lists and its length."""
    # rapidfuzz compares strings by hash; numbering them rules out a collision, and is faster.
    numbers: dict[str, int] = {}
    a, b = ([numbers.setdefault(word, len(numbers)) for word in words] for words in (old, new))
    opcodes = (
        Indel.opcodes(a, b) if len(a) * len(b) <= _MOST_PAIRS else Levenshtein.opcodes(a, b, score_hint=64)
    )
    return [(op.src_start, op.dest_start, op.src_end - op.src_start) for op in opcodes if op.tag == "equal"]


def find_gaps(runs: Sequence[tuple[int, int, int]], old_size: int, new_size: int) -> Iterator[Change]:
    """Yield the ranges that lie outside the shared runs."""
    i = j = 0
    for a, b, size in [*runs, (old_size, new_size, 0)]:
        if (a, b) != (i, j):
            yield Change(i, a, j, b)
        i, j = a + size, b + size


def is_content_word(token: str) -> bool:
    return token.lower() not in FUNCTION_WORDS and is_word(token)


def pair_paragraphs(old: Tokens, new: Tokens) -> Iterator[Change]:
    """Yield the token ranges of corresponding paragraphs. A split one is paired with all its parts."""
    i = j = 0
    for block in _find_linked_blocks(old, new):
        yield from _pair_in_order(old.paragraphs[i : block.old_start], new.paragraphs[j : block.new_start])
        i, j = block.old_end, block.new_end
        yield Change(
            old.paragraphs[block.old_start][0],
            old.paragraphs[i - 1][1],
            new.paragraphs[block.new_start][0],
            new.paragraphs[j - 1][1],
        )
    yield from _pair_in_order(old.paragraphs[i:], new.paragraphs[j:])


def _pair_in_order(old: list[Span], new: list[Span]) -> list[Change]:
    return [Change(*before, *after) for before, after in zip(old, new, strict=False)]


def _find_linked_blocks(old: Tokens, new: Tokens) -> list[Change]:
    """Return the ranges of paragraphs that share enough wording to be the same passage."""
    blocks: list[Change] = []
    for i, j in find_links(old, new):
        if blocks and (i < blocks[-1].old_end or j < blocks[-1].new_end):
            blocks[-1] = blocks[-1]._replace(old_end=i + 1, new_end=j + 1)
        else:
            blocks.append(Change(i, i + 1, j, j + 1))
    return blocks


def find_links(old: Tokens, new: Tokens) -> list[tuple[int, int]]:
    """Return the positions of each old and new paragraph that share enough tokens."""
    shared = _count_shared_tokens(old, new)
    most_old: Counter[int] = Counter()
    most_new: Counter[int] = Counter()
    for (i, j), count in shared.items():
        most_old[i], most_new[j] = max(most_old[i], count), max(most_new[j], count)

    def is_link(i: int, j: int, count: int) -> bool:
        old_share, new_share = count / _length(old.paragraphs[i]), count / _length(new.paragraphs[j])
        if count == most_old[i] == most_new[j]:
            return max(old_share, new_share) >= _LEAST_SHARED
        # A second link claims that a paragraph was split or joined, which takes more evidence.
        return count >= 3 and max(old_share, new_share) >= 2 * _LEAST_SHARED

    return [pair for pair, count in shared.items() if is_link(*pair, count)]


def _count_shared_tokens(old: Tokens, new: Tokens) -> Counter[tuple[int, int]]:
    shared: Counter[tuple[int, int]] = Counter()
    for a, b, size in common_runs(old.words, new.words):
        if size > 2 or any(map(is_content_word, old.words[a : a + size])):
            shared.update(zip(old.paragraph_of[a : a + size], new.paragraph_of[b : b + size], strict=True))
    return shared


def _length(span: Span) -> int:
    return span[1] - span[0]
