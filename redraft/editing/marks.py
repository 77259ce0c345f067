"""Applies people's marks to a draft's findings: confirmed, dismissed, regraded or added to."""

from collections.abc import Sequence
from typing import NamedTuple

from redraft.records import Decision, Finding, Round, Run
from redraft.text.anchor import anchor_finding

_BLOCKING_SEVERITY = 5
"""The severity that blocks, where no rubric says which findings do."""
_MINOR = 2
REVIEWER = "reviewer "
"""The prefix of `found_by` for a defect that a person marked."""


class MarkedFinding(NamedTuple):
    finding: Finding
    mark: str | None
    """The action of the latest decision on it; None if nobody has looked."""

    @property
    def confirmed(self) -> bool:
        return self.mark in ("real", "wrong_severity", "missed")

    @property
    def dismissed(self) -> bool:
        return self.mark == "false_alarm"


def is_by_reviewer(finding: Finding) -> bool:
    return (finding.found_by or "").startswith(REVIEWER)


def marked_findings(run: Run, round_: Round, in_force: Sequence[Decision]) -> list[MarkedFinding]:
    """Return the critic's findings in their order, anchored, then those that people say it missed."""
    own = [decision for decision in in_force if decision.round == round_.number]
    latest = {decision.finding: decision for decision in own if decision.question == "finding"}
    findings = round_.assessment.findings if round_.assessment else ()
    found = [
        _apply_mark(
            anchor_finding(finding, round_.draft, run.task.sources), latest.get(at), imported=not run.setup
        )
        for at, finding in enumerate(findings)
    ]
    return found + [
        MarkedFinding(_to_missed_finding(each), "missed") for each in own if each.question == "missed"
    ]


def _apply_mark(finding: Finding, decision: Decision | None, *, imported: bool) -> MarkedFinding:
    severity, blocking = (
        finding.severity,
        finding.blocking or (imported and finding.severity == _BLOCKING_SEVERITY),
    )
    if decision and decision.severity:
        severity = decision.severity
        blocking = severity == _BLOCKING_SEVERITY or (blocking and severity > _MINOR)
    regraded = finding.model_copy(update={"severity": severity, "blocking": blocking})
    return MarkedFinding(regraded, decision.action if decision else None)


def _to_missed_finding(decision: Decision) -> Finding:
    return Finding(
        problem=decision.note or "A reviewer marked this as a defect.",
        quote=decision.quote,
        start=decision.start,
        end=decision.end,
        severity=decision.severity,
        blocking=decision.severity == _BLOCKING_SEVERITY,
        found_by=REVIEWER + decision.reviewer,
    )
