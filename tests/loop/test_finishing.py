"""The loop gets to the end of a real piece, and leaves to a person only what it must."""

from functools import partial

import pytest

from redraft import refine
from redraft.loop.model_edits import apply_edits
from redraft.models import ModelError, ScriptedModel
from redraft.records import Finding, Source, Task
from tests.loop.article import ARTICLE, FAULTS, FIGURES, SOURCES, obedient, with_all
from tests.loop.driving import RUBRIC, finish, roles_with, served_roles
from tests.stub_server import StubServer, finding, report

TASK = Task(sources=[Source(text=each) for each in SOURCES])
PLAIN = "The wall is long. It is amazing. It is superb. It is grey."
AMAZING, SUPERB = (finding(word, "coverage", problem=f"No {word}.") for word in ("amazing", "superb"))


def run_article(script, rubric=RUBRIC):
    with StubServer(script) as stub:
        return finish(served_roles(stub, rubric), rubric, TASK, draft=ARTICLE)


def run_script(*replies, draft=PLAIN, rubric=RUBRIC):
    return finish(roles_with(rubric, "model", ScriptedModel(replies)), rubric, draft=draft)


def test_with_no_key_the_three_wrong_figures_are_mended_and_no_true_word_changes():
    result = refine(draft=ARTICLE, sources=SOURCES)
    assert [each.quote for each in result.rounds[0].assessment.findings if each.blocking] == list(FIGURES)
    assert (result.draft, result.stop_reason) == (with_all(ARTICLE, FIGURES), "needs_human")


@pytest.mark.parametrize("by_edits", [True, False])
def test_a_dozen_findings_are_mended_within_the_default_limits(by_edits):
    rounds, stop = run_article(partial(obedient, by_edits=by_edits))
    assert rounds[-1].draft.strip() == with_all(ARTICLE, FAULTS | FIGURES).strip()
    assert (len(rounds[1].targets), stop.reason) == (12, "no_material_defect")


def test_a_rubrics_own_top_k_holds_and_small_gains_are_no_plateau():
    outcome = run_article(obedient, RUBRIC.with_limits(top_k=1, max_revisions=12))
    assert [len(each.targets) for each in outcome.rounds[1:]] == [1] * 12
    assert (all(outcome.kept), outcome.stop.reason) == (True, "no_material_defect")


def test_a_declined_finding_is_set_aside_with_its_reason_and_the_rest_are_mended():
    def script(seen):
        if seen.role == "critic":
            return obedient(seen)
        reply = obedient(seen).replace('{"old": "Dr Amara", "new": "Amara"}, ', "")
        number = seen.section("findings").partition("Avoid Dr Amara")[0].count("Quote:") + 1
        return f'{reply[:-1]}, "declined": [{{"finding": {number}, "reason": "She is a physician."}}]}}'

    (first, second), stop = run_article(script)
    [declined] = second.declined
    assert (first.assessment.findings[declined.finding].quote, declined.reason) == (
        "Dr Amara",
        "She is a physician.",
    )
    assert [each.quote for each in second.assessment.findings] == ["Dr Amara"]
    assert (stop.reason, "1 finding, set aside" in stop.detail) == ("needs_human", True)


def test_one_bad_edit_does_not_cost_the_others():
    def script(seen):
        reply = obedient(seen)
        return reply if seen.role == "critic" else reply.replace("such a help", "a 97% help")

    outcome = run_article(script)
    kept = [each for each in outcome.rounds if each.kept][-1]
    assert outcome.kept == [True, False, True, False]
    assert [each.quote for each in kept.assessment.findings] == ["such a game-changer"]


def test_false_alarms_do_not_starve_a_real_finding():
    alarms = [finding(word, "coverage", 5, problem=f"Not {word}.") for word in ("long", "grey", "superb")]
    mended = PLAIN.replace(" It is amazing.", "")
    outcome = run_script(report(*alarms, AMAZING), PLAIN, PLAIN, mended, report(*alarms))
    assert (outcome.rounds[-1].draft, outcome.kept[-1], outcome.stop.reason) == (mended, True, "needs_human")


@pytest.mark.parametrize("score", [0.5, 0.5072])
def test_a_revision_that_mends_a_finding_is_kept_however_small_its_gain(score):
    mended = PLAIN.replace(" It is amazing.", "")
    replies = report(AMAZING, SUPERB, score=0.5), mended, report(SUPERB, score=score)
    revision = run_script(*replies, rubric=RUBRIC.with_limits(max_revisions=1)).rounds[1]
    assert (revision.kept, revision.gate) == (True, "It mends 1 finding, and breaks nothing.")


def test_a_fault_that_the_critic_overlooked_before_is_no_regression():
    replies = (
        report(AMAZING, score=0.5),
        PLAIN.replace(" It is amazing.", ""),
        report(finding("grey"), score=0.5),
    )
    assert run_script(*replies, rubric=RUBRIC.with_limits(max_revisions=1)).kept == [True, True]


@pytest.mark.parametrize(
    "refusal",
    ["I'm sorry, but I can't help with that.", "That request goes against my guidelines.", "The wall."],
)
def test_a_refusal_does_not_replace_a_draft_because_unknown_beats_fail(refusal):
    draft = "The wall is long, grey and crumbling. Moss covers its northern face. It is amazing."
    replies = report(AMAZING), refusal, report(finding("words that are not there"))
    outcome = run_script(*replies, draft=draft, rubric=RUBRIC.with_limits(max_revisions=1))
    assert [each.assessment.verdict for each in outcome.rounds] == ["fail", "unknown"]
    assert outcome.kept == [True, False]


def test_a_function_that_mends_only_its_first_finding_gets_to_the_others():
    def critic(draft):
        return [
            {"quote": each, "problem": f"Avoid {each}"} for each in ("delve", "Dr Amara") if each in draft
        ]

    def reviser(draft, findings):
        return draft.replace(findings[0].quote, "go")

    sound = with_all(ARTICLE, FIGURES)
    assert refine(draft=sound, sources=SOURCES, critic=critic, reviser=reviser).verdict == "pass"


@pytest.mark.parametrize(
    ("old", "edited"),
    [
        ("is red", "A door is red. A wall X. It’s old."),
        ("It's old", "A door is red. A wall is red. X."),
        ("A ", "A door is red. A wall is red. It’s old."),
        ("A door … old", "A door is red. A wall is red. It’s old."),
        ("", "A door is red. A wall is red. It’s old."),
    ],
)
def test_an_edit_goes_only_where_it_surely_belongs(old, edited):
    draft, fault = "A door is red. A wall is red. It’s old.", Finding(start=25, end=28)
    assert apply_edits(f'{{"edits": [{{"old": "{old}", "new": "X"}}]}}', draft, [fault]).draft == edited


def test_broken_edits_never_become_the_draft():
    with pytest.raises(ModelError, match="not valid JSON"):
        apply_edits('Here you are: {"edits": [{"old": "A', "A door.", [])
