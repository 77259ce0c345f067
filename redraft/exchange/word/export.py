"""Writes a final text as a Word file, clean or tracked: into its upload if there is one, and else anew."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from redraft.exchange.errors import Unreadable
from redraft.exchange.word.accept import accept_all
from redraft.exchange.word.comments import CommentWriter, WordThread
from redraft.exchange.word.edit_document import UnplacedEdit, edit_in_place
from redraft.exchange.word.new_file import write_new_file
from redraft.exchange.word.package import Package
from redraft.exchange.word.read_lines import Projection
from redraft.exchange.word.revisions import Revisions, clean_for_word
from redraft.exchange.word.template import add_banner, new_package
from redraft.layout.paragraphs import find_syntax, lay_out_lines, list_paragraphs
from redraft.layout.word_edits import carry_layout
from redraft.layout.word_lines import cell_spans
from redraft.records.layout import Layout
from redraft.records.wording import format_count
from redraft.text.authorship import Authorship
from redraft.text.diff import find_word_changes

_BLANK_LINE = re.compile(r"\S\s*?\n[ \t]*\n\s*\S")
_LOST = "So this is a new file: it has the whole text, without the upload's own styles, pictures and headers."
_QUOTED = 80


class LaidOutText(NamedTuple):
    text: str
    layout: Layout | None = None


class WordFile(NamedTuple):
    data: bytes
    notes: Sequence[str] = ()
    """What the person who sends it on should know."""


class WordExport(NamedTuple):
    """Everything that goes into the Word files of one final text."""

    original: LaidOutText
    final: LaidOutText
    """With an upload it needs no layout, since it takes the upload's."""
    authorship: Authorship
    title: str = ""
    upload: bytes | None = None
    banner: str | None = None
    """A line that heads every page."""

    def clean(self) -> WordFile:
        return self._write(lambda _: None)

    def tracked(self, list_threads: Callable[[bool], Sequence[WordThread]] = lambda _: ()) -> WordFile:
        """Return a file in which accepting every change gives the final text, and rejecting the original.

        `list_threads` is told whether the file is the upload, which has its own comments already.
        """
        return self._write(list_threads)

    def _write(self, list_threads: Callable[[bool], Sequence[WordThread] | None]) -> WordFile:
        notes = []
        if self.upload is not None:
            try:
                return self._write_in_place(Package(self.upload), list_threads(True))
            except UnplacedEdit as error:
                edit = _describe_edit(error.old, error.new)
                notes.append(f"{edit} could not be made in the Word file, since {error}. {_LOST}")
            except Unreadable:
                # A part that reading never opens, such as a picture, can be damaged.
                notes.append(f"Part of the uploaded Word file is damaged. {_LOST}")
        final = self.final
        if self.upload is not None and self.original.layout:
            final = final._replace(layout=carry_layout(self.original.layout, self.original.text, final.text))
        return WordFile(self._replace(final=final)._write_anew(list_threads(False)), notes)

    def _write_anew(self, threads: Sequence[WordThread] | None) -> bytes:
        versions = (self.final if threads is None else self.original, self.final)
        old, new = (list_paragraphs(text, layout or lay_out_lines(text)) for text, layout in versions)
        # In plain text, blank lines are empty paragraphs, which already hold the others apart.
        package = new_package(
            self.title, is_spaced=bool(self.final.layout) or not _BLANK_LINE.search(self.final.text)
        )
        write_new_file(package, old, new, revisions := Revisions(0), self.authorship)
        revisions.shift_last_marks(package.document)
        writer = CommentWriter(package, revisions)
        for on_final, (text, layout) in enumerate(versions):
            if own := [each for each in threads or () if each.on_final == on_final and not each.in_file]:
                view = Projection(package, rejected=() if on_final else revisions.ids, trim=False)
                writer.add(own, text, find_syntax(layout) if layout else (), view)
        return self._save(package)

    def _write_in_place(self, package: Package, threads: Sequence[WordThread] | None) -> WordFile:
        projection, revisions = Projection(package), Revisions(package.highest_id() + 1)
        original, final = self.original.text, clean_for_word(self.final.text)
        _require_same(original, projection.text, "the file no longer reads as it did when it came in")
        fields = edit_in_place(package, projection, final, revisions, self.authorship)
        notes = [
            f"“{each}” was a field, so Word may put it back when it updates fields."
            for each in dict.fromkeys(fields)
        ]
        for root in package.stories() if threads is not None else ():
            revisions.shift_last_marks(root)
        writer = CommentWriter(package, revisions)
        for on_final, text in enumerate((original, self.final.text)):
            if on_final and threads is None:
                changes = sum(len(accept_all(root) - revisions.ids) for root in package.stories())
                notes += [
                    f"The upload had {format_count(changes, 'tracked change')}, which this file accepts."
                ] * bool(changes)
            view = Projection(package, rejected=() if on_final else revisions.ids)
            _require_same(clean_for_word(text), view.text, "the file would not have read as your text does")
            own = [each for each in threads or () if each.on_final == on_final and not each.in_file]
            writer.add(own, text, (), view)
        for thread in (each for each in threads or () if each.in_file):
            writer.update(thread)
        return WordFile(self._save(package), notes)

    def _save(self, package: Package) -> bytes:
        if self.banner:
            add_banner(package, self.banner)
        return package.save()


def _require_same(wanted: str, found: str, reason: str) -> None:
    """Raise unless the texts have the same lines, but for blank ones and the space around cells."""

    def tidy(text: str) -> str:
        lines = (" | ".join(line[slice(*each)] for each in cell_spans(line)) for line in text.split("\n"))
        return "\n".join(filter(None, lines))

    if wanted != found and (old := tidy(found)) != (new := tidy(wanted)):
        raise UnplacedEdit(old, new, reason)


def _describe_edit(old: str, new: str) -> str:
    """Name the first edit, with a few words on either side."""
    a, b, c, d = next(iter(find_word_changes(old, new)), (0, 0, 0, 0))
    before, after = (
        " ".join(text[max(start - 20, 0) : end + 20].split())[:_QUOTED]
        for text, start, end in ((old, a, b), (new, c, d))
    )
    if before and after:
        return f"The change of “{before}” to “{after}”"
    return f"The removal of “{before}”" if before else f"The addition of “{after}”"
