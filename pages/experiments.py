"""Starts experiments and compares their arms, to show whether the loop is worth its cost."""

import streamlit as st

from components.common.controls import url_choice
from components.common.escaping import catch_errors, show_error
from components.experiments import results_view, setup
from components.experiments.progress import progress_card
from components.settings.team import locked_note
from redraft.errors import RedraftError
from services import experiments
from services.access.acting import denial_reason
from services.importing import mappings
from services.model_settings import describe_connection
from services.rubrics.versions import list_released, resolve
from services.workspace import current

workspace = current()
barred = denial_reason("admin")


def show_setup() -> None:
    if barred:
        locked_note("Starting an experiment", barred)
        return
    form, estimate = st.columns([2, 3], gap="large")
    with form:
        rubrics = [each.name for each in list_released(workspace)]
        chosen = setup.setup_form(
            rubrics,
            describe_connection(workspace).configured,
            lambda file, told: mappings.preview(file, file.name, told),
            mappings.load_mapping_controls(workspace),
        )
    with estimate:
        if chosen.file is None:
            setup.file_guide()
            return
        try:
            chosen.file.seek(0)
            planned = experiments.plan(
                workspace,
                chosen.file,
                chosen.file.name,
                resolve(workspace, chosen.rubric)[0],
                name=chosen.name,
                arms=chosen.arms,
                stronger=chosen.stronger,
                max_revisions=chosen.max_revisions,
                fresh=chosen.fresh,
                options=chosen.options,
            )
            if not setup.confirm_estimate(planned.experiment, planned.warnings):
                return
            experiments.start(workspace, planned)
        except RedraftError as error:
            show_error(error)
            return
    st.query_params.from_dict({"experiment": planned.experiment.name})
    st.rerun()


def show_progress(name: str) -> bool:
    """Draw the experiment's progress, and return whether it is running."""
    experiment = experiments.experiment_named(workspace, name)
    polling = experiments.progress(workspace, name).running

    @st.fragment(run_every=1 if polling else None)
    @catch_errors()
    def card() -> None:
        state = experiments.progress(workspace, name)
        if action := progress_card(experiment, state, barred):
            try:
                (experiments.resume if action == "resume" else experiments.cancel)(workspace, name)
            except RedraftError as error:
                show_error(error)
                return
        if action or polling != state.running:
            st.rerun()

    card()
    return polling


def show_results(name: str) -> None:
    experiment, summary = experiments.experiment_named(workspace, name), st.container()
    view = results_view.view_choice(experiment, experiments.get_subsets(workspace, name))
    results = experiments.get_results(workspace, name, *view)
    with summary:
        results_view.results_summary(results)
    results_view.comparison_cards(results)


names = experiments.list_names(workspace)
heading, picker, button = st.columns([6, 2.4, 1.6], vertical_alignment="bottom")
heading.title("Experiments", anchor=False)

if not names or "new" in st.query_params:
    if names and button.button("Back to results", icon=":material/arrow_back:", width="stretch"):
        st.query_params.pop("new")
        st.rerun()
    heading.caption("Is the loop worth its cost? Put the same tasks through arms that differ in one thing.")
    show_setup()
    st.stop()

if button.button(
    "New experiment", icon=":material/add:", width="stretch", disabled=bool(barred), help=barred
):
    st.query_params["new"] = "1"
    st.rerun()
if st.query_params.get("experiment") not in names:
    st.query_params["experiment"] = names[0]
with picker:
    shown = url_choice("Experiment", "experiment", names, names[0]) or names[0]
if not show_progress(shown):
    show_results(shown)
