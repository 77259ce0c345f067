"""Fetches and loads a local model by its name, when it is first needed and once for the process."""

import os
import threading
from collections.abc import Callable, Sequence
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_cache_path

from redraft.errors import RedraftError
from redraft.models import ModelError
from redraft.models.local import files
from redraft.models.local.cache import Cache
from redraft.models.local.entailment import Entailment, Pair

if TYPE_CHECKING:
    from redraft.models.local.inference import Network

DEFAULT_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
LARGE_MODEL = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"
MULTILINGUAL_MODEL = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"
OFFERED = {DEFAULT_MODEL: "Standard (380 MB)", LARGE_MODEL: "Large (880 MB, three times as slow)"}
HOW_TO_INSTALL = 'pip install "redraft[local]"'
NOT_INSTALLED = (
    f"The local critic is not installed. Run {HOW_TO_INSTALL}, or use the checks critic, which needs nothing."
)


def is_installed() -> bool:
    return all(find_spec(package) for package in ("torch", "transformers"))


def english_model_name(name: str | None = None) -> str:
    """Return the name of the model that reads English."""
    return name or os.environ.get("REDRAFT_LOCAL_MODEL", "").strip() or DEFAULT_MODEL


def multilingual_model_name() -> str:
    """Return the name of the model that reads other languages."""
    return os.environ.get("REDRAFT_MULTILINGUAL_MODEL", "").strip() or MULTILINGUAL_MODEL


def require_model(name: str) -> None:
    """Raise `RedraftError` if the model can never be loaded, so that this shows before any run is stored."""
    if not is_installed():
        raise RedraftError(NOT_INSTALLED)
    files.check_name(name)


class LocalModel:
    """An entailment model on this machine, loaded on first use, with its results cached."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.activity: str | None = None
        """What it is doing to get ready, for whoever waits in another thread."""
        self._ready: tuple[Path, Cache] | None = None
        self._network: Network | None = None
        # One reader at a time: torch already uses every core.
        self._lock = threading.Lock()

    def fetch(self, report: Callable[[str], None]) -> None:
        """Download the model, unless it is already here."""
        with self._lock:
            self._prepare_files(report)

    def read(self, pairs: Sequence[Pair]) -> list[Entailment]:
        if not pairs:
            return []
        with self._lock:
            try:
                folder, cache = self._prepare_files(self._announce)
                known = cache.get(pairs)
                if new := [pair for pair in pairs if pair not in known]:
                    for batch in self._load_network(folder).batches(new):
                        cache.put(batch)
                        known |= batch
            except ModelError as error:
                raise ModelError(str(error), kind="local_model") from None
            finally:
                self.activity = None
        return [known[pair] for pair in pairs]

    def _announce(self, activity: str) -> None:
        self.activity = activity

    def _prepare_files(self, report: Callable[[str], None]) -> tuple[Path, Cache]:
        if self._ready is None:
            if not is_installed():
                raise ModelError(NOT_INSTALLED)
            folder = files.find_downloaded(self.name) or files.download(self.name, report)
            home = Path(os.environ.get("REDRAFT_CACHE") or user_cache_path("redraft"))
            self._ready = folder, Cache(home / "readings.sqlite", files.fingerprint(folder))
        return self._ready

    def _load_network(self, folder: Path) -> "Network":
        if self._network is None:
            self.activity = f"Loading {self.name}"
            try:
                from redraft.models.local.inference import Network
            except (ImportError, OSError) as error:
                raise ModelError(
                    f"The local model needs torch and transformers, which do not start: {error}. "
                    f"Run {HOW_TO_INSTALL} again."
                ) from None
            self._network, self.activity = Network(self.name, folder), None
        return self._network


@lru_cache(maxsize=4)
def get_local_model(name: str) -> LocalModel:
    """Return the process's shared `LocalModel` of this name."""
    return LocalModel(name)
