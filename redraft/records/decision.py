"""What a person recorded. Decisions are only ever added: a later one or an undo supersedes."""

from typing import Literal, Self

from pydantic import Field, model_validator

from redraft.records.base import MAX_DRAFT, HumanVerdict, Meta, Offset, Record, Score, Severity
from redraft.records.labelling import Sample
from redraft.records.tags import TagName

Question = Literal[
    "verdict",
    "finding",
    "missed",
    "complete",
    "copy",
    "adjudication",
    "preference",
    "note",
    "edit",
    "comment",
]
DRAFT_QUESTIONS: tuple[Question, ...] = ("verdict", "adjudication", "preference")
"""The questions whose answers hold for the draft, whoever assesses it and however often."""
REMARKS: tuple[Question, ...] = ("note", "edit", "comment")
"""The questions that settle nothing, and only keep what a person wrote: a note, a text or a comment."""
Action = Literal[
    "accept",
    "reject",
    "override",
    "label",
    "cant_judge",
    "real",
    "false_alarm",
    "wrong_severity",
    "missed",
    "all_marked",
    "approve",
    "send_back",
    "discard",
    "prefer",
    "no_preference",
    "note",
    "edit",
    "comment",
    "resolve",
    "reopen",
    "undo",
]
AUTOMATIC = "critic (automatic release)"
"""The reviewer's name on an approval that no person gave."""
_STATE_A_VERDICT: tuple[Action, ...] = ("accept", "reject", "override", "label")
_ANSWERS: dict[Question, tuple[Action, ...]] = {
    "verdict": (*_STATE_A_VERDICT, "cant_judge"),
    "adjudication": (*_STATE_A_VERDICT, "cant_judge"),
    "preference": ("prefer", "no_preference"),
    "finding": ("real", "false_alarm", "wrong_severity"),
    "missed": ("missed",),
    "complete": ("all_marked",),
    "copy": ("approve", "send_back", "discard"),
    "note": ("note",),
    "edit": ("edit",),
    "comment": ("comment", "resolve", "reopen"),
}


class Decision(Record):
    """One person's answer to one question about a draft.

    `label` states a verdict without reference to the critic's, as imported labels do. A decision on the copy
    names the run's newest round, so that a further round reopens the question.
    """

    id: str = Field(min_length=1, max_length=100)
    run: str
    round: Offset
    reviewer: str = Field(min_length=1, max_length=200)
    action: Action
    question: Question = "verdict"
    verdict: HumanVerdict | None = None
    note: str | None = Field(default=None, max_length=20_000)
    score: Score | None = None
    scores: dict[str, Score] = Field(default_factory=dict)
    """Corrected scores, by criterion."""
    severity: Severity | None = None
    finding: Offset | None = None
    """The position of the finding that it marks."""
    quote: str | None = None
    """The text of a missed defect, or that a comment is on. An omission has only a note."""
    start: Offset | None = None
    end: Offset | None = None
    text: str | None = Field(default=None, max_length=MAX_DRAFT)
    """The copy that was approved, sent back or typed."""
    original: Offset | None = None
    """The round that the editor started from, or that this one was compared with."""
    version: Offset | None = None
    """The round whose draft the copy is, unless it was merged or edited; or the round that was preferred."""
    waiver: str | None = Field(default=None, max_length=20_000)
    """Why the copy was approved over a blocking finding."""
    mended: tuple[str, ...] = ()
    """The keys of the findings whose words were changed, and that the editor says are mended."""
    supersedes: str | None = None
    """The decision replaced: on the copy, the one its author saw in force; else their own last."""
    assessment: str | None = None
    rubric_version: str | None = None
    time: str | None = None
    seconds: float | None = Field(default=None, ge=0)
    blind: bool = False
    random: bool = False
    sample: Sample | None = None
    """The drafts that a random one was drawn from. Where it is not given, the final ones."""
    seed: Offset | None = None
    """The seed of the sample's random order, which shows wherever the label goes what was passed over."""
    model_labelled: bool = False
    meta: Meta = Field(default_factory=dict)
    thread: str | None = Field(default=None, max_length=100)
    """The id of the comment that it replies to, resolves or reopens."""
    tags: tuple[TagName, ...] = Field(default=(), max_length=40)
    """The kinds of failure that the reviewer saw."""

    @model_validator(mode="after")
    def _check_complete(self) -> Self:
        action, explained = self.action, bool((self.note or "").strip())
        faults = {
            f"{action} does not answer the question {self.question}": (
                action != "undo" and action not in _ANSWERS[self.question]
            ),
            "verdict is missing; give pass or fail": action in _STATE_A_VERDICT and self.verdict is None,
            f"{action} takes no verdict": action not in _STATE_A_VERDICT and self.verdict is not None,
            "an override needs a reason in its note": action == "override" and not explained,
            "an undo must name the decision that it supersedes": action == "undo" and self.supersedes is None,
            "finding is missing; give its position": action in _ANSWERS["finding"] and self.finding is None,
            "severity is missing; give the right one": action == "wrong_severity" and self.severity is None,
            "a missed defect needs a quote or a note": action == "missed" and not (self.quote or explained),
            "text is missing; give the copy": action in ("approve", "send_back", "edit")
            and self.text is None,
            "note is missing; give its text": action in ("note", "comment") and not explained,
            "thread is missing; name the comment": action in ("resolve", "reopen") and self.thread is None,
        }
        if fault := next((message for message, holds in faults.items() if holds), None):
            raise ValueError(fault)
        return self
