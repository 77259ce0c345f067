"""Verifies findings, classifies and ranks them, and lists them for a prompt."""

import re
from collections.abc import Iterable, Sequence

from redraft.records import Finding, Rubric, Source, Task, content_id
from redraft.records.rubric import STYLE_CRITERION
from redraft.text.anchor import anchor_finding, locate
from redraft.text.words import terms_and_numbers

VERIFIER = "verifier"
LOCAL_VERIFIER = "local verifier"

_WORD = re.compile(r"\w+")
_NOTHING = frozenset(("null", "none", "n/a"))
_REMOVAL = re.compile(r"\W*(?:remove|delete|cut|drop|omit|take out|leave out)\b", re.IGNORECASE)
# A remark made only of these words would fit any text at all.
_GENERIC = frozenset(
    """a add an and are be bit can consider could draft for in is it its little make may might more much need
    needs not of overall part please quite section sentence should slightly some somewhat text that the this
    to too use very wording would writing awkward better clarify clarity clear clearer compelling concise
    detail details engaging enhance enough flow good improve improved improvement polish polished readability
    refine rephrase revise reword rewrite stronger tighten tighter unclear vague weak work
    clearly lack lacking lacks n none null phrase phrased phrasing readable rewritten s with
    worded""".split()  # noqa: SIM905
)


def is_material(finding: Finding, rubric: Rubric) -> bool:
    """Return whether the finding fails the draft, and so may drive a rewrite."""
    if finding.unverified or finding.stale:
        return False
    return finding.blocking or (finding.severity or 0) >= rubric.limits.min_severity


def is_from_check(finding: Finding) -> bool:
    return (finding.found_by or "").endswith(" check")


def is_from_critic(finding: Finding) -> bool:
    """Return whether a model critic made it, alone or on a panel."""
    return (finding.found_by or "").endswith(("critic", "critics"))


def is_doubt(finding: Finding) -> bool:
    """Return whether a check or a verifier only asks a person to look, without claiming a fault."""
    is_ours = is_from_check(finding) or finding.found_by in (VERIFIER, LOCAL_VERIFIER)
    return is_ours and finding.unverified is not None


def is_from_verifier(finding: Finding) -> bool:
    return finding.found_by == VERIFIER


def rank_material_findings(findings: Sequence[Finding], rubric: Rubric) -> list[int]:
    """Return the positions of the material findings, the worst first.

    Code is trusted over a model, so checks win a tie.
    """

    def rank(position: int) -> tuple[bool, int, bool]:
        finding = findings[position]
        return not finding.blocking, -(finding.severity or 0), not is_from_check(finding)

    return sorted((at for at, finding in enumerate(findings) if is_material(finding, rubric)), key=rank)


def verify_finding(finding: Finding, task: Task, draft: str, rubric: Rubric) -> Finding:
    """Return a model's finding, anchored to the draft, and marked if it cannot be relied on."""
    finding = anchor_finding(finding, draft, task.sources)
    cited = finding.style_rule if rubric.style_guide and word_set(finding.style_rule) - _NOTHING else None
    rule = _find_rule(cited or (None if finding.passage else finding.evidence), rubric)
    checked = {"style_rule": rule, "replacement": _check_replacement(finding, draft)}
    finding = finding.model_copy(update=checked | ({} if cited or not rule else {"evidence": None}))
    doubt = _reason_unverified(finding, task, rubric)
    if cited and not rule and finding.criterion == STYLE_CRITERION:
        doubt = doubt or "The rule that it cites is not in the style guide."
    serious = (finding.severity or 0) >= rubric.limits.min_severity
    blocks = any(each.blocking and each.name == finding.criterion for each in rubric.criteria)
    blocking = blocks and serious and doubt is None
    return finding.model_copy(
        update={"unverified": doubt, "blocking": blocking, "draft_id": content_id(draft)}
    )


def _find_rule(quote: str | None, rubric: Rubric) -> str | None:
    """Return the style guide's own words for a rule that a model has quoted, if the guide has them."""
    guide = rubric.style_guide.text if rubric.style_guide else ""
    span = locate(quote, guide) if guide and quote and terms_and_numbers(quote) else None
    return guide[slice(*span)] if span else None


def _check_replacement(finding: Finding, draft: str) -> str | None:
    """Return a model's replacement, unless it would take the place of other words than the model meant."""
    replacement, quote = finding.replacement, (finding.quote or "").strip()
    if replacement is None or finding.span is None or replacement.strip().casefold() in _NOTHING:
        return None
    found = draft[slice(*finding.span)]
    # What a model has abridged, or closed with a full stop of its own, is not what it would replace.
    if len(found.split()) != len(quote.split()) or abs(len(found) - len(quote)) > found.count("\r"):
        return None
    # A model that has no replacement often gives an empty one.
    if replacement.strip() == found or not (replacement.strip() or _REMOVAL.match(finding.fix or "")):
        return None
    return replacement if "\n" in replacement else replacement.strip()


def carry_over_finding(finding: Finding, draft: str, sources: Sequence[Source]) -> Finding:
    """Return a finding from another draft, anchored to this one, or else stale."""
    moved = anchor_finding(finding, draft, sources)
    if finding.span and moved.span is None:
        return moved.model_copy(update={"stale": True})
    return moved.model_copy(update={"draft_id": content_id(draft)})


def describe_findings(findings: Iterable[Finding]) -> str:
    """Return the findings as a numbered list, for a prompt."""
    entries = []
    for number, finding in enumerate(findings, 1):
        details = {"Quote": finding.quote, "Evidence": finding.evidence, "Fix": finding.fix}
        details["Style rule"] = finding.style_rule
        details["Suggested wording"] = None if is_from_check(finding) else finding.replacement
        if finding.changed_from:
            details["Reworded, and not confirmed as mended. It was"] = finding.changed_from
        lines = [f"   {label}: {text}" for label, text in details.items() if text]
        heading = [f"{number}.", finding.criterion and f"({finding.criterion})", finding.problem]
        entries.append("\n".join([" ".join(filter(None, heading)), *lines]))
    return "\n".join(entries)


def word_set(text: str | None) -> frozenset[str]:
    return frozenset(_WORD.findall((text or "").casefold()))


def _reason_unverified(finding: Finding, task: Task, rubric: Rubric) -> str | None:
    """Return why a model's finding cannot be relied on, or None if it can."""
    if finding.quote and finding.span is None:
        return "The quote is not in the draft."
    if not (finding.quote or finding.style_rule or _cites_requirement(finding, task, rubric)):
        return "It quotes neither the draft, nor a requirement or source."
    if word_set(finding.problem) <= _GENERIC and word_set(finding.fix) <= _GENERIC:
        return "It is too vague to act on."
    return None


def _cites_requirement(finding: Finding, task: Task, rubric: Rubric) -> bool:
    if not terms_and_numbers(finding.evidence or ""):  # Any text has a "the" or a full stop.
        return False
    requirements = [task.told or "", *(criterion.question for criterion in rubric.criteria)]
    return finding.passage is not None or any(locate(finding.evidence or "", text) for text in requirements)
