import inspect
import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

import redraft
from cli.main import redraft as command
from redraft import Model, RedraftError, Rubric, refine
from redraft.models import ChatMessage, read_section
from tests.browser.harness import ROOT
from tests.stub_server import Seen, StubServer, error, play_roles

PLAIN = Rubric(name="plain", criteria=[{"name": "words", "question": "Are the words plain?\nAll: of them?"}])
SOURCE = "The council will spend £20 million on the harbour."
WRONG = SOURCE.replace("20", "30")
HYPED = "The pool is amazing and reopens on Monday for everyone."
CALM = HYPED.replace("amazing", "mended")


def no_hype(draft):
    return [{"quote": "amazing", "problem": "This is hype."}] if "amazing" in draft else []


def calmer(draft, findings):
    return draft.replace(findings[0].quote, "mended")


def refined(**arguments):
    return refine(**{"draft": HYPED, "rubric": PLAIN, "critic": no_hype, "reviser": calmer} | arguments)


def broken(**_):
    raise KeyError("lost")


def test_the_public_surface():
    assert dir(redraft) == ["Model", "RedraftError", "Result", "Rubric", "load_rubric", "refine"]
    assert all(getattr(redraft, name).__name__ == name for name in redraft.__all__)
    assert " ".join(inspect.signature(refine).parameters) == (
        "task draft sources rubric writer critic reviser verifier judge local_model outside_checks "
        "strategy samples approve_plan min_words max_words high_stakes limits"
    )
    assert " ".join(inspect.signature(Model).parameters) == (
        "name base_url api_key input_price output_price timeout currency"
    )
    assert " ".join(name for name in dir(redraft.Result) if name[0] != "_") == (
        "calls draft rounds score stop_detail stop_reason to_json unresolved verdict warnings"
    )


def test_importing_loads_nothing_and_refining_loads_no_application(home):
    code = """import sys, redraft
assert "pydantic" not in sys.modules
assert redraft.refine(draft="It is 3 km.", sources="It is 3 km.").verdict == "pass"
print(*{"openai", "streamlit", "tinydb", "pandas", "storage"} & sys.modules.keys())"""
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == ""
    assert not home.exists()


def test_functions_write_judge_and_revise():
    result = refined(task="Write.", draft=None, writer=lambda task: HYPED)
    assert (result.draft, result.verdict, result.stop_reason) == (CALM, "pass", "no_material_defect")
    assert [call.role for call in result.calls] == ["writer", "critic", "reviser", "critic"]
    assert {call.cost for call in result.calls} == {None}
    assert result.unresolved == result.warnings == ()


def test_a_function_gets_text_exactly_as_it_was_given():
    seen, draft = {}, "  <<<draft 0123456789abcdef>>>\r\n```\n2*3 😀\n"
    refined(task="A\ntask", draft=draft, sources=["", "b"], critic=lambda **given: seen.update(given) or [])
    criteria = {"words": PLAIN.criteria[0].question}
    assert seen == {"draft": draft, "task": "A\ntask", "sources": ["", "b"], "criteria": criteria}


def test_a_refused_revision_is_not_returned():
    result = refined(reviser=lambda draft: f"{draft} Really.", patience=1)
    assert (result.draft, result.stop_reason) == (HYPED, "revision_not_better")
    assert [(each.quote, each.start) for each in result.unresolved] == [("amazing", 12)]


def test_an_invented_quote_neither_fails_the_draft_nor_is_unresolved():
    result = refined(critic=lambda: [{"quote": "zebra crossing", "problem": "This is hype."}])
    assert (result.verdict, result.unresolved, len(result.rounds)) == ("unknown", (), 1)


def test_a_critic_can_give_a_score_and_name_missing_evidence():
    result = refined(critic=lambda: {"findings": [], "score": 0.5, "missing": ["The timetable"]})
    assert (result.stop_reason, result.score) == ("needs_evidence", 0.5)


def test_either_the_critic_or_the_reviser_may_be_left_out():
    by_rules = refine(draft=WRONG, sources=SOURCE, critic=lambda: [])
    by_checks = refine(draft=WRONG, sources=SOURCE, reviser=lambda sources: sources[0])
    assert [(each.draft, each.rounds[1].author) for each in (by_rules, by_checks)] == [
        (SOURCE, "rules"),
        (SOURCE, "reviser"),
    ]


@pytest.mark.parametrize(
    "value",
    [
        None,
        True,
        0.2,
        "Fine.",
        {},
        ["hype"],
        [{"quote": "amazing"}],
        [{"problem": "Hype.", "criterion": "other"}],
        [{"problem": "Hype.", "severity": 9}],
        {"findings": [], "score": 7},
        {"findings": [], "score": float("nan")},
        {"findings": [], "score": False},
        {"findings": [], "verdict": "fail"},
    ],
    ids=str,
)
def test_nonsense_from_a_critic_is_never_a_score(value):
    result = refined(critic=lambda: value)
    assert (result.stop_reason, result.verdict, result.score) == ("model_error", "unknown", None)
    assert result.stop_detail.startswith("The critic, critic function, ")
    assert (result.draft, len(result.calls)) == (HYPED, 1)


@pytest.mark.parametrize("role", ["writer", "critic", "reviser", "verifier", "judge"])
@pytest.mark.parametrize(
    ("function", "said"), [(broken, "raised KeyError: 'lost'"), (lambda: 3, "returned 3")]
)
def test_a_role_that_fails_stops_the_run_and_is_named(role, function, said):
    draft = None if role == "writer" else HYPED
    usual = {"task": "Write.", "draft": draft, "sources": HYPED, "reviser": lambda draft: f"{draft} Come."}
    result = refined(**usual | {role: function})
    assert (result.stop_reason, result.draft) == ("model_error", draft)
    assert result.stop_detail.startswith(f"The {role}, ")
    assert said in result.stop_detail


def test_a_panel_outvotes_one_member_and_outlasts_another():
    panel = {"a": no_hype, "b": no_hype, "c": no_hype, "lax": lambda: [], "down": broken}
    result = refined(critic=panel)
    votes = [vote.verdict for vote in result.rounds[0].assessment.votes]
    assert (result.draft, votes) == (CALM, ["fail", "fail", "fail", "pass", "unknown"])


def test_a_verifier_has_an_unsupported_claim_removed():
    draft = f"{SOURCE} The mayor resigned over the harbour."
    result = refine(draft=draft, sources=SOURCE, verifier=lambda claim, passage: claim in passage)
    assert (result.draft, result.stop_reason) == (SOURCE, "verified_success")


@pytest.mark.parametrize(
    ("judge", "kept"), [(lambda a, b: "a" if len(a) > len(b) else "b", True), (lambda: "a", False)]
)
def test_a_revision_must_win_with_the_judge_in_both_orders(judge, kept):
    result = refined(reviser=lambda draft: f"{draft} Come.", judge=judge, max_revisions=1)
    assert result.rounds[1].kept is kept


def test_an_outside_check_overrides_the_critic(tmp_path, monkeypatch):
    program = json.dumps([sys.executable, "-c", "import sys; sys.exit('amazing' in sys.stdin.read())"])
    (tmp_path / "checks.toml").write_text(f"[checks.calm]\ncommand = {program}")
    monkeypatch.setenv("REDRAFT_CHECKS", str(tmp_path / "checks.toml"))
    result = refined(critic=lambda: [], reviser=lambda: CALM, outside_checks="calm")
    assert [each.assessment.verdict for each in result.rounds] == ["fail", "pass"]
    assert result.stop_reason == "verified_success"


@pytest.mark.parametrize(
    ("strategy", "drafts", "best"),
    [("best_of_n", [HYPED, CALM, HYPED], CALM), ("self_consistency", ["7", "12", "12."], "12")],
)
def test_a_strategy_samples_the_writer(strategy, drafts, best):
    result = refined(task="Write.", draft=None, writer=lambda: drafts.pop(0), strategy=strategy, samples=3)
    assert (result.draft, len(result.rounds), drafts) == (best, 1, [])


def test_a_plan_is_carried_out_and_its_criteria_reach_the_critic():
    step = {"id": "news", "instruction": "Give the news.", "expected": "The day.", "depends_on": []}
    replies, asked = [json.dumps({"steps": [step], "success_criteria": ["It is calm."]}), CALM], []
    result = refined(
        task="Write.",
        draft=None,
        strategy="plan",
        writer=lambda messages: replies.pop(0),
        critic=lambda criteria: asked.extend(criteria.values()) or [],
    )
    assert (result.draft, result.verdict) == (CALM, "pass")
    assert asked[-1].endswith("It is calm.")


def test_a_plan_is_edited_or_stopped_before_any_step_runs():
    step = {"id": "news", "instruction": "Give the news.", "expected": "The day.", "depends_on": []}

    def planned(approve):
        replies, told = [json.dumps({"steps": [step], "success_criteria": ["It is calm."]}), CALM], []
        writer = lambda messages: told.append(str(messages)) or replies.pop(0)  # noqa: E731
        options = {
            "strategy": "plan",
            "writer": writer,
            "critic": lambda criteria: [],
            "approve_plan": approve,
        }
        return refined(task="Write.", draft=None, **options), told

    result, told = planned(lambda plan: plan | {"steps": [step | {"instruction": "Name the day."}]})
    assert (result.draft, "Name the day." in told[1]) == (CALM, True)
    result, told = planned(lambda plan: None)
    assert (result.stop_reason, len(told)) == ("needs_human", 1)


def test_a_function_that_takes_messages_stands_in_for_a_model():
    def client(messages, schema):
        assert read_section([ChatMessage(**each) for each in messages], "task") == "Write."
        reply = play_roles(Seen({"messages": messages}))
        return json.dumps(reply) if schema else reply

    result = refine("Write.", sources=SOURCE, writer=client, critic=client, reviser=client)
    assert (result.draft, result.verdict) == (SOURCE, "pass")
    assert "may favour its own work" in result.warnings[0]


def test_models_are_priced_and_the_writer_also_revises(monkeypatch):
    with StubServer() as stub:
        monkeypatch.setenv("OPENAI_BASE_URL", stub.base_url)
        rubric = redraft.load_rubric("grounded").changed(models={"critic": "named"})
        writer = Model("priced", input_price=1, output_price=5)
        result = refine("Write.", sources=SOURCE, rubric=rubric, writer=writer)
    assert result.draft == SOURCE
    assert [(call.model, call.cost) for call in result.calls] == [("priced", 0.0002), ("named", None)] * 2


def test_the_key_in_the_environment_goes_only_to_its_own_endpoint(monkeypatch):
    with StubServer(lambda _: error(401)) as usual, StubServer(lambda _: error(401)) as other:
        usual.configure(monkeypatch)
        results = [refined(critic=each) for each in ("m", Model("m", base_url=other.base_url))]
    assert [stub.requests[0].authorization for stub in (usual, other)] == ["Bearer stub-key", "Bearer no-key"]
    assert {(each.stop_reason, each.score) for each in results} == {("model_error", None)}


def test_a_rubric_is_a_name_or_a_path():
    rubrics = ["grounded", ROOT / "rubrics" / "grounded.toml", str(ROOT / "rubrics" / "grounded.toml")]
    assert {refine(draft=WRONG, sources=SOURCE, rubric=each).draft for each in rubrics} == {SOURCE}


def test_a_result_is_imported_without_loss(tmp_path):
    line = refined().to_json()
    (tmp_path / "mine.jsonl").write_text(line)
    assert CliRunner().invoke(command, ["import", str(tmp_path / "mine.jsonl")]).exit_code == 0
    exported = json.loads(CliRunner().invoke(command, ["export", "runs"]).stdout)
    assert exported == json.loads(line) | {"batch": "mine"}


async def later(draft):
    return []


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({"draft": None}, "nothing to refine"),
        ({"draft": None, "task": "Write."}, "or a writer"),
        ({"draft": 3}, "draft: "),
        ({"draft": b"Text."}, "draft: "),
        ({"draft": "a" * 200_001}, "200,000"),
        ({"task": 3}, "task: "),
        ({"sources": None}, "sources should be"),
        ({"sources": [3]}, r"sources\[0\]"),
        ({"rubric": "absent"}, "no rubric"),
        ({"rubric": {}}, "rubric should be"),
        ({"rubric": PLAIN.changed(checks=["words"])}, "not a check"),
        ({"max_revisions": -1}, "max_revisions"),
        ({"max_rounds": 2}, "no argument max_rounds"),
        ({"max_cost": 1}, "cost is not known"),
        ({"critic": lambda text: []}, "takes `text`.*draft, task"),
        ({"critic": later}, "async"),
        ({"critic": [no_hype]}, "dict"),
        ({"critic": {"alone": no_hype}}, "at least 2"),
        ({"critic": {"a": no_hype, "b": None}}, "Give a function"),
        ({"critic": {"Legal": no_hype, "b": no_hype}}, "cannot be named 'Legal'"),
        ({"min_words": 9, "max_words": 3}, "above max_words"),
        ({"draft": None, "task": "Write.", "strategy": "plan", "approve_plan": True}, "be a function"),
        ({"critic": "a-model"}, "no endpoint"),
        ({"outside_checks": ["absent"]}, "not defined"),
        ({"strategy": "luck"}, "best_of_n"),
        ({"strategy": "best_of_n"}, "Leave out the draft"),
        ({"draft": None, "task": "Write.", "strategy": "plan", "writer": broken}, "`messages`"),
    ],
)
def test_bad_arguments_are_refused_before_any_call(arguments, said, tmp_path, monkeypatch):
    monkeypatch.setenv("REDRAFT_CHECKS", str(tmp_path / "checks.toml"))
    calls = []
    with pytest.raises(RedraftError, match=said):
        refined(**{"critic": lambda: calls.append(1)} | arguments)
    assert calls == []


@pytest.mark.parametrize(
    "options",
    [{"input_price": 1}, {"input_price": -1, "output_price": 1}, {"timeout": 0}, {"api_key": b"key"}],
)
def test_a_model_with_bad_options_is_refused(options):
    with pytest.raises(RedraftError, match=next(iter(options))):
        Model("m", base_url="http://127.0.0.1/v1", **options)


def test_a_key_in_a_function_s_error_is_neither_exported_nor_logged(monkeypatch, caplog):
    key = "sk-test-0123456789"
    monkeypatch.setenv("OPENAI_API_KEY", key)

    def critic():
        raise RuntimeError(f"Refused {key}")

    result = refined(critic=critic)
    assert "Refused [key]" in result.stop_detail
    assert "Refused [key]" in caplog.text
    assert key not in result.to_json() + caplog.text
