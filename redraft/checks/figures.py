"""Every figure in the draft is in the sources, and belongs there to the same thing."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, permutations

from redraft.checks.arithmetic import Working, workings
from redraft.checks.compare import agrees, family, is_among
from redraft.checks.correction import correction
from redraft.checks.dates import names_month
from redraft.checks.declared import listed_at
from redraft.checks.derived import is_derived
from redraft.checks.evidence import Evidence, evidence_for, evidence_in, passage_of
from redraft.checks.extract import extract_figures
from redraft.checks.figure import Figure
from redraft.checks.mentions import Mention, mentions
from redraft.records import Finding, Task
from redraft.text.anchor import closest_passage

__all__ = ["Figure", "applies", "check", "extract_figures"]

_SAME_SUBJECT = 0.5
_SAME_STATEMENT = 0.7
_MOST_NEIGHBOURS = 8
_DAYS_A_WEEK = re.compile(r"days? (?:a|per|of the) week\b")
_WEEKDAY = re.compile(r"\b(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day")
MOST_FINDINGS = 200


def check(task: Task, draft: str) -> list[Finding]:
    return list(_findings(task, draft))


# The desk checks a text when it fetches it ahead, and again when it is approved.
@lru_cache(maxsize=32)
def _findings(task: Task, draft: str) -> list[Finding]:
    worked = list(workings(draft))
    exempt = {each.span[0] for each in worked if each.result} | listed_at(draft)
    findings: list[Finding] = []
    for claim, neighbours in claims_in(draft) if has_source(task) else ():
        if claim.figure.start not in exempt and (finding := _judged(task, claim, neighbours)):
            findings.append(finding)
        if len(findings) == MOST_FINDINGS:
            break
    faulted = {finding.end for finding in findings}
    # A sum with a wrong figure in it is looked at again once that is mended.
    sound = (each for each in worked if faulted.isdisjoint(term.figure.end for term in each.operands))
    findings += [
        _miscalculated(task, draft, each) for each in sound if each.problem and not _is_copied(task, each)
    ]
    return sorted(findings, key=lambda finding: finding.start or 0)[:MOST_FINDINGS]


def applies(task: Task, draft: str) -> bool:
    """With no source, there is still the draft's own arithmetic to get wrong."""
    return has_source(task) or bool(_findings(task, draft))


def has_source(task: Task) -> bool:
    return any(source.text.strip() for source in task.sources)


def is_small_count(figure: Figure) -> bool:
    """A writer gets "three councillors" by counting names, so its absence from the source proves nothing."""
    if not figure.spelled or figure.kind != "amount":
        return False
    return figure.values[0] == 1 or (figure.unit is None and figure.values[0] <= 10)


def claims_in(draft: str) -> Iterator[tuple[Mention, list[Mention]]]:
    """Each figure that claims something, with the others near it in its sentence."""
    claims = (claim for claim in mentions(draft) if not claim.figure.incidental)
    for _, group in groupby(claims, key=lambda claim: claim.sentence[0]):
        together = list(group)
        for at, claim in enumerate(together):
            reach = _MOST_NEIGHBOURS // 2
            yield claim, together[max(0, at - reach) : at] + together[at + 1 : at + 1 + reach]


def _judged(task: Task, claim: Mention, neighbours: list[Mention]) -> Finding | None:
    evidence = evidence_for(task)
    if evidence.is_common(claim) and evidence.supports(claim):
        return None
    support = evidence.supporting(claim)
    # A figure that the sentence also states is not what this one should have been.
    rivals = [
        rival
        for rival in evidence.rivals(claim)
        if not any(agrees(other.figure, rival.figure) for other in neighbours)
        or _is_swap(claim, rival, support)
    ]
    if support:
        rival = next((rival for rival in rivals if _is_misplaced(claim, rival, support)), None)
        return rival and _contradicted(
            claim, rival, "belongs to something else in the source, which here gives"
        )
    if evidence_in(((0, task.prompt or ""),)).supports(claim):
        return None
    if _is_worked_out(claim, neighbours, evidence) or is_derived(claim, neighbours, evidence):
        return None
    if rival := _plain_rival(claim, rivals):
        return _contradicted(claim, rival, "does not match the source, which gives")
    if is_small_count(claim.figure) or _is_pieced_together(task, claim, evidence):
        return None
    return _unsupported(task, claim, rivals)


def _is_pieced_together(task: Task, claim: Mention, evidence: Evidence) -> bool:
    """A writer gets "six days a week" from opening hours, and "May 2015" from a month and a year apart."""
    figure, texts = claim.figure, [source.text for source in task.sources]
    if figure.kind == "date":
        year, month, day = figure.days[0]
        if day or not year or not month:
            return False
        return evidence.has_year(year) and any(names_month(text, month) for text in texts)
    is_weekly = _DAYS_A_WEEK.search(claim.text, figure.start, figure.end + len(" of the week"))
    return bool(is_weekly) and any(map(_WEEKDAY.search, texts))


def _likeness(claim: Mention, fact: Mention) -> float:
    """How much of the shorter of the two clauses the other one repeats."""
    mine, theirs = claim.words(claim.clause), fact.words(fact.clause)
    shared = len(mine & theirs)
    return shared / max(1, min(len(mine), max(len(theirs), 3)))


def _count_the_same(claim: Mention, fact: Mention) -> bool:
    return not set(claim.figure.nouns).isdisjoint(fact.figure.nouns)


def _plain_rival(claim: Mention, rivals: list[Mention]) -> Mention | None:
    """The one figure that the source gives for the same thing, if there is just one."""
    is_count = family(claim.figure) == "count" and not claim.figure.days
    if is_count and claim.figure.spelled and claim.figure.values[0] == 1:
        # "One date" is usually one of the source's "10 dates", and no rival to them.
        return None
    if is_count and claim.figure.nouns:
        rivals = [rival for rival in rivals if _count_the_same(claim, rival)]
    scored = [(_likeness(claim, rival) + 0.25 * _count_the_same(claim, rival), rival) for rival in rivals]
    if not scored:
        return None
    best, winner = max(scored, key=lambda pair: pair[0])
    is_casual = is_small_count(claim.figure) or (is_count and is_small_count(winner.figure))
    least = _SAME_STATEMENT + 0.25 if is_casual else _SAME_SUBJECT
    is_clear = all(score < best - 0.15 or agrees(winner.figure, rival.figure) for score, rival in scored)
    return winner if best >= least and is_clear else None


def _is_swap(claim: Mention, rival: Mention, support: list[Mention]) -> bool:
    """In "north has 65 and south has 40", each figure is the other's rival."""
    mine = claim.words(claim.clause)
    theirs = rival.words(rival.clause)
    return bool(support and mine) and (mine == theirs or (len(mine) > 1 and mine <= theirs))


def _is_misplaced(claim: Mention, rival: Mention, support: list[Mention]) -> bool:
    """The claim's words fit the rival's clause, and every clause with its figure is about something else."""
    if rival.is_field and all(fact.is_field for fact in support):
        said = claim.words(claim.clause)
        is_named = rival.words(rival.clause) <= said
        return is_named and all(said.isdisjoint(fact.words(fact.clause)) for fact in support)
    if family(claim.figure) == "count" and claim.figure.nouns and not _count_the_same(claim, rival):
        return False
    if family(claim.figure) == "year" and not rival.figure.days:
        return False
    # A time that a table gives day after day outweighs one remark.
    if claim.figure.kind == "time" and len(support) > 2:
        return False
    mine, theirs = claim.words(claim.clause), rival.words(rival.clause)
    least = 1 if mine == theirs else max(2, _SAME_STATEMENT * len(mine))
    if len(mine & theirs) < least or is_small_count(claim.figure):
        return False
    for fact in support:
        own = fact.words(fact.clause)
        if (mine & own) - theirs or not (mine & theirs) - own or not own - mine - theirs:
            return False
    return True


def _is_worked_out(claim: Mention, neighbours: list[Mention], evidence: Evidence) -> bool:
    """Whether it is a conversion, sum, difference or percentage of sound figures in its own sentence."""
    if claim.figure.kind != "amount":
        return False
    sound = [each.figure for each in neighbours if each.figure.kind == "amount" and evidence.supports(each)]
    roughly = claim.figure._replace(hedge="about")
    if any(
        each.unit and roughly.unit and each.unit != roughly.unit and agrees(roughly, each) for each in sound
    ):
        return True
    for first, second in permutations(sound, 2):
        a, b = first.values[0], second.values[0]
        if first.unit != second.unit:
            continue
        results = [a + b, a - b] if first.unit == claim.figure.unit or (first.days and second.days) else []
        if family(claim.figure) == "share" and b:
            results += [a - b] if family(first) == "share" else [100 * a / b, 100 * abs(a - b) / b]
        if is_among(claim.figure, results):
            return True
    return False


def _is_copied(task: Task, working: Working) -> bool:
    """One source sentence has all its figures, and may know of a basis that the draft leaves out."""
    if working.result is None:
        return False
    found = (evidence_for(task).supporting(each) for each in (working.result, *working.operands))
    return bool(set.intersection(*({(fact.source, fact.sentence) for fact in facts} for facts in found)))


def _miscalculated(task: Task, draft: str, working: Working) -> Finding:
    (start, end), right = working.span, working.right
    fact = next((fact for each in working.operands for fact in evidence_for(task).supporting(each)), None)
    passage = fact and passage_of(fact)
    return Finding(
        criterion="figures",
        quote=draft[start:end],
        start=start,
        end=end,
        problem=working.problem,
        evidence=fact.text[passage.start : passage.end] if fact and passage else None,
        passage=passage,
        severity=5,
        blocking=True,
        fix=f"Say “{right}”." if right else "Make the words and the figures agree.",
        replacement=right,
    )


def _contradicted(claim: Mention, rival: Mention, how: str) -> Finding:
    start, replacement = correction(claim, rival)
    passage = passage_of(rival)
    return _finding(claim, start, severity=5).model_copy(
        update={
            "problem": f"“{claim.written}” {how} “{rival.written}”.",
            "evidence": rival.text[passage.start : passage.end],
            "passage": passage,
            "fix": f"Say “{replacement}”." if replacement else f"Use the source's figure, “{rival.written}”.",
            "replacement": replacement,
        }
    )


def _unsupported(task: Task, claim: Mention, rivals: list[Mention]) -> Finding:
    sentence = claim.text[slice(*claim.near(claim.sentence))]
    passage = closest_passage(sentence, task.sources) or (passage_of(rivals[0]) if rivals else None)
    return _finding(claim, claim.figure.start, severity=4).model_copy(
        update={
            "problem": f"“{claim.written}” is not in the source.",
            "evidence": passage and task.sources[passage.source - 1].text[passage.start : passage.end],
            "passage": passage,
            "fix": "Remove the claim, or use a figure that the source gives.",
        }
    )


def _finding(claim: Mention, start: int, severity: int) -> Finding:
    return Finding(
        criterion="figures",
        quote=claim.text[start : claim.figure.end],
        start=start,
        end=claim.figure.end,
        severity=severity,
        blocking=True,
    )
