"""Audits that people work through in the order that they really do."""

import json

import pytest

from redraft.analysis.critic.labels import labelled_drafts
from redraft.records import Assessment, Round, Run, Stop
from services.analysis import critic
from services.analysis.facts import collect_facts
from services.analysis.trust import trust_of
from services.desk.items import ItemsRequest, LeaveRequest, get_items, leave
from services.exporting.report_content import gather_report_data
from services.labelling import names, plan, reservations
from services.labelling.audits import find_runs_to_hide
from services.labelling.progress import progress
from services.labelling.seen import note_seen
from services.workspace import Workspace
from tests.services.test_labelling import Person, filled, revised, single
from tests.test_cli import cli, said


def story(name, good, *verdicts):
    """The final draft says whether people would pass it."""
    texts = [f"First {name}."] * (len(verdicts) - 1) + [f"{'Good' if good else 'Bad'} {name}."]
    rounds = [
        Round(number=at, parent=at - 1 if at else None, draft=text, assessment=Assessment(verdict=verdict))
        for at, (text, verdict) in enumerate(zip(texts, verdicts, strict=True))
    ]
    return Run(id=name, rounds=tuple(rounds), stop=Stop(reason="max_revisions"))


@pytest.fixture
def sixty(home):
    """People would pass 39 of the 60, and most of those were never revised."""
    runs = [story(f"u{n}", n < 28, "pass") for n in range(30)]
    runs += [story(f"p{n}", n < 10, "fail", "pass") for n in range(20)]
    runs += [story(f"f{n}", n < 1, "fail", "fail") for n in range(10)]
    workspace = filled(home, runs)
    plan.draw_sample(workspace, "b", "final", 60, seed=3)
    return workspace


def audit(workspace, name, most=60, **session):
    person = Person(workspace, name, **session)
    for _ in range(most):
        for draft, token in person.drafts(0).items():
            person.look(0)
            assert person.say(token, verdict="pass" if draft.startswith("Good") else "fail") is None


@pytest.mark.parametrize("before", [{"mode": "compare"}, {"order": "first"}])
def test_an_audit_that_lacks_the_revised_runs_gives_a_range_that_holds_the_truth(sixty, before):
    if "order" in before:
        audit(sixty, "ann", **before)
    else:
        Person(sixty, "ann", **before).look()
    audit(sixty, "ann")
    report = trust_of(sixty, "b")
    assert report.corrected.withheld and report.corrected.low < 39 / 60 < report.corrected.high
    assert "about" not in report.corrected.sentence and "has not seen them" in report.corrected.detail
    assert report.critics[0].status != "trusted"
    assert "does not meet" in said("stats", "--min-pass-rate", "0.7", status=1)

    audit(sixty, "bob")
    assert trust_of(sixty, "b").corrected.sentence.startswith("People would pass about 65%")


def test_a_critic_earns_no_trust_from_the_drafts_that_were_left_to_label(home):
    easy = [story(f"e{n}", n % 2, "pass" if n % 2 else "fail") for n in range(60)]
    workspace = filled(home, easy + [story(f"h{n}", False, "fail", "pass") for n in range(30)])
    plan.draw_sample(workspace, "b", "final", 90, seed=3)
    Person(workspace, "ann", "compare").look()
    audit(workspace, "ann")
    (trust,) = trust_of(workspace, "b").critics
    assert (trust.status, trust.agreement.value) == ("more_labels", 1)
    assert trust.agreement.low < 60 / 90 and "has not seen them" in trust.sentence


def test_stopping_early_leaves_nothing_missing(sixty):
    audit(sixty, "ann", most=40)
    found = trust_of(sixty, "b").corrected
    assert (found.n, found.passed_over, found.withheld) == (40, 0, False)


def test_fetching_ahead_spoils_nothing_and_the_audit_is_offered_first(sixty):
    for mode in ("label", "edit", "compare"):
        assert Person(sixty, "ann", mode).fetch().audit.drafts == 60
    assert (Person(sixty, "ann").fetch().audit, len(find_runs_to_hide(sixty, "ann", None))) == (None, 60)
    assert gather_report_data(sixty, "b", "ann").examples == []
    audit(sixty, "ann")
    assert progress(sixty, "b").audits["final"].answered == 60
    assert Person(sixty, "ann", "label").fetch().audit is None
    assert Person(sixty, "bob", "label").fetch().audit.drafts == 60
    plan.set_quota(sixty, "b", 1, 10)
    assert Person(sixty, "bob", "label").fetch().audit is None


@pytest.mark.parametrize("same_person", [True, False])
def test_a_new_name_frees_the_old_ones_drafts_and_keeps_what_its_bearer_saw(home, same_person):
    workspace = filled(home, [revised("r"), revised("s")])
    plan.set_quota(workspace, "b", 1, 10)
    note_seen(workspace, "ann", [("b", "r")])
    assert Person(workspace, "ann").drafts()
    names.rename(workspace, "ann", "anna", same_person=same_person)
    assert reservations.list_holders(workspace.batch("b")) == []
    plan.set_quota(workspace, "b", None, 10)
    assert ("Final of r." in Person(workspace, "anna").drafts()) != same_person


def test_fetching_ahead_reserves_a_fair_share_which_shrinks_and_can_be_freed(home):
    workspace = filled(home, [single(f"r{n}", verdict="pass") for n in range(11)])
    plan.set_quota(workspace, "b", 1, 10)
    ann, bob = Person(workspace, "ann", "edit"), Person(workspace, "bob", "edit")
    hers, his = ([found.at, *found.ahead] for found in (ann.fetch(), bob.fetch()))
    assert (len(hers), len(his), set(hers) & set(his)) == (6, 3, set())

    def holders():
        return reservations.list_holders(workspace.batch("b"))

    get_items(
        workspace, ItemsRequest(session=ann.session, run=hers[0].run, held=hers, count=16, all_sent=True)
    )
    assert holders().count("ann") == 4
    leave(workspace, LeaveRequest(session=ann.session, unanswered=hers))
    assert set(holders()) == {"bob"}
    reservations.release_as_admin(workspace, "b", "bob")
    assert holders() == []
    idle = get_items(workspace, ItemsRequest(session=ann.session, run="r0", idle=601))
    assert (idle.ahead, holders()) == ((), [])


def test_a_blind_tie_waits_for_a_ruling_which_is_no_label_of_anyones(home):
    workspace = filled(home, [single("r", verdict="pass")])
    plan.set_quota(workspace, "b", 3, 10)
    for name, verdict in (("ann", "pass"), ("bob", "fail")):
        person = Person(workspace, name)
        person.say(person.drafts()["Only r."], verdict=verdict)
    Person(workspace, "bob", "label").say("r", "accept", verdict="pass")
    (state,) = critic.summarise_critic(workspace, "b", critic.rank_critics(workspace, "b")[0]).audits
    assert (state.short, state.ties) == (1, 1)

    unsure, judge = (Person(workspace, name, "label", "disputed") for name in ("cy", "di"))
    unsure.say("r", "cant_judge", question="adjudication")
    now = progress(workspace, "b")
    assert (now.disputed, now.adjudicated, unsure.fetch().done) == (1, 0, 0)
    assert [(each.adjudicated, each.cant_judge) for each in now.people if each.name == "cy"] == [(0, 1)]
    assert judge.fetch().at == ("r", 0)
    judge.say("r", verdict="fail", question="adjudication")
    assert json.loads(cli("stats", "--json"))["pass_rate"]["corrected"]["estimate"] == 0
    (sighted,) = labelled_drafts(collect_facts(workspace, "b"), "sighted")
    assert [each.reviewer for each in sighted.labels] == ["bob"]


def test_passed_over_drafts_are_known_from_the_labels_alone(sixty, home, tmp_path, monkeypatch):
    Person(sixty, "ann", "compare").look()
    audit(sixty, "ann")
    before = trust_of(sixty, "b").corrected
    assert before.withheld
    cli("export", "runs", "-o", tmp_path / "runs.jsonl")
    sixty.batch("b").labelling.path.unlink()
    assert trust_of(sixty, "b").corrected == before
    monkeypatch.setenv("REDRAFT_HOME", str(tmp_path / "other"))
    cli("import", tmp_path / "runs.jsonl")
    assert trust_of(Workspace(tmp_path / "other"), "b").corrected == before


def test_drawing_the_first_drafts_takes_no_trust_away(sixty):
    audit(sixty, "ann")
    before = trust_of(sixty, "b")
    plan.draw_sample(sixty, "b", "first", 60, seed=4)
    assert trust_of(sixty, "b") == trust_of(Workspace(sixty.folder), "b") == before


def test_one_person_has_one_say_and_keeps_their_place_under_a_new_name(home):
    workspace = filled(home, [single("r", verdict="pass"), single("s", verdict="pass")])
    Person(workspace, "ann", "label").say("r", "accept", verdict="pass")
    names.rename(workspace, "ann", "anna", same_person=True)
    anna = Person(workspace, "anna", "label")
    assert (anna.fetch().done, anna.fetch().at) == (1, ("s", 0))
    anna.say("r", "reject", verdict="fail")
    assert [(e.reviewer, e.verdict) for e in workspace.batch("b").ledger.verdicts["r", 0]] == [
        ("anna", "fail")
    ]
