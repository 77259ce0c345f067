"""Finds the application folders, in a checkout or inside the wheel, and starts the command line."""

import atexit
import gc
import sys
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
APP_ROOT = _PACKAGE / "_app" if (_PACKAGE / "_app" / "app.py").is_file() else _PACKAGE.parent
RUBRICS = APP_ROOT / "rubrics"


def main() -> None:
    atexit.register(gc.freeze)  # Or Python walks every object once more on its way out.
    sys.path.insert(0, str(APP_ROOT))
    from cli.main import redraft

    redraft(prog_name="redraft")
