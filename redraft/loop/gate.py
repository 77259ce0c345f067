"""Decides whether a revision replaces the kept draft."""

from typing import NamedTuple, Protocol

from redraft.critics.findings import VERIFIER, is_from_check, is_material, rank_material_findings
from redraft.critics.pairwise import PairwiseJudge
from redraft.critics.stages.repeated import score_noise
from redraft.loop.defects import introduced_findings, match_findings
from redraft.loop.history import assessment_of
from redraft.loop.regressions import find_regression, share_kept
from redraft.models import Ask
from redraft.records import Assessment, Round, Rubric, Task
from redraft.records.assessment import Pick
from redraft.records.base import VERDICT_RANK
from redraft.records.wording import format_count

_VERDICT_PHRASES = {"fail": "needs work", "unknown": "could not be judged", "pass": "passes"}
_MOST, _NEARLY_ALL = 0.5, 0.9


class Ruling(NamedTuple):
    """The gate's decision on a revision, with its reason."""

    kept: bool
    reason: str
    regression: bool = False
    picks: tuple[Pick, ...] = ()


class Tiebreak(Protocol):
    """A way to choose between two scored drafts with the same verdict."""

    def __call__(self, task: Task, kept: Round, revision: Round, ask: Ask) -> Ruling: ...


class ByScore(NamedTuple):
    """A tiebreak that keeps a revision whose score rises by `min_gain`, and by more than the noise."""

    min_gain: float

    def __call__(self, task: Task, kept: Round, revision: Round, ask: Ask) -> Ruling:
        old, new = assessment_of(kept).score, assessment_of(revision).score
        if old is None or new is None:
            return Ruling(False, f"There is no score to compare with v{kept.number}'s.")
        gain = round(new - old, 9)
        if gain <= 0:
            return Ruling(False, f"It scores {new:.2f}, no better than v{kept.number}'s {old:.2f}.")
        if gain < self.min_gain:
            return Ruling(False, f"It gains {gain:.2g}, and the rubric asks for {self.min_gain:g}.")
        margin = score_noise(assessment_of(kept), assessment_of(revision))
        if margin is not None and gain <= margin:
            return Ruling(False, f"It gains {gain:.2g}, within the scorer's noise of {margin:.2g}.")
        beyond = "" if margin is None else f", beyond the scorer's noise of {margin:.2g}"
        return Ruling(True, f"The score rose from {old:.2f} to {new:.2f}{beyond}.")


class ByJudge(NamedTuple):
    """A tiebreak that keeps a revision which the judge prefers in both orders.

    A judge that favours a position picks differently in the two orders, and so changes nothing.
    """

    judge: PairwiseJudge

    def __call__(self, task: Task, kept: Round, revision: Round, ask: Ask) -> Ruling:
        picks = self.judge.compare(task, kept.draft, revision.draft, ask)
        wins = sum(pick.winner == "new" for pick in picks)
        orders = ("neither order", "only one of the two orders", "both orders")[wins]
        return Ruling(wins == 2, f"The judge preferred it to v{kept.number} in {orders}.", picks=picks)


def gate_revision(
    task: Task, kept: Round, revision: Round, rubric: Rubric, tiebreak: Tiebreak, ask: Ask
) -> Ruling:
    """Decide whether to keep the revision: by regressions, then by verdict, then by the tiebreak."""
    if broken := find_regression(task, kept, revision, rubric):
        return Ruling(False, broken, regression=True)
    old, new = assessment_of(kept), assessment_of(revision)
    if revision.on_request and not new.error:
        # The critic was not told what the editor wants, so its score cannot say whether this is better.
        return Ruling(True, "An editor asked for it, and it breaks nothing that was right.")
    if new.score is None:
        return Ruling(False, "It has no score, so nothing shows that it is better.")
    before, after = old.verdict or "unknown", new.verdict or "unknown"
    if before == after:
        ruling = _keep_if_vouched_for(kept, revision) or _keep_if_mended(
            task, kept, revision, rubric, tiebreak
        )
        return ruling or tiebreak(task, kept, revision, ask)
    if (before, after) == ("fail", "unknown"):
        # A text that is no answer at all has nothing to fault, and so cannot be judged.
        if share_kept(task, kept, revision, rubric) < _MOST:
            return Ruling(False, f"It could not be judged, and drops most of what v{kept.number} had right.")
        if mends := _keep_if_mended(task, kept, revision, rubric, tiebreak):
            return mends
    reason = f"It {_VERDICT_PHRASES[after]}, where v{kept.number} {_VERDICT_PHRASES[before]}."
    return Ruling(VERDICT_RANK[after] > VERDICT_RANK[before], reason)


def _keep_if_mended(
    task: Task, kept: Round, revision: Round, rubric: Rubric, tiebreak: Tiebreak
) -> Ruling | None:
    """Keep a revision that mends a verified finding and breaks nothing, however little its score moves."""
    old, new = assessment_of(kept), assessment_of(revision)
    pairs = match_findings(old.findings, new.findings)
    gone = [each for at, each in enumerate(old.findings) if at not in pairs and is_material(each, rubric)]
    # Mending a check's finding is enough. A model's counts only if there is no judge and the score holds.
    is_verified = any(map(is_from_check, gone)) or (
        gone and isinstance(tiebreak, ByScore) and _has_score_held(old, new, rubric)
    )
    if (
        not is_verified
        or introduced_findings(kept, revision, rubric)
        or share_kept(task, kept, revision, rubric) < _NEARLY_ALL
    ):
        return None
    return Ruling(True, f"It mends {format_count(len(gone), 'finding')}, and breaks nothing.")


def _has_score_held(old: Assessment, new: Assessment, rubric: Rubric) -> bool:
    """Return whether the score did not fall. Under a noisy scorer, the findings must also be fewer."""
    before, after = (len(rank_material_findings(each.findings, rubric)) for each in (old, new))
    return (new.score or 0) >= (old.score or 0) and (after < before or score_noise(old, new) is None)


def _keep_if_vouched_for(kept: Round, revision: Round) -> Ruling | None:
    """Keep what an outside check or the verifier vouches for, whatever a critic or a judge thinks."""
    failing = {run.name for run in assessment_of(kept).outside if not run.passed}
    for run in assessment_of(revision).outside:
        if run.passed and run.name in failing:
            return Ruling(True, f"It passes the {run.name} check, which v{kept.number} fails.")
    if revision.author == VERIFIER:
        return Ruling(True, f"It only removes {format_count(len(revision.targets), 'unsupported claim')}.")
    return None
