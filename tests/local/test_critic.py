import pytest

from redraft.critics import Pipeline
from redraft.critics.stages.local_verifier import EntailmentModels, LocalVerifier
from redraft.models import ModelError
from redraft.models.local.entailment import Entailment
from redraft.records import Source, Task
from redraft.rubrics import load_rubric
from tests.local.stand_in import GOOD, INVENTED, SOURCE, StandIn


class Broken:
    name = "broken"

    def read(self, pairs):
        raise ModelError("It is gone.")


def assess(draft, reader=None, source=SOURCE, constraints=None, other=None, **changes):
    rubric = load_rubric("grounded").with_verification().changed(**changes)
    task = Task(sources=[Source(text=source)] if source else [], constraints=constraints or {})
    verifier = LocalVerifier(
        rubric, rubric.verification, EntailmentModels(reader or StandIn(), other or StandIn())
    )
    return Pipeline(rubric, local=verifier).assess(task, draft)


def test_a_supported_draft_passes_and_is_confirmed():
    found = assess(GOOD)
    assert (found.verdict, found.confirmed_by, found.findings) == ("pass", "the local verifier", ())
    assert [claim.verdict for claim in found.claims] == ["supported"]


def test_a_sure_finding_has_a_span_a_passage_and_a_fix():
    draft = f"{GOOD} {INVENTED}"
    found = assess(draft)
    (finding,) = found.findings
    assert found.verdict == "fail" and finding.blocking and not finding.unverified
    assert draft[finding.start : finding.end] == finding.quote == INVENTED
    assert SOURCE[finding.passage.start : finding.passage.end] == finding.evidence
    assert "“fishermen”" in finding.problem and "remove" in finding.fix.lower()


def test_the_score_follows_the_model():
    claim = "The mayor was pleased by the decision."
    readings = [Entailment(0.99, 0.001), Entailment(0.3, 0.05), Entailment(0.001, 0.99)]
    scores = [assess(claim, StandIn({claim: each})).score for each in readings]
    assert scores[0] > scores[1] > scores[2]


def test_an_unsure_draft_has_its_doubts_ranked():
    mild, grave = "Builders begin their task in spring.", "The mayor hailed a historic triumph."
    reader = StandIn({mild: Entailment(0.02, 0.05), grave: Entailment(0.001, 0.3)})
    found = assess(f"{mild} {grave}", reader, thresholds={"pass_at": 0.999, "fail_under": 0.001})
    assert found.verdict == "unknown" and found.reason and found.score
    assert [each.quote for each in found.findings] == [grave, mild]
    assert all(each.unverified and not each.blocking for each in found.findings)


def test_the_model_cannot_outvote_a_check():
    wrong = GOOD.replace("20", "30")
    found = assess(wrong, StandIn({wrong: Entailment(0.999, 0)}))
    assert (found.verdict, [each.criterion for each in found.findings]) == ("fail", ["figures"])
    assert assess(GOOD, constraints={"max_words": 3}).verdict == "fail"


@pytest.mark.parametrize(
    ("draft", "source"),
    [
        ("Der Stadtrat lässt die Hafenmauer im Frühjahr erneuern.", SOURCE),
        ("港の壁の工事は春に始まります。", SOURCE),
        (INVENTED, "Der Stadtrat lässt die Hafenmauer im Frühjahr erneuern, weil sie undicht ist."),
    ],
)
def test_another_language_goes_to_the_multilingual_model(draft, source):
    english, other = StandIn(), StandIn({draft: Entailment(0.999, 0.0001)})
    found = assess(draft, english, source, other=other)
    assert (found.verdict, english.seen, other.seen) == ("pass", [], [(source, draft)])


def test_without_the_multilingual_model_another_language_goes_to_a_person():
    found = assess("Der Stadtrat lässt die Hafenmauer im Frühjahr erneuern.", other=Broken())
    assert (found.verdict, found.error, found.findings) == ("unknown", None, ())
    assert "It is gone." in found.reason


def test_unread_claims_keep_a_draft_from_passing():
    reader = StandIn()
    found = assess(f"{GOOD} Work starts in spring.", reader, verification={"max_claims": 1})
    assert (found.verdict, len(reader.seen)) == ("unknown", 1)
    assert "limit on claims" in found.reason


def test_the_limit_is_spent_on_the_likeliest_fault():
    assert assess(f"{GOOD} {INVENTED}", verification={"max_claims": 1}).verdict == "fail"


def test_length_alone_fails_no_draft():
    long = " ".join(f"Berth {n} needs a new ladder." for n in range(50))
    assert assess(long, source=long).verdict == "pass"


def test_no_source_is_missing_evidence():
    found = assess(GOOD, source="")
    assert (found.verdict, found.score) == ("unknown", None) and found.missing


def test_a_model_that_cannot_be_had_gives_no_score():
    found = assess(GOOD, Broken())
    assert (found.verdict, found.score, found.error) == ("unknown", None, "It is gone.")


def test_one_contradicted_claim_keeps_a_long_draft_from_passing():
    long = " ".join(f"Berth {n} needs a new ladder." for n in range(50))
    reader = StandIn({"Berth 7 needs a new ladder.": Entailment(0.01, 0.97)})
    found = assess(long, reader, source=long)
    assert (found.verdict != "pass", found.findings[0].quote) == (True, "Berth 7 needs a new ladder.")
