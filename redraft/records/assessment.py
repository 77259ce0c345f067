"""A critic's judgement of one draft, and its parts: findings, criteria, votes and claims."""

from typing import Literal

from pydantic import Field

from redraft.records.base import Meta, Offset, Record, Score, Severity, Verdict, content_id

ClaimVerdict = Literal["supported", "unsupported", "no_claim", "unknown"]
Strength = Literal["contradicted", "absent", "doubt"]
Side = Literal["old", "new"]


class Passage(Record):
    """A stretch of one of the task's sources. Sources count from 1, as citations do."""

    source: int = Field(ge=1)
    start: Offset
    end: Offset


class Finding(Record):
    """One defect. Offsets count code points, end excluded; an omission has no quote and no span."""

    problem: str | None = None
    criterion: str | None = None
    quote: str | None = None
    start: Offset | None = None
    end: Offset | None = None
    evidence: str | None = None
    passage: Passage | None = None
    severity: Severity | None = None
    blocking: bool = False
    fix: str | None = None
    replacement: str | None = None
    """Text that mends the defect when put in place of the span, where its finder gave one."""
    style_rule: str | None = None
    """The words of the style guide that the draft breaks."""
    strength: Strength | None = None
    """What a check against the sources knows: that they say otherwise, that they do not say, or neither."""
    found_by: str | None = None
    unverified: str | None = None
    """The reason that it cannot be relied on. Such a finding neither blocks nor drives a rewrite."""
    draft_id: str | None = None
    """The content id of the draft that the span counts in."""
    stale: bool = False
    """Whether it was carried to another draft, which does not have its quote."""
    changed_from: str | None = None
    """The words that it faulted, where they have been changed and nothing has confirmed that it is mended."""
    meta: Meta = Field(default_factory=dict)

    @property
    def span(self) -> tuple[int, int] | None:
        return None if self.start is None or self.end is None else (self.start, self.end)


class CriterionResult(Record):
    criterion: str
    verdict: Verdict
    score: Score | None = None
    blocking: bool = False
    note: str | None = None
    scale: tuple[float, float] | None = None
    """The worst and the best score as another tool gave them. `score` itself runs from 0 to 1."""


class Vote(Record):
    """What one member of a panel made of the draft, leaving aside what the checks found."""

    critic: str
    model: str
    verdict: Verdict
    score: Score | None = None
    critique: str | None = None
    error: str | None = None
    raw_reply: str | None = None


class CheckedClaim(Record):
    """A sentence of the draft, and what the verifier made of it beside one passage."""

    text: str
    start: Offset
    end: Offset
    verdict: ClaimVerdict
    passage: Passage | None = None
    note: str | None = None


class OutsideRun(Record):
    """The result of an outside check's command."""

    name: str
    exit_code: int | None = None
    """The exit code, or None if it ran out of time."""
    output: str = ""
    """The end of what it printed."""
    seconds: float

    @property
    def passed(self) -> bool:
        return self.exit_code == 0


class Pick(Record):
    """The pairwise judge's answer in one order. `old` is the kept draft, and `new` its revision."""

    first: Side
    winner: Literal["old", "new", "tie", "unknown"]
    note: str | None = None
    raw_reply: str | None = None


class Assessment(Record):
    """One critic's judgement of one draft. An imported one may lack any part, the verdict included."""

    verdict: Verdict | None = None
    score: Score | None = None
    reason: str | None = None
    """Why the verdict is unknown."""
    critique: str | None = None
    criteria: tuple[CriterionResult, ...] = ()
    findings: tuple[Finding, ...] = ()
    preserve: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    """The evidence that the critic needed and did not have."""
    confirmed_by: str | None = None
    """The outside check or verifier that confirmed a pass."""
    raw_reply: str | None = None
    """A model's reply that could not be used."""
    error: str | None = None
    """Why a needed model call gave no judgement. Such an assessment has no score."""
    critic_model: str | None = None
    """The model that judged the draft; None where checks alone did."""
    sources_id: str | None = None
    """The content id of the sources that it was made against."""
    votes: tuple[Vote, ...] = ()
    claims: tuple[CheckedClaim, ...] = ()
    outside: tuple[OutsideRun, ...] = ()
    scores: tuple[Score, ...] = ()
    """Every score of a draft that was scored repeatedly. `score` is their mean."""

    @property
    def split(self) -> bool:
        """Whether some of its critics passed the draft, and another critic or a check failed it."""
        said = {vote.verdict for vote in self.votes} | {self.verdict}
        return {"pass", "fail"} <= said

    @property
    def id(self) -> str:
        return content_id(self.plain())
