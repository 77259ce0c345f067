"""Takes one stored run through the loop, and applies the loop's events to it."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from redraft.loop import run_loop
from redraft.loop.budget import CANCELLED
from redraft.loop.history import assessment_of
from redraft.loop.naive_baseline import improve_once
from redraft.loop.strategies import Event
from redraft.models import ChatModel
from redraft.records import Call, Execution, Round, Run, Stop
from redraft.records.job import BatchSettings
from services.batch_settings import build_batch_roles
from services.jobs.journal import Journal, JournalledModel


def run_with_journal(
    run: Run,
    settings: BatchSettings,
    models: Mapping[str, ChatModel],
    journal: Journal,
    cancelled: Callable[[], bool],
) -> Iterator[Event]:
    """Yield the loop's events as they should be stored, with each call charged once."""
    owed = [call for call in run.stop.calls if not journal.holds(call)] if run.stop else []
    charged = [call for round_ in run.rounds for call in round_.calls]

    def calls_to_charge(calls: Sequence[Call]) -> tuple[Call, ...]:
        due = (*owed, *(call for call in calls if not (call in journal.replayed and call in charged)))
        owed.clear()
        return due

    journalled = {role: JournalledModel(model, journal) for role, model in models.items()}
    for event in continue_loop(run, settings, journalled, cancelled):
        if isinstance(event, Round) and (assessment_of(event).error or event.gate_error):
            if cancelled():
                # Being interrupted is no verdict on the draft, and the journal can bring it back.
                yield CANCELLED.model_copy(update={"calls": calls_to_charge(event.calls)})
                return
            journal.discard()
        elif isinstance(event, Stop) and event.reason == "model_error":
            journal.discard()
        journal.finish_step()
        yield (
            event.model_copy(update={"calls": calls_to_charge(event.calls)})
            if isinstance(event, Round | Stop)
            else event
        )


def continue_loop(
    run: Run, settings: BatchSettings, models: Mapping[str, ChatModel], cancelled: Callable[[], bool]
) -> Iterator[Event]:
    """Start or continue the loop on the run, and return its events."""
    if run.setup:  # A run may have been granted more revisions than its batch.
        rubric = settings.rubric.with_limits(max_revisions=run.setup.max_revisions)
        settings = settings.model_copy(update={"rubric": rubric})
    roles = build_batch_roles(settings, models)
    if settings.improve and len(run.rounds) == 1:
        return improve_once(run.task, run.rounds[0], models["reviser"], roles, settings.rubric, cancelled)
    if [(each.number, each.assessment, each.sent_back) for each in run.rounds] == [(0, None, None)]:
        return run_loop(run.task, roles, settings.rubric, draft=run.rounds[0].draft, cancelled=cancelled)
    earlier = [_mark_unrecorded_sources(round_) for round_ in run.rounds]
    return run_loop(
        run.task, roles, settings.rubric, earlier=earlier, execution=run.execution, cancelled=cancelled
    )


def _mark_unrecorded_sources(round_: Round) -> Round:
    """Return the round, marked to be assessed again if its assessment was imported.

    An imported assessment does not say which sources it saw, so the loop must make its own.
    """
    if round_.assessment is None or round_.assessment.sources_id:
        return round_
    assessment = round_.assessment.model_copy(update={"sources_id": "unrecorded"})
    return round_.model_copy(update={"assessment": assessment})


def apply_events(run: Run, events: Sequence[Execution | Round | Stop]) -> Run:
    """Return the run with the events added. A round that someone else stored meanwhile is never replaced."""
    for event in events:
        if isinstance(event, Stop):
            run = run.model_copy(update={"stop": event})
            continue
        if isinstance(event, Execution):
            run = run.model_copy(update={"execution": event})
            continue
        if known := run.round(event.number):
            if known.assessment or known.draft != event.draft:
                break
            event = event.model_copy(update={"author": known.author, "meta": known.meta | event.meta})
        others = (round_ for round_ in run.rounds if round_.number != event.number)
        run = run.model_copy(update={"rounds": (*others, event), "stop": None})
    return run
