"""Finds the changes within a pair of paragraphs, as phrases that a person would recognise."""

from collections.abc import Iterator

from redraft.text.diff_matching import Change, Tokens, common_runs, find_gaps, is_content_word
from redraft.text.words import is_word

_STOPS = frozenset(".!?。！？")
_PAUSES = frozenset(",;:，、")
_LONGEST_COINCIDENCE = 4
_LONGEST_SLIDE = 200


def phrase_changes(old: Tokens, new: Tokens, pair: Change) -> Iterator[Change]:
    """Yield the changed phrases as character ranges. `pair` is a range of tokens in each text."""
    i, j = pair.old_start, pair.new_start
    for edit in _find_edits(old.words, new.words, pair):
        yield from _find_spacing_changes(old, new, i, j, edit.old_start - i)
        yield _to_characters(old, new, edit, pair)
        i, j = edit.old_end, edit.new_end
    yield from _find_spacing_changes(old, new, i, j, pair.old_end - i)


def trim_shared_space(old: str, new: str, change: Change) -> Change:
    """Return the change without any whitespace that both sides begin or end with."""
    a, b, c, d = change
    before, after = old[a:b], new[c:d]
    lead = _leading_space(before)
    if lead == _leading_space(after):
        a, c, before, after = a + len(lead), c + len(lead), before[len(lead) :], after[len(lead) :]
    trail = _leading_space(before[::-1])
    if trail == _leading_space(after[::-1]):
        b, d = b - len(trail), d - len(trail)
    return Change(a, b, c, d)


def _leading_space(text: str) -> str:
    return text[: len(text) - len(text.lstrip())]


def _find_edits(old: list[str], new: list[str], pair: Change) -> list[Change]:
    """Return the edits as token ranges: joined into phrases, trimmed, and moved to natural breaks."""
    edits: list[Change] = []
    for edit in _find_raw_edits(old, new, pair):
        while edits and _should_join(old, edits[-1], edit):
            previous = edits.pop()
            edit = edit._replace(old_start=previous.old_start, new_start=previous.new_start)
        edits.append(edit)
    edits = [edit for edit in (_trim_shared_tokens(old, new, edit) for edit in edits) if _size(edit)]
    for position, edit in enumerate(edits):
        # One token stays between neighbours, so that they never share the whitespace there.
        first = edits[position - 1].old_end + 1 if position else pair.old_start
        last = edits[position + 1].old_start - 1 if position + 1 < len(edits) else pair.old_end
        edits[position] = _slide_to_break(old, new, edit, edit.old_start - first, last - edit.old_end)
    return edits


def _find_raw_edits(old: list[str], new: list[str], pair: Change) -> Iterator[Change]:
    before, after = old[pair.old_start : pair.old_end], new[pair.new_start : pair.new_end]
    i, j = pair.old_start, pair.new_start
    gaps = find_gaps(common_runs(before, after), len(before), len(after))
    return (Change(a + i, b + i, c + j, d + j) for a, b, c, d in gaps)


def _size(edit: Change) -> int:
    return max(edit.old_end - edit.old_start, edit.new_end - edit.new_start)


def _should_join(old: list[str], first: Change, second: Change) -> bool:
    """Return whether what the two texts share between these edits is only a coincidence."""
    if second.old_start - first.old_end > _LONGEST_COINCIDENCE:
        return False
    between = old[first.old_end : second.old_start]
    sizes = _size(first), _size(second)
    if not _STOPS.isdisjoint(between):
        # Edits to different sentences stay apart, unless the full stop was matched with the wrong one.
        return min(sizes) >= len(between) and any(map(_is_one_sided, (first, second))) and max(sizes) > 3
    if not any(map(is_content_word, between)):
        return len(between) <= 2 or max(sizes) >= len(between)
    words = sum(map(is_word, between))
    return min(sizes) > words or (words == 1 and max(sizes) > 3)


def _is_one_sided(edit: Change) -> bool:
    return edit.old_start == edit.old_end or edit.new_start == edit.new_end


def _trim_shared_tokens(old: list[str], new: list[str], edit: Change) -> Change:
    a, b, c, d = edit
    while a < b and c < d and old[a] == new[c]:
        a, c = a + 1, c + 1
    while a < b and c < d and old[b - 1] == new[d - 1]:
        b, d = b - 1, d - 1
    return Change(a, b, c, d)


def _slide_to_break(
    old: list[str], new: list[str], edit: Change, room_before: int, room_after: int
) -> Change:
    """Shift an insertion or a removal to the strongest punctuation that gives the same text.

    Removing "bus left. The" and removing "The bus left." give the same text, and the second is preferred.
    """
    if not _is_one_sided(edit):
        return edit
    words, start, end = (old, *edit[:2]) if edit.new_start == edit.new_end else (new, *edit[2:])
    back = forward = 0
    while back < min(room_before, _LONGEST_SLIDE) and words[start - back - 1] == words[end - back - 1]:
        back += 1
    while forward < min(room_after, _LONGEST_SLIDE) and words[start + forward] == words[end + forward]:
        forward += 1
    shift = max(
        range(-back, forward + 1),
        key=lambda by: (_break_strength(words, start + by) + _break_strength(words, end + by), -abs(by)),
    )
    return Change(*(offset + shift for offset in edit))


def _break_strength(words: list[str], position: int) -> int:
    if position in (0, len(words)) or words[position - 1] in _STOPS:
        return 2
    return int(words[position - 1] in _PAUSES)


def _to_characters(old: Tokens, new: Tokens, edit: Change, pair: Change) -> Change:
    """Return the edit as character ranges, with the whitespace around it as far as that differs."""
    change = Change(
        *_span_with_space(old, *edit[:2], *pair[:2]), *_span_with_space(new, *edit[2:], *pair[2:])
    )
    return trim_shared_space(old.text, new.text, change)


def _span_with_space(tokens: Tokens, start: int, end: int, first: int, last: int) -> tuple[int, int]:
    """Return the character span of a token range with the whitespace around it, inside its paragraph."""
    return (
        tokens.spans[start - 1][1] if start > first else tokens.spans[first][0],
        tokens.spans[end][0] if end < last else tokens.spans[last - 1][1],
    )


def _find_spacing_changes(old: Tokens, new: Tokens, i: int, j: int, size: int) -> Iterator[Change]:
    """Yield the changes to the whitespace within a run of equal tokens."""
    if size < 2 or old.text[slice(*old.extent(i, i + size))] == new.text[slice(*new.extent(j, j + size))]:
        return
    for step in range(1, size):
        a, b = old.spans[i + step - 1][1], old.spans[i + step][0]
        c, d = new.spans[j + step - 1][1], new.spans[j + step][0]
        if old.text[a:b] != new.text[c:d]:
            yield Change(a, b, c, d)
