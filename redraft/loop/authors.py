"""The writers and revisers: a model that drafts from the task, and a model or rules that mend findings."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

from redraft.critics.findings import VERIFIER, by_check, by_verifier, carried, describe, worst_first
from redraft.loop.edits import apply_edits
from redraft.loop.history import Trail, judgement
from redraft.loop.rule_edits import mend, remove_sentences
from redraft.loop.scope import instruction
from redraft.loop.targets import is_long, next_targets, open_findings
from redraft.models import Ask, Message, Model, ModelError, Request
from redraft.models.prompting import Section, conversation, prompt, task_sections, unwrap
from redraft.records import Round, Rubric, SentBack, Task
from redraft.records.base import MAX_DRAFT
from redraft.records.run import Declined
from redraft.text.spans import overlap


class Writer(Protocol):
    def write(self, task: Task, ask: Ask) -> str: ...


class Revision(NamedTuple):
    """A revised draft, with the findings that the reviser declined to mend."""

    draft: str
    declined: tuple[Declined, ...] = ()


class Reviser(Protocol):
    @property
    def author(self) -> str: ...

    def choose(self, task: Task, trail: Trail) -> tuple[int, ...]:
        """Return the positions of the kept draft's findings to mend next: none, if it can mend none."""

    def revise(self, task: Task, trail: Trail, targets: tuple[int, ...], ask: Ask) -> Revision: ...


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
        return next_targets(_find_rewritable(trail, self._rubric), trail, self._rubric)

    def revise(self, task: Task, trail: Trail, targets: tuple[int, ...], ask: Ask) -> Revision:
        kept, asked = trail.kept, trail.instructions
        refusals = (self._describe_refusal(task, kept, trail.heeded(each)) for each in trail.refused)
        sections = [
            *task_sections(task),
            ("draft", kept.draft),
            *(_editor_sections(asked, kept) if asked else self._critic_sections(trail, targets)),
            ("already fixed", describe(trail.fixed)),
            ("refused attempts", "\n\n".join(refusals)),
        ]
        system, user = conversation("reviser", sections)
        by_edits = bool(targets) and is_long(kept.draft)
        for name in ["sent_back"] * bool(trail.request) + ["edits"] * by_edits:
            system = Message(role="system", content=f"{system.content}\n{prompt(name)}")
        findings = [judgement(kept).findings[at] for at in targets]
        records = {"findings": findings, "preserve": list(judgement(kept).preserve)}
        reply = ask(self._model, Request(role="reviser", messages=(system, user), records=records)).text
        if by_edits and (edited := apply_edits(reply, kept.draft, findings)):
            declined = tuple(Declined(finding=targets[at], reason=why) for at, why in edited.declined.items())
            return Revision(_check_length(edited.draft, "reviser"), declined)
        draft = draft_from(reply, "reviser", code_block=not kept.draft.lstrip().startswith("```"))
        return Revision(draft)

    def _critic_sections(self, trail: Trail, targets: tuple[int, ...]) -> Iterator[Section]:
        assessment = judgement(trail.kept)
        yield "findings", describe(assessment.findings[position] for position in targets)
        yield "preserve", "\n".join(assessment.preserve)
        yield "scope", instruction(self._rubric.scope)
        if earlier := trail.request and trail.request.sent_back:
            yield "editor asked before", f"{earlier.note or ''}\n{describe(earlier.findings)}".strip()

    def _describe_refusal(self, task: Task, kept: Round, refused: Round) -> str:
        """Return why it was refused, with the faults of its own making apart from the kept draft's."""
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
    """A reviser that makes the replacements that the checks are sure of. It never removes a claim."""

    author = "rules"

    def __init__(self, rubric: Rubric) -> None:
        self._rubric = rubric

    def choose(self, task: Task, trail: Trail) -> tuple[int, ...]:
        draft, findings = trail.kept.draft, judgement(trail.kept).findings
        mendable = [at for at in _find_rewritable(trail, self._rubric) if mend(task, draft, [findings[at]])]
        return next_targets(mendable, trail, self._rubric, is_free=True)

    def revise(self, task: Task, trail: Trail, targets: tuple[int, ...], ask: Ask) -> Revision:
        draft, findings = trail.kept.draft, [judgement(trail.kept).findings[at] for at in targets]
        # Chatter that can each be removed may together be the whole draft.
        return Revision(mend(task, draft, findings) or mend(task, draft, findings[:1]) or draft)


class ClaimRemover:
    """A reviser that removes what a model verifier ruled unsupported.

    Asked to mend it, a model would invent again.
    """

    author = VERIFIER

    def __init__(self, rubric: Rubric) -> None:
        self._rubric = rubric

    def choose(self, task: Task, trail: Trail) -> tuple[int, ...]:
        findings, order = judgement(trail.kept).findings, open_findings(trail, self._rubric)
        # A wrong figure may be all that is wrong with its sentence, so that is corrected or left to a person.
        checked = [
            span for each in findings if by_check(each) and not each.unverified and (span := each.span)
        ]
        claims = [
            at
            for at in order
            if by_verifier(findings[at])
            and not any(overlap(findings[at].span or (0, 0), span) for span in checked)
        ]
        removable = tuple(at for at in claims if self._remove_claims(task, trail, (at,)))
        tried = any(each.author == self.author for each in trail.refused)
        return removable if self._remove_claims(task, trail, removable) and not tried else removable[:1]

    def revise(self, task: Task, trail: Trail, targets: tuple[int, ...], ask: Ask) -> Revision:
        return Revision(self._remove_claims(task, trail, targets) or trail.kept.draft)

    def _remove_claims(self, task: Task, trail: Trail, targets: tuple[int, ...]) -> str | None:
        findings = judgement(trail.kept).findings
        return remove_sentences(
            task, trail.kept.draft, [span for at in targets if (span := findings[at].span)]
        )


def _editor_sections(asked: SentBack, kept: Round) -> Iterator[Section]:
    """Yield the prompt's sections for an editor's instructions.

    The critic did not know what the editor wants, so it may have asked to preserve the faulted words.
    """
    faulted = [finding.quote for finding in asked.findings if finding.quote]
    preserve = () if asked.note else judgement(kept).preserve
    yield "editor note", asked.note or ""
    yield "findings", describe(asked.findings)
    yield (
        "preserve",
        "\n".join(text for text in preserve if not any(quote in text or text in quote for quote in faulted)),
    )


def _find_rewritable(trail: Trail, rubric: Rubric) -> list[int]:
    """Return the positions of the open findings, except the verifier's, whose claims are removed."""
    findings = judgement(trail.kept).findings
    return [at for at in open_findings(trail, rubric) if not by_verifier(findings[at])]


def draft_from(reply: str, role: str, *, code_block: bool = True) -> str:
    """Return the draft in a model's reply. Raises `ModelError` if it is empty or too long."""
    return _check_length(unwrap(reply, code_block=code_block), role)


def _check_length(draft: str, role: str) -> str:
    if not draft:
        raise ModelError(f"The {role}'s reply was empty.")
    if len(draft) > MAX_DRAFT:
        raise ModelError(f"The {role}'s reply is longer than the {MAX_DRAFT:,} characters a draft may have.")
    return draft
