"""What an entailment model makes of one claim beside one passage."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from redraft.models import ModelError

Pair = tuple[str, str]
"""A passage, and a claim."""

_NAMES = {
    "supports": ("entailment", "entailed", "entail", "supports", "supported", "consistent"),
    "contradicts": ("contradiction", "contradicted", "contradict", "refutes", "refuted"),
}
_FLOOR = 1e-4


class Reading(NamedTuple):
    """Probabilities. What they leave over is that the passage says nothing either way."""

    supports: float
    contradicts: float


def log_odds(chance: float) -> float:
    return math.log(max(chance, _FLOOR) / max(1 - chance, _FLOOR))


class Reader(Protocol):
    @property
    def name(self) -> str: ...

    def read(self, pairs: Sequence[Pair]) -> list[Reading]:
        """Return a reading for each pair, in order. Raises `ModelError` if the model cannot be had."""


class Labels(NamedTuple):
    """Which of a model's outputs is which. Models differ, and some have only a yes and a no."""

    supports: int
    contradicts: int | None

    def reading(self, probabilities: Sequence[float]) -> Reading:
        contradicts = 0.0 if self.contradicts is None else probabilities[self.contradicts]
        return Reading(probabilities[self.supports], contradicts)


def labels_of(name: str, id2label: Mapping[int, str]) -> Labels:
    found = {
        meaning: next((int(at) for at, label in id2label.items() if str(label).casefold() in names), None)
        for meaning, names in _NAMES.items()
    }
    if found["supports"] is None or len(id2label) < 2:
        listed = ", ".join(map(str, list(id2label.values())[:5]))
        raise ModelError(
            f"The local model {name} has no label for entailment: its config.json gives {listed}. "
            "Choose a model trained for natural language inference."
        )
    return Labels(found["supports"], found["contradicts"])
