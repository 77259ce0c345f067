"""The draft's names, quotations and statements have a basis in the sources."""

from itertools import islice

from redraft.checks.calibration import chance_faulted
from redraft.checks.fields import fields
from redraft.checks.figures import MOST_FINDINGS, has_source
from redraft.checks.flaw import Flaw
from redraft.checks.reading import index_for
from redraft.checks.silence import admits_silence
from redraft.checks.support import Weighed, is_readable, weighed
from redraft.records import Finding, Task

_DOUBT = "The checks compare words, and cannot be sure of this."
_MOST_DOUBTS = 5
_WORTH_A_LOOK = 0.15


def check(task: Task, draft: str) -> list[Finding]:
    """Only what is sure."""
    statements = weighed(task, draft) if applies(task, draft) else []
    found = (_finding(task, draft, each, flaw) for each in statements for flaw in each.flaws if flaw.sure)
    return list(islice(found, MOST_FINDINGS))


def applies(task: Task, draft: str) -> bool:
    return has_source(task) and bool(draft.strip())


def doubts(task: Task, draft: str, settled: list[Finding]) -> list[Finding]:
    """The most doubtful statements first, leaving out any that a finding in `settled` is about."""
    taken = {at for each in settled if each.span for at in range(*each.span)}
    statements = weighed(task, draft) if is_readable(task, draft) else []
    open_ = [each for each in statements if taken.isdisjoint(range(*each.statement[:2]))]
    ranked = sorted(((chance_faulted(task, each), each) for each in open_), key=lambda pair: -pair[0])
    # Beside a sure fault, thin support would only distract.
    chosen = [
        each
        for at, (chance, each) in enumerate(ranked)
        if each.flaws or (not settled and (at == 0 or chance >= _WORTH_A_LOOK))
    ]
    found = (_finding(task, draft, each, flaw) for each in chosen for flaw in each.flaws or [_thin(each)])
    return list(islice(found, _MOST_DOUBTS))


def has_open_question(task: Task, draft: str) -> bool:
    """A draft that says nothing, or has a name that the source lacks, cannot pass on its score."""
    statements = weighed(task, draft)
    if not statements:
        return not (admits_silence(draft) or any(map(str.isdigit, draft)) or fields(draft))
    return any(each.measures["name"] or each.measures["mismatch"] for each in statements)


def _thin(weighed: Weighed) -> Flaw:
    words = list(dict.fromkeys(f"“{word.written}”" for word in weighed.new))
    listed = ", ".join(words[:5]) + (f" or {len(words) - 5} more of its words" if len(words) > 5 else "")
    lack = (
        f"The source does not have {listed}." if words else "No one passage puts its words together this way."
    )
    fix = "Check it against the source, and remove what the source does not say."
    return Flaw("support", weighed.statement[:2], f"This sentence may lack support. {lack}", fix)


def _finding(task: Task, draft: str, weighed: Weighed, flaw: Flaw) -> Finding:
    passage = flaw.passage or (weighed.near[0].passage if weighed.near else None)
    return Finding(
        criterion="grounding",
        quote=draft[flaw.span[0] : flaw.span[1]],
        start=flaw.span[0],
        end=flaw.span[1],
        problem=flaw.problem,
        evidence=index_for(task).quoted(passage) if passage else None,
        passage=passage,
        severity=4 if flaw.sure else None,
        blocking=flaw.sure,
        fix=flaw.fix,
        replacement=flaw.replacement,
        unverified=None if flaw.sure else _DOUBT,
    )
