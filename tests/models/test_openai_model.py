"""The real openai client, against every shape of reply that servers are known to give."""

import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate

import openai
import pytest

from redraft.models import ChatMessage, Endpoint, ModelError, Request, connect
from redraft.records.cost import Price
from tests import stub_server
from tests.stub_server import HANG_UP, Response, StubServer, completion, error

KEY = "sk-test-0123456789"
PLAIN = Request(role="writer", messages=(ChatMessage(role="user", content="Hello"),))
STRUCTURED = PLAIN.model_copy(update={"reply_schema": {"type": "object"}, "temperature": 0, "max_tokens": 50})


def model_at(stub, pauses=None, **settings):
    endpoint = Endpoint("small", stub.base_url, **{"api_key": KEY} | settings)
    return connect(endpoint, sleep=(pauses if pauses is not None else []).append)


def formats(stub):
    return [seen.body.get("response_format", {}).get("type") for seen in stub.requests]


def test_a_reply_has_its_text_tokens_and_cost():
    with StubServer(["Hi"]) as stub:
        reply = model_at(stub, price=Price(input=2, output=10)).complete(PLAIN)
    assert (reply.text, reply.call.role, reply.call.model) == ("Hi", "writer", "small")
    assert (reply.call.input_tokens, reply.call.output_tokens, reply.call.cost) == (100, 20, 0.0004)
    assert stub.requests[0].authorization == f"Bearer {KEY}"


@pytest.mark.parametrize("usage", [None, {}, {"prompt_tokens": None}, {"prompt_tokens": "many"}])
def test_unreported_usage_stays_unknown(usage):
    with StubServer([completion("Hi", usage=usage)]) as stub:
        call = model_at(stub, price=Price(input=2, output=10)).complete(PLAIN).call
    assert (call.input_tokens, call.output_tokens, call.cost) == (None, None, None)


@pytest.mark.parametrize(
    ("answer", "said", "raw"),
    [
        (completion("Half a sen", finish_reason="length"), "cut off", "Half a sen"),
        (completion(None, refusal="I will not."), "refused: I will not.", "I will not."),
        (completion("", finish_reason="content_filter"), "content filter", None),
        (completion(None), "no text", None),
        (Response('{"choices": []}'), "no choices", '{"choices": []}'),
        (Response('{"choices": null}'), "no choices", '{"choices": null}'),
        (Response("<p>Sign in</p>", headers={"Content-Type": "text/html"}), "base URL", "<p>Sign in</p>"),
        (error(401, f"Incorrect key {KEY[:10]}"), "refused the API key", None),
        (error(429, code="insufficient_quota"), "no quota left", None),
        (error(404, "No such model"), "model's name", None),
        (error(403), "refused the request", None),
        (error(402, "Insufficient balance"), "no quota left", None),
        (error(400, "It exceeds the context size"), "Shorten the sources.* said: It exceeds", None),
        (error(500, "Requested tokens exceed context window"), "Shorten the sources", None),
        (error(429, "Request too large for this model's tokens per minute"), "Shorten the sources", None),
        (
            Response('{"error": "Upstream is down"}'),
            "error: Upstream is down",
            '{"error": "Upstream is down"}',
        ),
        (completion("Half a sen", finish_reason="error"), "broke off", "Half a sen"),
        (Response('{"choices": [{"message": null}]}'), "no text", None),
        (Response("[]"), "no choices", "[]"),
    ],
)
def test_a_reply_that_cannot_be_used_is_an_error_and_is_not_retried(answer, said, raw):
    with StubServer([answer]) as stub, pytest.raises(ModelError, match=said) as caught:
        model_at(stub).complete(STRUCTURED)
    assert (len(stub.requests), caught.value.raw) == (1, raw)
    assert KEY[:10] not in str(caught.value)


def test_a_cut_off_reply_is_still_charged():
    with StubServer([completion("Hal", finish_reason="length")]) as stub, pytest.raises(ModelError) as caught:
        model_at(stub).complete(PLAIN)
    assert caught.value.call.output_tokens == 20


def test_text_in_parts_or_with_half_a_surrogate_pair_is_read():
    with StubServer([completion([{"text": "a"}, {"text": "b\ud83d"}])]) as stub:
        assert model_at(stub).complete(PLAIN).text == "ab?"


def test_rate_limits_are_waited_out():
    pauses = []
    with StubServer([error(429, headers={"Retry-After": 150}), error(429), error(429), "Hi"]) as stub:
        assert model_at(stub, pauses).complete(PLAIN).text == "Hi"
    assert pauses == [150, 2, 4]


def test_a_wait_may_be_given_in_milliseconds_or_as_a_date():
    waits = [{"retry-after-ms": 250}, {"Retry-After": formatdate(time.time() + 200)}, {"Retry-After": "soon"}]
    pauses = []
    with StubServer([*(error(429, headers=each) for each in waits), "Hi"]) as stub:
        model_at(stub, pauses).complete(PLAIN)
    assert pauses == [0.25, pytest.approx(170, abs=30), 4]


@pytest.mark.parametrize(
    ("answer", "cost"),
    [(error(401), 0), (error(429), 0), (error(503), 0), (error(500), None), (HANG_UP, None)],
)
def test_only_a_request_that_was_turned_away_is_known_to_be_free(answer, cost):
    with StubServer([answer]) as stub, pytest.raises(ModelError) as caught:
        model_at(stub, price=Price(input=2, output=10), retries=0, max_wait=0).complete(PLAIN)
    assert caught.value.call.cost == cost


def test_a_server_that_is_down_costs_nothing():
    with StubServer([]) as stub:
        model = model_at(stub, price=Price(input=2, output=10))
    with pytest.raises(ModelError, match="could not be reached") as caught:
        model.complete(PLAIN)
    assert caught.value.call.cost == 0


def test_first_calls_at_the_same_moment_share_one_client(monkeypatch):
    built, build = [], openai.OpenAI

    def slowly(**options):
        built.append(options)
        time.sleep(0.05)
        return build(**options)

    monkeypatch.setattr(openai, "OpenAI", slowly)
    with StubServer(lambda _: "Hi") as stub, ThreadPoolExecutor(8) as pool:
        models = [model_at(stub, price=Price(input=price, output=1), timeout=99) for price in range(8)]
        assert {reply.text for reply in pool.map(lambda model: model.complete(PLAIN), models)} == {"Hi"}
    assert len(built) == 1


def test_a_slow_call_does_not_undo_a_fallback():
    arrived, learnt = threading.Event(), threading.Event()

    def answer(seen):
        if "response_format" not in seen.body:
            arrived.set()
            return learnt.wait(10) and "Hi"
        return error(400) if seen.body["response_format"]["type"] == "json_schema" else "{}"

    with StubServer(answer) as stub, ThreadPoolExecutor(1) as pool:
        model = model_at(stub)
        slow = pool.submit(model.complete, PLAIN)
        arrived.wait(10)
        model.complete(STRUCTURED)
        learnt.set()
        slow.result()
        model.complete(STRUCTURED)
    assert formats(stub) == [None, "json_schema", "json_object", "json_object"]


def test_an_endless_rate_limit_is_given_up_on():
    pauses = []
    with StubServer(lambda _: error(429)) as stub, pytest.raises(ModelError, match="rate limited"):
        model_at(stub, pauses, max_wait=10).complete(PLAIN)
    assert pauses == [1, 2, 4]


def test_passing_faults_are_retried_twice():
    with StubServer([error(503), HANG_UP, "Hi", *[error(502)] * 3]) as stub:
        assert model_at(stub).complete(PLAIN).text == "Hi"
        with pytest.raises(ModelError, match="HTTP 502"):
            model_at(stub).complete(PLAIN)
    assert len(stub.requests) == 6


def test_a_server_that_never_answers_times_out():
    done = threading.Event()
    with StubServer(lambda _: done.wait() and HANG_UP) as stub:
        with pytest.raises(ModelError, match="did not answer within"):
            model_at(stub, timeout=0.05, retries=0).complete(PLAIN)
        done.set()


@pytest.mark.parametrize("complaint", [error(400), error(500, "response_format: bad type"), error(500)])
def test_a_server_without_json_schema_is_asked_for_an_object_from_then_on(complaint):
    def answer(seen):
        return complaint if seen.body["response_format"]["type"] == "json_schema" else "{}"

    with StubServer(answer) as stub:
        model = model_at(stub)
        assert [model.complete(STRUCTURED).text for _ in range(2)] == ["{}", "{}"]
    assert formats(stub)[-3:] == ["json_schema", "json_object", "json_object"]


def test_one_server_fault_does_not_cost_the_schema():
    with StubServer([error(500), "{}"]) as stub:
        model_at(stub).complete(STRUCTURED)
    assert formats(stub) == ["json_schema", "json_schema"]


def test_each_refused_parameter_is_given_up():
    refusals = [error(400, f"Unsupported: {name}") for name in ("max_completion_tokens", "temperature")]
    with StubServer([*refusals, error(400), error(400), "{}"]) as stub:
        model_at(stub).complete(STRUCTURED)
    assert set(stub.requests[-1].body) == {"model", "messages", "max_tokens"}


def test_the_key_is_in_no_repr_or_error():
    with StubServer([error(400, f"Bad header: {KEY}")]) as stub, pytest.raises(ModelError) as caught:
        model_at(stub).complete(PLAIN)
    assert "Bad header: [key]" in str(caught.value)
    assert KEY not in repr(Endpoint("small", api_key=KEY))


@pytest.mark.parametrize(("key", "text"), [(KEY, "Use [key]."), ("ollama", "Use ollama.")])
def test_a_secret_key_is_taken_out_of_a_reply_and_a_placeholder_is_not(key, text):
    with StubServer([f"Use {key}."]) as stub:
        assert model_at(stub, api_key=key).complete(PLAIN).text == text


def test_a_key_is_taken_out_of_a_reply_that_escapes_it():
    key = "abcdefgh/ijklmnop+qrst"
    body = completion(f"Use {key}.").body.replace("/", "\\/").replace("+", "\\u002B")
    with StubServer([Response(body)]) as stub:
        assert model_at(stub, api_key=key).complete(PLAIN).text == "Use [key]."


def test_a_keyless_server_is_not_sent_the_key_in_the_environment(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with StubServer(["Hi"]) as stub:
        assert model_at(stub, api_key=None).complete(PLAIN).text == "Hi"
    assert KEY not in stub.requests[0].authorization


@pytest.mark.parametrize("usual", [True, False])
def test_headers_from_the_environment_go_only_to_its_own_address(monkeypatch, usual):
    received, answer = [], stub_server._Handler.do_POST
    monkeypatch.setattr(
        stub_server._Handler, "do_POST", lambda self: (received.append(self.headers), answer(self))
    )
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "authorization: Bearer gateway\nX-Api-Key: gateway")
    with StubServer(["Hi"]) as stub:
        monkeypatch.setenv("OPENAI_BASE_URL", stub.base_url if usual else f"{stub.base_url}/other")
        # A timeout of its own, so that no cached client is used.
        assert model_at(stub, timeout=77 + usual).complete(PLAIN).text == "Hi"
    sent = (received[0]["Authorization"], received[0]["X-Api-Key"])
    assert sent == (("Bearer gateway", "gateway") if usual else (f"Bearer {KEY}", None))


def test_an_impossible_count_of_tokens_is_unknown():
    with StubServer([completion("Hi", usage={"prompt_tokens": 10**400, "completion_tokens": 1})]) as stub:
        call = model_at(stub, price=Price(input=1, output=1)).complete(PLAIN).call
    assert (call.input_tokens, call.output_tokens, call.cost) == (None, 1, None)


def test_a_mangled_key_is_not_sent():
    with StubServer([]) as stub, pytest.raises(ModelError, match="Paste it again"):
        model_at(stub, api_key="sk-…123").complete(PLAIN)
    assert stub.requests == []


def test_importing_the_loop_does_not_import_openai():
    code = "import sys, redraft.loop; print('openai' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
