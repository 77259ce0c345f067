"""Reads the demo's scripts from `pieces/*.toml`.

A script says what the scripted model replies and how a draft is labelled. It never says what comes of that:
verdicts, overall scores, gate results and stop reasons are the engine's.
"""

import json
import re
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from redraft.critics.reply_schema import CriticReport, ReportedFinding, ReportedResult
from redraft.exchange.documents.read import Document
from redraft.records import HumanVerdict, Plan, Record, Round, Strategy, Verdict
from redraft.records.base import Score
from redraft.rubrics import DEFAULT_RUBRIC
from services.demo.documents import read_as_upload

_FOLDER = Path(__file__).parent / "pieces"
_WRAP = re.compile(r"(?<!\n)\n(?!\n)")

# The files wrap their lines, and only a blank line starts a paragraph.
Prose = Annotated[str, AfterValidator(lambda text: _WRAP.sub(" ", text.strip()))]


class ScriptedLabel(Record):
    """A scripted label on one draft.

    It states a verdict rather than accept or reject, so it stays true if the critic's verdict changes.
    """

    by: str = "sample-model-a"
    verdict: HumanVerdict | None = None
    """None means that the draft can't be judged."""
    score: Score | None = None
    """A corrected score, which makes the label an override."""
    note: str | None = None


class ScriptedRound(Record):
    """One round's part of the script."""

    edits: tuple[tuple[str, str], ...] = ()
    """Old and new wording, applied to whichever draft the gate has kept."""
    critique: Prose | None = None
    scores: dict[str, Score] = Field(default_factory=dict)
    findings: tuple[str, ...] = ()
    """Keys of the script's `findings`, which are shared because most last for more than one round."""
    unsure: tuple[str, ...] = ()
    preserve: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    unusable: tuple[str, ...] = ()
    """Replies that the critic gives in place of a report."""
    label: ScriptedLabel | None = None

    def edit_draft(self, draft: str) -> str:
        """Return the draft with this round's edits applied."""
        for old, new in self.edits:
            if draft.count(old) != 1:
                raise ValueError(f"An edit needs “{old}” to be in the kept draft exactly once.")
            draft = draft.replace(old, new)
        return draft


class RunScript(Record):
    """The script of one sample run: its task, sources, first draft and rounds."""

    id: str
    title: str
    rubric: str = DEFAULT_RUBRIC
    task: Prose
    sources: tuple[Prose, ...] = Field(min_length=1)
    draft: Prose = ""
    document: str = ""
    """A formatted first draft, in Markdown, which takes the place of `draft`."""
    format: Literal["markdown", "word"] | None = None
    """The kind of file that the `document` arrives as."""
    preferred: Literal["final", "first", "neither"] | None = None
    """The draft that a blind comparison favours."""
    approved: str | None = None
    """The note with which the final draft is approved."""
    findings: dict[str, ReportedFinding] = Field(default_factory=dict, alias="finding")
    turns: tuple[ScriptedRound, ...] = Field(default=(), alias="round")

    @property
    def upload(self) -> Document | None:
        return read_as_upload(self.id, self.document, self.format == "word") if self.format else None

    def revision(self, rounds: Sequence[Round]) -> str:
        """Return the reviser's reply, after the rounds so far."""
        kept = next(round_ for round_ in reversed(rounds) if round_.kept)
        return self.turns[len(rounds)].edit_draft(kept.draft)

    def critic_replies(self) -> list[str]:
        """Return the critic's replies, in order.

        A repeated draft has no critique, because the loop does not ask about it again.
        """
        replies: list[str] = []
        for turn in self.turns:
            replies += [self._build_report(turn).model_dump_json()] if turn.critique else turn.unusable
        return replies

    def _build_report(self, turn: ScriptedRound) -> CriticReport:
        findings = [self.findings[name] for name in turn.findings]
        verdicts: dict[str, Verdict] = dict.fromkeys(turn.unsure, "unknown")
        verdicts.update((finding.criterion, "fail") for finding in findings)
        return CriticReport(
            findings=findings,
            criteria=[
                ReportedResult(criterion=name, verdict=verdicts.get(name, "pass"), score=score)
                for name, score in turn.scores.items()
            ],
            preserve=list(turn.preserve),
            missing=list(turn.missing),
            critique=turn.critique,
        )


class WriterReply(Record):
    """One of the writer's replies: a candidate, an answer, or a step's part with its evidence."""

    text: Prose
    evidence: tuple[str, ...] = ()


class StrategyScript(RunScript):
    """A script whose first draft is written by a strategy.

    Its turns are the critic's replies, in the order asked for.
    """

    strategy: Strategy
    plan: Plan | None = None
    written: tuple[WriterReply, ...]
    revisions: tuple[Prose, ...] = ()
    turns: tuple[ScriptedRound, ...] = Field(default=(), alias="report")

    def writer_replies(self) -> list[str]:
        if self.plan is None:
            return [each.text for each in self.written]
        return [json.dumps(each.plain()) for each in (self.plan, *self.written)]


def read_scripts(*names: str) -> list[RunScript]:
    return [RunScript.model_validate(piece) for name in names for piece in read_script_tables(name)]


def read_strategy_scripts() -> list[StrategyScript]:
    return [StrategyScript.model_validate(piece) for piece in read_script_tables("strategies")]


def read_script_tables(name: str) -> Any:
    return tomllib.loads((_FOLDER / f"{name}.toml").read_text(encoding="utf-8"))["piece"]
