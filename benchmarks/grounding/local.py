"""`python -m benchmarks.grounding.local fit|report FOLDER`: fits the local critic, or measures it.

Fitting never sees a held-out group. Readings are cached, so only the first run takes long.
"""

import argparse
import json
from collections.abc import Sequence
from hashlib import sha256
from itertools import product, zip_longest
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np
from sklearn.metrics import roc_auc_score

import redraft.local
from benchmarks.grounding.__main__ import report
from benchmarks.grounding.data import Example, by_set, folds, is_held_out, load
from benchmarks.grounding.fit import balancing_weights, fit
from benchmarks.grounding.measures import markdown, span_table, verdict_table
from redraft import refine
from redraft.critics import ChecksCritic
from redraft.critics.findings import is_material
from redraft.local import model
from redraft.local.critic import AGAINST_SOURCES, LocalCritic
from redraft.local.examine import Examined, examined, prepared
from redraft.local.reading import Reader
from redraft.local.risk import Fitted, checks_odds
from redraft.records import Assessment
from redraft.rubrics import DEFAULT_RUBRIC, load_rubric
from redraft.text.diff import changes_between
from redraft.text.spans import overlap
from redraft.text.words import Span

FITTED = Path(redraft.local.__file__).with_name("fitted.json")
RUBRIC = load_rubric(DEFAULT_RUBRIC).with_verification()
SHARE_TO_DECIDE = 0.48
LEAST_OF_EITHER = 0.35
"""Of the good drafts, and of the bad. Accuracy is cheap for a critic that decides only one kind."""
SURE_AT = 0.6


class Case(NamedTuple):
    example: Example
    claims: list[Examined]
    sure: int
    checks: float

    @property
    def read(self) -> list[Examined]:
        return [each for each in self.claims if each.reading]


def drawn(folder: Path, most: int | None) -> tuple[list[Example], list[bool]]:
    """Every draft, and whether it is among the first `most` of its set and side, good and bad in turn."""
    examples = load(folder)
    texts = (file.read_text(encoding="utf-8") for file in sorted(folder.glob("*.jsonl")))
    ids = [json.loads(line)["id"] for text in texts for line in text.split("\n") if line.strip()]
    chosen = set()
    for positions, side in product(by_set(examples).values(), (False, True)):
        own = [at for at in positions if is_held_out(examples[at].group) == side]
        own.sort(key=lambda at: sha256(ids[at].encode()).digest())
        turns = zip_longest(*([at for at in own if examples[at].bad == bad] for bad in (False, True)))
        chosen.update([at for turn in turns for at in turn if at is not None][:most])
    return examples, [at in chosen for at in range(len(examples))]


def case(example: Example, reader: Reader | None) -> Case:
    task, draft = example.task, example.draft
    found = ChecksCritic(RUBRIC).sure_part(task, draft).findings
    sure = sum(is_material(each, RUBRIC) and each.criterion in AGAINST_SOURCES for each in found)
    claims = prepared(task, draft)
    claims = examined(claims, reader, RUBRIC.verification.max_claims) if reader else claims
    return Case(example, claims, sure, checks_odds(task, draft, sure))


def fit_claims(cases: Sequence[Case]) -> dict[str, float]:
    """The wording's weights come from every marked draft, and the model's from those that it read."""
    marked = [
        (claim, any(overlap(claim.statement.span, span) for span in each.example.spans))
        for each in cases
        if each.example.spans is not None
        for claim in each.claims
    ]
    of_model = ("unsupported", "contradicted")
    names = [name for name in marked[0][0].signals if name not in of_model]
    wording = fit(
        [{name: claim.signals[name] for name in names} for claim, _ in marked], [bad for _, bad in marked]
    )
    read = [(claim.signals, bad) for claim, bad in marked if claim.reading]
    rows = [
        {"wording": sum(wording[name] * own[name] for name in names)} | {name: own[name] for name in of_model}
        for own, _ in read
    ]
    both = fit(rows, [bad for _, bad in read])
    scale = both.pop("wording")
    return both | {name: round(scale * wording[name], 2) for name in names}


def fit_cases(cases: Sequence[Case]) -> Fitted:
    numbers, read = Fitted(fit_claims(cases), {}, 1, 0, SURE_AT), [each for each in cases if each.read]
    examples = [each.example for each in read]
    rows = [numbers.signals(each.read, each.checks) for each in read]
    return numbers._replace(draft=fit(rows, [each.bad for each in examples], balancing_weights(examples)))


def choose_marks(cases: Sequence[Case]) -> dict[str, float]:
    """The most accurate marks for a pass and a fail, in cross-validation, that decide enough drafts."""
    fold = folds([each.example for each in cases])
    fits = {
        out: fit_cases([each for each, own in zip(cases, fold, strict=True) if own != out])
        for out in set(fold)
    }
    read = [(each, fits[own]) for each, own in zip(cases, fold, strict=True) if each.read]
    examples = [each.example for each, _ in read]
    scores = [numbers.chance_good(each.read, each.checks) for each, numbers in read]
    held = [any(claim.unread or numbers.is_open(claim) for claim in each.claims) for each, numbers in read]
    options = []
    for high, low in product(range(65, 100, 5), range(5, 40, 5)):
        verdicts = [
            "fail" if each.sure or score < low / 100 else "unknown" if back or score < high / 100 else "pass"
            for (each, _), score, back in zip(read, scores, held, strict=True)
        ]
        table = verdict_table(examples, scores, verdicts)
        mean = table["mean"]
        if mean["Decided"] >= SHARE_TO_DECIDE and min(mean["Of good"], mean["Of bad"]) >= LEAST_OF_EITHER:
            options.append((mean["Balanced accuracy"], high / 100, low / 100, table))
    _, pass_at, fail_under, table = max(options)
    print(markdown(f"Cross-validated, {len(read)} drafts", table))
    return {"pass_at": pass_at, "fail_under": fail_under}


def edits(example: Example) -> list[Span]:
    sources = [source.text for source in example.task.sources]
    final = refine(example.task.prompt, draft=example.draft, sources=sources, critic="local").draft or ""
    return [(change.old_start, change.old_end) for change in changes_between(example.draft, final)]


def print_spread(examples: Sequence[Example], found: Sequence[Assessment]) -> None:
    """How far the mean AUC moves when whole groups are drawn again, and how well the score is calibrated."""
    scores = np.array([0.5 if each.score is None else each.score for each in found])
    good, random = np.array([not each.bad for each in examples]), np.random.default_rng(0)
    sets = [
        [
            [at for at in own if examples[at].group == group]
            for group in sorted({examples[at].group for at in own})
        ]
        for own in by_set(examples).values()
    ]
    means = []
    for _ in range(500):
        draws = [np.concatenate([own[at] for at in random.integers(len(own), size=len(own))]) for own in sets]
        means.append(fmean(roc_auc_score(good[each], scores[each]) for each in draws))
    print("Mean AUC, 95% interval: {:.3f} to {:.3f}".format(*np.nanpercentile(means, [2.5, 97.5])))
    weights, bands = balancing_weights(examples), np.minimum(scores * 5, 4).astype(int)
    for band in np.unique(bands):
        share = np.average(good[bands == band], weights=weights[bands == band])
        print(
            f"Scored {band / 5:.1f} to {band / 5 + 0.2:.1f}: {(bands == band).sum()} drafts, {share:.0%} good"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=("fit", "report"))
    parser.add_argument("folder", type=Path, help="JSON Lines files of labelled drafts, one for each set")
    parser.add_argument("--sample", type=int, help="The model reads at most this many drafts of each set")
    arguments = parser.parse_args()
    reader, every = (
        model.named(model.chosen()),
        list(zip(*drawn(arguments.folder, arguments.sample), strict=True)),
    )
    if arguments.action == "fit":
        cases = [
            case(each, reader if chosen else None) for each, chosen in every if not is_held_out(each.group)
        ]
        numbers = fit_cases(cases)._replace(**choose_marks(cases))._asdict()
        FITTED.write_text(json.dumps(numbers, indent=2) + "\n", encoding="utf-8")
        print(json.dumps(numbers))
        return
    examples = [each for each, chosen in every if chosen and is_held_out(each.group)]
    print(
        {
            name: f"{len(own)} drafts, {sum(examples[at].bad for at in own)} bad"
            for name, own in by_set(examples).items()
        }
    )
    found = report(LocalCritic(RUBRIC, reader, reader.name), RUBRIC, examples)
    print_spread(examples, found)
    changed = [
        edits(each) if own.verdict == "fail" and each.spans is not None else []
        for each, own in zip(examples, found, strict=True)
    ]
    print(
        markdown("The loop's edits", span_table(examples, changed)),
        "The checks alone, on the same drafts:\n",
        sep="\n",
    )
    report(ChecksCritic(RUBRIC), RUBRIC, examples)


if __name__ == "__main__":
    main()
