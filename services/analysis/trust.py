"""Works out how far each critic can be trusted.

The desk uses this too, so nothing here imports pandas or scipy.
"""

from collections import Counter
from collections.abc import Mapping
from functools import lru_cache

from redraft.analysis.critic.corrected_rate import estimate_corrected_rate
from redraft.analysis.critic.labels import CriticId, labelled_drafts, split_by_critic
from redraft.analysis.critic.trust import Trust, TrustReport, assess_trust, measure_gap
from redraft.analysis.critic.trust_sentence import TrustAnswer, answer_trust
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


def rank_own_critics(workspace: Workspace, batch: str | None) -> list[Trust]:
    """Return the trust in each critic that steered the loop in one batch, or in any.

    First come any whose pass rate is far from people's, then the most audited, then the most labelled.
    """
    report = trust_of(workspace, batch)
    gaps = {each.name: each for each in report.gaps}

    def priority(each: Trust) -> tuple[bool, int, int]:
        own = gaps.get(each.name)
        return bool(own and own.wide), each.agreement.n, own.people.n if own else 0

    return sorted(report.critics, key=priority, reverse=True)


def lead_answer(workspace: Workspace, batch: str | None) -> TrustAnswer | None:
    """Return the answer that the Critic page opens on, or None if no critic has judged the batch."""
    ranked = rank_own_critics(workspace, batch)
    return answer_for(workspace, ranked[0].critic) if ranked else None


def answer_for(workspace: Workspace, critic: CriticId) -> TrustAnswer:
    """Return whether this critic can be trusted, with the figures to show for it."""
    return _build_answer(workspace, critic, workspace.version)


@lru_cache(maxsize=4)
def _build_answer(workspace: Workspace, critic: CriticId, version: object) -> TrustAnswer:
    own = split_by_critic(collect_facts(workspace, None, arms=True), added=critic.added)[critic]
    return answer_trust(trust_by_critic(workspace)[critic], own)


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
    variants: Counter[str] = Counter()
    return {critic: _assess_critic(workspace, critic, own, variants) for critic, own in critics.items()}


def _assess_critic(workspace: Workspace, critic: CriticId, own: Facts, variants: Counter[str]) -> Trust:
    """Assess one critic. A version that the workspace does not keep is numbered as the next of `variants`."""
    if not critic.rubric_version or critic.added:
        return assess_trust(critic, own)
    run = batch_named(workspace, own.runs[0].batch).run(own.runs[0].id)
    setup = run.setup if run else None
    version = label_of(workspace, setup.rubric, setup.rubric_version) if setup else None
    if version is None:
        variants[name := setup.rubric if setup else ""] += 1
        version = f"variant {variants[name]}"
    if setup is None:
        return assess_trust(critic, own, version=version)
    return assess_trust(critic, own, setup.rubric, setup.trust_bar or TRUST_BAR, version)
