"""Reads other tools' logs. To add a format, write a `Format` in a module of its own, and list it here."""

from redraft.exchange.importing.formats.base import Format
from redraft.exchange.importing.formats.deepeval import DeepEval
from redraft.exchange.importing.formats.inspect_ai import Inspect
from redraft.exchange.importing.formats.label_studio import LabelStudio
from redraft.exchange.importing.formats.langfuse import Langfuse
from redraft.exchange.importing.formats.langsmith import LangSmith
from redraft.exchange.importing.formats.openai_batch import OpenAIBatch
from redraft.exchange.importing.formats.opentelemetry import OpenTelemetry
from redraft.exchange.importing.formats.promptfoo import Promptfoo
from redraft.exchange.importing.formats.ragas import Ragas

FORMATS: tuple[type[Format], ...] = (
    OpenTelemetry,
    LangSmith,
    Langfuse,
    Promptfoo,
    DeepEval,
    Ragas,
    Inspect,
    LabelStudio,
    OpenAIBatch,
)
