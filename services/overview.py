"""The Overview's figures, worked out once for each state of the workspace."""

from collections.abc import Mapping
from functools import cached_property, lru_cache

import pandas as pd

from redraft.analysis.outcomes import outcomes
from redraft.analysis.patterns import patterns
from redraft.analysis.scores import Scores, criterion_bands, scores
from redraft.records import Facts
from services.facts import facts
from services.workspace import Workspace


class Overview:
    """The costly parts wait until they are asked for, so the top of the page is drawn first."""

    def __init__(self, source: Facts) -> None:
        self._facts = source
        self._scores: dict[str | None, Scores] = {}
        self.outcomes = outcomes(source)
        self.patterns = patterns(self.outcomes)

    def scores(self, criterion: str | None = None) -> Scores:
        if criterion not in self._scores:
            self._scores[criterion] = scores(self._facts, criterion)
        return self._scores[criterion]

    @cached_property
    def criteria(self) -> Mapping[str, pd.DataFrame]:
        return criterion_bands(self._facts.runs)


def overview(workspace: Workspace, batch: str | None) -> Overview:
    return _overview(workspace, batch, workspace.version)


@lru_cache(maxsize=4)
def _overview(workspace: Workspace, batch: str | None, version: object) -> Overview:
    """`version` is here only as part of the cache's key."""
    return Overview(facts(workspace, batch))
