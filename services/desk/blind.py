"""Hides a run in the blind modes: the browser gets a token, the task and the text, and nothing else."""

import hmac
import threading
from collections import OrderedDict
from typing import Any

from redraft.errors import RedraftError
from redraft.layout.drafts import layout_of
from redraft.records import UNRECORDED, Decision, Run, Stop
from services.desk.lookup import stored_round
from services.desk.orders import order_for
from services.desk.session import Ref, ReviewSession
from services.desk.views import RoundView, RunView
from services.labelling.plan import hash_rank, is_in_sample, plan_of, secret_of
from services.labelling.seen import SeenByReviewer
from services.workspace import Batch, Workspace

_SIDES = ("left", "right")
_ANSWERS = {"verdict": ("label", "cant_judge", "undo"), "preference": (*_SIDES, "no_preference", "undo")}
_REMEMBERED = 20_000
_issued_tokens: OrderedDict[str, Ref] = OrderedDict()
"""The latest tokens, since finding another means hashing a whole order."""
_issuing = threading.Lock()


class BlindMask:
    def __init__(self, workspace: Workspace, batch: Batch, session: ReviewSession) -> None:
        self._batch = batch
        self._session = session
        self._secret = secret_of(batch).encode()
        self._sight = SeenByReviewer(workspace, batch, session.reviewer)

    def mask(self, ref: Ref) -> Ref:
        """Return what stands for the draft in the browser."""
        token = self._token(ref)
        with _issuing:
            _issued_tokens[token] = ref
            if len(_issued_tokens) > _REMEMBERED:
                _issued_tokens.popitem(last=False)
        return Ref(token, 0)

    def _token(self, ref: Ref) -> str:
        message = f"{self._session.mode}:{ref.round}:{ref.run}".encode()
        return hmac.new(self._secret, message, "sha256").hexdigest()[:24]

    def recall(self, token: str) -> Ref | None:
        """Return the draft, if this process handed the token out for this batch and mode."""
        ref = _issued_tokens.get(token)
        return ref if ref and ref.run in self._batch.runs and self._token(ref) == token else None

    def unmask(self, token: str) -> Ref:
        if ref := self.recall(token):
            return ref
        # What this reviewer was shown is a short list, and may have left the order since.
        shown = (Ref(*draft) for draft in self._batch.seen.drafts_of(self._session.reviewer))
        for refs in (shown, order_for(self._batch, self._session).refs):
            if ref := next((e for e in refs if e.run in self._batch.runs and self._token(e) == token), None):
                self.mask(ref)
                return ref
        raise RedraftError("That is not an item of this sample. Go to the queue for the next one.")

    def shown_rounds(self, ref: Ref) -> list[int]:
        """Return the rounds on screen, from left to right. Sides are shuffled for each reviewer and run."""
        if self._session.mode == "audit":
            return [ref.round]
        pair = [self._batch.runs[ref.run].first.number, ref.round]
        return pair if hash_rank(self._secret, self._session.reviewer, ref.run) < 0.5 else pair[::-1]

    def is_still_blind(self, ref: Ref) -> bool:
        return self._sight.is_blind_to(ref.run, self.shown_rounds(ref))

    def view(self, run: Run, ref: Ref) -> RunView:
        drafts = [stored_round(run, number).draft for number in self.shown_rounds(ref)]
        own = [
            each
            for each in self._batch.history(*ref)
            if (each.reviewer, each.question) == (self._session.reviewer, self._session.question)
            and each.blind
        ]
        return RunView(
            id=self.mask(ref).run,
            title="Blind audit" if self._session.mode == "audit" else "Blind comparison",
            task=run.task,
            rounds=tuple(
                RoundView(number=at, draft=draft, layout=layout_of(run, draft))
                for at, draft in enumerate(drafts)
            ),
            decisions=tuple(map(self.mask_decision, own)),
            stop=Stop(reason=UNRECORDED),
        )

    def mask_decision(self, decision: Decision) -> Decision:
        ref = Ref(*self._batch.ledger.latest(decision.run, decision.round))
        kept = decision.model_dump(
            include={"id", "reviewer", "question", "action", "verdict", "note", "time", "supersedes", "tags"}
        )
        side = None
        if decision.version is not None:
            side = self.shown_rounds(ref).index(self._batch.ledger.latest(ref.run, decision.version)[1])
        return Decision(**kept, run=self.mask(ref).run, round=0, version=side)

    def unmask_decision(self, sent: dict[str, Any]) -> dict[str, Any]:
        """Return the decision on the real draft, marked as blind or not. Only the server can say which."""
        ref, question = self.unmask(str(sent.get("run"))), self._session.question
        fields: dict[str, Any] = {
            name: sent[name]
            for name in ("id", "action", "verdict", "note", "time", "seconds", "supersedes", "tags")
            if name in sent
        }
        blind = self.is_still_blind(ref)
        if fields.get("action") not in _ANSWERS[question]:
            raise RedraftError("A blind item takes only your own verdict, or your preference.")
        fields |= {"run": ref.run, "round": ref.round, "question": question, "blind": blind}
        if question == "verdict":
            sample = self._session.sample
            if blind and is_in_sample(self._batch, sample, *self._batch.ledger.latest(*ref)):
                fields |= {"random": True, "sample": sample, "seed": plan_of(self._batch).audits[sample].seed}
            return fields
        fields["original"] = min(self.shown_rounds(ref))
        if fields["action"] in _SIDES:
            return fields | {
                "action": "prefer",
                "version": self.shown_rounds(ref)[_SIDES.index(fields["action"])],
            }
        return fields
