"""Takes the entailment model's place: it supports a claim whose words the passage has."""

from redraft.models.local import model
from redraft.models.local.entailment import Entailment
from redraft.text.words import extract_terms

SOURCE = (
    "The council will spend £20 million on the harbour wall. Work starts in spring. "
    "The mayor welcomed the decision."
)
GOOD = "The council will spend £20 million on the harbour wall."
INVENTED = "Local fishermen have threatened a lawsuit over lost moorings and damaged nets."


class StandIn:
    name = "stand-in"
    activity = None

    def __init__(self, answers=None):
        self.answers = answers or {}
        self.seen = []

    def read(self, pairs):
        self.seen += pairs
        return [self.answers.get(claim) or _by_words(passage, claim) for passage, claim in pairs]

    def fetch(self, report):
        pass


def _by_words(passage, claim):
    return (
        Entailment(0.995, 0.001)
        if set(extract_terms(claim)) <= set(extract_terms(passage))
        else Entailment(0.001, 0.6)
    )


def install(monkeypatch):
    """Gives the stand-in, and the names that it was asked for by."""
    reader, names = StandIn(), []
    monkeypatch.setattr(model, "is_installed", lambda: True)
    monkeypatch.setattr(model, "get_local_model", lambda name: names.append(name) or reader)
    return reader, names
