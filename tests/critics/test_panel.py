import threading

import pytest

from redraft.loop import build_roles
from redraft.models import Endpoint, connect
from tests.loop.driving import RUBRIC, finish, served_roles
from tests.stub_server import StubServer, error, finding, report

DRAFT = "The wall is huge and pink."
UNSURE = report() | {"criteria": [{"criterion": n, "verdict": "unknown"} for n in ("support", "coverage")]}
SAYS = {"p": report(), "f": report(finding("pink")), "u": UNSURE, "x": error(401), "j": "Looks fine."}


def panel(size, quorum=None, **limits):
    members = [{"name": f"m{at}", "focus": str(at)} for at in range(size)]
    return RUBRIC.changed(panel={"members": members, "quorum": quorum}).with_limits(max_revisions=0, **limits)


def voted(replies, quorum=None, draft=DRAFT):
    rubric = panel(len(replies), quorum)
    with StubServer(lambda seen: replies[int(seen.section("your role"))]) as stub:
        rounds, stop = finish(served_roles(stub, rubric), rubric, draft=draft)
    return rounds[0].assessment, stop.reason


@pytest.mark.parametrize(
    ("votes", "quorum", "verdict", "stop"),
    [
        ("ppf", None, "pass", "no_material_defect"),
        ("pff", None, "fail", "max_revisions"),
        ("pf", 1, "unknown", "needs_human"),
        ("ppff", 2, "unknown", "needs_human"),
        ("ppf", 3, "unknown", "needs_human"),
        ("puu", None, "unknown", "needs_human"),
        ("fuu", 1, "fail", "max_revisions"),
        ("ppx", None, "pass", "no_material_defect"),
        ("ffj", None, "fail", "max_revisions"),
        ("pfx", None, "unknown", "model_error"),
        ("pxx", 1, "unknown", "model_error"),
    ],
)
def test_a_verdict_needs_a_quorum_and_a_lead(votes, quorum, verdict, stop):
    assessment, reason = voted([SAYS[vote] for vote in votes], quorum)
    assert (assessment.verdict, reason) == (verdict, stop)
    cast = [{"p": "pass", "f": "fail"}.get(vote, "unknown") for vote in votes]
    assert [vote.verdict for vote in assessment.votes] == cast
    assert (assessment.score is None) == (stop == "model_error")


def test_one_defect_found_twice_is_one_finding():
    first, second = (
        report(finding("pink", severity=3)),
        report(finding("and pink", severity=5), finding("huge")),
    )
    assessment, _ = voted([first, second, report()])
    assert [(each.quote, each.severity, each.found_by) for each in assessment.findings] == [
        ("and pink", 5, "m0 and m1 critics"),
        ("huge", 4, "m1 critic"),
    ]


def test_an_outvoted_finding_is_shown_and_blocks_nothing():
    (outvoted,) = voted([SAYS[vote] for vote in "ppf"])[0].findings
    assert (outvoted.quote, outvoted.blocking, bool(outvoted.unverified)) == ("pink", False, True)


def test_a_failed_check_cannot_be_outvoted():
    assessment, _ = voted([report()] * 3, draft="The wall cost £30 million.")
    assert (assessment.verdict, {vote.verdict for vote in assessment.votes}) == ("fail", {"pass"})
    assert [(each.blocking, each.unverified) for each in assessment.findings] == [(True, None)]


def test_members_are_asked_at_once_and_on_their_own_models():
    all_asking = threading.Barrier(2, timeout=30)

    def meet(seen):
        all_asking.wait()
        return report()

    rubric = RUBRIC.changed(panel={"members": [{"name": "a"}, {"name": "b", "model": "big"}]})
    with StubServer(meet) as stub:
        roles = build_roles(
            rubric, "model", {role: connect(Endpoint(role, stub.base_url)) for role in ("critic", "b critic")}
        )
        (round_,), _ = finish(roles, rubric, draft=DRAFT)
    assert [(vote.model, vote.verdict) for vote in round_.assessment.votes] == [
        ("critic", "pass"),
        ("b critic", "pass"),
    ]
    assert (len(round_.calls), roles.setup.quorum) == (2, 2)


def test_parallel_calls_keep_within_a_budget():
    rubric = panel(5, max_tokens=100_000, max_cost=0.25)
    with StubServer(lambda seen: report()) as stub:
        _, stop = finish(served_roles(stub, rubric), rubric, draft=DRAFT)
    assert (stop.reason, len(stub.requests)) == ("cost_budget", 2)


def test_a_member_whose_server_fails_does_not_spend_the_cost_budget():
    replies = [error(502), report(), report()]
    rubric = panel(3, max_cost=5)
    with StubServer(lambda seen: replies.pop(0)) as stub:
        _, stop = finish(served_roles(stub, rubric), rubric, draft=DRAFT)
    assert stop.reason == "no_material_defect"
