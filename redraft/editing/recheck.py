"""Runs the checks on a text that an editor has merged or retyped."""

from collections import OrderedDict

from redraft.critics.stages.checks import keep_cleared, run_checks
from redraft.editing.context import EditingContext
from redraft.records import Assessment, content_id

_REMEMBERED = 512
# By hash, so that no source is kept. An approval usually checks the very text that was fetched ahead.
_checked: OrderedDict[str, Assessment] = OrderedDict()


def recheck(editing: EditingContext, text: str) -> Assessment:
    """Return the checks' assessment, without what the run's model has cleared."""
    key = content_id(editing.rubric.plain(), editing.run.task.plain(), text)
    if (found := _checked.get(key)) is None:
        found = _checked[key] = run_checks(editing.rubric, editing.run.task, text)
        if len(_checked) > _REMEMBERED:
            _checked.popitem(last=False)
    final = editing.run.final
    return keep_cleared(found, final.assessment if final else None, editing.rubric)
