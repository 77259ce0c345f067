"""Finds a model's files: in a folder, in the hub's cache, or by downloading them."""

import io
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from redraft.errors import RedraftError
from redraft.models import ModelError
from redraft.records import content_id

_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")
# Data only. Code, and the pickled weights that can hide code, are never fetched.
_WANTED = ["*.safetensors", "*.json", "*.model", "vocab.txt", "merges.txt"]


def check_name(name: str) -> None:
    """Refuse a name that can be neither a model's folder nor its name on the hub, without any request."""
    if folder := _find_folder(name):
        if not _has_model(folder):
            raise RedraftError(
                f"The folder {name} has no config.json with .safetensors weights beside it. "
                "Give the folder that the model was saved to."
            )
    elif not _HUB_NAME.fullmatch(name):
        raise RedraftError(
            f"The local model {name} is neither a folder nor a name such as owner/model. Give one of those."
        )


def find_downloaded(name: str) -> Path | None:
    """Return the model's folder, or None if it would have to be downloaded."""
    if folder := _find_folder(name):
        return folder
    with suppress(OSError, ValueError):
        folder = _fetch_snapshot(name, local_files_only=True)
    return folder if folder and _has_model(folder) else None


def download(name: str, report: Callable[[str], None]) -> Path:
    """Download the model from the hub and return its folder. `report` receives the progress."""
    report(f"Downloading {name}, once")
    try:
        folder = _fetch_snapshot(name, tqdm_class=_make_progress_bar(name, report))
    except Exception as error:  # The hub's client raises its own errors and its HTTP library's.
        cause = (str(error).strip().splitlines() or [type(error).__name__])[0].rstrip(".")
        raise ModelError(
            f"The local model {name} could not be downloaded: {cause}. "
            "Check its name and the connection, or give a folder that holds it."
        ) from None
    if not _has_model(folder):
        raise ModelError(
            f"The local model {name} has no .safetensors weights, and other kinds can run code. "
            "Choose another model."
        )
    return folder


def fingerprint(folder: Path) -> str:
    """Return an id that changes when the model's files do, without reading hundreds of megabytes."""
    files = sorted({file for pattern in _WANTED for file in folder.glob(pattern)})
    return content_id([(str(each.resolve()), each.stat().st_size, each.stat().st_mtime_ns) for each in files])


def _find_folder(name: str) -> Path | None:
    with suppress(OSError, RuntimeError, ValueError):
        if (path := Path(name).expanduser()).is_dir():
            return path
    return None


def _has_model(folder: Path) -> bool:
    return (folder / "config.json").is_file() and any(folder.glob("*.safetensors"))


def _fetch_snapshot(name: str, **options: Any) -> Path:
    from huggingface_hub import snapshot_download

    return Path(str(snapshot_download(name, allow_patterns=_WANTED, ignore_patterns=["*/*"], **options)))


def _make_progress_bar(name: str, report: Callable[[str], None]) -> type:
    """Return a progress bar class for the hub's client, which draws nothing and reports the bytes."""
    from tqdm import tqdm

    most = {"done": 0.0, "total": 0.0}

    class Meter(tqdm):  # type: ignore[misc]
        def __init__(self, *arguments: Any, **options: Any) -> None:
            options.pop("name", None)
            super().__init__(*arguments, **options | {"file": io.StringIO(), "disable": False})

        def display(self, *_: Any, **__: Any) -> None:
            if self.unit == "B":  # The client keeps several bars, and the furthest is right.
                most.update(done=max(most["done"], self.n), total=max(most["total"], self.total or 0))
                if most["total"] >= 1e6:
                    done, total = (f"{amount / 1e6:,.0f}" for amount in most.values())
                    report(f"Downloading {name}, once: {done} of {total} MB")

    return Meter
