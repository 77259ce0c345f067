"""Cuts long sources down to the passages that bear on a draft."""

from redraft.critics.findings import word_set
from redraft.records import Source, Task
from redraft.text.sentences import sentence_spans

_GAP = " … "


def excerpt_sources(task: Task, draft: str, characters: int) -> list[str]:
    """Return each source's sentences that are closest to the draft, within so many characters in all."""
    said, texts = word_set(draft), [each.text for each in task.sources]
    if sum(map(len, texts)) <= characters:
        return texts
    spans = [(at, *span) for at, text in enumerate(texts) for span in sentence_spans(text)]
    kept = []
    for at, start, end in sorted(
        spans, key=lambda each: -len(said & word_set(texts[each[0]][each[1] : each[2]]))
    ):
        if end - start + len(_GAP) <= characters:
            kept.append((at, start, end))
            characters -= end - start + len(_GAP)
    parts: list[list[str]] = [[] for _ in texts]
    for at, start, end in sorted(kept):
        parts[at].append(texts[at][start:end])
    # A source with no sentence short enough, such as one line of JSON, gives its start.
    return [
        _GAP.join(own) or text[: characters // len(texts)] for own, text in zip(parts, texts, strict=True)
    ]


def with_excerpts(task: Task, draft: str, characters: int) -> Task:
    """Return the task with its sources cut down. They keep their numbers, by which a draft cites them."""
    cut = dict(
        zip((each.text for each in task.sources), excerpt_sources(task, draft, characters), strict=True)
    )
    sources = tuple(Source(id=each.id, text=cut[each.text]) for each in task.sources)
    context = tuple(
        each.model_copy(update={"content": cut.get(each.content, each.content)})
        if each.role == "tool"
        else each
        for each in task.context
    )
    return task.model_copy(update={"sources": sources, "context": context})
