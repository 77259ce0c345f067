"""`python -m benchmarks.grounding.fit FOLDER`: fits the checks' score, and never sees a held-out group."""

import argparse
import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

import redraft.checks
from benchmarks.grounding.data import Example, folds, load, split
from benchmarks.grounding.measures import markdown, verdict_table
from redraft.checks.grounding import has_open_question
from redraft.checks.signals import is_from_records, signals
from redraft.checks.support import weighed
from redraft.text.spans import overlap

FITTED = Path(redraft.checks.__file__).with_name("fitted.json")
FAIL_UNDER = 0.25
"""A draft fails on its score alone only at odds of three to one."""
SHARE_TO_DECIDE = 0.6


def balancing_weights(examples: Sequence[Example]) -> np.ndarray:
    """Good and bad drafts count equally in each set, so that nothing is gained by recognising a set."""
    counts = Counter((each.set, each.bad) for each in examples)
    return np.array([len(examples) / len(counts) / counts[each.set, each.bad] for each in examples])


def fit(rows: Sequence[dict[str, float]], bad: Sequence[bool], weights=None) -> dict[str, float]:
    model = LogisticRegression(C=3, max_iter=1_000).fit([list(row.values()) for row in rows], bad, weights)
    numbers = {"bias": model.intercept_[0], **dict(zip(rows[0], model.coef_[0], strict=True))}
    return {name: round(float(value), 2) for name, value in numbers.items()}


def cross_validated(examples: list[Example], rows: list[dict[str, float]]) -> list[float]:
    """Each draft's score from a fit to the other groups."""
    fold, weights, models = folds(examples), balancing_weights(examples), {}
    for left_out in set(fold):
        kept = [at for at, own in enumerate(fold) if own != left_out]
        models[left_out] = fit([rows[at] for at in kept], [examples[at].bad for at in kept], weights[kept])
    odds = [
        sum(models[own][k] * v for k, v in (row | {"bias": 1}).items())
        for own, row in zip(fold, rows, strict=True)
    ]
    return [float(1 / (1 + np.exp(each))) for each in odds]


def choose_pass_mark(examples: list[Example], rows: list[dict[str, float]]) -> float:
    """The highest that still leaves enough drafts decided."""
    scores = cross_validated(examples, rows)
    failed = [row["sure"] or score < FAIL_UNDER for row, score in zip(rows, scores, strict=True)]
    questioned = [has_open_question(each.task, each.draft) for each in examples]
    for mark in range(90, 49, -1):
        verdicts = [
            "fail" if fails else "pass" if score >= mark / 100 and not held else "unknown"
            for fails, score, held in zip(failed, scores, questioned, strict=True)
        ]
        table = verdict_table(examples, scores, verdicts)
        if table["mean"]["Decided"] >= SHARE_TO_DECIDE:
            break
    print(markdown("Cross-validated", table))
    return mark / 100


def fit_statements(examples: list[Example]) -> dict[str, float]:
    marked = [
        (
            each.measures | {"record": is_from_records(example.task)},
            any(overlap(each.statement[:2], span) for span in example.spans),
        )
        for example in examples
        if example.spans is not None
        for each in weighed(example.task, example.draft)
        if not any(flaw.sure for flaw in each.flaws)
    ]
    weights = fit(*zip(*marked, strict=True))
    # A flaw that these marks happen not to bear out must not make a statement look safer.
    return {name: each if name in ("bias", "record") else max(0.0, each) for name, each in weights.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="JSON Lines files of labelled drafts, one for each set")
    parser.add_argument("--without", nargs="+", default=[], help="Only cross-validate, without these signals")
    arguments = parser.parse_args()
    examples, _ = split(load(arguments.folder))
    rows = [signals(each.task, each.draft) | dict.fromkeys(arguments.without, 0.0) for each in examples]
    pass_at = choose_pass_mark(examples, rows)
    if arguments.without:
        return
    fitted = {
        "draft": fit(rows, [each.bad for each in examples], balancing_weights(examples)),
        "statement": fit_statements(examples),
        "thresholds": {"pass_at": pass_at, "fail_under": FAIL_UNDER},
    }
    FITTED.write_text(json.dumps(fitted, indent=2) + "\n", encoding="utf-8")
    print(json.dumps(fitted))


if __name__ == "__main__":
    main()
