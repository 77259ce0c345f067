"""Checks a draft's terms, sections, schema, sentences and title, and looks for chatter and repetition."""

import re
from collections.abc import Iterator
from itertools import chain, islice

import regex

from redraft.checks.flaw import MOST_FINDINGS
from redraft.checks.leftovers import find_chatter, find_repeats
from redraft.checks.schema import find_schema_faults
from redraft.evidence.parsing import parse_text
from redraft.records import Constraints, Finding, Task
from redraft.text.words import UNSPACED, Span, count_words

_LETTER = rf"[[\w]--[{UNSPACED}]]"
_VERBATIM = re.compile(
    r'```.{0,20000}?```|`[^`\n]{1,200}`|https?://\S+|“[^“”\n]{1,600}”|(?<![\w"])"[^"\n]{1,600}"(?![\w:])',
    re.DOTALL,
)
_HEADING = re.compile(r"^[ \t#*_]{0,12}(?:\d{1,2}[.)] )?(?P<name>[^\n:]{1,200})(?::|$)", re.MULTILINE)


def check(task: Task, draft: str) -> list[Finding]:
    """Find where the draft breaks the task's constraints."""
    in_prose = () if task.format == "code" else _find_faults_in_prose(task.constraints, draft)
    faults = chain(_find_faults(task.constraints, draft), in_prose)
    return list(islice(faults, MOST_FINDINGS)) if draft.strip() else []


def applies(task: Task, draft: str) -> bool:
    own = task.constraints
    given = own.required_terms or own.banned_terms or own.terminology or own.required_sections
    limited = own.max_sentence_words or own.max_title_characters
    is_set = given or limited or own.json_schema is not None or own.ban_chatter or own.ban_repetition
    return bool(draft.strip()) and bool(is_set or check(task, draft))


def _find_faults(wanted: Constraints, draft: str) -> Iterator[Finding]:
    if wanted.json_schema is not None:
        for place, problem in find_schema_faults(wanted.json_schema, draft):
            yield _make_finding(draft, place, problem, "Give only JSON that fits the schema.", severity=4)
    for term in wanted.required_terms:
        if not any(_find_term(term, draft)):
            yield _make_finding(draft, None, f"The required term “{term}” is missing.", f"Work in “{term}”.")
    headings = {each["name"].strip(" \t\r#*_").casefold() for each in _HEADING.finditer(draft)}
    for section in wanted.required_sections:
        if section.strip("#: ").casefold() not in headings:
            yield _make_finding(
                draft, None, f"There is no “{section}” section.", f"Add a heading, “{section}”."
            )
    for term in wanted.banned_terms:
        for span in _find_term(term, draft):
            yield _make_finding(draft, span, f"“{term}” is a banned term.", "Say it another way.")


def _find_faults_in_prose(wanted: Constraints, draft: str) -> Iterator[Finding]:
    yield from _check_terminology(wanted.terminology, draft)
    yield from _check_limits(wanted, draft)
    for span in find_chatter(draft):
        severity = 3 if wanted.ban_chatter else 2
        is_placeholder = draft[span[0] : span[1]].lower().startswith(("[insert", "[your"))
        problem = (
            "A placeholder was left in."
            if is_placeholder
            else "This is the model talking, and no part of the text."
        )
        fix, replacement = ("Fill it in.", None) if is_placeholder else ("Remove it.", "")
        yield _make_finding(draft, span, problem, fix, replacement, severity)
    for span, is_sentence in find_repeats(draft):
        problem = "This sentence has been said already." if is_sentence else "These words repeat themselves."
        yield _make_finding(draft, span, problem, "Remove the repeat.", "", 3 if wanted.ban_repetition else 2)


def _check_limits(wanted: Constraints, draft: str) -> Iterator[Finding]:
    """Yield a finding for a long title and for each long sentence, counted without Markdown's marks."""
    if not (wanted.max_sentence_words or wanted.max_title_characters):
        return
    parsed = parse_text(draft)
    title = next(iter(parsed.sentences), None)
    if (
        title
        and title.kind == "heading"
        and len(title.text) > (wanted.max_title_characters or len(title.text))
    ):
        problem = f"The title has {len(title.text):,} characters; the limit is {wanted.max_title_characters}."
        yield _make_finding(draft, parsed.origin(title[:2]), problem, "Shorten it.")
    for each in parsed.sentences if wanted.max_sentence_words else ():
        if not each.columns and (words := count_words(each.text)) > (wanted.max_sentence_words or 0):
            problem = f"This sentence has {words:,} words; the limit is {wanted.max_sentence_words}."
            yield _make_finding(draft, parsed.origin(each[:2]), problem, "Shorten it, or split it in two.")


def _check_terminology(house: dict[str, str], draft: str) -> Iterator[Finding]:
    """Yield a finding for each term that the house style replaces.

    Quotations, code and links keep their own wording.
    """
    is_json = draft.lstrip().startswith(("{", "["))
    spans = (
        [each.span() for each in _VERBATIM.finditer(draft) if not (is_json and each[0][0] == '"')]
        if house
        else []
    )
    verbatim = {at for start, end in spans for at in range(start, end)}
    for avoided, preferred in house.items():
        # Case matters only in a rule that changes it, such as Github to GitHub.
        preferred_spans = [
            (start, end)
            for start, end in _find_term(preferred, draft)
            if (len(preferred) > len(avoided)) or draft[start:end] in (preferred, _capitalise(preferred))
        ]
        in_preferred = {at for start, end in preferred_spans for at in range(start, end)}
        for start, end in _find_term(avoided, draft):
            if start not in verbatim and not (start in in_preferred and end - 1 in in_preferred):
                replacement = (
                    _capitalise(preferred) if draft[start].isupper() and avoided[0].islower() else preferred
                )
                problem = f"The house term for “{draft[start:end]}” is “{preferred}”."
                yield _make_finding(draft, (start, end), problem, f"Say “{replacement}”.", replacement)


def _capitalise(term: str) -> str:
    return term[0].upper() + term[1:] if term.islower() else term


def _find_term(term: str, draft: str) -> Iterator[Span]:
    """Yield the term's spans as whole words, whatever the case, spacing and kind of apostrophe."""
    words = (regex.sub("['’]", "['’]", regex.escape(word)) for word in term.split())
    before, after = (regex.match(_LETTER, end, regex.V1) for end in (term[0], term[-1]))
    pattern = (
        (f"(?<!{_LETTER})" if before else "") + r"\s++".join(words) + (f"(?!{_LETTER})" if after else "")
    )
    return (match.span() for match in regex.finditer(pattern, draft, regex.V1 | regex.IGNORECASE))


def _make_finding(
    draft: str, span: Span | None, problem: str, fix: str, replacement: str | None = None, severity: int = 3
) -> Finding:
    start, end = span or (None, None)
    return Finding(
        criterion="constraints",
        quote=draft[start:end] if span else None,
        start=start,
        end=end,
        problem=problem,
        fix=fix,
        replacement=replacement,
        severity=severity,
        blocking=severity >= 3,
    )
