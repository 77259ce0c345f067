"""Checks that the draft is not empty, and keeps to the task's word limits."""

import re

from redraft.checks.figures.parsing.numerals import SPELLED, parse_spelled_number
from redraft.records import Finding, Task
from redraft.records.wording import format_count
from redraft.text.words import count_words

_COUNT = rf"\d{{1,3}}(?:,\d{{3}}){{1,2}}|\d{{1,7}}|{SPELLED}"
_LIMIT = re.compile(
    rf"""\b(?:
        (?P<negated>(?:not?|never|don['’]t)\ (?:(?:be|use|write|go)\ )?)?
        (?: (?P<below>under|below|within|up\ to|at\ most|(?:less|fewer|shorter)\ than|limit(?:ed)?\ (?:to|of)
                     |max(?:imum|\.)?(?:\ of|:)?|(?:keep|limit)\ (?:it|this|the\ \w+|your\ \w+)\ to)
          | (?P<above>at\ least|over|exceed(?:ing)?|(?:more|longer)\ than|min(?:imum|\.)?(?:\ of|:)?) )\s
        | (?P<low>{_COUNT})(?:\ ?[-–]\ ?|\ to\ |\ and\ )
      )?
      (?<![\d,.])(?P<count>{_COUNT})[ -]words?\b
      (?:,?\ (?:(?P<below_after>or\ (?:less|fewer|under)|max(?:imum)?|at\ most|limit)
               |(?P<above_after>or\ more|min(?:imum)?|at\ least))\b(?!\.?\ (?:of\ )?\d))?
    """,
    re.VERBOSE | re.IGNORECASE,
)
# "Sentences under 20 words" limits a part of the draft, which a count of the whole cannot judge.
_PART_BEFORE = re.compile(
    r"\b(?:each|every|sentences|paragraphs|bullets"
    r"|(?:with|plus|and|keep) (?:a|the) (?:headline|title|subject))\b"
    r"[^.;\n]*$",
    re.IGNORECASE,
)
_PART_AFTER = re.compile(r" (?:each|per|apiece|(?:for|in) each)\b", re.IGNORECASE)


def check(task: Task, draft: str) -> list[Finding]:
    """Find whether the draft is empty, too long or too short."""
    if not draft.strip():
        return [_make_finding("The draft is empty.", "Write the draft.", severity=5)]
    least, most = word_limits(task)
    words = count_words(draft)
    if most is not None and words > most:
        return [
            _make_finding(
                f"The draft has {format_count(words, 'word')}; the limit is {most:,}.",
                f"Cut {format_count(words - most, 'word')}.",
            )
        ]
    if least is not None and words < least:
        problem = f"The draft has {format_count(words, 'word')}; it needs at least {least:,}."
        return [_make_finding(problem, f"Add {format_count(least - words, 'word')}.")]
    return []


def applies(task: Task, draft: str) -> bool:
    return not draft.strip() or word_limits(task) != (None, None)


def word_limits(task: Task) -> tuple[int | None, int | None]:
    """Return the fewest and most words allowed: by the constraints, or else as the prompt plainly says."""
    if task.constraints.min_words is not None or task.constraints.max_words is not None:
        return task.constraints.min_words, task.constraints.max_words
    least = most = None
    for match in _LIMIT.finditer(task.prompt or ""):
        if _is_limit_on_part(match):
            continue
        if match["low"]:
            least, most = _parse_count(match["low"]), _parse_count(match["count"])
        elif match["below"] or match["below_after"] or match["above"] or match["above_after"]:
            if bool(match["below"] or match["below_after"]) != bool(match["negated"]):
                most = _parse_count(match["count"])
            else:
                least = _parse_count(match["count"])
    return least, most


def _is_limit_on_part(match: re.Match[str]) -> bool:
    before = match.string[max(0, match.start() - 40) : match.start()]
    return bool(_PART_BEFORE.search(before) or _PART_AFTER.match(match.string, match.end()))


def _parse_count(written: str) -> int:
    return int(written.replace(",", "")) if written[0].isdigit() else int(parse_spelled_number(written))


def _make_finding(problem: str, fix: str, severity: int = 3) -> Finding:
    return Finding(
        criterion="length",
        problem=problem,
        fix=fix,
        severity=severity,
        blocking=True,
    )
