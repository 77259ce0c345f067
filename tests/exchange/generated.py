"""Seeded runs and decisions, made from the records' own fields, so that a new field is tried at once."""

import random
import types
from collections import defaultdict
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import ValidationError
from pydantic.fields import FieldInfo

from redraft.exchange.run_format import RunEntry
from redraft.layout.markdown import lay_out_markdown
from redraft.records import Constraints, Decision, Plan, Record, Round, Run, Source, Strategy
from redraft.records.layout import Block, Cell, Layout
from redraft.records.upload import Upload

AWKWARD = [
    *("007", "NA", "null", "true", "1e5", "0,85", "PASS", "7/10", "=1+1", "../a/b?c#d%20", "<b>*x*</b>"),
    *(" padded ", "two\r\nlines\n", "tab\t", 'a "quote", a \\', "\u2028\x85\u2029", "\x00\x1b", "\ufeffmark"),
    *("👩‍👩‍👧 e\u0301", "مرحبا \u202e", "日本語", "Ã©"),
]
FLOATS = [0.0, 1.0, 0.1 + 0.2, 1e-9, 0.5]
META_KEYS = ["id", "draft", "rounds", "verdict", "meta", "messages", "Stop", "", "a.b", "é"]
ANSWERS = {
    "note": ["note"],
    "edit": ["edit"],
    "comment": ["comment", "resolve", "reopen"],
    "verdict": ["accept", "reject", "override", "label", "cant_judge"],
    "adjudication": ["label", "cant_judge"],
    "preference": ["prefer", "no_preference"],
    "finding": ["real", "false_alarm", "wrong_severity"],
    "missed": ["missed"],
    "complete": ["all_marked"],
    "copy": ["approve", "send_back", "discard"],
}


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def entry(self, number):
        rounds, at = [], self.random.choice([0, 0, 3])
        for _ in range(self.random.choice([0, 1, 2, 3, 4])):
            parent = self.random.choice([None, *(each.number for each in rounds)])
            rounds.append(_with_spans_inside(self.record(Round, number=at, parent=parent)))
            at += self.random.choice([1, 1, 2])
        run_id = self.random.choice([f"{number:03}", f"{self.text()}{number}", f"{number}{self.text()}"])
        run = self.record(Run, id=run_id, rounds=rounds)
        # Only the loop leaves a run with no draft.
        if not rounds and run.setup is None:
            return self.entry(number)
        return RunEntry(run, [each for round_ in rounds for each in self.decisions(run.id, round_.number)])

    def decisions(self, run, round_):
        made = []
        for _ in range(self.random.choice([0, 1, 3, 6])):
            fields = {"id": f"{self.random.getrandbits(48):x}", "run": run, "round": round_}
            if made and self.random.random() < 0.25:
                undone = self.random.choice(made)
                fields |= {"action": "undo", "verdict": None, "supersedes": undone.id}
                fields |= {"question": undone.question, "reviewer": undone.reviewer}
            else:
                question = self.random.choice(list(ANSWERS))
                fields |= {"question": question, "action": self.random.choice(ANSWERS[question])}
                fields["reviewer"] = self.random.choice(["r1", "007", " r1 ", "Ünal"])
            made.append(self.record(Decision, **fields))
        return made

    def record(self, kind, **fixed):
        fixed = self._ruled(kind) | fixed
        for _ in range(500):
            fields = {
                name: self.value(field.annotation, field.metadata)
                for name, field in kind.model_fields.items()
                if name not in fixed and (field.is_required() or self.random.random() < 0.6)
            }
            try:
                return kind(**fields, **fixed)
            except ValidationError as error:
                last = error
        raise last

    def _ruled(self, kind):
        """Fields whose rules chance would not meet."""
        if kind is Plan:
            steps = [{"id": name, "instruction": "Write.", "expected": "Text."} for name in ("a", "007")]
            return {"steps": [steps[0], steps[1] | {"depends_on": ["a"]}]}
        if kind is Constraints:
            return {"json_schema": self.random.choice([None, {}, {"const": None, "title": self.text()}])}
        if kind is Upload:
            layout = lay_out_markdown("# a\n> 1. [**b**](https://c)\n> d\n\n|e|\n|-:|\n\n- f")
            cell = Block(start=0, end=1, picture=True, cells=[Cell(start=0, columns=2)])
            return {"sha256": "0" * 64, "layout": self.random.choice([layout, Layout(blocks=[cell])])}
        # No reader stores an empty name: it means missing.
        if kind is Run:
            times = [None, "2026-05-04", "2026-05-04 09:30", "2026-05-04T09:30:00.120+02:00"]
            return {"group": self.text() or None, "time": self.random.choice(times)}
        if kind is Source:
            return {"id": self.text() or None}
        if kind is Strategy:
            return {"kind": self.random.choice(["plan", "plan", "best_of_n", "self_consistency"])}
        return {}

    def value(self, kind, limits=()):
        origin, parts, choice = get_origin(kind), get_args(kind), self.random.choice
        if origin is Annotated:
            nested = [each.metadata if isinstance(each, FieldInfo) else [each] for each in parts[1:]]
            return self.value(parts[0], [limit for each in nested for limit in each])
        if origin in (Union, types.UnionType):
            return self.value(parts[0], limits)
        if origin is Literal:
            return choice(parts)
        if origin is tuple and parts[-1] is not Ellipsis:
            return [self.value(each) for each in parts]
        if origin is tuple:
            return [self.value(parts[0]) for _ in range(choice([1, 1, 2]))]
        if origin is dict:
            keys = META_KEYS if parts[1] is Any else AWKWARD
            return {choice(keys): self.value(parts[1]) for _ in range(2)}
        if kind is Any:
            return choice([None, True, 10**30, -0.0, 1.0, self.text(), [], {}, [None, {"b": 1, "a": [2.5]}]])
        if kind is int:
            least = next((each.ge for each in limits if hasattr(each, "ge")), 0)
            return least + choice([0, 1, 4])
        simple = {str: self.text, float: lambda: choice(FLOATS), bool: lambda: choice([True, False])}
        return simple[kind]() if kind in simple else self.record(kind)

    def text(self):
        return "".join(self.random.choices(AWKWARD, k=self.random.choice([0, 1, 1, 1, 3])))


def _with_spans_inside(round_):
    if round_.assessment is None:
        return round_
    size, findings = len(round_.draft), []
    for each in round_.assessment.findings:
        start, end = sorted(min(at, size) for at in each.span) if each.span else (None, None)
        findings.append(each.model_copy(update={"start": start, "end": end}))
    assessment = round_.assessment.model_copy(update={"findings": tuple(findings)})
    return round_.model_copy(update={"assessment": assessment if assessment.plain() else None})


def unused_fields(records):
    """The fields, of these records and of any inside them, that never differ from their default."""
    used = defaultdict(set)

    def visit(value):
        if isinstance(value, Record):
            used[type(value)] |= value.plain().keys()
            value = tuple(item for _, item in value)
        for item in value if isinstance(value, tuple) else ():
            visit(item)

    visit(tuple(records))
    stored = ((kind, name) for kind in used for name, field in kind.model_fields.items() if not field.exclude)
    return {f"{kind.__name__}.{name}" for kind, name in stored if name not in used[kind]}
