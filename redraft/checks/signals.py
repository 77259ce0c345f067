"""What the checks saw in a draft, as numbers that a score can be fitted to."""

import math
from statistics import fmean

from redraft.checks import figures
from redraft.checks.fields import fields
from redraft.checks.support import weighed
from redraft.records import Task

_OF_THE_WORST = ("new_run", "far_words", "mismatch")
_OF_ALL = ("name", "reversal", "sweeping")
"""A stray name or negation tells less in a long draft, so these count as a share of its statements."""


def signals(task: Task, draft: str) -> dict[str, float]:
    """The same names in the same order for every draft. They are not a public interface."""
    statements = weighed(task, draft)
    sure = len(figures.check(task, draft)) + sum(flaw.sure for each in statements for flaw in each.flaws)
    found = {"sure": math.log1p(sure), "record": is_from_records(task)}
    for name in (*_OF_THE_WORST, *_OF_ALL):
        values = [each.measures[name] for each in statements] or [0.0]
        found[name] = max(values) if name in _OF_THE_WORST else fmean(values)
    return found


def is_from_records(task: Task) -> float:
    """The share of the sources that are JSON. Prose written from a record needs words of its own."""
    return fmean([bool(fields(source.text)) for source in task.sources] or [0])
