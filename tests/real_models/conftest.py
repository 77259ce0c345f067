import pytest

from tests.real_models.server import llama_server


@pytest.fixture(scope="session")
def base_url(tmp_path_factory):
    with llama_server(tmp_path_factory.mktemp("llama") / "server.log") as url:
        yield url
