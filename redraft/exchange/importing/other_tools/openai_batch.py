"""Reads the output of OpenAI's Batch API, and matches it to the batch's input by `custom_id`."""

from collections.abc import Iterator, Set

from redraft.exchange.importing.chats_and_traces.messages import Turn, first_of, read_turns
from redraft.exchange.importing.columns.column_rows import ColumnRows
from redraft.exchange.importing.columns.joining import JoinedRun
from redraft.exchange.importing.columns.times import format_time
from redraft.exchange.importing.other_tools.base import Format, as_object, present, require_whole
from redraft.exchange.importing.reader_state import Reading
from redraft.exchange.importing.row_groups import Groups
from redraft.exchange.rows import Data, Row, RowError, require_storable


class OpenAIBatch(Format):
    title = "a file of OpenAI's Batch API"
    companion = "requests"
    fields = ()

    def __init__(self, reading: Reading, columns: ColumnRows) -> None:
        super().__init__(reading, columns)
        self._requests: Groups[tuple[Row, bool]] = Groups()

    @staticmethod
    def recognises(keys: Set[str]) -> bool:
        return "custom_id" in keys and ({"response", "error"} <= keys or {"url", "body"} <= keys)

    def take(self, row: Row, tabular: bool) -> None:
        require_whole(row)
        self._requests.add(str(row.data.get("custom_id")), (row, True))

    def take_companion(self, row: Row) -> bool:
        self._requests.add(str(row.data.get("custom_id")), (row, False))
        return True

    def finish(self) -> Iterator[JoinedRun]:
        for name, given in self._requests:
            rows = [row for row, is_own in given if is_own]
            answers = [row.data for row, _ in given if "response" in row.data]
            request = next((as_object(row.data["body"]) for row, _ in given if "body" in row.data), {})
            try:
                for answer in answers or [None] if rows else ():
                    if run := self._build_run(name, request, answer):
                        yield JoinedRun(rows, require_storable(run))
            except RowError as error:
                yield JoinedRun(rows, faults=[(rows[0], error)])

    def _build_run(self, name: str, request: Data, answer: Data | None) -> Data | None:
        """Return the run. A request with no answer is a task, for which a draft can be written."""
        response = as_object(first_of(answer, "response"))
        body = as_object(response.get("body"))
        reply = read_turns(body) if response.get("status_code", 200) == 200 else []
        if answer and not reply:
            self.reading.leave_out("request", "that failed", name)
            return None
        if not request:
            self.reading.notes[
                "The output does not hold the prompts. Add the batch's input with --with FILE."
            ] = None
        asked = read_turns(request) or (
            [Turn("user", str(request["prompt"]))] if request.get("prompt") else []
        )
        return self.reading.transcripts.read([*asked, *reply]) | {
            "id": name,
            "time": format_time(first_of(body, "created", "created_at")),
            "meta": present({"model": body.get("model") or request.get("model")}),
        }

    def close(self) -> None:
        self._requests.close()
