"""Scores a draft and gives its verdict without a model critic, from fitted weights and open doubts."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from redraft.checks import AGAINST_SOURCES
from redraft.checks.flaw import DOUBT_REASON
from redraft.checks.grounding.check import ComparedClaim, compare_claims
from redraft.critics.findings import is_material
from redraft.critics.score import findings_score, is_final, round_score, with_thresholds
from redraft.critics.score_signals import Method, Signals, claim_signals, draft_signals, load_scorer
from redraft.critics.stages.checks import find_doubts
from redraft.evidence.abstention import is_abstention
from redraft.evidence.json_fields import read_fields
from redraft.evidence.source_index import index_sources
from redraft.models.local.entailment import Entailment
from redraft.records import Assessment, Finding, Rubric, Task, Verdict, content_id
from redraft.text.words import Span

MOST_DOUBTS = 5
_GROUNDING = "grounding"
_UNFOUNDED = 0.45
"""The damped share of new words from which a claim counts as unsupported: three of three, say."""
_MOST_WORDS = 5
_FAULT_PENALTY = 0.25


class ScoredClaim(NamedTuple):
    """A claim with its doubts, the entailment model's result if there is one, and its signals."""

    compared: ComparedClaim
    doubts: list[Finding]
    """The checks' doubts within it."""
    reading: Entailment | None
    signals: Signals

    @property
    def needs_reader(self) -> bool:
        """Whether something in it has to be read by a person, however good the draft's score."""
        if not self.compared.is_readable:  # Only a copy of the source's words can be vouched for.
            return self.signals["new_pairs"] > 0
        words, new = [each for each in self.compared.claim.words if each.matters], self.compared.wording.new
        has_new_subject = len(new) >= max(2, len(words) / 2) and new[0] == words[0]
        is_unfounded = has_new_subject or self.signals["new_words"] >= _UNFOUNDED
        return bool(self.signals["name"] or self.signals["mismatch"] or is_unfounded)


class DraftEstimate(NamedTuple):
    """A draft's fitted score, with the claims, findings and signals behind it."""

    claims: list[ScoredClaim]
    """The claims that no sure finding is about, the most doubtful first."""
    faults: list[Finding]
    """The sure findings against the sources."""
    doubts: tuple[Finding, ...]
    """All the doubts that the checks raised."""
    method: Method
    signals: Signals
    """The signals of the whole draft, leaving the sure findings aside."""
    alone: float
    """The chance that people would pass the draft, leaving the sure findings aside."""
    score: float


def estimate_draft(
    found: Assessment, task: Task, draft: str, rubric: Rubric, readings: Mapping[Span, Entailment]
) -> DraftEstimate:
    """Score the draft by its claims. `found` holds what is sure, and `readings` may be empty."""
    material = [each for each in found.findings if is_material(each, rubric)]
    faults = [each for each in material if each.criterion in AGAINST_SOURCES]
    compared, doubts = compare_claims(task, draft), find_doubts(rubric, task, draft)
    claims = []
    for each in compared:
        own, reading = _find_overlapping(each.claim.span, doubts), readings.get(each.claim.span)
        claims.append(ScoredClaim(each, own, reading, claim_signals(each, own, reading)))
    method: Method = (
        "checks" if not readings else "both" if all(each.is_readable for each in compared) else "entailment"
    )
    fitted, signals = load_scorer(method), draft_signals([each.signals for each in claims])
    alone = fitted.chance_good(signals)
    if method == "checks" and not all(each.is_readable for each in compared):
        alone = max(alone, 0.5)  # Words that the checks cannot read are no evidence of a fault.
    unfaulted = [each for each in claims if not _find_overlapping(each.compared.claim.span, faults)]
    unfaulted.sort(key=lambda each: fitted.chance_good(draft_signals([each.signals])))
    return DraftEstimate(
        unfaulted,
        faults,
        doubts,
        method,
        signals,
        round_score(alone),
        round_score(apply_penalty(alone, material)),
    )


def apply_penalty(chance: float, material: Sequence[Finding]) -> float:
    """Return the score of a draft with these sure findings. With any, it is low, whatever the wording."""
    return chance * findings_score(material) * _FAULT_PENALTY if material else chance


def with_estimate(found: Assessment, task: Task, draft: str, rubric: Rubric) -> Assessment:
    """Return the checks' assessment with the fitted score and the doubts added.

    If the rubric has no `grounding` check, the score stays the one that counts findings.
    """
    grounding = next((each for each in found.criteria if each.criterion == _GROUNDING), None)
    if grounding is None or _GROUNDING not in rubric.checks or found.error:
        doubts = () if found.error else find_doubts(rubric, task, draft)
        return with_thresholds(
            found.model_copy(update={"findings": found.findings + doubts[:MOST_DOUBTS]}), rubric
        )
    result = estimate_draft(found, task, draft, rubric, {})
    verdict, why = _decide_verdict(result, task, draft, rubric)
    judged = grounding
    if grounding.verdict != "fail":
        # A score is an estimate, so it blocks nothing.
        changes = {
            "verdict": verdict,
            "note": why or grounding.note,
            "blocking": grounding.blocking and verdict == "pass",
        }
        judged = grounding.model_copy(update={**changes, "score": result.alone})
    raised = [] if verdict == "pass" and not result.faults else _select_doubts(result, task, draft)
    criteria = tuple(judged if each is grounding else each for each in found.criteria)
    scored = found.model_copy(
        update={"score": result.score, "criteria": criteria, "findings": (*found.findings, *raised)}
    )
    if found.verdict == "pass" and why:
        return scored.model_copy(
            update={"verdict": verdict, "reason": why if verdict == "unknown" else None, "critique": why}
        )
    is_open = found.verdict == "fail" and not result.faults and not is_final(found, rubric)
    return with_thresholds(scored, rubric) if is_open else scored


def describe_new_words(compared: ComparedClaim) -> str:
    """Return a sentence that names the claim's words that no source has, if there are any."""
    words = (
        list(dict.fromkeys(f"“{word.written}”" for word in compared.wording.new))
        if compared.is_readable
        else []
    )
    more = f" or {len(words) - _MOST_WORDS} more of its words" if len(words) > _MOST_WORDS else ""
    return f"The source does not have {', '.join(words[:_MOST_WORDS])}{more}." if words else ""


def _find_overlapping(span: Span, findings: Sequence[Finding]) -> list[Finding]:
    return [
        each
        for each in findings
        if each.start is not None and each.start < span[1] and span[0] < (each.end or 0)
    ]


def _decide_verdict(
    result: DraftEstimate, task: Task, draft: str, rubric: Rubric
) -> tuple[Verdict, str | None]:
    """Return the verdict on the wording, with the reason for any but a pass."""
    verdict, compared = (
        (rubric.thresholds or load_scorer("checks").thresholds).verdict(result.alone),
        compare_claims(task, draft),
    )
    says_nothing = not (
        compared or is_abstention(draft) or any(map(str.isdigit, draft)) or read_fields(draft)
    )
    is_open = (
        says_nothing
        or any(each.needs_reader for each in result.claims)
        or any(each.criterion == "figures" for each in result.doubts)
    )
    if verdict == "pass" and not (is_open and rubric.thresholds is None):
        return "pass", None
    if not all(each.is_readable for each in compared):
        return "unknown", "The checks can weigh only English wording, so this draft needs a reader."
    if verdict == "fail":
        return "fail", "The wording strays far from the sources. The likeliest faults are listed first."
    return "unknown", "The checks found no sure fault, but cannot vouch for the draft. It needs a reader."


def _select_doubts(result: DraftEstimate, task: Task, draft: str) -> list[Finding]:
    """Return the checks' own doubts, the likeliest first, and then the claims with the least support."""
    named = list(
        {
            each.span: each
            for each in [*(doubt for claim in result.claims for doubt in claim.doubts), *result.doubts]
        }.values()
    )
    # Beside a sure fault, weak support would only distract.
    rest = [
        each for each in result.claims if not each.doubts and each.compared.is_readable and not result.faults
    ]
    weak = [
        each
        for at, each in enumerate(rest[:MOST_DOUBTS])
        if each.needs_reader or len(each.compared.wording.new) > 2 or not (at or named)
    ]
    return [*named, *(_report_weak_support(each.compared, task, draft) for each in weak)][:MOST_DOUBTS]


def _report_weak_support(compared: ComparedClaim, task: Task, draft: str) -> Finding:
    (start, end), index, line = compared.claim.span, index_sources(task), next(iter(compared.near), None)
    lack = describe_new_words(compared) or "No one passage puts its words together this way."
    return Finding(
        criterion=_GROUNDING,
        strength="doubt",
        quote=draft[start:end],
        start=start,
        end=end,
        problem=f"This sentence may lack support. {lack}",
        evidence=line and index.quote(line),
        passage=line and index.passage(line),
        fix="Check it against the source, and remove what the source does not say.",
        found_by=f"{_GROUNDING} check",
        unverified=DOUBT_REASON,
        draft_id=content_id(draft),
    )
