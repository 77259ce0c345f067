"""Decides whether a revision replaces the kept draft."""

from typing import NamedTuple, Protocol

from redraft.loop.regressions import regression
from redraft.loop.trail import judgement
from redraft.models import Ask
from redraft.records import Round, Rubric, Task

_RANK = {"fail": 0, "unknown": 1, "pass": 2}
_STANDING = {"fail": "needs work", "unknown": "could not be judged", "pass": "passes"}


class Ruling(NamedTuple):
    kept: bool
    reason: str
    regression: bool = False


class Tiebreak(Protocol):
    """Chooses between two scored drafts with the same verdict."""

    def __call__(self, task: Task, kept: Round, revision: Round, ask: Ask) -> Ruling: ...


class ByScore(NamedTuple):
    min_gain: float

    def __call__(self, task: Task, kept: Round, revision: Round, ask: Ask) -> Ruling:
        old, new = judgement(kept).score, judgement(revision).score
        if old is None or new is None:
            return Ruling(False, f"There is no score to compare with v{kept.number}'s.")
        gain = round(new - old, 9)
        if gain <= 0:
            return Ruling(False, f"It scores {new:.2f}, no better than v{kept.number}'s {old:.2f}.")
        if gain < self.min_gain:
            return Ruling(False, f"It gains {gain:.2g}, and the rubric asks for {self.min_gain:g}.")
        return Ruling(True, f"The score rose from {old:.2f} to {new:.2f}.")


def rule(task: Task, kept: Round, revision: Round, rubric: Rubric, tiebreak: Tiebreak, ask: Ask) -> Ruling:
    if broken := regression(task, kept, revision, rubric):
        return Ruling(False, broken, regression=True)
    old, new = judgement(kept), judgement(revision)
    if new.score is None:
        return Ruling(False, "It has no score, so nothing shows that it is better.")
    before, after = old.verdict or "unknown", new.verdict or "unknown"
    if before == after:
        return tiebreak(task, kept, revision, ask)
    reason = f"It {_STANDING[after]}, where v{kept.number} {_STANDING[before]}."
    return Ruling(_RANK[after] > _RANK[before], reason)
