import shutil

import pytest

from services.workspace import current
from tests.storage.sample import FORMAT_1


@pytest.fixture
def sample(home):
    """The test's own copy of the workspace that uses every table."""
    shutil.copytree(FORMAT_1 / "workspace", home)
    return current()
