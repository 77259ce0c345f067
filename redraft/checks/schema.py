"""Checks that a draft is JSON that fits a JSON Schema.

Nothing is fetched, and no pattern may run for long.
"""

import json
import re
import time
from collections.abc import Iterator
from itertools import islice
from typing import Any

import regex

from redraft.evidence.json_fields import read_fields
from redraft.text.words import Span

_FENCED = re.compile(r"\s*```(?:json)?[ \t]*\n")
_SECONDS = 2.0
_MOST_ERRORS = 20


def find_schema_faults(schema: dict[str, Any], draft: str) -> Iterator[tuple[Span | None, str]]:
    """Yield each way in which the draft breaks the schema, with its place in the draft if it has one."""
    # Imported here, since it takes a tenth of a second and few tasks have a schema.
    from referencing.exceptions import Unresolvable

    fence = _FENCED.match(draft)
    at = fence.end() if fence else 0
    text = draft[at:].rstrip().removesuffix("```" if fence else "")
    try:
        data = json.loads(text, parse_constant=_refuse_constant)
        errors = list(islice(_build_validator(schema).iter_errors(data), _MOST_ERRORS))
    except json.JSONDecodeError as error:
        start = at + max(0, min(error.pos, len(text) - 1))
        yield (
            (start, min(len(draft), start + 20)),
            f"The draft is not JSON: {error.msg}, on line {error.lineno}.",
        )
    except (ValueError, OverflowError) as error:
        yield None, f"The draft is not usable JSON: {error}."
    except (RecursionError, TimeoutError):
        yield None, "The draft is too deeply nested or too slow to check against the schema."
    except Unresolvable as error:
        yield None, f"The schema refers to {error.ref}, which is not in it."
    else:
        places = _locate_values(text, data) if errors else {}
        for each in errors:
            span = places.get(tuple(each.absolute_path))
            message = (
                each.message if len(each.message) < 200 else f"{each.message[:80]} … {each.message[-100:]}"
            )
            yield span and (at + span[0], at + span[1]), f"{each.json_path} breaks the schema: {message}."


def _refuse_constant(constant: str) -> None:
    raise ValueError(f"{constant} is not a JSON value")


def _build_validator(schema: dict[str, Any]) -> Any:
    """Return a validator that has a time limit and fetches no references."""
    from jsonschema import Draft202012Validator, ValidationError, validators
    from referencing import Registry

    deadline = time.thread_time() + _SECONDS

    def pattern(_: Any, wanted: str, value: object, __: Any) -> Iterator[ValidationError]:
        if isinstance(value, str) and not regex.search(wanted, value, timeout=_SECONDS):
            yield ValidationError(f"{value!r} does not match {wanted!r}")

    def unique(_: Any, wanted: bool, value: object, __: Any) -> Iterator[ValidationError]:
        # The library's own compares every pair of objects, which is slow.
        if (
            wanted
            and isinstance(value, list)
            and len({json.dumps(x, sort_keys=True) for x in value}) < len(value)
        ):
            yield ValidationError("its items are not all different")

    def timed(keyword: Any) -> Any:
        def run(*arguments: Any) -> Any:
            if time.thread_time() > deadline:
                raise TimeoutError
            return keyword(*arguments)

        return run

    base = validators.validator_for(schema, default=Draft202012Validator)
    keywords = {**base.VALIDATORS, "pattern": pattern, "uniqueItems": unique}
    guarded = validators.extend(base, {name: timed(each) for name, each in keywords.items()})  # type: ignore[no-untyped-call]
    # With $schema in it, a reference to the root would go back to the unguarded class. An empty registry
    # retrieves nothing.
    return guarded({key: value for key, value in schema.items() if key != "$schema"}, registry=Registry())


def _locate_values(text: str, data: object) -> dict[tuple[str | int, ...], Span]:
    """Return the span of each scalar value, by its path.

    Repeated keys put the parsed data and the text's fields out of step, and then there are none.
    """
    paths, found = list(_walk_paths(data, ())), read_fields(text)
    pairs = zip(paths, found, strict=False) if len(paths) == len(found) else ()
    return {path: (field.start, field.end) for path, field in pairs}


def _walk_paths(data: object, path: tuple[str | int, ...]) -> Iterator[tuple[str | int, ...]]:
    if not isinstance(data, dict | list):
        yield path
    elif len(path) < 64:
        for key, value in data.items() if isinstance(data, dict) else enumerate(data):
            yield from _walk_paths(value, (*path, key))
