"""What the scripted server only imitates."""

import json

import pytest

from redraft.critics.reply_schema import report_schema
from redraft.models import ChatMessage, Endpoint, ModelError, Request, connect
from redraft.records.cost import Price
from services import model_settings
from services.workspace import current
from tests.real_models.server import CONTEXT, KEY, NAME

pytestmark = pytest.mark.models


def ask(base_url, text, key=KEY, **options):
    model = connect(Endpoint(NAME, base_url, key, price=Price(input=1, output=2)))
    return model.complete(
        Request(role="critic", messages=(ChatMessage(role="user", content=text),), **options)
    )


def test_a_reply_follows_its_schema_and_is_charged(base_url):
    schema = {
        "type": "object",
        "properties": {"answer": {"type": "string", "enum": ["left", "right"]}},
        "required": ["answer"],
        "additionalProperties": False,
    }
    reply = ask(base_url, "Tell me a story.", reply_schema=schema)
    assert json.loads(reply.text) in ({"answer": "left"}, {"answer": "right"})
    assert reply.call.cost == (reply.call.input_tokens + 2 * reply.call.output_tokens) / 1e6 > 0


def test_the_critics_schema_is_enforced_and_a_cut_off_reply_is_kept(base_url):
    schema = report_schema(["support"])
    with pytest.raises(ModelError, match="cut off") as caught:
        ask(base_url, "Tell me a story.", reply_schema=schema, max_tokens=30)
    assert "".join(caught.value.raw.split()).startswith(f'{{"{schema["required"][0]}"')
    assert caught.value.call.output_tokens == 30


def test_an_overlong_prompt_names_the_remedy(base_url):
    with pytest.raises(ModelError, match=f"Shorten the sources.*{CONTEXT}"):
        ask(base_url, "word " * CONTEXT)


def test_a_wrong_key_is_named(base_url):
    with pytest.raises(ModelError, match="refused the API key"):
        ask(base_url, "Hello", key="another-key")


def test_the_connection_test_passes(base_url):
    model_settings.save(current(), {"base_url": base_url, "model": NAME}, KEY)
    assert [(probe.model, probe.worked) for probe in model_settings.probe_models(current())] == [(NAME, True)]
