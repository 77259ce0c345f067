"""Reads the comments of a Word file, and adds new ones with their replies."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from lxml import etree

from redraft.exchange.word.edit_paragraph import holder_of
from redraft.exchange.word.elements import (
    Element,
    add,
    ancestor,
    attribute,
    child,
    descendants,
    make,
    name_of,
    parent_of,
)
from redraft.exchange.word.package import Package
from redraft.exchange.word.pieces import Line
from redraft.exchange.word.read_lines import Projection
from redraft.exchange.word.revisions import Revisions, clean_for_word, cut_pieces, make_runs, one_line
from redraft.records.upload import FileComment
from redraft.text.diff import find_word_changes
from redraft.text.spans import project_span
from redraft.text.words import Span

_W14, _W15 = (f"http://schemas.microsoft.com/office/word/{year}/wordml" for year in (2010, 2012))
_THREADS = "commentsExtended"
_THREADS_TYPE = f"http://schemas.microsoft.com/office/2011/relationships/{_THREADS}"
_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d")
_LONGEST = 20_000


class CommentText(NamedTuple):
    text: str
    author: str
    time: str | None = None


class WordThread(NamedTuple):
    """A comment and its replies, to be put in a file."""

    messages: Sequence[CommentText]
    span: Span | None = None
    """The text that it is about. None puts it on the first paragraph."""
    on_final: bool = False
    """Whether the span is in the final text, rather than in the original."""
    in_file: str | None = None
    """The id of the file's own comment, to which all of the messages reply."""
    resolved: bool = False


def read_comments(package: Package, projection: Projection) -> Iterator[FileComment]:
    """Yield the file's comments, each with its span in the projection's text."""
    if (root := package.part("comments")) is None:
        return
    edges: dict[str | None, list[int]] = {}
    for line, at in zip(projection.lines, projection.starts, strict=False):
        for piece in line.pieces:
            if piece.kind == "anchor" and name_of(piece.node).startswith("comment"):
                edges.setdefault(attribute(piece.node, "id"), []).append(at)
            at += len(piece.text)
    comments, states = list(descendants(root, "comment")), _index_states(package)
    owners = {_paragraph_id(each): attribute(each, "id") for each in comments if _paragraph_id(each)}
    for comment in comments:
        id_, state = attribute(comment, "id"), states.get(_paragraph_id(comment))
        lines = (
            "".join(each.text or "" for each in descendants(own, "t")) for own in descendants(comment, "p")
        )
        yield FileComment(
            id=(id_ or "")[:20],
            author=one_line(attribute(comment, "author") or "") or "Unnamed",
            text="\n".join(lines).strip()[:_LONGEST],
            time=attribute(comment, "date"),
            start=edges[id_][0] if id_ in edges else None,
            end=edges[id_][-1] if id_ in edges else None,
            thread=owners.get(attribute(state, "paraIdParent")),
            resolved=attribute(state, "done") in ("1", "true"),
        )


def _paragraph_id(comment: Element) -> str | None:
    """Return the id of the comment's last paragraph, by which Word threads and resolves it."""
    return attribute(next(comment.iterchildren("{*}p", reversed=True), None), "paraId")


def _index_states(package: Package) -> dict[str | None, Element]:
    root = package.part(_THREADS)
    return {} if root is None else {attribute(each, "paraId"): each for each in root}


class CommentWriter:
    """Adds threads to a file whose changes are already tracked."""

    def __init__(self, package: Package, revisions: Revisions) -> None:
        self._package, self._revisions = package, revisions
        self._states = _index_states(package)
        parts = (*package.stories(), package.part("comments"))
        taken = {
            attribute(each, "paraId") for root in parts if root is not None for each in descendants(root, "p")
        }
        self._paragraph_ids = (
            each for number in count(0x1000_0001) if (each := f"{number:08X}") not in taken
        )

    def add(self, threads: Sequence[WordThread], text: str, syntax: Sequence[Span], view: Projection) -> None:
        """Add threads whose spans count in `text`. But for its `syntax`, that is what `view` reads."""
        if not threads:
            return
        hidden = {at for start, end in syntax for at in range(start, end)}
        hidden.update(each.start() for each in re.finditer("\r\n", text))
        seen = [at for at in range(len(text)) if at not in hidden] if hidden else range(len(text))
        # A carriage return that is left stands alone, and must not pair with the next line end.
        visible = "".join(text[at] for at in seen).replace("\r", "\n")
        changes = find_word_changes(clean_for_word(visible), view.text)
        first = match.span() if (match := re.search(r"\S.*", view.text)) else (0, len(view.text))
        for thread in threads:
            span = thread.span and (bisect_left(seen, thread.span[0]), bisect_left(seen, thread.span[1]))
            ends = self._find_ends(view, project_span(span, changes)) if span else None
            if thread.span and not ends and (quote := text[slice(*thread.span)].strip()):
                # Word takes no comment in a text box, and shows none in a note.
                opening, *replies = thread.messages
                thread = thread._replace(
                    messages=[opening._replace(text=f"On “{quote}”: {opening.text}"), *replies]
                )
            self._add_thread(thread.messages, ends or self._find_ends(view, first) or self._make_point())

    def update(self, thread: WordThread) -> None:
        """Add replies to one of the file's own comments, and resolve or reopen it."""

        def find(root: Element | None, *names: str) -> list[Element]:
            found = () if root is None else descendants(root, *names)
            return [each for each in found if attribute(each, "id") == thread.in_file]

        comments = find(self._package.part("comments"), "comment")
        marks = [
            each
            for root in self._package.stories()
            for each in find(root, "commentRangeStart", "commentReference")
        ]
        if not (comments and marks):
            return
        if thread.resolved != (
            attribute(self._states.get(_paragraph_id(comments[0])), "done") in ("1", "true")
        ):
            self._state_of(comments[0]).set(f"{{{_W15}}}done", str(int(thread.resolved)))
        if thread.messages:
            first, last = (
                each if name_of(each) == "commentRangeStart" else parent_of(each)
                for each in (marks[0], marks[-1])
            )
            self._add_thread(thread.messages, (first, last), comments[0])

    def _find_ends(self, view: Projection, span: Span) -> tuple[Element, Element] | None:
        """Cut the runs at the span's edges, and return its first and last elements in the body."""
        start, end = span if span[0] < span[1] else (max(span[0] - 1, 0), max(span[1], 1))
        nodes: list[Element] = []
        for at in range(
            bisect_right(view.starts, start) - 1, min(bisect_left(view.starts, end), len(view.lines))
        ):
            nodes += self._cut_line(view.lines[at], start - view.starts[at], end - view.starts[at])
        if not nodes:
            return None
        first = self._revisions.split_before(nodes[0], holder_of(nodes[0]))
        last = self._revisions.split_after(nodes[-1], holder_of(nodes[-1]))
        return first, last

    def _cut_line(self, line: Line, start: int, end: int) -> list[Element]:
        first, last = cut_pieces(line.pieces, start), cut_pieces(line.pieces, end)
        nodes = (each.node for each in line.pieces[first:last] if each.kind in ("text", "character"))
        return [
            each
            for each in nodes
            if each is not None
            and ancestor(each, "body") is not None
            and ancestor(each, "txbxContent") is None
        ]

    def _make_point(self) -> tuple[Element, Element]:
        run = add(next(descendants(self._package.document, "p")), "r")
        return run, run

    def _add_thread(
        self, messages: Sequence[CommentText], ends: tuple[Element, Element], parent: Element | None = None
    ) -> None:
        first, last = ends
        for message in messages:
            comment = self._make_comment(message)
            id_ = attribute(comment, "id")
            first.addprevious(make(first, "commentRangeStart", id=id_))
            last.addnext(end := make(first, "commentRangeEnd", id=id_))
            end.addnext(last := make(first, "r"))
            add(last, "commentReference", id=id_)
            if parent is None:
                parent = comment
            else:
                parent_id = attribute(self._state_of(parent), "paraId")
                self._state_of(comment).set(f"{{{_W15}}}paraIdParent", parent_id or "")

    def _make_comment(self, message: CommentText) -> Element:
        author, time = one_line(message.author), _TIME.match(message.time or "")
        comment = add(
            self._package.ensure_part("comments"),
            "comment",
            id=self._revisions.new_id(),
            author=author,
            date=f"{time[0]}Z" if time else self._revisions.date,
            initials=author[:1].upper(),
        )
        for line in clean_for_word(message.text).split("\n"):
            add(comment, "p").extend(make_runs(comment, line, None))
        add(mark := make(comment, "r"), "annotationRef")
        comment[0].insert(0, mark)
        return comment

    def _state_of(self, comment: Element) -> Element:
        """Return the element that says if the comment is a reply or is resolved, adding it if need be."""
        if (id_ := _paragraph_id(comment)) is None:
            last = add(comment, "p") if child(comment, "p") is None else [*comment.iterchildren("{*}p")][-1]
            last.set(f"{{{_W14}}}paraId", id_ := next(self._paragraph_ids))
        if id_ not in self._states:
            if (root := self._package.part(_THREADS)) is None:
                root = etree.Element(f"{{{_W15}}}commentsEx", nsmap={"w15": _W15})
                self._package.add_part(_THREADS, root, _THREADS_TYPE)
            fields = {f"{{{_W15}}}paraId": id_, f"{{{_W15}}}done": "0"}
            self._states[id_] = etree.SubElement(root, f"{{{_W15}}}commentEx", fields)
        return self._states[id_]
