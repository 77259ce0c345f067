"""Each page's Python examples run in order, as one script, against the scripted server."""

import re

import pytest

from tests.browser.harness import ROOT
from tests.stub_server import StubServer

EXAMPLE = re.compile(r"^```python\n(.*?)^```$", re.DOTALL | re.MULTILINE)
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
WITH_EXAMPLES = [page for page in PAGES if EXAMPLE.search(page.read_text(encoding="utf-8"))]


def test_the_python_page_has_examples():
    assert ROOT / "docs" / "python.md" in WITH_EXAMPLES


@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    text, names = page.read_text(encoding="utf-8"), {"__name__": "example"}
    monkeypatch.chdir(tmp_path)
    with StubServer() as stub:
        for name, value in stub.environment.items():
            monkeypatch.setenv(name, value)
        for example in EXAMPLE.finditer(text):
            # Padded, so that a traceback gives the line of the page.
            padding = "\n" * text.count("\n", 0, example.start(1))
            exec(compile(padding + example[1], page, "exec"), names)
