"""Makes a run of a transcript: a conversation whose last reply is judged, or revisions of one text."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

from rapidfuzz.distance import Indel

from redraft.exchange.importing.chats_and_traces.messages import Kind, Turn
from redraft.exchange.importing.mapping import ChatReading
from redraft.exchange.rows import Data, RowError
from redraft.records import content_id
from redraft.records.wording import format_count

MAX_REPLIES = 200
"""The most replies that are judged one by one. Each repeats all that came before it."""
_ASKS_TO_REVISE = re.compile(
    r"\b(revise|re-?write|reword|rephrase|redraft|shorten|tighten|condense|proofread"
    r"|too (long|short|formal|informal|casual|vague|wordy|generic)"
    r"|(make|keep) (it|this|that) (\w+ )?(\w{3,}er|more|less|short|brief|sound)"
    r"|(more|less) (concise|formal|casual|wordy))\b|^\W*(shorter|longer|feedback:|critique:)",
    re.IGNORECASE,
)
_FINDS_FAULT = re.compile(
    r"\b(wrong|incorrect|inaccurate|missing|unsupported|typo|mistake|should (be|say|mention)|try again"
    r"|fix|change|add|remove|drop|cut|replace|mention|improve|instead|source says)\b",
    re.IGNORECASE,
)
_COMPARED_WORDS = 2000
_SAME_TEXT, _RELATED_TEXT, _FEWEST_WORDS = 0.6, 0.4, 6


def similarity(one: str, other: str) -> float:
    """Return the share of their words that two texts have in the same order."""
    words = (re.findall(r"\w+", each[: _COMPARED_WORDS * 8].casefold()) for each in (one, other))
    return Indel.normalized_similarity(*words)


def find_replies(turns: Sequence[Turn]) -> list[int]:
    """Return the positions of the assistant's replies. What it says on its way to a tool is none."""
    return [
        at
        for at, turn in enumerate(turns)
        if turn.kind == "assistant" and (at + 1 == len(turns) or turns[at + 1].kind != "call")
    ]


def describe_opening(turns: Sequence[Turn]) -> Data:
    """Return the task, sources and context that the turns give to the reply after them."""
    sources = list_sources(turns)
    said = [each for each in turns if each.kind not in ("document", "media")]
    asked = [each.text for each in said if each.kind in ("system", "user", "critic")]
    if find_replies(said):
        asked = [each.text for each in said if each.kind in ("user", "critic")][-1:]
    is_whole = len(asked) == len(said)
    return {
        "task": "\n\n".join(asked) or None,
        "sources": sources,
        "context": [] if is_whole else as_context(said),
    }


def as_context(turns: Iterable[Turn]) -> list[Data]:
    roles = {"critic": "user", "call": "assistant", "result": "tool"}
    return [
        {"role": roles.get(each.kind, each.kind), "content": each.text, "name": each.name}
        | {"arguments": each.arguments, "failed": each.failed}
        for each in turns
        if each.kind not in ("document", "media")
    ]


def list_sources(turns: Iterable[Turn]) -> list[Any]:
    given = (each for each in turns if each.kind in ("result", "document") and each.text.strip())
    return join_sources({"id": each.name, "text": each.text} if each.name else each.text for each in given)


def join_sources(*lists: Iterable[Any]) -> list[Any]:
    """Return the sources of the lists, each text once."""
    by_text: dict[str, Any] = {}
    for source in (each for listed in lists for each in listed):
        by_text.setdefault(_source_text(source), source)
    return list(by_text.values())


def add_sources(given: list[Any], more: Iterable[Any]) -> list[Any]:
    """Return the given sources as they stand, since citations count them, and then any new ones."""
    known = set(map(_source_text, given))
    return [*given, *(each for each in join_sources(more) if _source_text(each) not in known)]


def _source_text(source: Any) -> str:
    return str(source.get("text") if isinstance(source, dict) else source)


class TranscriptReader:
    """A reader for one file's transcripts, which counts how it took them."""

    def __init__(self, chosen: ChatReading | None) -> None:
        self._chosen = chosen
        self.counts: Counter[str] = Counter()

    def read(self, turns: Sequence[Turn]) -> Data:
        """Return the task, sources, context and rounds of a transcript."""
        self.counts["media"] += sum(each.kind == "media" for each in turns)
        turns = self._with_last_calls_as_reply([each for each in turns if each.kind != "media"])
        if not (replies := find_replies(turns)):
            return describe_opening(turns) | {"rounds": []}
        if len(replies) > 1 or replies[0] < len(turns) - 1:
            revises = self._chosen == "revisions" if self._chosen else _revises_one_text(turns, replies)
            self.counts["revisions" if revises else "conversation"] += 1
            if revises:
                return describe_opening(turns[: replies[0]]) | {"rounds": _list_rounds(turns, replies)}
        last: Data = {"draft": turns[replies[-1]].text}
        if later := turns[replies[-1] + 1 :]:
            last["meta"] = {"later_turns": [{"role": each.kind, "content": each.text} for each in later]}
        return describe_opening(turns[: replies[-1]]) | {"rounds": [last]}

    def _with_last_calls_as_reply(self, turns: list[Turn]) -> list[Turn]:
        """Return the turns, with the tool calls that end them written out as the reply to be judged."""
        lines: list[str] = []
        while turns and (turns[-1].kind == "call" or (lines and turns[-1].kind == "assistant")):
            last = turns.pop()
            lines.append(last.text if last.kind == "assistant" else write_call(last.name, last.arguments))
        self.counts["calls"] += bool(lines)
        return [*turns, Turn("assistant", "\n".join(reversed(lines)))] if lines else turns

    @property
    def notes(self) -> list[str]:
        judged = "each reply" if self._chosen == "each-reply" else "the last reply"
        sentences = {
            "conversation": ("transcript", f"Read {{}} as conversation, with {judged} judged."),
            "revisions": ("transcript", "Read {} as revisions of one text."),
            "calls": ("transcript", "The last reply is a tool call in {}, so that call is what is judged."),
            "media": ("attachment", "Left out {}, such as pictures, that the judged model may have seen."),
        }
        notes = [
            sentence.format(format_count(self.counts[name], noun))
            for name, (noun, sentence) in sentences.items()
            if self.counts[name]
        ]
        if self.is_open and not self._chosen:
            notes.append("That can be overruled. Give --chat conversation, each-reply or revisions.")
        return notes

    @property
    def is_open(self) -> bool:
        """Whether any transcript could have been read another way."""
        return bool(self.counts["conversation"] or self.counts["revisions"])


def write_call(name: str | None, arguments: Any) -> str:
    written = arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)
    return f"{name or 'tool'}({written})"


def _revises_one_text(turns: Sequence[Turn], replies: Sequence[int]) -> bool:
    if any(each.kind == "critic" for each in turns[replies[0] :]):
        return True
    if len(replies) == 1:
        return bool(_ASKS_TO_REVISE.search(" ".join(each.text[:2000] for each in turns[replies[0] + 1 :])))
    return all(_is_revision(turns[old], turns[old + 1 : new], turns[new]) for old, new in pairwise(replies))


def _is_revision(old: Turn, between: Sequence[Turn], new: Turn) -> bool:
    said = " ".join(each.text[:2000] for each in between if each.kind == "user")
    if _ASKS_TO_REVISE.search(said):
        return True
    # Whoever judges a reply after a tool's use must see that use, and rounds would not show it.
    if any(each.kind in ("call", "result") for each in between):
        return False
    # Single words cannot be compared, and rounds at least leave none of them out.
    if "?" not in said and max(len(each.text.split()) for each in (old, new)) == 1:
        return True
    alike = similarity(old.text, new.text)
    if _FINDS_FAULT.search(said):
        return alike >= _RELATED_TEXT
    return alike >= _SAME_TEXT and "?" not in said and len(old.text.split()) >= _FEWEST_WORDS


def _list_rounds(turns: Sequence[Turn], replies: Sequence[int]) -> list[Data]:
    rounds = []
    for at, end in pairwise((*replies, len(turns))):
        round_: Data = {"draft": turns[at].text}
        after = turns[at + 1 : end]
        if critique := "\n\n".join(each.text for each in after if each.kind in ("user", "critic", "system")):
            round_["critique"] = critique
        if results := [each.text for each in after if each.kind in ("result", "document") and each.text]:
            round_["meta"] = {"tool_results": results}
        rounds.append(round_)
    return rounds


def split_replies(run: Data) -> Iterator[Data]:
    """Yield a run for each reply of a conversation, in one group. Only the last has the row's verdict."""
    context = run.get("context") or []
    turns = list(map(_as_turn, context))
    if not (replies := find_replies(turns)):
        yield run
        return
    if len(replies) >= MAX_REPLIES:
        raise RowError(f"has over {MAX_REPLIES} replies, too many to judge one by one. Split it")
    name = run.get("id") or content_id(context, [each.get("draft") for each in run["rounds"][:1]])
    shared: Data = {key: run[key] for key in ("batch", "time", "meta") if key in run}
    shared["group"] = run.get("group") or name
    for number, at in enumerate(replies, 1):
        opening, later = describe_opening(turns[:at]), {each.text for each in turns if each.kind == "result"}
        given = [each for each in run.get("sources") or () if _source_text(each) not in later]
        opening["sources"] = add_sources(given, opening["sources"])
        yield opening | shared | {"id": f"{name}#{number}", "rounds": [{"draft": turns[at].text}]}
    yield run | shared | {"id": f"{name}#{len(replies) + 1}"}


def _as_turn(message: Data) -> Turn:
    role, arguments = message["role"], message.get("arguments")
    kind: Kind = "result" if role == "tool" else role if arguments is None else "call"
    return Turn(
        kind, message.get("content") or "", message.get("name"), arguments, None, bool(message.get("failed"))
    )
