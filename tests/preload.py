"""What tests/warm.py loads once for every server and command. It reads no workspace and no setting."""

import inspect
from importlib import import_module
from pkgutil import walk_packages

import plotly.graph_objects as go

from redraft.critics import Pipeline
from redraft.records import Source, Task
from redraft.rubrics import load_rubric
from tests.shortcuts import take_shortcuts

for name in (
    "openai.resources.chat",
    "pandas",
    "PIL.Image",
    "pyarrow",
    "scipy.stats",
    "streamlit.web.cli",
    "streamlit.web.server.starlette.starlette_server",
    "uvicorn",
):
    import_module(name)
for package in ("cli", "components", "services", "web"):
    for module in walk_packages(import_module(package).__path__, f"{package}."):
        import_module(module.name)
go.Figure([go.Bar(), go.Scatter()]).to_json()
Pipeline(load_rubric("grounded")).assess(
    Task(sources=[Source(text="The wall cost £2.")]), "Owls say it cost £3."
)
inspect.stack()  # Streamlit calls it once, and the first call looks at every module.
take_shortcuts()
