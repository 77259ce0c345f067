"""Seeded runs to measure with: a draft, its findings, a revision that mends them, and a source."""

import json
import random
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

REVIEWER = "bench"
CRITERIA = ("accuracy", "completeness", "clarity", "tone")
STOPS = ("no_material_defect", "max_revisions", "plateau", "needs_human", "verified_success")

_WHO = "council,trust,harbour board,library,rail operator,clinic,museum,water company,college,ferry line"
_DID = "approved,postponed,reviewed,proposed,funded,questioned,extended,inspected,announced,costed"
_WHAT = "sea wall,night bus,reading room,flood barrier,cycle lane,ticket hall,footbridge,market roof,café"
_WHY = (
    "after a long consultation with residents,despite objections from traders,as part of a wider plan,"
    "once the winter survey was complete,although the grant is not yet confirmed,at its monthly meeting,"
    "which officials called “long overdue”,while repairs continue elsewhere,subject to a final vote"
)
_AMOUNTS = ("at a cost of £{},000", "for about {} households", "over {} weeks", "with {} extra staff", "")
_PARAGRAPH = 4

Data = dict[str, Any]


@cache
def _sentences() -> list[str]:
    chance = random.Random(0)

    def one() -> str:
        who, did, what, why = (chance.choice(words.split(",")) for words in (_WHO, _DID, _WHAT, _WHY))
        amount = chance.choice(_AMOUNTS).format(chance.randint(12, 980))
        return " ".join(f"The {who} {did} the {what} {amount} {why}.".split())

    return list(dict.fromkeys(one() for _ in range(20_000)))


def _pick(chance: random.Random, words: int) -> list[str]:
    picked = []
    for sentence in chance.sample(_sentences(), words // 8):
        if words <= 0:
            break
        picked.append(sentence)
        words -= sentence.count(" ") + 1
    return picked


def _prose(sentences: list[str]) -> str:
    return "\n\n".join(
        " ".join(sentences[at : at + _PARAGRAPH]) for at in range(0, len(sentences), _PARAGRAPH)
    )


def _judged(chance: random.Random, verdict: str, low: float) -> Data:
    scores = [round(chance.uniform(low, low + 0.4), 2) for _ in CRITERIA]
    criteria = [
        {"criterion": name, "verdict": "pass" if score >= 0.6 else "fail", "score": score}
        for name, score in zip(CRITERIA, scores, strict=True)
    ]
    return {"verdict": verdict, "score": round(sum(scores) / len(scores), 3), "criteria": criteria}


def run(number: int, words: int, findings: int, labelled: bool = False) -> Data:
    chance = random.Random(number)
    right = _pick(chance, words)
    wrong = right.copy()
    faulty = sorted(chance.sample(range(len(right)), findings))
    for at in faulty:
        wrong[at] = right[at].replace(" the ", f" {chance.randint(2, 99)} more plans for the ", 1)
    draft = _prose(wrong)
    found = [
        {
            "criterion": chance.choice(CRITERIA),
            "quote": wrong[at],
            "start": (start := draft.index(wrong[at])),
            "end": start + len(wrong[at]),
            "problem": "The source gives no such number of plans.",
            "evidence": right[at],
            "fix": "Say only what the source says.",
            "severity": chance.randint(1, 5),
        }
        for at in faulty
    ]
    first = {"draft": draft, "findings": found} | _judged(chance, "fail", 0.25)
    if labelled:
        first["labels"] = [{"reviewer": REVIEWER, "verdict": chance.choice(["fail"] * 4 + ["pass"])}]
    return {
        "id": f"run-{number}",
        "task": "Write a news brief from the source.",
        "sources": [_prose(right + _pick(chance, 100))],
        "rounds": [first, {"draft": _prose(right)} | _judged(chance, "pass", 0.6)],
        "stop_reason": chance.choice(STOPS),
    }


def ordinary(count: int) -> Iterator[Data]:
    """The reviewer has already labelled the first drafts of a tenth of them."""
    return (run(number, 300, 1 + number % 5, labelled=number < count // 10) for number in range(count))


def long(count: int) -> Iterator[Data]:
    return (run(number, 20_000, 200) | {"id": f"long-{number}"} for number in range(count))


def write(path: Path, runs: Iterator[Data]) -> None:
    """Renamed when whole, so that an interrupted file is not reused."""
    partial = path.with_suffix(".partial")
    with partial.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(each, ensure_ascii=False) + "\n" for each in runs)
    partial.replace(path)
