"""Judges each figure of a draft: contradicted by the sources, absent from them, or in doubt."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, islice

from redraft.checks.declared_citations import is_listed_citation
from redraft.checks.figures.arithmetic import Calculation, find_calculations
from redraft.checks.figures.compare import is_small_count
from redraft.checks.figures.correction import correct_figure
from redraft.checks.figures.counterparts import Counterpart, find_counterpart, is_misplaced
from redraft.checks.figures.derived import find_column_totals, is_derived
from redraft.checks.figures.doubts import can_read, reason_to_doubt
from redraft.checks.figures.lookup import FactIndex, find_facts
from redraft.checks.figures.mentions import Mention, find_mentions
from redraft.checks.figures.parsing.dates import WEEKDAYS, names_month
from redraft.checks.flaw import MOST_FINDINGS, Flaw
from redraft.evidence.parsing import ParsedText, parse_text
from redraft.evidence.source_index import has_source, index_prompt, index_sources
from redraft.records import Finding, Task

_DAYS_A_WEEK = re.compile(r"days? (?:a|per|of the) week\b")
_NEIGHBOURS = 4


def check(task: Task, draft: str) -> list[Finding]:
    """Find the figures that the sources contradict or lack, and the sums that are wrong."""
    parsed, index = parse_text(draft), index_sources(task)
    return [flaw.finding("figures", parsed, index) for flaw in find_flaws(task, draft)]


def applies(task: Task, draft: str) -> bool:
    """Return whether there is a source, or else arithmetic of the draft's own that is wrong."""
    return has_source(task) or bool(find_flaws(task, draft))


@lru_cache(maxsize=32)
def find_flaws(task: Task, draft: str) -> list[Flaw]:
    """Return what is wrong or doubtful in the draft's figures, in order."""
    parsed = parse_text(draft)
    if not find_mentions(parsed):
        return []
    facts, prompt_facts = find_facts(index_sources(task)), find_facts(index_prompt(task.told))
    calculations = list(find_calculations(parsed))
    results = {each.span[0] for each in calculations if each.result} | set(find_column_totals(parsed))
    claims = (pair for pair in find_claimed_figures(parsed) if pair[0].figure.start not in results)
    judged = (
        _judge_figure(claim, neighbours, facts, prompt_facts)
        for claim, neighbours in claims
        if has_source(task)
    )
    flaws = _drop_duplicating_replacements(list(islice(filter(None, judged), MOST_FINDINGS)), parsed)
    # A sum with a wrong figure in it is looked at again once that is mended.
    faulted = {flaw.span[1] for flaw in flaws if flaw.strength != "doubt"}
    checkable = (
        each for each in calculations if faulted.isdisjoint(term.figure.end for term in each.operands)
    )
    flaws += [
        _report_miscalculation(each, facts)
        for each in checkable
        if each.problem and not _is_copied(each, facts)
    ]
    return sorted(flaws, key=lambda flaw: flaw.span)[:MOST_FINDINGS]


def find_claimed_figures(draft: ParsedText) -> Iterator[tuple[Mention, list[Mention]]]:
    """Yield each figure that claims something, with the others near it in its sentence."""
    claims = (
        each
        for each in find_mentions(draft)
        if each.figure.in_name >= each.figure.incidental and not _is_formatting(each)
    )
    for _, group in groupby(claims, key=lambda claim: claim.sentence.start):
        together = list(group)
        for at, claim in enumerate(together):
            yield claim, together[max(0, at - _NEIGHBOURS) : at] + together[at + 1 : at + 1 + _NEIGHBOURS]


def _is_formatting(claim: Mention) -> bool:
    """Return whether it is a JSON draft's key or citation, or the number of a table's row."""
    sentence = claim.sentence
    if sentence.field:
        return is_listed_citation(sentence.field) or (
            sentence.kind == "field" and claim.figure.start < sentence.body
        )
    return claim.figure.start == sentence.start and sentence.columns[:1] in (("#",), ("Step",), ("No.",))


def _judge_figure(
    claim: Mention, neighbours: list[Mention], facts: FactIndex, asked: FactIndex
) -> Flaw | None:
    """Return the flaw in one figure, or None. `asked` holds the figures of the task's prompt."""
    support = facts.supporting(claim)
    # Most figures stand among the source's own words for them, and need no search for a counterpart.
    if any(not each.mention.label and each.mention.topic <= claim.topic for each in support):
        return None
    related = facts.related(claim)
    rival = find_counterpart(claim, related, neighbours)
    if support:
        if rival and can_read(claim, facts) and is_misplaced(claim, rival, support):
            return _report_contradiction(
                claim, rival, "belongs to something else in the source, which here gives"
            )
        return None
    supported = [each for each in neighbours if facts.supporting(each)]
    operands = [each.mention for each in related]
    if (
        asked.supporting(claim)
        or is_derived(claim, neighbours, supported, operands)
        or _is_pieced_together(claim, facts)
    ):
        return None
    is_casual = is_small_count(claim.figure) and claim.figure.values[0] <= 2
    if (is_casual and not (rival and rival.is_plain)) or (claim.figure.in_name and not rival):
        return None
    line = rival.fact.line if rival else next(iter(facts.index.closest(claim.context, 1)), None)
    problem, span = f"“{claim.written}” is not in the source.", claim.figure[:2]
    if why := reason_to_doubt(claim, rival, [*supported, *operands], facts):
        return Flaw("figure", "doubt", span, f"{problem} {why}", "Check it against the source.", line)
    if rival and rival.is_plain:
        return _report_contradiction(claim, rival, "does not match the source, which gives")
    problem += f" The closest that it gives is “{rival.fact.mention.written}”." if rival else ""
    return Flaw("figure", "absent", span, problem, "Use the source's figure, or remove the claim.", line)


def _drop_duplicating_replacements(flaws: list[Flaw], draft: ParsedText) -> list[Flaw]:
    """Return the flaws, with no replacement that would only repeat another figure of its sentence."""
    replacements, repeats = {flaw.span[1]: flaw.replacement for flaw in flaws if flaw.replacement}, set()
    for claim, neighbours in find_claimed_figures(draft) if replacements else ():
        staying = [each.written for each in neighbours if each.figure.end not in replacements]
        if replacements.get(claim.figure.end) in staying and claim.sentence.kind != "row":
            repeats.add(claim.figure.end)
    return [flaw._replace(replacement=None) if flaw.span[1] in repeats else flaw for flaw in flaws]


def _is_pieced_together(claim: Mention, facts: FactIndex) -> bool:
    """Return whether the sources give the figure in parts.

    "Six days a week" may come from named days, and "May 2015" from a month and a year.
    """
    figure = claim.figure
    if figure.kind == "date":
        year, month, day = figure.days[0]
        if day or not year or not month:
            return False
        return facts.has_year(year) and any(names_month(each.text, month) for each in facts.index.texts)
    is_weekly = _DAYS_A_WEEK.search(claim.text, figure.start, figure.end + len(" of the week"))
    return bool(is_weekly) and any(day.lower() in facts.index.stems for day in WEEKDAYS)


def _is_copied(working: Calculation, facts: FactIndex) -> bool:
    """Return whether one source sentence has all the calculation's figures.

    That source may rest on a basis that the draft omits.
    """
    if working.result is None:
        return False
    found = (facts.supporting(each) for each in (working.result, *working.operands))
    return bool(set.intersection(*({fact.line.position for fact in own} for own in found)))


def _report_miscalculation(working: Calculation, facts: FactIndex) -> Flaw:
    line = next((fact.line for each in working.operands for fact in facts.supporting(each)), None)
    fix = f"Say “{working.right}”." if working.right else "Make the words and the figures agree."
    # With no source for the operands, any of them may be the wrong one.
    right = (
        working.right
        if all(facts.supporting(each) for each in working.operands) or not facts.index.lines
        else None
    )
    return Flaw("figure", "contradicted", working.span, working.problem or "", fix, line, right)


def _report_contradiction(claim: Mention, rival: Counterpart, how: str) -> Flaw:
    fact = rival.fact.mention
    start, replacement = correct_figure(claim, fact) if rival.is_only else (claim.figure.start, None)
    fix = f"Say “{replacement}”." if replacement else f"Use the source's figure, “{fact.written}”."
    problem = f"“{claim.written}” {how} “{fact.written}”."
    return Flaw(
        "figure", "contradicted", (start, claim.figure.end), problem, fix, rival.fact.line, replacement
    )
