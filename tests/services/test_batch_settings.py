import pytest

from redraft.rubrics import load_rubric
from services.batch_settings import _differences, choose_settings
from storage.workspace import Workspace


@pytest.mark.parametrize(("top_k", "differences"), [(1, []), (2, ["top_k unset, not 2"])])
def test_a_batch_with_no_stored_top_k_resumes_under_a_rubric_that_states_one(home, top_k, differences):
    rubric = load_rubric("grounded")
    stored, wanted = (
        choose_settings(Workspace(home), each, "checks") for each in (rubric, rubric.with_limits(top_k=top_k))
    )
    assert list(_differences(stored, wanted)) == differences
