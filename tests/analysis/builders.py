"""Short ways to write down runs and decisions."""

from redraft.records import DecisionFacts, Facts, RoundFacts, RunFacts


def draft(number=0, verdict="pass", score=None, kept=True, **more):
    return RoundFacts(number, verdict, score, kept, **more)


def run(id, *rounds, stop="unrecorded", batch="b", **more):
    return RunFacts(batch, id, f"Title of {id}", rounds, stop, **more)


def scored(id, *scores, **more):
    return run(id, *(draft(number, "fail", score) for number, score in enumerate(scores)), **more)


def said(*verdicts, action="label", **more):
    """One decision a reviewer; None is "Can't judge"."""
    return [
        DecisionFacts(f"d{i}", "", 0, f"r{i}", action if verdict else "cant_judge", verdict, **more)
        for i, verdict in enumerate(verdicts)
    ]


def facts(runs, decisions=None):
    """`decisions` is keyed by run id and round, in batch "b"."""
    return Facts(list(runs), {("b", *key): value for key, value in (decisions or {}).items()})
