import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from redraft import refine
from redraft.critics import Pipeline
from redraft.critics.findings import is_doubt
from redraft.evidence.words import plain_words
from redraft.records import Source, Task
from redraft.rubrics import load_rubric

NEWS = (
    "Mayor Ines Duarte opened the bridge on Monday. The council did not approve the toll. "
    "Traffic on the ring road increased after the works. “This is a proud day for the town,” she said. "
    "The World Health Organization praised the cycle lane."
)
RECORD = json.dumps(
    {
        "name": "Fern Library",
        "hours": {"Monday": "9:0-17:0", "Tuesday": "9:0-17:0", "Saturday": "10:00-14:00"},
        "facilities": {"has_wifi": True, "MeetingRooms": False, "stepFreeAccess": None, "cafe": "no"},
    }
)


def sure(found):
    return [each for each in found.findings if not is_doubt(each)]


@pytest.mark.parametrize(
    ("draft", "quote"),
    [
        ("Mayor Clara Voss opened the bridge on Monday.", "Mayor Clara Voss"),
        ("The council approved the toll.", "The council approved the toll."),
        ("Traffic on the ring road did not increase.", "Traffic on the ring road did not increase."),
        ("“We will never need another bridge,” she said.", "“We will never need another bridge,”"),
    ],
)
def test_a_plain_fault_is_sure(assess, draft, quote):
    found = assess(draft, NEWS)
    assert (found.verdict, [each.quote for each in sure(found)]) == ("fail", [quote])


@pytest.mark.parametrize(
    ("draft", "quote"),
    [
        ("Engineers from Brightline Steel praised the bridge.", "Brightline Steel"),
        ("Traffic on the ring road decreased after the works.", "decreased"),
    ],
)
def test_a_likely_fault_is_a_doubt_that_no_rule_acts_on(assess, draft, quote):
    found = assess(draft, NEWS)
    assert found.verdict != "pass"
    assert (found.findings[0].quote, sure(found)) == (quote, [])
    assert found.findings[0].evidence in NEWS
    result = refine(draft=f"Ines Duarte opened the bridge. {draft}", sources=NEWS)
    assert (len(result.rounds), result.stop_reason) == (1, "needs_human")


@pytest.mark.parametrize(
    "draft",
    [
        NEWS,
        "The toll was not approved by the council.",
        "The WHO praised the cycle lane.",
        "Duarte's bridge opened on Monday. “This is a proud day … the town,” she said.",
        "The sources do not say who built it.",
    ],
)
def test_a_faithful_draft_passes(assess, draft):
    found = assess(draft, NEWS)
    assert (found.verdict, found.findings) == ("pass", ())


def test_a_swapped_name_and_a_wrong_figure_are_mended_to_a_pass():
    result = refine(draft="Mayor Clara Voss opened the bridge on Monday.", sources=NEWS)
    assert (result.draft, result.verdict) == ("Mayor Ines Duarte opened the bridge on Monday.", "pass")
    result = refine(draft="The club has 30 members.", sources="The club has 300 members.")
    assert (result.draft, result.verdict) == ("The club has 300 members.", "pass")


def test_doubts_are_ranked(assess):
    found = assess(
        "Duarte opened it. Traffic got heavier, drivers feel. Local bakers handed out free pastries.",
        NEWS,
    )
    assert found.verdict != "pass"
    assert [each.quote.split()[0] for each in found.findings] == ["Local", "Traffic"]


@pytest.mark.parametrize(
    ("draft", "quote"),
    [
        ("Fern Library has meeting rooms.", "meeting rooms"),
        ("Fern Library does not offer Wi-Fi.", "Wi-Fi"),
        ("Fern Library has step-free access.", "step-free access"),
        ("Fern Library has a cafe.", "cafe"),
    ],
)
def test_a_record_is_read_by_its_keys(assess, draft, quote):
    [finding] = [each for each in sure(assess(draft, RECORD)) if each.criterion == "grounding"]
    assert finding.quote == quote
    assert finding.evidence == RECORD[finding.passage.start : finding.passage.end]


@pytest.mark.parametrize(
    "draft",
    [
        "Fern Library has WiFi, but no meeting rooms or cafe.",
        "While there is no cafe, WiFi is available. Meeting rooms are not available.",
        "There is no information about step-free access.",
        "It is open from 9 am to 5 pm on Monday and Tuesday, and from 10 am to 2 pm on Saturday.",
    ],
)
def test_a_true_account_of_a_record_passes(assess, draft):
    assert assess(draft, RECORD).verdict == "pass"


@pytest.mark.parametrize(
    ("draft", "quotes"),
    [
        ("Fern Library is open seven days a week.", ["seven days a week"]),
        ("It is open Monday to Tuesday from 10 am to 2 pm.", ["Monday to Tuesday from 10 am to 2 pm"]),
        ("It is closed on Saturdays.", ["Saturdays"]),
        ("It is closed on Sundays.", []),
    ],
)
def test_opening_hours_are_checked_only_where_a_rubric_asks(assess, draft, quotes):
    grounded = load_rubric("grounded")
    hours = {"name": "opening_hours", "question": "Are the hours right?"}
    asking = grounded.changed(
        checks=(*grounded.checks, "opening_hours"), criteria=(*grounded.criteria, hours)
    )
    assert [each.quote for each in sure(assess(draft, RECORD, rubric=asking))] == quotes
    assert sure(assess(draft, RECORD)) == []


@pytest.mark.parametrize(
    ("draft", "source"),
    [
        ("Die Bürgermeisterin hat am Montag eine neue Brücke über den Fluss eröffnet.", NEWS),
        ("La alcaldesa inauguró el puente el lunes y no aprobó el peaje.", "El puente se abrió ayer."),
        ("Le maire a ouvert un pont pour les habitants de Lyon.", "La ville inaugure son ouvrage."),
        ("市长周一为新桥揭幕。", "大桥已经通车。"),
        ("The mayor opened a bridge in Munich.", "Die Bürgermeisterin eröffnete die Brücke in München."),
    ],
)
def test_another_language_is_not_failed_for_that(assess, draft, source):
    found = assess(draft, source)
    assert (found.verdict, found.findings) == ("unknown", ())


def test_another_language_can_still_pass_or_have_a_wrong_figure(assess):
    source = "Der Verein hat 300 Mitglieder."
    assert assess(source, source).verdict == "pass"
    assert assess("Der Verein hat 30 Mitglieder.", source).verdict == "fail"


def test_a_rubrics_thresholds_replace_the_fitted_ones_but_never_lift_a_sure_fault(assess):
    lax = load_rubric("grounded").changed(thresholds={"pass_at": 0, "fail_under": 0})
    strict = lax.changed(thresholds={"pass_at": 1, "fail_under": 0.999})
    assert assess("Local bakers handed out free pastries.", NEWS, rubric=lax).verdict == "pass"
    assert assess("The bridge cost £4 million.", NEWS, rubric=lax).verdict == "fail"
    assert assess(NEWS, NEWS, rubric=strict).verdict == "fail"


def test_beside_a_model_doubts_decide_nothing():
    class Content:
        name = "content"

        def judge(self, task, draft, so_far, context):
            return so_far

    task, draft = Task(sources=[Source(text=NEWS)]), "Bakers from Brightline handed out free pastries."
    rubric = load_rubric("grounded")
    assert Pipeline(rubric).assess(task, draft).verdict == "unknown"
    found = Pipeline(rubric, models=[Content()]).assess(task, draft)
    assert (found.verdict, found.findings) == ("pass", ())


def test_a_real_name_or_figure_on_the_wrong_thing_is_caught(assess):
    found = assess(
        "Maria Lopez chairs the board.", "Tom Baker chairs the board. Maria Lopez keeps the books."
    )
    assert [each.quote for each in found.findings] == ["Maria Lopez"]
    assert refine(draft="It has 4 stars.", sources='{"stars": 3.5, "seats": 4}').draft == "It has 3.5 stars."
    swapped = "Acme's revenue was ${} million and its costs were ${} million."
    source = "Acme's revenue was $9 million. Its costs were $7 million."
    assert refine(draft=swapped.format(7, 9), sources=source).draft == swapped.format(9, 7)


def test_a_draft_that_says_nothing_does_not_pass(assess):
    assert assess("Here is a summary:", NEWS).verdict == "unknown"


def test_a_small_record_is_not_taken_for_another_language(assess):
    record = json.dumps({"sku": "A1", "weight_kg": 1.2, "cordless": False})
    assert assess("The kettle is cordless.", record).verdict == "fail"


@pytest.mark.parametrize(
    "courtesy", ["Thank you for your excellent question, and do get in touch again.", "I hope this helps!"]
)
def test_courtesy_claims_nothing(assess, courtesy):
    source = "Refunds take five working days."
    assert assess(f"{source} {courtesy}", source).verdict == "pass"


@given(st.text("ab Z'-.1_\n", max_size=60))
def test_ascii_text_splits_into_the_same_words_as_any_other(text):
    assert plain_words(f"{text} é") == [*plain_words(text), "e"]
