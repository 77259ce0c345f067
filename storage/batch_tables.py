"""Defines a batch's tables, and the shape that a record of each must have if it carries no checksum."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, get_args

from redraft.records import Decision, Verdict
from storage import run_parts
from storage.files import Doc
from storage.table import Address, Table

_VERDICTS = (None, *get_args(Verdict))


class Tables(NamedTuple):
    texts: Table
    runs: Table
    sources: Table
    seen: Table
    copies: Table
    decisions: Table


def tables_in(folder: Path, counted: Callable[[], bool]) -> Tables:
    validators = (
        _validate_text,
        _validate_run_fact,
        _validate_source,
        _validate_seen,
        _validate_copy,
        _validate_decision,
    )
    return Tables._make(
        Table(folder / name, validate, counted)
        for name, validate in zip(Tables._fields, validators, strict=True)
    )


def _validate_text(doc: Doc) -> object:
    return doc["id"]


def _validate_run_fact(doc: Doc) -> object:
    if "committed" in doc or "salvaged" in doc:
        return doc
    for each in run_parts.facts_from("", doc).rounds:
        if any(verdict not in _VERDICTS for verdict in (each.verdict, *(c[1] for c in each.criteria))):
            raise ValueError("not a verdict")
    return Address(*doc["text"])


def _validate_source(doc: Doc) -> object:
    return doc["sha256"], doc["text"]


def _validate_seen(doc: Doc) -> object:
    return doc["reviewer"], doc["runs"], doc["drafts"]


def _validate_copy(doc: Doc) -> object:
    return doc["decision"], doc["text"]


def _validate_decision(doc: Doc) -> object:
    fields = {key: value for key, value in doc.items() if key != "commit"}
    return Decision.model_validate(fields | {"text": ""} if "text" in doc else fields)
