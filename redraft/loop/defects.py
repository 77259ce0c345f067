"""Follows a defect from one draft to the next, though its words may change."""

from collections.abc import Sequence

from redraft.critics.findings import is_from_check, is_from_verifier, is_material, word_set
from redraft.records import Finding, Round, Rubric
from redraft.text.sentences import sentence_spans
from redraft.text.spans import spans_overlap


def is_same_defect(one: Finding, other: Finding) -> bool:
    if one.criterion != other.criterion or is_from_check(one) != is_from_check(other):
        return False
    if is_from_check(one) or (is_from_verifier(one) and is_from_verifier(other)):
        # These word every problem alike, so only the quote tells two apart.
        return one.quote == other.quote
    if one.quote and other.quote and _word_overlap(one.quote, other.quote) >= 0.6:
        return True
    alike = _word_overlap(one.problem, other.problem)
    if one.passage and one.passage == other.passage:
        return alike >= 0.3 or not (one.quote or other.quote)
    return alike >= 0.7


def match_findings(before: Sequence[Finding], after: Sequence[Finding]) -> dict[int, int]:
    """Return positions in `before` to positions in `after`, one to one, leaving out unverified findings."""
    free: dict[object, list[int]] = {}
    for position, finding in enumerate(after):
        if not finding.unverified:
            free.setdefault(_match_key(finding), []).append(position)
    pairs = {}
    # Unchanged quotes pair first, or a mended defect would claim its untouched neighbour's finding.
    for exactly in (True, False):
        for position, finding in enumerate(before):
            if position in pairs or finding.unverified:
                continue
            candidates = free.get(_match_key(finding), [])
            for other in candidates:
                if is_same_defect(finding, after[other]) and (
                    not exactly or finding.quote == after[other].quote
                ):
                    pairs[position] = other
                    candidates.remove(other)
                    break
    return pairs


def track_findings(
    before: Sequence[Finding], after: Sequence[Finding], targets: Sequence[int], fixed: Sequence[Finding]
) -> dict[str, tuple[int, ...]]:
    """Return a revision's `resolved`, `persists` and `came_back`."""
    # Of two identical defects, the one that is gone is taken to be the one that was asked for.
    order = sorted(range(len(before)), key=frozenset(targets).__contains__)
    pairs = {order[at]: other for at, other in match_findings([before[at] for at in order], after).items()}
    paired = set(pairs.values())
    new = [at for at in range(len(after)) if at not in paired]
    return {
        "resolved": tuple(at for at, each in enumerate(before) if at not in pairs and not each.unverified),
        "persists": tuple(sorted(pairs)),
        "came_back": tuple(
            sorted(new[at] for at in match_findings(fixed, [after[at] for at in new]).values())
        ),
    }


def introduced_findings(kept: Round, revision: Round, rubric: Rubric) -> list[Finding]:
    """Return the revision's new material findings, but for any in a sentence that it left as it was.

    A critic may have overlooked those before, and they are none of the revision's making.
    """
    before, after = (each.assessment.findings if each.assessment else () for each in (kept, revision))
    paired, old = (
        set(match_findings(before, after).values()),
        {kept.draft[a:b] for a, b in sentence_spans(kept.draft)},
    )
    changed = [(a, b) for a, b in sentence_spans(revision.draft) if revision.draft[a:b] not in old]
    new = (each for at, each in enumerate(after) if at not in paired and is_material(each, rubric))
    return [
        each for each in new if each.span is None or any(spans_overlap(each.span, span) for span in changed)
    ]


def _match_key(finding: Finding) -> object:
    return finding.criterion, finding.quote if is_from_check(finding) else None


def _word_overlap(one: str | None, other: str | None) -> float:
    """Return the Jaccard similarity of the two texts' words."""
    first, second = word_set(one), word_set(other)
    return len(first & second) / len(first | second) if first or second else 0
