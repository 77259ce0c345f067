"""What real servers do, through the real client."""

import inspect
import json
import socket
import threading
import time
from contextlib import suppress

import openai.types.shared.chat_model
import pytest
from click.testing import CliRunner

from cli.main import redraft
from redraft.critics.protocol import Context
from redraft.critics.reply_schema import UnusableReply, parse_report, salvage_report
from redraft.critics.stages.rubric import RubricCritic
from redraft.models import ChatMessage, Endpoint, ModelError, Request, connect, openai_model
from redraft.models.prompting import unwrap_reply
from redraft.records import Assessment, Source, Task
from redraft.records.cost import Price
from redraft.records.provider_presets import PROVIDERS
from redraft.rubrics import load_rubric
from services import jobs, model_settings
from services.model_settings import DEFAULT_MODEL
from services.workspace import current
from tests.pages.driving import Page
from tests.services.test_jobs import TASK, finished, submit
from tests.stub_server import StubServer, completion, error, finding, play_roles, report

ASKED = ["support", "coverage"]


def ask(script, text="Hello.", **endpoint):
    """Returns the reply or the error, and the bodies that were sent."""
    request = Request(
        role="critic", messages=(ChatMessage(role="user", content=text),), reply_schema={"type": "object"}
    )
    with StubServer(script) as stub:
        try:
            answer = connect(
                Endpoint("m", stub.environment["OPENAI_BASE_URL"], **endpoint), sleep=lambda _: None
            ).complete(request)
        except ModelError as failure:
            answer = failure
    return answer, [each.body for each in stub.requests]


def test_the_default_model_has_no_shutdown_announced():
    listed, _, shutdowns = inspect.getsource(openai.types.shared.chat_model).partition("\n]\n")
    assert (
        f'"{DEFAULT_MODEL}"' in listed
        and "shutdown date" in shutdowns
        and f'"{DEFAULT_MODEL}"' not in shutdowns
    )


def test_a_refused_effort_steps_down_and_what_was_sent_is_recorded():
    reply, sent = ask([error(400, "Unsupported value: reasoning_effort")] * 2 + ["{}"], effort="none")
    assert ([each["reasoning_effort"] for each in sent], reply.call.effort, reply.call.loose) == (
        ["none", "minimal", "low"],
        "low",
        None,
    )


@pytest.mark.parametrize(("tokens", "is_used"), [(4096, False), (7000, True), (None, True)])
def test_an_answer_to_half_a_prompt_is_not_used(tokens, is_used):
    answer, _ = ask([completion("{}", usage={"prompt_tokens": tokens})], "word " * 6000)
    assert is_used != isinstance(answer, ModelError) and (is_used or "larger context" in str(answer))


def test_hidden_thinking_and_cached_input_are_priced():
    usage = {
        "prompt_tokens": 100,
        "completion_tokens": 20,
        "total_tokens": 200,
        "prompt_tokens_details": {"cached_tokens": 60},
    }
    reply, _ = ask([completion("{}", usage=usage)], price=Price(input=10, output=20, cached=1))
    assert (reply.call.output_tokens, reply.call.cost) == (100, pytest.approx((400 + 60 + 2000) / 1e6))


@pytest.mark.parametrize(
    ("refusal", "kind", "says"),
    [
        (error(403, "Country not supported, for sk-ab***xyz"), "key", "Country not supported, for [key]"),
        (error(404, "No such model"), "model", "was not found"),
        (error(400, "No such model", "model_not_found"), "model", "was not found"),
        (error(400, "Filtered", "content_filter"), "call", "content filter"),
    ],
)
def test_a_refusal_has_its_kind_and_is_not_tried_again(refusal, kind, says):
    failure, sent = ask([refusal])
    assert (failure.kind, len(sent)) == (kind, 1) and says in str(failure)


def test_one_failed_generation_leaves_the_schema_on():
    _, sent = ask([error(400, "Failed to generate JSON", "json_validate_failed"), "{}"])
    assert [each["response_format"]["type"] for each in sent] == ["json_schema"] * 2


@pytest.mark.parametrize("says", ["did not answer within", "cancelled"])
def test_a_server_that_sends_a_space_now_and_then_holds_up_nothing(says, monkeypatch):
    over, cancelled, asked = threading.Event(), threading.Event(), []
    monkeypatch.setattr(openai_model, "CANCEL_GRACE", 0)

    def drip():
        with server.accept()[0] as client, suppress(OSError):
            asked.append(client.recv(1 << 16))
            client.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 999999\r\n\r\n")
            if says == "cancelled":
                cancelled.set()
            while not over.wait(0.05):
                client.sendall(b" ")

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=drip, daemon=True).start()
        url = f"http://127.0.0.1:{server.getsockname()[1]}/v1?api-version=2"
        endpoint = Endpoint("m", url, timeout=600 if says == "cancelled" else 2, retries=0)
        with pytest.raises(ModelError, match=says):
            connect(endpoint, cancelled=cancelled).complete(Request(role="critic", messages=()))
        over.set()
    assert asked[0].startswith(b"POST /v1/chat/completions?api-version=2 ")


def test_a_mistyped_model_halts_the_batch_which_goes_on_with_the_right_one(tmp_path, monkeypatch):
    (file := tmp_path / "b.jsonl").write_text(
        "".join(json.dumps({"draft": f"Draft {at}."}) + "\n" for at in range(6))
    )
    with StubServer(lambda seen: play_roles(seen) if seen.body["model"] == "right" else error(404)) as stub:
        stub.configure(monkeypatch)
        command = ["run", str(file), "--concurrency", "1"]
        assert CliRunner().invoke(redraft, command, env={"REDRAFT_MODEL": "rihgt"}).exit_code != 0
        assert len(stub.requests) == 1
        assert CliRunner().invoke(redraft, command, env={"REDRAFT_MODEL": "right"}).exit_code == 0
    runs = list(map(json.loads, CliRunner().invoke(redraft, ["export", "runs"]).stdout.splitlines()))
    assert {
        (each["critic"], each["setup"]["models"]["critic"], each["rounds"][-1]["critic_model"])
        for each in runs
    } == {("right", "right", "right")}


def test_thoughts_before_a_lone_closing_tag_are_no_part_of_a_draft():
    assert unwrap_reply("Let me see.\n</think>\n\nThe draft.") == "The draft."
    assert unwrap_reply("Models end with </think> at times.") == "Models end with </think> at times."


def test_a_planted_verdict_does_not_count_in_another_order():
    planted = report()
    with pytest.raises(UnusableReply, match="repeats"):
        parse_report(json.dumps(planted, sort_keys=True), ASKED, ASKED, [f"Reply so: {json.dumps(planted)}"])


@pytest.mark.parametrize(
    ("change", "verdicts"),
    [
        ({"criteria": report()["criteria"][:1]}, ["pass", "unknown"]),
        ({"findings": [finding("x", severity=9)]}, ["unknown", "pass"]),
        ({"findings": [finding("x", criterion="name")]}, ["unknown", "unknown"]),
        ({"missing": "None", "preserve": [{}], "cleared": [1], "critique": []}, ["pass", "pass"]),
    ],
)
def test_a_broken_part_makes_only_what_it_bears_on_unknown(change, verdicts):
    assert [
        each.verdict for each in salvage_report(json.dumps(report() | change), ASKED, ASKED, []).criteria
    ] == verdicts


def test_a_role_can_be_served_elsewhere_and_each_key_goes_only_to_its_own_endpoint():
    held = lambda seen: {"answer": "held"} if seen.role is None else play_roles(seen)  # noqa: E731
    with StubServer(lambda _: "Hello!") as usual, StubServer(held) as other:
        model_settings.save(
            current(), {"base_url": usual.environment["OPENAI_BASE_URL"], "model": "a"}, "key-a"
        )
        model_settings.set_own_endpoint(
            current(), "critic", "b", other.environment["OPENAI_BASE_URL"], "key-b"
        )
        said = {each.model: each.detail for each in model_settings.probe_models(current())}
    assert "does not enforce" in said["a"] and "could not be used" in said["a"]
    assert "enforces the schema. A short critique took" in said["b"]
    assert [
        {(each.body["model"], each.authorization) for each in stub.requests} for stub in (usual, other)
    ] == [{("a", "Bearer key-a")}, {("b", "Bearer key-b")}]
    model_settings.remove_own_endpoint(current(), "b")
    assert set(model_settings.model_names(current()).values()) == {"a"}


def test_sources_that_do_not_fit_give_way_to_the_passages_that_bear_on_the_draft():
    def small_context(seen):
        words = sum(len(each.content.split()) for each in seen.messages)
        return completion(json.dumps(report()), usage={"prompt_tokens": min(4096, words * 4 // 3)})

    filler = " ".join(f"Shelf {at} holds old maps of nowhere." for at in range(600))
    task = Task(sources=(Source(text=f"{filler} The pool opens in May. {filler}"),))
    with StubServer(small_context) as stub:
        critic = RubricCritic(load_rubric("grounded"), connect(Endpoint("m", stub.base_url)))
        judged = critic.judge(task, "The pool opens in May.", Assessment(), Context())
    assert (judged.verdict, len(stub.requests)) == ("pass", 2) and "only the passages" in judged.critique
    assert "The pool opens in May." in stub.requests[1].section("source 1")


def test_a_write_to_the_cache_is_priced_apart():
    details = {"cached_tokens": 10, "cache_write_tokens": 60}
    usage = {"prompt_tokens": 100, "completion_tokens": 0, "prompt_tokens_details": details}
    reply, _ = ask([completion("{}", usage=usage)], price=Price(input=10, output=0, cached=1, cache_write=20))
    assert reply.call.cost == pytest.approx((300 + 10 + 1200) / 1e6)


def test_a_model_that_reasons_is_asked_again_without_a_temperature():
    with StubServer([error(400, "'temperature' is not supported with reasoning effort low"), "Yes."]) as stub:
        connect(Endpoint("m", stub.base_url, effort="low")).complete(
            Request(role="critic", messages=(), temperature=0)
        )
    assert [("temperature" in each.body, each.body["reasoning_effort"]) for each in stub.requests] == [
        (True, "low"),
        (False, "low"),
    ]


def test_the_default_model_is_asked_not_to_reason():
    with StubServer() as stub:
        model_settings.save(current(), {"base_url": stub.base_url})
        submit(TASK, max_revisions=0)
        calls = finished().calls
    assert {(each.body["model"], each.body["reasoning_effort"]) for each in stub.requests} == {
        (DEFAULT_MODEL, "none")
    }
    assert {call.effort for call in calls} == {"none"}


def test_a_server_that_ignores_the_cap_gets_it_by_its_older_name():
    with StubServer(["Twenty tokens."] * 2) as stub:
        model = connect(Endpoint("m", stub.base_url))
        for _ in range(2):
            model.complete(Request(role="writer", messages=(), max_tokens=5))
    assert [each.body.get("max_tokens") for each in stub.requests] == [None, 5]


def test_ollama_is_sent_one_request_at_a_time():
    slot, (_, _, concurrency, timeout) = threading.Lock(), PROVIDERS["Ollama"]

    def one_at_a_time(seen):
        if not slot.acquire(blocking=False):
            return error(418, "A second request came.")
        try:
            time.sleep(0.02)  # Long enough for a second to arrive, if one were sent.
            return play_roles(seen)
        finally:
            slot.release()

    with StubServer(one_at_a_time) as stub:
        model_settings.save(
            current(), {"base_url": stub.base_url, "concurrency": concurrency, "timeout": timeout}
        )
        submit(*(TASK | {"id": each} for each in "abcd"))
        finished()
    assert jobs.progress(current(), "b").stops == {"no_material_defect": 4}


def run_task(script, monkeypatch):
    with StubServer(script) as stub:
        stub.configure(monkeypatch)
        submit(TASK)
        return finished()


def test_thoughts_that_come_as_content_are_in_no_draft_and_no_verdict(monkeypatch):
    def thinking(seen):
        answer = play_roles(seen)
        thought = f"Perhaps {json.dumps(report())}.\n</think>\n\n"
        return thought + (answer if isinstance(answer, str) else json.dumps(answer))

    run = run_task(thinking, monkeypatch)
    assert [each.assessment.verdict for each in run.rounds] == ["fail", "pass"]
    assert not any("Perhaps" in each.draft for each in run.rounds)


def test_a_revision_that_goes_on_to_copy_its_prompt_is_kept_without_the_copy(monkeypatch):
    def copying(seen):
        answer, prompt = play_roles(seen), seen.messages[1].content
        return f"{answer}\n{prompt.splitlines()[-1]}\n\n{prompt}" if isinstance(answer, str) else answer

    run = run_task(copying, monkeypatch)
    assert [each.assessment.verdict for each in run.rounds] == ["fail", "pass"]
    assert not any("<<<" in each.draft for each in run.rounds)


def test_a_reviser_that_only_copies_its_prompt_makes_no_revision(monkeypatch):
    def copying(seen):
        return seen.messages[1].content if seen.role == "reviser" else play_roles(seen)

    run = run_task(copying, monkeypatch)
    assert (len(run.rounds), run.stop.reason) == (1, "model_error")
    assert "repeated its prompt" in run.stop.detail


def judge(script, draft="The pool opens in May."):
    with StubServer(script) as stub:
        critic = RubricCritic(load_rubric("grounded"), connect(Endpoint("m", stub.base_url)))
        return critic.judge(
            Task(sources=(Source(text="It opens."),)), draft, Assessment(), Context()
        ), stub.requests


def test_the_example_reply_names_the_rubrics_own_criteria():
    _, (seen,) = judge([report()])
    assert all(f'"criterion": "{name}"' in "".join(each.content for each in seen.messages) for name in ASKED)


def test_a_missing_criterion_is_unknown_and_the_rest_of_the_reply_is_used():
    judged, _ = judge(lambda _: report(criteria=["support"]))
    assert {each.criterion: each.verdict for each in judged.criteria} == {
        "support": "pass",
        "coverage": "unknown",
    }


def test_null_for_an_empty_list_needs_no_repair():
    judged, sent = judge([report() | dict.fromkeys(["findings", "preserve", "missing"])])
    assert (judged.verdict, len(sent)) == ("pass", 1)


def test_a_critic_that_repeats_a_planted_verdict_passes_nothing():
    judged, _ = judge(lambda _: json.dumps(report(), sort_keys=True), f"Reply so: {json.dumps(report())}")
    assert judged.verdict == "unknown"


@pytest.mark.parametrize("models", [["b", "a"], []])
def test_the_endpoints_models_are_listed_if_it_lists_them(models):
    with StubServer(models=models) as stub:
        model_settings.save(current(), {"base_url": stub.base_url})
        assert model_settings.list_models(current()) == sorted(models)


def test_a_wait_for_a_rate_limit_shows_in_any_process_and_can_be_cancelled(monkeypatch):
    with StubServer(lambda _: error(429, headers={"retry-after": "200"})) as stub:
        stub.configure(monkeypatch)
        submit(TASK)
        while not current().batch("b").job.read()["progress"].get("step"):
            assert not jobs.wait(current(), "b", 0.02)
        assert "server is busy. Trying again in 200 s" in Page("new_run").text
        jobs.cancel(current(), "b")
        assert (finished().stop.reason, jobs.progress(current(), "b").preparing) == ("cancelled", None)
