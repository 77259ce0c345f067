"""Decides whether a revision replaces the kept draft."""

from typing import NamedTuple, Protocol

from redraft.critics.findings import VERIFIER
from redraft.critics.pairwise import PairwiseJudge
from redraft.critics.repeated import noise
from redraft.loop.regressions import regression
from redraft.loop.trail import judgement
from redraft.models import Ask
from redraft.records import Round, Rubric, Task
from redraft.records.assessment import Pick
from redraft.records.base import VERDICT_RANK
from redraft.records.wording import counted

_STANDING = {"fail": "needs work", "unknown": "could not be judged", "pass": "passes"}


class Ruling(NamedTuple):
    kept: bool
    reason: str
    regression: bool = False
    picks: tuple[Pick, ...] = ()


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
        margin = noise(judgement(kept), judgement(revision))
        if margin is not None and gain <= margin:
            return Ruling(False, f"It gains {gain:.2g}, within the scorer's noise of {margin:.2g}.")
        beyond = "" if margin is None else f", beyond the scorer's noise of {margin:.2g}"
        return Ruling(True, f"The score rose from {old:.2f} to {new:.2f}{beyond}.")


class ByJudge(NamedTuple):
    """A judge that favours a position picks differently in the two orders, and so changes nothing."""

    judge: PairwiseJudge

    def __call__(self, task: Task, kept: Round, revision: Round, ask: Ask) -> Ruling:
        picks = self.judge.compare(task, kept.draft, revision.draft, ask)
        wins = sum(pick.winner == "new" for pick in picks)
        orders = ("neither order", "only one of the two orders", "both orders")[wins]
        return Ruling(wins == 2, f"The judge preferred it to v{kept.number} in {orders}.", picks=picks)


def rule(task: Task, kept: Round, revision: Round, rubric: Rubric, tiebreak: Tiebreak, ask: Ask) -> Ruling:
    if broken := regression(task, kept, revision, rubric):
        return Ruling(False, broken, regression=True)
    old, new = judgement(kept), judgement(revision)
    if revision.on_request and not new.error:
        # The critic was not told what the editor wants, so its score cannot say whether this is better.
        return Ruling(True, "An editor asked for it, and it breaks nothing that was right.")
    if new.score is None:
        return Ruling(False, "It has no score, so nothing shows that it is better.")
    before, after = old.verdict or "unknown", new.verdict or "unknown"
    if before == after:
        return _on_higher_authority(kept, revision) or tiebreak(task, kept, revision, ask)
    reason = f"It {_STANDING[after]}, where v{kept.number} {_STANDING[before]}."
    return Ruling(VERDICT_RANK[after] > VERDICT_RANK[before], reason)


def _on_higher_authority(kept: Round, revision: Round) -> Ruling | None:
    """Outside checks and the verifier are trusted over a critic's score and a judge's taste."""
    failing = {run.name for run in judgement(kept).outside if not run.passed}
    for run in judgement(revision).outside:
        if run.passed and run.name in failing:
            return Ruling(True, f"It passes the {run.name} check, which v{kept.number} fails.")
    if revision.author == VERIFIER:
        return Ruling(True, f"It only removes {counted(len(revision.targets), 'unsupported claim')}.")
    return None
