"""The local verifier: an entailment model on this machine reads each claim beside the sources."""

from collections.abc import Mapping
from typing import NamedTuple

from redraft.checks.grounding.check import ComparedClaim, compare_claims
from redraft.critics.checks_score import (
    MOST_DOUBTS,
    DraftEstimate,
    ScoredClaim,
    describe_new_words,
    estimate_draft,
)
from redraft.critics.findings import LOCAL_VERIFIER
from redraft.critics.protocol import Context
from redraft.critics.results import with_error, with_missing_sources, with_result
from redraft.critics.score import is_final, with_thresholds
from redraft.critics.score_signals import load_scorer
from redraft.evidence.citation_markers import find_citations
from redraft.evidence.source_index import SourceSentence, has_source, index_sources
from redraft.evidence.statements import split_statement, state_claim, state_lines
from redraft.models import ModelError
from redraft.models.local.entailment import Entailment, EntailmentModel, Pair
from redraft.records import Assessment, CriterionResult, Finding, Rubric, Task, Verdict, content_id
from redraft.records.assessment import CheckedClaim, ClaimVerdict
from redraft.records.rubric import Verification
from redraft.records.wording import format_count
from redraft.text.words import Span

PASSAGE_SIZE = 1_500
"""A passage's size in bytes: about 250 words, which with a claim is most of what the model can take in."""
_SUPPORTED, _CONTRADICTED = 0.5, 0.95
_SURE_LOG_ODDS = 3
"""The log odds against a claim, in a draft that fails, from which it is called unsupported."""


class EntailmentModels(NamedTuple):
    """The entailment models for English and for other languages."""

    english: EntailmentModel
    multilingual: EntailmentModel


class LocalVerifier:
    """The stage that verifies a draft's claims with a local entailment model."""

    name = "local"

    def __init__(
        self,
        rubric: Rubric,
        settings: Verification,
        readers: EntailmentModels,
        passage_size: int = PASSAGE_SIZE,
    ) -> None:
        self._rubric = rubric
        self._settings = settings
        self._readers = readers
        self._passage_size = passage_size
        self._criterion = next(each for each in rubric.criteria if each.name == settings.criterion)

    def judge(self, task: Task, draft: str, so_far: Assessment, context: Context) -> Assessment:
        if not has_source(task):
            return with_missing_sources(so_far, self._criterion, self._rubric)
        so_far = so_far.model_copy(update={"critic_model": self._readers.english.name})
        try:
            readings, why_unread = self.read(task, draft)
        except ModelError as error:
            context.on_failure(error)
            return with_error(so_far, error)
        result, compared = (
            estimate_draft(so_far, task, draft, self._rubric, readings),
            compare_claims(task, draft),
        )
        verdict, note = self._decide_verdict(result, len(readings), len(compared) - len(readings), why_unread)
        findings = [] if verdict == "pass" else self._select_findings(result, verdict, task, draft)
        # A score is an estimate, so without a sure claim it blocks nothing.
        blocking = self._criterion.blocking and (verdict == "pass" or any(each.blocking for each in findings))
        judged = CriterionResult(
            criterion=self._criterion.name, verdict=verdict, score=result.alone, blocking=blocking, note=note
        )
        sure = {each.span for each in findings if not each.unverified}
        claims = tuple(_make_claim_record(each, readings, sure, why_unread, task, draft) for each in compared)
        found = with_result(so_far, judged, findings, self._rubric).model_copy(
            update={"score": result.score, "claims": claims}
        )
        is_open = so_far.verdict == "fail" and not result.faults and len(readings) == len(compared)
        return (
            with_thresholds(found, self._rubric) if is_open and not is_final(found, self._rubric) else found
        )

    def read(self, task: Task, draft: str) -> tuple[dict[Span, Entailment], str]:
        """Return the reading of each claim that could be read, and why any other was not."""
        # Of more claims than the limit, those whose wording strays furthest are read.
        compared = sorted(compare_claims(task, draft), key=lambda each: -each.wording.measures["far_words"])
        index, english, other = index_sources(task), dict[Span, list[Pair]](), dict[Span, list[Pair]]()
        for claim, *_ in compared[: self._settings.max_claims]:
            cited = {number for _, number in find_citations(task, claim.text)}
            lines = index.excerpt(claim, self._passage_size, cited)
            foreign = sum(line.size for line in lines if line.sentence.language != "en")
            is_english = claim.sentence.language == "en" and 5 * foreign <= sum(line.size for line in lines)
            passage, clauses = state_lines(lines), split_statement(state_claim(claim.sentence))
            (english if is_english else other)[claim.span] = [(passage, clause) for clause in clauses]
        readings = _read_weakest_clauses(self._readers.english, english)
        try:
            readings |= _read_weakest_clauses(self._readers.multilingual, other)
        except ModelError as error:  # The English drafts of the batch can do without it.
            return readings, str(error)
        return readings, "It is past the rubric's limit on claims."

    def _decide_verdict(
        self, result: DraftEstimate, read: int, unread: int, why_unread: str
    ) -> tuple[Verdict, str]:
        if not read:
            why = why_unread if unread else "The draft makes no claim that a source could bear out."
            return "unknown", f"{why} A person has to read it."
        verdict, total = (
            (self._rubric.thresholds or load_scorer(result.method).thresholds).verdict(result.alone),
            format_count(read, "claim"),
        )
        if verdict == "fail":
            return (
                "fail",
                "The draft very likely strays from its sources. The likeliest faults are listed first.",
            )
        if unread:
            return "unknown", f"Of {format_count(read + unread, 'claim')}, {unread} went unread. {why_unread}"
        if verdict == "unknown" or (
            self._rubric.thresholds is None and any(map(is_questioned, result.claims))
        ):
            return (
                "unknown",
                f"The local verifier read {total}, and cannot vouch for the draft. Read its doubts.",
            )
        return "pass", f"The local verifier read {total}, and found no likely fault."

    def _select_findings(
        self, result: DraftEstimate, verdict: Verdict, task: Task, draft: str
    ) -> list[Finding]:
        """Return the sure findings, then the doubts. A claim that a check has faulted is left to it."""
        read = [(each, each.reading) for each in result.claims if each.reading]
        weak = [(each, said) for each, said in read if said.supports < _SUPPORTED or is_questioned(each)]
        weak = weak or ([] if result.faults else read[:1])
        is_sure = [verdict == "fail" and each.signals["discounted"] >= _SURE_LOG_ODDS for each, _ in weak]
        found = [
            self._make_finding(*pair, sure, task, draft) for pair, sure in zip(weak, is_sure, strict=True)
        ]
        return [each for each in found if not each.unverified] + [each for each in found if each.unverified][
            :MOST_DOUBTS
        ]

    def _make_finding(
        self, claim: ScoredClaim, reading: Entailment, sure: bool, task: Task, draft: str
    ) -> Finding:
        (start, end), index = claim.compared.claim.span, index_sources(task)
        line = _find_closest_line(claim.compared, task)
        if reading.contradicts >= 0.5:
            problem = "The source contradicts this." if sure else "The source may contradict this."
        else:
            problem = "The source does not support this." if sure else "The source may not support this."
        # The model does not say which words it objects to, and the checks may know.
        detail = claim.doubts[0].problem if claim.doubts else describe_new_words(claim.compared)
        return Finding(
            criterion=self._criterion.name,
            strength="doubt" if not sure else "contradicted" if reading.contradicts >= 0.5 else "absent",
            problem=f"{problem} {detail}".strip(),
            quote=draft[start:end],
            start=start,
            end=end,
            passage=line and index.passage(line),
            evidence=line and index.quote(line),
            severity=max(4, self._rubric.limits.min_severity) if sure else None,
            blocking=sure and self._criterion.blocking,
            fix="Say what the source says, or remove the sentence.",
            found_by=LOCAL_VERIFIER,
            unverified=None if sure else _describe_support(reading),
            draft_id=content_id(draft),
        )


def _read_weakest_clauses(
    reader: EntailmentModel, claims: Mapping[Span, list[Pair]]
) -> dict[Span, Entailment]:
    """Return, for each claim, the reading of its least supported clause."""
    pairs = [pair for own in claims.values() for pair in own]
    readings = dict(zip(pairs, reader.read(pairs), strict=True))
    return {span: min(readings[pair] for pair in own) for span, own in claims.items()}


def is_questioned(claim: ScoredClaim) -> bool:
    """Return whether a claim keeps the draft from passing, however good its score."""
    if claim.reading is None:
        return False
    is_contradicted = claim.reading.contradicts >= _CONTRADICTED and claim.signals["labelled"] < 0.5
    return (
        is_contradicted
        or bool(claim.signals["name"] or claim.signals["mismatch"])
        or claim.signals["discounted"] > 1
    )


def _make_claim_record(
    compared: ComparedClaim,
    readings: Mapping[Span, Entailment],
    sure: set[Span | None],
    why_unread: str,
    task: Task,
    draft: str,
) -> CheckedClaim:
    (start, end), line = compared.claim.span, _find_closest_line(compared, task)
    reading = readings.get((start, end))
    is_supported = reading is not None and reading.supports >= _SUPPORTED
    verdict: ClaimVerdict = (
        "unsupported" if (start, end) in sure else "supported" if is_supported else "unknown"
    )
    passage = index_sources(task).passage(line) if line and reading else None
    note = _describe_support(reading) if reading else why_unread
    return CheckedClaim(
        text=draft[start:end], start=start, end=end, verdict=verdict, passage=passage, note=note
    )


def _find_closest_line(compared: ComparedClaim, task: Task) -> SourceSentence | None:
    """Return the line that is most like the claim, or else the one that the model's passage began with."""
    return next(iter(compared.near or index_sources(task).lines), None)


def _describe_support(reading: Entailment) -> str:
    return f"The model puts the source's support for it at {min(max(reading.supports, 0.01), 0.99):.0%}."
