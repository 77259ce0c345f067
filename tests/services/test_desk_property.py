"""Three people at the desk's routes, in any order, with lost connections, new names and restarts."""

import random
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import count

import pytest
from starlette.applications import Starlette
from starlette.testclient import TestClient

from services import workspace
from services.desk import blind, presence
from services.importing.imports import import_rows
from services.labelling import names, plan
from services.maintenance.doctor import examine
from tests.conftest import ROOT
from web import desk_routes

RUNS = ("r0", "r1", "r2")
COPY = ("approve", "discard", "send_back", "edit")
OWNERS = ("ann", "ann", "bob", "cy")
"""Whose each browser is. One person has two."""


def row(run, rounds=2):
    return {
        "id": run,
        "rounds": [{"draft": f"{run} draft {'abcdefghij'[n]}.", "verdict": "fail"} for n in range(rounds)],
    }


@dataclass
class Browser:
    person: str
    name: str
    online: bool = True
    outbox: list = field(default_factory=list)
    held: dict = field(default_factory=dict)
    """The runs as they were fetched, by mode."""
    made: list = field(default_factory=list)
    """Its decisions on the copy that have not been refused."""


class Team:
    def __init__(self, client):
        self.client = client
        self.browsers = [Browser(each, each) for each in OWNERS]
        self.steps = count(1)
        self.rounds = dict.fromkeys(RUNS, 2)
        self.acknowledged = set()
        self.had_seen = {}
        """The decisions that each decision's author had been shown, or had made."""
        self.shown = {}
        """When each person was first shown each run's verdicts, and whether the server has been told."""
        self.labelled = {}

    def start(self, reviewers):
        here = workspace.current()
        import_rows(here, [row(run) for run in RUNS], "b")
        plan.draw_sample(here, "b", "final", len(RUNS), seed=1)
        plan.set_quota(here, "b", reviewers, 10)
        for browser in range(len(OWNERS)):
            self.fetch(browser, "edit")
            self.fetch(browser, "audit")

    def post(self, route, body):
        answer = self.client.post(f"/desk/{route}", json=body, headers={"X-Redraft": "desk"})
        assert answer.status_code == 200, answer.text
        return answer.json()

    def session(self, browser, mode):
        return {"batch": "b", "mode": mode, "reviewer": browser.name}

    def now(self):
        step = next(self.steps)
        return step, (datetime(2026, 1, 1, tzinfo=UTC) + timedelta(seconds=step)).isoformat()

    def fetch(self, browser, mode):
        browser = self.browsers[browser]
        if browser.online:
            asked = {"session": self.session(browser, mode)}
            # An editor can open any run by its link.
            asks = [asked | {"run": run, "count": 0} for run in RUNS] if mode == "edit" else [asked]
            browser.held[mode] = [run for each in asks for run in self.post("items", each)["runs"]]

    def paint(self, browser, mode, pick):
        if not (held := browser.held.get(mode)):
            return None
        run, (step, time) = held[pick % len(held)], self.now()
        known = [each["id"] for each in run["decisions"] if each["blind"]]
        painted = {"run": run["id"], "round": 0, "time": time, "known": known}
        letter = {"session": self.session(browser, mode), "painted": painted}
        if mode == "edit":
            self.shown[id(letter)] = [browser.person, run["id"], step, False, letter]
        browser.outbox.append(letter)
        return run

    def record(self, browser, mode, **fields):
        step, time = self.now()
        decision = {"id": f"d{step}", "time": time, **fields}
        browser.outbox.append({"session": self.session(browser, mode), "decision": decision})
        return step, decision

    def look(self, browser, pick):
        self.paint(self.browsers[browser], "edit", pick)
        self.send(browser)

    def decide(self, browser, pick, action):
        at, browser = browser, self.browsers[browser]
        if run := self.paint(browser, "edit", pick):
            last, known = run["rounds"][-1]["number"], self.known(browser, run)
            fields = {"run": run["id"], "round": last, "action": action, "question": "copy"}
            if action != "discard":
                fields["text"] = "Typed " + "x" * next(self.steps) + "."
            if action == "edit":
                self.record(browser, "edit", **fields | {"question": "edit"})
            else:
                saw = in_force([each for each in known if each["round"] == last])
                _, decision = self.record(browser, "edit", **fields, reviewer=browser.name, supersedes=saw)
                self.had_seen[decision["id"]] = {each["id"] for each in known}
                browser.made.append(decision)
            self.send(at)

    def known(self, browser, run):
        own = [each for each in browser.made if each["run"] == run["id"]]
        copies = [each for each in (*run["decisions"], *own) if each["question"] == "copy"]
        return list({each["id"]: each for each in copies}.values())

    def undo(self, browser):
        at, browser = browser, self.browsers[browser]
        if latest := next((each for each in reversed(browser.made) if each["action"] != "undo"), None):
            where = {key: latest[key] for key in ("run", "round", "question")}
            _, undo = self.record(browser, "edit", **where, action="undo", supersedes=latest["id"])
            self.had_seen[undo["id"]] = {latest["id"]}
            browser.made.append(undo)
            self.send(at)

    def label(self, browser, pick):
        at, browser = browser, self.browsers[browser]
        if item := self.paint(browser, "audit", pick):
            step, label = self.record(browser, "audit", run=item["id"], action="label", verdict="pass")
            self.labelled[label["id"]] = browser.person, step
            self.send(at)

    def send(self, browser, receipts_lost=False):
        browser = self.browsers[browser]
        if not (browser.online and browser.outbox):
            return
        receipts = self.post("decisions", {"sent": browser.outbox})["receipts"]
        assert len(receipts) == len(browser.outbox)
        if receipts_lost:
            return
        for letter, receipt in zip(browser.outbox, receipts, strict=True):
            decision = letter.get("decision", {})
            if id(letter) in self.shown:
                self.shown[id(letter)][3] = True
            if "text" in decision:
                self.acknowledged.add((decision["run"], decision["text"]))
            if "refused" in receipt and decision in browser.made:
                browser.made.remove(decision)
        browser.outbox = []

    def go_offline(self, browser):
        self.browsers[browser].online = False

    def come_back(self, browser, receipts_lost):
        self.browsers[browser].online = True
        self.send(browser, receipts_lost)

    def rename(self, browser):
        browser = self.browsers[browser]
        if browser.online:
            old, browser.name = browser.name, f"{browser.person} {next(self.steps)}"
            names.rename(workspace.current(), old, browser.name, same_person=True)
            assert old not in [each[1] for each in self.batch().reservations.read().get("held", ())]

    def gain_a_round(self, run):
        self.rounds[run] = min(self.rounds[run] + 1, 10)
        import_rows(workspace.current(), [row(run, self.rounds[run])], "b")

    def restart(self):
        for memory in (workspace._open, blind._issued_tokens, presence._visits):
            memory.clear()

    def batch(self):
        return workspace.current().batch("b")

    def history(self, run):
        batch = self.batch()
        return [each for round_ in batch.runs[run].rounds for each in batch.history(run, round_.number)]

    def no_decision_replaces_one_that_its_author_had_not_seen(self):
        for run in RUNS:
            copies = [each.model_dump() for each in self.history(run) if each.question == "copy"]
            for at, decision in enumerate(copies):
                before = [each for each in copies[:at] if each["round"] == decision["round"]]
                replaced = in_force(before)
                if replaced and replaced != in_force([*before, decision]):
                    assert replaced in self.had_seen[decision["id"]]

    def no_draft_counts_as_blind_after_it_was_painted(self):
        for person, run, painted, reported, _ in self.shown.values():
            for each in self.history(run) if reported else ():
                author, answered = self.labelled.get(each.id, (None, 0))
                assert not (each.blind and author == person and painted < answered)

    def no_draft_loses_its_blindness_without_cause(self):
        for run in RUNS:
            for each in (each for each in self.history(run) if each.id in self.labelled and not each.blind):
                person = self.labelled[each.id][0]
                others = [e for e in self.history(run) if self.labelled.get(e.id, [None])[0] == person]
                saw = any(shown[:2] == [person, run] for shown in self.shown.values())
                assert saw or len(others) > 1 or self.rounds[run] > 2

    def check(self):
        self.no_decision_replaces_one_that_its_author_had_not_seen()
        self.no_draft_counts_as_blind_after_it_was_painted()
        self.no_draft_loses_its_blindness_without_cause()
        assert self.acknowledged <= {(run, each.text) for run in RUNS for each in self.history(run)}

    def finish(self):
        for browser in range(len(OWNERS)):
            self.come_back(browser, receipts_lost=False)
        self.restart()
        self.check()
        # Reachable means that the desk gets it, for History.
        asked = {"session": {"batch": "b", "mode": "edit", "reviewer": "lead"}, "count": 0}
        runs = [self.post("items", asked | {"run": run})["runs"][0] for run in RUNS]
        assert self.acknowledged <= {
            (run["id"], each.get("text")) for run in runs for each in run["decisions"]
        }
        assert examine(workspace.current()).problems == []


def in_force(copies):
    undone = {each["supersedes"] for each in copies if each["action"] == "undo"}
    return next((e["id"] for e in reversed(copies) if e["action"] != "undo" and e["id"] not in undone), None)


@pytest.mark.parametrize("seed", range(16))
def test_no_text_is_lost_no_decision_is_replaced_unseen_and_blind_means_blind(seed):
    chance = random.Random(seed)
    with TestClient(Starlette(routes=desk_routes.routes(ROOT / "components/desk"))) as client:
        team = Team(client)
        team.start(reviewers=[None, 1, 2][seed % 3])
        moves = {
            lambda at: team.fetch(at, chance.choice(["edit", "audit"])): 3,
            lambda at: team.look(at, chance.randrange(3)): 1,
            lambda at: team.decide(at, chance.randrange(3), chance.choice(COPY)): 4,
            lambda at: team.label(at, chance.randrange(3)): 4,
            lambda at: team.come_back(at, receipts_lost=chance.random() < 0.3): 2,
            lambda _: team.gain_a_round(chance.choice(RUNS)): 0.3,
            lambda _: team.restart(): 0.5,
            team.go_offline: 2,
            team.undo: 1.5,
            team.rename: 1,
        }
        for move in chance.choices(list(moves), list(moves.values()), k=60):
            move(chance.randrange(len(OWNERS)))
            team.check()
        team.finish()
    assert team.acknowledged and team.labelled
