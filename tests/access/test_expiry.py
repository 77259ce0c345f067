"""Tokens that expire, wrong ones that are slowed down, and a team that needs an admin."""

from datetime import UTC, datetime, timedelta

import pytest
from starlette.applications import Starlette
from starlette.testclient import TestClient

from redraft.errors import RedraftError
from services.access import tokens
from services.workspace import current
from tests.test_cli import cli, said
from web import api, sign_in_required, throttle


@pytest.fixture
def status(monkeypatch):
    monkeypatch.setattr(api, "_wrong_tokens", throttle.Throttle())
    client = TestClient(Starlette(routes=api.routes()))
    return lambda secret: client.get(
        "/api/decisions?batch=b&run=r", headers={"Authorization": f"Bearer {secret}"}
    )


def test_a_token_works_until_its_day_and_one_without_a_day_always(status):
    lasting, brief = (
        tokens.create(current(), "lasting"),
        cli("token", "create", "brief", "--days", 1).split()[0],
    )
    assert [status(each).status_code for each in (lasting, brief)] == [404, 404]
    with current().tokens.editing() as state:
        state["tokens"]["brief"]["expires"] = (datetime.now(UTC) - timedelta(seconds=1)).isoformat()
    assert [status(each).status_code for each in (lasting, brief)] == [404, 401]
    assert "\texpired " in cli("token", "list")


def test_wrong_tokens_meet_a_rate_limit_and_a_right_one_does_not(status):
    right = tokens.create(current(), "nightly")
    assert {status("wrong").status_code for _ in range(throttle.MOST_FAILURES)} == {401}
    refused = status("wrong")
    assert refused.status_code == 429 and 0 < int(refused.headers["Retry-After"]) <= throttle.WINDOW
    assert status(right).status_code == 404


def test_sign_in_needs_an_admin_and_a_change_of_role_is_said():
    assert "no admin" in said("invite", "ann")
    with pytest.raises(RedraftError, match="no admin has been invited"):
        sign_in_required.needs_sign_in("0.0.0.0")
    assert "changed from reviewer to admin" in said("invite", "ann", "--role", "admin")
    assert sign_in_required.needs_sign_in("0.0.0.0")
