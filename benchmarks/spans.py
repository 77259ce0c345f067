"""Measures the time and peak memory of importing one OTLP file, at two sizes."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.importing.logs import ASKED, TOOL_SPAN, chat_span, span


def write_spans(path: Path, count: int) -> None:
    """Write traces of four spans as one JSON object, with each trace's spans as far apart as can be."""
    with path.open("w") as file:
        file.write('{"resourceSpans": [{"scopeSpans": [{"spans": [')
        for at in range(count):
            step, number = divmod(at, count // 4)
            made = (
                chat_span(2, 1, ASKED, "I will look."),
                TOOL_SPAN,
                chat_span(4, 1, ASKED, f"Reply {number}. " * 20),
                span(1),
            )
            file.write("," * bool(at) + json.dumps(made[step] | {"traceId": f"{number:032x}"}))
        file.write("]}]}]}")


def main() -> None:
    print("| Spans | File | Time | Peak memory |\n| ---: | ---: | ---: | ---: |")
    for count in (10_000, 100_000):
        with tempfile.TemporaryDirectory() as folder:
            write_spans(path := Path(folder, "spans.json"), count)
            command, start = (
                [sys.executable, "-c", "from redraft.launcher import main; main()", "import", str(path)],
                time.monotonic(),
            )
            child = subprocess.Popen(
                command, env=os.environ | {"REDRAFT_HOME": f"{folder}/home"}, stdout=sys.stderr
            )
            _, status, usage = os.wait4(child.pid, 0)
            assert status == 0
            size, seconds = path.stat().st_size >> 20, time.monotonic() - start
            print(f"| {count:,} | {size} MB | {seconds:.1f} s | {usage.ru_maxrss >> 10} MB |")


if __name__ == "__main__":
    main()
