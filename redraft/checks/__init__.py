"""Findings from code. A check needs no model, and the same draft always gives the same findings."""

from collections.abc import Callable, Mapping

from redraft.checks import citations, constraints, figures, grounding, length
from redraft.records import Finding, Task

__all__ = ["CHECKS", "Check", "applies"]

Check = Callable[[Task, str], list[Finding]]

_MODULES = {
    "figures": figures,
    "citations": citations,
    "grounding": grounding,
    "length": length,
    "constraints": constraints,
}
CHECKS: Mapping[str, Check] = {name: module.check for name, module in _MODULES.items()}


def applies(name: str, task: Task, draft: str) -> bool:
    """Whether the check has anything to judge by. If not, its silence is not a pass."""
    return bool(_MODULES[name].applies(task, draft))
