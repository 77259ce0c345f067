"""Asks the critic's model for the rules of a style guide that code can check."""

from redraft.errors import RedraftError
from redraft.models import ModelError, connect
from redraft.records import Rubric
from redraft.records.rubric import StyleGuide
from redraft.tuning.style_rules import ProposedRule, propose_rules
from services import model_settings
from services.access.acting import require
from services.workspace import Workspace


def propose_checks(workspace: Workspace, rubric: Rubric, guide: StyleGuide) -> list[ProposedRule]:
    """Return the proposals. None applies until a person confirms it."""
    require("reviewer")
    name = model_settings.model_names(workspace, rubric)["critic"]
    try:
        return propose_rules(guide, connect(model_settings.resolve_endpoint(workspace, name)))
    except ModelError as error:
        raise RedraftError(f"No checks were proposed. {error}") from None
