"""Asks one model, in a fresh context, about the criteria that no check or verifier answers."""

from redraft.critics.excerpts import with_excerpts
from redraft.critics.findings import describe_findings
from redraft.critics.json_request import RepairFailed, ask_for_json
from redraft.critics.protocol import Context
from redraft.critics.reply_schema import (
    CriticReport,
    UnusableReply,
    parse_report,
    report_schema,
    salvage_report,
)
from redraft.critics.results import with_error
from redraft.critics.stages.combine import combine_report
from redraft.models import ChatModel, ModelError, Request
from redraft.models.prompting import Section, build_conversation, style_section, task_sections
from redraft.models.protocol import PromptTooLong
from redraft.records import Assessment, Rubric, Task

_MOST_HINTS = 10
_LEAST_OF_SOURCES = 2_000
"""The fewest characters of sources that are worth sending in place of the whole."""


class RubricCritic:
    def __init__(self, rubric: Rubric, model: ChatModel, focus: str = "") -> None:
        """Set up the critic. `focus` is the role that it reads in, as a member of a panel."""
        self.name = model.name
        self._rubric = rubric
        self._model = model
        self._focus = focus
        self._asked = rubric.critic_criteria

    def judge(self, task: Task, draft: str, so_far: Assessment, context: Context) -> Assessment:
        if not self._asked:
            return so_far
        whole = sum(len(each.text) for each in task.sources)
        room, shown = whole, task
        while True:
            try:
                report = self._ask(task, draft, self._build_request(shown, draft, so_far, context), context)
                break
            except ModelError as error:
                room = min(room // 2, _count_room(error) or room)
                if not isinstance(error, PromptTooLong) or room < _LEAST_OF_SOURCES:
                    return with_error(so_far, error)
                shown = with_excerpts(task, draft, room)
        assessment = combine_report(so_far, report, task, draft, self._rubric)
        critique = assessment.critique
        if shown is not task:
            read = f"{sum(len(each.text) for each in shown.sources):,} of their {whole:,} characters"
            cut = (
                "The sources did not fit the model, so it read only "
                f"the passages closest to the draft: {read}."
            )
            critique = f"{cut} {critique or ''}".strip()
        return assessment.model_copy(update={"critic_model": self._model.name, "critique": critique})

    def _ask(self, task: Task, draft: str, request: Request, context: Context) -> CriticReport:
        asked, known = ([each.name for each in listed] for listed in (self._asked, self._rubric.criteria))
        data = [draft, task.prompt or "", *(each.text for each in task.sources)]
        data += [each.content for each in task.context]
        try:
            return ask_for_json(
                self._model, request, lambda reply: parse_report(reply, asked, known, data), context.ask
            )
        except RepairFailed as error:
            try:
                return salvage_report(error.raw or "", asked, known, data)
            except UnusableReply:
                raise error from None

    def _build_request(self, task: Task, draft: str, so_far: Assessment, context: Context) -> Request:
        # A command's output has timings in it, so a resumed run would not find this request's saved reply.
        found = (
            each.model_copy(update={"evidence": None})
            if each.criterion in self._rubric.outside_checks
            else each
            for each in so_far.findings
            if each.strength != "absent"
        )
        absent = [each for each in so_far.findings if each.strength == "absent" and not each.unverified]
        sections = [
            ("your role", self._focus),
            *task_sections(task),
            ("criteria", "\n".join(f"{each.name}: {each.question}" for each in self._asked)),
            style_section(self._rubric),
            *example_sections(self._rubric),
            ("found by checks", describe_findings(found)),
            ("not found in the sources", describe_findings(absent)),
            ("hints", describe_findings(context.hints[:_MOST_HINTS])),
            ("already fixed", describe_findings(context.fixed)),
            ("draft", draft),
        ]
        has_guide = self._rubric.style_guide is not None
        extras = {
            "panellist": self._focus,
            "examples": self._rubric.examples,
            "absent": absent,
            "hints": context.hints,
            "style_critic": has_guide,
        }
        messages = build_conversation("critic", sections, (name for name, wanted in extras.items() if wanted))
        system = f"{messages[0].content}\n{_write_form([each.name for each in self._asked])}"
        messages = (messages[0].model_copy(update={"content": system}), *messages[1:])
        schema = report_schema([each.name for each in self._asked], bool(absent), has_guide)
        return Request(role="critic", messages=messages, reply_schema=schema, temperature=0)


def _count_room(error: ModelError) -> int:
    """Return how many characters of sources may fit, going by the tokens that were read, or 0 if unknown."""
    # At about four characters a token, this leaves half for the rest of the prompt and the reply.
    return 2 * (error.call.input_tokens or 0) if error.call else 0


def _write_form(names: list[str]) -> str:
    """Return the results to give, by the rubric's own names. A small model would copy any other."""
    results = (
        f'{{"criterion": "{each}", "note": <string>, "verdict": <string>, "score": <number>}}'
        for each in names
    )
    return "The list `criteria` in your reply has exactly these results:\n\n" + ",\n".join(results)


def example_sections(rubric: Rubric) -> list[Section]:
    """Return the rubric's examples as sections of a prompt."""
    return [
        (f"example {number} {part}", text)
        for number, each in enumerate(rubric.examples, 1)
        for part, text in (
            ("source", each.source),
            ("draft", each.draft),
            ("verdict", f"{each.verdict}: {each.why}"),
        )
    ]
