"""A real server process and a real Chromium, shared by the browser tests and the benchmarks."""

import os
import random
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).parents[2]
QUIET_CHROMIUM = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def free_port():
    """Return a port below those that the system hands out, so that it stays free while a server restarts."""
    for port in random.SystemRandom().sample(range(12_000, 32_000), 100):
        with socket.socket() as probe, suppress(OSError):
            probe.bind(("127.0.0.1", port))
            return port
    raise RuntimeError("No port is free.")


def launch_chromium(playwright, brief=False):
    """Start the system's Chromium where there is one, else Playwright's own.

    A `brief` one is for tests. Their pages live too short to repay an optimising compiler, and share a
    process, which keeps Streamlit's scripts compiled.
    """
    path = (
        os.environ.get("REDRAFT_CHROMIUM")
        or shutil.which("chromium-headless-shell")
        or shutil.which("chromium")
    )
    flags = [
        "--js-flags=--max-optimized-bytecode-size=0,--no-maglev",
        "--process-per-site",
        "--in-process-gpu",
        "--enable-features=NetworkServiceInProcess2",
    ] * brief
    return playwright.chromium.launch(executable_path=path, args=QUIET_CHROMIUM + flags)


class Server:
    def __init__(self, home, command=(sys.executable, "-m", "redraft", "serve", "--no-browser"), cwd=ROOT):
        self.home = Path(home)
        self.use_port(free_port())
        self.env = {"REDRAFT_HOME": str(home)}
        self.log = self.home.with_name(f"{self.home.name}-server.log")
        self._command = list(command)
        self._cwd = cwd
        self.process = None

    def _spawn(self, command):
        with self.log.open("ab") as log:
            return subprocess.Popen(command, cwd=self._cwd, env=os.environ | self.env, stdout=log, stderr=log)

    def use_port(self, port):
        self.port, self.url = port, f"http://127.0.0.1:{port}"

    def start(self):
        flag = "--server.port" if "streamlit" in self._command else "--port"
        self.process = self._spawn([*self._command, flag, str(self.port)])
        deadline = time.monotonic() + 120
        while time.monotonic() < deadline and self.process.poll() is None:
            # Only connects, so that the first request is still the test's own.
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return self
            time.sleep(0.02)
        self.kill()
        raise RuntimeError(f"The server did not start:\n{self.log.read_text()}")

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def cli(self, *arguments):
        """Runs a command on the same workspace and gives its standard output."""
        command = [sys.executable, "-m", "redraft", *map(str, arguments)]
        done = subprocess.run(command, cwd=ROOT, env=os.environ | self.env, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout.decode()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()
