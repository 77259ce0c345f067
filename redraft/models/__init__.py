"""Everything that talks to a model. This is the only importer of openai."""

from redraft.models.connection import connect
from redraft.models.endpoint import Endpoint
from redraft.models.prompting import read_section
from redraft.models.protocol import Ask, ChatMessage, ChatModel, ModelError, Reply, Request
from redraft.models.scripted import ScriptedModel

__all__ = [
    "Ask",
    "ChatMessage",
    "ChatModel",
    "Endpoint",
    "ModelError",
    "Reply",
    "Request",
    "ScriptedModel",
    "connect",
    "read_section",
]
