"""The demo's pieces as they are written in `pieces/*.toml`.

A piece says what the scripted model replies and how a draft is labelled. It never says what comes of
that: verdicts, overall scores, gate results and stop reasons are the engine's.
"""

import json
import re
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from redraft.critics.reply import Report, ReportedFinding, ReportedResult
from redraft.records import HumanVerdict, Plan, Record, Round, Strategy, Verdict
from redraft.records.base import Score
from redraft.rubrics import DEFAULT_RUBRIC

_FOLDER = Path(__file__).parent / "pieces"
_WRAP = re.compile(r"(?<!\n)\n(?!\n)")

# The files wrap their lines, and only a blank line starts a paragraph.
Prose = Annotated[str, AfterValidator(lambda text: _WRAP.sub(" ", text.strip()))]


class Label(Record):
    """It states a verdict, not a button, so it stays true to the text if the critic changes its mind."""

    by: str = "sample-model-a"
    verdict: HumanVerdict | None = None
    """None means that the draft can't be judged."""
    score: Score | None = None
    """A corrected score, which makes the label an override."""
    note: str | None = None


class Turn(Record):
    """One round's part of the script."""

    edits: tuple[tuple[str, str], ...] = ()
    """Old and new wording, applied to whichever draft the gate has kept."""
    critique: Prose | None = None
    scores: dict[str, Score] = Field(default_factory=dict)
    findings: tuple[str, ...] = ()
    """Names from the piece's findings, since most outlast a round."""
    unsure: tuple[str, ...] = ()
    preserve: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    unusable: tuple[str, ...] = ()
    """Replies that the critic gives in place of a report."""
    label: Label | None = None

    def revised(self, draft: str) -> str:
        for old, new in self.edits:
            if draft.count(old) != 1:
                raise ValueError(f"An edit needs “{old}” to be in the kept draft exactly once.")
            draft = draft.replace(old, new)
        return draft


class Piece(Record):
    id: str
    title: str
    rubric: str = DEFAULT_RUBRIC
    task: Prose
    sources: tuple[Prose, ...] = Field(min_length=1)
    draft: Prose
    findings: dict[str, ReportedFinding] = Field(default_factory=dict, alias="finding")
    turns: tuple[Turn, ...] = Field(default=(), alias="round")

    def revision(self, rounds: Sequence[Round]) -> str:
        """The reviser's reply, after the rounds so far."""
        kept = next(round_ for round_ in reversed(rounds) if round_.kept)
        return self.turns[len(rounds)].revised(kept.draft)

    def critic_replies(self) -> list[str]:
        """A repeated draft has no critique, because the loop does not ask about it again."""
        replies: list[str] = []
        for turn in self.turns:
            replies += [self._report(turn).model_dump_json()] if turn.critique else turn.unusable
        return replies

    def _report(self, turn: Turn) -> Report:
        findings = [self.findings[name] for name in turn.findings]
        verdicts: dict[str, Verdict] = dict.fromkeys(turn.unsure, "unknown")
        verdicts.update((finding.criterion, "fail") for finding in findings)
        return Report(
            findings=findings,
            criteria=[
                ReportedResult(criterion=name, verdict=verdicts.get(name, "pass"), score=score)
                for name, score in turn.scores.items()
            ],
            preserve=list(turn.preserve),
            missing=list(turn.missing),
            critique=turn.critique,
        )


class Written(Record):
    """A candidate, an answer, or a step's part with its evidence."""

    text: Prose
    evidence: tuple[str, ...] = ()


class StrategyPiece(Piece):
    """Its first draft is left to a strategy. Its turns are the critic's replies, in the order asked for."""

    draft: Prose = ""
    strategy: Strategy
    plan: Plan | None = None
    written: tuple[Written, ...]
    revisions: tuple[Prose, ...] = ()
    turns: tuple[Turn, ...] = Field(default=(), alias="report")

    def writer_replies(self) -> list[str]:
        if self.plan is None:
            return [each.text for each in self.written]
        return [json.dumps(each.plain()) for each in (self.plan, *self.written)]


def read_pieces(*names: str) -> list[Piece]:
    return [Piece.model_validate(piece) for name in names for piece in piece_tables(name)]


def strategy_pieces() -> list[StrategyPiece]:
    return [StrategyPiece.model_validate(piece) for piece in piece_tables("strategies")]


def piece_tables(name: str) -> Any:
    return tomllib.loads((_FOLDER / f"{name}.toml").read_text(encoding="utf-8"))["piece"]
