"""Says which lines of a document became which, so that an edit is made in the right paragraph or row."""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from rapidfuzz.fuzz import ratio

from redraft.text.diff_matching import Change, Tokens, common_runs, find_gaps, find_links


class KeyedLine(NamedTuple):
    text: str
    key: str
    """Lines with different keys, such as a row and a paragraph, are never the same line."""


GroupTest = Callable[[Change], bool]


def match_lines(
    old: Sequence[KeyedLine],
    new: Sequence[KeyedLine],
    can_join: GroupTest,
    can_replace: GroupTest = lambda _: True,
) -> list[Change]:
    """Return groups of line numbers that cover both texts in order. An empty side is an insertion or removal.

    `can_join` says whether several lines may count as one passage that was split or joined, and
    `can_replace` whether a line may take the place of one with which it shares no wording.
    """
    groups: list[Change] = []
    i = j = 0
    for anchor in [*_match_by_wording(old, new, can_join), Change(len(old), len(old), len(new), len(new))]:
        keys = (
            [each.key for each in lines] for lines in (old[i : anchor.old_start], new[j : anchor.new_start])
        )
        pairs = (_pair(i + a + at, j + b + at) for a, b, size in common_runs(*keys) for at in range(size))
        for group in [*filter(can_replace, pairs), anchor]:
            groups += [
                Change(i, group.old_start, j, j),
                Change(group.old_start, group.old_start, j, group.new_start),
            ]
            groups.append(group)
            i, j = group.old_end, group.new_end
    return [each for each in groups if each.old_start < each.old_end or each.new_start < each.new_end]


def _pair(i: int, j: int) -> Change:
    return Change(i, i + 1, j, j + 1)


def _match_by_wording(
    old: Sequence[KeyedLine], new: Sequence[KeyedLine], can_join: GroupTest
) -> list[Change]:
    """Return the lines that are the same, and between them those that are alike. Blank ones are skipped."""
    olds, news = ([at for at, each in enumerate(lines) if each.text.strip()] for lines in (old, new))
    same = common_runs(
        *([f"{lines[at].key}\n{lines[at].text}" for at in used] for lines, used in ((old, olds), (new, news)))
    )
    found = [_pair(olds[a + at], news[b + at]) for a, b, size in same for at in range(size)]
    for a, b, c, d in find_gaps(same, len(olds), len(news)):
        if a < b and c < d:
            found += _group_links(old, new, _find_alike(old, new, olds[a:b], news[c:d]), can_join)
    return sorted(found)


def _find_alike(
    old: Sequence[KeyedLine], new: Sequence[KeyedLine], olds: list[int], news: list[int]
) -> Iterator[Change]:
    def tokenise(texts: list[str]) -> Tokens:
        starts = accumulate((len(each) + 1 for each in texts), initial=0)
        return Tokens(
            "\n".join(texts), [(at, at + len(each)) for at, each in zip(starts, texts, strict=False)]
        )

    links = find_links(tokenise([old[at].text for at in olds]), tokenise([new[at].text for at in news]))
    return (_pair(olds[i], news[j]) for i, j in links if old[olds[i]].key == new[news[j]].key)


def _group_links(
    old: Sequence[KeyedLine], new: Sequence[KeyedLine], links: Iterator[Change], can_join: GroupTest
) -> list[Change]:
    """Return the links with those that share a line joined, or else with only the closer one kept."""

    def likeness(group: Change) -> float:
        texts = (
            " ".join(each.text for each in lines)
            for lines in (old[slice(*group[:2])], new[slice(*group[2:])])
        )
        return ratio(*(each[:2_000] for each in texts))

    groups: list[Change] = []
    for link in links:
        last = groups[-1] if groups else None
        if last is None or (link.old_start >= last.old_end and link.new_start >= last.new_end):
            groups.append(link)
        elif can_join(joined := last._replace(old_end=link.old_end, new_end=link.new_end)):
            groups[-1] = joined
        elif likeness(link) > likeness(last):
            groups[-1] = link
    return groups
