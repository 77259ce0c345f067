"""Has several critics judge a draft independently and in parallel, and counts their votes."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean

from redraft.critics.findings import is_material, word_set
from redraft.critics.json_request import run_in_parallel
from redraft.critics.protocol import Context, Stage
from redraft.critics.results import with_error
from redraft.critics.score import overall_score
from redraft.critics.stages.checks import with_cleared
from redraft.critics.stages.combine import prefix_failed_checks
from redraft.models import ModelError
from redraft.records import Assessment, CriterionResult, Finding, Rubric, Task, Verdict
from redraft.records.assessment import Vote
from redraft.records.wording import join_words


class PanelCritic:
    def __init__(self, rubric: Rubric, members: Mapping[str, Stage], quorum: int) -> None:
        self.name = f"panel of {len(members)}"
        self._rubric = rubric
        self._members = members
        self._quorum = quorum
        self._asked = {criterion.name for criterion in rubric.critic_criteria}

    def judge(self, task: Task, draft: str, so_far: Assessment, context: Context) -> Assessment:
        if not self._asked:
            return so_far
        assessments = run_in_parallel(
            lambda each: each.judge(task, draft, so_far, context), [*self._members.values()]
        )
        views = dict(zip(self._members, assessments, strict=True))
        votes = tuple(self._vote(name, view, so_far) for name, view in views.items())
        outcome = _decide_outcome(votes, self._quorum)
        if outcome == "unknown" and (lost := next((vote for vote in votes if vote.error), None)):
            failure = ModelError(lost.error or "", raw=lost.raw_reply)
            return with_error(so_far, failure).model_copy(update={"votes": votes})
        heard = {name: view for name, view in views.items() if not view.error}
        return self._combine_views(self._with_cleared(so_far, [*heard.values()]), heard, votes, outcome)

    def _with_cleared(self, so_far: Assessment, views: Sequence[Assessment]) -> Assessment:
        """Return the assessment with each absent figure cleared that a quorum traced to the sources."""
        open_ = (at for at, each in enumerate(so_far.findings) if not each.unverified)
        reasons = {at: [why for view in views if (why := view.findings[at].unverified)] for at in open_}
        agreed = {at: said[0] for at, said in reasons.items() if len(said) >= self._quorum}
        return with_cleared(so_far, agreed, self._rubric)

    def _vote(self, name: str, view: Assessment, so_far: Assessment) -> Vote:
        """Return the member's vote, on its own findings: what the checks found is not up for a vote."""
        vote = Vote(critic=name, model=self._members[name].name, verdict="unknown")
        if view.error:
            return vote.model_copy(update={"error": view.error, "raw_reply": view.raw_reply})
        results = [result for result in view.criteria if result.criterion in self._asked]
        failed = any(is_material(each, self._rubric) for each in view.findings[len(so_far.findings) :])
        unsure = any(result.verdict == "unknown" for result in results)
        said = (
            (view.critique or "")
            .removeprefix(prefix_failed_checks(self._with_cleared(so_far, [view] * self._quorum), None) or "")
            .strip()
        )
        return vote.model_copy(
            update={
                "verdict": "fail" if failed else "unknown" if unsure else "pass",
                "score": overall_score(results, self._rubric),
                "critique": said or None,
            }
        )

    def _combine_views(
        self, so_far: Assessment, heard: Mapping[str, Assessment], votes: tuple[Vote, ...], outcome: Verdict
    ) -> Assessment:
        """Return the panel's assessment, from those of the members whose calls succeeded."""
        tally = _describe_tally(votes, outcome, self._quorum)
        findings = _merge_findings(
            {name: view.findings[len(so_far.findings) :] for name, view in heard.items()}
        )
        if outcome != "fail":
            findings = [self._mark_outvoted(finding) for finding in findings]
        results = [
            result
            for criterion in self._rubric.criteria
            if (result := self._build_result(criterion.name, so_far, [*heard.values()], findings, outcome))
        ]
        failed = "fail" in (so_far.verdict, outcome)
        doubt = so_far.reason if so_far.missing or so_far.criteria else None
        reason = None if failed else doubt or (tally if outcome == "unknown" else None)
        missing = so_far.missing or _merge_unique([view.missing for view in heard.values()])
        return so_far.model_copy(
            update={
                "verdict": "fail" if failed else "unknown" if reason else "pass",
                "score": overall_score(results, self._rubric),
                "reason": reason,
                "critique": prefix_failed_checks(so_far, tally),
                "criteria": tuple(results),
                "findings": (*so_far.findings, *findings),
                "preserve": _merge_unique([view.preserve for view in heard.values()]),
                "missing": missing if failed or reason else (),
                "critic_model": self.name,
                "votes": votes,
            }
        )

    def _mark_outvoted(self, finding: Finding) -> Finding:
        if not is_material(finding, self._rubric):
            return finding
        doubt = "Too few of the panel failed the draft."
        return finding.model_copy(update={"unverified": doubt, "blocking": False})

    def _build_result(
        self,
        name: str,
        so_far: Assessment,
        views: Sequence[Assessment],
        findings: Sequence[Finding],
        outcome: Verdict,
    ) -> CriterionResult | None:
        failed = any(each.criterion == name and is_material(each, self._rubric) for each in findings)
        if name not in self._asked and not failed:
            return next((result for result in so_far.criteria if result.criterion == name), None)
        said = [result for view in views for result in view.criteria if result.criterion == name]
        scores = [result.score for result in said if result.score is not None]
        passes = sum(result.verdict == "pass" for result in said)
        agreed = outcome == "pass" or 2 * passes > len(said)
        return CriterionResult(
            criterion=name,
            verdict="fail" if failed else "pass" if agreed else "unknown",
            score=round(fmean(scores), 6) if scores else None,
            blocking=said[0].blocking,
            note=f"Passed by {passes} of {len(said)} critics.",
        )


def _decide_outcome(votes: Sequence[Vote], quorum: int) -> Verdict:
    """Return the side that has the quorum and a lead that failed calls could not close, or "unknown"."""
    count = Counter(vote.verdict for vote in votes)
    errors = sum(vote.error is not None for vote in votes)
    leader: Verdict = "pass" if count["pass"] > count["fail"] else "fail"
    lead = abs(count["pass"] - count["fail"])
    return leader if count[leader] >= quorum and lead > errors else "unknown"


def _describe_tally(votes: Sequence[Vote], outcome: Verdict, quorum: int) -> str:
    count = Counter(vote.verdict for vote in votes)
    if outcome != "unknown":
        return f"{count[outcome]} of {len(votes)} critics {outcome}ed the draft."
    why = "is tied" if count["pass"] == count["fail"] > 0 else f"is short of its quorum of {quorum}"
    return f"The panel {why}: {count['pass']} passed the draft and {count['fail']} failed it."


def _merge_findings(by_member: Mapping[str, Sequence[Finding]]) -> list[Finding]:
    """Return one finding for each defect: the gravest account of it, credited to all who found it."""
    groups: list[dict[str, Finding]] = []
    for name, findings in by_member.items():
        for finding in findings:
            alike = (
                each
                for each in groups
                if name not in each and _is_same_defect(finding, next(iter(each.values())))
            )
            if (group := next(alike, None)) is None:
                groups.append(group := {})
            group[name] = finding
    return [
        max(group.values(), key=lambda each: each.severity or 0).model_copy(
            update={"found_by": _name_critics(*group)}
        )
        for group in groups
    ]


def _name_critics(*names: str) -> str:
    return f"{join_words(names)} {'critics' if names[1:] else 'critic'}"


def _is_same_defect(one: Finding, other: Finding) -> bool:
    if (one.criterion, one.unverified) != (other.criterion, other.unverified):
        return False
    if one.span and other.span:
        return one.span[0] < other.span[1] and other.span[0] < one.span[1]
    same_need = one.passage is not None and one.passage == other.passage
    return one.quote == other.quote and (same_need or word_set(one.problem) == word_set(other.problem))


def _merge_unique(lists: Sequence[Sequence[str]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(text for texts in lists for text in texts))
