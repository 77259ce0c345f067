"""Reads a document that comes in as a draft or a source."""

import codecs
import io
import re
from pathlib import PurePath
from typing import BinaryIO, Literal, NamedTuple

from redraft.errors import RedraftError
from redraft.exchange.documents.extract import Extract, name_heading
from redraft.exchange.encoding import encoding_of, looks_binary
from redraft.exchange.errors import MAX_BYTES, TooLong, Unreadable
from redraft.layout.markdown import lay_out_markdown
from redraft.records import Source
from redraft.records.base import MAX_DRAFT, MAX_SOURCES
from redraft.records.layout import TextFormat
from redraft.records.rubric import MAX_STYLE_GUIDE, StyleGuide
from redraft.records.upload import Upload

DocumentRole = Literal["draft", "source"]

DRAFT_KINDS = ".docx, .md, .txt, text PDF or code file"
SOURCE_KINDS = "Word, PDF, web page, Excel, CSV, JSON, Markdown or text file"

_MARKDOWN = ("md", "markdown")
_PAGES = ("html", "htm", "xhtml")
_ARCHIVES = ("mhtml", "mht")
_WORKBOOKS = ("xlsx", "xlsm")
_CODE = """
    py pyi js mjs cjs jsx ts tsx java kt scala go rs c h cc cpp hpp cs swift m rb php pl lua r jl dart
    ex exs hs sh bash zsh ps1 bat sql css scss vue svelte xml yaml yml toml ini tf tex diff patch
""".split()  # noqa: SIM905
_REFUSED = ("doc", "rtf", "odt", "pages")
"""Documents that are answered with how to convert them."""

_COMPOUND_FILE = bytes.fromhex("d0cf11e0a1b11ae1")
_SURROGATE = re.compile("[\ud800-\udfff]")
_CONVERT = "Save it as .docx, or as .md, .txt or a text PDF"
_MOST_PAGE_BYTES = 50 * 1024 * 1024


class Document(NamedTuple):
    name: str
    text: str
    note: str | None = None
    """What was guessed or could not be read."""
    places: tuple[tuple[int, str], ...] = ()
    format: TextFormat | None = None
    upload: Upload | None = None
    """For a draft: what is needed to give it back as it came."""
    original: bytes | None = None
    """For a Word draft: the file itself."""

    def as_source(self) -> Source:
        return Source(id=self.name, text=self.text, places=self.places)


def is_document(name: str) -> bool:
    """Return whether a file of this name is one draft, and not a list of tasks."""
    return _suffix(name) in ("docx", "pdf", "txt", *_MARKDOWN, *_REFUSED) or is_code(name)


def is_code(name: str) -> bool:
    """Return whether a draft of this name is code. A web page's markup is, so that none of it is lost."""
    return _suffix(name) in (*_CODE, *_PAGES)


def read_document(file: BinaryIO, name: str, role: DocumentRole, encoding: str | None = None) -> Document:
    """Return a draft or a source. A text file's encoding is detected, unless it is given."""
    into = Extract(MAX_DRAFT if role == "draft" else MAX_SOURCES)
    name = _SURROGATE.sub("\ufffd", name)
    try:
        if file.seek(0, io.SEEK_END) > MAX_BYTES:
            raise Unreadable(f"is over the limit of {MAX_BYTES >> 20} MB. Split it, or remove its pictures")
        file.seek(0)
        format_ = _read(data := file.read(), name, role, encoding, into)
        if not (text := _SURROGATE.sub("\ufffd", into.text)).strip():
            raise Unreadable("has no text. Choose another file")
    except TooLong:
        raise RedraftError(
            f"{name} is too long: a {role} may have {into.most:,} characters. Split it."
        ) from None
    except Unreadable as error:
        raise RedraftError(f"{name} {error}.") from None
    note = " ".join(f"{name} {each}." for each in into.notes) or None
    if role == "source":
        return Document(name, text, note, tuple(into.places))
    upload = Upload(name=name, **into.upload)
    return Document(name, text, note, (), format_, upload, data if upload.sha256 else None)


def read_style_guide(file: BinaryIO, name: str, encoding: str | None = None) -> tuple[StyleGuide, str | None]:
    """Return a style guide, and any warning about how it was read."""
    document = read_document(file, name, "source", encoding)
    if len(document.text) > MAX_STYLE_GUIDE:
        raise RedraftError(
            f"{document.name} is too long: a style guide may have {MAX_STYLE_GUIDE:,} characters, since it "
            "goes into every prompt. Keep the rules that matter most."
        )
    return StyleGuide(name=document.name[:200], text=document.text), document.note


def _suffix(name: str) -> str:
    return PurePath(name).suffix.lower().lstrip(".")


def _read(
    data: bytes, name: str, role: DocumentRole, encoding: str | None, into: Extract
) -> TextFormat | None:
    """Read the file, and return its format as a draft. Files are often misnamed, so content goes first."""
    suffix, is_source = _suffix(name), role == "source"
    _refuse_old_formats(data, suffix)
    if not data:
        return None
    # The readers' libraries are slow to import, and most commands need none.
    if data.startswith(b"%PDF-") or suffix == "pdf":
        from redraft.exchange.documents.pdf_text import read_pdf

        read_pdf(data, into)
    elif is_source and suffix in _WORKBOOKS:
        from redraft.exchange.documents.sheet_text import read_workbook

        read_workbook(data, into)
    elif data.startswith(b"PK\x03\x04") or suffix == "docx":
        from redraft.exchange.documents.word_text import read_word

        read_word(data, into, as_source=is_source)
    elif is_source and suffix in (*_PAGES, *_ARCHIVES):
        from redraft.exchange.documents.html_text import read_html, unpack_web_archive

        page, stated = unpack_web_archive(data) if suffix in _ARCHIVES else (data, None)
        if len(page) > _MOST_PAGE_BYTES:
            raise Unreadable(
                f"is over the limit of {_MOST_PAGE_BYTES >> 20} MB for a page. Save it as HTML only"
            )
        read_html(_decode(page, encoding or stated, into), into)
    elif (
        suffix in ("txt", *_MARKDOWN)
        or is_code(name)
        or (is_source and suffix in ("csv", "tsv", "json", "jsonl"))
    ):
        # No encoding takes over four bytes a character.
        if len(data) > 4 * into.most + len(codecs.BOM_UTF32):
            raise TooLong
        return _read_text(_decode(data, encoding, into), name, role, into)
    else:
        kinds = SOURCE_KINDS if is_source else DRAFT_KINDS
        raise Unreadable(f"is not a kind of file that can be read as a {role}. Choose a {kinds}")
    return "plain"


def _refuse_old_formats(data: bytes, suffix: str) -> None:
    if data.startswith(_COMPOUND_FILE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise Unreadable("is protected by a password. Save a copy without one")
        if suffix.startswith("xl"):
            raise Unreadable("is in Excel's old .xls format. Open it in Excel and save it as .xlsx")
        raise Unreadable("is in Word's old .doc format. Open it in Word and save it as .docx")
    if data.startswith(b"{\\rtf"):
        raise Unreadable(f"is in Rich Text Format. {_CONVERT}")


def _decode(data: bytes, stated: str | None, into: Extract) -> str:
    encoding, note = encoding_of(io.BytesIO(data), stated)
    try:
        text = data.decode(encoding)
    except UnicodeError:
        name = encoding.removesuffix("-sig")
        raise Unreadable(f"is not text in {name}. Name its encoding, or save it as UTF-8") from None
    if looks_binary(text):
        raise Unreadable(f"is not text. {_CONVERT}")
    into.notes += filter(None, [note])
    into.upload["encoding"] = encoding if data.startswith(codecs.BOM_UTF8) else encoding.removesuffix("-sig")
    return text


def _read_text(text: str, name: str, role: DocumentRole, into: Extract) -> TextFormat | None:
    suffix = _suffix(name)
    if role == "draft" and is_code(name):
        into.write(text)
        return "code"
    if suffix in ("csv", "tsv"):
        from redraft.exchange.documents.sheet_text import read_delimited_source

        read_delimited_source(text, into)
        return None
    if 0 < text.count("\r\n") == text.count("\n"):
        into.upload["line_end"] = "\r\n"
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    into.write(text := text if role == "draft" and suffix in _MARKDOWN else text.strip("\n"))
    if suffix not in _MARKDOWN:
        return None
    if role == "source" and len(text) <= MAX_DRAFT:
        headings = (each for each in lay_out_markdown(text).blocks if each.kind == "heading")
        into.places += [
            (each.start, name_heading(text[each.start : each.end].strip("#*\n "))) for each in headings
        ]
    return "markdown"
