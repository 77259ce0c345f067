"""The checks: code that finds defects in a draft.

A check needs no model, and the same draft always gives the same findings.
"""

from collections.abc import Callable, Mapping

from redraft.checks import citations, constraints, length, opening_hours
from redraft.checks.figures import check as figures
from redraft.checks.grounding import check as grounding
from redraft.records import Finding, Task

__all__ = ["AGAINST_SOURCES", "CHECKS", "Check", "applies"]

Check = Callable[[Task, str], list[Finding]]

_MODULES = {
    "figures": figures,
    "citations": citations,
    "grounding": grounding,
    "length": length,
    "constraints": constraints,
    "opening_hours": opening_hours,
}
CHECKS: Mapping[str, Check] = {name: module.check for name, module in _MODULES.items()}
AGAINST_SOURCES = ("figures", "citations", "grounding", "opening_hours")
"""The checks that compare a draft with its sources."""


def applies(name: str, task: Task, draft: str) -> bool:
    """Return whether the check has anything to judge by. If not, having no findings is not a pass."""
    is_for_prose = name in AGAINST_SOURCES and task.format == "code"
    return not is_for_prose and bool(_MODULES[name].applies(task, draft))
