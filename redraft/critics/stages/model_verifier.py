"""Checks each claim against its source passage, one to a call, with nothing else in the context."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from pydantic import BaseModel

from redraft.critics.findings import VERIFIER
from redraft.critics.json_request import ask_for_json, run_in_parallel
from redraft.critics.protocol import Context
from redraft.critics.reply_schema import choice_schema, parse_reply
from redraft.critics.results import with_error, with_missing_sources, with_result
from redraft.critics.score import findings_score
from redraft.evidence import claims as evidence
from redraft.evidence.citation_markers import find_citations
from redraft.evidence.source_index import has_source, index_sources
from redraft.evidence.statements import state_claim, state_lines
from redraft.models import Ask, ChatModel, ModelError, Request
from redraft.models.prompting import build_conversation
from redraft.records import Assessment, CriterionResult, Finding, Rubric, Task, Verdict, content_id
from redraft.records.assessment import CheckedClaim, ClaimVerdict
from redraft.records.rubric import Verification
from redraft.records.wording import format_count

_PARALLEL_CALLS = 4
_SCHEMA = choice_schema("verdict", ["supported", "unsupported", "no_claim", "unknown"])
_Key = tuple[str, str]
"""A claim, and the passage that it is checked against."""


class _Ruling(BaseModel):
    reason: str | None = None
    verdict: ClaimVerdict


class ClaimVerifier:
    def __init__(self, rubric: Rubric, settings: Verification, model: ChatModel) -> None:
        self.name = f"{model.name} as verifier"
        self._rubric = rubric
        self._settings = settings
        self._model = model
        self._criterion = next(each for each in rubric.criteria if each.name == settings.criterion)

    def judge(self, task: Task, draft: str, so_far: Assessment, context: Context) -> Assessment:
        so_far = so_far.model_copy(update={"critic_model": self._model.name})
        if not has_source(task):
            return with_missing_sources(so_far, self._criterion, self._rubric)
        prepared = [
            _prepare(task, each, draft, self._settings.passage_size) for each in evidence.find_claims(draft)
        ]
        claims, error = self._verify_claims(prepared, context)
        so_far = so_far.model_copy(update={"claims": claims})
        if error:
            return with_error(so_far, error)
        if all(claim.verdict == "no_claim" for claim in claims):
            return so_far
        findings = [self._make_finding(claim, draft) for claim in claims if claim.verdict == "unsupported"]
        return with_result(so_far, self._build_result(claims, findings), findings, self._rubric)

    def _verify_claims(
        self, prepared: Sequence[tuple[CheckedClaim, _Key]], context: Context
    ) -> tuple[tuple[CheckedClaim, ...], ModelError | None]:
        """Return the claims with their verdicts, and the first error if a call failed."""
        # A sentence that a revision left alone keeps its ruling: it is paid for, and must not flicker.
        earlier = {
            (claim.text, claim.passage): _Ruling(verdict=claim.verdict, reason=claim.note)
            for claim in (context.parent.claims if context.parent else ())
            if claim.verdict != "unknown"
        }
        rulings = {key: said for claim, key in prepared if (said := earlier.get((claim.text, claim.passage)))}
        wanted = list(dict.fromkeys(key for _, key in prepared))
        todo = [key for key in wanted[: self._settings.max_claims] if key not in rulings]
        error = None
        while todo and not error:
            batch, todo = todo[:_PARALLEL_CALLS], todo[_PARALLEL_CALLS:]
            for key, answered in zip(
                batch, run_in_parallel(partial(self._ask, context.ask), batch), strict=True
            ):
                if isinstance(answered, ModelError):
                    error = error or answered
                else:
                    rulings[key] = answered
        skipped = "It was not checked." if error else "It is past the rubric's limit on claims."
        ruled = (
            (claim, rulings.get(key, _Ruling(verdict="unknown", reason=skipped))) for claim, key in prepared
        )
        return tuple(
            claim.model_copy(update={"verdict": each.verdict, "note": each.reason}) for claim, each in ruled
        ), error

    def _ask(self, ask: Ask, key: _Key) -> _Ruling | ModelError:
        claim, passage = key
        messages = build_conversation("verifier", [("passage", passage), ("claim", claim)])
        request = Request(role="verifier", messages=messages, reply_schema=_SCHEMA, temperature=0)
        try:
            return ask_for_json(
                self._model, request, partial(parse_reply, _Ruling, data=[claim, passage]), ask
            )
        except ModelError as error:
            return error

    def _make_finding(self, claim: CheckedClaim, draft: str) -> Finding:
        return Finding(
            criterion=self._criterion.name,
            problem=f"The source does not support this. {claim.note or ''}".strip(),
            quote=claim.text,
            start=claim.start,
            end=claim.end,
            passage=claim.passage,
            severity=max(4, self._rubric.limits.min_severity),
            blocking=self._criterion.blocking,
            fix="Remove the sentence.",
            found_by=VERIFIER,
            draft_id=content_id(draft),
        )

    def _build_result(self, claims: Sequence[CheckedClaim], findings: Sequence[Finding]) -> CriterionResult:
        count = Counter(claim.verdict for claim in claims)
        verdict: Verdict = "fail" if findings else "unknown" if count["unknown"] else "pass"
        total = format_count(len(claims) - count["no_claim"], "claim")
        unsure = f", and left {count['unknown']} unsettled" if count["unknown"] else ""
        return CriterionResult(
            criterion=self._criterion.name,
            verdict=verdict,
            score=findings_score(findings),
            blocking=self._criterion.blocking,
            note=f"The verifier found support for {count['supported']} of {total}{unsure}.",
        )


def _prepare(task: Task, claim: evidence.Claim, draft: str, size: int) -> tuple[CheckedClaim, _Key]:
    """Return the claim, not yet ruled on, and what the verifier is to be shown."""
    index, (start, end) = index_sources(task), claim.span
    lines = index.excerpt(claim, size, {number for _, number in find_citations(task, claim.text)})
    record = CheckedClaim(
        text=draft[start:end],
        start=start,
        end=end,
        verdict="unknown",
        passage=index.passage(lines[0]) if lines else None,
    )
    return record, (state_claim(claim.sentence) if claim.sentence.columns else claim.text, state_lines(lines))
