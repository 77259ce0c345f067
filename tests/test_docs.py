"""Each page's Python examples run in order, as one script, against the scripted server."""

import re
import threading
from contextlib import contextmanager, nullcontext

import pytest

from services.access import tokens
from storage.workspace import Workspace
from tests.browser.harness import ROOT, Server
from tests.storage.builders import decide, decision
from tests.stub_server import StubServer

EXAMPLE = re.compile(r"^```python\n(.*?)^```$", re.DOTALL | re.MULTILINE)
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
WITH_EXAMPLES = [page for page in PAGES if EXAMPLE.search(page.read_text(encoding="utf-8"))]


def test_the_python_page_has_examples():
    assert ROOT / "docs" / "python.md" in WITH_EXAMPLES


@contextmanager
def served_to_an_editor(home, monkeypatch, names):
    """A real server, with someone who approves an edited text of the first run to arrive."""
    workspace, over = Workspace(home), threading.Event()

    def edit():
        while not over.wait(0.2):
            for batch in workspace.batches():
                fields = {"question": "copy", "action": "approve", "verdict": None, "text": "Edited."}
                return decide(batch, decision("c", run=next(iter(batch.runs)), **fields))
        return None

    monkeypatch.setenv("REDRAFT_TOKEN", tokens.create(workspace, "docs"))
    with Server(home) as server:
        monkeypatch.setenv("REDRAFT_URL", server.url)
        threading.Thread(target=edit).start()
        try:
            yield
        finally:
            over.set()
    assert (names["copy"]["state"], names["copy"]["text"]) == ("approved", "Edited.")


@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=lambda page: page.name)
def test_the_examples_run(page, home, tmp_path, monkeypatch):
    text, names = page.read_text(encoding="utf-8"), {"__name__": "example"}
    monkeypatch.chdir(tmp_path)
    served = served_to_an_editor(home, monkeypatch, names) if page.name == "api.md" else nullcontext()
    with served, StubServer() as stub:
        for name, value in stub.environment.items():
            monkeypatch.setenv(name, value)
        for example in EXAMPLE.finditer(text):
            # Padded, so that a traceback gives the line of the page.
            padding = "\n" * text.count("\n", 0, example.start(1))
            exec(compile(padding + example[1], page, "exec"), names)
