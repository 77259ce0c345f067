from redraft.exchange.run_format import parse_run
from services.analysis.facts import selectable_batches
from services.demo.experiment import install_experiment
from services.importing.imports import store
from services.workspace import current


def test_pickers_list_an_arm_only_while_it_is_open_or_nothing_else_exists():
    workspace = current()
    install_experiment(workspace)
    arms = workspace.batch_names()
    assert len(arms) == 7 and selectable_batches(workspace, None) == arms

    store(
        workspace.ensure_batch("briefs"),
        [parse_run({"id": "a", "draft": "A."})],
        merge=lambda known, _: known,
    )
    assert selectable_batches(workspace, None) == ["briefs"]
    assert set(selectable_batches(workspace, arms[2])) == {"briefs", arms[2]}
