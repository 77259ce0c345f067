"""The item on screen and the next few, so that the browser can paint the moment a key is pressed."""

from pydantic import Field

from redraft.errors import RedraftError
from redraft.records import Decision, Record, Run
from services import damage, settings
from services.access.acting import require
from services.desk.blind import Blind
from services.desk.proof import Proof, first_proof
from services.desk.queue import Queue, queue_for
from services.desk.sitting import Ref, Sitting
from services.desk.standing import trust_tag
from services.desk.stored import sighted_run, stored_round, stored_run
from services.desk.views import Comparison, RunView, compare, compare_rounds, counterpart, run_view
from services.workspace import Batch, Workspace, batch_named

_UNDOABLE = 20
# Long drafts are sent ahead only while they are cheap, or the item on screen would wait for them.
_MOST_CHARACTERS = 150_000
# A longer text is painted first, and its checks follow.
_QUICK_TO_CHECK = 20_000


class ItemsRequest(Record):
    sitting: Sitting
    run: str | None = None
    """None resumes where the reviewer left off."""
    round: int | None = None
    held: tuple[Ref, ...] = Field(default=(), max_length=200)
    """What the browser already has."""
    count: int = Field(default=12, ge=0, le=50)


class Item(Record):
    ref: Ref
    position: int | None
    previous: Ref | None
    next: Ref | None
    against: int | None = None
    comparison: Comparison | None = None
    proof: Proof | None = None


class Items(Record):
    at: Ref | None
    ahead: tuple[Ref, ...]
    items: tuple[Item, ...]
    runs: tuple[RunView, ...]
    total: int
    done: int
    passed_over: int
    """How many the reviewer cannot judge blind. It is counted only near the queue's end."""
    rationed: bool
    """Items are reserved for a while, so the browser must not sit on them."""
    undoable: tuple[Decision, ...]
    """The reviewer's latest decisions, oldest first."""
    can_revise: bool
    """Whether there is a model to send a text back to."""
    damage: str | None = None


class PairRequest(Record):
    sitting: Sitting
    run: str
    rounds: tuple[int, int]


def items(workspace: Workspace, request: ItemsRequest) -> Items:
    """Damage that is met on the way takes its runs out of the queue, which is then read again."""
    batch = batch_named(workspace, request.sitting.batch)
    while True:
        view = batch.view
        try:
            return _items(workspace, request)
        except RedraftError:
            if batch.view is view:
                raise


def _items(workspace: Workspace, request: ItemsRequest) -> Items:
    require("reviewer" if request.sitting.blind else "viewer", request.sitting.reviewer)
    sitting, batch = request.sitting, batch_named(workspace, request.sitting.batch)
    blind = Blind(batch, sitting) if sitting.blind else None
    queue = queue_for(workspace, batch, sitting, blind)
    named = blind.masked if blind else Ref._make
    at = (
        None
        if request.run is None
        else blind.unmasked(request.run)
        if blind
        else _linked(batch, queue, request)
    )
    offered = queue.offer(at, request.count)
    runs: dict[str, Run] = {}
    found: dict[Ref, Item] = {}
    for ref in (ref for ref in offered if named(ref) not in request.held):
        if sum(map(_size, runs.values())) > _MOST_CHARACTERS:
            break
        if ref.run not in runs:
            runs[ref.run] = stored_run(batch, ref.run)
        previous, next_ = (each and named(each) for each in queue.neighbours(ref, offered))
        found[ref] = Item(ref=named(ref), position=queue.position(ref), previous=previous, next=next_)
    if blind:
        batch.seen.add(
            sitting.reviewer, drafts=[(ref.run, each) for ref in found for each in blind.shown(ref)]
        )
        views = [blind.view(runs[ref.run], ref) for ref in found]
        whole = [_with_other_side(item, view) for item, view in zip(found.values(), views, strict=True)]
    else:
        batch.seen.add(sitting.reviewer, runs)
        views = [run_view(batch, run, trust_tag(workspace, batch.runs[run.id])) for run in runs.values()]
        whole = [_with_comparison(batch, sitting, runs[ref.run], item) for ref, item in found.items()]
    undoable = () if request.held else _undoable(batch, queue, sitting)
    return Items(
        at=named(offered[0]) if offered else None,
        ahead=tuple(map(named, offered[1:])),
        items=tuple(whole),
        runs=tuple(views),
        total=len(queue),
        done=queue.done_count,
        passed_over=queue.passed_over if len(offered) <= min(1, request.count) else 0,
        rationed=queue.rationed,
        can_revise=settings.connection(workspace).configured,
        damage=damage.told(workspace, batch.damaged_files()),
        undoable=tuple(map(blind.masked_decision, undoable)) if blind else undoable,
    )


def pair(workspace: Workspace, request: PairRequest) -> Comparison:
    require("viewer", request.sitting.reviewer)
    run = sighted_run(batch_named(workspace, request.sitting.batch), request.sitting, request.run)
    return compare_rounds(*(stored_round(run, number) for number in request.rounds))


def _linked(batch: Batch, queue: Queue, request: ItemsRequest) -> Ref:
    facts = batch.runs.get(request.run or "")
    if facts and facts.rounds and request.round is None:
        return queue.opening(facts)
    if facts and any(each.number == request.round for each in facts.rounds):
        return Ref(facts.id, request.round or 0)
    run = stored_run(batch, request.run or "")
    if not run.rounds:
        why = run.stop.detail if run.stop and run.stop.detail else "It is still to be written."
        raise RedraftError(f'The run "{run.id}" has no draft. {why}')
    return Ref(run.id, stored_round(run, request.round or 0).number)


def _with_other_side(item: Item, view: RunView) -> Item:
    if len(view.rounds) < 2:
        return item
    return item.model_copy(update={"against": 1, "comparison": compare_rounds(*view.rounds)})


def _with_comparison(batch: Batch, sitting: Sitting, run: Run, item: Item) -> Item:
    round_ = stored_round(run, item.ref.round)
    if sitting.mode == "edit":
        final = run.final or round_
        proof = first_proof(batch, run, round_, final) if len(final.draft) <= _QUICK_TO_CHECK else None
        comparison = proof.comparison if proof else compare(round_.draft, final.draft)
        return item.model_copy(update={"against": final.number, "comparison": comparison, "proof": proof})
    if other := counterpart(run, round_):
        return item.model_copy(update={"against": other.number, "comparison": compare_rounds(round_, other)})
    return item


def _size(run: Run) -> int:
    return sum(len(each.draft) for each in run.rounds) + sum(len(each.text) for each in run.task.sources)


def _undoable(batch: Batch, queue: Queue, sitting: Sitting) -> tuple[Decision, ...]:
    return tuple(
        batch.decision(entry)
        for ref in reversed(queue.latest_first(_UNDOABLE))
        for entry in batch.ledger.in_force(*ref)
        if (entry.facts.reviewer, entry.facts.question) == (sitting.reviewer, sitting.question)
        and entry.facts.blind == sitting.blind
    )
