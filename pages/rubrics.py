"""Edits a rubric, improves it from people's decisions, and releases or rolls back its versions."""

from collections.abc import Callable
from functools import partial
from typing import get_args

import streamlit as st

from components.common.controls import url_choice
from components.common.escaping import catch_errors, escape_markdown, show_error
from components.data.downloads import file_name
from components.labelling.blind_guard import withhold_runs
from components.rubrics import actions, version_views
from components.rubrics.actions import PricedJob
from components.rubrics.unsaved import discard_edits, kept_form, unsaved_edits
from components.settings.team import locked_note
from redraft.errors import RedraftError
from redraft.records import content_id
from redraft.records.job import CriticKind
from redraft.records.versions import RECORDED, History, Method, Release, Version
from redraft.records.wording import format_count
from redraft.rubrics import read_rubric, rubric_toml
from redraft.tuning.rejudge import is_same_request, needs_a_model
from redraft.tuning.wording import describe_versions, version_status
from services.access.acting import denial_reason, is_sign_in_enforced
from services.labelling.audits import find_runs_to_hide
from services.labelling.seen import note_seen
from services.model_settings import describe_connection
from services.rubrics import control, labels, trials, versions
from services.rubrics.judging import is_paid
from services.rubrics.style_guides import propose_checks
from services.rubrics.trials import Trial
from services.workspace import current
from web import identity

workspace = current()
has_model = describe_connection(workspace).configured
barred = denial_reason("admin")
sign_off = partial(actions.sign_off_form, name_is_fixed=is_sign_in_enforced())
edits = unsaved_edits((str(workspace.folder), identity.name()))
TABS = ("Improve and release", "Edit", "History")


def open_version(version: Version) -> None:
    """Rerun the page with a newly saved version selected."""
    label = versions.read_history(workspace, version.rubric.name).label(version.id)
    st.query_params.update(rubric=version.rubric.name, version=label)
    st.session_state["saved"] = version.id
    st.rerun()


def act_and_announce(act: Callable[[str, str], Release], by: str, reason: str) -> None:
    """Release or roll back, and have the next rerun announce it.

    Otherwise the next candidate would take the form's place, as if nothing had happened.
    """
    act(by, reason)
    st.query_params.pop("version", None)
    st.session_state["released"] = True


def add_rubric(like: Version) -> None:
    try:
        with st.form("copy", border=False):
            name = st.text_input(
                f"Name for a copy of {escape_markdown(like.rubric.name)}", max_chars=100, width=380
            )
            if st.form_submit_button("Make the rubric"):
                open_version(versions.create(workspace, name, like.rubric, identity.author()))
        hint = "It becomes a candidate for the rubric that it names."
        file = st.file_uploader("Or a TOML file", type="toml", max_upload_size=1, help=hint)
        if file and st.button("Add the file"):
            open_version(
                versions.save(
                    workspace, read_rubric(file.getvalue(), file.name), identity.author(), "uploaded"
                )
            )
    except RedraftError as error:
        show_error(error)


def choose_trial(found: History) -> Trial | None:
    if not (stocks := labels.count_labels_by_batch(workspace)):
        st.markdown("No draft has a person's verdict yet. Label some, or import runs with labels.")
        st.page_link("pages/review.py", label="Open the desk", icon=":material/rate_review:")
        return None
    batches, wanted = list(stocks), st.query_params.get("labels", "")
    batch = st.selectbox("Labels from", batches, batches.index(wanted) if wanted in stocks else 0)
    learning, held_out, recorded = stocks[batch]
    st.caption(
        f"{format_count(learning, 'draft')} to learn from. {held_out:,} more are kept back to test on."
    )
    kinds = [kind for kind in get_args(CriticKind) if has_model or not is_paid(kind)]
    return Trial(found.name, batch, actions.critic_choice(kinds, recorded, batch))


def make_proposal_job(found: History, trial: Trial, method: Method) -> PricedJob:
    return PricedJob(
        content_id(trial, method, found.in_use),
        partial(trials.estimate_proposal, workspace, trial, method),
        partial(control.start_proposal, workspace, trial, method, identity.author()),
    )


def show_improve(found: History, busy: bool) -> Trial | None:
    """Draw the controls that propose a candidate, and return the chosen trial."""
    st.markdown("**Improve it from reviewers' labels**")
    if barred:
        locked_note("Proposing, replaying and releasing", barred)
        return None
    if found.current is None:
        st.markdown("Release a first version. Candidates are then tried against it.")
        return None
    if trial := choose_trial(found):
        hint = "Finds the marks and least severity that agree best with people."
        actions.priced_button(
            "Refit the thresholds", make_proposal_job(found, trial, "refit"), disabled=busy, hint=hint
        )
        hint = (
            "A model rewords criteria and picks worked examples."
            if has_model
            else "Connect a model in Settings."
        )
        offer = make_proposal_job(found, trial, "reword")
        actions.priced_button("Reword with a model", offer, disabled=busy or not has_model, hint=hint)
    return trial


def pick_version(label: str, found: History, keys: list[str], key: str, first: str | None = None) -> Version:
    index = keys.index(first) if first in keys else 0
    names = {each: f"{found.label(each)} · {version_status(found, each)}" for each in keys}
    return found.versions[
        st.selectbox(label, keys, index, names.__getitem__, key=f"{key}_{content_id(names)}")
    ]


def show_candidate(found: History, chosen: Version, trial: Trial | None, busy: bool) -> None:
    if chosen == found.current:
        st.markdown(f"**{found.label(chosen.id)} is in use.**")
        other = "Choose another version above, propose" if found.candidates else "Propose"
        st.markdown(f"{other} a better one, or edit this one. Runs change only when you release it.")
        return
    title, replayer = st.columns([3, 2], vertical_alignment="top")
    title.markdown(f"**Should {found.label(chosen.id)} be released?**")
    if trial and found.current:
        if trial.critic == RECORDED and not is_same_request(found.current.rubric, chosen.rubric):
            trial = trial._replace(critic="model" if has_model else "checks")
        if needs_a_model(found.current.rubric, chosen.rubric):
            if has_model:
                trial = trial._replace(critic="model")
            else:
                st.warning(
                    "Only a model can replay its questions, examples, style guide or panel. "
                    "Connect one in Settings."
                )
        offer = PricedJob(
            content_id(trial, chosen.id, found.in_use),
            partial(trials.estimate_replay, workspace, trial, chosen.id),
            partial(control.start_replay, workspace, trial, chosen.id, identity.author()),
        )
        with replayer:
            label = f"Replay with {actions.CRITICS.get(trial.critic, trial.critic).lower()}"
            hint = escape_markdown(f'Against the version in use, on labels kept back from "{trial.batch}".')
            actions.priced_button(label, offer, disabled=busy, hint=hint)
    if evidence := found.evidence(chosen.id):
        version_views.replay_card(found, evidence)
    elif found.current:
        st.info("It has not been replayed against the version in use, so nobody knows whether it is better.")
    if chosen.note:
        st.caption(escape_markdown(chosen.note))
    if found.current:
        version_views.difference_table(found, found.current.rubric, chosen.rubric)
    needs_reason = found.needs_reason(chosen.id)
    release = partial(act_and_announce, partial(versions.release, workspace, found.name, chosen.id))
    label = "Release anyway" if needs_reason else "Release"
    if not barred:
        sign_off(label, f"release_{chosen.id}", identity.name() or "", release, must_say_why=needs_reason)


def show_editor(found: History, start: Version) -> None:
    if barred:
        locked_note("Saving changes", barred)
    if start != found.newest and found.newest != found.current:
        newest = found.label(found.newest.id)
        st.info(f"You are editing {found.label(start.id)}, which lacks the changes saved in {newest}.")
    try:
        edited, problem = (
            kept_form(start.rubric, edits, partial(propose_checks, workspace) if has_model else None),
            None,
        )
    except RedraftError as error:
        edited, problem = (
            None,
            f"{error}\nUntil that is mended, what you change is not saved, nor kept if you leave.",
        )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        note = st.text_input(
            "What changed, and why", max_chars=2_000, key=f"note_{start.id}", persist_state="session"
        )
        pressed = st.button("Save as a candidate", type="primary", disabled=bool(barred), help=barred)
    if edited is None:
        show_error(problem)
    elif pressed and edited.version == start.id:
        st.toast(f"Nothing new to save: this is {found.label(start.id)}.")
    elif pressed:
        with catch_errors():
            saved = versions.save(workspace, edited, identity.author(), note=note)
            discard_edits(edits, start.id)
            open_version(saved)


def show_unsaved(found: History) -> None:
    for key in (key for key in found.versions if key in edits):
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.markdown(
                f":orange[:material/edit:] **Your edits to {found.label(key)} are not saved.** "
                "They wait under its Edit tab, and are in no download or release.",
                width="stretch",
            )
            st.button("Discard them", key=f"discard_{key}", on_click=discard_edits, args=(edits, key))


def show_history(found: History) -> None:
    version_views.version_table(found)
    st.subheader("Releases", anchor=False)
    version_views.release_table(found)
    keys = list(reversed(found.versions))
    earlier = found.earlier
    if earlier and barred:
        locked_note("Rolling back", barred)
    elif earlier:
        picker, form = st.columns([1, 3], vertical_alignment="top")
        with picker:
            target = pick_version("Roll back to", found, earlier, "back")
        with form:
            roll_back = partial(
                act_and_announce, partial(versions.roll_back, workspace, found.name, target.id)
            )
            sign_off("Roll back", f"back_{target.id}", identity.name() or "", roll_back, must_say_why=False)
    if len(keys) > 1:
        st.subheader("Compare", anchor=False)
        left, right = st.columns(2)
        with left:
            old = pick_version("From", found, keys, "old", found.versions[keys[0]].base or keys[1])
        with right:
            new = pick_version("To", found, keys, "new")
        version_views.difference_table(found, old.rubric, new.rubric)


def version_picker(found: History) -> Version:
    """Draw the choice of the version that the whole page shows, and return it."""
    by_label = {found.label(key): each for key, each in reversed(found.versions.items())}
    names = {label: f"{label} · {version_status(found, each.id)}" for label, each in by_label.items()}
    first = found.label(found.newest.id)
    return by_label[url_choice("Version", "version", list(names), first, names.__getitem__, first) or first]


names = versions.list_names(workspace)
header = st.container(horizontal=True, vertical_alignment="bottom")
header.title("Rubrics", anchor=False)
with header.container(width=200):
    name = url_choice("Rubric", "rubric", names, names[0], default=names[0]) or names[0]
last_name, last_version = st.session_state.get("rubric_shown", (name, None))
if last_name != name and last_version == st.query_params.get("version") and "saved" not in st.session_state:
    st.query_params.pop("version", None)  # It was a version of the other rubric.
found = versions.read_history(workspace, name)
if examples := labels.example_runs(workspace, (each.rubric for each in found.versions.values())):
    awaited = examples & find_runs_to_hide(workspace, identity.reviewer(), None)
    if withhold_runs(awaited, "This rubric shows their verdicts, as worked examples."):
        st.stop()
    note_seen(workspace, identity.reviewer(), examples)

state = control.progress(workspace, found.name)
finished = not state.running and st.session_state.pop("awaited", False)
if fresh := st.session_state.pop("saved", None) or (finished and state.result):
    st.session_state["rubric_tab"] = TABS[0]
    if fresh in found.versions:
        st.query_params["version"] = found.label(fresh)
if st.session_state.pop("released", False):
    st.session_state["rubric_tab"] = TABS[2]
    st.toast(f"New runs now use {escape_markdown(found.in_use)}.")

with header.container(width=270):
    shown = version_picker(found)
st.session_state["rubric_shown"] = name, st.query_params.get("version")
with header.popover(
    "New rubric", key=f"new_{len(names)}_{len(found.versions)}", disabled=bool(barred), help=barred
):
    add_rubric(shown)
header.download_button(
    "Download TOML",
    rubric_toml(shown.rubric),
    file_name(found.name, f"{found.label(shown.id)}.toml"),
    "application/toml",
    help=f"{found.label(shown.id)} as a text file, for the command line or another workspace.",
    icon=":material/download:",
    on_click="ignore",
)
st.subheader(escape_markdown(describe_versions(found)), anchor=False, help=escape_markdown(found.in_use))
with st.expander(f"What {found.label(shown.id)} asks of a draft"):
    version_views.contents_table(shown.rubric)
notices = st.container()
with notices:
    if state.running:
        st.session_state["awaited"] = True  # A reloaded tab hears the outcome too.
        actions.job_card(
            partial(control.progress, workspace, found.name),
            partial(control.cancel, workspace, found.name),
            barred,
        )
    elif state.error:
        show_error(state.error if finished else f"The last proposal or replay stopped. {state.error}")
    elif finished and state.note:
        st.info(state.note)

improve_tab, edit_tab, history_tab = st.tabs(TABS, key="rubric_tab", on_change="rerun")
with improve_tab:
    left, right = st.columns([1, 2.5], gap="large")
    with left:
        chosen_trial = show_improve(found, state.running)
    with right:
        show_candidate(found, shown, chosen_trial, state.running)
with edit_tab:
    show_editor(found, shown)
with history_tab:
    show_history(found)
with notices:
    show_unsaved(found)
