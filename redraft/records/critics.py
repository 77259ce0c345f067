"""A batch's further critics: how each was made, and how a proposed prompt fared."""

from typing import Literal

from redraft.records.base import Record
from redraft.records.versions import VersionComparison

MAX_PROMPT = 50_000


class Attempt(Record):
    """One proposed prompt's result on the labels that it was learnt from."""

    summary: str
    wrong: int


class PromptImprovement(Record):
    """How a critic's prompt was proposed from another's, and its one test on held-out labels."""

    base: str
    base_prompt: str
    learnt_from: int
    base_wrong: int
    attempts: tuple[Attempt, ...]
    result: VersionComparison
    tests: int = 1
    """How many proposals these held-out labels have now tested. Each further one makes luck likelier."""
    model_labelled: int = 0


class AddedCritic(Record):
    """A critic whose verdicts stand beside those that steered the loop."""

    name: str
    kind: Literal["file", "prompt", "rubric"]
    version: str = ""
    """A hash of whatever decides its verdicts. A file does not say."""
    prompt: str | None = None
    model: str | None = None
    rubric: str | None = None
    """The rubric, as `NAME@VERSION`."""
    judged_by: str | None = None
    """The kind of critic that applies the rubric."""
    fitted: bool = False
    """Whether it was made from the labels that are not held out, which therefore cannot measure it."""
    improvement: PromptImprovement | None = None
