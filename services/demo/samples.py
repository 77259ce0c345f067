"""Builds the demo's batches by running each script through the real loop."""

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
from services.demo.audited import build_audited_batch
from services.demo.models import DemoModel
from services.demo.run_script import run_demo_script
from services.demo.script import Label, RunScript, StrategyScript, read_scripts, read_strategy_scripts
from services.demo.support_story import build_support_batch


class SampleBatch(NamedTuple):
    name: str
    runs: list[Run]
    decisions: list[Decision]


def build_sample_batches() -> list[SampleBatch]:
    scripted, checked = read_model_scripts(), read_scripts("checks")
    return [
        _build_batch("Scripted model", scripted, [_run_with_model(piece) for piece in scripted]),
        _build_batch("No-key checks", checked, [_run_with_checks(piece) for piece in checked]),
        *_strategy_batches("Scripted strategies"),
        SampleBatch(*build_audited_batch()),
        SampleBatch(*build_support_batch()),
    ]


def _strategy_batches(name: str) -> list[SampleBatch]:
    runs = [_run_with_strategy(piece) for piece in read_strategy_scripts()]
    steps = [step for run in runs for step in step_runs(name, run)]
    return [SampleBatch(name, runs, []), SampleBatch(steps_batch(name), steps, [])]


def _run_with_strategy(piece: StrategyScript) -> Run:
    scripts = {
        "writer": piece.writer_replies(),
        "critic": piece.critic_replies(),
        "reviser": list(piece.revisions),
    }
    models = {role: DemoModel(replies, f"scripted {role}") for role, replies in scripts.items()}
    rubric = load_rubric(piece.rubric).changed(strategy=piece.strategy)
    return run_demo_script(piece, rubric, build_roles(rubric, "model", models), [])


def read_model_scripts() -> list[RunScript]:
    """Return the scripts that use a scripted model. The desk opens on the first."""
    return read_scripts("news", "abstracts", "products", "support")


def _run_with_checks(piece: RunScript) -> Run:
    rubric = load_rubric(piece.rubric)
    return run_demo_script(piece, rubric, build_roles(rubric, "checks", {}), [])


def _run_with_model(piece: RunScript) -> Run:
    rounds: list[Round] = []

    models = {
        "writer": DemoModel([], "scripted writer"),
        "critic": DemoModel(piece.critic_replies(), "scripted critic"),
        "reviser": DemoModel(lambda _: piece.revision(rounds), "scripted reviser"),
    }
    rubric = load_rubric(piece.rubric)
    return run_demo_script(piece, rubric, build_roles(rubric, "model", models), rounds)


def _build_batch(name: str, pieces: Sequence[RunScript], runs: list[Run]) -> SampleBatch:
    decisions = [each for piece, run in zip(pieces, runs, strict=True) for each in _label_rounds(piece, run)]
    return SampleBatch(name, runs, decisions)


def _label_rounds(piece: RunScript, run: Run) -> Iterator[Decision]:
    for turn, round_ in zip(piece.turns, run.rounds, strict=False):
        if (label := turn.label) and round_.assessment:
            yield Decision(
                id=content_id("sample", run.id, round_.number),
                run=run.id,
                round=round_.number,
                reviewer=label.by,
                action=_choose_action(label, round_.assessment.verdict),
                verdict=label.verdict,
                score=label.score,
                note=label.note,
                assessment=round_.assessment.id,
                rubric_version=run.setup.rubric_version if run.setup else None,
                model_labelled=True,
            )


def _choose_action(label: Label, critic: Verdict | None) -> Action:
    if label.verdict is None:
        return "cant_judge"
    if label.score is not None:
        return "override"
    if critic not in ("pass", "fail"):
        return "label"
    return "accept" if label.verdict == critic else "reject"
