"""Prepares a before-and-after example for the report's template."""

from typing import NamedTuple

from redraft.analysis.report.examples import LENGTH, DiffPiece, Kind, ShownDraft, side_by_side, truncate_text
from redraft.analysis.report.report_records import ReportExample
from redraft.records import Round
from redraft.records.wording import VERDICTS, stop_label

_KINDS: dict[Kind, str] = {
    "typical": "A typical success",
    "best": "The largest gain",
    "missed": "A failure that the critic passed",
    "failure": "A failure",
    "other": "An example",
}
_MAX_FINDINGS = 2
_MAX_NOTE_LENGTH = 320


class ExampleSide(NamedTuple):
    name: str
    verdicts: list[tuple[str | None, str]]
    """Each verdict, and the text to show for it."""
    pieces: list[DiffPiece]


class ExampleCard(NamedTuple):
    kind: str
    failed: bool
    title: str
    source: str
    sides: list[ExampleSide]
    notes: list[tuple[str, str]]


def example_card(example: ReportExample) -> ExampleCard:
    choice, run = example
    rounds = {each.number: each for each in run.rounds}
    first = rounds[choice.before.round.number]
    notes = [
        ("Task", run.task.prompt),
        ("The critic, before" if choice.after else "The critic", _summarise_critique(first)),
    ]
    if choice.after:
        last = rounds[choice.after.round.number]
        old, new = side_by_side(first.draft, last.draft)
        name = "After" if last.kept else "Revision, rejected by the gate"
        sides = [_make_side("Before", choice.before, old), _make_side(name, choice.after, new)]
        notes.append(
            (
                "The critic, after",
                _summarise_critique(last) if last.kept and choice.final.verdict != "pass" else None,
            )
        )
        notes.append(("The gate", None if last.kept else last.gate))
    else:
        sides = [
            _make_side(
                "The only draft, never revised",
                choice.before,
                [DiffPiece(truncate_text(first.draft, LENGTH))],
            )
        ]
    source = [choice.run.batch, f"Stopped: {stop_label(choice.run.stop_reason)}"]
    return ExampleCard(
        kind=_KINDS[choice.kind],
        failed=choice.final.verdict == "fail",
        title=truncate_text(run.title or run.id, 120),
        source=" · ".join(source + ["Scripted model replies"] * choice.run.scripted),
        sides=sides,
        notes=[
            (name, truncate_text(" ".join(text.split()), _MAX_NOTE_LENGTH)) for name, text in notes if text
        ],
    )


def _make_side(name: str, shown: ShownDraft, pieces: list[DiffPiece]) -> ExampleSide:
    verdict, score = shown.round.verdict, shown.round.score
    words = f"Critic: {VERDICTS[verdict].lower() if verdict else 'no verdict'}"
    verdicts: list[tuple[str | None, str]] = [(verdict, words if score is None else f"{words}, {score:.2f}")]
    if shown.people:
        who = "Model-labelled" if shown.model_labelled else "Reviewers"
        verdicts.append((shown.people, f"{who}: {VERDICTS[shown.people].lower()}"))
    return ExampleSide(name, verdicts, pieces)


def _summarise_critique(round_: Round) -> str | None:
    """Return the problems in the round's worst findings, or else its critique."""
    if round_.assessment is None:
        return None
    found = [each for each in round_.assessment.findings if each.problem and not each.unverified]
    worst = sorted(found, key=lambda each: (not each.blocking, -(each.severity or 0)))[:_MAX_FINDINGS]
    return " ".join(dict.fromkeys(each.problem or "" for each in worst)) or round_.assessment.critique
