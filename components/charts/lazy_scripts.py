"""Finds Streamlit's scripts that are loaded on demand, so that a browser can be asked for them early."""

import re
from functools import cache
from pathlib import Path

import streamlit as st

_STATIC = Path(st.__file__).with_name("static")
_IMPORT = re.compile(r'from"\./([\w.-]+\.js)"')
_HEAD = 4000


@cache
def list_scripts(*elements: str) -> list[str]:
    """Return the paths of these elements' scripts and of their own imports, which each release renames."""
    loaded, names = (_STATIC / "index.html").read_text(encoding="utf-8"), []
    for path in (each for element in elements for each in _STATIC.glob(f"static/js/{element}.*.js")):
        with path.open(encoding="utf-8") as script:
            names += [path.name, *_IMPORT.findall(script.read(_HEAD))]
    return [f"static/js/{name}" for name in dict.fromkeys(names) if name not in loaded]
