"""The loop for Python callers, with no workspace. Import these names from `redraft` itself."""

from redraft.api.model import Model
from redraft.api.refining import refine
from redraft.api.result import Result
from redraft.errors import RedraftError
from redraft.records import Rubric
from redraft.rubrics import load_rubric

__all__ = ["Model", "RedraftError", "Result", "Rubric", "load_rubric", "refine"]
