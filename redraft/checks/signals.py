"""What the checks saw in a draft, as numbers that a score can be fitted to."""

import math

from redraft.checks import figures
from redraft.records import Task
from redraft.text.words import terms


def signals(task: Task, draft: str) -> dict[str, float]:
    """The same names in the same order for every draft. They are not a public interface."""
    known = {term for source in task.sources for term in terms(source.text)}
    words = terms(draft)
    return {
        "figures": math.log1p(len(figures.check(task, draft))),
        "new_share": sum(word not in known for word in words) / max(1, len(words)),
    }
