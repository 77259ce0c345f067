"""Reads the commands that the operator has defined, and runs one on a draft.

Only the operator's file defines a command. Nothing in Redraft writes that file, and no record holds a
command, so no upload, import or page can supply one.
"""

import os
import signal
import subprocess
import sys
import tempfile
import threading
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import IO, NamedTuple

from pydantic import Field, ValidationError

from redraft.errors import RedraftError
from redraft.records import Record
from redraft.records.rubric import Name
from redraft.validation_messages import field_problems

_KEPT_OUTPUT = 6_000
# Output is stored and exported, so the command is not handed this process's keys.
_INHERITED = (
    "PATH",
    "HOME",
    "LANG",
    "LC_ALL",
    "TMPDIR",
    "TEMP",
    "TMP",
    "SYSTEMROOT",
    "PATHEXT",
    "USERPROFILE",
)


class Command(Record):
    """An outside check's command, as the operator's file defines it."""

    command: tuple[str, ...] = Field(min_length=1)
    """The program and its arguments. No shell reads them."""
    file: str = Field(default="draft.txt", pattern=r"^\w[\w.-]*$", max_length=100)
    """The draft's name in the empty folder that the command starts in."""
    timeout: float = Field(default=60, gt=0, le=3_600)
    environment: dict[str, str] = Field(default_factory=dict, repr=False)


class _OperatorFile(Record):
    checks: dict[Name, Command] = Field(default_factory=dict)


class CommandResult(NamedTuple):
    """A command's exit code, and the end of its output."""

    exit_code: int | None
    """The exit code, or None if it ran out of time."""
    output: str


def operator_file() -> Path:
    """Return the path of the TOML file in which the operator defines commands."""
    # Not platformdirs' folder for settings, which on Windows and macOS is the default workspace.
    chosen = os.environ.get("REDRAFT_CHECKS", "").strip()
    return Path(chosen or "~/.config/redraft/checks.toml").expanduser().absolute()


def load_operator_commands() -> dict[str, Command]:
    path = operator_file()
    try:
        return _OperatorFile.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig"))).checks
    except FileNotFoundError:
        return {}
    except ValidationError as error:
        raise RedraftError(f"{path}: {'; '.join(field_problems(error))}.") from None
    except (OSError, ValueError) as error:
        raise RedraftError(f"{path} could not be read as TOML: {error}.") from None


def find_command(name: str) -> Command:
    """Return the operator's command of this name. Raise `RedraftError` if there is none."""
    defined = load_operator_commands()
    if name not in defined:
        others = f", or name one of {', '.join(defined)}" if defined else ""
        raise RedraftError(
            f"The rubric names the outside check {name}, which is not defined. "
            f"Add [checks.{name}] to {operator_file()}{others}."
        )
    return defined[name]


def run_command(command: Command, draft: str) -> CommandResult:
    """Run the command on the draft. Raise `OSError` if it cannot start.

    The draft is both a file in the working folder and standard input.
    """
    inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    with tempfile.TemporaryDirectory(prefix="redraft-", ignore_cleanup_errors=True) as folder:
        path = Path(folder, command.file)
        path.write_bytes(draft.encode(errors="replace"))
        with path.open("rb") as stdin:
            process = subprocess.Popen(
                command.command,
                cwd=folder,
                env=inherited | command.environment,
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                bufsize=0,
                start_new_session=True,
            )
        return _wait_for(process, command.timeout)


def _wait_for(process: subprocess.Popen[bytes], timeout: float) -> CommandResult:
    tail = bytearray()
    reader = threading.Thread(target=_keep_tail, args=(process.stdout, tail), daemon=True)
    reader.start()
    try:
        exit_code = process.wait(timeout)
    except subprocess.TimeoutExpired:
        exit_code = None
    finally:
        _kill_group(process)
    reader.join(1)  # A child that left the group can hold the pipe open for ever.
    cut = "…" if len(tail) > _KEPT_OUTPUT else ""
    return CommandResult(exit_code, cut + tail[-_KEPT_OUTPUT:].decode(errors="replace").strip())


def _keep_tail(pipe: IO[bytes], tail: bytearray) -> None:
    """Read the pipe to its end, keeping only the last of the output in `tail`."""
    with pipe:
        while chunk := pipe.read(65_536):
            tail[:] = (tail + chunk)[-_KEPT_OUTPUT - 1 :]


def _kill_group(process: subprocess.Popen[bytes]) -> None:
    """Kill the process and its children.

    This is also done after a normal exit, so that nothing it started is left running.
    """
    if sys.platform == "win32":
        if process.poll() is None:
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()
