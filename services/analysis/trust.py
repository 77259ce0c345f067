"""Works out how far each critic can be trusted.

The desk uses this too, so nothing here imports pandas or scipy.
"""

from collections.abc import Mapping
from functools import lru_cache

from redraft.analysis.critic.corrected_rate import estimate_corrected_rate
from redraft.analysis.critic.labels import CriticId, labelled_drafts, split_by_critic
from redraft.analysis.critic.trust import Trust, TrustReport, assess_trust, measure_gap
from redraft.analysis.plan_steps import without_steps
from redraft.records import Facts
from redraft.records.rubric import TRUST_BAR
from services.analysis.facts import collect_facts
from services.rubrics.versions import label_of
from services.workspace import Workspace, batch_named


def trust_of(workspace: Workspace, batch: str | None) -> TrustReport:
    """Report on the critics of one batch, or of all. Trust in each draws on every batch that it judged."""
    return _build_report(workspace, batch, workspace.version)


def trust_by_critic(workspace: Workspace) -> Mapping[CriticId, Trust]:
    """Return the trust in every critic of the workspace."""
    version = tuple((each.folder, each.run_version, each.audit_version) for each in workspace.batches())
    return _assess_critics(workspace, version)


@lru_cache(maxsize=8)
def _build_report(workspace: Workspace, batch: str | None, version: object) -> TrustReport:
    """Build the trust report.

    `version` is here, and below, only as part of the cache's key.
    """
    source = without_steps(collect_facts(workspace, batch))
    known = trust_by_critic(workspace)
    own = [(known[critic], each) for critic, each in split_by_critic(source).items() if critic in known]
    gaps = (measure_gap(critic_trust.name, labelled_drafts(each)) for critic_trust, each in own)
    return TrustReport(
        tuple(critic_trust for critic_trust, _ in own),
        estimate_corrected_rate(source),
        tuple(filter(None, gaps)),
    )


@lru_cache(maxsize=2)
def _assess_critics(workspace: Workspace, version: object) -> Mapping[CriticId, Trust]:
    critics = split_by_critic(collect_facts(workspace, None, arms=True), added=True)
    return {critic: _assess_critic(workspace, critic, own) for critic, own in critics.items()}


def _assess_critic(workspace: Workspace, critic: CriticId, own: Facts) -> Trust:
    first = own.runs[0]
    run = (
        batch_named(workspace, first.batch).run(first.id)
        if critic.rubric_version and not critic.added
        else None
    )
    if run is None or run.setup is None:
        return assess_trust(critic, own)
    setup = run.setup
    version = label_of(workspace, setup.rubric, setup.rubric_version)
    return assess_trust(critic, own, setup.rubric, setup.trust_bar or TRUST_BAR, version)
