"""Works out a draft's verdict from people's decisions and the critic's."""

from collections.abc import Iterator, Sequence

from redraft.analysis.cache import runs_with
from redraft.records import DecisionFacts, Facts, HumanVerdict, RoundFacts, RunFacts, Verdict


def judged_drafts(facts: Facts) -> Iterator[tuple[RunFacts, RoundFacts, Sequence[DecisionFacts]]]:
    """Yield each draft that has a decision in force, in the runs' order."""
    for run in runs_with(facts.runs, facts.decisions):
        for round_ in run.rounds:
            if decisions := facts.decisions.get((run.batch, run.id, round_.number)):
                yield run, round_, decisions


def count_votes(decisions: Sequence[DecisionFacts]) -> tuple[int, int]:
    """Count the passes and the fails. "Can't judge" is neither, and an adjudication is no vote."""
    stated = [decision.verdict for decision in decisions if decision.question == "verdict"]
    return stated.count("pass"), stated.count("fail")


def human_verdict(decisions: Sequence[DecisionFacts]) -> HumanVerdict | None:
    """Return the adjudicated verdict, else the majority of the decisions in force. A tie is None."""
    if decisions and decisions[-1].question == "adjudication":
        return decisions[-1].verdict
    passes, fails = count_votes(decisions)
    if passes == fails:
        return None
    return "pass" if passes > fails else "fail"


def is_disputed(decisions: Sequence[DecisionFacts]) -> bool:
    return len(decisions) > 1 and all(count_votes(decisions))


def is_tied(decisions: Sequence[DecisionFacts]) -> bool:
    passes, fails = count_votes(decisions)
    return passes == fails > 0


def is_adjudicated(decisions: Sequence[DecisionFacts]) -> bool:
    """Return whether there is a ruling. An adjudicator's "Can't judge" is none."""
    return any(each.question == "adjudication" and each.verdict for each in decisions)


def effective_verdict(critic: Verdict | None, decisions: Sequence[DecisionFacts]) -> Verdict | None:
    """Return the human verdict, else the critic's."""
    return human_verdict(decisions) or critic


def is_overridden(critic: Verdict | None, decisions: Sequence[DecisionFacts]) -> bool:
    """Return whether someone corrected the assessment, or people reversed its verdict.

    Settling an unknown reverses nothing.
    """
    if any(decision.action == "override" for decision in decisions):
        return True
    return critic in ("pass", "fail") and effective_verdict(critic, decisions) != critic
