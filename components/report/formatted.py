"""Shows the changed blocks of a Markdown, Word or code draft as they look on the desk."""

from collections.abc import Sequence
from itertools import groupby

from markupsafe import Markup

from redraft.analysis.report.examples import LENGTH
from redraft.layout.html import render_fragment
from redraft.records.layout import Block, Layout
from redraft.text.words import Span

_CUT = Markup("<p>[…]</p>")


def render_excerpt(text: str, layout: Layout, changed: Sequence[Span], tag: str) -> Markup:
    """Return the first blocks that have a change, or else the opening ones. A row keeps its header."""
    blocks = [each for each in layout.blocks if each.kind not in ("blank", "syntax")]
    chosen = _choose_blocks(blocks, changed if len(text) > LENGTH else ())
    marked = [(start, end) for start, end in changed if start < end]
    parts: list[Markup] = []
    for is_chosen, group in groupby(enumerate(blocks), lambda each: each[0] in chosen):
        own = [block for _, block in group]
        if is_chosen:
            cut = [_shorten(each) for each in own]
            # The fragment is built as a tree, so the draft's own text is escaped.
            parts.append(
                Markup(render_fragment(text, layout.model_copy(update={"blocks": cut}), marked, tag))
            )
            parts += [_CUT] * (cut != own)
        elif parts[-1:] != [_CUT]:
            parts.append(_CUT)
    return Markup("").join(parts)


def _choose_blocks(blocks: Sequence[Block], changed: Sequence[Span]) -> set[int]:
    chosen: set[int] = set()
    room, table = LENGTH, 0
    for at, block in enumerate(blocks):
        table = at if block.kind == "header" or not block.cells else table
        if room > 0 and (
            not changed or any(a < block.end and max(b, a + 1) > block.start for a, b in changed)
        ):
            # The rows between are kept too, or the table would fall in two.
            chosen.update(range(table if at - table <= 12 else at, at + 1))
            room -= block.end - block.start
    return chosen or set(range(len(blocks))[-1:])


def _shorten(block: Block) -> Block:
    return (
        block if block.cells else block.model_copy(update={"end": min(block.end, block.start + 2 * LENGTH)})
    )
