"""Runs a page with no browser, through Streamlit's AppTest."""

from streamlit.testing.v1 import AppTest

from tests.conftest import ROOT


class Page:
    def __init__(self, name, **query):
        self.app = AppTest.from_file(ROOT / "app.py", default_timeout=60).switch_page(f"pages/{name}.py")
        self.app.query_params.update(query)
        self.run()

    def run(self):
        assert not self.app.run().exception
        return self

    def widgets(self, label):
        return [
            each
            for each in self.app.main
            if str(getattr(each, "label", "")).startswith(label) and hasattr(each, "set_value")
        ]

    def set(self, label, value):
        self.widgets(label)[0].set_value(value)
        return self.run()

    def click(self, label):
        return self.set(label, True)

    def upload(self, label, *paths):
        files = [(path.name, path.read_bytes(), "application/octet-stream") for path in paths]
        return self.set(label, files if self.widgets(label)[0].accept_multiple_files else files[0])

    @property
    def text(self):
        """Everything that the page says, without the marks that keep users' text out of Markdown."""
        said = (getattr(each.proto, "body", "") for each in self.app.main if getattr(each, "proto", None))
        return "\n".join(said).replace("\\", "").replace("\u2060", "")
