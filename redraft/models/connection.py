"""Builds the client for a model at an endpoint. Nothing else does."""

import threading
import time
from collections.abc import Callable

from redraft.models.endpoint import Endpoint
from redraft.models.openai_model import OpenAIModel
from redraft.models.protocol import ChatModel


def connect(
    endpoint: Endpoint,
    *,
    sleep: Callable[[float], None] = time.sleep,
    cancelled: threading.Event | None = None,
) -> ChatModel:
    """Return the endpoint's model. Nothing is sent until it is asked, and `sleep` waits between tries."""
    return OpenAIModel(endpoint, sleep=sleep, cancelled=cancelled)
