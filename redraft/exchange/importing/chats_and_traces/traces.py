"""Makes a run of a trace's spans: one answer, or the rounds of a loop that writes, critiques and revises."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from redraft.exchange.importing.chats_and_traces.conversations import (
    add_sources,
    as_context,
    describe_opening,
    find_replies,
    list_sources,
    similarity,
)
from redraft.exchange.importing.chats_and_traces.messages import (
    Turn,
    first_of,
    is_messages,
    read_turns,
    text_of,
)
from redraft.exchange.importing.chats_and_traces.spans import (
    WHOLE,
    Span,
    add_critique,
    by_field,
    decode_payload,
    list_evidence,
)
from redraft.exchange.importing.columns.times import format_time, order_of
from redraft.exchange.importing.mapping import slug
from redraft.exchange.importing.reader_state import Reading
from redraft.exchange.rows import Data

Role = Literal["draft", "revision", "critique"]

_CRITIC = re.compile(r"(^|_)(critic|critiq|judg|eval|review|feedback|grade|grading|reflect)")
_REVISER = re.compile(r"(^|_)(revis|refin|rewrit|redraft|improv|polish|apply|fix)")
_WRITER = re.compile(r"(^|_)(write|draft)")
_OF_THE_QUESTION = re.compile(r"query|question|prompt|search|template")
_MOST_DEPTH = 200
_REVISED = 0.4


@dataclass
class _Round:
    span: Span
    text: str
    critics: list[Span] = field(default_factory=list)


class Trace:
    """A trace's spans, in order of time, and the run that they make."""

    def __init__(self, parts: Iterable[Span], reading: Reading) -> None:
        self._reading = reading
        self._by_id: dict[str, Span] = {}
        for part in parts:
            self._by_id.setdefault(part.id, Span(part.id)).add(part)
        known = (each for each in self._by_id.values() if each.kind)
        self.spans = sorted(known, key=lambda each: (order_of(each.start) or 0, len(self._above(each))))
        self._calls = self._find_calls()
        shared = [{each.id for each in self._above(call)} for call in self._calls]
        self._around_all = set.intersection(*shared) if shared else set()

    def _above(self, span: Span) -> list[Span]:
        """Return the span's parent, and then each span above that."""
        above: dict[str, Span] = {}
        while span.parent in self._by_id and span.parent not in above and len(above) < _MOST_DEPTH:
            span = self._by_id[span.parent]
            above[span.id] = span
        return list(above.values())

    def _find_calls(self) -> list[Span]:
        """Return the model calls, but for those that only wrap others, and those that a tool made."""
        calls = [each for each in self.spans if each.kind in ("model", "evaluator")]
        calls = [each for each in calls if all(above.kind != "tool" for above in self._above(each))]
        wrappers = {above.id for each in calls if each.output or each.error for above in self._above(each)}
        return [each for each in calls if each.id not in wrappers and (each.output or each.error)]

    def _role(self, span: Span) -> Role | None:
        """Return what a call does, by its name or its step's. Integrations name every call alike."""
        steps = [span, *(each for each in self._above(span) if each.id not in self._around_all)]
        chosen, names = self._reading.mapping.columns, [each.name or "unnamed" for each in steps]
        self._reading.see(names if span.kind in ("model", "evaluator") else ())
        role: Role
        for role in ("critique", "revision", "draft"):
            if any(name in chosen.get(role, ()) for name in names):
                return role
        role = next(filter(None, map(_role_by_name, steps)), "draft")
        return None if role in chosen or (role == "revision" and "draft" in chosen) else role

    def _list_rounds(self) -> list[_Round]:
        roles = {each.id: self._role(each) for each in self._calls}
        if "critique" not in roles.values() and not self._reading.mapping.columns.keys() & {
            "draft",
            "critique",
        }:
            roles |= dict.fromkeys(
                _find_unnamed_critics([each for each in self._calls if each.reply]), "critique"
            )
        rounds: list[_Round] = []
        for call in self._calls:
            role = roles[call.id]
            if role == "critique" and rounds:
                rounds[-1].critics.append(call)
            elif role in ("draft", "revision") and call.reply:
                is_next = role == "revision" or "draft" in self._reading.mapping.columns
                if rounds and not (is_next or rounds[-1].critics):
                    rounds.pop()  # It was a step on the way, such as a plan.
                rounds.append(_Round(call, call.reply))
        return rounds

    @cached_property
    def _outermost(self) -> Span | None:
        """The span around all of the work that says what the application was asked, or what it answered."""
        around = (
            each
            for each in self.spans
            if (each.input or each.output)
            and (each.id in self._around_all if self._calls else each.kind in ("step", "model"))
            and all(above.kind not in ("tool", "retriever") for above in self._above(each))
        )
        whole = self._by_id.get(WHOLE)
        return whole if whole and (whole.input or whole.output) else next(around, None)

    def _find_answer(self, rounds: list[_Round]) -> list[_Round]:
        """Return the one answer of a trace that has no loop: the application's own output, if it is known."""
        outer = self._outermost
        if outer and outer.reply and "draft" not in self._reading.mapping.columns:
            alike = [each for each in self._calls if each.reply and outer.reply.strip() in each.reply]
            return [_Round(alike[-1] if alike else rounds[0].span if rounds else outer, outer.reply)]
        if self._calls:
            return [] if self._broke_off else rounds
        text = outer and not is_messages(output := decode_payload(outer.output)) and text_of(output)
        return [_Round(outer, text)] if outer and text else []

    @property
    def _broke_off(self) -> bool:
        """Whether its last call failed, or asked for a tool, so that what came before was no answer."""
        writing = [each for each in self._calls if self._role(each) in ("draft", "revision")]
        return bool(writing) and not writing[-1].reply

    def build_run(self) -> Data | None:
        """Return the trace in the run format, with each round's `NamedScore`s, or None if it has no reply."""
        rounds = self._list_rounds()
        is_loop = len(rounds) > 1 or any(each.critics for each in rounds)
        if not (rounds := rounds if is_loop else self._find_answer(rounds)):
            return None
        written = [self._write_round(each) for each in rounds]
        place = {span.id: at for at, each in enumerate(rounds) for span in (each.span, *each.critics)}
        for at, each in enumerate(rounds):
            steps = (step for span in (each.span, *each.critics) for step in self._above(span))
            place |= {step.id: at for step in steps if step.id not in self._around_all}
        for span in self._by_id.values():
            written[place.get(span.id, -1)]["scores"] += span.scores.values()
        meta: Data = {}
        for span in (*reversed(self.spans), rounds[0].span, self._by_id.get(WHOLE, rounds[0].span)):
            meta |= {key: value for key, value in span.meta.items() if value not in (None, "", [])}
        starts = (format_time(each.start) for each in self.spans)
        run = {"rounds": written, "meta": meta, "time": next(filter(None, starts), None)}
        if is_loop and self._calls[-1].error:
            run |= {"stop_reason": "model_error", "stop_detail": self._calls[-1].error}
        return run | self._describe_task(rounds)

    def _write_round(self, round_: _Round) -> Data:
        written: Data = {
            "draft": round_.text,
            "meta": {"observation_id": round_.span.id} if round_.span.id else {},
        }
        written["scores"] = []
        self._reading.use("draft", round_.span.name or "unnamed")
        for critic in round_.critics:
            self._reading.use("critique", critic.name or "unnamed")
            add_critique(written, critic)
        return written

    def _describe_task(self, rounds: Sequence[_Round]) -> Data:
        call, outer = rounds[0].span, self._outermost
        asked = decode_payload(outer.input) if outer else None
        asked = first_of(asked, "kwargs") or first_of(asked, "args") or asked
        turns = call.asked if call.kind == "model" and call.asked else read_turns(asked, "input")
        critics = {each.id for round_ in rounds for each in round_.critics}
        used = [
            turn
            for span in self.spans
            if not self._serves_a_critic(span, critics)
            for turn in list_evidence(span)
        ]
        if all(each.kind != "call" for each in turns):
            turns = [*turns, *(each for each in used if each.kind != "document")]
        opening, named = describe_opening(turns), by_field(asked)
        question = named.get("task", asked)
        if isinstance(question, dict) and len(question) == 1:
            (question,) = question.values()
        if not opening["task"] or (
            isinstance(question, str) and question.strip() and not find_replies(turns)
        ):
            task = (
                describe_opening(read_turns(question))["task"] if is_messages(question) else text_of(question)
            )
            if task and opening["task"] not in (None, task):
                opening["context"] = as_context(turns)
            elif task and opening["task"] is None and turns:
                opening["context"] = as_context([Turn("user", task), *turns])
            opening["task"] = task or None
        if opening["context"] and not isinstance(question, str):
            # The conversation shows a system prompt, which may be long. The question is the task.
            opening["task"] = next(
                (each.text for each in reversed(turns) if each.kind == "user"), opening["task"]
            )
        given = named.get("source")
        if not given and outer and all(each.kind != "document" for each in used):
            given = by_field(decode_payload(outer.output)).get("source")
        listed = [text_of(each) for each in (given if isinstance(given, list) else [given] if given else [])]
        return opening | {"sources": add_sources(listed, [*opening["sources"], *list_sources(used)])}

    def _serves_a_critic(self, span: Span, critics: set[str]) -> bool:
        """Return whether a tool was the critic's, whose work a blind reviewer must not see."""
        if span.kind not in ("tool", "retriever") or not critics:
            return False
        steps = (each for each in self._above(span) if each.id not in self._around_all)
        return any(each.id in critics or _role_by_name(each) == "critique" for each in steps)


def _role_by_name(span: Span) -> Role | None:
    name = slug((span.name or "")[:200])
    if span.kind == "evaluator":
        return "critique"
    if _REVISER.search(name) and not _OF_THE_QUESTION.search(name):
        return "revision"
    if _CRITIC.search(name) and not name.startswith("write"):
        return "critique"
    return "draft" if _WRITER.search(name) else None


def _find_unnamed_critics(calls: Sequence[Span]) -> list[str]:
    """Return the ids of the calls that were shown a draft, and whose words led to a text much like it."""

    def was_shown(call: Span, earlier: Span) -> bool:
        return any(each.kind != "assistant" and earlier.reply.strip() in each.text for each in call.asked)

    def is_critic(draft: Span, critic: Span, revision: Span) -> bool:
        least = max(_REVISED, similarity(draft.reply, critic.reply))
        is_chain = was_shown(critic, draft) and was_shown(revision, critic)
        return is_chain and similarity(draft.reply, revision.reply) >= least

    critics: list[Span] = []
    for draft, critic, revision in zip(calls, calls[1:], calls[2:], strict=False):
        if not (critics and critics[-1] is draft) and is_critic(draft, critic, revision):
            critics.append(critic)
    # No revision follows the last critique, which is known by its being asked as the others were.
    may_be_last = critics and calls[-3] is critics[-1] and was_shown(calls[-1], calls[-2])
    if may_be_last and calls[-1].asked[0].text[:12] == critics[-1].asked[0].text[:12]:
        critics.append(calls[-1])
    return [each.id for each in critics]
