"""Whether a draft is worth a call to the model critic."""

from redraft.records import Assessment, Policy, Task, content_id


def worth_a_call(
    policy: Policy, task: Task, draft: str, checked: Assessment, parent: Assessment | None
) -> bool:
    if policy.call == "always":
        return True
    if parent is not None:
        # The gate compares a revision with its parent, so both must be judged the same way.
        return parent.critic_model is not None
    if policy.call == "high_stakes":
        return task.high_stakes and checked.verdict == "unknown"
    return any(character.isdigit() for character in draft) or _lot(draft) < policy.sample


def _lot(draft: str) -> float:
    """Drawn from the text, so that a resumed batch samples the same drafts."""
    return int(content_id(draft)[:8], 16) / 16**8
