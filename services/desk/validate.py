"""Checks a decision against its draft, and adds what only the server knows."""

from redraft.editing.open_findings import open_findings
from redraft.editing.recheck import recheck
from redraft.errors import RedraftError
from redraft.records import Decision, Round, Run
from services.desk.lookup import stored_round
from services.editing.final_copy import build_editing_context, threads_of
from services.workspace import Batch


def validate_decision(batch: Batch, run: Run, decision: Decision) -> Decision:
    round_ = stored_round(run, decision.round)
    assessment = round_.assessment
    if decision.assessment not in (None, assessment.id if assessment else None):
        raise RedraftError("It answers an assessment that this draft does not have. Decide it again.")
    known: dict[str, object] = {"rubric_version": run.setup.rubric_version if run.setup else None}
    if decision.action in ("accept", "reject"):
        _check_verdict(decision, round_)
    elif decision.finding is not None and decision.finding >= len(assessment.findings if assessment else ()):
        raise RedraftError(f"This draft has no finding {decision.finding + 1}.")
    elif decision.action == "missed" and decision.quote and decision.start is not None:
        _check_span(decision, round_)
    elif decision.thread is not None:
        _check_thread(batch, run, decision)
    elif decision.question == "copy" and decision.action != "undo":
        _check_copy(batch, run, decision)
        same = [each for each in run.rounds if each.draft == decision.text]
        known["version"] = max(same, key=lambda each: (each.kept, each.number)).number if same else None
    return decision.model_copy(update=known)


def _check_verdict(decision: Decision, round_: Round) -> None:
    critic = round_.assessment.verdict if round_.assessment else None
    if critic not in ("pass", "fail"):
        raise RedraftError("The critic gave no verdict to accept or reject. Say good or needs work instead.")
    if (decision.verdict == critic) != (decision.action == "accept"):
        raise RedraftError(f"The critic's verdict is {critic}, which does not fit. Decide it again.")


def _check_span(decision: Decision, round_: Round) -> None:
    start, end = decision.start, decision.end
    if start is None or end is None or end > len(round_.draft) or round_.draft[start:end] != decision.quote:
        raise RedraftError("The marked words are not at that place in the draft. Select them again.")


def _check_thread(batch: Batch, run: Run, decision: Decision) -> None:
    """Raise unless the thread is on the decision's round, where the order of its decisions is known."""
    if all((each.id, each.round) != (decision.thread, decision.round) for each in threads_of(batch, run)):
        raise RedraftError("The comment that this answers has been removed. Start a new one.")


def _check_copy(batch: Batch, run: Run, decision: Decision) -> None:
    if run.stop is None:
        raise RedraftError("The run is still in the loop. Decide it once it has stopped.")
    original = run.rounds[0] if decision.original is None else stored_round(run, decision.original)
    text = decision.text or ""
    if decision.action != "discard" and not text.strip():
        raise RedraftError("The text is empty. Discard the run instead.")
    if decision.action != "approve" or (decision.waiver or "").strip():
        return
    editing = build_editing_context(batch, run, original, decision.mended)
    if blocking := [each for each in open_findings(editing, text, recheck(editing, text)) if each.blocking]:
        problem = blocking[0].problem or blocking[0].quote or ""
        state = "was changed but not confirmed as mended" if blocking[0].changed_from else "is open"
        raise RedraftError(
            f"A blocking finding {state}, so approval needs a waiver reason. {problem}".strip()
        )
