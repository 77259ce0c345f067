"""What a batch keeps about its calls, and what it must never keep."""

import json
import logging

from click.testing import CliRunner

from cli.main import redraft
from services import model_settings
from services.workspace import current
from tests.stub_server import Response, StubServer, error, play_roles

KEY = "sk-test-0123456789"


def run_and_export(folder, stub, prompts):
    tasks = folder / "tasks.jsonl"
    tasks.write_text("\n".join(json.dumps({"task": each, "sources": ["It reopens."]}) for each in prompts))
    environment = stub.environment | {"OPENAI_API_KEY": KEY}
    ran = CliRunner().invoke(redraft, ["run", str(tasks)], env=environment)
    assert ran.exit_code == 0, ran.output
    return ran.output + CliRunner().invoke(redraft, ["export", "runs"]).output


def test_each_role_is_charged_at_its_own_price_and_an_unpriced_one_is_unknown(tmp_path):
    prices = {"stub": {"input": 1, "output": 5}, "dear": {"input": 10, "output": 50}}
    model_settings.save(current(), {"roles": {"critic": "dear", "reviser": "unpriced"}, "prices": prices})
    with StubServer() as stub:
        exported = json.loads(run_and_export(tmp_path, stub, ["Write."]).splitlines()[-1])
    calls = [call for round_ in exported["rounds"] for call in round_["calls"]]
    assert [(call["role"], call["model"], call.get("cost")) for call in calls] == [
        ("writer", "stub", 0.0002),
        ("critic", "dear", 0.002),
        ("reviser", "unpriced", None),
        ("critic", "dear", 0.002),
    ]
    assert all((call["input_tokens"], call["output_tokens"]) == (100, 20) for call in calls)
    assert all(call["seconds"] >= 0 for call in calls)


def test_a_key_that_the_server_repeats_is_not_stored_logged_or_exported(tmp_path, home, caplog):
    echoes = {
        "in an error": lambda header: error(400, f"Bad header: {header}"),
        "in a refusal of the key": lambda header: error(401, header),
        "in a page": lambda header: Response(f"<p>{header}</p>"),
        "in a reply": lambda header: f"You sent {header}",
    }

    def answer(seen):
        return echoes[seen.section("task")](seen.authorization) if seen.role == "critic" else play_roles(seen)

    with StubServer(answer) as stub, caplog.at_level(logging.DEBUG):
        shown = run_and_export(tmp_path, stub, echoes)
    stored = "".join(path.read_text() for path in home.rglob("*") if path.is_file())
    assert "Bearer [key]" in stored
    assert caplog.text
    assert [KEY in text for text in (stored, shown, caplog.text)] == [False] * 3
