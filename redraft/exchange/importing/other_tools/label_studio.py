"""Reads Label Studio's JSON export: a task's data as columns, and each annotator as a reviewer."""

from collections.abc import Iterator, Set

from redraft.exchange.importing.chats_and_traces.messages import first_of, text_of
from redraft.exchange.importing.columns.joining import JoinedRun
from redraft.exchange.importing.columns.named_scores import NAMED, NamedScore, NamedScores, as_value
from redraft.exchange.importing.other_tools.base import Format, as_object, as_text, objects, require_whole
from redraft.exchange.rows import Data, Row, make_row


class LabelStudio(Format):
    title = "a Label Studio export, with its annotators as reviewers and its predictions as the critic's"
    fields = None
    follows_mapping = True

    @staticmethod
    def recognises(keys: Set[str]) -> bool:
        return "data" in keys and ("annotations" in keys or "predictions" in keys)

    def take(self, row: Row, tabular: bool) -> JoinedRun | None:
        require_whole(row)
        task, own = row.data, as_object(row.data.get("data"))
        done = [each for each in objects(task.get("annotations")) if not each.get("was_cancelled")]
        scores = [score for each in done for score in _read_results(each, _name_annotator(each))]
        scores += [
            score for each in objects(task.get("predictions"))[-1:] for score in _read_results(each, None)
        ]
        columns = {"id": task.get("id")} | own
        # A mapping may give a column by its whole path.
        if any(each.startswith("data.") for paths in self.reading.mapping.columns.values() for each in paths):
            columns |= {f"data.{key}": value for key, value in own.items()}
        return self.columns.take(make_row(row.number, columns | {NAMED: NamedScores(scores)}), tabular=False)


def _name_annotator(annotation: Data) -> str:
    by = annotation.get("completed_by")
    return as_text(first_of(by, "email", "username")) or f"annotator {first_of(by, 'id') or by}"


def _read_results(annotation: Data, reviewer: str | None) -> Iterator[NamedScore]:
    """Yield its choices and ratings of the whole text, each with whatever the annotator wrote."""
    results = [
        (str(each.get("from_name")), as_object(each.get("value")))
        for each in objects(annotation.get("result"))
    ]
    whole = [(name, value) for name, value in results if "start" not in value]
    note = "\n".join(text_of(value["text"]) for _, value in whole if value.get("text")) or None
    for name, value in whole:
        given = first_of(value, "choices", "rating", "number")
        if isinstance(given, list):
            given = ", ".join(map(str, given)) or None
        if given is not None:
            yield NamedScore(name, as_value(given), note, reviewer=reviewer)
