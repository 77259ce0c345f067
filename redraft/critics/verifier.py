"""Checks each claim against its source passage, one to a call, with nothing else in the context."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from pydantic import BaseModel

from redraft.critics.asking import answer, together
from redraft.critics.claims import claims_in
from redraft.critics.findings import VERIFIER
from redraft.critics.protocol import Context
from redraft.critics.reply import choice_schema, parse_reply
from redraft.critics.scoring import findings_score
from redraft.critics.stages import interrupted, with_result
from redraft.models import Ask, Model, ModelError, Request
from redraft.models.prompting import conversation
from redraft.records import Assessment, CriterionResult, Finding, Passage, Rubric, Task, Verdict, content_id
from redraft.records.assessment import Claim, ClaimVerdict
from redraft.records.rubric import Verification
from redraft.records.wording import counted
from redraft.text.anchor import closest_passage

_AT_ONCE = 4
_SCHEMA = choice_schema("verdict", ["supported", "unsupported", "no_claim", "unknown"])
_Key = tuple[str, Passage | None]


class _Ruling(BaseModel):
    reason: str | None = None
    verdict: ClaimVerdict


class ClaimVerifier:
    def __init__(self, rubric: Rubric, settings: Verification, model: Model) -> None:
        self.name = f"{model.name} as verifier"
        self._rubric = rubric
        self._settings = settings
        self._model = model
        self._criterion = next(each for each in rubric.criteria if each.name == settings.criterion)

    def judge(self, task: Task, draft: str, so_far: Assessment, context: Context) -> Assessment:
        so_far = so_far.model_copy(update={"critic_model": self._model.name})
        if not any(source.text.strip() for source in task.sources):
            return self._without_sources(so_far)
        claims, error = self._ruled(task, claims_in(task, draft, self._settings.passage_size), context)
        so_far = so_far.model_copy(update={"claims": claims})
        if error:
            return interrupted(so_far, error)
        if all(claim.verdict == "no_claim" for claim in claims):
            return so_far
        findings = [self._finding(claim, task, draft) for claim in claims if claim.verdict == "unsupported"]
        return with_result(so_far, self._result(claims, findings), findings, self._rubric)

    def _ruled(
        self, task: Task, claims: Sequence[Claim], context: Context
    ) -> tuple[tuple[Claim, ...], ModelError | None]:
        # A sentence that a revision left alone keeps its ruling: it is paid for, and must not flicker.
        earlier = context.parent.claims if context.parent else ()
        rulings = {
            _key(claim): _Ruling(verdict=claim.verdict, reason=claim.note)
            for claim in earlier
            if claim.verdict != "unknown"
        }
        wanted = list(dict.fromkeys(_key(claim) for claim in claims if claim.passage))
        todo = [key for key in wanted[: self._settings.max_claims] if key not in rulings]
        error = None
        while todo and not error:
            batch, todo = todo[:_AT_ONCE], todo[_AT_ONCE:]
            for key, said in zip(batch, together(partial(self._ask, task, context.ask), batch), strict=True):
                if isinstance(said, ModelError):
                    error = error or said
                else:
                    rulings[key] = said
        skipped = "It was not checked." if error else "It is past the rubric's limit on claims."
        unasked = _Ruling(verdict="unknown", reason=skipped)
        return tuple(_with(claim, rulings.get(_key(claim), unasked)) for claim in claims), error

    def _ask(self, task: Task, ask: Ask, key: _Key) -> _Ruling | ModelError:
        claim, at = key
        passage = task.sources[at.source - 1].text[at.start : at.end] if at else ""
        messages = conversation("verifier", [("passage", passage), ("claim", claim)])
        request = Request(role="verifier", messages=messages, reply_schema=_SCHEMA, temperature=0)
        try:
            return answer(self._model, request, partial(parse_reply, _Ruling, data=[claim, passage]), ask)
        except ModelError as error:
            return error

    def _finding(self, claim: Claim, task: Task, draft: str) -> Finding:
        return Finding(
            criterion=self._criterion.name,
            problem=f"The source does not support this. {claim.note or ''}".strip(),
            quote=claim.text,
            start=claim.start,
            end=claim.end,
            # One sentence, since the whole passage is too long to read beside a finding.
            passage=closest_passage(claim.text, task.sources),
            severity=max(4, self._rubric.limits.min_severity),
            blocking=self._criterion.blocking,
            fix="Remove the sentence.",
            found_by=VERIFIER,
            draft_id=content_id(draft),
        )

    def _result(self, claims: Sequence[Claim], findings: Sequence[Finding]) -> CriterionResult:
        count = Counter(claim.verdict for claim in claims)
        verdict: Verdict = "fail" if findings else "unknown" if count["unknown"] else "pass"
        total = counted(len(claims) - count["no_claim"], "claim")
        unsure = f", and left {count['unknown']} unsettled" if count["unknown"] else ""
        return CriterionResult(
            criterion=self._criterion.name,
            verdict=verdict,
            score=findings_score(findings),
            blocking=self._criterion.blocking,
            note=f"The verifier found support for {count['supported']} of {total}{unsure}.",
        )

    def _without_sources(self, so_far: Assessment) -> Assessment:
        result = CriterionResult(
            criterion=self._criterion.name,
            verdict="unknown",
            blocking=self._criterion.blocking,
            note="There is no source to verify the claims against.",
        )
        missing = so_far.missing or ("A source to verify the claims against",)
        return with_result(so_far, result, (), self._rubric).model_copy(update={"missing": missing})


def _key(claim: Claim) -> _Key:
    return claim.text, claim.passage


def _with(claim: Claim, ruling: _Ruling) -> Claim:
    if claim.passage is None:
        return claim
    return claim.model_copy(update={"verdict": ruling.verdict, "note": ruling.reason})
