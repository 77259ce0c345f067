"""Turns a script's labels, preference and approval into model-labelled decisions."""

from collections.abc import Iterator
from typing import Any

from redraft.records import Action, Decision, Run, Verdict, content_id
from services.demo.script import RunScript, ScriptedLabel

_COMPARER, _EDITOR = "sample-model-c", "sample-model-a"


def make_decision(run: Run, round_: int, reviewer: str, action: Action, **fields: Any) -> Decision:
    said = run.rounds[round_].assessment
    return Decision(
        id=content_id("sample", run.id, round_, reviewer, action, fields),
        run=run.id,
        round=round_,
        reviewer=reviewer,
        action=action,
        assessment=said.id if said and not fields.get("blind") else None,
        rubric_version=run.setup.rubric_version if run.setup else None,
        model_labelled=True,
        **fields,
    )


def list_decisions(piece: RunScript, run: Run) -> Iterator[Decision]:
    for turn, round_ in zip(piece.turns, run.rounds, strict=False):
        if (label := turn.label) and round_.assessment:
            action = _choose_action(label, round_.assessment.verdict)
            yield make_decision(
                run,
                round_.number,
                label.by,
                action,
                verdict=label.verdict,
                score=label.score,
                note=label.note,
            )
    if (final := run.final) and piece.preferred:
        chosen = {"final": final.number, "first": 0, "neither": None}[piece.preferred]
        answer: Action = "no_preference" if chosen is None else "prefer"
        compared = {"question": "preference", "blind": True, "original": 0, "version": chosen}
        yield make_decision(run, final.number, _COMPARER, answer, **compared)
    if final and piece.approved:
        copy = {"question": "copy", "text": final.draft, "original": 0, "version": final.number}
        yield make_decision(run, run.rounds[-1].number, _EDITOR, "approve", note=piece.approved, **copy)


def _choose_action(label: ScriptedLabel, critic: Verdict | None) -> Action:
    if label.verdict is None:
        return "cant_judge"
    if label.score is not None:
        return "override"
    if critic not in ("pass", "fail"):
        return "label"
    return "accept" if label.verdict == critic else "reject"
