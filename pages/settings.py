"""Sets the endpoint, models and prices that runs use, and manages the team, tokens and webhook."""

from functools import partial
from urllib.parse import urlsplit

import streamlit as st

from components.common.escaping import catch_errors, escape_markdown
from components.settings.model_form import (
    connection_note,
    outside_checks_note,
    own_endpoints_section,
    probe_results,
    provider_choice,
    settings_form,
)
from components.settings.one_time_secret import session_issuer
from components.settings.team import Invitation, invitation_form, locked_note, member_list
from components.settings.tokens import token_form, token_list
from components.settings.webhook import webhook_form, webhook_status
from redraft.errors import RedraftError
from services import model_settings
from services.access import acting, team, tokens
from services.integrations import webhook
from services.labelling.names import MAX_NAME
from services.workspace import current

workspace = current()
connection = model_settings.describe_connection(workspace)


def show_models() -> None:
    edition = st.session_state.setdefault("settings_edition", 0)
    names, local = model_settings.model_names(workspace), model_settings.local_state(workspace)
    start, provider = provider_choice(model_settings.load_saved(workspace), edition)
    if entered := settings_form(start, connection, names, local, f"{edition}{provider}"):
        prices = entered.prices.read(str(entered.fields["model"] or model_settings.fallback_model()))
        model_settings.save(workspace, {**entered.fields, "prices": prices}, entered.key)
        st.session_state.update(settings_edition=edition + 1, just_saved="test" if entered.test else "save")
        st.rerun()
    # Taken out of the state first, so that no rerun repeats the test's calls.
    match st.session_state.pop("just_saved", None):
        case "test" if not connection.configured:
            st.warning("Saved, but there is nothing to test yet. Give an API key, or a base URL.")
        case "test":
            with st.spinner("Asking each model for a short critique"):
                probes = model_settings.probe_models(workspace)
            probe_results(probes, model_settings.list_models(workspace))
        case "save":
            st.success("Saved. Batches that have begun keep their models.", icon=":material/check:")


def invite(invited: Invitation) -> str:
    """Invite the person, and return their sign-in link.

    The form never changes a member's role, since the role chosen in it may only be the default.
    """
    if invited.role and (role := team.role_of(workspace, invited.name)):
        raise RedraftError(
            f"{invited.name.strip()} is already on the team, as {role}. "
            "In the list below, change their role or make them a new link."
        )
    page = urlsplit(st.context.url or "")
    return team.invite(workspace, *invited, f"{page.scheme}://{page.netloc}")


def show_team() -> None:
    who, links = acting.current_person(), session_issuer("link")
    invited, shown = invitation_form(MAX_NAME, acting.is_sign_in_enforced(), links.turn), st.container()
    if invited:
        with shown, catch_errors():
            links.issue(invited.name, partial(invite, invited))
    change_role, revoke = (
        catch_errors()(partial(each, workspace)) for each in (team.change_role, team.revoke)
    )
    if again := member_list(team.list_members(workspace), who.name if who else None, change_role, revoke):
        links.issue(again.name, partial(invite, again))
        st.rerun()
    with shown:
        links.show(
            f":green[:material/check_circle: **Send this to {escape_markdown(links.name)} alone.**] "
            f"It works once, within {team.LINK_DAYS} days, and cannot be shown again.",
            "link",
        )


def show_tokens() -> None:
    secrets = session_issuer("token")
    if asked := token_form(tokens.MAX_NAME, secrets.turn):
        with catch_errors():
            secrets.issue(asked[0], partial(tokens.create, workspace, *asked))
    secrets.show(":green[:material/check_circle: **Copy it now.**] It cannot be shown again.", "token")
    if revoked := token_list(tokens.list_tokens(workspace)):
        tokens.revoke(workspace, revoked.name)
        if secrets.name == revoked.name:
            secrets.forget()
        st.rerun()


def show_webhook() -> None:
    secrets = session_issuer("webhook")
    if (url := webhook_form(webhook.describe(workspace) is not None, secrets.turn)) is not None:
        with catch_errors():
            secrets.issue(url, partial(webhook.set_url, workspace, url))
    secrets.show(
        ":green[:material/check_circle: **Copy the signing secret now.**] It cannot be shown again.",
        "webhook",
    )

    def remove() -> None:
        webhook.remove(workspace)
        secrets.forget()

    @st.fragment(run_every=3)
    @catch_errors()
    def show_status() -> None:
        if (state := webhook.describe(workspace)) is None:
            st.rerun()
        webhook_status(state, catch_errors()(partial(webhook.retry_now, workspace)), catch_errors()(remove))

    if webhook.describe(workspace):
        show_status()


st.title("Settings", anchor=False)
if why := acting.denial_reason("admin"):
    locked_note("Models, the team and API tokens", why)
    st.stop()
if connection_note(connection):
    model_settings.forget_key(workspace)
    st.rerun()

# Its own container, so that a message under the form leaves the sections below as they are.
with st.container(), catch_errors():
    show_models()
own_endpoints_section(
    model_settings.load_saved(workspace),
    model_settings.ROLES,
    partial(model_settings.set_own_endpoint, workspace),
    partial(model_settings.remove_own_endpoint, workspace),
)
with st.expander("Outside checks"), catch_errors():
    outside_checks_note(model_settings.outside_checks(workspace))
for show_section in (show_team, show_tokens, show_webhook):
    with catch_errors():
        show_section()
