"""Builds the demo's audited batch, whose labels, marks and disputes fill the Critic page."""

from collections.abc import Iterator, Sequence
from typing import Literal

from pydantic import Field

from redraft.loop import build_roles
from redraft.records import Action, Decision, HumanVerdict, Round, Run
from redraft.records.labelling import Sample
from redraft.records.rubric import Gate
from redraft.rubrics import load_rubric
from services.demo.labels import make_decision
from services.demo.models import DemoModel
from services.demo.names import AUDITED_BATCH
from services.demo.run_script import run_demo_script
from services.demo.script import RunScript, ScriptedRound, read_script_tables
from services.labelling.plan import draw_sample, hash_rank
from services.workspace import Workspace

_TASK = "Write a short notice from the source, with everything that a reader needs to act on it."
_SEED = 2
_SAMPLE_SIZES: dict[Sample, int] = {"final": 22, "first": 20}
_UNANSWERED = 2
# One reviewer to a sample, since whoever has met one draft of a run is no longer blind to another.
_AUDITORS: dict[Sample, str] = {"final": "sample-model-a", "first": "sample-model-b"}
_MARKER = "sample-model-c"
_MILDER_SEVERITY = 3


class AuditedTurn(ScriptedRound):
    """One round's script, with the labels and marks that its draft gets."""

    support: tuple[float, float, float]
    """The critic's support score, for each of the three times that it is asked."""
    judge: tuple[Literal["a", "b"], ...] = ()
    """The judge's pick with the kept draft first, and then with the revision first."""
    read: tuple[HumanVerdict, ...] = Field(min_length=1, max_length=2)
    ruling: HumanVerdict | None = None
    marks: tuple[Action, ...] = ()
    """One for each finding, in the assessment's order."""
    missed: str | None = None
    """The words of a defect that the critic missed. Empty if the defect is an omission."""
    note: str | None = None
    complete: bool = False
    corrected: dict[str, float] = Field(default_factory=dict)


class AuditedScript(RunScript):
    turns: tuple[AuditedTurn, ...] = Field(alias="round")


def read_audited_scripts() -> list[AuditedScript]:
    return [
        AuditedScript.model_validate({"task": _TASK, "sources": [table.pop("source")], **table})
        for table in read_script_tables("audited")
    ]


def build_audited_batch() -> tuple[str, list[Run], list[Decision]]:
    pieces = read_audited_scripts()
    runs = [_build_run(piece) for piece in pieces]
    pairs = list(zip(pieces, runs, strict=True))
    blind = [each for sample in _SAMPLE_SIZES for each in _audit_labels(pairs, sample)]
    return (
        AUDITED_BATCH,
        runs,
        blind + [each for piece, run in pairs for each in _mark_first_draft(piece.turns[0], run)],
    )


def draw_audits(workspace: Workspace) -> None:
    if AUDITED_BATCH in workspace.batch_names():
        for sample, size in _SAMPLE_SIZES.items():
            draw_sample(workspace, AUDITED_BATCH, sample, size, _SEED)


def _build_run(piece: AuditedScript) -> Run:
    rounds: list[Round] = []
    repeats = [
        turn.model_copy(
            update={"scores": {"support": score, "coverage": 0.8}, "critique": _write_critique(piece, turn)}
        )
        for turn in piece.turns
        for score in turn.support
    ]
    picks = [f'{{"better": "{pick}"}}' for turn in piece.turns for pick in turn.judge]
    models = {
        "critic": DemoModel(piece.model_copy(update={"turns": repeats}).critic_replies(), "scripted critic"),
        "judge": DemoModel(picks, "scripted judge"),
        "reviser": DemoModel(lambda _: piece.revision(rounds), "scripted reviser"),
    }
    rubric = load_rubric(piece.rubric).with_limits(patience=1).changed(gate=Gate(by="pairwise", repeats=3))
    return run_demo_script(piece, rubric, build_roles(rubric, "model", models), rounds)


def _write_critique(piece: RunScript, turn: ScriptedRound) -> str:
    problems = " ".join(piece.findings[name].problem for name in turn.findings)
    return problems or "The wording follows the source."


def _audit_labels(pairs: Sequence[tuple[AuditedScript, Run]], sample: Sample) -> Iterator[Decision]:
    """Yield blind labels in the sample's order, stopping short like an audit that is still under way."""
    order = sorted(pairs, key=lambda pair: hash_rank(_SEED, sample, pair[1].id))
    for piece, run in order[: _SAMPLE_SIZES[sample] - _UNANSWERED]:
        round_ = run.final if sample == "final" and run.final else run.rounds[0]
        verdict = piece.turns[round_.number].read[0 if sample == "final" else -1]
        how = {"blind": True, "random": True, "sample": sample, "seed": _SEED}
        yield make_decision(run, round_.number, _AUDITORS[sample], "label", verdict=verdict, **how)


def _mark_first_draft(turn: AuditedTurn, run: Run) -> Iterator[Decision]:
    """Yield the scripted adjudication, verdict and marks on the run's first draft."""
    first = run.rounds[0]
    if turn.ruling:
        yield make_decision(
            run, 0, _MARKER, "label", question="adjudication", verdict=turn.ruling, note=turn.note
        )
    if not (turn.marks or turn.complete):
        return
    verdict = turn.read[0]
    if turn.corrected:
        yield make_decision(
            run, 0, _MARKER, "override", verdict=verdict, scores=turn.corrected, note=turn.note
        )
    else:
        agrees = first.assessment and first.assessment.verdict == verdict
        yield make_decision(run, 0, _MARKER, "accept" if agrees else "reject", verdict=verdict)
    for at, action in enumerate(turn.marks):
        severity = _MILDER_SEVERITY if action == "wrong_severity" else None
        yield make_decision(run, 0, _MARKER, action, question="finding", finding=at, severity=severity)
    if turn.missed is not None:
        start = first.draft.index(turn.missed)
        span = {"quote": turn.missed, "start": start, "end": start + len(turn.missed)} if turn.missed else {}
        yield make_decision(run, 0, _MARKER, "missed", question="missed", note=turn.note, **span)
    if turn.complete:
        yield make_decision(run, 0, _MARKER, "all_marked", question="complete")
