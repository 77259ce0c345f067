"""`python -m benchmarks.grounding.fit FOLDER...`: fits the scores, and measures them on sets left out.

Each set is scored by weights that were fitted on the others, which shows what carries over to a new domain.
The model's readings are cached, so only the first run takes long.
"""

import argparse
import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

import redraft.critics
from benchmarks.grounding.data import Example, by_set, is_held_out, load, sample
from benchmarks.grounding.measures import markdown, verdict_table
from redraft.critics.checks_score import DraftEstimate, apply_penalty, estimate_draft
from redraft.critics.score_signals import Method, Scorer
from redraft.critics.stages.checks import run_checks
from redraft.critics.stages.local_verifier import PASSAGE_SIZE, EntailmentModels, LocalVerifier, is_questioned
from redraft.models.local import model
from redraft.records.rubric import Thresholds
from redraft.rubrics import DEFAULT_RUBRIC, load_rubric

FITTED = Path(redraft.critics.__file__).with_name("fitted.json")
RUBRIC = load_rubric(DEFAULT_RUBRIC).with_verification()
SIGNALS: dict[Method, list[str]] = {
    "checks": ["mean_far_words", "share_name", "share_reversal", "share_mismatch", "share_sweeping"],
    "both": ["mean_discounted", "worst_unfounded", "mean_far_words", "share_name"],
    "entailment": ["worst_unsupported", "mean_unsupported"],
}
THRESHOLDS: dict[Method, Thresholds] = {
    # Wording alone fails no draft: it failed sound ones, and made the verdicts no more accurate.
    "checks": Thresholds(pass_at=0.6, fail_under=0),
    "both": Thresholds(pass_at=0.75, fail_under=0.17),
    "entailment": Thresholds(pass_at=0.75, fail_under=0.17),
}


class Case(NamedTuple):
    example: Example
    estimate: DraftEstimate

    def judge(self, scorer: Scorer, method: Method) -> tuple[float, str]:
        """Return the score and the verdict that the critic would give with this scorer."""
        claims, faults = self.estimate.claims, self.estimate.faults
        chance = scorer.chance_good(self.estimate.signals)
        verdict = "fail" if faults else scorer.thresholds.verdict(chance)
        is_open = any(each.needs_reader if method == "checks" else is_questioned(each) for each in claims)
        return apply_penalty(chance, faults), "unknown" if verdict == "pass" and is_open else verdict


def examine(example: Example, verifier: LocalVerifier | None) -> Case:
    task, draft = example.task, example.draft
    readings = verifier.read(task, draft)[0] if verifier else {}
    return Case(example, estimate_draft(run_checks(RUBRIC, task, draft), task, draft, RUBRIC, readings))


def fit(cases: Sequence[Case], method: Method) -> Scorer:
    """Return a logistic regression over the drafts with no sure fault, which the score alone decides."""
    # Good and bad drafts count equally in each set, so that nothing is gained by recognising a set.
    counts = Counter((each.example.set, each.example.bad) for each in cases)
    open_ = [each for each in cases if not each.estimate.faults and each.estimate.claims]
    weights = [len(cases) / len(counts) / counts[each.example.set, each.example.bad] for each in open_]
    rows = [[each.estimate.signals[name] for name in SIGNALS[method]] for each in open_]
    fitted = LogisticRegression(C=3, max_iter=1_000).fit(rows, [each.example.bad for each in open_], weights)
    numbers = np.round([fitted.intercept_[0], *fitted.coef_[0]], 2).tolist()
    return Scorer(dict(zip(["bias", *SIGNALS[method]], numbers, strict=True)), THRESHOLDS[method])


def leave_one_out(cases: Sequence[Case], method: Method) -> str:
    """Return the table of each set's figures, under weights that were fitted without it."""
    examples = [each.example for each in cases]
    scorers = {
        name: fit([each for each in cases if each.example.set != name], method) for name in by_set(examples)
    }
    scores, verdicts = zip(*(each.judge(scorers[each.example.set], method) for each in cases), strict=True)
    return markdown(f"{method}, with the set left out", verdict_table(examples, scores, verdicts))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", help="Of JSON Lines files, one for each set")
    parser.add_argument(
        "--sample", type=int, help="Also fit the local verifier, on this many drafts of each set"
    )
    parser.add_argument("--passage", type=int, default=PASSAGE_SIZE, help="The bytes of source that it reads")
    parser.add_argument("--write", action="store_true", help="Store the weights that all the sets give")
    arguments = parser.parse_args()
    examples = load(arguments.folders)
    cases: dict[Method, list[Case]] = {
        "checks": [examine(each, None) for each in examples if not is_held_out(each.group)]
    }
    if arguments.sample:
        readers = EntailmentModels(
            model.get_local_model(model.english_model_name()),
            model.get_local_model(model.multilingual_model_name()),
        )
        verifier = LocalVerifier(RUBRIC, RUBRIC.verification, readers, arguments.passage)
        cases["both"] = cases["entailment"] = [
            examine(each, verifier) for each in sample(examples, arguments.sample)
        ]
    stored = json.loads(FITTED.read_text(encoding="utf-8"))
    for method, own in cases.items():
        print(leave_one_out(own, method))
        stored[method] = {"weights": fit(own, method).weights, "thresholds": THRESHOLDS[method].plain()}
    if arguments.write:
        FITTED.write_text(json.dumps(stored, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
