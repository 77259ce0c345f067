"""Asks one model, in a fresh context, about the criteria that no check or verifier answers."""

from redraft.critics.findings import describe_findings
from redraft.critics.json_request import RepairFailed, ask_for_json
from redraft.critics.protocol import Context
from redraft.critics.reply_schema import UnusableReply, parse_report, report_schema, salvage_report
from redraft.critics.results import with_error
from redraft.critics.stages.combine import combine_report
from redraft.models import ChatModel, ModelError, Request
from redraft.models.prompting import Section, build_conversation, style_section, task_sections
from redraft.records import Assessment, Rubric, Task

_MOST_HINTS = 10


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
        asked, known = ([each.name for each in listed] for listed in (self._asked, self._rubric.criteria))
        data = [draft, task.prompt or "", *(each.text for each in task.sources)]
        data += [each.content for each in task.context]
        request = self._build_request(task, draft, so_far, context)
        try:
            report = ask_for_json(
                self._model, request, lambda reply: parse_report(reply, asked, known, data), context.ask
            )
        except RepairFailed as error:
            try:
                report = salvage_report(error.raw or "", asked, known, data)
            except UnusableReply:
                return with_error(so_far, error)
        except ModelError as error:
            return with_error(so_far, error)
        assessment = combine_report(so_far, report, task, draft, self._rubric)
        return assessment.model_copy(update={"critic_model": self._model.name})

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
