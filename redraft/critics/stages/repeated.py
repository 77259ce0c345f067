"""Scores the same draft several times, to show how much of a score is noise."""

import math
from statistics import fmean, variance

from redraft.critics.protocol import Context, Stage
from redraft.records import Assessment, Task


class RepeatedStage:
    """A stage that is run several times on each draft.

    The first judgement gives the verdict and the findings, and the mean of all gives the score.
    """

    def __init__(self, stage: Stage, times: int) -> None:
        self.name = stage.name
        self._stage = stage
        self._times = times

    def judge(self, task: Task, draft: str, so_far: Assessment, context: Context) -> Assessment:
        assessments = []
        # In turn, since the requests are identical and a resumed run replays them in the order saved.
        for _ in range(self._times):
            assessments.append(self._stage.judge(task, draft, so_far, context))
            if assessments[-1].error:
                return assessments[-1]
        scores = tuple(each.score for each in assessments if each.score is not None)
        if assessments[0].score is None:
            return assessments[0]
        return assessments[0].model_copy(update={"scores": scores, "score": round(fmean(scores), 6)})


def score_noise(one: Assessment, other: Assessment) -> float | None:
    """Return twice the standard error of the difference between two scores, if both were repeated."""
    if min(len(one.scores), len(other.scores)) < 2:
        return None
    return 2 * math.sqrt(sum(variance(each.scores) / len(each.scores) for each in (one, other)))
