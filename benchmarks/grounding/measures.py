"""The figures, for each set and as the mean over the sets. A figure that is undefined is None."""

from collections.abc import Callable, Iterable, Sequence
from statistics import fmean

from sklearn.metrics import roc_auc_score

from benchmarks.grounding.data import Example, by_set
from redraft.text.spans import spans_overlap
from redraft.text.words import Span

Row = dict[str, float | None]
Table = dict[str, Row]


def verdict_table(examples: Sequence[Example], scores: Sequence[float], verdicts: Sequence[str]) -> Table:
    """A high score means a good draft."""

    def row(positions: list[int]) -> Row:
        bad = [examples[at].bad for at in positions]
        of_good, of_bad = ([verdicts[at] for at in positions if examples[at].bad == b] for b in (False, True))
        right = [
            _share(verdict == wanted for verdict in own if verdict != "unknown")
            for own, wanted in ((of_good, "pass"), (of_bad, "fail"))
        ]
        return {
            "AUC": _auc(bad, [-scores[at] for at in positions]),
            "Balanced accuracy": None if None in right else fmean(right),
            "Decided": _share(verdict != "unknown" for verdict in of_good + of_bad),
            "Of good": _share(verdict != "unknown" for verdict in of_good),
            "Of bad": _share(verdict != "unknown" for verdict in of_bad),
        }

    return _table(examples, row)


def span_table(examples: Sequence[Example], spans: Sequence[Sequence[Span]]) -> Table:
    """Precision: the share of spans that touch a marked one. Recall: the share of marked ones touched."""

    def row(positions: list[int]) -> Row:
        pairs = [(spans[at], marked) for at in positions if (marked := examples[at].spans) is not None]
        return {
            "Spans": sum(len(own) for own, _ in pairs) if pairs else None,
            "Precision": _share(_touches(span, marked) for own, marked in pairs for span in own),
            "Recall": _share(_touches(span, own) for own, marked in pairs for span in marked),
        }

    return _table(examples, row)


def markdown(title: str, table: Table) -> str:
    columns = list(next(iter(table.values())))
    lines = [[title, *columns], ["---"] * (len(columns) + 1)]
    lines += [[name, *(_cell(row[column]) for column in columns)] for name, row in table.items()]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _table(examples: Sequence[Example], row: Callable[[list[int]], Row]) -> Table:
    rows = {name: row(positions) for name, positions in by_set(examples).items()}
    columns = next(iter(rows.values()))
    known = {name: [each[name] for each in rows.values() if each[name] is not None] for name in columns}
    return rows | {"mean": {name: fmean(values) if values else None for name, values in known.items()}}


def _auc(bad: list[bool], risks: Sequence[float]) -> float | None:
    return float(roc_auc_score(bad, risks)) if len(set(bad)) == 2 else None


def _share(flags: Iterable[bool]) -> float | None:
    listed = list(flags)
    return fmean(listed) if listed else None


def _touches(span: Span, others: Iterable[Span]) -> bool:
    # An insertion has no width, and still touches what it stands in.
    return any(spans_overlap((span[0], max(span[1], span[0] + 1)), other) for other in others)


def _cell(value: float | None) -> str:
    return "–" if value is None else f"{value:.0f}" if isinstance(value, int) or value > 1 else f"{value:.3f}"
