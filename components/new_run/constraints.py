"""Draws and validates the fields for a task's own terms, sections and schema."""

from typing import Any

import streamlit as st
from pydantic import ValidationError

from components.common.escaping import show_error
from redraft.records import Constraints
from redraft.validation_messages import field_problems

_LISTS = {
    "required_terms": ("Required terms", "One to a line"),
    "banned_terms": ("Banned terms", "One to a line"),
    "terminology": ("House terms", "e-mail = email"),
    "required_sections": ("Required sections", "One heading to a line"),
}
_SWITCHES = {
    "must_cite": "Must cite its sources",
    "ban_chatter": "Fail on model chatter",
    "ban_repetition": "Fail on repetition",
}


def constraint_fields() -> dict[str, Any]:
    wanted: dict[str, Any] = {}
    with st.expander("Terms, sections and format"):
        st.caption("These add to the rubric's own constraints.")
        for column, (name, (label, hint)) in zip(st.columns(len(_LISTS)), _LISTS.items(), strict=True):
            typed = column.text_area(label, key=name, height=100, placeholder=hint)
            wanted[name] = [line for line in typed.splitlines() if line.strip()]
        schema = st.text_area(
            "JSON Schema", height=68, placeholder='{"type": "object", "required": ["answer"]}'
        )
        with st.container(horizontal=True, gap="medium"):
            wanted |= {name: st.checkbox(label, key=name) for name, label in _SWITCHES.items()}
    return wanted | {"json_schema": schema.strip() or None}


def read_constraints(wanted: dict[str, Any]) -> Constraints | None:
    """Return the fields as constraints, or draw what is wrong and return None."""
    pairs = [line.partition("=") for line in wanted["terminology"]]
    if bad := next((pair for pair in pairs if not (pair[0].strip() and pair[2].strip())), None):
        show_error(
            f"“{''.join(bad)}” is not a house term. Give the term to avoid, then =, then the one to use."
        )
        return None
    try:
        return Constraints.model_validate(wanted | {"terminology": {old: new for old, _, new in pairs}})
    except ValidationError as error:
        show_error(f"{'; '.join(field_problems(error))}.")
        return None
