"""Opens a .docx as parts of XML, and saves it with every part that was not changed as it was."""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

from lxml import etree

from redraft.exchange.errors import Unreadable, read_markup, reject_zip_bomb
from redraft.exchange.word.elements import Element, qualify

DAMAGED = "is damaged, or is not a Word file. Open it and save it again as .docx"
_IDS = etree.XPath("//@*[local-name() = 'id']", smart_strings=False)
_TYPES = "[Content_Types].xml"
_CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.{}+xml"
_NO_RELATIONSHIPS = b'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"/>'


@contextmanager
def _errors_as_unreadable() -> Iterator[None]:
    try:
        yield
    # RuntimeError is a password on the zip itself, or a feature of zip that Word never uses.
    except (
        zipfile.BadZipFile,
        zlib.error,
        etree.XMLSyntaxError,
        LookupError,
        ValueError,
        EOFError,
        OSError,
        RuntimeError,
    ):
        raise Unreadable(DAMAGED) from None


class Package:
    """A Word file's parts, each parsed when it is first asked for."""

    def __init__(self, data: bytes) -> None:
        self._trees: dict[str, Element] = {}
        self._nodes = 0
        with _errors_as_unreadable():
            self._zip = zipfile.ZipFile(io.BytesIO(data))
            reject_zip_bomb(self._zip)
            self._names = set(self._zip.namelist())
            links = {each.get("Type", "").rpartition("/")[2]: each for each in self._parse("_rels/.rels")}
            main = links["officeDocument"]
            self.main = str(main.attrib["Target"]).lstrip("/")
            if not self.main.startswith("word/"):
                raise Unreadable("is another kind of Office file. Save its text as .docx or .txt")
            self.relationships = str(main.attrib["Type"]).rpartition("/")[0]
            """The namespace of relationships, which differs in a Strict file."""
            self.document = self._parse(self.main)
        self._link_ids = set(self.targets(self.main))

    def _parse(self, name: str) -> Element:
        if name not in self._trees:
            with _errors_as_unreadable():
                data, self._nodes = read_markup(self._zip, name, self._nodes)
                parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
                root = etree.fromstring(data, parser)
            if root.getroottree().docinfo.doctype:  # type: ignore[union-attr]
                raise Unreadable(DAMAGED)  # Word writes none, and entities can multiply without limit.
            self._trees[name] = root
        return self._trees[name]

    def _links_of(self, part: str) -> str:
        folder, file = posixpath.split(part)
        return f"{folder}/_rels/{file}.rels"

    def _has(self, name: str) -> bool:
        return name in self._names or name in self._trees

    def targets(self, part: str) -> dict[str, str]:
        """Return what the part's relationships point to, by id."""
        links = self._parse(name) if self._has(name := self._links_of(part)) else ()
        return {each.get("Id", ""): each.get("Target", "") for each in links}

    def name_of(self, kind: str) -> str:
        """Return the name of the document's part of this kind, such as `footnotes`."""
        links = self._parse(name) if self._has(name := self._links_of(self.main)) else ()
        target = next(
            (each.get("Target") for each in links if each.get("Type", "").endswith(f"/{kind}")), None
        )
        return self.resolve(target or f"{kind}.xml")

    def resolve(self, target: str) -> str:
        return posixpath.normpath(posixpath.join(posixpath.dirname(self.main), target)).lstrip("/")

    def find(self, name: str) -> Element | None:
        return self._parse(name) if self._has(name) else None

    def part(self, kind: str) -> Element | None:
        return self.find(self.name_of(kind))

    def add_part(self, kind: str, root: Element, relationship: str | None = None) -> str:
        """Add a part to the document, and return the id of its relationship."""
        names = (self.resolve(f"{kind}{number or ''}.xml") for number in count())
        name = next(each for each in names if not self._has(each))
        self._trees[name] = root
        types = self._parse(_TYPES)
        override = {"PartName": f"/{name}", "ContentType": _CONTENT_TYPE.format(kind)}
        etree.SubElement(types, types.tag.replace("}Types", "}Override"), override)
        return self._relate(relationship or f"{self.relationships}/{kind}", posixpath.basename(name))

    def add_link(self, address: str) -> str:
        """Add a link's address, and return the id of its relationship."""
        return self._relate(f"{self.relationships}/hyperlink", address, TargetMode="External")

    def _relate(self, kind: str, target: str, **more: str) -> str:
        if not self._has(own := self._links_of(self.main)):
            self._trees[own] = etree.fromstring(_NO_RELATIONSHIPS)
        links = self._parse(own)
        ids = (f"rId{number}" for number in count(len(links) + 1))
        id_ = next(each for each in ids if each not in self._link_ids)
        self._link_ids.add(id_)
        etree.SubElement(
            links, links.tag.removesuffix("s"), {"Id": id_, "Type": kind, "Target": target} | more
        )
        return id_

    def ensure_part(self, kind: str) -> Element:
        """Return the part of this kind, adding an empty one if there is none."""
        if (root := self.part(kind)) is None:
            self.add_part(kind, root := self.make_root(kind))
        return root

    def make_root(self, name: str) -> Element:
        return etree.Element(
            qualify(self.document, name), nsmap={"w": self.document.tag[1:].partition("}")[0]}
        )

    def stories(self) -> list[Element]:
        """Return the parts whose text is the draft's: the body, and any notes."""
        notes = (self.part(kind) for kind in ("footnotes", "endnotes"))
        return [self.document, *(each for each in notes if each is not None)]

    def highest_id(self) -> int:
        """Return the highest number that a change, comment or bookmark has, so that new ones can follow."""
        parts = (*self.stories(), self.part("comments"))
        ids = (str(each) for root in parts if root is not None for each in _IDS(root))  # type: ignore[union-attr]
        return max(
            (int(each) for each in ids if each.isascii() and each.isdigit() and len(each) < 10), default=0
        )

    def save(self) -> bytes:
        saved = io.BytesIO()
        with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as archive, _errors_as_unreadable():
            for name in dict.fromkeys([*self._zip.namelist(), *self._trees]):
                # Pictures are compressed already, and may be large.
                method = zipfile.ZIP_STORED if "/media/" in name else zipfile.ZIP_DEFLATED
                archive.writestr(name, self._serialise(name), method)
        return saved.getvalue()

    def _serialise(self, name: str) -> bytes:
        data = self._zip.read(name) if name in self._names else None
        if name not in self._trees:
            return data or b""
        now = _to_bytes(self._trees[name])
        return (
            data
            if data and now == _to_bytes(etree.fromstring(data, etree.XMLParser(resolve_entities=False)))
            else now
        )


def _to_bytes(root: Element) -> bytes:
    return etree.tostring(root, xml_declaration=True, encoding="UTF-8", standalone=True)
