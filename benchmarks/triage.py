"""Simulates triage, and measures it on public drafts.

`python -m benchmarks.triage` prints how often the bound is passed. With a folder of labelled runs, it
prints how many drafts the keyless critics could let skip.
"""

import argparse
import random
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import fmean

import numpy as np
from scipy.stats import norm

from benchmarks.grounding.data import by_set, load
from redraft.analysis.triage import ScoredLabel, choose_step, find_breach, list_steps, triage_score
from redraft.critics import Pipeline
from redraft.loop import build_roles
from redraft.records import RoundFacts
from redraft.rubrics import load_rubric

MAX_ERROR, LABELS, DRAFTS, GOOD = 0.1, 200, 2_000, 0.7
Drafts = tuple[np.ndarray, np.ndarray, np.ndarray]
"""Each draft's score, whether it fails, and its group."""
Maker = Callable[[np.random.Generator, int], Drafts]


def critic(auc: float, good: float = GOOD, group: int = 1) -> Maker:
    """Return a maker of drafts. Those of one group all pass or all fail, and score alike."""

    def make(chance: np.random.Generator, count: int) -> Drafts:
        groups = np.arange(count) // group
        fails = (chance.random(count) > good)[groups]
        noise = chance.normal(size=count)[groups] * 0.9 + chance.normal(size=count) * 0.19**0.5
        return norm.ppf(auc) * 2**0.5 * ~fails + noise, fails, groups

    return make


def as_labels(drafts: Drafts, count: int | None = None) -> list[ScoredLabel]:
    return [ScoredLabel(*each) for each in zip(*(side[:count].tolist() for side in drafts), strict=True)]


def find_threshold(drafts: Drafts, looks: range) -> float | None:
    """Return the threshold at the first look that gives one."""
    scores, labels = drafts[0].tolist(), as_labels(drafts, looks[-1])
    steps = (choose_step(list_steps(scores, labels[:count], MAX_ERROR), MAX_ERROR) for count in looks)
    return next((each.threshold for each in steps if each), None)


def simulate(make: Maker, looks: range, trials: int) -> tuple[float, float]:
    """Return the mean share that skips, and the share of trials in which over the bound of those fail."""
    chance, shares, passed = np.random.default_rng(1), [], 0
    scores, fails, _ = make(chance, 500_000)
    for _ in range(trials):
        threshold = find_threshold(make(chance, DRAFTS), looks)
        skips = scores >= (np.inf if threshold is None else threshold)
        shares.append(skips.mean())
        passed += bool(skips.any() and fails[skips].mean() > MAX_ERROR)
    return fmean(shares), passed / trials


def simulate_drift(later: Maker, trials: int) -> tuple[float, float, float]:
    """Release 5,000 drafts from a good critic, and then up to 5,000 from `later`, checking a tenth.

    Return the share of trials that stop, the median number of `later` drafts released, and the share of
    trials in which over the bound of all that was released failed.
    """
    chance, stops, released, passed, count = np.random.default_rng(2), 0, [], 0, 0
    while count < trials:
        if (threshold := find_threshold(critic(0.92)(chance, DRAFTS), range(LABELS, LABELS + 1))) is None:
            continue
        count += 1
        before, after = (
            fails[scores >= threshold]
            for scores, fails, _ in (critic(0.92)(chance, 5_000), later(chance, 5_000))
        )
        skipped = np.concatenate([before, after])
        checked = np.flatnonzero(chance.random(len(skipped)) < 0.1)
        number = find_breach((ScoredLabel(1, bool(skipped[at]), at) for at in checked), MAX_ERROR)
        end = len(skipped) if number is None else checked[number - 1] + 1
        stops, passed = stops + (number is not None), passed + (skipped[:end].mean() > MAX_ERROR)
        released.append(max(0, end - len(before)))
    return stops / trials, float(np.median(released)), passed / trials


def report_simulations(trials: int) -> Iterator[str]:
    once, often = range(LABELS, LABELS + 1), range(40, 401, 20)
    yield "| Critic | Labels | Drafts that skip | Trials over the bound |\n| --- | --- | ---: | ---: |"
    for name, make in {
        "Good (AUC 0.92)": critic(0.92),
        "Useless": critic(0.5),
        "Useless, where 11% fail": critic(0.5, good=0.89),
        "Good, in groups of 5": critic(0.92, group=5),
        "Useless, where 11% fail, in groups of 5": critic(0.5, good=0.89, group=5),
    }.items():
        for looks, said in ((once, "200"), (often, "A look every 20, up to 400")):
            share, passed = simulate(make, looks, trials)
            yield f"| {name} | {said} | {share:.1%} | {passed:.1%} |"
    yield (
        "\n| Later, the critic | Trials that stop | Later drafts released "
        "| Trials over the bound |\n| --- | ---: | ---: | ---: |"
    )
    for name, later in {
        "Stays good": critic(0.92),
        "Falls to AUC 0.7": critic(0.7),
        "Becomes useless": critic(0.5),
    }.items():
        stops, median, passed = simulate_drift(later, trials)
        yield f"| {name} | {stops:.1%} | {median:,.0f} | {passed:.1%} |"


def report_public(folder: Path, local: Sequence[str], trials: int) -> Iterator[str]:
    """Yield, for each set, the mean share that skips over random samples of 200 of its labels.

    The local verifier is slow, so it reads only 200 random drafts of each set that `local` names.
    """
    yield "| Set | Drafts | People fail | Skip at 1 in 10 | At 1 in 5 |\n| --- | ---: | ---: | ---: | ---: |"
    rubric, chance, examples = load_rubric("grounded"), random.Random(1), load([folder])
    judge = build_roles(rubric.with_verification(), "local", {}).critic if local else Pipeline(rubric)
    for name in local or by_set(examples):
        own, judged = [each for each in examples if each.set == name], []
        for each in chance.sample(own, LABELS) if local else own:
            said = judge.assess(each.task, each.draft)
            judged.append((RoundFacts(0, said.verdict, said.score, True), each.bad, each.group))
        by_score = any(each.score is not None for each, _, _ in judged)
        labels = [ScoredLabel(triage_score(each, by_score), *rest) for each, *rest in judged]
        scores, shares = [each.score for each in labels], []
        for error in (0.1, 0.2):
            samples = (chance.sample(labels, min(LABELS, len(labels))) for _ in range(trials))
            steps = (choose_step(list_steps(scores, each, error), error) for each in samples)
            shares.append(f"{fmean(each.share if each else 0 for each in steps):.0%}")
        yield (
            f"| {name} | {len(labels):,} | {fmean(each.failed for each in labels):.0%} "
            f"| {' | '.join(shares)} |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--trials", type=int, default=1_000)
    parser.add_argument(
        "--local", nargs="+", default=(), metavar="SET", help="Use the local verifier on these sets"
    )
    given = parser.parse_args()
    for line in (
        report_public(given.folder, given.local, given.trials)
        if given.folder
        else report_simulations(given.trials)
    ):
        print(line, flush=True)


if __name__ == "__main__":
    main()
