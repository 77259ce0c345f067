"""Who writes drafts: a model from the task, and a model or the rules from findings."""

import math
from collections.abc import Iterator
from itertools import islice
from typing import Protocol

from redraft.checks.mend import mend
from redraft.critics.findings import VERIFIER, by_check, by_verifier, carried, describe, worst_first
from redraft.loop.scope import instruction
from redraft.loop.trail import Trail, judgement
from redraft.models import Ask, Message, Model, ModelError, Request
from redraft.models.prompting import Section, conversation, prompt, task_sections, unwrap
from redraft.records import Finding, Round, Rubric, SentBack, Task
from redraft.records.base import MAX_DRAFT


class Writer(Protocol):
    def write(self, task: Task, ask: Ask) -> str: ...


class Reviser(Protocol):
    @property
    def author(self) -> str: ...

    def choose(self, task: Task, trail: Trail) -> tuple[int, ...]:
        """Which findings of the kept draft to mend next, by position. None, if it can mend none."""

    def revise(self, task: Task, trail: Trail, targets: tuple[int, ...], ask: Ask) -> str: ...


class ModelWriter:
    def __init__(self, rubric: Rubric, model: Model) -> None:
        self._criteria = "\n".join(criterion.question for criterion in rubric.criteria)
        self._model = model

    def write(self, task: Task, ask: Ask) -> str:
        messages = conversation("writer", [*task_sections(task), ("criteria", self._criteria)])
        return draft_from(ask(self._model, Request(role="writer", messages=messages)).text, "writer")


class ModelReviser:
    author = "reviser"

    def __init__(self, rubric: Rubric, model: Model) -> None:
        self._rubric = rubric
        self._model = model

    def choose(self, task: Task, trail: Trail) -> tuple[int, ...]:
        return tuple(_rewritable(trail, self._rubric)[: self._rubric.limits.top_k])

    def revise(self, task: Task, trail: Trail, targets: tuple[int, ...], ask: Ask) -> str:
        kept, asked = trail.kept, trail.instructions
        refusals = (self._refusal(task, kept, trail.heeded(each)) for each in trail.refused)
        sections = [
            *task_sections(task),
            ("draft", kept.draft),
            *(_editors_brief(asked, kept) if asked else self._critics_brief(trail, targets)),
            ("already fixed", describe(trail.fixed)),
            ("refused attempts", "\n\n".join(refusals)),
        ]
        system, user = conversation("reviser", sections)
        if trail.request:
            system = Message(role="system", content=f"{system.content}\n{prompt('sent_back')}")
        reply = ask(self._model, Request(role="reviser", messages=(system, user)))
        return draft_from(reply.text, "reviser", code_block=not kept.draft.lstrip().startswith("```"))

    def _critics_brief(self, trail: Trail, targets: tuple[int, ...]) -> Iterator[Section]:
        assessment = judgement(trail.kept)
        yield "findings", describe(assessment.findings[position] for position in targets)
        yield "preserve", "\n".join(assessment.preserve)
        yield "scope", instruction(self._rubric.scope)
        if earlier := trail.request and trail.request.sent_back:
            yield "editor asked before", f"{earlier.note or ''}\n{describe(earlier.findings)}".strip()

    def _refusal(self, task: Task, kept: Round, refused: Round) -> str:
        """Why it was refused, and its faults: those of its own making apart from those the kept draft has."""
        findings = judgement(refused).findings
        worst = worst_first(findings, self._rubric)[:5]
        moved = [carried(findings[position], kept.draft, task.sources) for position in worst]
        parts = {
            "It introduced:": describe(finding for finding in moved if finding.stale),
            "It was also faulted for:": describe(finding for finding in moved if not finding.stale),
        }
        lines = [f"{heading}\n{text}" for heading, text in parts.items() if text]
        return "\n".join([f"v{refused.number}: {refused.gate}", *lines])


class RuleReviser:
    author = "rules"

    def __init__(self, rubric: Rubric) -> None:
        self._rubric = rubric

    def choose(self, task: Task, trail: Trail) -> tuple[int, ...]:
        # Rules cost nothing, so they take on enough findings to finish within the limit. After a
        # refusal they go one at a time, to get round the change that caused it.
        limits, order = self._rubric.limits, _rewritable(trail, self._rubric)
        share = math.ceil(len(order) / max(1, limits.max_revisions - trail.revision_count))
        count = 1 if trail.refused else max(limits.top_k, share)
        return tuple(islice(self._mendable(task, trail, order), count))

    def revise(self, task: Task, trail: Trail, targets: tuple[int, ...], ask: Ask) -> str:
        draft = trail.kept.draft
        findings: list[Finding] = [judgement(trail.kept).findings[position] for position in targets]
        # Removals that are each safe can together empty the draft; the first alone is known to work.
        return mend(task, draft, findings) or mend(task, draft, findings[:1]) or draft

    def _mendable(self, task: Task, trail: Trail, order: list[int]) -> Iterator[int]:
        kept = trail.kept
        tried = {kept.draft, *(round_.draft for round_ in trail.refused)}
        for position in order:
            mended = mend(task, kept.draft, [judgement(kept).findings[position]])
            if mended and mended not in tried:
                yield position


class ClaimRemover(RuleReviser):
    """Takes out what the verifier found unsupported. A model asked to mend it would invent something else."""

    author = VERIFIER

    def choose(self, task: Task, trail: Trail) -> tuple[int, ...]:
        findings = judgement(trail.heeded(trail.kept)).findings
        order = worst_first(findings, self._rubric)
        # A wrong figure may be all that is wrong with its sentence, so it gets its chance to be corrected.
        correctable = [span for at in order if by_check(findings[at]) and (span := findings[at].span)]
        claims = [
            at
            for at in order
            if by_verifier(claim := findings[at])
            and not any((claim.start or 0) <= start < (claim.end or 0) for start, _ in correctable)
        ]
        tried = any(each.author == self.author for each in trail.refused)
        removable = tuple(self._mendable(task, trail, claims))
        together = mend(task, trail.kept.draft, [findings[at] for at in removable])
        return removable if together and not tried else removable[:1]


def _editors_brief(asked: SentBack, kept: Round) -> Iterator[Section]:
    """The critic did not know what the editor wants, so it may have asked to preserve those very words."""
    faulted = [finding.quote for finding in asked.findings if finding.quote]
    preserve = () if asked.note else judgement(kept).preserve
    yield "editor note", asked.note or ""
    yield "findings", describe(asked.findings)
    yield (
        "preserve",
        "\n".join(text for text in preserve if not any(quote in text or text in quote for quote in faulted)),
    )


def _rewritable(trail: Trail, rubric: Rubric) -> list[int]:
    findings = judgement(trail.heeded(trail.kept)).findings
    return [at for at in worst_first(findings, rubric) if not by_verifier(findings[at])]


def draft_from(reply: str, role: str, *, code_block: bool = True) -> str:
    draft = unwrap(reply, code_block=code_block)
    if not draft:
        raise ModelError(f"The {role}'s reply was empty.")
    if len(draft) > MAX_DRAFT:
        raise ModelError(f"The {role}'s reply is longer than the {MAX_DRAFT:,} characters a draft may have.")
    return draft
