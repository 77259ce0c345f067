import random

import pytest

from redraft.editing.cautions import change_cautions, regression_cautions
from redraft.editing.context import EditingContext
from redraft.editing.finding_status import mend_key
from redraft.editing.open_findings import open_findings
from redraft.editing.recheck import recheck
from redraft.records import Assessment, Decision, Finding, Round, Run, Source, Task
from redraft.rubrics import load_rubric
from redraft.text.diff import find_changes
from redraft.text.spans import find_touching_changes, project_span

SOURCE = Source(text="The council will spend £20 million on the wall. The grant is not yet confirmed.")
DRAFT = "The council will spend £30 million [1]. Locals are thrilled. The grant is not yet confirmed [1]."
FIXED = DRAFT.replace("£30", "£20")
FIGURE = Finding(quote="£30 million", problem="Wrong figure.", severity=5, criterion="figures")
TONE = Finding(quote="thrilled", problem="Not in the source.", severity=4, blocking=True)


def editing(revision, findings=(FIGURE,), marks=(), after=None, draft=DRAFT):
    rounds = (
        Round(number=0, draft=draft, assessment=Assessment(verdict="fail", score=0.5, findings=findings)),
        Round(number=1, parent=0, draft=revision, assessment=after),
    )
    run = Run(id="r", task=Task(sources=(SOURCE,)), rounds=rounds)
    decisions = [
        Decision(id=str(at), run="r", round=0, reviewer="e", **each) for at, each in enumerate(marks)
    ]
    return EditingContext(run, load_rubric("grounded"), decisions, rounds[0])


def cautions(revision, **options):
    desk = editing(revision, **options)
    return [each.message for each in change_cautions(desk, revision, desk.run.final)]


def still_open(desk, text):
    return [
        (text[each.start : each.end], each.blocking)
        for each in open_findings(desk, text, recheck(desk, text))
    ]


def mark(finding, action, **fields):
    return {"question": "finding", "finding": finding, "action": action, **fields}


def test_a_change_that_was_asked_for_is_flagged_only_for_its_figure():
    assert cautions(FIXED) == ["Changes a figure: £30 million to £20 million."]


def test_a_deleted_caveat_and_citation_that_nobody_asked_for():
    assert cautions(FIXED.split(" The grant")[0])[1:] == [
        "Deleted, and no finding asked for it.",
        "Removes a caveat: “is not”.",
        "Removes the citation [1].",
    ]


def test_a_false_alarm_asks_for_nothing():
    assert "Reworded, and only a false alarm asked for it." in cautions(FIXED, marks=[mark(0, "false_alarm")])


def test_a_critique_in_prose_may_have_asked_for_anything():
    assert cautions(DRAFT.replace("thrilled", "glad"), findings=()) == []


def test_a_figure_that_is_only_respelled_is_not_changed():
    assert not [each for each in cautions(DRAFT.replace("£30 million", "£30m")) if "figure" in each]


@pytest.mark.parametrize(("score", "warned"), [(0.3, True), (0.5, False), (None, False)])
def test_a_last_version_worse_than_an_earlier_one(score, warned):
    desk = editing(FIXED, after=Assessment(verdict="fail", score=score))
    assert bool(regression_cautions(desk, desk.run.final)) is warned


def test_a_finding_stays_open_until_a_check_clears_its_new_words_or_they_are_gone():
    desk = editing(FIXED, findings=(FIGURE, TONE))
    assert still_open(desk, DRAFT) == [("£30 million", True), ("thrilled", True)]
    assert still_open(desk, f"🙂 {FIXED}") == [("thrilled", True)]
    assert still_open(desk, FIXED.replace("thrilled", "waiting")) == [("waiting", True)]
    assert still_open(desk, FIXED.replace("Locals are thrilled. ", "")) == []


def test_the_critic_clears_only_the_words_that_it_judged():
    revision = FIXED.replace("thrilled", "waiting")
    desk = editing(revision, findings=(TONE,), after=Assessment(verdict="pass"))
    assert still_open(desk, revision) == []
    assert still_open(desk, FIXED.replace("thrilled", "overjoyed")) == [("overjoyed", True)]


def test_an_editors_word_that_it_is_mended_lasts_as_long_as_the_sentence():
    desk, text = editing(FIXED, findings=(TONE,)), FIXED.replace("thrilled", "waiting")
    (changed,) = open_findings(desk, text, recheck(desk, text))
    assert changed.changed_from == "thrilled"
    desk.mended.add(mend_key(changed, text))
    assert still_open(desk, f"Hello. {text}") == []
    assert still_open(desk, text.replace("waiting", "really thrilled, waiting")) != []


@pytest.mark.parametrize(
    ("old", "warned"),
    [("It opens in May and closes.", False), ("It may open.", True), ("May contain nuts.", True)],
)
def test_the_month_of_may_is_no_caveat(old, warned):
    new = old.replace("in May", "in June").replace("may", "will").replace("May contain", "Contains")
    desk = editing(new, draft=old, findings=())
    assert any(each.kind == "caveat" for each in change_cautions(desk, new, None)) is warned


def test_the_checks_read_what_an_editor_typed():
    assert still_open(editing(FIXED), DRAFT.replace("£30", "£25")) == [("£25 million", True)]


def test_a_later_pass_closes_a_finding_unless_a_person_confirmed_it():
    options = {"findings": (TONE,), "after": Assessment(verdict="pass")}
    assert still_open(editing(FIXED, **options), FIXED) == []
    assert still_open(editing(FIXED, marks=[mark(0, "real")], **options), FIXED) == [("thrilled", True)]


def test_marks_dismiss_and_regrade_even_what_a_check_finds_again():
    assert still_open(editing(FIXED, marks=[mark(0, "false_alarm")]), DRAFT) == []
    regraded = editing(FIXED, marks=[mark(0, "wrong_severity", severity=2)])
    assert still_open(regraded, DRAFT) == [("£30 million", False)]


def test_a_missed_defect_is_open_too():
    start = DRAFT.index("Locals")
    missed = {"question": "missed", "action": "missed", "quote": "Locals", "start": start, "end": start + 6}
    assert still_open(editing(FIXED, marks=[missed | {"severity": 5}]), FIXED) == [("Locals", True)]


def test_an_untouched_span_holds_the_same_words_after_any_changes():
    chance, words = random.Random(4), ["wall", "the", "vote.", "\n\n", "🙂", "£20", "grant"]
    untouched = 0
    for _ in range(200):
        old = chance.choices(words, k=30)
        new = " ".join(chance.choice(words) if chance.random() < 0.1 else word for word in old)
        old = " ".join(old)
        start = chance.randrange(len(old) - 6)
        span, found = (start, start + 6), find_changes(old, new)
        if not find_touching_changes(span, found):
            untouched += 1
            assert new[slice(*project_span(span, found))] == old[slice(*span)]
    assert untouched > 50


@pytest.mark.parametrize(
    "moved", ["It really heals bad eczema in days.", "Heals eczema in days!", "It heals eczema in days. " * 2]
)
def test_a_faulted_sentence_that_is_moved_and_reworded_stays_open(moved):
    rest = "The jar is made of glass. It holds a month of cream. The lid is green and screws on tightly."
    draft = f"It heals eczema in days. {rest}"
    claim = Finding(quote="heals eczema in days", problem="A health claim.", severity=5, blocking=True)
    desk = editing(draft, findings=(claim,), draft=draft)
    assert [
        words for words, blocking in still_open(desk, f"{rest} {moved}") if blocking and "eczema" in words
    ]
    assert not [words for words, blocking in still_open(desk, f"{rest} It is soft.") if blocking]
