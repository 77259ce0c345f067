import os
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis.internal.conjecture import providers

from tests.shortcuts import take_shortcuts

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
# Hypothesis also draws the literals of whichever of our modules are loaded, and has no setting against it.
# The examples would then depend on which tests a worker had run before.
providers._get_local_constants = providers.Constants

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its idle threads spin, and the workers need the cores.

ROOT = Path(__file__).parent.parent


def pytest_addoption(parser):
    parser.addoption("--word-files", type=Path, help="A folder of .docx files to edit at random too.")
    parser.addoption("--word-edits", type=int, default=25, help="How many edited versions of each to try.")


def pytest_collection_finish():
    take_shortcuts()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test gets its own workspace folder, and no model or setting from the developer's shell."""
    for name in [name for name in os.environ if name.startswith(("OPENAI_", "REDRAFT_"))]:
        if name != "REDRAFT_CHROMIUM":
            monkeypatch.delenv(name)
    monkeypatch.setenv("REDRAFT_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("REDRAFT_CHECKS", str(tmp_path / "checks.toml"))
    monkeypatch.setenv("REDRAFT_CACHE", str(tmp_path / "cache"))
    return tmp_path / "home"


@pytest.fixture
def inputs():
    return ROOT / "tests" / "inputs"


@pytest.fixture
def public_data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public data sets are not beside this checkout, in ../shared/data")
    return folder
