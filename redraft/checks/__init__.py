"""Findings from code. A check needs no model, and the same draft always gives the same findings."""

from collections.abc import Callable, Mapping

from redraft.checks import citations, figures, length
from redraft.records import Finding, Task

__all__ = ["CHECKS", "Check", "applies"]

Check = Callable[[Task, str], list[Finding]]

CHECKS: Mapping[str, Check] = {
    "figures": figures.check,
    "citations": citations.check,
    "length": length.check,
}
_APPLIES: Mapping[str, Callable[[Task, str], bool]] = {
    "figures": figures.applies,
    "citations": citations.applies,
    "length": length.applies,
}


def applies(name: str, task: Task, draft: str) -> bool:
    """Whether the check has anything to judge by. If not, its silence is not a pass."""
    return _APPLIES[name](task, draft)
