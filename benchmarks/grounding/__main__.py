"""`python -m benchmarks.grounding FOLDER`: the checks critic against people, on the held-out groups."""

import argparse
import time
from collections.abc import Sequence
from pathlib import Path

from benchmarks.grounding.data import Example, load, split
from benchmarks.grounding.measures import markdown, span_table, verdict_table
from redraft import refine
from redraft.critics import ChecksCritic, Critic
from redraft.critics.findings import is_material
from redraft.records import Assessment, Rubric
from redraft.rubrics import DEFAULT_RUBRIC, load_rubric
from redraft.text.diff import changes_between
from redraft.text.words import Span


def report(critic: Critic, rubric: Rubric, examples: Sequence[Example]) -> list[Assessment]:
    """Prints the figures of any critic."""
    started = time.process_time()
    found = [critic.assess(each.task, each.draft) for each in examples]
    seconds = (time.process_time() - started) / len(examples)
    scores = [0.5 if each.score is None else each.score for each in found]
    print(markdown("Set", verdict_table(examples, scores, [each.verdict or "unknown" for each in found])))
    sure = [[f.span for f in each.findings if f.span and is_material(f, rubric)] for each in found]
    doubts = [[f.span for f in each.findings if f.span and f.unverified] for each in found]
    print(markdown("Sure findings", span_table(examples, sure)))
    print(markdown("With doubts", span_table(examples, [a + b for a, b in zip(sure, doubts, strict=True)])))
    print(f"{len(examples)} drafts, {seconds * 1000:.1f} ms of CPU each, {1 / seconds:.0f} a second.\n")
    return found


def time_new_sources(critic: Critic, examples: Sequence[Example]) -> None:
    """One draft for each source, so that no reading of a source serves twice."""
    first, *rest = {each.task.sources: each for each in examples}.values()
    critic.assess(first.task, first.draft)  # Loads the word list.
    started = time.process_time()
    for each in rest:
        critic.assess(each.task, each.draft)
    seconds = (time.process_time() - started) / len(rest)
    print(f"{len(rest)} drafts with new sources, {seconds * 1000:.1f} ms each, {1 / seconds:.0f} a second.\n")


def edits(example: Example) -> list[Span]:
    """Where the loop, with no model, changed the draft."""
    sources = [source.text for source in example.task.sources]
    final = refine(example.task.prompt, draft=example.draft, sources=sources).draft or ""
    return [change[:2] for change in changes_between(example.draft, final)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="JSON Lines files of labelled drafts, one for each set")
    parser.add_argument("--groups", choices=("held-out", "fitted", "all"), default="held-out")
    arguments = parser.parse_args()
    everything = load(arguments.folder)
    fitted, held_out = split(everything)
    examples = {"held-out": held_out, "fitted": fitted, "all": everything}[arguments.groups]
    rubric = load_rubric(DEFAULT_RUBRIC)
    time_new_sources(ChecksCritic(rubric), everything)
    found = report(ChecksCritic(rubric), rubric, examples)
    changed = [
        edits(each) if own.verdict == "fail" else [] for each, own in zip(examples, found, strict=True)
    ]
    print(markdown("The loop's edits", span_table(examples, changed)))


if __name__ == "__main__":
    main()
