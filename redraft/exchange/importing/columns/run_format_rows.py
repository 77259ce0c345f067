"""Normalises rows in the run format that use other letter case, verdict words or score scales."""

from contextlib import suppress
from typing import Any

from pydantic import TypeAdapter, ValidationError

from redraft.exchange.importing.chats_and_traces.conversations import add_sources, as_context, list_sources
from redraft.exchange.importing.chats_and_traces.messages import is_messages, read_turns
from redraft.exchange.importing.columns.named_scores import NAMED, read_scores
from redraft.exchange.importing.columns.value_parsing import ValueParser
from redraft.exchange.importing.mapping import slug
from redraft.exchange.rows import Data
from redraft.records import Assessment, Decision, Finding, Round, Run, Task
from redraft.records.task import Message

_NAMES = {
    *(name for kind in (Run, Round, Task, Assessment, Finding, Decision) for name in kind.model_fields),
    *("task", "source", "batch", "labels", "history", "stop_reason", "stop_detail"),
}
_CONTEXT = TypeAdapter(list[Message])
_EXACT = ("pass", "fail", "unknown", None)


def normalise_keys(data: Any) -> Any:
    """Return the data with keys such as `Draft` and `stopReason` spelled as the format spells them."""
    if not isinstance(data, dict) or _NAMES.issuperset(data) or "".join(data).islower():
        return data
    renamed: Data = {}
    for key, value in data.items():
        name = slug(key)
        renamed[name if name in _NAMES and name not in data and name not in renamed else key] = value
    return renamed


def normalise_run(run: Data, meanings: ValueParser) -> Data:
    """Return the run with its rounds' keys, verdicts and scores normalised.

    Every row of a large import comes through here, so what is already exact is not copied.
    """
    if not isinstance(run["rounds"], list):
        return run
    rounds = [_normalise_round(each, index, meanings) for index, each in enumerate(run["rounds"])]
    return (normalise_context(run) if "context" in run else run) | {"rounds": rounds}


def normalise_context(run: Data) -> Data:
    """Return the run with its context as the format has it, though it came as a provider's messages."""
    if not (isinstance(context := run["context"], list) and is_messages(context)):
        return run
    with suppress(ValidationError):
        _CONTEXT.validate_python(context)
        return run
    turns = read_turns(context, "context")
    name = "source" if "source" in run and "sources" not in run else "sources"
    given = run.get(name) or []
    listed = given if isinstance(given, list) else [given]
    return run | {"context": as_context(turns), name: add_sources(listed, list_sources(turns))}


def _normalise_round(round_: Any, index: int, meanings: ValueParser) -> Any:
    round_ = normalise_keys(round_)
    if not isinstance(round_, dict):
        return round_
    if isinstance(scores := round_.get("scores"), dict):
        meta = round_["meta"] if isinstance(round_.get("meta"), dict) else {}
        round_ = round_ | {"scores": None, NAMED: read_scores(scores), "meta": meta | {"scores": scores}}
    verdict, score = round_.get("verdict"), round_.get("score")
    if verdict not in _EXACT:
        round_ = round_ | {"verdict": meanings.verdict(verdict, f"rounds[{index}].verdict")}
    if type(score) is float and 0 < score < 1 and not meanings.scale:
        meanings.fractions += 1
    elif score is not None:
        round_ = round_ | {"score": meanings.score(score, f"rounds[{index}].score")}
    return normalise_details(round_, f"rounds[{index}].", meanings)


def normalise_details(round_: Data, path: str, meanings: ValueParser) -> Data:
    """Return the round with its findings and labels normalised."""
    if isinstance(findings := round_.get("findings"), list):
        round_ = round_ | {"findings": list(map(normalise_keys, findings))}
    if isinstance(labels := round_.get("labels"), list):
        labels = list(map(normalise_keys, labels))
        for index, label in enumerate(labels):
            if isinstance(label, dict) and label.get("verdict") not in _EXACT:
                verdict = meanings.verdict(label["verdict"], f"{path}labels[{index}].verdict")
                labels[index] = label | {"verdict": verdict}
        round_ = round_ | {"labels": labels}
    return round_
