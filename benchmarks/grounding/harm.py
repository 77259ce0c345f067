"""What the loop with no key does to sound drafts, and to the same drafts with one figure made wrong."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from benchmarks.grounding.data import Example
from benchmarks.grounding.measures import Row
from redraft import Result, refine
from redraft.text.sentences import paragraph_spans, sentence_spans

# The planting has a reader of its own, so that it can plant what the checks overlook.
_NUMBER = re.compile(r"(?<![\w.,:/=\[-])\d+(?:,\d{3})*(?:\.\d+)?(?![\w:/\]]|[.,]\d)")
_NUMBERING = re.compile(r"(?:^[\s*#-]*|\b(?:passages?|steps?|sources?) (?:\d,? (?:and )?)*)$", re.I | re.M)
_TO_STRESS = re.compile(r"[$£€]?\d(?:[\d,.:]*\d)?%?(?= )|(?<=[a-z] )[A-Z][a-z]+(?: [A-Z][a-z]+)+")


class Planted(NamedTuple):
    example: Example
    draft: str
    span: tuple[int, int]


def restyle(draft: str) -> str:
    """Return the draft as a chat model would set it: a heading, bullets, bold and a link."""
    lines = ["## Summary", ""]
    for start, end in paragraph_spans(draft):
        paragraph = draft[start:end]
        sentences = [paragraph[a:b] for a, b in sentence_spans(paragraph)]
        stressed = [
            _TO_STRESS.sub(lambda m: f"**{m[0]}**" if m.start() else m[0], each) for each in sentences
        ]
        is_list = len(sentences) > 1 and paragraph[0].isalpha()
        lines += [*(f"- {each}" for each in stressed), ""] if is_list else [" ".join(stressed), ""]
    return "\n".join([*lines, "---", "[Source](https://example.org/2031/07/report-4821?page=12)"])


def plant(example: Example, seed: int = 0) -> Planted | None:
    """Return the draft with one number that its sources give changed to one that they do not."""
    chance, draft = random.Random(f"{seed} {example.draft}"), example.draft
    given = {
        _value(each)
        for source in example.task.sources
        for each in re.findall(r"\d+(?:,\d{3})*(?:\.\d+)?", source.text)
    }
    numbers = [each for each in _NUMBER.finditer(draft) if _value(each[0]) in given]
    numbers = [
        each for each in numbers if not _NUMBERING.search(draft[max(0, each.start() - 30) : each.start()])
    ]
    if not numbers:
        return None
    number = chance.choice(numbers)
    wrong = next((each for each in _others(number[0], chance) if _value(each) not in given), None)
    if wrong is None:
        return None
    span = number.start(), number.start() + len(wrong)
    return Planted(example, draft[: number.start()] + wrong + draft[number.end() :], span)


def harm_to_sound(examples: Sequence[Example]) -> Row:
    """Return the shares of the drafts that the checks fail, and that the loop changes."""
    results = [(each, _refine(each, each.draft)) for each in examples]
    return {
        "Drafts": len(examples),
        "Failed": sum(result.rounds[0].assessment.verdict == "fail" for _, result in results) / len(results),
        "Changed": sum(result.draft != each.draft for each, result in results) / len(results),
    }


def planted_outcomes(examples: Sequence[Example]) -> Row:
    """Return what becomes of one wrong figure in each draft that has a figure to change."""
    planted = [each for each in map(plant, examples) if each]
    counts = Counter(name for each in planted for name in outcomes(each))
    shares = {
        name: counts[name] / len(planted) if planted else None for name in ("Caught", "Doubted", "Mended")
    }
    return {"Drafts": len(planted), **shares, "Mended wrongly or deleted": counts["Harmed"]}


def outcomes(planted: Planted) -> Iterator[str]:
    """Yield the names of what happened. Any change that does not restore the sound draft is harm."""
    result, (start, end) = _refine(planted.example, planted.draft), planted.span
    found = [
        each
        for each in result.rounds[0].assessment.findings
        if each.span and each.start < end and start < each.end
    ]
    if found:
        yield "Doubted" if all(each.unverified for each in found) else "Caught"
    # A change that the loop also makes to the sound draft is counted there.
    if result.draft != planted.draft:
        sound = planted.example.draft
        restored = (_by_value(each) for each in (sound, _refine(planted.example, sound).draft))
        yield "Mended" if _by_value(result.draft) in restored else "Harmed"


def _refine(example: Example, draft: str) -> Result:
    return refine(example.task.prompt, draft=draft, sources=[source.text for source in example.task.sources])


def _others(written: str, chance: random.Random) -> Iterator[str]:
    """Yield other numbers in the same style: a year a little off, or an amount off by a fifth or more."""
    value, places = _value(written), len(written.partition(".")[2])
    for _ in range(20):
        if re.fullmatch(r"(?:19|20)\d\d", written):
            yield str(int(value) + chance.choice([-7, -5, -3, -2, -1, 1, 2, 3]))
        elif other := round(
            value * chance.choice([chance.uniform(0.5, 0.8), chance.uniform(1.25, 2)]), places
        ):
            yield f"{other:{',' if ',' in written else ''}.{places}f}"


def _value(written: str) -> float:
    return float(written.replace(",", ""))


def _by_value(text: str) -> str:
    return _NUMBER.sub(lambda number: str(_value(number[0])), text)
