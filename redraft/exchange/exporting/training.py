"""Turns what people chose in one run into rows to train a model on, or to test a critic with."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from redraft.exchange.importing.columns.column_layout import decode_cell
from redraft.exchange.run_format import Data, RunEntry, format_run
from redraft.models.prompting import task_sections
from redraft.records import UNRECORDED, Decision, HumanVerdict, Round, Run, Stop, Task, content_id
from redraft.records.task import Message

_MAX_ID = 500
_REPLIES = ("chosen", "rejected", "completion")


class DraftVerdict(NamedTuple):
    """People's verdict on one draft, and who adjudicated it, if anyone did."""

    verdict: HumanVerdict | None
    """The verdict, or None for a tie."""
    adjudicator: str | None = None


class HumanChoices(NamedTuple):
    """What people decided about one run.

    It leaves out the gate, automatic releases and a model's labels.
    """

    batch: str
    run: Run
    verdicts: Mapping[int, DraftVerdict]
    """The verdicts, by round number."""
    comparisons: Sequence[Decision] = ()
    approval: Decision | None = None
    """The approval of the final text, if any. Its `original` is always set."""


def prompt_of(task: Task) -> str:
    """Return the task as a prompt, with the constraints and sources that a choice is learnt from."""
    sections = ((name, text) for name, text in task_sections(task) if text)
    return "\n\n".join(text if name == "task" else f"{name.capitalize()}:\n{text}" for name, text in sections)


def as_conversational(row: Data, task: Task) -> Data:
    """Return a pair or a label in TRL's conversational form, where each text is a list of messages."""
    replies = {key: [{"role": "assistant", "content": row[key]}] for key in _REPLIES if key in row}
    return row | replies | {"prompt": _messages_of(task)}


def _messages_of(task: Task) -> list[Data]:
    """Return the conversation, as chat templates take it. What it does not hold comes first."""
    said = {each.content for each in task.context}
    is_told = (
        task.prompt in said
        or "\n\n".join(each.content for each in task.context if each.role in ("system", "user"))
        == task.prompt
    )
    rest = task.model_copy(
        update={
            "context": (),
            "prompt": None if task.context and is_told else task.prompt,
            "sources": [each for each in task.sources if not any(each.text in text for text in said)],
        }
    )
    has_user = any(each.role == "user" for each in task.context)
    messages = (
        [{"role": "system" if has_user else "user", "content": text}] if (text := prompt_of(rest)) else []
    )
    return [*messages, *(message for each in task.context for message in _write_message(each))]


def _write_message(message: Message) -> Iterator[Data]:
    if message.arguments is not None:
        function = {"name": message.name, "arguments": decode_cell(message.arguments)}
        said = "" if message.role == "tool" else message.content
        yield {
            "role": "assistant",
            "content": said,
            "tool_calls": [{"type": "function", "function": function}],
        }
    if message.role == "tool":
        yield {"role": "tool", "name": message.name, "content": message.content}
    elif message.arguments is None:
        yield {"role": message.role, "content": message.content}


def pair_rows(choices: HumanChoices) -> Iterator[Data]:
    """Yield the run's preference pairs.

    Two texts make one pair at most: the most direct choice between them decides it.
    """
    prompt, paired = prompt_of(choices.run.task), set()
    for basis, chosen, rejected in _preferences(choices):
        if chosen.strip() != rejected.strip() and (texts := frozenset((chosen, rejected))) not in paired:
            paired.add(texts)
            yield {"prompt": prompt, "chosen": chosen, "rejected": rejected} | _origin(choices, basis)


def _preferences(choices: HumanChoices) -> Iterator[tuple[str, str, str]]:
    """Yield each preference as its basis, the chosen text and the rejected one, most direct first."""
    drafts: dict[int | None, str] = {each.number: each.draft for each in choices.run.rounds}
    wins = Counter(
        (each.version, each.original if each.version == each.round else each.round)
        for each in choices.comparisons
        if each.version in (each.round, each.original) and each.original in drafts
    )
    for (winner, loser), votes in wins.items():
        if votes > wins[loser, winner]:
            yield "comparison", drafts[winner], drafts[loser]
    if (approval := choices.approval) and approval.original in drafts:
        yield "approval", approval.text or "", drafts[approval.original]
    judged = _verdicts_by_text(choices)
    passed, failed = ([text for text in judged if judged[text] == side] for side in ("pass", "fail"))
    for chosen, rejected in product(passed, failed):
        yield "verdict", chosen, rejected


def label_rows(choices: HumanChoices) -> Iterator[Data]:
    prompt, judged = prompt_of(choices.run.task), _verdicts_by_text(choices)
    labels = [(text, verdict == "pass", "verdict") for text, verdict in judged.items() if verdict]
    # A waiver admits a defect, so that text is no example to follow.
    if (
        (approval := choices.approval)
        and approval.text
        and not approval.waiver
        and approval.text not in judged
    ):
        labels.append((approval.text, True, "approval"))
    for text, label, basis in labels:
        yield {"prompt": prompt, "completion": text, "label": label} | _origin(choices, basis)


def _verdicts_by_text(choices: HumanChoices) -> dict[str, HumanVerdict | None]:
    """Return people's verdict on each distinct text.

    A text is judged again once sources are added. The prompt has them all, so the later verdict counts.
    """
    rounds = (each for each in choices.run.rounds if each.number in choices.verdicts)
    return {each.draft: choices.verdicts[each.number].verdict for each in rounds}


def _origin(choices: HumanChoices, basis: str) -> Data:
    run = choices.run
    return {"basis": basis, "batch": choices.batch, "run": run.id, "group": run.group or run.id}


def case_rows(choices: HumanChoices, majority: bool) -> Iterator[Data]:
    """Yield a run of one round for each adjudicated draft, without the critic's assessment.

    With `majority`, drafts that have only the majority's verdict are included too.
    """
    run = choices.run
    for round_ in run.rounds:
        verdict, adjudicator = choices.verdicts.get(round_.number, DraftVerdict(None))
        if verdict is None or not (adjudicator or majority):
            continue
        origin = {"batch": choices.batch, "run": run.id, "round": round_.number}
        case = Run(
            id=_case_id(choices.batch, run.id, round_.number),
            task=run.task,
            title=run.title,
            group=run.group or run.id,
            rounds=(Round(number=0, draft=round_.draft),),
            stop=Stop(reason=UNRECORDED),
            meta=origin | {"basis": "adjudication" if adjudicator else "majority"},
        )
        row = format_run(RunEntry(case), set())
        row["rounds"][0]["labels"] = [{"reviewer": adjudicator or "majority", "verdict": verdict}]
        yield row


def _case_id(batch: str, run: str, round_: int) -> str:
    """Return an id that is unique across batches, since the test set is run as one batch."""
    readable = f"{batch}/{run}/{round_}"
    return readable if len(readable) <= _MAX_ID and "/" not in batch else content_id(batch, run, round_)
