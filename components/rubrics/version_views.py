"""Draws a rubric's versions, their differences and their replays."""

from collections.abc import Iterable, Sequence
from html import escape

import streamlit as st

from components.common.escaping import escape_markdown
from redraft.analysis.statistics.intervals import percent
from redraft.records import Rubric
from redraft.records.versions import History, Replay
from redraft.records.wording import format_count
from redraft.text.diff import find_changes
from redraft.tuning.field_names import name_field, name_value
from redraft.tuning.version_diff import diff_rubrics, list_settings
from redraft.tuning.wording import describe_replay, figure_rows, version_status

_LONG_CELL = 400
_STYLE = """<style>
.rubric-table { width: 100%; border-collapse: collapse; table-layout: fixed; font-size: .875rem; }
.rubric-table th { text-align: left; font-weight: 600; opacity: .8; }
.rubric-table :is(th, td) { padding: .4rem .75rem .4rem 0;
  border-bottom: 1px solid #8883; vertical-align: top; }
.rubric-table td div { white-space: pre-wrap; overflow-wrap: anywhere; }
.rubric-changes { white-space: pre-wrap; overflow-wrap: anywhere; }
:is(.rubric-table, .rubric-changes) del { background: #c0392f2b; }
:is(.rubric-table, .rubric-changes) ins { background: #1b7f5a2b; text-decoration: none; }
</style>"""


def _html_table(columns: dict[str, int], rows: Iterable[Sequence[str]]) -> None:
    """Draw a table of HTML cells, whose text must already be escaped.

    Streamlit's own tables would read the cells as Markdown.
    """
    head = "".join(f'<th style="width:{width}%">{name}</th>' for name, width in columns.items())
    body = "".join(f"<tr>{''.join(map(_cell, row))}</tr>" for row in rows)
    st.html(
        f'{_STYLE}<table class="rubric-table"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
    )


def _cell(html: str) -> str:
    # A box that scrolls must be in reach of the keyboard.
    scrolls = ' tabindex="0" style="max-height: 9rem; overflow: auto"' * (len(html) > _LONG_CELL)
    return f"<td><div{scrolls}>{html}</div></td>"


def _text_table(columns: dict[str, int], rows: Iterable[Sequence[str | None]]) -> None:
    _html_table(columns, ([escape(cell or "") for cell in row] for row in rows))


def _highlight(text: str, spans: Iterable[tuple[int, int]], tag: str) -> str:
    """Return the text as HTML, with each span wrapped in `tag`."""
    pieces, at = [], 0
    for start, end in spans:
        pieces += [escape(text[at:start]), f"<{tag}>{escape(text[start:end])}</{tag}>"]
        at = end
    return "".join(pieces) + escape(text[at:]) if text else "<i>not set</i>"


def marked_changes(old: str, new: str) -> None:
    """Draw the new text, with what was added and removed marked in it."""
    pieces, at = [], 0
    for each in find_changes(old, new):
        removed, added = (
            escape(old[each.old_start : each.old_end]),
            escape(new[each.new_start : each.new_end]),
        )
        pieces += [escape(new[at : each.new_start]), f"<del>{removed}</del><ins>{added}</ins>"]
        at = each.new_end
    st.html(f'{_STYLE}<div class="rubric-changes">{"".join(pieces)}{escape(new[at:])}</div>')


def contents_table(rubric: Rubric) -> None:
    """Draw what the rubric asks of a draft: its criteria, and each constraint that is set."""
    rows = [(each.name, each.question + " It must pass this." * each.blocking) for each in rubric.criteria]
    constraints = [
        (name_field(path), name_value(path, value))
        for path, value in list_settings(rubric).items()
        if path.startswith("constraints.") and name_value(path, value) != "No" and path != "constraints.part"
    ]
    _text_table({"Criterion": 28, "What is asked": 72}, rows)
    if constraints:
        _text_table({"Constraint": 28, "Value": 72}, constraints)
    else:
        st.caption("It has no banned terms or other constraints. Add them under Edit.")


def difference_table(found: History, old: Rubric, new: Rubric) -> None:
    rows = []
    for field, *values in diff_rubrics(old, new):
        before, after = (name_value(field, each) for each in values)
        changed = find_changes(before or "", after or "")
        removed = _highlight(before or "", ((each.old_start, each.old_end) for each in changed), "del")
        added = _highlight(after or "", ((each.new_start, each.new_end) for each in changed), "ins")
        rows.append((escape(name_field(field)), removed, added))
    if rows:
        _html_table({"What changed": 28, found.label(old.version): 36, found.label(new.version): 36}, rows)
    else:
        st.markdown("They are the same.")


def replay_card(found: History, replay: Replay) -> None:
    result = replay.result
    show = {"recommended": st.success, "worse": st.error}.get(result.outcome, st.warning)
    show(f"**{escape_markdown(result.summary)}**")
    old, new = result.current, result.candidate
    sides = {
        "Bad drafts it fails": (old.fails_found, new.fails_found),
        "Good drafts it passes": (old.passes_found, new.passes_found),
    }
    with st.container(horizontal=True):
        for name, shares in sides.items():
            before, after = (percent(each.value if each else None) for each in shares)
            st.metric(
                name, after, delta_description=f"{found.label(replay.base)}: {before}", border=True, width=210
            )
    with st.expander("How it was tested"):
        _draw_replay_details(found, replay)


def _draw_replay_details(found: History, replay: Replay) -> None:
    result = replay.result
    st.markdown(escape_markdown(describe_replay(replay)))
    columns = {"Measure": 36, f"In use: {found.label(replay.base)}": 32, found.label(replay.candidate): 32}
    _text_table(columns, figure_rows(result))
    tried = len({each.candidate for each in found.replays if each.batch == replay.batch})
    st.caption(
        "Balanced agreement counts passes and fails equally. A coin scores 50%, and so does unknown. "
        "Brackets are 95% intervals. Thresholds suit the critic that they were fitted to."
        + f" {format_count(tried, 'candidate')} were tried on these labels; the more, the likelier a fluke."
        * (tried > 1)
    )
    others = {(each.batch, each.critic): each for each in found.replays if each.candidate == replay.candidate}
    for each in others.values():
        if each != replay:
            where = f"Against {found.label(each.base)}, on {each.batch}, judged by {each.critic}"
            st.caption(escape_markdown(f"{where}. {each.result.summary}"))


def version_table(found: History) -> None:
    _text_table(
        {"Version": 13, "Status": 19, "Made": 24, "Note": 44},
        (
            (
                found.label(key),
                version_status(found, key),
                each.origin.capitalize() + (f" by {each.by}, {_format_time(each.time)}" if each.time else ""),
                each.note,
            )
            for key, each in reversed(found.versions.items())
        ),
    )


def release_table(found: History) -> None:
    if not found.releases:
        st.caption("Nobody has released a version yet.")
        return
    _text_table(
        {"When": 14, "What": 18, "Who": 12, "Reason": 22, "Evidence": 34},
        (
            (
                _format_time(each.time),
                f"{'Released' if each.action == 'release' else 'Rolled back to'} {found.label(each.version)}",
                each.by,
                each.reason,
                _describe_evidence(each.evidence),
            )
            for each in reversed(found.releases)
        ),
    )


def _describe_evidence(replay: Replay | None) -> str:
    return f"{replay.result.summary} {describe_replay(replay)}" if replay else "Not replayed"


def _format_time(time: str) -> str:
    return f"{time[:10]} {time[11:16]} UTC"
