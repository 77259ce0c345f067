"""Reads Inspect's logs, as `.json` or `.eval`."""

from collections.abc import Iterator, Set
from typing import Any

from redraft.exchange.importing.chats_and_traces.messages import Turn, first_of, read_turns
from redraft.exchange.importing.columns.named_scores import NamedScore, as_value
from redraft.exchange.importing.columns.times import format_time
from redraft.exchange.importing.other_tools.base import Format, as_object, as_text, present, with_scores
from redraft.exchange.rows import Data

_GRADES = {"C": (1.0, "pass"), "I": (0.0, "fail"), "P": (0.5, "unknown"), "N": (0.0, "fail")}
"""Correct, incorrect, partly correct and no answer, with the numbers that Inspect gives them."""


class Inspect(Format):
    title = "an Inspect log, with a run for each sample in each epoch"
    lists = ("samples",)
    members = "samples/*.json"

    @staticmethod
    def recognises(keys: Set[str]) -> bool:
        return {"id", "epoch", "input", "target"} <= keys

    def convert(self, data: Data) -> Data | None:
        name = str(data["id"]) if data["epoch"] == 1 else f"{data['id']}, epoch {data['epoch']}"
        turns = (
            read_turns(data.get("messages"))
            or read_turns(data["input"])
            or [Turn("user", str(data["input"]))]
        )
        output = as_object(data.get("output"))
        if (reply := read_turns(output)) and not any(
            each[:2] == reply[-1][:2] for each in turns[-len(reply) - 2 :]
        ):
            turns += reply
        attached = as_object(data.get("attachments"))
        run = self.reading.transcripts.read([_with_attachment(each, attached) for each in turns])
        error = as_text(first_of(data.get("error"), "message") or data.get("error"))
        if not run["rounds"]:
            self.reading.leave_out("sample", "with no reply", name)
            return None
        if error:
            run["rounds"][-1] |= {"verdict": "unknown", "reason": f"The sample ended in an error: {error}"}
        else:
            run["rounds"][-1] = with_scores(run["rounds"][-1], _read_scores(as_object(data.get("scores"))))
        meta = {"target": data["target"], "epoch": data["epoch"], "model": output.get("model")}
        return run | {
            "id": name,
            "group": str(data["id"]),
            "time": format_time(data.get("started_at")),
            "meta": present(meta | {"metadata": data.get("metadata")}),
        }


def _with_attachment(turn: Turn, attached: Data) -> Turn:
    is_reference = turn.text.startswith("attachment://")
    return (
        turn._replace(text=str(attached.get(turn.text.partition("://")[2], turn.text)))
        if is_reference
        else turn
    )


def _read_scores(scores: Data) -> Iterator[NamedScore]:
    for scorer, score in scores.items():
        value, note = first_of(score, "value"), as_text(first_of(score, "explanation"))
        if isinstance(value, dict):
            prefix = f"{scorer} " * (len(scores) > 1)
            yield from (_read_score(prefix + name, each, note) for name, each in value.items())
        else:
            yield _read_score(scorer, value, note)


def _read_score(name: str, value: Any, note: str | None) -> NamedScore:
    if isinstance(value, str) and value in _GRADES:
        return NamedScore(name, _GRADES[value][0], note, _GRADES[value][1], (0.0, 1.0))
    return NamedScore(name, None if value != value else as_value(value), note)  # NaN means unscored.
