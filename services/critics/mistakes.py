"""Lists where a critic and people part, counts those drafts by tag, and compares two critics on them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

from redraft.analysis.critic.mistakes import CriticComparison, DraftUsage, Mistakes, TagCount
from redraft.errors import RedraftError
from redraft.models import ModelError, connect
from redraft.records import Assessment, Call
from redraft.records.cost import Cost, Prices, cost_of
from redraft.records.facts import known_total
from redraft.records.tags import ProposedTag
from redraft.tuning.comparison import compare_assessments
from redraft.tuning.holdout import Case
from redraft.tuning.prompts import MAX_NOTES, group_notes
from services import model_settings
from services.access.acting import require
from services.critics import registry
from services.critics.running import require_model
from services.rubrics.labels import read_cases
from services.workspace import Batch, Workspace, batch_named


def labelled_cases(workspace: Workspace, batch: Batch) -> list[Case]:
    return _read_cases(
        batch, (batch.run_version, batch.ledger.version, workspace.read_tags().model_dump_json())
    )


@lru_cache(maxsize=2)
def _read_cases(batch: Batch, version: object) -> list[Case]:
    """Return the batch's labelled drafts. `version` is here only as part of the cache's key."""
    return read_cases(batch)


def assessment_by(case: Case, name: str) -> Assessment | None:
    if name in case.others:
        return case.others[name].assessment
    return case.recorded if name == (case.steered_by or registry.UNNAMED) else None


def cases_of(workspace: Workspace, batch: Batch, name: str) -> list[Case]:
    """Return the labelled drafts that the critic judged, each with that critic's assessment as `recorded`."""
    found = ((each, assessment_by(each, name)) for each in labelled_cases(workspace, batch))
    return [case._replace(recorded=said) for case, said in found if said]


def find_mistakes(workspace: Workspace, batch_name: str, name: str | None) -> Mistakes:
    batch = batch_named(workspace, batch_name)
    name = registry.require_critic(batch, name)
    cases = cases_of(workspace, batch, name)
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for case in cases:
        for tag in case.tags:
            counts[tag].update(
                drafts=1, failed=case.human == "fail", missed=case.is_wrong and case.human == "fail"
            )
    guidance = workspace.read_tags().guidance
    tags = [
        TagCount(tag, guidance.get(tag, ""), each["drafts"], each["failed"], each["missed"])
        for tag, each in counts.items()
    ]
    return Mistakes(
        name,
        len(cases),
        [each for each in cases if each.is_wrong],
        sorted(tags, key=lambda each: -each.drafts),
    )


def compare(workspace: Workspace, batch_name: str, first: str, second: str) -> CriticComparison:
    """Compare two critics on the labelled drafts that both have judged."""
    batch = batch_named(workspace, batch_name)
    if registry.require_critic(batch, first) == registry.require_critic(batch, second):
        raise RedraftError("That is one critic twice. Choose two.")
    found = [
        (each, said) for each in cases_of(workspace, batch, first) if (said := assessment_by(each, second))
    ]
    if not found:
        raise RedraftError(
            f'No labelled draft has a verdict from both "{first}" and "{second}". Label some first.'
        )
    cases, after = [case for case, _ in found], [said for _, said in found]
    pairs = [(case, case._replace(recorded=said)) for case, said in found]
    stated = [(old, new) for old, new in pairs if old.is_stated and new.is_stated]
    prices = model_settings.load_prices(workspace)
    return CriticComparison(
        (first, second),
        compare_assessments(cases, [case.recorded or Assessment() for case in cases], after),
        fixed=[(old, new) for old, new in stated if old.is_wrong and not new.is_wrong],
        broken=[(old, new) for old, new in stated if new.is_wrong and not old.is_wrong],
        costs=(_cost_a_draft(cases, first, prices), _cost_a_draft(cases, second, prices)),
        model_labelled=sum(old.is_model_labelled for old, _ in stated),
    )


def _cost_a_draft(cases: Sequence[Case], name: str, prices: Prices) -> DraftUsage:
    """Return the critic's mean tokens and cost for a draft. Tokens are None unless every call has them."""
    calls: list[Sequence[Call]] = [
        each.others[name].calls if name in each.others else each.calls for each in cases
    ]
    if not (paid := [each for each in calls if each]):
        return None, Cost.of(None)
    every = [call for each in paid for call in each]
    tokens = known_total([n for call in every for n in (call.input_tokens, call.output_tokens)])
    return tokens and tokens / len(paid), cost_of(every, prices).times(1 / len(paid))


def propose_tags(workspace: Workspace, batch_name: str) -> list[ProposedTag]:
    """Have the critic's model group the batch's untagged notes. Nothing is stored until one is confirmed."""
    require("admin")
    batch = batch_named(workspace, batch_name)
    entries = (each for draft in batch.ledger.history.copy() for each in batch.ledger.in_force(*draft))
    decisions = (
        batch.decision(each)
        for each in entries
        if each.facts.question in ("verdict", "adjudication", "missed")
    )
    notes = [(batch.tag_key(each.id), each.note) for each in decisions if each.note and not each.tags][
        -MAX_NOTES:
    ]
    if len(notes) < 2:
        raise RedraftError(
            f'"{batch.name}" has fewer than two notes with no tag. Say why drafts fail as you label.'
        )
    model = connect(model_settings.resolve_endpoint(workspace, require_model(workspace)))
    try:
        groups = group_notes(model, [note for _, note in notes], workspace.read_tags().guidance)
    except ModelError as error:
        raise RedraftError(f"No tags were proposed. {error}") from None
    return [
        ProposedTag(each.name, each.guidance, dict(notes[at - 1] for at in each.notes)) for each in groups
    ]
