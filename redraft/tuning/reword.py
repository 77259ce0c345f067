"""Has a model reword the criteria and pick worked examples, from where people corrected the critic."""

from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest

from pydantic import BaseModel, Field

from redraft.critics.excerpts import excerpt_sources
from redraft.critics.findings import describe_findings
from redraft.critics.json_request import ask_for_json
from redraft.critics.reply_schema import UnusableReply, parse_reply
from redraft.errors import RedraftError
from redraft.models import ChatModel, Request
from redraft.models.prompting import Section, build_conversation, describe_context
from redraft.models.protocol import ask_directly
from redraft.models.schemas import array_of, object_of, one_of
from redraft.records import Rubric
from redraft.records.rubric import Example
from redraft.tuning.holdout import Case

_CASES, _NEW_EXAMPLES, _ALL_EXAMPLES = 16, 4, 8
_DRAFT, _SOURCE, _REVIEW = 3_000, 2_000, 2_000
_MARKS = {"false_alarm": "False alarm", "wrong_severity": "Wrong severity", "missed": "Missed defect"}


class _Question(BaseModel):
    criterion: str
    question: str = Field(min_length=1, max_length=2_000)


class _Chosen(BaseModel):
    case: int
    why: str = Field(min_length=1, max_length=2_000)


class _Proposal(BaseModel):
    summary: str = Field(max_length=2_000)
    criteria: list[_Question] = []
    examples: list[_Chosen] = []


def choose_lessons(cases: Sequence[Case]) -> list[Case]:
    """Choose the cases with most to teach, fails and passes in turn so as not to skew the rubric."""

    def priority(case: Case) -> int:
        said = case.recorded.verdict if case.recorded else None
        split = len({each.verdict for each in case.decisions if each.verdict}) > 1
        return 2 * (said != case.human) + min(3, len(list(_list_remarks(case)))) + split

    ranked = sorted(filter(priority, cases), key=priority, reverse=True)
    sides = ([case for case in ranked if case.human == verdict] for verdict in ("fail", "pass"))
    return [case for case in chain(*zip_longest(*sides)) if case and case.draft.strip()][:_CASES]


def request_for(rubric: Rubric, shown: Sequence[Case]) -> Request:
    if not rubric.critic_criteria:
        raise RedraftError(
            f"Checks answer every criterion of {rubric.name}, so none can be reworded. Refit it."
        )
    if not shown:
        raise RedraftError("People agreed with the critic and left no notes. Label more drafts at the desk.")
    sections: list[Section] = [
        ("criteria", "\n".join(f"{each.name}: {each.question}" for each in rubric.critic_criteria))
    ]
    sections += describe_cases(shown)
    text, names = {"type": "string"}, [each.name for each in rubric.critic_criteria]
    schema = object_of(
        summary=text,
        criteria=array_of(object_of(criterion=one_of(names), question=text)),
        examples=array_of(object_of(case={"type": "integer"}, why=text)),
    )
    return Request(
        role="critic", messages=build_conversation("rubric", sections), reply_schema=schema, temperature=0
    )


def describe_cases(cases: Sequence[Case]) -> Iterator[Section]:
    for number, case in enumerate(cases, 1):
        parts = {
            "conversation": describe_context(case.task)[-_SOURCE:],
            "task": (case.task.prompt or "")[:_SOURCE],
            "source": _excerpt_source(case),
            "draft": case.draft[:_DRAFT],
            "review": _describe_review(case),
        }
        yield from ((f"case {number} {part}", text) for part, text in parts.items())


def reword(rubric: Rubric, shown: Sequence[Case], model: ChatModel) -> tuple[Rubric, str]:
    """Return the reworded rubric, and the model's summary of its changes.

    An example's text and verdict come from the case, never the model.
    """

    def parse(reply: str) -> _Proposal:
        proposal = parse_reply(_Proposal, reply, [case.draft for case in shown])
        names = [each.name for each in rubric.critic_criteria]
        if any(each.criterion not in names for each in proposal.criteria):
            raise UnusableReply(f"criteria: reword only {', '.join(names)}")
        if any(not 1 <= each.case <= len(shown) for each in proposal.examples):
            raise UnusableReply(f"examples: cases run from 1 to {len(shown)}")
        return proposal

    proposal = ask_for_json(model, request_for(rubric, shown), parse, ask_directly)
    questions = {each.criterion: each.question.strip() for each in proposal.criteria}
    criteria = [
        c.model_copy(update={"question": questions.get(c.name) or c.question}) for c in rubric.criteria
    ]
    examples = {each.draft: each for each in rubric.examples}
    for chosen in proposal.examples[:_NEW_EXAMPLES]:
        case = shown[chosen.case - 1]
        draft = case.draft[:_DRAFT]
        examples[draft] = Example(
            draft=draft, verdict=case.human or "fail", why=chosen.why, source=_excerpt_source(case)
        )
    kept = [*examples.values()][-max(_ALL_EXAMPLES, len(rubric.examples)) :]
    return rubric.changed(criteria=criteria, examples=kept), proposal.summary


def _excerpt_source(case: Case) -> str:
    return "\n".join(excerpt_sources(case.task, case.draft, _SOURCE))


def _describe_review(case: Case) -> str:
    votes = [each.verdict for each in case.decisions if each.question == "verdict" and each.verdict]
    found = case.recorded
    lines = [
        f"People: {case.human} ({votes.count('pass')} passed it, {votes.count('fail')} failed it)",
        f"Critic: {(found and found.verdict) or 'no verdict'}",
        *_list_remarks(case),
        f"Tags: {', '.join(case.tags)}" if case.tags else "",
        f"The critic's reasoning: {found.critique}"
        if found and found.critique and not found.findings
        else "",
        f"The critic's findings:\n{describe_findings(found.findings)}" if found and found.findings else "",
    ]
    return "\n".join(filter(None, lines))[:_REVIEW]


def _list_remarks(case: Case) -> Iterator[str]:
    for each in case.decisions:
        about = f"finding {each.finding + 1}" if each.finding is not None else each.quote
        severity = f"severity {each.severity}" if each.severity else None
        if each.action in _MARKS or each.note:
            said = "; ".join(filter(None, (about, severity, each.note)))
            yield f"{_MARKS.get(each.action, 'Note')}: {said}"
