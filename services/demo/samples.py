"""The demo's batches, made by putting each piece through the real loop."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from redraft.loop import build_roles
from redraft.loop.strategies.step_runs import step_runs, steps_batch
from redraft.records import (
    Action,
    Decision,
    Round,
    Run,
    Verdict,
    content_id,
)
from redraft.rubrics import load_rubric
from services.demo.audited import audited_batch
from services.demo.models import DemoModel
from services.demo.run_piece import played
from services.demo.script import Label, Piece, StrategyPiece, read_pieces, strategy_pieces


class SampleBatch(NamedTuple):
    name: str
    runs: list[Run]
    decisions: list[Decision]


def sample_batches() -> list[SampleBatch]:
    scripted, checked = scripted_pieces(), read_pieces("checks")
    return [
        _batch("Scripted model", scripted, [_scripted_run(piece) for piece in scripted]),
        _batch("No-key checks", checked, [_checked_run(piece) for piece in checked]),
        *_strategy_batches("Scripted strategies"),
        SampleBatch(*audited_batch()),
    ]


def _strategy_batches(name: str) -> list[SampleBatch]:
    runs = [_strategy_run(piece) for piece in strategy_pieces()]
    steps = [step for run in runs for step in step_runs(name, run)]
    return [SampleBatch(name, runs, []), SampleBatch(steps_batch(name), steps, [])]


def _strategy_run(piece: StrategyPiece) -> Run:
    scripts = {
        "writer": piece.writer_replies(),
        "critic": piece.critic_replies(),
        "reviser": list(piece.revisions),
    }
    models = {role: DemoModel(replies, f"scripted {role}") for role, replies in scripts.items()}
    rubric = load_rubric(piece.rubric).changed(strategy=piece.strategy)
    return played(piece, rubric, build_roles(rubric, "model", models), [])


def scripted_pieces() -> list[Piece]:
    """The first is the one that the desk opens on."""
    return read_pieces("news", "abstracts", "products", "support")


def _checked_run(piece: Piece) -> Run:
    rubric = load_rubric(piece.rubric)
    return played(piece, rubric, build_roles(rubric, "checks", {}), [])


def _scripted_run(piece: Piece) -> Run:
    rounds: list[Round] = []

    models = {
        "writer": DemoModel([], "scripted writer"),
        "critic": DemoModel(piece.critic_replies(), "scripted critic"),
        "reviser": DemoModel(lambda _: piece.revision(rounds), "scripted reviser"),
    }
    rubric = load_rubric(piece.rubric)
    return played(piece, rubric, build_roles(rubric, "model", models), rounds)


def _batch(name: str, pieces: Sequence[Piece], runs: list[Run]) -> SampleBatch:
    decisions = [each for piece, run in zip(pieces, runs, strict=True) for each in _decisions(piece, run)]
    return SampleBatch(name, runs, decisions)


def _decisions(piece: Piece, run: Run) -> Iterator[Decision]:
    for turn, round_ in zip(piece.turns, run.rounds, strict=False):
        if (label := turn.label) and round_.assessment:
            yield Decision(
                id=content_id("sample", run.id, round_.number),
                run=run.id,
                round=round_.number,
                reviewer=label.by,
                action=_action(label, round_.assessment.verdict),
                verdict=label.verdict,
                score=label.score,
                note=label.note,
                assessment=round_.assessment.id,
                rubric_version=run.setup.rubric_version if run.setup else None,
                model_labelled=True,
            )


def _action(label: Label, critic: Verdict | None) -> Action:
    if label.verdict is None:
        return "cant_judge"
    if label.score is not None:
        return "override"
    if critic not in ("pass", "fail"):
        return "label"
    return "accept" if label.verdict == critic else "reject"
