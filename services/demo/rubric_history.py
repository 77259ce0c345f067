"""Gives the demo's default rubric a history: a release, a roll-back, and candidates with their replays."""

from redraft.rubrics import DEFAULT_RUBRIC
from services.rubrics import labels, trials, versions
from services.rubrics.trials import Trial
from services.workspace import Workspace

_BY = "Demo"


def add_history(workspace: Workspace) -> None:
    """Add the sample history, unless the rubric already has one.

    It goes through the real services, so every figure is measured.
    """
    found = versions.read_history(workspace, DEFAULT_RUBRIC)
    if len(found.versions) > 1:
        return
    shipped = versions.version_of(found).rubric
    longer = versions.save(workspace, shipped.with_limits(max_revisions=5), _BY, note="Two more revisions.")
    versions.release(workspace, shipped.name, longer.id, _BY, "A sample release, to try a longer loop.")
    versions.roll_back(workspace, shipped.name, None, _BY, "A sample roll-back.")

    if (batch := next(iter(labels.count_labels_by_batch(workspace)), None)) is None:
        return
    trial = Trial(shipped.name, batch, trials.default_critic(workspace, batch))
    unchecked = shipped.changed(checks=[each for each in shipped.checks if each != "figures"])
    bad = versions.save(workspace, unchecked, _BY, note="Leaves the figures to the model.")
    trials.replay(workspace, trial._replace(critic="checks"), bad.id, _BY)
    if (refitted := trials.propose(workspace, trial, "refit", _BY)).rubric != shipped:
        trials.replay(workspace, trial, refitted.id, _BY)
