"""The desk's blind modes. The browser gets a token, the task and the text, and nothing else of the run."""

import hmac
from typing import Any, get_args

from redraft.errors import RedraftError
from redraft.records import UNRECORDED, Decision, Run, Stop
from redraft.records.labelling import Sample
from services.desk.orders import order_for
from services.desk.sitting import Ref, Sitting
from services.desk.stored import stored_round
from services.desk.views import RoundView, RunView
from services.labelling.plan import in_sample, rank, secret_of
from services.labelling.seen import blind_to
from services.workspace import Batch

_SIDES = ("left", "right")
_ANSWERS = {"verdict": ("label", "cant_judge", "undo"), "preference": (*_SIDES, "no_preference", "undo")}


class Blind:
    def __init__(self, batch: Batch, sitting: Sitting) -> None:
        self._batch = batch
        self._sitting = sitting
        self._secret = secret_of(batch).encode()
        batch.seen.refresh()

    def masked(self, ref: Ref) -> Ref:
        message = f"{self._sitting.mode}:{ref.round}:{ref.run}".encode()
        return Ref(hmac.new(self._secret, message, "sha256").hexdigest()[:24], 0)

    def unmasked(self, token: str) -> Ref:
        # What this reviewer was sent is a short list, where the whole order may be a long one.
        sent = (Ref(*draft) for draft in self._batch.seen.drafts_of(self._sitting.reviewer))
        for refs in (sent, order_for(self._batch, self._sitting).refs):
            if ref := next((ref for ref in refs if self.masked(ref).run == token), None):
                return ref
        raise RedraftError("That is not an item of this sample. Go to the queue for the next one.")

    def shown(self, ref: Ref) -> list[int]:
        """The rounds on screen, from left to right. Sides are shuffled for each reviewer and run."""
        if self._sitting.mode == "audit":
            return [ref.round]
        pair = [self._batch.runs[ref.run].rounds[0].number, ref.round]
        return pair if rank(self._secret, self._sitting.reviewer, ref.run) < 0.5 else pair[::-1]

    def holds(self, ref: Ref) -> bool:
        return blind_to(self._batch, self._sitting.reviewer, ref.run, set(self.shown(ref)))

    def view(self, run: Run, ref: Ref) -> RunView:
        drafts = [stored_round(run, number).draft for number in self.shown(ref)]
        own = [
            each
            for each in self._batch.history(*ref)
            if (each.reviewer, each.question) == (self._sitting.reviewer, self._sitting.question)
            and each.blind
        ]
        return RunView(
            id=self.masked(ref).run,
            title="Blind audit" if self._sitting.mode == "audit" else "Blind comparison",
            task=run.task,
            rounds=tuple(RoundView(number=at, draft=draft) for at, draft in enumerate(drafts)),
            decisions=tuple(map(self.masked_decision, own)),
            stop=Stop(reason=UNRECORDED),
        )

    def masked_decision(self, decision: Decision) -> Decision:
        ref = Ref(decision.run, decision.round)
        kept = decision.model_dump(
            include={"id", "reviewer", "question", "action", "verdict", "note", "time", "supersedes"}
        )
        side = None if decision.version is None else self.shown(ref).index(decision.version)
        return Decision(**kept, run=self.masked(ref).run, round=0, version=side)

    def unmasked_decision(self, sent: dict[str, Any]) -> dict[str, Any]:
        """The decision on the real draft, with whether it was blind, which only the server can say."""
        ref, question = self.unmasked(str(sent.get("run"))), self._sitting.question
        fields: dict[str, Any] = {
            name: sent[name]
            for name in ("id", "action", "verdict", "note", "time", "seconds", "supersedes")
            if name in sent
        }
        blind = self.holds(ref)
        if fields.get("action") not in _ANSWERS[question]:
            raise RedraftError("A blind item takes only your own verdict, or your preference.")
        fields |= {"run": ref.run, "round": ref.round, "question": question, "blind": blind}
        if question == "verdict":
            samples = (each for each in get_args(Sample) if blind and in_sample(self._batch, each, *ref))
            sample = next(samples, None)
            return fields | {"random": sample is not None, "sample": sample}
        fields["original"] = min(self.shown(ref))
        if fields["action"] in _SIDES:
            return fields | {"action": "prefer", "version": self.shown(ref)[_SIDES.index(fields["action"])]}
        return fields
