"""A before-and-after example, ready for the template."""

from typing import NamedTuple

from redraft.analysis.report.examples import LENGTH, Kind, Piece, Shown, opening, side_by_side
from redraft.analysis.report.html_data import Example
from redraft.records import Round
from redraft.records.wording import VERDICTS, stop_label

_KINDS: dict[Kind, str] = {
    "typical": "A typical success",
    "best": "The largest gain",
    "missed": "A failure that the critic passed",
    "failure": "A failure",
    "other": "An example",
}
_FINDINGS = 2
_NOTE = 320


class Side(NamedTuple):
    name: str
    verdicts: list[tuple[str | None, str]]
    """Each verdict, and its words."""
    pieces: list[Piece]


class Card(NamedTuple):
    kind: str
    failed: bool
    title: str
    source: str
    sides: list[Side]
    notes: list[tuple[str, str]]


def card(example: Example) -> Card:
    choice, run = example
    rounds = {each.number: each for each in run.rounds}
    first = rounds[choice.before.round.number]
    notes = [
        ("Task", run.task.prompt),
        ("The critic, before" if choice.after else "The critic", _said(first)),
    ]
    if choice.after:
        last = rounds[choice.after.round.number]
        old, new = side_by_side(first.draft, last.draft)
        name = "After" if last.kept else "Revision, rejected by the gate"
        sides = [_side("Before", choice.before, old), _side(name, choice.after, new)]
        notes.append(
            ("The critic, after", _said(last) if last.kept and choice.final.verdict != "pass" else None)
        )
        notes.append(("The gate", None if last.kept else last.gate))
    else:
        sides = [_side("The only draft, never revised", choice.before, [Piece(opening(first.draft, LENGTH))])]
    source = [choice.run.batch, f"Stopped: {stop_label(choice.run.stop_reason)}"]
    return Card(
        kind=_KINDS[choice.kind],
        failed=choice.final.verdict == "fail",
        title=opening(run.title or run.id, 120),
        source=" · ".join(source + ["Scripted model replies"] * choice.run.scripted),
        sides=sides,
        notes=[(name, opening(" ".join(text.split()), _NOTE)) for name, text in notes if text],
    )


def _side(name: str, shown: Shown, pieces: list[Piece]) -> Side:
    verdict, score = shown.round.verdict, shown.round.score
    words = f"Critic: {VERDICTS[verdict].lower() if verdict else 'no verdict'}"
    verdicts: list[tuple[str | None, str]] = [(verdict, words if score is None else f"{words}, {score:.2f}")]
    if shown.people:
        who = "Model-labelled" if shown.model_labelled else "Reviewers"
        verdicts.append((shown.people, f"{who}: {VERDICTS[shown.people].lower()}"))
    return Side(name, verdicts, pieces)


def _said(round_: Round) -> str | None:
    if round_.assessment is None:
        return None
    found = [each for each in round_.assessment.findings if each.problem and not each.unverified]
    worst = sorted(found, key=lambda each: (not each.blocking, -(each.severity or 0)))[:_FINDINGS]
    return " ".join(dict.fromkeys(each.problem or "" for each in worst)) or round_.assessment.critique
