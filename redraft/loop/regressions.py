"""Finds the ways in which a revision breaks what was right. Any one refuses it, whatever its score."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from rapidfuzz import fuzz

from redraft.critics.findings import is_from_check, is_material
from redraft.evidence.abstention import ABSTENTION
from redraft.evidence.citation_markers import find_citations
from redraft.evidence.source_index import index_sources
from redraft.loop.defects import introduced_findings
from redraft.loop.history import assessment_of
from redraft.loop.scope import find_scope_breach
from redraft.records import Assessment, Finding, Round, Rubric, Task
from redraft.text.anchor import locate
from redraft.text.sentences import sentence_spans
from redraft.text.words import Span, terms_and_numbers

_RECOGNISABLE = 60
"""The similarity, out of 100, at which a new sentence counts as an old one reworded."""
_CODE = re.compile(
    r" [-+*/=!<>:]?= |\w\(|[{}]$|^(?:def|class|import|return|yield|assert)\b"
    r"|^(?:if|elif|else|for|while)\b.*:$"
)
_REFUSAL = re.compile(
    r"\W{0,9}(?:(?:I(?: am|['’]m) )?(?:sorry|afraid)|I apologi[sz]e|unfortunately|as an AI)?"
    r"[\w ]{0,20}[,.]? ?(?:but )?"
    r"\bI(?: can ?not| can['’]t| won['’]t| will not|(?: am|['’]m) (?:unable|not able) to| must decline to)"
    r" (?:help|assist|comply|fulfil+|revise|rewrite|edit|do (?:that|this)|continue|complete)\b",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"[.!?][\"”’)]?(?: ?\[[^\[\]]{1,20}\]){0,9}$")


def find_regression(task: Task, kept: Round, revision: Round, rubric: Rubric) -> str | None:
    """Return what the revision broke, as a sentence."""
    old, new, before = kept.draft, revision.draft, assessment_of(kept)
    faults = [finding for finding in before.findings if is_material(finding, rubric)]
    asked = kept.sent_back if revision.on_request else None
    faults += asked.findings if asked else ()
    # A note may ask for any passage to go or change, and its writer outranks the critic.
    noted = bool(asked and asked.note)
    targets = [before.findings[position] for position in revision.targets]
    made = introduced_findings(kept, revision, rubric)
    return (
        ("It is empty." if not new.strip() else None)
        or ("It is a refusal, and no revision." if _REFUSAL.match(new) and not _REFUSAL.match(old) else None)
        or _find_broken_criterion(before, assessment_of(revision), made, rubric)
        or _find_new_blocking_defect(before, made)
        or _find_dropped_citation(task, old, new, faults, trimming=noted)
        or _find_dropped_preserved(old, new, () if noted else before.preserve, faults)
        or _find_guess(task, old, new, faults)
        or (None if asked else find_scope_breach(old, revision, rubric.scope, faults, targets))
    )


def share_kept(task: Task, kept: Round, revision: Round, rubric: Rubric) -> float:
    """Return how much of the unfaulted sentences' wording the revision keeps: 0 if it is other text."""
    faults = [finding for finding in assessment_of(kept).findings if is_material(finding, rubric)]
    new, flagged, index = terms_and_numbers(revision.draft), _spans(faults), index_sources(task)
    foreign = [each for each in new - terms_and_numbers(kept.draft) if each[:4] not in index.openings]
    if 2 * len(foreign) > len(new):
        return 0
    sound = " ".join(kept.draft[a:b] for a, b in sentence_spans(kept.draft) if not _touches((a, b), flagged))
    wanted = set() if any(each.criterion == "length" for each in faults) else terms_and_numbers(sound)
    return len(wanted & new) / len(wanted) if wanted else 1


def _find_broken_criterion(
    before: Assessment, after: Assessment, made: Sequence[Finding], rubric: Rubric
) -> str | None:
    """Name a blocking criterion that newly fails, unless only for sentences that were left as they were."""
    failed = {result.criterion for result in before.criteria if result.verdict != "pass"}
    overlooked = {each.criterion for each in after.findings if is_material(each, rubric)}
    overlooked -= {each.criterion for each in made}
    for result in after.criteria:
        if result.blocking and result.verdict == "fail" and result.criterion not in failed | overlooked:
            return f"It breaks the blocking criterion {result.criterion}."
    return None


def _find_new_blocking_defect(before: Assessment, made: Sequence[Finding]) -> str | None:
    """Name a check's new blocking finding, even within a criterion that already failed.

    A model's finding does not count here.
    """
    quotes = {finding.quote for finding in before.findings}
    passages = {finding.passage for finding in before.findings if finding.passage}
    for finding in made:
        known = finding.quote in quotes or finding.passage in passages
        if finding.blocking and is_from_check(finding) and not known:
            return f"It adds a blocking defect: {finding.problem}"
    return None


def _find_dropped_citation(
    task: Task, old: str, new: str, faults: Sequence[Finding], *, trimming: bool
) -> str | None:
    """Name a citation that the revision should not have dropped.

    A citation may go if it was itself at fault, or along with a sentence that had to go.
    """
    still_cited = Counter(number for _, number in find_citations(task, new))
    cited = find_citations(task, old)
    lost = Counter(number for _, number in cited) - still_cited
    if not lost or _is_code(old):
        return None
    removed, flagged = _removed_sentences(old, new), _spans(faults)
    trimming = trimming or any(finding.criterion == "length" for finding in faults)
    markers = {old[start:end] for (start, end), _ in cited}
    # A model critic has no `citations` criterion to fail, so it faults one by quoting it alone.
    wrong = _spans(each for each in faults if each.criterion == "citations" or each.quote in markers)
    for span, number in cited:
        sentence = next((each for each in removed if _touches(each, [span])), None)
        with_sentence = sentence and (trimming or still_cited[number] or _touches(sentence, flagged))
        if with_sentence or _touches(span, wrong):
            lost[number] -= 1
    return f"It drops the citation [{min(+lost)}]." if +lost else None


def _is_code(draft: str) -> bool:
    """Return whether the draft is unfenced code.

    In bare code, `rows[1]` cites nothing. Fenced code is left out, since no marker is read there.
    """
    lines = [line.strip() for part in draft.split("```")[::2] for line in part.splitlines() if line.strip()]
    return 3 * sum(bool(_CODE.search(line)) and not _SENTENCE_END.search(line) for line in lines) > len(lines)


def _find_dropped_preserved(
    old: str, new: str, preserve: Sequence[str], faults: Sequence[Finding]
) -> str | None:
    for text in preserve:
        span = locate(text, old)
        # A critic may ask to keep words that the draft lacks, or the very words that it faults.
        if span and not _touches(span, _spans(faults)) and not locate(old[span[0] : span[1]], new):
            return f"It drops text that was to be preserved: “{text}”"
    return None


def _find_guess(task: Task, old: str, new: str, faults: Sequence[Finding]) -> str | None:
    """Name an admission of not knowing that the revision replaced with a guess.

    Such an admission is taken to be right unless the critic faulted it.
    """
    flagged = _spans(faults)
    right = [
        old[start:end]
        for start, end in sentence_spans(old)
        if ABSTENTION.search(old, start, end) and not _touches((start, end), flagged)
    ]
    remaining = [sentence for sentence in _sentences(new) if ABSTENTION.search(sentence)]
    if len(remaining) >= len(right) or not (added := _added_sentences(old, new)):
        return None
    gone = [sentence for sentence in right if sentence not in remaining] or right
    if omitted := [each.passage for each in faults if each.span is None and each.passage]:
        texts = {number: source.text for number, source in enumerate(task.sources, 1)}
        wanted = " ".join(texts.get(at.source, "")[at.start : at.end] for at in omitted)
        gone = [sentence for sentence in gone if _is_answered_without(wanted, sentence, added)]
    return f"It puts a guess in place of “{gone[0]}”" if gone else None


def _is_answered_without(passages: str, admission: str, added: Iterable[str]) -> bool:
    """Return whether the added sentences answer the admission without drawing on the passages.

    Passages that the critic found left out may hold the answer, and using them is no guess.
    """
    given, subject = terms_and_numbers(passages), terms_and_numbers(ABSTENTION.sub("", admission))
    said = (terms_and_numbers(sentence) for sentence in added if not ABSTENTION.search(sentence))
    return not subject & given and any(terms & subject and not terms & given for terms in said)


def _removed_sentences(old: str, new: str) -> list[Span]:
    present, added = set(_sentences(new)), _added_sentences(old, new)
    return [
        (start, end)
        for start, end in sentence_spans(old)
        if old[start:end] not in present
        and all(fuzz.ratio(old[start:end], sentence) < _RECOGNISABLE for sentence in added)
    ]


def _added_sentences(old: str, new: str) -> set[str]:
    return set(_sentences(new)) - set(_sentences(old))


def _sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def _spans(findings: Iterable[Finding]) -> list[Span]:
    return [finding.span for finding in findings if finding.span]


def _touches(span: Span, others: Iterable[Span]) -> bool:
    return any(span[0] < end and start < span[1] for start, end in others)
