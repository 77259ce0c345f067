"""`python -m benchmarks.grounding FOLDER...`: the checks and the loop with no key, against people."""

import argparse
import time
from collections.abc import Sequence
from pathlib import Path

from benchmarks.grounding.data import Example, is_held_out, load, sample
from benchmarks.grounding.harm import harm_to_sound, planted_outcomes, restyle
from benchmarks.grounding.measures import markdown, span_table, verdict_table
from redraft.critics import Critic, Pipeline
from redraft.critics.findings import is_material
from redraft.loop import build_roles
from redraft.rubrics import DEFAULT_RUBRIC, load_rubric

RUBRIC = load_rubric(DEFAULT_RUBRIC)
_LOCAL = "Measure the local verifier, on COUNT drafts of each set after the SKIP that it was fitted on"


def report_verdicts(critic: Critic, examples: Sequence[Example]) -> None:
    """Print how a critic's verdicts and findings compare with people's, and how long they take."""
    started = time.process_time()
    found = [critic.assess(each.task, each.draft) for each in examples]
    print(f"{len(examples)} drafts, {len(examples) / (time.process_time() - started):.0f} a second.\n")
    scores = [0.5 if each.score is None else each.score for each in found]
    print(markdown("Set", verdict_table(examples, scores, [each.verdict or "unknown" for each in found])))
    sure = [[f.span for f in each.findings if f.span and is_material(f, RUBRIC)] for each in found]
    doubts = [[f.span for f in each.findings if f.span and f.unverified] for each in found]
    print(markdown("Sure findings", span_table(examples, sure)))
    print(markdown("With doubts", span_table(examples, [a + b for a, b in zip(sure, doubts, strict=True)])))


def report_harm(examples: Sequence[Example]) -> None:
    """Print what the loop does to the drafts that people passed, as written and restyled in Markdown."""
    sound = [each for each in examples if not each.bad]
    styles = {
        "as written": sound,
        "in Markdown": [each._replace(draft=restyle(each.draft)) for each in sound],
    }
    print(markdown("Sound drafts", {name: harm_to_sound(own) for name, own in styles.items()}))
    print(markdown("One wrong figure", {name: planted_outcomes(own) for name, own in styles.items()}))


def time_new_sources(examples: Sequence[Example]) -> None:
    """Print the speed with one draft for each source, so that no reading of a source serves twice."""
    critic, (first, *rest) = Pipeline(RUBRIC), {each.task.sources: each for each in examples}.values()
    critic.assess(first.task, first.draft)  # Loads the word list.
    started = time.process_time()
    for each in rest:
        critic.assess(each.task, each.draft)
    print(f"{len(rest)} drafts with new sources, {len(rest) / (time.process_time() - started):.0f} a second.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", help="Of JSON Lines files, one for each set")
    parser.add_argument("--groups", choices=("held-out", "all"), default="held-out")
    parser.add_argument("--local", type=int, nargs=2, metavar=("SKIP", "COUNT"), help=_LOCAL)
    arguments = parser.parse_args()
    everything = load(arguments.folders)
    if arguments.local:
        skipped = {each.id for each in sample(everything, arguments.local[0])}
        fresh = sample([each for each in everything if each.id not in skipped], arguments.local[1])
        report_verdicts(build_roles(RUBRIC.with_verification(), "local", {}).critic, fresh)
        return
    examples = [each for each in everything if arguments.groups == "all" or is_held_out(each.group)]
    time_new_sources(everything)
    report_verdicts(Pipeline(RUBRIC), examples)
    report_harm(examples)


if __name__ == "__main__":
    main()
