"""Reads the text of a document that comes in as a draft or a source."""

import codecs
import io
import re
from pathlib import PurePath
from typing import BinaryIO, Literal, NamedTuple

from redraft.errors import RedraftError
from redraft.exchange.documents.docx_text import read_docx
from redraft.exchange.documents.pdf_text import read_pdf
from redraft.exchange.encoding import encoding_of, looks_binary
from redraft.exchange.errors import MAX_BYTES, TooLong, Unreadable
from redraft.records.base import MAX_DRAFT, MAX_SOURCES

DocumentRole = Literal["draft", "source"]

_PLAIN = ("md", "markdown", "txt")
SUFFIXES = ("docx", "pdf", *_PLAIN)
REFUSED_SUFFIXES = ("doc", "rtf", "odt", "pages")
"""Documents that are answered with how to convert them."""

_COMPOUND_FILE = bytes.fromhex("d0cf11e0a1b11ae1")
_SURROGATE = re.compile("[\ud800-\udfff]")
_CONVERT = "Save it as .docx, or as .md, .txt or a text PDF"


class Document(NamedTuple):
    name: str
    text: str
    note: str | None = None
    """What was guessed or could not be read."""


def is_document(name: str) -> bool:
    return _suffix(name) in (*SUFFIXES, *REFUSED_SUFFIXES)


def read_document(file: BinaryIO, name: str, role: DocumentRole, encoding: str | None = None) -> Document:
    """Return a draft's or a source's text. A plain file's encoding is detected, unless it is given."""
    most = MAX_DRAFT if role == "draft" else MAX_SOURCES
    name = _SURROGATE.sub("\ufffd", name)
    try:
        text, note = _read(file, _suffix(name), most, encoding)
        text = _SURROGATE.sub("\ufffd", text).replace("\r\n", "\n").replace("\r", "\n").strip("\n")
        if len(text) > most:
            raise TooLong
        if not text.strip():
            raise Unreadable("has no text. Choose another file")
    except TooLong:
        raise RedraftError(f"{name} is too long: a {role} may have {most:,} characters. Split it.") from None
    except Unreadable as error:
        raise RedraftError(f"{name} {error}.") from None
    return Document(name, text, note and f"{name} {note}.")


def _suffix(name: str) -> str:
    return PurePath(name).suffix.lower().lstrip(".")


def _read(file: BinaryIO, suffix: str, most: int, encoding: str | None) -> tuple[str, str | None]:
    """Return the file's text, and any note on how it was read.

    The format is told from the content where possible, since files are often misnamed.
    """
    size = file.seek(0, io.SEEK_END)
    if size > MAX_BYTES:
        raise Unreadable(f"is over the limit of {MAX_BYTES >> 20} MB. Split it, or remove its pictures")
    file.seek(0)
    start = file.read(1024)
    file.seek(0)
    if not size:
        return "", None
    if start.startswith(_COMPOUND_FILE):
        if "EncryptedPackage".encode("utf-16-le") in file.read():
            raise Unreadable("is protected by a password. Save a copy without one")
        raise Unreadable("is in Word's old .doc format. Open it in Word and save it as .docx")
    if start.startswith(b"{\\rtf"):
        raise Unreadable(f"is in Rich Text Format. {_CONVERT}")
    if start.startswith(b"%PDF-") or suffix == "pdf":
        return read_pdf(file, most)
    if start.startswith(b"PK\x03\x04") or suffix == "docx":
        return read_docx(file, most), None
    if suffix not in _PLAIN:
        raise Unreadable(f"is not a kind of file that can be read. {_CONVERT}")
    if size > 4 * most + len(codecs.BOM_UTF32):  # No encoding takes over four bytes a character.
        raise TooLong
    return _read_plain_text(file, encoding)


def _read_plain_text(file: BinaryIO, stated: str | None) -> tuple[str, str | None]:
    encoding, note = encoding_of(file, stated)
    try:
        text = file.read().decode(encoding)
    except UnicodeError:
        name = encoding.removesuffix("-sig")
        raise Unreadable(f"is not text in {name}. Name its encoding, or save it as UTF-8") from None
    if looks_binary(text):
        raise Unreadable(f"is not text. {_CONVERT}")
    return text, note
