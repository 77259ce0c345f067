import io
from collections import Counter
from pathlib import Path

import pytest

from redraft.exchange.documents.read import read_document
from redraft.exchange.word.export import LaidOutText, WordExport
from redraft.rubrics import load_rubric
from redraft.text.authorship import Authorship
from services.demo import install
from services.demo.names import STORY_BATCH
from services.demo.samples import build_sample_batches, read_model_scripts
from services.demo.script import ScriptedRound, read_scripts, read_strategy_scripts
from services.workspace import Workspace


@pytest.fixture(scope="module")
def batches():
    return build_sample_batches()


@pytest.fixture(scope="module")
def scripted(batches):
    return {run.id: run for batch in batches[:2] for run in batch.runs}


@pytest.fixture(scope="module")
def checked(batches):
    return {run.id: run for run in batches[2].runs}


@pytest.fixture(scope="module")
def runs(batches):
    return [run for batch in batches[:3] for run in batch.runs]


@pytest.fixture(scope="module")
def decisions(batches):
    return [each for batch in batches[:3] for each in batch.decisions if each.question == "verdict"]


every_script = pytest.mark.parametrize("piece", read_model_scripts(), ids=lambda piece: piece.id)


def test_there_are_thirty_finished_pieces_of_every_kind(runs):
    assert len({run.id for run in runs}) == len(runs) >= 30
    assert all(run.title and run.critic and run.stop for run in runs)
    kinds = {"grounded", "editorial", "abstract", "product-copy", "support-answer"}
    assert {run.setup.rubric for run in runs} == kinds


def test_some_pieces_are_long_and_take_several_rounds(runs):
    long = [run for run in runs if len(run.rounds[0].draft.split()) >= 300]
    assert len(long) >= 6
    assert all(run.rounds[0].draft.count("\n\n") >= 3 for run in long)
    # Rules mend all that they can of a long draft at once.
    assert all(len(run.rounds) >= (3 if run.setup.scripted else 2) for run in long)


def test_the_samples_are_the_same_every_time(batches):
    assert build_sample_batches() == batches


def test_every_scripted_call_has_tokens_time_and_cost(scripted):
    calls = [call for run in scripted.values() for round_ in run.rounds for call in round_.calls]
    assert calls and all(
        call.input_tokens and call.output_tokens and call.seconds and call.cost for call in calls
    )


def test_runs_say_whether_they_were_scripted(scripted, checked):
    assert all(run.setup.scripted for run in scripted.values())
    assert not any(run.setup.scripted or run.setup.models for run in checked.values())


def test_every_common_stop_reason_appears(scripted):
    reasons = Counter(run.stop.reason for run in scripted.values())
    assert reasons.most_common(1)[0][0] == "no_material_defect"
    assert reasons["model_error"] == 1
    assert set(reasons) >= {
        "max_revisions",
        "revision_not_better",
        "repeated_defect",
        "repeated_draft",
        "plateau",
        "needs_evidence",
        "needs_human",
    }


def test_the_gate_rejects_regressions(runs):
    regressions = [round_ for run in runs for round_ in run.rounds if round_.regression]
    assert len(regressions) >= 2
    assert all(round_.gate and not round_.kept for round_ in regressions)


def test_scores_mostly_rise(runs):
    revised = [run for run in runs if len(run.rounds) > 1]
    risen = [run for run in revised if run.final.assessment.score > run.rounds[0].assessment.score]
    assert len(revised) / 2 < len(risen) < len(revised)


def test_each_batch_opens_on_an_undecided_draft_with_findings_and_a_revision(batches):
    for batch in (batches[0], batches[2]):
        first = batch.runs[0]
        assert 2 <= len(first.rounds[0].assessment.findings) <= 3
        assert first.final.assessment.verdict == "pass"
        assert first.id not in {decision.run for decision in batch.decisions}


def test_rules_mend_what_they_can_and_leave_the_rest(checked):
    lido = checked["wendle-lido"].final.draft
    assert "£4.2 million" in lido
    assert "11,400 signatures" in lido
    assert "85%" in checked["hedgerow-bats"].final.draft
    assert checked["hedgerow-bats"].stop.reason == "needs_human"
    assert "$8 a month" in checked["storage-plan"].final.draft
    assert "[3]" not in checked["reservoir-levels"].final.draft
    assert checked["orchard-alert"].stop.reason == "needs_human"


def test_the_checks_pass_a_false_story_that_a_label_fails(checked, decisions):
    assert checked["clinic-merger"].final.assessment.verdict == "pass"
    assert [each.verdict for each in decisions if each.run == "clinic-merger"] == ["fail"]


def test_labels_are_model_labelled_and_leave_work_to_do(runs, decisions):
    assert all(each.model_labelled and each.reviewer.startswith("sample-model-") for each in decisions)
    assert 0.35 < len(decisions) / sum(len(run.rounds) for run in runs) < 0.55
    actions = Counter(each.action for each in decisions)
    assert set(actions) == {"accept", "reject", "override", "cant_judge", "label"}
    assert actions["accept"] > len(decisions) / 2


def test_every_label_finds_its_draft(decisions):
    pieces = read_model_scripts() + read_scripts("checks")
    assert len(decisions) == sum(turn.label is not None for piece in pieces for turn in piece.turns)


@every_script
def test_scripted_findings_are_anchored_in_the_draft_and_the_source(piece, scripted):
    for turn, round_ in zip(piece.turns, scripted[piece.id].rounds, strict=True):
        shown = {finding.problem: finding for finding in round_.assessment.findings}
        for written in (piece.findings[name] for name in turn.findings):
            finding = shown[written.problem]
            assert finding.unverified is None
            assert finding.passage is not None
            assert written.evidence in piece.sources[finding.passage.source - 1]
            if written.quote:
                assert round_.draft[finding.start : finding.end] == written.quote
        assert all(text in round_.draft for text in turn.preserve)


@every_script
def test_the_script_is_used_up_exactly(piece, scripted):
    run = scripted[piece.id]
    calls = Counter(call.role for part in (*run.rounds, run.stop) for call in part.calls)
    assert calls == Counter(critic=len(piece.critic_replies()), reviser=len(piece.turns) - 1)
    assert {name for turn in piece.turns for name in turn.findings} == set(piece.findings)


@every_script
def test_the_script_scores_what_its_rubric_asks(piece):
    rubric = load_rubric(piece.rubric)
    asked = {criterion.name for criterion in rubric.criteria} - set(rubric.checks)
    assert all(set(turn.scores) == asked for turn in piece.turns if turn.critique)


@pytest.mark.parametrize("draft", ["A dry day.", "A wet day and a wet night."])
def test_an_edit_must_match_exactly_once(draft):
    with pytest.raises(ValueError, match="exactly once"):
        ScriptedRound(edits=(("wet", "damp"),)).edit_draft(draft)


def test_the_strategies_are_shown_at_work(batches):
    (best, vote, planned), steps = batches[3].runs, batches[4].runs
    candidates = best.rounds[0].candidates
    (wrong,) = (each for each in candidates if "required check figures" in each.reason)
    assert not wrong.chosen and wrong.assessment.score < 0.5
    assert [len(choice.replies) for choice in vote.rounds[0].tally.choices] == [3, 1, 1]
    assert [len(step.rounds) for step in steps] == [1, 1, 2]
    assert all(each.passage for result in planned.execution.results for each in result.evidence)
    assert all(run.setup.scripted and run.stop.reason == "no_material_defect" for run in batches[3].runs)
    for piece, run in zip(read_strategy_scripts(), batches[3].runs, strict=True):
        assert len(run.calls) == len(piece.writer_replies()) + len(piece.turns) + len(piece.revisions)


def test_the_first_batch_has_markdown_and_a_word_file_that_comes_back_edited(home):
    install.add_sample(workspace := Workspace(home))
    batch = workspace.batch(STORY_BATCH)
    assert [Path(run.upload.name).suffix for run in map(batch.run, batch.runs) if run.upload] == [
        ".md",
        ".docx",
    ]
    assert all(each.model_labelled for ref in batch.ledger.history for each in batch.history(*ref))
    run = batch.run("lifeboat-release")
    versions = LaidOutText(run.rounds[0].draft, run.upload.layout), LaidOutText(run.final.draft)
    file = WordExport(*versions, Authorship("", []), upload=batch.uploads.read(run.upload.sha256)).clean()
    assert not file.notes
    assert read_document(io.BytesIO(file.data), "final.docx", "draft").text == run.final.draft
