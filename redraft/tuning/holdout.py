"""Splits labelled drafts into those that a proposal may learn from, and those held out to test it."""

from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from redraft.records import Assessment, Call, Decision, HumanVerdict, Rubric, Task, content_id
from redraft.records.run import Replayed


class Case(NamedTuple):
    """One draft with people's verdict on it."""

    run: str
    round: int
    group: str
    task: Task
    draft: str
    human: HumanVerdict | None
    """None only for a draft that is to be judged, and not measured."""
    recorded: Assessment | None = None
    """The assessment that steered the loop, which is the one that people marked."""
    decisions: Sequence[Decision] = ()
    critic: str | None = None
    steered_by: str | None = None
    """The run's own name for its critic."""
    calls: Sequence[Call] = ()
    """What that critic used on this draft."""
    others: Mapping[str, Replayed] = MappingProxyType({})
    """The added critics' assessments, by name."""

    @property
    def is_stated(self) -> bool:
        return self.recorded is not None and self.recorded.verdict in ("pass", "fail")

    @property
    def is_wrong(self) -> bool:
        return self.is_stated and self.recorded is not None and self.recorded.verdict != self.human

    @property
    def is_model_labelled(self) -> bool:
        return any(each.model_labelled for each in self.decisions)

    @property
    def reasoning(self) -> str:
        said = self.recorded or Assessment()
        return said.critique or " ".join(each.problem or "" for each in said.findings) or said.reason or ""

    @property
    def notes(self) -> list[str]:
        return list(dict.fromkeys(each.note for each in self.decisions if each.note))

    @property
    def tags(self) -> list[str]:
        return list(dict.fromkeys(tag for each in self.decisions for tag in each.tags))


class Split(NamedTuple):
    learning: list[Case]
    held_out: list[Case]


def is_held_out(group: str) -> bool:
    """Return whether the group is held out for testing.

    It goes by the name alone, so no seed, batch, version or later label can move it to the other side.
    """
    return int(content_id("held out", group), 16) % 2 == 1


def split_cases(cases: Sequence[Case]) -> Split:
    held_out = [case for case in cases if is_held_out(case.group)]
    hidden = {case.draft for case in held_out}
    # The same text can come under two groups.
    return Split([c for c in cases if not is_held_out(c.group) and c.draft not in hidden], held_out)


def example_texts(rubrics: Iterable[Rubric]) -> frozenset[str]:
    return frozenset(each.draft.strip() for rubric in rubrics for each in rubric.examples)


def is_example(draft: str, examples: frozenset[str]) -> bool:
    """Return whether the draft is, or contains, one of the worked examples.

    A short example could be part of any draft, so it counts only where it is the whole of one.
    """
    return draft.strip() in examples or any(len(text) >= 60 and text in draft for text in examples)


def drop_seen_cases(rubrics: Sequence[Rubric], cases: Sequence[Case]) -> list[Case]:
    """Drop the groups that a rubric's worked example was copied from, as a person may do by hand."""
    examples = example_texts(rubrics)
    shown = {case.group for case in cases if is_example(case.draft, examples)}
    return [case for case in cases if case.group not in shown]
