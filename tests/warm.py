"""Starts real processes from one that has already done the slow imports, which saves seconds in each test."""

import multiprocessing
import os
import runpy
import sys
import tempfile
from pathlib import Path

from tests.browser.harness import ROOT, Server

_CONTEXT = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")
_CONTEXT.set_forkserver_preload(["tests.preload"])


def _run(arguments, env, output, errors):
    os.chdir(ROOT)
    os.environ.clear()
    os.environ.update(env)
    for descriptor, path in ((1, output), (2, errors)):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND), descriptor)
    sys.argv = list(arguments)
    runpy.run_module(arguments[0], run_name="__main__")


class Process(_CONTEXT.Process):
    """`python -m ARGUMENTS`, with the parts of Popen that a server needs."""

    def __init__(self, arguments, env, output, errors):
        super().__init__(target=_run, args=(list(map(str, arguments)), os.environ | env, output, errors))
        self.start()

    def poll(self):
        return self.exitcode

    def wait(self):
        self.join()
        return self.exitcode


def run_module(arguments, env):
    """Run `python -m ARGUMENTS`, and return its status, output and errors."""
    with tempfile.TemporaryDirectory() as folder:
        output, errors = Path(folder, "output"), Path(folder, "errors")
        status = Process(arguments, env, output, errors).wait()
        return status, output.read_bytes().decode(), errors.read_bytes().decode()


class WarmServer(Server):
    def _spawn(self, command):
        assert command[:2] == [sys.executable, "-m"]
        return Process(command[2:], self.env, self.log, self.log)

    def cli(self, *arguments):
        status, output, errors = run_module(["redraft", *arguments], self.env)
        assert status == 0, errors
        return output
