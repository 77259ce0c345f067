"""Assesses labelled drafts under any version of a rubric, paying for no request twice."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple, cast

from redraft.critics.json_request import run_in_parallel
from redraft.critics.own_prompt import assess_with_prompt
from redraft.errors import RedraftError
from redraft.models import ChatModel, Reply, Request, ScriptedModel, connect
from redraft.records import Assessment, Call, Rubric, content_id
from redraft.records.cost import Cost, add_costs
from redraft.records.job import CriticKind
from redraft.records.versions import RECORDED, CostEstimate
from redraft.tuning.holdout import Case
from redraft.tuning.rejudge import rejudge_assessment
from services import batch_settings, model_settings
from services.jobs import choose_settings
from services.jobs.journal import Journal, JournalledModel
from services.workspace import Batch, Workspace
from storage.files import Doc
from storage.replies import ReplyFile

_CHARACTERS_A_TOKEN, _REPLY_TOKENS = 4, 300
_FAILURES_IN_A_ROW = 5


class CaseResult(NamedTuple):
    """One labelled draft's assessment, and the critic that made it."""

    assessment: Assessment
    critic: str
    calls: tuple[Call, ...] = ()
    """The calls that were paid for just now, and not replayed from the journal."""


def is_paid(critic: str) -> bool:
    return critic in ("model", "verifier")


class _UnsavedReplyFile(ReplyFile):
    def write(self, docs: list[Doc]) -> None:
        """Save nothing, since a rehearsal's replies are made up."""


class _CountingModel:
    """A model that records each call that the journal could not answer."""

    def __init__(self, model: ChatModel, paid: list[tuple[Request, Call]]) -> None:
        self.name = model.name
        self._model = model
        self._paid = paid

    def complete(self, request: Request) -> Reply:
        reply = self._model.complete(request)
        self._paid.append((request, reply.call))
        return reply


class CaseJudge:
    """A source of judges for a batch's labelled drafts, which counts the model calls that they make.

    With `rehearsal`, no model is called and nothing is saved: it only counts what would be asked.
    """

    def __init__(
        self,
        workspace: Workspace,
        batch: Batch,
        critic: str,
        *,
        rehearsal: bool = False,
        models: Sequence[ChatModel] = (),
    ) -> None:
        self._workspace = workspace
        self._folder = batch.folder / "replays"
        self._critic = critic
        self._rehearsal = rehearsal
        self._models = {each.name: each for each in models}
        self._asked: list[tuple[Request, Call]] = []

    def judge(self, rubric: Rubric) -> Callable[[Case], CaseResult]:
        """Return a function that assesses a case under the rubric."""
        if self._critic == RECORDED:
            return lambda case: CaseResult(
                rejudge_assessment(case.recorded or Assessment(), rubric), case.critic or RECORDED
            )
        if self._rehearsal:  # An estimate runs no command.
            rest = [each for each in rubric.criteria if each.name not in rubric.outside_checks]
            rubric = rubric.model_copy(update={"criteria": tuple(rest), "outside_checks": ()})
        settings = choose_settings(self._workspace, rubric, cast(CriticKind, self._critic))
        if not is_paid(self._critic):
            free = batch_settings.build_batch_roles(settings).critic
            return lambda case: CaseResult(free.assess(case.task, case.draft), free.name)

        def judge_with_model(case: Case) -> CaseResult:
            journal = self._open_journal(content_id(case.run, case.round))
            asked = list[tuple[Request, Call]]()
            models = {
                role: JournalledModel(_CountingModel(self._model(name), asked), journal)
                for role, name in settings.models.items()
            }
            critic = batch_settings.build_batch_roles(settings, models).critic
            found = critic.assess(case.task, case.draft)
            if found.error:
                journal.discard()
            self._asked += asked
            return CaseResult(found, critic.name, tuple(call for _, call in asked))

        return judge_with_model

    def judge_by_prompt(self, prompt: str, model: str) -> Callable[[Case], CaseResult]:
        """Return a function that assesses a case with a user's own prompt."""

        def judge(case: Case) -> CaseResult:
            journal, asked = (
                self._open_journal(content_id(case.run, case.round)),
                list[tuple[Request, Call]](),
            )
            used = list[tuple[Request, Call]]()
            # A saved reply is free now, and still says what this critic costs.
            saved = _CountingModel(JournalledModel(_CountingModel(self._model(model), asked), journal), used)
            found = assess_with_prompt(prompt, saved, case.task, case.draft)
            if found.error:
                journal.discard()
            self._asked += asked
            return CaseResult(found, model, tuple(call for _, call in used))

        return judge

    def author(self, model: str) -> JournalledModel:
        """Return the model that proposes prompts."""
        return JournalledModel(_CountingModel(self._model(model), self._asked), self._open_journal("prompts"))

    def proposer(self, rubric: Rubric) -> JournalledModel:
        """Return the model that proposes a rewording of the rubric."""
        name = model_settings.model_names(self._workspace, rubric)["critic"]
        return JournalledModel(
            _CountingModel(self._model(name), self._asked), self._open_journal(f"proposal {rubric.version}")
        )

    def rehearse(self, rubrics: Iterable[Rubric], cases: Sequence[Case]) -> None:
        """Count the requests that assessing the cases under each rubric would make.

        A request that an earlier rubric makes too is counted once, as it would be paid for once.
        """
        seen: set[str] = set()
        counted = self._asked
        for judge in map(self.judge, rubrics if is_paid(self._critic) else ()):
            self._asked = []
            for case in cases:
                judge(case)
            counted += [each for each in self._asked if each[0].id + each[1].model not in seen]
            seen |= {request.id + call.model for request, call in self._asked}
        self._asked = counted

    def estimate(self) -> CostEstimate:
        """Estimate the calls, tokens and cost of the requests counted so far."""
        sent = [(call.model, request.characters // _CHARACTERS_A_TOKEN) for request, call in self._asked]
        unpriced = add_costs(Cost(unpriced=((model, (tokens, _REPLY_TOKENS)),)) for model, tokens in sent)
        cost = unpriced.at(model_settings.load_prices(self._workspace))
        return CostEstimate(len(sent), sum(tokens + _REPLY_TOKENS for _, tokens in sent), cost)

    def _open_journal(self, name: str) -> Journal:
        return Journal((_UnsavedReplyFile if self._rehearsal else ReplyFile)(self._folder, name))

    def _model(self, name: str) -> ChatModel:
        if name not in self._models:
            endpoint = model_settings.resolve_endpoint(self._workspace, name)
            self._models[name] = (
                ScriptedModel(_placeholder_reply, name) if self._rehearsal else connect(endpoint)
            )
        return self._models[name]


def _placeholder_reply(request: Request) -> dict[str, Any]:
    """Return the smallest reply that fits the schema, so a rehearsal reaches the critic's later calls."""
    if request.reply_schema is None:
        raise RedraftError(f"The cost of the {request.role}'s calls cannot be estimated.")
    return dict(_minimal_value(request.reply_schema, 0))


def _minimal_value(schema: dict[str, Any], position: int) -> Any:
    if "enum" in schema:
        return schema["enum"][position]
    if schema["type"] == "array":
        return [_minimal_value(schema["items"], at) for at in range(schema.get("minItems", 0))]
    if schema["type"] == "object":
        fields = schema["properties"].items()
        return {name: _minimal_value(each, position if name == "criterion" else 0) for name, each in fields}
    return "" if schema["type"] == "string" else 1


def assess_all(
    workspace: Workspace,
    judge: Callable[[Case], CaseResult],
    cases: Sequence[Case],
    paid: bool,
    report: Callable[[int, int], None],
) -> list[CaseResult]:
    """Judge the cases, several at a time if a model does. Give up after five failed calls in a row."""
    waiting: SimpleQueue[int] = SimpleQueue()
    for position in range(len(cases)):
        waiting.put(position)
    done: dict[int, CaseResult] = {}
    errors: list[str] = []

    def work(_: int) -> None:
        with suppress(Empty):
            while len(errors) < _FAILURES_IN_A_ROW:
                report(len(done), len(cases))
                position = waiting.get_nowait()
                done[position] = judged = judge(cases[position])
                if judged.assessment.error and paid:
                    errors.append(judged.assessment.error)
                else:
                    errors.clear()

    run_in_parallel(work, range(model_settings.load_saved(workspace).concurrency if paid else 1))
    if len(done) < len(cases) or len(errors) == len(cases):
        cause = next(each.assessment.error for each in done.values() if each.assessment.error)
        raise RedraftError(f"{cause} Replies so far are kept, so starting again pays only for the rest.")
    return [done[position] for position in range(len(cases))]
