"""Offers each reviewer their next drafts. It stores nothing: the decisions say where they left off."""

from collections.abc import Collection, Iterator
from itertools import chain, islice

from redraft.analysis.verdicts import is_adjudicated
from redraft.errors import RedraftError
from redraft.records import RunFacts
from services.access.acting import denial_reason
from services.desk.blind import BlindMask
from services.desk.orders import order_for, original_of
from services.desk.session import Ref, ReviewSession
from services.labelling.names import names_of
from services.labelling.plan import DEFAULT_SIZE, draw_sample, plan_of
from services.labelling.reservations import ReservationRequest, reserve
from services.workspace import Batch, Workspace
from storage.files import SaveFailed


class Queue:
    def __init__(self, batch: Batch, session: ReviewSession, other_names: Collection[str] = ()) -> None:
        """Open the queue. What the reviewer answered under `other_names` counts as done."""
        self.batch = batch
        self._session = session
        self._plan = plan_of(batch)
        self._order = order_for(batch, session)
        self._decided = batch.ledger.decided.get((session.reviewer, session.question), {}).copy()
        self._decided_before = {
            ref
            for name in other_names
            for ref in batch.ledger.decided.get((name, session.question), {}).copy()
        }

    def __len__(self) -> int:
        return len(self._order.refs)

    @property
    def rationed(self) -> bool:
        # A viewer reserves nothing.
        return self._plan.reviewers is not None and not denial_reason("reviewer")

    @property
    def done_count(self) -> int:
        return len((self._decided.keys() | self._decided_before) & self._order.keys.keys())

    @property
    def passed_over(self) -> int:
        """How many items are kept from this reviewer because they have seen them."""
        return 0

    def latest_first(self, count: int) -> list[Ref]:
        """Return the drafts on which this reviewer last answered the queue's question."""
        return [Ref(*at) for at in islice(reversed(self._decided), count)]

    def done(self, ref: Ref) -> bool:
        return ref in self._decided or ref in self._decided_before

    def position(self, ref: Ref) -> int | None:
        place = self._order.place(self._listed(ref))
        return None if place is None else place + 1

    def neighbours(self, ref: Ref, offered: list[Ref]) -> tuple[Ref | None, Ref | None]:
        """Return the previous and the next draft. If shared out or blind, they are this reviewer's own."""
        if self.rationed or self._session.blind:
            earlier = [self._listed(each) for each in reversed(self.latest_first(50)) if self.position(each)]
            refs = list(dict.fromkeys([*earlier, *offered]))
            before, after = refs.index(ref) - 1, refs.index(ref) + 1
        else:
            refs, place = self._order.refs, self._place(ref)
            before, after = place - 1 if self.position(ref) else place, place + 1
        return refs[before] if before >= 0 else None, refs[after] if after < len(refs) else None

    def offer(
        self, at: Ref | None, count: int, idle: float, colleagues: Collection[str], spare: Collection[Ref]
    ) -> list[Ref]:
        """Return `at`, or else where the reviewer left off, and up to `count` that are still to decide."""
        waiting = (ref for ref in self._waiting(at) if ref != at)
        if not self.rationed:
            return list(islice(chain([at] if at else [], waiting), count + 1))
        seconds = self._plan.minutes * 60 - idle
        claim = ReservationRequest(self._session.work, self._session.reviewer, seconds, colleagues, spare)
        wanted = chain([at] if at and not self.done(at) else [], waiting) if seconds > 0 else ()
        try:
            granted = reserve(self.batch, claim, wanted, count + 1, self._has_room)
        except SaveFailed:
            if at is None:
                raise
            granted = []  # Nothing can be shared out, but the run that was asked for can be read.
        return list(dict.fromkeys([at, *granted])) if at else granted

    def linked_draft(self, run: RunFacts) -> Ref:
        """Return the draft that a link to the run opens."""
        refs = [Ref(run.id, each.number) for each in run.rounds]
        return next((ref for ref in refs if self.position(ref) and not self.done(ref)), refs[0])

    def _waiting(self, after: Ref | None) -> Iterator[Ref]:
        """Yield the undecided drafts: first those that follow, then those that were skipped."""
        after = after or next(iter(self.latest_first(1)), None)
        start = self._place(after) + 1 if after else 0
        refs = self._order.refs
        following = (refs[place] for place in chain(range(start, len(refs)), range(start)))
        return (ref for ref in following if not self.done(ref))

    def _has_room(self, ref: Ref, holders: set[str]) -> bool:
        in_force = self.batch.ledger.verdicts.get(ref, ())
        return len(holders | {each.reviewer for each in in_force if each.verdict}) < (
            self._plan.reviewers or 1
        )

    def _listed(self, ref: Ref) -> Ref:
        return ref

    def _place(self, ref: Ref) -> int:
        """Return the draft's place, or for one outside the queue, that of its run's nearest earlier one."""
        run, round_ = self._listed(ref)
        earlier = (Ref(run, number) for number in range(round_, max(round_ - 100, -1), -1))
        return next((place for place in map(self._order.place, earlier) if place is not None), -1)


class EditQueue(Queue):
    """A queue of runs to edit. A run has one final text, so one editor's decision settles it for all."""

    @property
    def done_count(self) -> int:
        runs = self.batch.runs
        decided = self.batch.ledger.copies.copy()
        return sum(run in runs and runs[run].rounds[-1].number == round_ for run, round_ in decided)

    def done(self, ref: Ref) -> bool:
        run = self.batch.runs[ref.run]
        return run.stop_reason is None or self.batch.ledger.copy_of(run) is not None

    def linked_draft(self, run: RunFacts) -> Ref:
        return Ref(run.id, original_of(run))

    def _has_room(self, ref: Ref, holders: set[str]) -> bool:
        return not holders

    def _listed(self, ref: Ref) -> Ref:
        return self.linked_draft(self.batch.runs[ref.run])


class DisputeQueue(Queue):
    """The drafts on which people disagree. One adjudication settles a draft."""

    @property
    def done_count(self) -> int:
        return sum(is_adjudicated(self.batch.ledger.verdicts.get(ref, ())) for ref in self._order.refs)

    def done(self, ref: Ref) -> bool:
        return super().done(ref) or is_adjudicated(self.batch.ledger.verdicts.get(ref, ()))

    def _has_room(self, ref: Ref, holders: set[str]) -> bool:
        return not holders


class BlindQueue(Queue):
    """A queue of blind items. One that the reviewer has seen is left for someone else, not replaced."""

    def __init__(self, batch: Batch, session: ReviewSession, blind: BlindMask) -> None:
        super().__init__(batch, session)
        self._blind = blind
        self._decided = {ref: None for ref in self._decided if session.reviewer in self._answered(Ref(*ref))}

    @property
    def passed_over(self) -> int:
        return sum(
            ref not in self._decided and not self._blind.is_still_blind(ref) for ref in self._order.refs
        )

    def done(self, ref: Ref) -> bool:
        return super().done(ref) or not self._blind.is_still_blind(ref)

    def _has_room(self, ref: Ref, holders: set[str]) -> bool:
        stated = {name for name, action in self._answered(ref).items() if action != "cant_judge"}
        return len(holders | stated) < (self._plan.reviewers or 1)

    def _answered(self, ref: Ref) -> dict[str, str]:
        """Return each blind answer's action, by reviewer."""
        ledger, question = self.batch.ledger, self._session.question
        first = ledger.blind.get(ref, ()) if question == "verdict" else ()
        in_force = (entry.facts for entry in ledger.in_force(*ref))
        return {
            each.reviewer: each.action
            for each in (*in_force, *first)
            if each.blind and each.question == question
        }


def queue_for(workspace: Workspace, batch: Batch, session: ReviewSession, blind: BlindMask | None) -> Queue:
    if session.mode == "audit" and session.sample not in plan_of(batch).audits:
        if denial_reason("admin"):
            raise RedraftError(
                "This audit has no sample yet. Ask an admin to draw one on the Labelling page."
            )
        draw_sample(workspace, batch.name, session.sample, DEFAULT_SIZE)
    if blind:
        return BlindQueue(batch, session, blind)
    kind = {"copy": EditQueue, "adjudication": DisputeQueue}.get(session.question, Queue)
    return kind(batch, session, names_of(workspace, session.reviewer) - {session.reviewer})
