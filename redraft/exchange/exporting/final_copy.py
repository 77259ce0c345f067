"""Writes a run's final text in each form in which it can go out."""

import re
from collections.abc import Sequence
from pathlib import PurePath
from typing import Literal, NamedTuple

from redraft.editing.context import EditingContext
from redraft.editing.threads import Thread
from redraft.exchange.exporting.word_comments import comment_on_findings, convert_threads
from redraft.exchange.word.comments import WordThread
from redraft.exchange.word.export import LaidOutText, WordExport
from redraft.layout.drafts import is_markdown, layout_or_code_of, word_layout
from redraft.layout.html import render_page
from redraft.layout.paragraphs import lay_out_lines
from redraft.records import Round
from redraft.text.authorship import Authorship

FileKind = Literal["clean", "tracked", "text", "native", "html"]
"""`native` is the Markdown or the code, with the extension, encoding and line ends that it came with."""

_GENERATED_ID = re.compile(r"[0-9a-f]{16}")
_NAME_WORDS = 8
_NO_UPLOAD = (
    "The Word file that this draft came in is not in the workspace, so this is a new file, without its "
    "pictures and headers. Run the same file again to bring it back."
)


class FinalFile(NamedTuple):
    ending: str
    data: bytes
    notes: Sequence[str] = ()
    """What the person who sends it on should know."""


class FinalCopy(NamedTuple):
    editing: EditingContext
    text: str
    editor: str | None = None
    banner: str | None = None
    upload: bytes | None = None
    """The Word file that the first draft came in."""
    threads: Sequence[Thread] = ()

    @property
    def name(self) -> str:
        """The name for its files: the run's id or, if that was generated, its title or first words."""
        run = self.editing.run
        if not _GENERATED_ID.fullmatch(run.id):
            return run.id
        return run.title or " ".join(self.text.split(maxsplit=_NAME_WORDS)[:_NAME_WORDS]) or run.id

    @property
    def title(self) -> str:
        return self.editing.run.title or self.name

    @property
    def kinds(self) -> list[FileKind]:
        """The kinds of file that suit it."""
        run, always = self.editing.run, list[FileKind](("clean", "tracked", "text"))
        if run.task.format == "code":
            return [*always, "native"] if self._code_ending != ".txt" else always
        return [*always, "native", "html"] if is_markdown(run.task, self.text) else always

    @property
    def _code_ending(self) -> str:
        upload = self.editing.run.upload
        ending = PurePath(upload.name).suffix.lower() if upload else ""
        return ending if re.fullmatch(r"\.(?!docx)[a-z0-9]{1,10}", ending) else ".txt"

    def write(self, kind: FileKind) -> FinalFile:
        if kind == "text":
            return FinalFile(".txt", self.text.encode())
        if kind == "native":
            return self._write_native()
        if kind == "html":
            layout = layout_or_code_of(self.editing.run, self.text) or lay_out_lines(self.text)
            return FinalFile(".html", render_page(self.text, layout, self.title, self.banner).encode())
        return self._write_word(tracked=kind == "tracked")

    def _write_native(self) -> FinalFile:
        run = self.editing.run
        ending = self._code_ending if run.task.format == "code" else ".md"
        if run.upload is None:
            return FinalFile(ending, self.text.encode())
        text = re.sub(r"\r?\n", "\r\n", self.text) if run.upload.line_end == "\r\n" else self.text
        try:
            return FinalFile(ending, text.encode(run.upload.encoding))
        except (UnicodeError, LookupError):
            note = f"The text does not fit the upload's encoding, {run.upload.encoding}, so this is UTF-8."
            return FinalFile(ending, text.encode(), [note])

    def _write_word(self, *, tracked: bool) -> FinalFile:
        """Write a Word file. Its changes are from the first draft, so those of every send-back are in it."""
        run, text = self.editing.run, self.text
        first, is_word = run.rounds[0].draft, word_layout(run) is not None
        upload = self.upload if is_word else None
        export = WordExport(
            LaidOutText(first, layout_or_code_of(run, first)),
            LaidOutText(text, None if upload else layout_or_code_of(run, text)),
            Authorship(first, self._list_steps() if tracked else [(text, "Redraft")]),
            self.title,
            upload,
            self.banner,
        )

        def list_comments(has_upload: bool) -> list[WordThread]:
            threads = convert_threads(self.threads, first, text, has_upload=has_upload)
            return [*comment_on_findings(self.editing, text), *threads]

        data, notes = export.tracked(list_comments) if tracked else export.clean()
        missing = [_NO_UPLOAD] * (is_word and self.upload is None)
        return FinalFile(".tracked.docx" if tracked else ".docx", data, [*missing, *notes])

    def _list_steps(self) -> list[tuple[str, str]]:
        """Return each version on the way from the first draft to the text, with who wrote it."""
        run = self.editing.run
        rounds: list[Round] = []
        same = (each for each in reversed(run.rounds) if each.draft == self.text)
        round_: Round | None = next(same, None) or self.editing.nearest(self.text)
        while round_ and round_.number > run.rounds[0].number:
            rounds.append(round_)
            round_ = None if round_.parent is None else run.round(round_.parent)
        steps = [
            (each.draft, each.sent_back.reviewer if each.sent_back else "Redraft")
            for each in reversed(rounds)
        ]
        return [*steps, (self.text, self.editor or "Redraft")]
