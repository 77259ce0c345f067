"""Puts a rubric's versions and a replay's results into words, for the page and the terminal."""

from redraft.analysis.critic.mistakes import describe_gain
from redraft.analysis.statistics.intervals import percent
from redraft.records.critics import PromptImprovement
from redraft.records.versions import History, Measurement, Replay, VersionComparison
from redraft.records.wording import format_count

_OUTCOMES = {
    "recommended": "Candidate, recommended",
    "no_gain": "Candidate, no gain",
    "worse": "Candidate, worse",
    "too_few": "Candidate, too few labels",
}


def version_status(found: History, version: str) -> str:
    """Return the version's label: in use, used before, or a candidate and how it did."""
    if found.current and version == found.current.id:
        return "In use"
    if found.was_released(version):
        return "Withdrawn" if found.was_withdrawn(version) else "Used before"
    evidence = found.evidence(version)
    return _OUTCOMES[evidence.result.outcome] if evidence else "Candidate, not replayed"


def describe_versions(found: History) -> str:
    """Return a sentence, with the rubric's name, on which version is in use and whether a better waits."""
    if found.current is None:
        return f"No run uses “{found.name}” yet: release a version first."
    used = f"New runs use “{found.name}” {found.label(found.current.id)}"
    for each in found.candidates:
        if not found.needs_reason(each.id):
            return f"{used}, but {found.label(each.id)} agrees with reviewers more and is ready to release."
    if found.newest != found.current:
        return f"{used}; {found.label(found.newest.id)} is saved, but not released."
    return f"{used}."


def format_share(figure: Measurement | None) -> str:
    if figure is None or figure.low is None or figure.high is None:
        return percent(figure.value if figure else None)
    return f"{percent(figure.value)} ({percent(max(figure.low, 0))} to {percent(min(figure.high, 1))})"


def format_points(gain: Measurement) -> str:
    if gain.low is None or gain.high is None:
        return f"{gain.value * 100:+.1f} points"
    if gain.low == gain.high:  # An interval with no width would read as certainty.
        return f"{gain.value * 100:+.1f} points (no interval, since the groups do not vary)"
    return f"{gain.value * 100:+.1f} points (95% interval {gain.low * 100:+.1f} to {gain.high * 100:+.1f})"


def describe_replay(replay: Replay) -> str:
    result = replay.result
    sentences = [
        f"Balanced agreement changes by {format_points(result.gain)}." if result.gain else "",
        f"It does better on {format_count(result.mended, 'draft')} and worse on {result.broken:,}, of "
        f'{result.fails + result.passes:,} held out of "{replay.batch}" '
        f"in {format_count(result.groups, 'group')}"
        f", as judged by {replay.critic}.",
        f"Calls failed on {result.unjudged:,} more." if result.unjudged else "",
        f"Model-labelled: {format_count(replay.model_labelled, 'draft')}." if replay.model_labelled else "",
    ]
    return " ".join(filter(None, sentences))


def figure_rows(result: VersionComparison) -> list[tuple[str, str, str]]:
    """Return each figure's name, and its value under the version in use and under the candidate."""
    old, new, drafts = result.current, result.candidate, result.fails + result.passes
    changed = [each for each in result.blocking if each.worse or each.current != each.candidate]
    same = len(result.blocking) - len(changed)
    return [
        ("Balanced agreement", format_share(old.balanced), format_share(new.balanced)),
        (f"Fails found, of {result.fails:,}", format_share(old.fails_found), format_share(new.fails_found)),
        (
            f"Passes found, of {result.passes:,}",
            format_share(old.passes_found),
            format_share(new.passes_found),
        ),
        (f"Left unknown, of {drafts:,}", f"{old.unknown:,}", f"{new.unknown:,}"),
        *(
            (
                f"Blocking: {each.criterion}",
                percent(each.current),
                percent(each.candidate) + ", worse" * bool(each.worse),
            )
            for each in changed
        ),
        *([(f"Blocking criteria unchanged: {same}", "", "")] if same else []),
    ]


def describe_improvement(name: str, found: PromptImprovement) -> list[str]:
    """Return whether a proposed prompt is recommended, and then the evidence, as sentences."""
    result = found.result
    answer = {
        "recommended": "Recommended: the new prompt does clearly better on labels that it never saw.",
        "worse": "Not recommended: the new prompt does worse on labels that it never saw.",
        "no_gain": "Not recommended: on labels that it never saw, the new prompt is not clearly better.",
    }.get(result.outcome, result.summary)
    tries = ", then ".join(str(each.wrong) for each in found.attempts)
    return [
        answer,
        describe_gain(result, found.base, name)[1],
        f"Of {found.learnt_from:,} other drafts to learn from, the prompt "
        f"of “{found.base}” got {found.base_wrong:,} wrong, "
        f"and the attempts got {tries} wrong. The best is kept as the critic “{name}”.",
        *[f"These held-out labels have now tested {found.tests} proposals, so a gain is likelier to be luck."]
        * (found.tests > 1),
        *[f"{found.model_labelled:,} of the held-out drafts are model-labelled."]
        * bool(found.model_labelled),
    ]
