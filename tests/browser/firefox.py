"""Drives a stock Firefox through WebDriver BiDi. Playwright can drive only its own build."""

import json
import shutil
import subprocess
from contextlib import contextmanager
from itertools import count

from websockets.sync.client import connect

from tests.browser.harness import free_port

_IN_DESK = """
const desk = () => [...document.querySelectorAll("*")].find((e) => e.shadowRoot?.querySelector(".desk"));
const hook = (id) => desk()?.shadowRoot.querySelector(`[data-testid="${id}"]`);
const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
"""


class Firefox:
    def __init__(self, socket):
        self.errors = []
        self._socket, self._ids = socket, count(1)
        self._call("session.new", capabilities={})
        self._call("session.subscribe", events=["log.entryAdded"])
        self._context = self._call("browsingContext.create", type="tab")["context"]

    def _call(self, method, **params):
        self._socket.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(timeout=60)))["type"] == "event":
            if message["params"]["type"] == "javascript":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def goto(self, url):
        self._call("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def wait_for(self, condition):
        """Wait until a JavaScript expression holds and is painted. `hook(id)` finds a part of the desk."""
        waiting = f"while (!({condition})) await frame(); await frame(); await frame();"
        code = f"(async () => {{ {_IN_DESK} {waiting} }})()"
        result = self._call(
            "script.evaluate", expression=code, target={"context": self._context}, awaitPromise=True
        )
        assert result["type"] == "success", result

    def press(self, *keys):
        actions = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        self._call(
            "input.performActions",
            context=self._context,
            actions=[{"type": "key", "id": "keys", "actions": actions}],
        )


@contextmanager
def launch_firefox(profile):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    assert program, "Install Firefox, as with `apt-get install firefox-esr`."
    profile.mkdir()
    command = [
        program,
        "--headless",
        "--no-remote",
        "--profile",
        profile,
        f"--remote-debugging-port={free_port()}",
    ]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(line.split()[-1] for line in process.stderr if "BiDi listening" in line)
            with connect(f"{address}/session", proxy=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()
