"""The writers and revisers: a model that drafts from the task, and a model or rules that mend findings."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

from redraft.critics.findings import (
    VERIFIER,
    carry_over_finding,
    describe_findings,
    is_from_check,
    is_from_critic,
    is_from_verifier,
    rank_material_findings,
)
from redraft.loop.apply_fixes import apply_replacements, remove_sentences
from redraft.loop.history import RunHistory, assessment_of
from redraft.loop.line_ends import restore_line_ends
from redraft.loop.model_edits import apply_edits
from redraft.loop.scope import describe_scope
from redraft.loop.targets import is_long, next_targets, open_positions
from redraft.models import Ask, ChatModel, ModelError, Request
from redraft.models.prompting import Section, build_conversation, style_section, task_sections, unwrap_draft
from redraft.records import Round, Rubric, SentBack, Task
from redraft.records.base import MAX_DRAFT
from redraft.records.run import Declined
from redraft.text.spans import spans_overlap


class Writer(Protocol):
    def write(self, task: Task, ask: Ask) -> str: ...


class Revision(NamedTuple):
    """A revised draft, with the findings that the reviser declined to mend."""

    draft: str
    declined: tuple[Declined, ...] = ()


class Reviser(Protocol):
    @property
    def author(self) -> str: ...

    def choose(self, task: Task, history: RunHistory) -> tuple[int, ...]:
        """Return the positions of the kept draft's findings to mend next: none, if it can mend none."""

    def revise(self, task: Task, history: RunHistory, targets: tuple[int, ...], ask: Ask) -> Revision: ...


class ModelWriter:
    def __init__(self, rubric: Rubric, model: ChatModel) -> None:
        self._rubric = rubric
        self._model = model

    def write(self, task: Task, ask: Ask) -> str:
        criteria = "\n".join(criterion.question for criterion in self._rubric.criteria)
        sections = [*task_sections(task), ("criteria", criteria), style_section(self._rubric)]
        messages = build_conversation("writer", sections, _style_prompts(self._rubric))
        request = Request(role="writer", messages=messages)
        return draft_from(ask(self._model, request).text, request)


class ModelReviser:
    author = "reviser"

    def __init__(self, rubric: Rubric, model: ChatModel) -> None:
        self._rubric = rubric
        self._model = model

    def choose(self, task: Task, history: RunHistory) -> tuple[int, ...]:
        return next_targets(_find_rewritable(history, self._rubric), history, self._rubric)

    def revise(self, task: Task, history: RunHistory, targets: tuple[int, ...], ask: Ask) -> Revision:
        kept, asked = history.kept, history.instructions
        refusals = (
            self._describe_refusal(task, kept, history.dismiss_false_alarms(each)) for each in history.refused
        )
        sections = [
            *task_sections(task),
            style_section(self._rubric),
            ("draft", kept.draft),
            *(_editor_sections(asked, kept) if asked else self._critic_sections(history, targets)),
            ("already fixed", describe_findings(history.fixed)),
            ("refused attempts", "\n\n".join(refusals)),
        ]
        by_edits = bool(targets) and is_long(kept.draft)
        extras = ["sent_back"] * bool(history.request) + _style_prompts(self._rubric) + ["edits"] * by_edits
        messages = build_conversation("reviser", sections, extras)
        findings = [assessment_of(kept).findings[at] for at in targets]
        records = {"findings": findings, "preserve": list(assessment_of(kept).preserve)}
        request = Request(role="reviser", messages=messages, records=records)
        reply = ask(self._model, request).text
        if by_edits and (edited := apply_edits(reply, kept.draft, findings)):
            declined = tuple(Declined(finding=targets[at], reason=why) for at, why in edited.declined.items())
            return Revision(_check_length(edited.draft, "reviser"), declined)
        return Revision(restore_line_ends(kept.draft, draft_from(reply, request), task.format))

    def _critic_sections(self, history: RunHistory, targets: tuple[int, ...]) -> Iterator[Section]:
        assessment = assessment_of(history.kept)
        yield "findings", describe_findings(assessment.findings[position] for position in targets)
        yield "preserve", "\n".join(assessment.preserve)
        yield "scope", describe_scope(self._rubric.scope)
        if earlier := history.request and history.request.sent_back:
            yield (
                "editor asked before",
                f"{earlier.note or ''}\n{describe_findings(earlier.findings)}".strip(),
            )

    def _describe_refusal(self, task: Task, kept: Round, refused: Round) -> str:
        """Return why it was refused, with the faults of its own making apart from the kept draft's."""
        findings = assessment_of(refused).findings
        worst = rank_material_findings(findings, self._rubric)[:5]
        moved = [carry_over_finding(findings[position], kept.draft, task.sources) for position in worst]
        parts = {
            "It introduced:": describe_findings(finding for finding in moved if finding.stale),
            "It was also faulted for:": describe_findings(finding for finding in moved if not finding.stale),
        }
        lines = [f"{heading}\n{text}" for heading, text in parts.items() if text]
        return "\n".join([f"v{refused.number}: {refused.gate}", *lines])


class RuleReviser:
    """A reviser that makes the replacements that the checks are sure of. It never removes a claim."""

    author = "rules"

    def __init__(self, rubric: Rubric) -> None:
        self._rubric = rubric

    def choose(self, task: Task, history: RunHistory) -> tuple[int, ...]:
        draft, findings = history.kept.draft, assessment_of(history.kept).findings
        mendable = [
            at
            for at in _find_rewritable(history, self._rubric)
            if not is_from_critic(findings[at]) and apply_replacements(task, draft, [findings[at]])
        ]
        return next_targets(mendable, history, self._rubric, is_free=True)

    def revise(self, task: Task, history: RunHistory, targets: tuple[int, ...], ask: Ask) -> Revision:
        draft, findings = history.kept.draft, [assessment_of(history.kept).findings[at] for at in targets]
        # Chatter that can each be removed may together be the whole draft.
        return Revision(
            apply_replacements(task, draft, findings)
            or apply_replacements(task, draft, findings[:1])
            or draft
        )


class ClaimRemover:
    """A reviser that removes what a model verifier ruled unsupported.

    Asked to mend it, a model would invent again.
    """

    author = VERIFIER

    def __init__(self, rubric: Rubric) -> None:
        self._rubric = rubric

    def choose(self, task: Task, history: RunHistory) -> tuple[int, ...]:
        findings, order = assessment_of(history.kept).findings, open_positions(history, self._rubric)
        # A wrong figure may be all that is wrong with its sentence, so that is corrected or left to a person.
        checked = [
            span for each in findings if is_from_check(each) and not each.unverified and (span := each.span)
        ]
        claims = [
            at
            for at in order
            if is_from_verifier(findings[at])
            and not any(spans_overlap(findings[at].span or (0, 0), span) for span in checked)
        ]
        removable = tuple(at for at in claims if self._remove_claims(task, history, (at,)))
        tried = any(each.author == self.author for each in history.refused)
        return removable if self._remove_claims(task, history, removable) and not tried else removable[:1]

    def revise(self, task: Task, history: RunHistory, targets: tuple[int, ...], ask: Ask) -> Revision:
        return Revision(self._remove_claims(task, history, targets) or history.kept.draft)

    def _remove_claims(self, task: Task, history: RunHistory, targets: tuple[int, ...]) -> str | None:
        findings = assessment_of(history.kept).findings
        return remove_sentences(
            task, history.kept.draft, [span for at in targets if (span := findings[at].span)]
        )


def _style_prompts(rubric: Rubric) -> list[str]:
    return ["style_author"] if rubric.style_guide else []


def _editor_sections(asked: SentBack, kept: Round) -> Iterator[Section]:
    """Yield the prompt's sections for an editor's instructions.

    The critic did not know what the editor wants, so it may have asked to preserve the faulted words.
    """
    faulted = [finding.quote for finding in asked.findings if finding.quote]
    preserve = () if asked.note else assessment_of(kept).preserve
    yield "editor note", asked.note or ""
    yield "findings", describe_findings(asked.findings)
    yield (
        "preserve",
        "\n".join(text for text in preserve if not any(quote in text or text in quote for quote in faulted)),
    )


def _find_rewritable(history: RunHistory, rubric: Rubric) -> list[int]:
    """Return the positions of the open findings, except the verifier's, whose claims are removed."""
    findings = assessment_of(history.kept).findings
    return [at for at in open_positions(history, rubric) if not is_from_verifier(findings[at])]


def draft_from(reply: str, request: Request) -> str:
    """Return the draft in a model's reply. Raises `ModelError` if there is none, or it is too long."""
    draft = unwrap_draft(reply, request.messages)
    if draft is None:
        raise ModelError(
            f"The {request.role} repeated its prompt in place of a draft. Try again, or use a larger model.",
            raw=reply,
        )
    return _check_length(draft, request.role)


def _check_length(draft: str, role: str) -> str:
    if not draft:
        raise ModelError(f"The {role}'s reply was empty.")
    if len(draft) > MAX_DRAFT:
        raise ModelError(f"The {role}'s reply is longer than the {MAX_DRAFT:,} characters a draft may have.")
    return draft
