"""What a draft's verdict is, once people have spoken."""

from collections.abc import Sequence

from redraft.records import DecisionFacts, HumanVerdict, Verdict


def votes(decisions: Sequence[DecisionFacts]) -> tuple[int, int]:
    """How many said pass, and how many fail. "Can't judge" is neither."""
    stated = [decision.verdict for decision in decisions]
    return stated.count("pass"), stated.count("fail")


def human_verdict(decisions: Sequence[DecisionFacts]) -> HumanVerdict | None:
    """The majority of the decisions in force on one draft. A tie is unresolved."""
    passes, fails = votes(decisions)
    if passes == fails:
        return None
    return "pass" if passes > fails else "fail"


def effective_verdict(critic: Verdict | None, decisions: Sequence[DecisionFacts]) -> Verdict | None:
    """The human verdict, else the critic's."""
    return human_verdict(decisions) or critic


def overridden(critic: Verdict | None, decisions: Sequence[DecisionFacts]) -> bool:
    """Someone corrected the assessment, or people reversed it. Settling an unknown reverses nothing."""
    if any(decision.action == "override" for decision in decisions):
        return True
    return critic in ("pass", "fail") and effective_verdict(critic, decisions) != critic
