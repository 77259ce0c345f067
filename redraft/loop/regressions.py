"""The ways in which a revision can break what was right. Any one refuses it, whatever its score."""

from collections import Counter
from collections.abc import Iterable, Sequence

from rapidfuzz import fuzz

from redraft.checks.silence import ABSTENTION
from redraft.critics.claims import citations
from redraft.critics.findings import by_check, is_material
from redraft.loop.scope import out_of_scope
from redraft.loop.trail import judgement
from redraft.records import Assessment, Finding, Round, Rubric, Task
from redraft.text.anchor import locate
from redraft.text.sentences import sentence_spans
from redraft.text.words import Span

_RECOGNISABLE = 60
"""How alike, out of 100, a new sentence must be to count as an old one reworded."""


def regression(task: Task, kept: Round, revision: Round, rubric: Rubric) -> str | None:
    """What the revision broke, as a sentence."""
    old, new, before = kept.draft, revision.draft, judgement(kept)
    faults = [finding for finding in before.findings if is_material(finding, rubric)]
    asked = kept.sent_back if revision.on_request else None
    faults += asked.findings if asked else ()
    # A note may ask for any passage to go or change, and its writer outranks the critic.
    noted = bool(asked and asked.note)
    targets = [before.findings[position] for position in revision.targets]
    return (
        ("It is empty." if not new.strip() else None)
        or _broken_criterion(before, judgement(revision))
        or _new_blocking_defect(before, judgement(revision))
        or _dropped_citation(task, old, new, faults, trimming=noted)
        or _dropped_preserved(old, new, () if noted else before.preserve, faults)
        or _guess(old, new, faults)
        or (None if asked else out_of_scope(old, revision, rubric.scope, faults, targets))
    )


def _broken_criterion(before: Assessment, after: Assessment) -> str | None:
    failed = {result.criterion for result in before.criteria if result.verdict != "pass"}
    for result in after.criteria:
        if result.blocking and result.verdict == "fail" and result.criterion not in failed:
            return f"It breaks the blocking criterion {result.criterion}."
    return None


def _new_blocking_defect(before: Assessment, after: Assessment) -> str | None:
    """Within a criterion that already failed. Only checks count: a model may have overlooked it before."""
    quotes = {finding.quote for finding in before.findings}
    passages = {finding.passage for finding in before.findings if finding.passage}
    for finding in after.findings:
        known = finding.quote in quotes or finding.passage in passages
        if finding.blocking and by_check(finding) and not known:
            return f"It adds a blocking defect: {finding.problem}"
    return None


def _dropped_citation(
    task: Task, old: str, new: str, faults: Sequence[Finding], *, trimming: bool
) -> str | None:
    """A citation may go if it was itself at fault, or along with a sentence that had to go."""
    still_cited = Counter(number for _, number in citations(task, new))
    cited = citations(task, old)
    lost = Counter(number for _, number in cited) - still_cited
    if not lost:
        return None
    removed, flagged = _removed_sentences(old, new), _spans(faults)
    trimming = trimming or any(finding.criterion == "length" for finding in faults)
    wrong = _spans(finding for finding in faults if finding.criterion == "citations")
    for span, number in cited:
        sentence = next((each for each in removed if _touches(each, [span])), None)
        with_sentence = sentence and (trimming or still_cited[number] or _touches(sentence, flagged))
        if with_sentence or _touches(span, wrong):
            lost[number] -= 1
    return f"It drops the citation [{min(+lost)}]." if +lost else None


def _dropped_preserved(old: str, new: str, preserve: Sequence[str], faults: Sequence[Finding]) -> str | None:
    for text in preserve:
        span = locate(text, old)
        # A critic may ask to keep words that the draft lacks, or the very words that it faults.
        if span and not _touches(span, _spans(faults)) and not locate(old[span[0] : span[1]], new):
            return f"It drops text that was to be preserved: “{text}”"
    return None


def _guess(old: str, new: str, faults: Sequence[Finding]) -> str | None:
    """An admission of not knowing is taken to be right unless the critic faulted it."""
    if any(finding.span is None and finding.passage for finding in faults):
        return None
    flagged = _spans(faults)
    right = [
        old[start:end]
        for start, end in sentence_spans(old)
        if ABSTENTION.search(old, start, end) and not _touches((start, end), flagged)
    ]
    remaining = [sentence for sentence in _sentences(new) if ABSTENTION.search(sentence)]
    if len(remaining) >= len(right) or not _added_sentences(old, new):
        return None
    gone = next((sentence for sentence in right if sentence not in remaining), right[0])
    return f"It puts a guess in place of “{gone}”"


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
