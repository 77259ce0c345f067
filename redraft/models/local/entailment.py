"""The interface of an entailment model, its result, and the meaning of its labels."""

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


class Entailment(NamedTuple):
    """The probabilities that a passage supports a claim, and that it contradicts it.

    The remainder is the probability that it says nothing either way.
    """

    supports: float
    contradicts: float


def log_odds(chance: float) -> float:
    return math.log(max(chance, _FLOOR) / max(1 - chance, _FLOOR))


class EntailmentModel(Protocol):
    """Anything that judges whether passages support claims."""

    @property
    def name(self) -> str: ...

    def read(self, pairs: Sequence[Pair]) -> list[Entailment]:
        """Return a result for each pair, in order. Raise `ModelError` if the model is not available."""


class Labels(NamedTuple):
    """The positions of a model's outputs for "supports" and "contradicts".

    Models differ, and some have only a yes and a no.
    """

    supports: int
    contradicts: int | None

    def reading(self, probabilities: Sequence[float]) -> Entailment:
        contradicts = 0.0 if self.contradicts is None else probabilities[self.contradicts]
        return Entailment(probabilities[self.supports], contradicts)


def labels_of(name: str, id2label: Mapping[int, str]) -> Labels:
    """Return the labels that a model's config gives. Raise `ModelError` if none means entailment."""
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
